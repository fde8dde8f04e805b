//! Small things that every way of showing a log's text needs.

use std::borrow::Cow;

/// One line that a terminal or an editor shows as it is: no escape codes, line breaks or changes
/// of direction.
pub fn visible(text: &str) -> Cow<'_, str> {
    let acts = |c: char| c.is_control() && c != '\t' || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    if !text.contains(acts) {
        return Cow::Borrowed(text);
    }
    let shown = |c| match c {
        '\n' | '\r' => ' ',
        c if acts(c) => char::REPLACEMENT_CHARACTER,
        c => c,
    };
    Cow::Owned(text.chars().map(shown).collect())
}

/// `text` in at most `width` characters. The middle goes, since an error often ends a long line.
pub fn shorten(text: &str, width: usize) -> Cow<'_, str> {
    if text.chars().nth(width).is_none() {
        return Cow::Borrowed(text);
    }
    let tail = width / 3;
    let head = width.saturating_sub(tail + 1);
    let head_end = text.char_indices().nth(head).map_or(0, |(index, _)| index);
    let tail_start = text.char_indices().rev().take(tail).last().map_or(text.len(), |(i, _)| i);
    Cow::Owned(format!("{}…{}", &text[..head_end], &text[tail_start..]))
}

/// "1 line", "2 lines".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_visible_can_act() {
        assert_eq!(visible("a\x1b[2J\u{9b}\u{202e}\n\té"), "a�[2J�� \té");
    }

    #[test]
    fn shortening_counts_characters() {
        assert_eq!(shorten("äöüäöü", 6), "äöüäöü");
        assert_eq!(shorten("äöüäöüß", 6), "äöü…üß");
    }
}
