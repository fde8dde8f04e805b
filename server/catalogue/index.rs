//! Picks the few patterns that are worth running on a text.

use super::id::PatternId;
use super::literal::{LINE_END, LINE_START, fold};
use super::pairs::{Pairs, Seen};
use super::sieve::LiteralSet;
use super::start::StartSet;
use super::stored::Keys;

pub struct Index {
    /// Best first. The sets give places in this list.
    patterns: Vec<(PatternId, Pairs)>,
    literals: LiteralSet<u32>,
    starts: StartSet<u32>,
}

impl Index {
    pub fn new(keys: Keys) -> Self {
        let mut literals = LiteralSet::new();
        keys.literals.iter().for_each(|(literal, place)| literals.insert(*literal, *place));
        Self { patterns: keys.patterns, literals, starts: StartSet::new(&keys.starts) }
    }

    /// The patterns that may match `text`, which can have several lines, best first.
    pub fn candidates(&self, text: &[u8]) -> Vec<PatternId> {
        let mut places = Vec::new();
        let lines: Vec<&[u8]> = text.split(|byte| *byte == b'\n').collect();
        self.literals.find(&folded(&lines), |_, place| places.push(place));
        self.narrow(text, &mut places).collect()
    }

    /// Calls `each` with the number and the candidates of each of `lines`. One pass over all
    /// of them is much faster than one for each.
    pub fn each_line(&self, lines: &[&[u8]], mut each: impl FnMut(usize, &[PatternId])) {
        let mut hits = Vec::with_capacity(lines.len());
        self.literals.find(&folded(lines), |position, place| hits.push((position, place)));

        let mut hits = hits.into_iter().peekable();
        let (mut places, mut candidates) = (Vec::new(), Vec::new());
        let mut end = 0;
        for (number, line) in lines.iter().enumerate() {
            end += line.len() + 2;
            places.clear();
            while let Some((_, place)) = hits.next_if(|(position, _)| *position < end) {
                places.push(place);
            }
            candidates.clear();
            candidates.extend(self.narrow(line, &mut places));
            each(number, &candidates);
        }
    }

    /// From the patterns whose literal stands in `text` to its candidates.
    fn narrow(&self, text: &[u8], places: &mut Vec<u32>) -> impl Iterator<Item = PatternId> {
        self.starts.find(text, |place| places.push(place));
        if places.len() > 1 {
            let seen = Seen::of(text);
            places.retain(|place| seen.has(&self.patterns[*place as usize].1));
            places.sort_unstable();
            places.dedup();
        }
        places.iter().map(|place| self.patterns[*place as usize].0)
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
