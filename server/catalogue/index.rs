//! Picks the few patterns that are worth running on a text.

use super::RuleId;
use super::literals::LiteralSet;
use super::pattern::Pattern;
use super::rule::Rule;

/// One of a rule's patterns. The order is that of precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PatternId {
    pub rule: RuleId,
    pub alternative: u16,
}

pub struct Index {
    pub literals: LiteralSet<PatternId>,
    /// The patterns without a literal, under each byte that their lines can start with.
    by_first_byte: Vec<Vec<PatternId>>,
}

impl Index {
    pub fn new(rules: &[Rule], wanted: impl Fn(&Rule) -> bool) -> Self {
        let mut literals = Vec::new();
        let mut by_first_byte = vec![Vec::new(); 256];
        for (id, pattern) in patterns(rules).filter(|(id, _)| wanted(&rules[id.rule.index()])) {
            let trigger = &pattern.trigger;
            literals.extend(trigger.literals.iter().map(|literal| (literal.as_slice(), id)));
            if trigger.literals.is_empty() {
                for byte in (0..=u8::MAX).filter(|byte| pattern.multi_line || trigger.first_bytes.contains(*byte)) {
                    by_first_byte[usize::from(byte)].push(id);
                }
            }
        }
        Self { literals: LiteralSet::new(&literals), by_first_byte }
    }

    /// The patterns that may match `text`, best first.
    pub fn candidates(&self, text: &[u8]) -> Vec<PatternId> {
        let mut candidates = Vec::new();
        self.literals.find(text, |_, id| candidates.push(id));
        self.complete(text, &mut candidates);
        candidates
    }

    /// Adds the patterns without a literal to those whose literals stand in `text`, and puts the best first.
    pub fn complete(&self, text: &[u8], candidates: &mut Vec<PatternId>) {
        let has_literals = !candidates.is_empty();
        if let Some(first) = text.first() {
            candidates.extend(&self.by_first_byte[usize::from(*first)]);
        }
        if has_literals {
            candidates.sort_unstable();
            candidates.dedup();
        }
    }
}

fn patterns(rules: &[Rule]) -> impl Iterator<Item = (PatternId, &Pattern)> {
    rules.iter().zip(0..).flat_map(|(rule, index)| {
        let alternatives = rule.pattern.iter().zip(0..);
        alternatives.map(move |(pattern, alternative)| (PatternId { rule: RuleId(index), alternative }, pattern))
    })
}
