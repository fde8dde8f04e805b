//! The files that a line of text names.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::pattern;
use crate::engine::Source;

pub struct Mention {
    /// The path with its line and column.
    pub range: Range<usize>,
    pub source: Source,
}

/// The ways in which tools write a line and a column after a path.
static PLACE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"^(?::([0-9]+)(?::([0-9]+))?|\(([0-9]+)(?:, ?([0-9]+))?\)|"?,? line ([0-9]+))"#));

/// In the order of the text. Many are no files: only resolving them tells.
pub fn mentions(text: &str) -> Vec<Mention> {
    let mut found = Vec::new();
    let mut from = 0;
    while let Some(word) = next_word(text, from) {
        from = word.end;
        let rest = &text[word.end..];
        if rest.starts_with("://") {
            from += rest.find(char::is_whitespace).unwrap_or(rest.len());
        } else if let Some(path) = as_path(text, word) {
            let mention = with_place(text, path);
            from = from.max(mention.range.end);
            found.push(mention);
        }
    }
    found
}

/// The mention of the path at `path`, with the line and column that follow it.
pub fn with_place(text: &str, path: Range<usize>) -> Mention {
    let rest = &text[path.end..];
    let place = rest.starts_with([':', '(', '"', ',', ' ']).then(|| PLACE.captures(rest)).flatten();
    let mut numbers =
        place.iter().flat_map(|place| place.iter().skip(1).flatten()).map(|number| number.as_str().parse().ok());
    let source = Source {
        path: text[path.clone()].to_owned(),
        line: numbers.next().flatten(),
        column: numbers.next().flatten(),
    };
    let is_attached = rest.starts_with([':', '(']);
    let end = path.end + place.as_ref().filter(|_| is_attached).map_or(0, |place| place[0].len());
    Mention { range: path.start..end, source }
}

fn next_word(text: &str, from: usize) -> Option<Range<usize>> {
    let is_inside = |character: char| {
        character.is_alphanumeric() || matches!(character, '_' | '-' | '.' | '/' | '\\' | '+' | '~' | '@')
    };
    let start = from + text[from..].find(is_inside)?;
    let has_drive = matches!(text.as_bytes()[start..], [b'A'..=b'Z' | b'a'..=b'z', b':', b'\\' | b'/', ..]);
    let body = start + if has_drive { 2 } else { 0 };
    Some(start..text[body..].find(|character| !is_inside(character)).map_or(text.len(), |end| body + end))
}

/// The part of a word that looks like a path.
fn as_path(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    let whole = text[word.clone()].trim_end_matches('.');
    let path = ["-I", "-L"].iter().find_map(|flag| whole.strip_prefix(flag)).unwrap_or(whole);
    let name = path.rsplit(['/', '\\']).next()?;
    let has_extension = name.rsplit_once('.').is_some_and(|(stem, extension)| {
        !stem.is_empty() && extension.len() <= 6 && extension.starts_with(|first: char| first.is_ascii_alphabetic())
    });
    let is_rooted = ["/", "./", "../", "~/"].iter().any(|root| path.starts_with(root));
    let is_deep = path.bytes().filter(|byte| matches!(byte, b'/' | b'\\')).count() >= 2;
    let has_line = matches!(text.as_bytes()[word.end..], [b':', b'0'..=b'9', ..])
        && path.starts_with(|first: char| first.is_ascii_alphabetic());
    let is_path = (has_extension || is_rooted || is_deep || has_line)
        && !path.starts_with('-')
        && path.contains(char::is_alphabetic);
    is_path.then(|| word.start + whole.len() - path.len()..word.start + whole.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_paths_with_their_places() {
        let cases = [
            ("src/a.c:3:5: error: x", "src/a.c:3:5", Some(3), Some(5)),
            (r"C:\dev\a.cpp(12,4): error C2065", r"C:\dev\a.cpp(12,4)", Some(12), Some(4)),
            (r#"File "/srv/setup.py", line 9, in run"#, "/srv/setup.py", Some(9), None),
            ("make: *** [Makefile:7: all] Error 1", "Makefile:7", Some(7), None),
            ("See `config.log' for more.", "config.log", None, None),
            ("cc -I/usr/include/x", "/usr/include/x", None, None),
        ];
        for (text, shown, line, column) in cases {
            let [mention] = &mentions(text)[..] else { panic!("not one mention in {text}") };
            assert_eq!(
                (&text[mention.range.clone()], mention.source.line, mention.source.column),
                (shown, line, column)
            );
        }
    }

    #[test]
    fn leaves_numbers_and_addresses_alone() {
        assert!(
            mentions("[3/70] at 12:30:01 on 2024/01/02, v 1.2.3 from https://example.org/a/b.tar.gz and/or").is_empty()
        );
    }
}
