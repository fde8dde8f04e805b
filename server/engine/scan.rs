//! The second stage: the rule and the shape of each line. It sees one line at a time, so chunks run in parallel.

use std::ops::Range;
use std::sync::Arc;

use super::analysis::Column;
use super::clean::{Cleaned, Cleaner, Time, tag_length};
use super::memo::{Memo, Memos, Remembered};
use super::shape::shape;
use crate::catalogue::{Catalogue, PatternId, Subject};

/// Of a very long line, the rules see this much of the start and of the end.
const KEPT_START: usize = 3072;
const KEPT_END: usize = 1024;
/// Markers stand just before the visible text; earlier redraws are progress bars.
const OVERWRITTEN_SEGMENTS: usize = 6;
/// Rules at or below this priority fit any tool, so a tagged line is worth another try without its tag.
const GENERIC_PRIORITY: i16 = -5;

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
    fn text(&self) -> Range<usize> {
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
    text: Vec<u8>,
    pub records: Vec<Record>,
    pub markers: Vec<Marker>,
    /// The columns of the lines that are not ASCII, by index.
    wide_columns: Vec<(usize, Range<Column>)>,
}

impl Chunk {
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
    pub fn joined(catalogue: &Catalogue, pieces: &[(Arc<Self>, usize)]) -> Self {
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
        if pieces.len() > 1 {
            joined.records[0].hit = match_line(catalogue, joined.text(&joined.records[0]));
        }
        joined
    }

    fn push(&mut self, raw: &[u8], line: &Cleaned) {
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

/// Scans `lines`, of which each ends in LF.
pub fn scan(catalogue: &Catalogue, memos: &Memos, lines: &[u8]) -> Chunk {
    let line_count = memchr::memchr_iter(b'\n', lines).count();
    let mut chunk = Chunk {
        text: Vec::with_capacity(lines.len().min(line_count * (KEPT_START + KEPT_END))),
        records: Vec::with_capacity(line_count),
        ..Chunk::default()
    };
    let mut cleaner = Cleaner::default();
    let mut start = 0;
    for end in memchr::memchr_iter(b'\n', lines) {
        let raw = &lines[start..end];
        start = end + 1;
        let line = cleaner.clean(raw);
        let overwritten = &raw[..line.overwritten];
        chunk.push(raw, &line);
        if !overwritten.is_empty() {
            find_markers(catalogue, &mut cleaner, overwritten, &mut chunk);
        }
    }
    memos.with(|memo| match_rules(catalogue, memo, &mut chunk));
    chunk
}

fn find_markers(catalogue: &Catalogue, cleaner: &mut Cleaner, overwritten: &[u8], chunk: &mut Chunk) {
    let first = chunk.markers.len();
    for segment in overwritten.rsplit(|byte| *byte == b'\r').skip(1).take(OVERWRITTEN_SEGMENTS) {
        let line = cleaner.clean(&segment[..segment.len().min(KEPT_START)]);
        let text = &line.text[line.indent..];
        if text.is_empty() {
            continue;
        }
        let candidates = catalogue.index_for(Subject::Overwritten).candidates(text);
        if let Some(pattern) = catalogue.first_match(&candidates, text) {
            chunk.markers.insert(first, Marker { index: chunk.records.len() - 1, pattern, text: text.to_vec() });
        }
    }
}

fn match_rules(catalogue: &Catalogue, memo: &mut Memo, chunk: &mut Chunk) {
    let Chunk { text, records, .. } = chunk;
    let without_digits: Vec<u8> = text.iter().map(|byte| if byte.is_ascii_digit() { b'0' } else { *byte }).collect();
    let with_text = records.iter().enumerate().filter(|(_, record)| record.length > record.indent);
    let mut waiting: Vec<(usize, u64)> = Vec::with_capacity(records.len());
    waiting.extend(with_text.map(|(index, record)| (index, memo.key(&without_digits[record.text()]))));

    // The first round takes one line of each kind, so that the second can often reuse its rule.
    for is_first_round in [true, false] {
        let (mut lines, mut places) = (Vec::with_capacity(waiting.len()), Vec::with_capacity(waiting.len()));
        waiting.retain(|&(index, key)| {
            let record = &mut records[index];
            let line = record.text();
            match memo.get(key) {
                Some(Remembered { shape, hit: Some(hit) }) => {
                    (record.shape, record.hit) = (shape, hit);
                    return false;
                }
                Some(_) if is_first_round => return true,
                Some(Remembered { shape, .. }) => record.shape = shape,
                None => {
                    record.shape = shape(&text[line.start..], line.len());
                    memo.set(key, Remembered { shape: record.shape, hit: None });
                }
            }
            lines.push(&text[line]);
            places.push((index, key));
            false
        });
        catalogue.index_for(Subject::EveryLine).each_line(&lines, |number, candidates| {
            let ((index, key), line) = (places[number], lines[number]);
            let record = &mut records[index];
            record.hit = best_hit(catalogue, candidates, line);
            if !depends_on_digits(catalogue, candidates, record.hit, line) {
                memo.set(key, Remembered { shape: record.shape, hit: Some(record.hit) });
            }
        });
    }
}

/// Whether the same line with other digits could get another rule than `hit`.
fn depends_on_digits(catalogue: &Catalogue, candidates: &[PatternId], hit: Option<Hit>, line: &[u8]) -> bool {
    let is_decisive =
        |id: &&PatternId| hit.is_none_or(|hit| **id <= hit.pattern || catalogue[hit.pattern.rule].standalone);
    let tells_digits_apart =
        candidates.iter().take_while(is_decisive).any(|id| catalogue[*id].trigger.tells_digits_apart);
    (tells_digits_apart || tag_length(line) > 0) && line.iter().any(u8::is_ascii_digit)
}

/// The rule for one line of text.
pub fn match_line(catalogue: &Catalogue, text: &[u8]) -> Option<Hit> {
    best_hit(catalogue, &catalogue.index_for(Subject::EveryLine).candidates(text), text)
}

fn best_hit(catalogue: &Catalogue, candidates: &[PatternId], text: &[u8]) -> Option<Hit> {
    let priority = |pattern: PatternId| catalogue[pattern.rule].priority;
    let whole = best_pattern(catalogue, candidates, text);
    if whole.is_none_or(|pattern| priority(pattern) <= GENERIC_PRIORITY)
        && let tag @ 1.. = tag_length(text)
        && let Some(pattern) =
            best_pattern(catalogue, &catalogue.index_for(Subject::EveryLine).candidates(&text[tag..]), &text[tag..])
        && whole.is_none_or(|whole| priority(pattern) > priority(whole))
    {
        return Some(Hit { pattern, tag: tag as u16 });
    }
    whole.map(|pattern| Hit { pattern, tag: 0 })
}

fn best_pattern(catalogue: &Catalogue, candidates: &[PatternId], text: &[u8]) -> Option<PatternId> {
    let best = catalogue.first_match(candidates, text)?;
    if !catalogue[best.rule].standalone {
        return Some(best);
    }
    // The rule that it refines knows the extent of the message, and hands it over afterwards.
    let is_parent = |id: &&PatternId| {
        let rule = &catalogue[id.rule];
        **id > best && rule.within.is_empty() && rule.role.is_problem() && catalogue.refines(best.rule, id.rule)
    };
    Some(candidates.iter().filter(is_parent).copied().find(|id| catalogue[*id].is_match(text)).unwrap_or(best))
}
