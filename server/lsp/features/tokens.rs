//! Semantic tokens: dim prefixes, and marked severities and paths.

use std::collections::btree_map::{BTreeMap, Entry};
use std::ops::Range as Span;
use std::sync::LazyLock;

use regex::Regex;
use tower_lsp_server::ls_types::{
    Position, Range, SemanticToken, SemanticTokenType, SemanticTokens, SemanticTokensLegend,
};

use super::visible::Visible;
use super::{MAX_LINE_BYTES, folds, mentions, pattern};
use crate::engine::clean::clean_line;
use crate::lsp::snapshot::Snapshot;

/// The budget of one answer. Editors ask again after each change.
const MAX_LINES: usize = 3000;
const MAX_BYTES: usize = 512 << 10;
/// The lines on each side of a cause that go before all others.
const CAUSE_CONTEXT: u32 = 50;
const MAX_CAUSES: usize = 5;

#[derive(Clone, Copy)]
enum Kind {
    Prefix,
    Path,
    Error,
    Warning,
    Success,
}

/// In the order of `Kind`.
pub fn legend() -> SemanticTokensLegend {
    let names = ["comment", "string", "logError", "logWarning", "logSuccess"];
    SemanticTokensLegend { token_types: names.map(SemanticTokenType::new).into(), token_modifiers: Vec::new() }
}

static SEVERITY_WORD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)\b(?:fatal error|errors?|fatal|fail(?:ed|ures?)?|warn(?:ings?)?|success(?:ful(?:ly)?)?|pass(?:ed)?|ok)\b",
    )
});

/// The tokens of `range`, or of the whole log.
pub fn tokens(log: &Snapshot, range: Option<Range>) -> SemanticTokens {
    let count = log.analysis.line_count;
    let window = range.map_or(0..count, |range| {
        range.start.line
            ..range
                .end
                .line
                .saturating_add(u32::from(range.end.character > 0 || range.start.line == range.end.line))
                .min(count)
    });
    let mut data = Vec::new();
    let mut previous = Position::default();
    for (number, line) in within_budget(log, window) {
        let mut ruler = log.encoding.ruler(number, &line);
        for (bytes, kind) in of_line(&line) {
            let Range { start, end } = ruler.range(bytes);
            data.push(SemanticToken {
                delta_line: start.line - previous.line,
                delta_start: start.character - if start.line == previous.line { previous.character } else { 0 },
                length: end.character - start.character,
                token_type: kind as u32,
                token_modifiers_bitset: 0,
            });
            previous = start;
        }
    }
    SemanticTokens { result_id: None, data }
}

/// The lines of `window` that fit the budget: those around the causes, those in sight, then the rest.
fn within_budget(log: &Snapshot, window: Span<u32>) -> BTreeMap<u32, String> {
    let mut stretches = Vec::new();
    if window.len() > 2 * CAUSE_CONTEXT as usize {
        let around = |line: u32| line.saturating_sub(CAUSE_CONTEXT)..line.saturating_add(CAUSE_CONTEXT);
        stretches.extend(log.analysis.causes().take(MAX_CAUSES).map(|cause| around(cause.line)));
        let mut in_sight_from = window.start;
        let closed = folds::outermost_closed(log.analysis.folds()).map(|(_, fold)| &fold.lines);
        for lines in closed.filter(|lines| *lines.end() >= window.start).take(MAX_LINES) {
            stretches.push(in_sight_from..lines.start() + 1);
            in_sight_from = lines.end() + 1;
        }
        stretches.push(in_sight_from..window.end);
    }
    stretches.push(window.clone());

    let mut reader = log.text.lines(MAX_LINE_BYTES);
    let (mut lines, mut bytes) = (BTreeMap::new(), 0);
    for number in stretches.into_iter().flat_map(|stretch| stretch.start.max(window.start)..stretch.end.min(window.end))
    {
        if lines.len() >= MAX_LINES || bytes >= MAX_BYTES {
            break;
        }
        if let Entry::Vacant(entry) = lines.entry(number) {
            let Some(line) = reader.get(number) else { break };
            bytes += line.len();
            entry.insert(line);
        }
    }
    lines
}

/// Raw byte ranges, rising and apart.
fn of_line(raw: &str) -> Vec<(Span<usize>, Kind)> {
    let visible = Visible::of(raw);
    let text = &visible.text;
    let content = clean_line(raw.as_bytes()).span;
    let start = if content.is_empty() { text.len() } else { visible.offset_of(content.start) };
    let prefix = text.get(..start).unwrap_or_default().trim_end();

    let mut found = vec![(0..prefix.len(), Kind::Prefix)];
    // A dotted word alone is as often a module or a host as a file.
    let paths = mentions::mentions(text).into_iter().filter(|mention| {
        mention.source.path.contains(['/', '\\'])
            || (mention.source.line.is_some() && mention.source.path.contains('.'))
    });
    found.extend(paths.map(|mention| (mention.range, Kind::Path)));
    found.extend(SEVERITY_WORD.find_iter(text).filter_map(|word| Some((word.range(), severity(text, word.range())?))));
    found.sort_by_key(|(range, _)| range.start);

    let mut end = 0;
    found.retain(|(range, _)| {
        let is_free = range.start >= end && !range.is_empty();
        if is_free {
            end = range.end;
        }
        is_free
    });
    found.into_iter().map(|(range, kind)| (visible.raw_range(range), kind)).collect()
}

/// Such words also stand in flags, names and prose. They count in capitals, as a label, or after a number.
fn severity(text: &str, range: Span<usize>) -> Option<Kind> {
    let (before, word, after) = (&text[..range.start], &text[range.clone()], &text[range.end..]);
    let is_in_name = before.ends_with(['-', '.', '=', ':']) && !before.ends_with("...")
        || after.starts_with(['-', '='])
        || after.starts_with("::");
    let count = before.strip_suffix(' ').and_then(|before| before.rsplit([' ', '(']).next()?.parse::<u64>().ok());
    let next_word = after.strip_prefix(' ').and_then(|after| after.split(' ').next()).unwrap_or_default();
    let has_code = next_word
        .trim_end_matches(':')
        .trim_start_matches(|c: char| c.is_ascii_uppercase())
        .parse::<u32>()
        .is_ok_and(|code| code > 0);
    let is_zero = count == Some(0) || after.starts_with(": 0");
    let is_label = after.starts_with([':', '[']) || has_code;
    if is_in_name
        || is_zero
        || !(is_label || count.is_some() || word == "Successfully" || !word.contains(char::is_lowercase))
    {
        return None;
    }
    Some(match word.as_bytes()[0].to_ascii_lowercase() {
        b'e' | b'f' => Kind::Error,
        b'w' => Kind::Warning,
        _ => Kind::Success,
    })
}
