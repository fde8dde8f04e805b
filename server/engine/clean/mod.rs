//! The first stage: from a raw line to what the tool printed, and the way back to raw columns.

mod cursor;
mod escape;
mod prefix;

use std::ops::Range;

pub use escape::escapes;
pub(super) use prefix::{Clock, Prefixes, Time, tag_length};

/// One line without its colour codes, redraws and prefixes.
pub struct CleanLine {
    /// With its indentation.
    pub text: String,
    /// The raw bytes from the first to the last character of `text` that is not blank.
    pub span: Range<usize>,
}

pub fn clean_line(raw: &[u8]) -> CleanLine {
    let mut cleaner = Cleaner::default();
    let cleaned = cleaner.clean(raw);
    CleanLine { text: String::from_utf8_lossy(cleaned.text).into_owned(), span: cleaned.span }
}

pub(super) struct Cleaned<'a> {
    /// Valid UTF-8.
    pub text: &'a [u8],
    pub indent: usize,
    pub span: Range<usize>,
    pub prefixes: Prefixes,
    /// The raw bytes that a carriage return overwrote.
    pub overwritten: usize,
    /// Whether the raw line is plain ASCII, so that its columns are the same in every encoding.
    pub is_ascii: bool,
}

/// Holds buffers, so that cleaning a line allocates nothing.
#[derive(Default)]
pub(super) struct Cleaner {
    visible: Vec<u8>,
    /// Where each unbroken piece of `visible` starts, there and in the raw text.
    pieces: Vec<(usize, usize)>,
    unescaped: Vec<u8>,
}

impl Cleaner {
    pub fn clean<'a>(&'a mut self, raw: &'a [u8]) -> Cleaned<'a> {
        let mut drawn = raw.trim_ascii_end();
        let kinds = byte_kinds(drawn);
        let mut overwritten = 0;
        self.pieces.clear();
        let visible = if kinds & !TAB == 0 || (kinds & !TAB == BRACKET && escapes(drawn).next().is_none()) {
            drawn
        } else {
            // The last redraw that shows anything is what stays on the screen.
            loop {
                overwritten = memchr::memrchr(b'\r', drawn).map_or(0, |position| position + 1);
                self.keep_visible(&drawn[overwritten..]);
                if overwritten == 0 || !self.visible.trim_ascii().is_empty() {
                    break self.visible.trim_ascii_end();
                }
                drawn = &drawn[..overwritten - 1];
            }
        };

        let (range, prefixes) = prefix::strip(visible, kinds & TAB != 0);
        let mut text = &visible[range.clone()];
        let indent = text.len() - text.trim_ascii_start().len();
        let to_raw = |offset: usize| {
            let piece = self.pieces.partition_point(|(start, _)| *start <= offset).checked_sub(1);
            overwritten + piece.map_or(offset, |piece| self.pieces[piece].1 + offset - self.pieces[piece].0)
        };
        let span = if indent == text.len() { 0..0 } else { to_raw(range.start + indent)..to_raw(range.end - 1) + 1 };
        if prefixes.in_table {
            self.unescaped.clear();
            let escapes_bar = |index: usize| text[index..].starts_with(b"\\|");
            self.unescaped.extend((0..text.len()).filter(|index| !escapes_bar(*index)).map(|index| text[index]));
            text = &self.unescaped;
        }
        Cleaned { text, indent, span, prefixes, overwritten, is_ascii: kinds & NOT_ASCII == 0 }
    }

    fn keep_visible(&mut self, raw: &[u8]) {
        self.visible.clear();
        self.pieces.clear();
        let mut position = 0;
        for escape in escapes(raw).chain(std::iter::once(raw.len()..raw.len())) {
            self.keep_characters(&raw[position..escape.start], position);
            position = escape.end;
        }
    }

    fn keep_characters(&mut self, raw: &[u8], mut offset: usize) {
        if byte_kinds(raw) & !(BRACKET | TAB) == 0 {
            return self.keep(raw, offset);
        }
        for chunk in raw.utf8_chunks() {
            let mut kept = 0;
            for (index, character) in chunk.valid().match_indices(is_litter) {
                self.keep(&chunk.valid().as_bytes()[kept..index], offset + kept);
                if matches!(character, "\u{a0}" | "\u{202f}") {
                    self.keep(b" ", offset + index);
                }
                kept = index + character.len();
            }
            self.keep(&chunk.valid().as_bytes()[kept..], offset + kept);
            offset += chunk.valid().len() + chunk.invalid().len();
        }
    }

    fn keep(&mut self, bytes: &[u8], raw_offset: usize) {
        if !bytes.is_empty() {
            self.pieces.push((self.visible.len(), raw_offset));
            self.visible.extend_from_slice(bytes);
        }
    }
}

const BRACKET: u8 = 1;
const CONTROL: u8 = 2;
const TAB: u8 = 4;
const NOT_ASCII: u8 = 0x80;

/// Free of branches, so that sixteen bytes are tested at a time.
fn byte_kinds(text: &[u8]) -> u8 {
    let kind = |byte: u8| {
        let is_control = ((byte < b' ') & (byte != b'\t')) | (byte == 0x7f);
        (u8::from(byte == b'[') * BRACKET)
            | (u8::from(is_control) * CONTROL)
            | (u8::from(byte == b'\t') * TAB)
            | (byte & NOT_ASCII)
    };
    // The last block overlaps the one before it, which saves a loop over the rest.
    let Some(last) = text.last_chunk::<16>() else { return text.iter().fold(0, |kinds, byte| kinds | kind(*byte)) };
    let mut kinds = last.map(kind);
    for block in text.as_chunks::<16>().0 {
        kinds.iter_mut().zip(block).for_each(|(kinds, byte)| *kinds |= kind(*byte));
    }
    kinds.iter().fold(0, |all, kinds| all | kinds)
}

/// What terminals, web pages and wrong encodings leave in text. Bidirectional controls could also disguise a hint.
fn is_litter(character: char) -> bool {
    (character.is_control() && character != '\t')
        || matches!(character, '\u{a0}' | '\u{200b}' | '\u{2028}'..='\u{202f}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffd}')
}
