//! A line without its escape codes, and the way back to raw bytes.

use std::ops::Range;

use crate::engine::clean::escapes;

pub struct Visible {
    pub text: String,
    /// Where each piece of `text` starts: there, and in the raw line.
    pieces: Vec<(usize, usize)>,
}

/// The escape codes of a line, widened to whole characters.
pub fn escape_codes(raw: &str) -> impl Iterator<Item = Range<usize>> {
    let mut done = 0;
    escapes(raw.as_bytes()).map(move |code| {
        let boundary = |from: usize| (from..raw.len()).find(|&byte| raw.is_char_boundary(byte)).unwrap_or(raw.len());
        let start = boundary(code.start.max(done));
        done = boundary(code.end.max(start));
        start..done
    })
}

impl Visible {
    pub fn of(raw: &str) -> Self {
        let mut visible = Self { text: String::with_capacity(raw.len()), pieces: Vec::new() };
        let mut start = 0;
        for code in escape_codes(raw).chain(std::iter::once(raw.len()..raw.len())) {
            if start < code.start {
                visible.pieces.push((visible.text.len(), start));
                visible.text.push_str(&raw[start..code.start]);
            }
            start = code.end;
        }
        visible
    }

    /// The raw bytes from the first to the last of a range of `text` that is not empty.
    pub fn raw_range(&self, range: Range<usize>) -> Range<usize> {
        let raw = |offset| {
            let (start, raw_start) = self.pieces[self.pieces.partition_point(|&(start, _)| start <= offset) - 1];
            raw_start + offset - start
        };
        raw(range.start)..raw(range.end - 1) + 1
    }

    /// The offset in `text` of a raw byte, or of what follows it if it is hidden.
    pub fn offset_of(&self, raw: usize) -> usize {
        let next = self.pieces.partition_point(|&(_, raw_start)| raw_start <= raw);
        let end = self.pieces.get(next).map_or(self.text.len(), |&(start, _)| start);
        self.pieces[..next].last().map_or(0, |&(start, raw_start)| (start + raw - raw_start).min(end))
    }
}
