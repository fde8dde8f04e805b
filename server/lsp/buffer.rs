//! A log whose text the editor sends.

use ropey::Rope;
use tower_lsp_server::ls_types::TextDocumentContentChangeEvent;

use super::position::Encoding;
use crate::engine::{Analyzer, BLOCK_SIZE};

/// The text, and how far an analyzer has come in it.
#[derive(Default)]
pub struct Buffer {
    text: Rope,
    /// The text as the analyzer saw it. It shares all but the edited parts with `text`.
    seen: Rope,
    /// How many bytes of `seen` the analyzer has.
    fed: usize,
    /// No edit since then touched a byte before this one.
    untouched: usize,
}

impl Buffer {
    pub fn text(&self) -> &Rope {
        &self.text
    }

    pub fn edit(&mut self, change: TextDocumentContentChangeEvent, encoding: Encoding) {
        let Some(range) = change.range else {
            self.text = Rope::from(change.text);
            self.untouched = 0;
            return;
        };
        let [a, b] = [range.start, range.end].map(|position| encoding.char_index(&self.text, position));
        let (start, end) = (a.min(b), a.max(b));
        self.untouched = self.untouched.min(self.text.char_to_byte(start));
        self.text.remove(start..end);
        self.text.insert(start, &change.text);
    }

    /// Makes ready for a new analyzer.
    pub fn rewind(&mut self) {
        self.fed = 0;
    }

    /// Whether `analyzer` can go on after the edits, which is so unless they changed a finished line.
    ///
    /// Editors send some old text again with what they append, so the texts decide, not the ranges.
    pub fn resume(&mut self, analyzer: &mut Analyzer) -> bool {
        let same = common_prefix(&self.seen, &self.text, self.untouched.min(self.fed), self.fed);
        let settled = analyzer.settled_bytes() as usize;
        if (settled..self.fed).contains(&same) {
            analyzer.drop_unfinished_line();
            self.fed = settled;
        }
        same >= settled
    }

    /// Feeds one block, and says whether there is more.
    pub fn feed_block(&mut self, analyzer: &mut Analyzer) -> bool {
        self.seen = self.text.clone();
        self.untouched = usize::MAX;
        let end = self.end();
        let length = end.saturating_sub(self.fed).min(BLOCK_SIZE);
        let mut block = Vec::with_capacity(length);
        for chunk in chunks_from(&self.text, self.fed) {
            block.extend_from_slice(&chunk[..chunk.len().min(length - block.len())]);
            if block.len() == length {
                break;
            }
        }
        analyzer.feed(&block);
        self.fed += length;
        self.fed < end
    }

    /// Where feeding stops. Neovim ends even half a line with LF, so the last line is left
    /// unfinished, and its other half costs no new start.
    fn end(&self) -> usize {
        let length = self.text.len_bytes();
        let ends_a_line = length >= 2 && self.text.byte(length - 1) == b'\n' && self.text.byte(length - 2) != b'\n';
        length - usize::from(ends_a_line)
    }
}

/// The bytes of `rope` from `start`, which need not be a character boundary.
pub fn chunks_from(rope: &Rope, start: usize) -> impl Iterator<Item = &[u8]> + Send {
    let (chunks, chunk_start, ..) = rope.chunks_at_byte(start);
    let mut skip = start - chunk_start;
    chunks.map(move |chunk| &chunk.as_bytes()[std::mem::take(&mut skip)..]).filter(|chunk| !chunk.is_empty())
}

/// How many bytes, up to `limit`, two texts start with in common, given that the first `known` are.
fn common_prefix(old: &Rope, new: &Rope, known: usize, limit: usize) -> usize {
    let mut same = known;
    let mut new_chunks = chunks_from(new, known);
    let mut new_chunk: &[u8] = &[];
    for mut old_chunk in chunks_from(old, known) {
        while !old_chunk.is_empty() && same < limit {
            if new_chunk.is_empty() {
                let Some(next) = new_chunks.next() else { return same };
                new_chunk = next;
            }
            let length = old_chunk.len().min(new_chunk.len()).min(limit - same);
            if old_chunk[..length] != new_chunk[..length] {
                return same + old_chunk.iter().zip(new_chunk).take_while(|(a, b)| a == b).count();
            }
            (old_chunk, new_chunk) = (&old_chunk[length..], &new_chunk[length..]);
            same += length;
        }
        if same == limit {
            break;
        }
    }
    same
}

#[cfg(test)]
mod tests {
    use tower_lsp_server::ls_types::{Position, Range};

    use super::*;
    use crate::catalogue::Catalogue;

    /// Whether the analyzer is kept when `text` replaces the range from `start` to `end`.
    fn resumes(old: &str, range: Option<[(u32, u32); 2]>, text: &str) -> bool {
        let change =
            |range, text: &str| TextDocumentContentChangeEvent { range, range_length: None, text: text.into() };
        let mut buffer = Buffer::default();
        let mut analyzer = Analyzer::new(Catalogue::builtin());
        buffer.edit(change(None, old), Encoding::Utf16);
        while buffer.feed_block(&mut analyzer) {}
        let range = range.map(|[start, end]| Range::new(Position::new(start.0, start.1), Position::new(end.0, end.1)));
        buffer.edit(change(range, text), Encoding::Utf16);
        buffer.resume(&mut analyzer)
    }

    #[test]
    fn appending_keeps_the_analyzer_however_the_editor_puts_it() {
        assert!(resumes("one\ntwo\n", Some([(2, 0), (2, 0)]), "three\n"));
        assert!(resumes("one\ntwo\n", Some([(1, 3), (2, 0)]), "\nthree\n"));
        assert!(resumes("one\ntwo\n", Some([(0, 0), (2, 0)]), "one\ntwo\nthree\n"));
        assert!(resumes("one\ntw\n", Some([(1, 0), (2, 0)]), "two\nthree\n"));
        let long = "a line of é\n".repeat(2000);
        assert!(resumes(&long, None, &format!("{long}more\n")));
    }

    #[test]
    fn changing_a_finished_line_does_not() {
        assert!(!resumes("one\ntwo\n", Some([(0, 0), (0, 1)]), "O"));
        assert!(!resumes("one\ntwo\n", None, "one"));
    }

    #[test]
    fn only_lf_ends_a_line() {
        assert_eq!(Rope::from("a\rb\u{c}c\u{85}d\u{2028}e\nf").len_lines(), 2);
    }
}
