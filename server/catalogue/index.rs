//! Picks the few patterns that are worth running on a text.

use super::id::PatternId;
use super::literals::LiteralSet;
use super::stored::{Key, Keys};
use super::trigger::{ByteSet, LINE_END, LINE_START, fold};

pub struct Index {
    literals: LiteralSet<PatternId>,
    /// The patterns without a literal, under each byte that their text can start with, with the bytes that can follow.
    by_first_byte: Vec<Vec<(ByteSet, PatternId)>>,
}

impl Index {
    pub fn new(keys: &Keys) -> Self {
        let mut index = Self { literals: LiteralSet::new(), by_first_byte: vec![Vec::new(); 256] };
        for (key, id) in keys {
            match key {
                Key::Literal(literal) => index.literals.insert(*literal, *id),
                Key::Start([bytes, second]) => {
                    let lists = index.by_first_byte.iter_mut().zip(0..=u8::MAX);
                    lists.filter(|(_, byte)| bytes.contains(*byte)).for_each(|(list, _)| list.push((*second, *id)));
                }
            }
        }
        index
    }

    fn by_start(&self, text: &[u8]) -> impl Iterator<Item = PatternId> {
        let patterns = text.first().map_or(&[][..], |first| &self.by_first_byte[usize::from(*first)]);
        patterns.iter().filter(|(second, _)| text.get(1).is_none_or(|byte| second.contains(*byte))).map(|(_, id)| *id)
    }

    /// The patterns that may match `text`, which can have several lines, best first.
    pub fn candidates(&self, text: &[u8]) -> Vec<PatternId> {
        let mut candidates = self.by_start(text).collect::<Vec<_>>();
        let lines: Vec<&[u8]> = text.split(|byte| *byte == b'\n').collect();
        self.literals.find(&folded(&lines), |_, id| candidates.push(id));
        candidates.sort_unstable();
        candidates.dedup();
        candidates
    }

    /// Calls `each` with the number and the candidates of each of `lines`. One pass over all
    /// of them is much faster than one for each.
    pub fn each_line(&self, lines: &[&[u8]], mut each: impl FnMut(usize, &[PatternId])) {
        let mut hits = Vec::with_capacity(lines.len());
        self.literals.find(&folded(lines), |position, id| hits.push((position, id)));

        let mut hits = hits.into_iter().peekable();
        let mut candidates = Vec::new();
        let mut end = 0;
        for (number, line) in lines.iter().enumerate() {
            end += line.len() + 2;
            candidates.clear();
            candidates.extend(self.by_start(line));
            while let Some((_, id)) = hits.next_if(|(position, _)| *position < end) {
                candidates.push(id);
            }
            candidates.sort_unstable();
            candidates.dedup();
            each(number, &candidates);
        }
    }
}

fn folded(lines: &[&[u8]]) -> Vec<u8> {
    let mut text = Vec::with_capacity(lines.iter().map(|line| line.len() + 2).sum());
    for line in lines {
        text.push(LINE_START);
        text.extend_from_slice(line);
        text.push(LINE_END);
    }
    text.iter_mut().for_each(|byte| *byte = fold(*byte));
    text
}
