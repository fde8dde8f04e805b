//! Text from a log, made fit for one row.

/// `text` with single blanks between its words, cut off after `longest` characters.
pub fn one_line(text: &str, longest: usize) -> String {
    let mut line = String::with_capacity(text.len().min(longest));
    for word in text.split_whitespace() {
        line.extend([if line.is_empty() { "" } else { " " }, word]);
    }
    if line.len() > longest
        && let Some((end, _)) = line.char_indices().nth(longest)
    {
        line.replace_range(end.., "…");
    }
    line
}
