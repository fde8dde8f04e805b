//! The messages that may be problems, with equal ones merged and their number bounded.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use foldhash::HashMap;

use super::steps::StepRecord;
use crate::catalogue::{Catalogue, Role, RuleId};
use crate::engine::analysis::{Column, Outcome};
use crate::engine::message::Message;

/// At `MOST` findings, all but the `KEPT` that could matter most are dropped.
const MOST: usize = 5000;
const KEPT: usize = 3000;
/// A failure is usually explained by what came just before it.
const LATEST_ALWAYS_KEPT: usize = 300;
const MOST_REPEATS: usize = 100;

/// A line, and how much work the build had shown by then.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    pub line: u32,
    /// The commands and progress lines so far.
    pub work: u32,
}

#[derive(Clone)]
pub struct Finding {
    pub message: Arc<Message>,
    /// Equal for messages that state the same problem.
    pub identity: u64,
    pub at: Moment,
    pub lines: RangeInclusive<u32>,
    pub columns: Range<Column>,
    pub step: Option<usize>,
    pub count: u32,
    /// The first few repeats, and the last.
    pub repeats: Vec<Moment>,
    /// How many different messages of its rule came before it in its step.
    pub ordinal: u32,
    pub period: u32,
}

impl Finding {
    pub fn last(&self) -> Moment {
        *self.repeats.last().unwrap_or(&self.at)
    }
}

#[derive(Clone, Default)]
pub struct Findings {
    /// In the order in which they were found.
    pub list: Vec<Finding>,
    pub omitted: u64,
    /// Repeats merge within a step and a period. A success or a recovery starts a new period, since it forgives
    /// what came before it and not what comes after.
    pub period: u32,
    positions: HashMap<(u64, Option<usize>, u32), usize>,
    ordinals: HashMap<RuleId, (Option<usize>, u32)>,
}

impl Findings {
    /// Counts a repeat, or returns false if the problem is new here.
    pub fn repeat(&mut self, identity: u64, step: Option<usize>, at: Moment) -> bool {
        let Some(position) = self.positions.get(&(identity, step, self.period)) else { return false };
        let finding = &mut self.list[*position];
        finding.count = finding.count.saturating_add(1);
        finding.repeats.truncate(MOST_REPEATS - 1);
        finding.repeats.push(at);
        true
    }

    pub fn next_ordinal(&mut self, rule: RuleId, step: Option<usize>) -> u32 {
        let (counted_step, count) = self.ordinals.entry(rule).or_default();
        *count = if std::mem::replace(counted_step, step) == step { *count + 1 } else { 1 };
        *count - 1
    }

    pub fn push(&mut self, finding: Finding, catalogue: &Catalogue, steps: &[StepRecord]) {
        self.positions.insert((finding.identity, finding.step, finding.period), self.list.len());
        self.list.push(finding);
        if self.list.len() == MOST {
            self.prune(catalogue, steps);
        }
    }

    /// Keeps the latest, and the first few of each rule in each step that has not passed, errors before warnings.
    fn prune(&mut self, catalogue: &Catalogue, steps: &[StepRecord]) {
        let dispensability = |(position, finding): (usize, &Finding)| {
            let passed = finding.step.is_some_and(|step| steps[step].step.outcome == Outcome::Passed);
            let role = catalogue[finding.message.hit.pattern.rule].role;
            let is_minor = !matches!(role, Role::Cause | Role::Consequence);
            (position < MOST - LATEST_ALWAYS_KEPT, passed, finding.ordinal.min(50), is_minor, position)
        };
        let mut order: Vec<_> = self.list.iter().enumerate().map(dispensability).collect();
        let first_dropped = *order.select_nth_unstable(KEPT).1;
        let mut position = 0;
        self.list.retain(|finding| {
            position += 1;
            dispensability((position - 1, finding)) < first_dropped
        });
        self.omitted += (MOST - KEPT) as u64;
        self.positions.clear();
        let keys = self.list.iter().map(|finding| (finding.identity, finding.step, finding.period));
        self.positions.extend(keys.zip(0..));
    }
}
