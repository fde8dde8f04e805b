//! The stretches of a log that belong together, each a fold to be.

use std::ops::RangeInclusive;

use super::repeats::repeats;
use crate::catalogue::{Role, RuleId};
use crate::engine::analysis::{Analysis, Problem};

/// A run of progress survives this many other lines between two of its own.
const INTERRUPTION: u32 = 3;
const SHORTEST_RUN: u32 = 4;
const SHORTEST_MESSAGE: u32 = 4;

/// Of two spans over the same lines, the earlier kind has the better label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Step(usize),
    FollowOn(u32),
    Message(RuleId),
    Progress,
    Repeat {
        period: u32,
    },
    /// Whatever lies between the lines that matter.
    Rest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub first: u32,
    pub last: u32,
    pub kind: Kind,
    pub collapsed: bool,
}

impl Span {
    pub fn new(lines: RangeInclusive<u32>, kind: Kind) -> Self {
        Self { first: *lines.start(), last: *lines.end(), kind, collapsed: true }
    }

    pub fn length(&self) -> u32 {
        self.last + 1 - self.first
    }
}

pub fn steps(analysis: &Analysis) -> impl Iterator<Item = Span> {
    analysis.steps.iter().enumerate().map(|(index, step)| Span::new(step.lines.clone(), Kind::Step(index)))
}

/// Long messages, and runs of progress lines and commands.
pub fn messages_and_progress(analysis: &Analysis) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut run: Option<(Span, u32)> = None;
    let finished = |run: Option<(Span, u32)>| run.filter(|(_, count)| *count >= SHORTEST_RUN).map(|(span, _)| span);
    for (id, lines) in analysis.table.messages(0..=u32::MAX) {
        let message = Span::new(lines, Kind::Message(id));
        let rule = &analysis.catalogue[id];
        if message.length() >= SHORTEST_MESSAGE {
            spans.push(message);
        }
        let is_work = matches!(rule.role, Role::Progress | Role::Command);
        if rule.role.is_problem()
            || rule.is_boundary()
            || run.is_some_and(|(span, _)| message.first - span.last > INTERRUPTION + 1)
        {
            spans.extend(finished(run.take()));
        }
        // A command before a run of progress says what the run is, and stays in sight.
        if is_work
            && run.is_some_and(|(span, count)| {
                count == 1 && rule.role == Role::Progress && is_command(analysis, span.first)
            })
        {
            run = None;
        }
        if is_work {
            let (span, count) = run.get_or_insert((Span { kind: Kind::Progress, ..message }, 0));
            span.last = message.last;
            *count += 1;
        }
    }
    spans.extend(finished(run));
    spans
}

fn is_command(analysis: &Analysis, line: u32) -> bool {
    analysis.table.rule(line).is_some_and(|rule| analysis.catalogue[rule].role == Role::Command)
}

pub fn repeated(analysis: &Analysis) -> impl Iterator<Item = Span> {
    repeats(&analysis.table.shapes).into_iter().map(|repeat| {
        // The first of some similar lines can stand for them all, while a block has to stay whole.
        let first = repeat.lines.start - usize::from(repeat.period == 1);
        Span::new(first as u32..=repeat.lines.end as u32 - 1, Kind::Repeat { period: repeat.period as u32 })
    })
}

/// Runs of errors that follow from one cause.
pub fn follow_ons(analysis: &Analysis) -> Vec<Span> {
    let is_follow_on =
        |problem: &&Problem| problem.caused_by.is_some() && problem.message.meaning(&analysis.catalogue).follow_on;
    let mut errors: Vec<&Problem> = analysis.problems.iter().filter(is_follow_on).collect();
    errors.sort_by_key(|problem| problem.line);
    let runs = errors.chunk_by(|a, b| a.caused_by == b.caused_by).filter(|run| run.len() > 1);
    runs.map(|run| Span::new(*run[0].lines.start()..=*run[run.len() - 1].lines.end(), Kind::FollowOn(run.len() as u32)))
        .collect()
}
