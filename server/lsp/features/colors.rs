//! The colours that a terminal would have shown. Each line starts plain, as on CI pages.

use tower_lsp_server::ls_types::Range;

use super::MAX_LINE_BYTES;
use super::visible::escape_codes;
use crate::lsp::extensions::{Color, ColoredRange, Colors};
use crate::lsp::snapshot::Snapshot;

/// The budget of one answer.
const MAX_LINES: usize = 10_000;
const MAX_CODES: usize = 20_000;

#[derive(Default)]
struct Style {
    color: Option<Color>,
    bold: bool,
}

pub fn colors(log: &Snapshot, range: Range) -> Colors {
    let mut found = Colors::default();
    let mut lines = log.text.lines(MAX_LINE_BYTES);
    for number in (range.start.line..=range.end.line).take(MAX_LINES) {
        let Some(line) = lines.get(number).filter(|_| found.hidden.len() < MAX_CODES) else { break };
        let mut ruler = log.encoding.ruler(number, &line);
        let (mut style, mut text_start) = (Style::default(), 0);
        for code in escape_codes(&line).chain(std::iter::once(line.len()..line.len())) {
            if text_start < code.start && (style.bold || style.color.is_some()) {
                found.colors.push(ColoredRange {
                    range: ruler.range(text_start..code.start),
                    color: style.color.clone(),
                    bold: style.bold,
                });
            }
            text_start = code.end;
            style.apply(&line[code.clone()]);
            let hidden = ruler.range(code);
            match found.hidden.last_mut() {
                Some(last) if last.end == hidden.start => last.end = hidden.end,
                _ if hidden.start != hidden.end => found.hidden.push(hidden),
                _ => {}
            }
        }
    }
    found
}

impl Style {
    /// Follows a "select graphic rendition" code, with or without its ESC, and ignores any other.
    fn apply(&mut self, code: &str) {
        let Some((_, parameters)) = code.strip_suffix('m').and_then(|code| code.rsplit_once('[')) else { return };
        // The colon form has an empty field for the colour space.
        let parameters = parameters.replace("::", ":");
        let mut numbers = parameters
            .split([';', ':'])
            .map(|number| if number.is_empty() { 0 } else { number.parse().unwrap_or(u8::MAX) });
        while let Some(number) = numbers.next() {
            match number {
                0 => *self = Self::default(),
                1 => self.bold = true,
                22 => self.bold = false,
                30..=37 => self.color = Some(Color::Palette(number - 30)),
                90..=97 => self.color = Some(Color::Palette(number - 90 + 8)),
                38 => self.color = extended_color(&mut numbers),
                39 => self.color = None,
                // Backgrounds and underlines are not shown, but their numbers must be passed.
                48 | 58 => _ = extended_color(&mut numbers),
                _ => {}
            }
        }
    }
}

fn extended_color(numbers: &mut impl Iterator<Item = u8>) -> Option<Color> {
    let [red, green, blue] = match (numbers.next()?, numbers.next()?) {
        (2, red) => [red, numbers.next()?, numbers.next()?],
        (5, index @ 0..16) => return Some(Color::Palette(index)),
        (5, index @ 16..232) => [36, 6, 1].map(|unit| match (index - 16) / unit % 6 {
            0 => 0,
            level => 55 + 40 * level,
        }),
        (5, grey) => [8 + 10 * (grey - 232); 3],
        _ => return None,
    };
    Some(Color::Rgb(format!("#{red:02x}{green:02x}{blue:02x}")))
}
