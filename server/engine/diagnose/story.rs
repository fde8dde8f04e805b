//! What happened, in order: which findings the build survived, where it failed, and how it ended.

use foldhash::HashSet;

use crate::catalogue::{Catalogue, Role, Rule};
use crate::engine::analysis::Outcome;
use crate::engine::message::Meaning;
use crate::engine::parallel::map_all;
use crate::engine::structure::{Finding, Moment, Structure};

/// A recovery forgives the messages above it, as long as they are no further apart than this.
const RECOVERY_REACH: u32 = 12;
/// Parallel jobs finish after an error. More work than this, and then a success, means that the build went on.
const WORK_AFTER_A_FAILURE: u32 = 12;
/// A tool's success or error ends the log if no more than this many lines of unknown meaning follow.
const LINES_AFTER_THE_END: usize = 25;
/// A crash is the last word of a log if no more than this many follow.
const LINES_AFTER_CRASH: usize = 2;
/// Bounds the search for those lines.
const LONGEST_EPILOGUE: u32 = 20_000;

/// A finding with its place in the story.
pub struct Event<'a> {
    pub finding: &'a Finding,
    pub meaning: &'a Meaning,
    /// The rule that found the message.
    pub found_by: &'a Rule,
    /// A step that passed, a job that passed or a retry shows that it did no harm.
    pub forgiven: bool,
    pub in_cleanup: bool,
    /// A tool has said that it failed, and that the reasons follow.
    announced: bool,
    /// The outermost failed step that holds it.
    pub failed_step: Option<usize>,
    /// The innermost one.
    pub nearest_failed_step: Option<usize>,
}

impl Event<'_> {
    pub fn role(&self) -> Role {
        self.meaning.role
    }

    /// The last line of the message, or of its last repeat.
    pub fn end(&self) -> u32 {
        self.finding.last().line.max(*self.finding.lines.end())
    }

    /// Whether it says that something failed.
    pub fn is_failure(&self) -> bool {
        let was_consequence = self.found_by.role == Role::Consequence;
        let is_reason_and_failure = self.role() == Role::Cause && (was_consequence || self.found_by.is_boundary());
        !self.forgiven && (self.role() == Role::Consequence || is_reason_and_failure)
    }
}

pub struct Story<'a> {
    /// In line order.
    pub events: Vec<Event<'a>>,
    /// Each place that says that something failed, in line order.
    pub failures: Vec<Moment>,
    /// The last line with text.
    pub last_line: u32,
    /// The log ends inside a step.
    is_cut_off: bool,
    pub structure: &'a Structure,
    catalogue: &'a Catalogue,
}

#[derive(Clone, Copy, Default)]
struct Ancestry {
    passed: bool,
    cleanup: bool,
    outermost_failed: Option<usize>,
    innermost_failed: Option<usize>,
}

impl<'a> Story<'a> {
    pub fn new(catalogue: &'a Catalogue, structure: &'a Structure) -> Self {
        let findings = &structure.findings.list;
        let unrefined: Vec<_> = findings.iter().filter(|finding| finding.message.meaning.get().is_none()).collect();
        map_all(&unrefined, |finding| {
            // Cascades are told by their sources.
            if finding.message.meaning(catalogue).role == Role::Cause {
                finding.message.source(catalogue);
            }
        });
        let ancestries = ancestries(structure);
        let verdicts = &structure.signals.verdicts;
        let event = |finding: &'a Finding| {
            let ancestry = finding.step.map_or_else(Ancestry::default, |step| ancestries[step]);
            let verdict = verdicts.get(verdicts.partition_point(|(line, _)| *line < finding.last().line));
            Event {
                finding,
                meaning: finding.message.meaning(catalogue),
                found_by: &catalogue[finding.message.hit.pattern.rule],
                forgiven: ancestry.passed || verdict.is_some_and(|(_, passed)| *passed),
                in_cleanup: ancestry.cleanup,
                announced: false,
                failed_step: ancestry.outermost_failed,
                nearest_failed_step: ancestry.innermost_failed,
            }
        };
        let mut events: Vec<Event> = findings.iter().map(event).filter(|event| event.role() != Role::Noise).collect();
        forgive_recovered(&mut events, &structure.signals.recoveries);
        events.sort_by_key(|event| event.finding.at.line);

        let mut announcement = None;
        for event in &mut events {
            let place = (event.finding.step, event.finding.at.work, event.finding.period);
            event.announced = announcement == Some(place);
            if event.is_failure() {
                announcement = event.found_by.announces.then_some(place);
            }
        }

        let failing = events.iter().filter(|event| event.is_failure()).map(|event| event.finding);
        let mut failures: Vec<Moment> =
            failing.flat_map(|finding| finding.repeats.iter().chain([&finding.at])).copied().collect();
        failures.sort_unstable();
        let table = &structure.table;
        let last_line = (0..table.line_count()).rev().find(|line| !table.is_blank(*line)).unwrap_or(0);
        let is_cut_off = structure.steps.list.iter().any(|step| step.unfinished);
        Self { events, failures, last_line, is_cut_off, structure, catalogue }
    }

    /// The first word of failure at or after `line`.
    pub fn next_failure(&self, line: u32) -> Option<Moment> {
        self.failures.get(self.failures.partition_point(|failure| failure.line < line)).copied()
    }

    /// Whether a tool reported success after the event, and before any word of failure.
    pub fn went_on(&self, event: &Event) -> bool {
        let line = event.finding.last().line;
        let successes = &self.structure.signals.successes;
        let success = successes.get(successes.partition_point(|success| success.line < line));
        !event.announced
            && success.is_some_and(|success| self.next_failure(line).is_none_or(|failure| success.line < failure.line))
    }

    /// Whether the event shows a failure even if nothing says so afterwards.
    pub fn is_fatal(&self, event: &Event) -> bool {
        let Event { finding, meaning, found_by, .. } = *event;
        let is_traceback =
            found_by.role == Role::Clue && found_by.priority >= 0 && finding.lines.start() < finding.lines.end();
        // Programs also log an error and go on, so the less sure the sign, the fewer lines may follow it.
        let lines_after = match event.role() {
            Role::Clue if meaning.severity.is_some() => return false,
            Role::Clue if is_traceback => 0,
            Role::Cause if is_traceback && found_by.innermost_last => 0,
            Role::Cause if !self.is_cut_off => LINES_AFTER_THE_END,
            Role::Cause => LINES_AFTER_CRASH,
            Role::Clue if meaning.weight >= 3 && !self.is_cut_off => LINES_AFTER_CRASH,
            Role::Clue if meaning.weight >= 3 => 0,
            _ => return false,
        };
        // Where jobs run on after an error, their runner says in the end that it failed.
        finding.last().work == self.structure.signals.work
            && !event.forgiven
            && !self.went_on(event)
            && self.ends_after(event.end(), lines_after)
    }

    /// Whether at most `most` lines follow `line`, apart from blanks, noise and the rest of a success's message.
    fn ends_after(&self, line: u32, most: usize) -> bool {
        let table = &self.structure.table;
        let role = |line: u32| table.rule(line).map(|rule| self.catalogue[rule].role);
        let counts = |line: &u32| !table.is_blank(*line) && !matches!(role(*line), Some(Role::Noise | Role::Success));
        self.last_line.saturating_sub(line) <= LONGEST_EPILOGUE
            && (line + 1..=self.last_line).filter(counts).nth(most).is_none()
    }

    /// The outcome, and the line that states it.
    pub fn outcome(&self) -> (Outcome, Option<u32>) {
        let signals = &self.structure.signals;
        let final_success = signals.successes.last().filter(|success| {
            let is_verdict = signals.verdicts.last().is_some_and(|(line, _)| *line == success.line);
            // A success may be that of a set-up step, with the real trouble after it.
            let mut later = self.events.iter().rev().take_while(|event| event.finding.at.line > success.line);
            let is_trouble = |event: &Event| {
                let Meaning { role, severity, weight, .. } = event.meaning;
                matches!(role, Role::Cause | Role::Clue) && !event.forgiven && severity.is_none() && *weight >= 0
            };
            let is_last = is_verdict || (self.ends_after(success.line, LINES_AFTER_THE_END) && !later.any(is_trouble));
            !self.is_cut_off && success.work == signals.work && is_last
        });

        if let Some(failure) = self.failures.last() {
            // A script that carried on to a good end may have expected the failure. Only a wrapper would know.
            let is_confirmed = self.events.iter().any(|event| event.is_failure() && event.found_by.is_boundary());
            let carried_on = final_success
                .is_some_and(|success| success.work - failure.work.min(success.work) > WORK_AFTER_A_FAILURE);
            return if carried_on && !is_confirmed {
                (Outcome::Unknown, None)
            } else {
                (Outcome::Failed, Some(failure.line))
            };
        }

        if self.events.iter().any(|event| self.is_fatal(event)) {
            return (Outcome::Failed, None);
        }
        final_success.map_or((Outcome::Unknown, None), |success| (Outcome::Passed, Some(success.line)))
    }
}

fn ancestries(structure: &Structure) -> Vec<Ancestry> {
    let mut ancestries: Vec<Ancestry> = Vec::with_capacity(structure.steps.list.len());
    for (index, record) in structure.steps.list.iter().enumerate() {
        let parent = record.step.parent.map_or_else(Ancestry::default, |parent| ancestries[parent]);
        let failed = (record.step.outcome == Outcome::Failed).then_some(index);
        ancestries.push(Ancestry {
            passed: parent.passed || record.step.outcome == Outcome::Passed,
            cleanup: parent.cleanup || record.cleanup,
            outermost_failed: parent.outermost_failed.or(failed),
            innermost_failed: failed.or(parent.innermost_failed),
        });
    }
    ancestries
}

fn forgive_recovered(events: &mut [Event], recoveries: &[Moment]) {
    events.sort_by_key(|event| std::cmp::Reverse(event.end()));
    let mut recoveries = recoveries.iter().rev().peekable();
    // The top of the run of messages that leads down to a recovery, and the work done by that recovery.
    let mut run: Option<Moment> = None;
    // The problems that stand again after the last recovery. Trying again did not help with those.
    let mut persistent = HashSet::default();
    for event in events {
        while let Some(recovery) = recoveries.next_if(|recovery| recovery.line >= event.end()) {
            run = Some(*recovery);
        }
        let finding = event.finding;
        let ends_job = event.found_by.is_final;
        run = run.filter(|run| {
            !ends_job && run.line.saturating_sub(event.end()) <= RECOVERY_REACH && run.work <= finding.last().work + 1
        });
        if let Some(run) = &mut run {
            event.forgiven |=
                event.role() == Role::Consequence || !persistent.contains(&(finding.identity, finding.step));
            run.line = run.line.min(if finding.count == 1 { *finding.lines.start() } else { finding.last().line });
        } else {
            persistent.insert((finding.identity, finding.step));
        }
    }
}
