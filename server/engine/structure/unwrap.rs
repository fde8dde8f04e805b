//! Joins lines that a console has wrapped, as Windows PowerShell does with all that a program writes to standard error.

use std::sync::Arc;

use crate::catalogue::Catalogue;
use crate::engine::chunk::Chunk;
use crate::engine::scan::match_line;

/// No console is narrower or wider.
const WIDTHS: std::ops::RangeInclusive<usize> = 20..=400;
const MOST_PIECES: usize = 60;
/// After this many lines without a wrap between words, the program that wrote to the console has ended.
const MOST_UNWRAPPED_LINES: u32 = 500;

#[derive(Clone, Default)]
pub struct Unwrapper {
    /// The longest piece that was seen to end between words.
    width: usize,
    /// The pieces of a line that may go on.
    pieces: Vec<(Arc<Chunk>, usize)>,
    lines_since_wrap: u32,
}

impl Unwrapper {
    pub fn is_idle(&self) -> bool {
        self.lines_since_wrap > MOST_UNWRAPPED_LINES
    }

    /// Takes a line, and gives the whole line before it once that is known to have ended.
    pub fn take(&mut self, catalogue: &Catalogue, chunk: &Arc<Chunk>, index: usize) -> Option<Chunk> {
        self.lines_since_wrap += 1;
        let whole = if self.goes_on_with(chunk.text(&chunk.records[index])) { None } else { self.finish(catalogue) };
        self.pieces.push((Arc::clone(chunk), index));
        whole
    }

    pub fn finish(&mut self, catalogue: &Catalogue) -> Option<Chunk> {
        let pieces = std::mem::take(&mut self.pieces);
        let mut whole = (!pieces.is_empty()).then(|| Chunk::joined(&pieces))?;
        if pieces.len() > 1 {
            whole.records[0].hit = match_line(catalogue, whole.text(&whole.records[0]));
        }
        Some(whole)
    }

    /// A piece either keeps the blank before a word that did not fit, or is cut in a word at the full width.
    fn goes_on_with(&mut self, next: &[u8]) -> bool {
        let Some((chunk, index)) = self.pieces.last() else { return false };
        let record = &chunk.records[*index];
        let length = chunk.indented(record).len() + usize::from(record.trailing_blanks);
        if next.is_empty() || chunk.text(record).is_empty() || self.pieces.len() == MOST_PIECES {
            return false;
        }
        if record.trailing_blanks == 0 {
            return length == self.width;
        }
        if WIDTHS.contains(&length) {
            self.width = self.width.max(length);
        }
        let word = next.iter().take_while(|byte| **byte != b' ').count();
        let is_wrapped = length <= self.width && length + word + 1 >= self.width;
        if is_wrapped {
            self.lines_since_wrap = 0;
        }
        is_wrapped
    }
}
