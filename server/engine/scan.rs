//! The second stage: the rule and the shape of each line. It sees one line at a time, so chunks run in parallel.

use super::chunk::{Chunk, Hit, KEPT_START, Marker};
use super::clean::{Cleaner, tag_length};
use super::memo::{Memo, Memos, Remembered};
use super::shape::shape;
use crate::catalogue::{Catalogue, PatternId, Subject};

/// Markers stand just before the visible text; earlier redraws are progress bars.
const OVERWRITTEN_SEGMENTS: usize = 6;
/// Rules at or below this priority fit any tool, so a tagged line is worth another try without its tag.
const GENERIC_PRIORITY: i16 = -5;

/// Scans `lines`, of which each ends in LF.
pub fn scan(catalogue: &Catalogue, memos: &Memos, lines: &[u8]) -> Chunk {
    let mut chunk = Chunk::with_room_for(lines);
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
    let with_text = records.iter().enumerate().filter(|(_, record)| !record.text().is_empty());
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
