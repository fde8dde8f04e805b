//! The six bytes that are kept for each line: its shape and its rule. Folds are made from these.

use std::ops::RangeInclusive;

use crate::catalogue::{Catalogue, Role, RuleId};

const CONTINUES: u16 = 0x8000;
const ORDINARY: u16 = 0x7fff;
const BLANK: u16 = 0x7ffe;

#[derive(Clone, Default)]
pub struct LineTable {
    pub shapes: Vec<u32>,
    rules: Vec<u16>,
}

impl LineTable {
    pub fn line_count(&self) -> u32 {
        self.shapes.len() as u32
    }

    pub fn push(&mut self, shape: u32, is_blank: bool) {
        self.shapes.push(shape);
        self.rules.push(if is_blank { BLANK } else { ORDINARY });
    }

    /// Notes that `lines` are one message of `rule`.
    pub fn assign(&mut self, lines: RangeInclusive<u32>, rule: RuleId) {
        self.rules[*lines.start() as usize..=*lines.end() as usize].fill(rule.0 | CONTINUES);
        self.rules[*lines.start() as usize] = rule.0;
    }

    pub fn is_blank(&self, line: u32) -> bool {
        self.rules[line as usize] == BLANK
    }

    /// The rule of the message that `line` is part of.
    pub fn rule(&self, line: u32) -> Option<RuleId> {
        let entry = self.rules[line as usize] & !CONTINUES;
        (entry < BLANK).then_some(RuleId(entry))
    }

    /// The messages that start in `lines`, each with all its lines.
    pub fn messages(&self, lines: RangeInclusive<u32>) -> impl Iterator<Item = (RuleId, RangeInclusive<u32>)> {
        let end = lines.end().saturating_add(1).min(self.line_count());
        (*lines.start()..end).filter(|line| self.rules[*line as usize] < BLANK).map(|line| {
            let rest = self.rules[line as usize + 1..].iter().take_while(|entry| *entry & CONTINUES != 0);
            (RuleId(self.rules[line as usize]), line..=line + rest.count() as u32)
        })
    }

    pub fn commands(&self, catalogue: &Catalogue, lines: RangeInclusive<u32>) -> Vec<RangeInclusive<u32>> {
        self.messages(lines)
            .filter(|(rule, _)| catalogue[*rule].role == Role::Command)
            .map(|(_, lines)| lines)
            .collect()
    }
}
