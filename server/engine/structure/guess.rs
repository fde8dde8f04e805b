//! Finds a good line for a tool that has no rules.

use super::{Block, Moment, Structure};
use crate::catalogue::{Catalogue, Role, Rule, Subject};
use crate::engine::chunk::Hit;

/// How far above a failure lines without a rule are searched for words of trouble, and how many are taken.
const GUESS_LINES: u32 = 120;
const MOST_GUESSES: usize = 12;

impl Structure {
    /// Looks among the lines that no rule knows, just above a failure, for those that may say why.
    pub fn guess(&mut self, catalogue: &Catalogue, failure: u32, stream: u16) {
        let step = self.steps.innermost(stream);
        let step_start = step.map_or(0, |step| self.steps.list[step].step.lines.start() + 1);
        let first = self.unguessed.max(step_start).max(failure.saturating_sub(GUESS_LINES));
        self.unguessed = failure;
        let mut work = self.signals.work;
        let mut guesses = Vec::new();
        let mut is_last_output = true;
        for line in (first..failure).rev().map(|number| self.window.line(number)) {
            let rule = self.table.rule(line.number).map(|rule| &catalogue[rule]);
            let role = rule.map_or(Role::Plain, |rule| rule.role);
            let text = line.text();
            if rule.is_some_and(Rule::is_work) {
                work = work.saturating_sub(1);
            }
            if role == Role::Plain && line.record().stream == stream && text.iter().any(u8::is_ascii_alphabetic) {
                let mut candidates = catalogue.index_for(Subject::LineBeforeFailure).candidates(text);
                candidates.retain(|id| is_last_output || !catalogue[id.rule].last_output);
                if let Some(pattern) = catalogue.first_match(&candidates, text) {
                    let (head, indent) = (Moment { line: line.number, work }, line.record().indent);
                    guesses.push(Block {
                        hit: Hit { pattern, tag: 0 },
                        head,
                        first: head.line,
                        last: head.line,
                        step,
                        indent,
                        stream,
                    });
                }
                is_last_output = false;
            }
            is_last_output &= matches!(role, Role::Plain | Role::Noise | Role::Step);
            if guesses.len() == MOST_GUESSES {
                break;
            }
        }
        for block in guesses.iter().rev() {
            self.add_finding(catalogue, block);
        }
    }
}
