//! Picks the few patterns that are worth running on a text.

use std::ops::Range;

use super::RuleId;
use super::literals::LiteralSet;
use super::rule::Rule;
use super::trigger::{LINE_END, LINE_START, fold};

/// One of a rule's patterns. The order is that of precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PatternId {
    pub rule: RuleId,
    pub alternative: u16,
}

pub struct Index {
    literals: LiteralSet<PatternId>,
    /// The patterns that any line could match.
    without_literals: Vec<PatternId>,
}

impl Index {
    pub fn new(rules: &[Rule], wanted: impl Fn(&Rule) -> bool) -> Self {
        let patterns = || {
            rules.iter().zip(0..).filter(|(rule, _)| wanted(rule)).flat_map(|(rule, index)| {
                let alternatives = rule.pattern.iter().zip(0..);
                alternatives.map(move |(pattern, alternative)| (PatternId { rule: RuleId(index), alternative }, pattern))
            })
        };
        let literals = patterns().flat_map(|(id, pattern)| pattern.trigger.literals.iter().map(move |literal| (*literal, id)));
        let without_literals = patterns().filter(|(_, pattern)| pattern.trigger.literals.is_empty()).map(|(id, _)| id);
        Self { literals: LiteralSet::new(literals), without_literals: without_literals.collect() }
    }

    /// The patterns that may match `text`, which can have several lines, best first.
    pub fn candidates(&self, text: &[u8]) -> Vec<PatternId> {
        let mut folded = Vec::with_capacity(text.len() + 2);
        for line in text.split(|byte| *byte == b'\n') {
            folded.push(LINE_START);
            folded.extend(line.iter().copied().map(fold));
            folded.push(LINE_END);
        }
        let mut candidates = self.without_literals.clone();
        self.literals.find(&folded, |_, id| candidates.push(id));
        candidates.sort_unstable();
        candidates.dedup();
        candidates
    }

    /// Calls `each` with the number of each of `lines` in `text` that has candidates, and those, best first.
    ///
    /// Each line has a spare byte before it and LF after it. One pass over all of them is much faster than one for each.
    pub fn each_line(&self, text: &[u8], lines: &[Range<usize>], mut each: impl FnMut(usize, &[PatternId])) {
        let mut folded: Vec<u8> = text.iter().copied().map(fold).collect();
        for line in lines {
            folded[line.start - 1] = LINE_START;
        }
        let mut hits = Vec::new();
        self.literals.find(&folded, |position, id| hits.push((position, id)));

        let mut hits = hits.into_iter().peekable();
        let mut candidates = Vec::new();
        for (number, line) in lines.iter().enumerate() {
            candidates.clone_from(&self.without_literals);
            while let Some((_, id)) = hits.next_if(|(position, _)| *position <= line.end) {
                candidates.push(id);
            }
            if !candidates.is_empty() && !line.is_empty() {
                candidates.sort_unstable();
                candidates.dedup();
                each(number, &candidates);
            }
        }
    }
}
