//! What a fold says about the lines inside it.

use super::span::{Kind, Span};
use crate::catalogue::{Role, Severity};
use crate::engine::analysis::{Analysis, Outcome};
use crate::engine::text::one_line;

const LONGEST_NAME: usize = 48;

pub struct Labeller<'a> {
    analysis: &'a Analysis,
    errors: Vec<u32>,
    warnings: Vec<u32>,
}

impl<'a> Labeller<'a> {
    pub fn new(analysis: &'a Analysis) -> Self {
        let lines = |severity| {
            let problems = analysis.problems.iter().filter(|problem| problem.severity == severity);
            let mut lines: Vec<u32> = problems.map(|problem| problem.line).collect();
            lines.sort_unstable();
            lines
        };
        Self { analysis, errors: lines(Severity::Error), warnings: lines(Severity::Warning) }
    }

    pub fn label(&self, span: &Span) -> String {
        let lines = || count(span.length(), "lines");
        match span.kind {
            Kind::Step(index) => {
                let step = &self.analysis.steps[index];
                let summary = match step.outcome {
                    Outcome::Passed => format!("passed, {}", lines()),
                    Outcome::Failed => format!("failed, {}", lines()),
                    Outcome::Unknown => format!("step of {}", lines()),
                };
                let is_named_in_sight = step.has_heading && span.first == *step.lines.start();
                if is_named_in_sight { summary } else { format!("{}: {summary}", one_line(&step.name, LONGEST_NAME)) }
            }
            Kind::FollowOn(errors) => count(errors, "follow-on errors"),
            Kind::Message(rule) => {
                let rule = &self.analysis.catalogue[rule];
                let noun = match rule.role {
                    Role::Command => "command",
                    Role::Warning => "warning",
                    Role::Step => "script",
                    _ if rule.id.contains("traceback") || rule.id.contains("exception") => "traceback",
                    role if role.is_problem() => "error message",
                    _ => return lines(),
                };
                format!("{noun} of {}", lines())
            }
            Kind::Progress => {
                Some(self.work(span)).filter(|work| !work.is_empty()).map_or_else(lines, |work| work.join(", "))
            }
            Kind::Repeat { period: 1 } => count(span.length(), "similar lines"),
            Kind::Repeat { period } if span.length() < period => count(span.length(), "repeated lines"),
            Kind::Repeat { period } => {
                format!("{} of the {period} lines above", count((span.length() + period / 2) / period, "repeats"))
            }
            Kind::Rest => self.rest(span),
        }
    }

    /// The commonest kinds of progress in `span`, each with its count.
    fn work(&self, span: &Span) -> Vec<String> {
        let mut counts: Vec<(&str, u32)> = Vec::new();
        for (rule, _) in self.analysis.table.messages(span.first..=span.last) {
            let rule = &self.analysis.catalogue[rule];
            let noun = match rule.role {
                Role::Progress => rule.label.as_deref().unwrap_or("steps"),
                Role::Command => "commands",
                _ => continue,
            };
            match counts.iter_mut().find(|(counted, _)| *counted == noun) {
                Some((_, number)) => *number += 1,
                None => counts.push((noun, 1)),
            }
        }
        counts.sort_by_key(|(_, number)| std::cmp::Reverse(*number));
        counts.iter().take(2).filter(|(_, number)| *number > 1).map(|(noun, number)| count(*number, noun)).collect()
    }

    fn rest(&self, span: &Span) -> String {
        let within = |lines: &[u32]| {
            (lines.partition_point(|line| *line <= span.last) - lines.partition_point(|line| *line < span.first)) as u32
        };
        let steps = &self.analysis.steps;
        let steps = &steps[steps.partition_point(|step| *step.lines.start() < span.first)..];
        let steps = steps.iter().take_while(|step| *step.lines.start() <= span.last);
        let passed = steps.filter(|step| step.outcome == Outcome::Passed).count() as u32;

        let mut parts = Vec::new();
        if passed > 0 {
            parts.push(format!("{} passed", count(passed, "steps")));
        } else {
            parts.extend(self.work(span));
        }
        for (lines, noun) in [(&self.errors, "errors"), (&self.warnings, "warnings")] {
            parts.extend(Some(within(lines)).filter(|number| *number > 0).map(|number| count(number, noun)));
        }
        let lines = count(span.length(), "lines");
        if parts.is_empty() { format!("{lines} of other output") } else { format!("{lines}: {}", parts.join(", ")) }
    }
}

fn count(number: u32, plural: &str) -> String {
    format!("{number} {}", plural.strip_suffix('s').filter(|_| number == 1).unwrap_or(plural))
}
