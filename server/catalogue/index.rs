//! Picks the few patterns that are worth running on a text.

use super::id::PatternId;
use super::literal::{LINE_END, LINE_START, fold};
use super::sieve::LiteralSet;
use super::start::StartSet;
use super::stored::Keys;

pub struct Index {
    literals: LiteralSet<PatternId>,
    starts: StartSet<PatternId>,
}

impl Index {
    pub fn new(keys: &Keys) -> Self {
        let mut literals = LiteralSet::new();
        keys.literals.iter().for_each(|(literal, id)| literals.insert(*literal, *id));
        Self { literals, starts: StartSet::new(&keys.starts) }
    }

    /// The patterns that may match `text`, which can have several lines, best first.
    pub fn candidates(&self, text: &[u8]) -> Vec<PatternId> {
        let mut candidates = Vec::new();
        self.starts.find(text, |id| candidates.push(id));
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
            self.starts.find(line, |id| candidates.push(id));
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
