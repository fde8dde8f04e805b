//! Markdown in which a log's text stays text: never a link, an image, HTML or a mention.

use super::hint::{Piece, Prose};
use super::text::visible;

/// `text` as part of one line. Only what could act is escaped, since some editors show backslashes.
pub fn escape(text: &str) -> String {
    let text = visible(text);
    let first_mark = text.find(|c: char| !c.is_ascii_digit() && !c.is_whitespace());
    let mut escaped = String::with_capacity(text.len());
    for (index, c) in text.char_indices() {
        let (before, after) = (&text[..index], &text[index + c.len_utf8()..]);
        let starts_line = first_mark == Some(index);
        let ends_list_number = starts_line && before.ends_with(|c: char| c.is_ascii_digit());
        let acts = match c {
            '\\' | '`' | '*' | '[' | ']' | '<' | '>' | '&' | '|' | '~' | '#' | '$' => true,
            '_' => !before.ends_with(char::is_alphanumeric) || !after.starts_with(char::is_alphanumeric),
            '!' => after.is_empty(),
            ':' => after.starts_with("//"),
            '-' | '+' | '=' => starts_line,
            ')' => ends_list_number,
            '.' => ends_list_number || before.ends_with(['w', 'W']) && after.starts_with(char::is_alphanumeric),
            _ => false,
        };
        if acts {
            escaped.push('\\');
        }
        escaped.push(c);
        // Addresses, mentions and issue numbers are linked after backslashes are gone. A word joiner parts them.
        if c == '@' || c == '#' && after.starts_with(|c: char| c.is_ascii_digit()) {
            escaped.push('\u{2060}');
        }
    }
    escaped
}

/// `text` as inline code.
pub fn code(text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    let fence = "`".repeat(longest_backtick_run(text) + 1);
    let padding = if text.starts_with('`') || text.ends_with('`') { " " } else { "" };
    format!("{fence}{padding}{}{padding}{fence}", visible(text))
}

/// The lines of `text` in a fence that none of them can close. No line break follows it.
pub fn code_block(text: &str) -> String {
    let fence = "`".repeat(longest_backtick_run(text).max(2) + 1);
    let lines: Vec<_> = text.lines().map(visible).collect();
    format!("{fence}text\n{}\n{fence}", lines.join("\n"))
}

pub fn prose(prose: &Prose) -> String {
    let mut result = String::new();
    for piece in &prose.0 {
        match piece {
            Piece::Text(text) => result += &escape(text),
            Piece::Code(text) => {
                // Two fences that touch would read as one, and leave the code bare.
                if result.ends_with('`') {
                    result.push(' ');
                }
                result += &code(text);
            }
        }
    }
    result
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_could_act_is_escaped() {
        for (text, expected) in [
            ("![a](command:x)", r"!\[a\](command:x)"),
            ("<img src=x> &lt;", r"\<img src=x\> \&lt;"),
            ("https://example.org www.example.org", r"https\://example.org www\.example.org"),
            ("a\n# b", r"a \# b"),
            ("- __init__ $(zap)", r"\- \_\_init\_\_ \$(zap)"),
            ("1. @team", "1\\. @\u{2060}team"),
        ] {
            assert_eq!(escape(text), expected);
        }
    }

    #[test]
    fn ordinary_sentences_are_left_alone() {
        let text = "Set CMAKE_PREFIX_PATH (see above), or re-run: it's 1.5 times as slow.";
        assert_eq!(escape(text), text);
    }

    #[test]
    fn code_cannot_close_its_fence() {
        assert_eq!(code("`a`` b"), "``` `a`` b ```");
        assert_eq!(code_block("```\r<b>\n"), "````text\n``` <b>\n````");
        let pieces = vec![Piece::Code("a".into()), Piece::Code("<b>".into())];
        assert_eq!(prose(&Prose(pieces)), "`a` `<b>`");
    }
}
