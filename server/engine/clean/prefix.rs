//! The prefixes that wrappers put before each line of their children. docs/logs.md lists them.

use super::cursor::Cursor;

/// Real logs stack three or four; the bound keeps a line of nothing but prefixes cheap.
const MOST_PREFIXES: usize = 8;

/// The first word of nearly every line is tested against this, and a table is quicker than comparisons.
const IN_NAMES: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte: u8 = 0;
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.' | b'+' | b'/' | b'@');
        byte += 1;
    }
    table
};

/// Times can only be compared on one clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clock {
    Calendar,
    TimeOfDay,
    /// Since the command started.
    Elapsed,
    Uptime,
}

#[derive(Clone, Copy, Debug)]
pub struct Time {
    pub clock: Clock,
    pub milliseconds: u64,
}

/// What a line's prefixes say.
#[derive(Clone, Copy, Debug, Default)]
pub struct Prefixes {
    /// That of the outermost prefix that has one.
    pub time: Option<Time>,
    /// Tells apart the outputs of parallel jobs. 0 is the main output.
    pub stream: u16,
    pub in_table: bool,
}

/// Takes the prefixes off `text`, and returns where the rest of it lies.
pub fn strip(text: &[u8], has_tabs: bool) -> (std::ops::Range<usize>, Prefixes) {
    let mut prefixes = Prefixes::default();
    let (mut start, mut end) = (0, text.len());
    for _ in 0..MOST_PREFIXES {
        let cursor = Cursor(&text[start..end]);
        let Some(rest) = prefixes.take(cursor).or_else(|| has_tabs.then(|| job_and_step(cursor))?) else { break };
        start = end - rest.0.len();
        if cursor.0.starts_with(b"|") {
            let cell = table_cell(rest.0);
            prefixes.in_table |= cell.len() < rest.0.len();
            (start, end) = (start + cell.start, start + cell.end);
        }
    }
    (start..end, prefixes)
}

/// The length of a mark that says "error" about whatever another tool printed, or 0.
pub fn tag_length(text: &[u8]) -> usize {
    let rest = ["##[error]", "npm ERR! ", "npm error "].iter().find_map(|tag| Cursor(text).tag(tag));
    rest.map_or(0, |rest| text.len() - rest.blanks().0.len())
}

impl Prefixes {
    fn take<'a>(&mut self, cursor: Cursor<'a>) -> Option<Cursor<'a>> {
        let specific = match cursor.0.first()? {
            b'0'..=b'9' => self.timestamp(cursor).or_else(|| self.elapsed(cursor)).or_else(|| self.project(cursor)),
            b'[' | b'(' => self.timestamp(cursor).or_else(|| self.build_service(cursor)),
            b' ' => return self.indented(cursor),
            b'#' => return self.buildkit(cursor),
            b'=' => return self.easybuild(cursor),
            b':' => return self.amd(cursor),
            b'|' => return cursor.tag("|")?.separator(),
            b'D' => mock(cursor),
            b'n' => stray_newline_name(cursor),
            _ => None,
        };
        specific.or_else(|| named(cursor))
    }

    fn timed<'a>(&mut self, clock: Clock, milliseconds: u64, rest: Cursor<'a>) -> Option<Cursor<'a>> {
        self.time.get_or_insert(Time { clock, milliseconds });
        Some(rest)
    }

    /// `2024-05-06T07:08:09.123Z `, `[07:08:09] `, Bazel's `(07:08:09) ` and their kin.
    fn timestamp<'a>(&mut self, cursor: Cursor<'a>) -> Option<Cursor<'a>> {
        let opened = cursor.one_of("[(");
        let start = opened.unwrap_or(cursor);
        let (clock, (milliseconds, rest)) = match date_and_time(start) {
            Some(found) => (Clock::Calendar, found),
            None => (Clock::TimeOfDay, time_of_day(start)?),
        };
        let rest = if opened.is_some() { rest.one_of("])")? } else { rest };
        let rest = rest.maybe(":").separator()?;
        // GitLab numbers the stream and marks it as output or error.
        let gitlab = rest.number(2..=2).and_then(|(_, rest)| rest.one_of("OE")?.one_of(" +"));
        self.timed(clock, milliseconds, gitlab.unwrap_or(rest))
    }

    /// TheRock's `12.3<tab>`, and the four digits that BuildKit's summary of a failed step keeps.
    fn elapsed<'a>(&mut self, cursor: Cursor<'a>) -> Option<Cursor<'a>> {
        let (milliseconds, rest) = seconds(cursor)?;
        match (rest.tag("\t"), cursor.0.len() - rest.0.len()) {
            (Some(rest), _) => self.timed(Clock::Elapsed, milliseconds, rest),
            (None, 5) => rest.separator(),
            _ => rest.0.is_empty().then_some(rest),
        }
    }

    /// The Open Build Service's `[  123s] `.
    fn build_service<'a>(&mut self, cursor: Cursor<'a>) -> Option<Cursor<'a>> {
        let (seconds, rest) = cursor.tag("[")?.blanks().number(1..=5)?;
        let rest = rest.tag("s]").filter(|rest| cursor.0.len() - rest.0.len() == 8)?;
        self.timed(Clock::Elapsed, seconds * 1000, rest.separator()?)
    }

    /// MSBuild's `3>` and `3:2>`.
    fn project<'a>(&mut self, cursor: Cursor<'a>) -> Option<Cursor<'a>> {
        let (_, rest) = cursor.number(1..=4)?;
        rest.tag(":").and_then(|rest| rest.number(1..=4)).map_or(rest, |(_, rest)| rest).tag(">")
    }

    fn indented<'a>(&mut self, cursor: Cursor<'a>) -> Option<Cursor<'a>> {
        let text = cursor.blanks();
        match text.0.first()? {
            // Nix quotes the end of a failed builder's log.
            b'>' => cursor.tag("       >")?.separator(),
            // rattler-build draws a bar for each level.
            0xe2 => std::iter::successors(cursor.tag(" │"), |rest| rest.tag(" │")).last()?.separator(),
            b'0'..=b'9' => self.project(text).or_else(|| {
                // mach's ` 1:02.54 `.
                let (minutes, rest) = cursor.tag(" ")?.number(1..=1)?;
                let (milliseconds, rest) = seconds(rest.tag(":")?)?;
                self.timed(Clock::Elapsed, minutes * 60_000 + milliseconds, rest.separator()?)
            }),
            _ => None,
        }
    }

    /// `#12 3.456 `. BuildKit's own lines about a step have no time, and stay whole for the rules.
    fn buildkit<'a>(&mut self, cursor: Cursor<'a>) -> Option<Cursor<'a>> {
        let (step, rest) = cursor.tag("#")?.number(1..=4)?;
        let rest = rest.tag(" ")?;
        let own = ["[", "DONE", "ERROR", "CACHED", "CANCELED"].iter().any(|word| rest.tag(word).is_some());
        let timed = seconds(rest).and_then(|(milliseconds, rest)| Some((milliseconds, rest.separator()?)));
        if own || timed.is_some() {
            self.stream = step as u16 + 1;
        }
        let (milliseconds, rest) = timed?;
        self.timed(Clock::Elapsed, milliseconds, rest)
    }

    /// `== 2024-05-06 07:08:09,123 easyblock.py:280 `.
    fn easybuild<'a>(&mut self, cursor: Cursor<'a>) -> Option<Cursor<'a>> {
        let (milliseconds, rest) = date_and_time(cursor.tag("== ")?)?;
        let rest = rest.tag(" ")?.skip(|byte| byte != b' ')?.separator()?;
        self.timed(Clock::Calendar, milliseconds, rest)
    }

    /// `:3:rocdevice.cpp :442 : 3216006199 us: [pid:7017 tid:0x7f] `.
    fn amd<'a>(&mut self, cursor: Cursor<'a>) -> Option<Cursor<'a>> {
        let field = |cursor: Cursor<'a>| cursor.skip(|byte| byte != b':')?.tag(":");
        let rest = field(field(cursor.tag(":")?.number(1..=1)?.1.tag(":")?)?)?;
        let (microseconds, rest) = rest.blanks().number(1..=18)?;
        let rest = rest.maybe("d").tag(" us:")?.blanks();
        let rest = rest.number(1..=9).and_then(|(_, rest)| rest.blanks().tag(": ")).unwrap_or(rest);
        let thread = rest.tag("[pid:").or(rest.tag("[tid:")).and_then(|rest| rest.skip(|byte| byte != b']')?.tag("]"));
        self.timed(Clock::Uptime, microseconds / 1000, thread.map_or(rest, |rest| rest.maybe(" ")))
    }
}

/// Nix's `zlib> `, Docker Compose's `web-1  | `, Turborepo's `web:build: ` and pnpm's `apps/web build: `.
fn named(cursor: Cursor) -> Option<Cursor> {
    let (name, rest) = cursor.run(|byte| IN_NAMES[usize::from(byte)])?;
    let is_replica = matches!(name, [_, .., b'-' | b'_', b'1'..=b'9']);
    let is_path = || name.contains(&b'/');
    let rest = match rest.0.split_first()? {
        (b'>', rest) if !is_path() => Cursor(rest),
        (b' ' | b'|', _) if is_replica && !is_path() => rest.blanks().tag("|")?,
        (b':', rest) => task(Cursor(rest))?,
        (b' ', rest) if is_path() => task(Cursor(rest))?,
        _ => return None,
    };
    let is_name = name.len() > 2 && (name[0].is_ascii_alphanumeric() || name[0] == b'@');
    rest.separator().filter(|_| is_name && name.iter().any(u8::is_ascii_lowercase))
}

fn task(cursor: Cursor) -> Option<Cursor> {
    ["build:", "test:", "lint:", "typecheck:"].into_iter().find_map(|task| cursor.tag(task))
}

/// `DEBUG util.py:446:  `.
fn mock(cursor: Cursor) -> Option<Cursor> {
    let rest = cursor.tag("DEBUG ")?.skip(|byte| byte.is_ascii_lowercase() || byte == b'_')?.tag(".py:")?;
    Some(rest.number(1..=5)?.1.tag(":")?.maybe(" ").maybe(" "))
}

/// Some of Travis's macOS workers print `nl` after every line end.
fn stray_newline_name(cursor: Cursor) -> Option<Cursor> {
    let continues_word = |byte: &u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"_.:=,".contains(byte);
    cursor.tag("nl").filter(|rest| !rest.0.first().is_some_and(continues_word) || rest.tag("travis_").is_some())
}

/// The two columns that `gh run view --log` puts before the timestamp.
fn job_and_step(cursor: Cursor) -> Option<Cursor> {
    let second_tab = memchr::memchr_iter(b'\t', &cursor.0[..cursor.0.len().min(400)]).nth(1)?;
    let rest = Cursor(&cursor.0[second_tab + 1..]);
    date_and_time(rest).map(|_| rest)
}

/// The first cell of a table row whose opening bar is gone. Text that no bar ends is no cell, and stays whole.
fn table_cell(row: &[u8]) -> std::ops::Range<usize> {
    let mut cell = row;
    while let Some(rest) = cell.strip_suffix(b" |").or((cell == b"|").then_some(b"")) {
        cell = rest;
    }
    let trimmed = cell.trim_ascii_end();
    match trimmed {
        [b'`', .., b'`'] if cell.len() < row.len() => 1..trimmed.len() - 1,
        _ => 0..trimmed.len(),
    }
}

fn seconds(cursor: Cursor) -> Option<(u64, Cursor)> {
    let (whole, rest) = cursor.number(1..=7)?;
    let (thousandths, rest) = rest.tag(".").and(rest.fraction())?;
    Some((whole * 1000 + thousandths, rest))
}

fn time_of_day(cursor: Cursor) -> Option<(u64, Cursor)> {
    let (hours, rest) = cursor.number(2..=2)?;
    let (minutes, rest) = rest.tag(":")?.number(2..=2)?;
    let (seconds, rest) = rest.tag(":")?.number(2..=2)?;
    let (thousandths, rest) = rest.fraction().unwrap_or((0, rest));
    Some((((hours * 60 + minutes) * 60 + seconds) * 1000 + thousandths, rest))
}

/// The zone is skipped: only differences within one log matter.
fn date_and_time(cursor: Cursor) -> Option<(u64, Cursor)> {
    let (year, rest) = cursor.number(4..=4)?;
    let (month, rest) = rest.one_of("-/")?.number(2..=2)?;
    let (day, rest) = rest.one_of("-/")?.number(2..=2)?;
    let (milliseconds, rest) = time_of_day(rest.one_of("T ")?)?;
    let offset = rest.maybe(" ").one_of("+-").and_then(|rest| rest.number(2..=4));
    let rest = match offset {
        Some((_, rest)) => rest.tag(":").and_then(|rest| rest.number(2..=2)).map_or(rest, |(_, rest)| rest),
        None => rest.maybe("Z").maybe(" UTC"),
    };
    // Years start in March here, so that the leap day comes last.
    let (year, month) = if month > 2 { (year + 1, month - 3) } else { (year, month + 9) };
    let year = year + 399;
    let days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day;
    Some((days * 86_400_000 + milliseconds, rest))
}
