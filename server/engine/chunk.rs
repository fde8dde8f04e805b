//! What the scan keeps of some lines: their clean text, and a small record for each.

use std::ops::Range;
use std::sync::Arc;

use super::analysis::Column;
use super::clean::{Cleaned, Time};
use crate::catalogue::PatternId;

/// Of a very long line, the rules see this much of the start and of the end.
pub const KEPT_START: usize = 3072;
const KEPT_END: usize = 1024;

/// A rule that matched a line.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub pattern: PatternId,
    /// The bytes of the tag that the pattern did not see.
    pub tag: u16,
}

#[derive(Clone)]
pub struct Record {
    /// Where the line starts in its chunk's text.
    start: u32,
    length: u16,
    pub indent: u16,
    pub trailing_blanks: u8,
    /// Its text has been joined to that of a line above.
    pub is_joined: bool,
    pub stream: u16,
    pub shape: u32,
    pub hit: Option<Hit>,
    pub time: Option<Time>,
    span: Range<u32>,
}

impl Record {
    /// Where the line stands in its chunk's text, without its indentation.
    pub fn text(&self) -> Range<usize> {
        let start = self.start as usize;
        start + usize::from(self.indent)..start + usize::from(self.length)
    }
}

/// A step's marker that a carriage return overwrote.
#[derive(Clone)]
pub struct Marker {
    pub index: usize,
    pub pattern: PatternId,
    pub text: Vec<u8>,
}

/// Some whole lines, cleaned and scanned.
#[derive(Default)]
pub struct Chunk {
    pub text: Vec<u8>,
    pub records: Vec<Record>,
    pub markers: Vec<Marker>,
    /// The columns of the lines that are not ASCII, by index.
    wide_columns: Vec<(usize, Range<Column>)>,
}

impl Chunk {
    /// An empty chunk with room for `lines`.
    pub fn with_room_for(lines: &[u8]) -> Self {
        let count = memchr::memchr_iter(b'\n', lines).count();
        let text = Vec::with_capacity(lines.len().min(count * (KEPT_START + KEPT_END)));
        Self { text, records: Vec::with_capacity(count), ..Self::default() }
    }

    /// The line with its indentation.
    pub fn indented(&self, record: &Record) -> &[u8] {
        &self.text[record.start as usize..][..usize::from(record.length)]
    }

    pub fn text(&self, record: &Record) -> &[u8] {
        &self.text[record.text()]
    }

    pub fn columns(&self, index: usize) -> Range<Column> {
        let ascii = |column| Column { utf8: column, utf16: column, utf32: column };
        match self.wide_columns.binary_search_by_key(&index, |(index, _)| *index) {
            Ok(found) => self.wide_columns[found].1.clone(),
            Err(_) => ascii(self.records[index].span.start)..ascii(self.records[index].span.end),
        }
    }

    /// The `pieces` of a wrapped line, each a chunk's line, with all their text in the first.
    pub fn joined(pieces: &[(Arc<Self>, usize)]) -> Self {
        let mut joined = Self::default();
        for (place, (chunk, index)) in pieces.iter().enumerate() {
            let record = &chunk.records[*index];
            joined.text.extend_from_slice(chunk.indented(record));
            joined.text.extend(std::iter::repeat_n(b' ', record.trailing_blanks.into()));
            joined.wide_columns.push((place, chunk.columns(*index)));
            let markers = chunk.markers.iter().filter(|marker| marker.index == *index);
            joined.markers.extend(markers.map(|marker| Marker { index: place, ..marker.clone() }));
            joined.records.push(Record {
                start: 0,
                length: 0,
                indent: 0,
                hit: None,
                is_joined: true,
                ..record.clone()
            });
        }
        let first = &pieces[0].0.records[pieces[0].1];
        let length = joined.text.trim_ascii_end().len().max(first.length.into()) as u16;
        joined.records[0] = Record { start: 0, length, ..first.clone() };
        joined
    }

    pub fn push(&mut self, raw: &[u8], line: &Cleaned) {
        let start = self.text.len();
        let indent = line.indent.min(KEPT_END);
        let text = &line.text[line.indent - indent..];
        if text.len() <= KEPT_START + KEPT_END {
            self.text.extend_from_slice(text);
        } else {
            let boundary = |from: usize| (from..text.len()).find(|index| text[*index] & 0xc0 != 0x80).unwrap_or(from);
            self.text.extend_from_slice(&text[..boundary(KEPT_START)]);
            self.text.extend_from_slice(" … ".as_bytes());
            self.text.extend_from_slice(&text[boundary(text.len() - KEPT_END)..]);
        }
        if !line.is_ascii {
            self.wide_columns
                .push((self.records.len(), column(&raw[..line.span.start])..column(&raw[..line.span.end])));
        }
        self.records.push(Record {
            start: start as u32,
            length: (self.text.len() - start) as u16,
            indent: indent as u16,
            trailing_blanks: raw[line.span.end..].iter().take(255).take_while(|byte| **byte == b' ').count() as u8,
            is_joined: false,
            stream: line.prefixes.stream,
            shape: 0,
            hit: None,
            time: line.prefixes.time,
            span: line.span.start as u32..line.span.end as u32,
        });
    }
}

/// The column after `raw`, in a text where each invalid sequence has become U+FFFD.
fn column(raw: &[u8]) -> Column {
    let text = String::from_utf8_lossy(raw);
    let characters = text.chars().count() as u32;
    let surrogate_pairs = text.bytes().filter(|byte| *byte >= 0xf0).count() as u32;
    Column { utf8: text.len() as u32, utf16: characters + surrogate_pairs, utf32: characters }
}
