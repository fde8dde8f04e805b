//! The tree of steps that wrappers open and close.

use std::sync::Arc;
use std::time::Duration;

use foldhash::HashMap;

use crate::catalogue::{Captures, Role, Rule};
use crate::engine::analysis::{Outcome, Step};
use crate::engine::text::one_line;

const LONGEST_NAME: usize = 120;

#[derive(Clone)]
pub struct StepRecord {
    pub step: Step,
    pub cleanup: bool,
    /// The log ended inside it.
    pub unfinished: bool,
    kind: usize,
    indent: u16,
    started: Option<Duration>,
}

/// Where and when a line stands.
#[derive(Clone, Copy, Default)]
pub struct Place {
    pub line: u32,
    pub indent: u16,
    pub stream: u16,
    pub time: Option<Duration>,
    /// A carriage return hides the text.
    pub is_overwritten: bool,
}

/// The open steps of one output stream, innermost last.
#[derive(Clone, Default)]
struct Stack {
    open: Vec<usize>,
    /// Finds the step to close in constant time, however deep the nesting.
    open_by_kind: HashMap<usize, Vec<usize>>,
}

#[derive(Clone, Default)]
pub struct Steps {
    pub list: Vec<StepRecord>,
    kinds: Vec<String>,
    main: Stack,
    streams: HashMap<u16, Stack>,
    /// A step whose marker gave no name takes that of the next line with text.
    unnamed: Option<usize>,
}

impl Steps {
    pub fn innermost(&self, stream: u16) -> Option<usize> {
        self.stack(stream).and_then(|stack| stack.open.last()).or(self.main.open.last()).copied()
    }

    fn stack(&self, stream: u16) -> Option<&Stack> {
        if stream == 0 { Some(&self.main) } else { self.streams.get(&stream) }
    }

    fn stack_mut(&mut self, stream: u16) -> &mut Stack {
        if stream == 0 { &mut self.main } else { self.streams.entry(stream).or_default() }
    }

    fn kind(&mut self, name: &str) -> usize {
        self.kinds.iter().position(|kind| kind == name).unwrap_or_else(|| {
            self.kinds.push(name.to_owned());
            self.kinds.len() - 1
        })
    }

    fn innermost_of(&self, kind: usize, stream: u16) -> Option<usize> {
        self.stack(stream)?.open_by_kind.get(&kind)?.last().copied()
    }

    pub fn offer_name(&mut self, line: u32, text: &[u8]) {
        if let Some(index) = self.unnamed.filter(|_| !text.is_empty()) {
            let step = &mut self.list[index].step;
            step.has_heading = *step.lines.start() == line;
            step.name = one_line(&String::from_utf8_lossy(text), LONGEST_NAME).into();
            self.unnamed = None;
        }
    }

    /// Applies a line of a rule that opens, closes or times a step.
    pub fn apply(&mut self, rule: &Rule, captures: &Captures, text: &[u8], place: Place) {
        let outcome = match rule.role {
            Role::Cause | Role::Consequence => Outcome::Failed,
            role if role == Role::Success || rule.passed => Outcome::Passed,
            _ => Outcome::Unknown,
        };
        let mut timed = self.innermost(place.stream);
        if let Some(kind) = &rule.closes {
            let kind = self.kind(kind);
            timed = self.innermost_of(kind, place.stream);
            if let Some(index) = timed {
                self.close(index, outcome, place);
            }
        }
        let seconds = captures.parse("seconds").and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        if let Some((index, duration)) = timed.zip(seconds.or(captures.parse("nanoseconds").map(Duration::from_nanos)))
        {
            self.list[index].step.duration = Some(duration);
        }
        if rule.is_final {
            self.close_all(outcome, place);
        }
        if let Some(kind) = &rule.opens {
            let kind = self.kind(kind);
            // A line without a blank is a marker for machines.
            let line = Some(String::from_utf8_lossy(text)).filter(|text| text.contains(' '));
            let name = captures.get("name").or(line.as_deref());
            self.open(rule, kind, name.map(|name| one_line(name, LONGEST_NAME).into()), place);
        }
    }

    fn open(&mut self, rule: &Rule, kind: usize, name: Option<Arc<str>>, place: Place) {
        while let Some(sibling) = self
            .innermost_of(kind, place.stream)
            .filter(|index| !rule.nests && self.list[*index].indent >= place.indent)
        {
            // BuildKit repeats a step's heading whenever it returns to that step's output.
            if place.stream != 0 && name.as_ref() == Some(&self.list[sibling].step.name) {
                return;
            }
            let outcome = if rule.after_pass { Outcome::Passed } else { Outcome::Unknown };
            self.close(sibling, outcome, Place { line: place.line.saturating_sub(1), ..place });
        }
        let index = self.list.len();
        self.unnamed = name.is_none().then_some(index);
        let step = Step {
            has_heading: name.is_some() && !place.is_overwritten,
            name: name.unwrap_or_else(|| self.kinds[kind].as_str().into()),
            lines: place.line..=place.line,
            parent: self.innermost(place.stream),
            outcome: Outcome::Unknown,
            duration: None,
        };
        self.list.push(StepRecord {
            step,
            cleanup: rule.cleanup,
            unfinished: false,
            kind,
            indent: place.indent,
            started: place.time,
        });
        let stack = self.stack_mut(place.stream);
        stack.open.push(index);
        stack.open_by_kind.entry(kind).or_default().push(index);
    }

    /// Closes a step and those inside it, which passed if it did.
    fn close(&mut self, index: usize, outcome: Outcome, place: Place) {
        let inner_outcome = if outcome == Outcome::Passed { outcome } else { Outcome::Unknown };
        if place.stream == 0 {
            self.close_streams(inner_outcome, place);
        }
        while let Some(open) = self.stack_mut(place.stream).open.pop_if(|open| *open >= index) {
            let kind = self.list[open].kind;
            self.stack_mut(place.stream).open_by_kind.entry(kind).or_default().pop();
            self.list[open].end(if open == index { outcome } else { inner_outcome }, place);
        }
    }

    fn close_streams(&mut self, outcome: Outcome, place: Place) {
        for open in std::mem::take(&mut self.streams).into_values().flat_map(|stack| stack.open) {
            self.list[open].end(outcome, place);
        }
    }

    /// A job's failure does not say which of its steps failed.
    fn close_all(&mut self, outcome: Outcome, place: Place) {
        self.close(usize::MAX, outcome, place);
        if let Some(outermost) = self.stack(place.stream).and_then(|stack| stack.open.first()) {
            self.close(*outermost, if outcome == Outcome::Passed { outcome } else { Outcome::Unknown }, place);
        }
    }

    pub fn end(&mut self, place: Place) {
        for open in self.streams.values().chain([&self.main]).flat_map(|stack| &stack.open) {
            self.list[*open].unfinished = true;
        }
        self.close_all(Outcome::Unknown, place);
    }
}

impl StepRecord {
    fn end(&mut self, outcome: Outcome, place: Place) {
        let start = *self.step.lines.start();
        self.step.lines = start..=place.line.max(start);
        self.step.outcome = outcome;
        self.step.duration = self.step.duration.or(place.time.map(|now| now - self.started.unwrap_or_default()));
    }
}
