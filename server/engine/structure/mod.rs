//! The third stage: steps, messages of several lines and repeats, from the records in order.
//!
//! It only ever moves forward, so appended text costs in proportion to what was appended.

mod block;
mod findings;
mod guess;
mod steps;
mod surroundings;
mod table;
mod timeline;
mod unwrap;
mod window;

use std::sync::Arc;

use block::{Block, Fit};
pub use findings::{Finding, Moment};
use steps::{Place, Steps};
pub use surroundings::Versions;
pub use table::LineTable;
use unwrap::Unwrapper;
use window::{Line, Window};

use super::chunk::{Chunk, Hit, Marker, Record};
use crate::catalogue::{Captures, Catalogue, PatternId, Role};

/// The first few messages of a rule in a step store the lines above them, for hints.
const MESSAGES_WITH_CONTEXT: u32 = 6;

/// What lines say about how the build is going, each kind in line order.
#[derive(Clone, Default)]
pub struct Signals {
    pub successes: Vec<Moment>,
    pub recoveries: Vec<Moment>,
    /// Whole jobs' verdicts, with whether the job passed.
    pub verdicts: Vec<(u32, bool)>,
    /// The commands and progress lines so far.
    pub work: u32,
}

#[derive(Clone, Default)]
pub struct Structure {
    pub table: LineTable,
    pub steps: Steps,
    pub findings: findings::Findings,
    pub signals: Signals,
    pub timeline: timeline::Timeline,
    pub surroundings: surroundings::Surroundings,
    window: Window,
    open: Option<Block>,
    /// The first line after the last problem.
    unclaimed: u32,
    /// The first line that has not been searched for guesses.
    unguessed: u32,
    latest_work: Option<(u32, Hit)>,
    /// There from the line that shows that a console wraps the text.
    unwrapper: Option<Unwrapper>,
}

impl Structure {
    pub fn extend(&mut self, catalogue: &Catalogue, chunks: impl IntoIterator<Item = Arc<Chunk>>) {
        for chunk in chunks {
            let mut index = 0;
            while index < chunk.records.len() {
                let Some(unwrapper) = &mut self.unwrapper else {
                    index = self.read_chunk(catalogue, &chunk, index);
                    continue;
                };
                if unwrapper.is_idle() {
                    self.stop_unwrapping(catalogue);
                    continue;
                }
                if let Some(whole) = unwrapper.take(catalogue, &chunk, index) {
                    self.read_chunk(catalogue, &Arc::new(whole), 0);
                }
                index += 1;
            }
        }
    }

    fn stop_unwrapping(&mut self, catalogue: &Catalogue) {
        if let Some(whole) = self.unwrapper.as_mut().and_then(|unwrapper| unwrapper.finish(catalogue)) {
            self.read_chunk(catalogue, &Arc::new(whole), 0);
        }
        self.unwrapper = None;
    }

    /// Reads from line `first` to the end or to where wrapped text begins, and returns the index of the next line.
    fn read_chunk(&mut self, catalogue: &Catalogue, chunk: &Arc<Chunk>, first: usize) -> usize {
        self.window.push(self.table.line_count(), first, Arc::clone(chunk));
        let mut markers = chunk.markers.iter().skip_while(|marker| marker.index < first).peekable();
        for (index, record) in chunk.records.iter().enumerate().skip(first) {
            let line = Line { number: self.table.line_count(), chunk, index };
            self.table.push(record.shape, line.text().is_empty());
            if let Some(time) = record.time {
                self.timeline.advance(line.number, time);
            }
            while let Some(Marker { pattern, text, .. }) = markers.next_if(|marker| marker.index == index) {
                self.close_block(catalogue);
                self.apply_to_steps(catalogue, *pattern, text, Place { is_overwritten: true, ..self.place(line) });
            }
            if !record.is_joined {
                self.read(catalogue, line);
            }
            if self.unwrapper.is_none() && record.hit.is_some_and(|hit| catalogue[hit.pattern.rule].wraps) {
                self.unwrapper = Some(Unwrapper::default());
                return index + 1;
            }
        }
        chunk.records.len()
    }

    /// Closes what the log left open.
    pub fn end(&mut self, catalogue: &Catalogue) {
        self.stop_unwrapping(catalogue);
        self.close_block(catalogue);
        let line = self.table.line_count().saturating_sub(1);
        self.steps.end(Place { line, time: self.timeline.now(), ..Place::default() });

        // Ninja says nothing when it is done: its last count is the only sign.
        if let Some((number, hit)) = self.latest_work.filter(|(number, _)| line - number < window::REACH)
            && catalogue[hit.pattern].names("total")
            && let Some(counts) =
                catalogue[hit.pattern].captures(&self.window.line(number).text()[usize::from(hit.tag)..])
            && counts.get("done").is_some_and(|done| Some(done) == counts.get("total"))
            && self.signals.successes.last().is_none_or(|success| success.line < number)
            && self.findings.list.iter().all(|finding| {
                finding.last().line < number || catalogue[finding.message.hit.pattern.rule].role == Role::Warning
            })
        {
            self.signals.successes.push(Moment { line: number, work: self.signals.work });
        }
    }

    fn read(&mut self, catalogue: &Catalogue, line: Line) {
        if let Some(block) = &mut self.open {
            let fit = block.fit(catalogue, line);
            if !matches!(fit, Fit::Outside) && !line.text().is_empty() {
                block.last = line.number;
            }
            match fit {
                Fit::Inside => return,
                Fit::Last => return self.close_block(catalogue),
                Fit::Outside => self.close_block(catalogue),
            }
        }
        let hit = line.record().hit;
        if hit.is_none_or(|hit| catalogue[hit.pattern.rule].role != Role::Step) {
            self.steps.offer_name(line.number, line.text());
        }
        if let Some(hit) = hit {
            self.open_block(catalogue, hit, line);
        }
    }

    fn open_block(&mut self, catalogue: &Catalogue, hit: Hit, line: Line) {
        let rule = &catalogue[hit.pattern.rule];
        let (number, record) = (line.number, line.record());
        let text = &line.text()[usize::from(hit.tag)..];
        let head = Moment { line: number, work: self.signals.work };
        let step = self.steps.innermost(record.stream);
        let mut block =
            Block { hit, head, first: number, last: number, step, indent: record.indent, stream: record.stream };
        if let Some(context) = rule.context.as_ref().filter(|_| rule.within.is_empty())
            && !context.is_match(&[&block.above(&self.window, &self.table).text, text].concat())
        {
            return;
        }
        block.take_lead(rule, &self.window, self.unclaimed);

        match rule.role {
            Role::Consequence if !rule.announces => self.guess(catalogue, block.first, record.stream),
            _ if rule.is_work() => {
                self.signals.work += 1;
                self.latest_work = Some((number, hit));
            }
            Role::Success | Role::Recovery => {
                let signals = &mut self.signals;
                if rule.role == Role::Success { &mut signals.successes } else { &mut signals.recoveries }.push(head);
                self.findings.period += 1;
            }
            _ => {}
        }
        self.surroundings.observe(catalogue, hit.pattern, text);
        if rule.is_boundary() || rule.role == Role::Step {
            self.apply_to_steps(catalogue, hit.pattern, text, self.place(line));
        }
        if rule.is_final {
            self.signals.verdicts.push((number, rule.role == Role::Success));
        }
        if rule.body.is_some() || rule.last.is_some() {
            self.open = Some(block);
        } else {
            self.record(catalogue, &block);
        }
    }

    fn place(&self, line: Line) -> Place {
        let Record { indent, stream, .. } = *line.record();
        Place { line: line.number, indent, stream, time: self.timeline.now(), is_overwritten: false }
    }

    fn apply_to_steps(&mut self, catalogue: &Catalogue, pattern: PatternId, text: &[u8], place: Place) {
        let regex = &catalogue[pattern];
        let has_values = ["name", "seconds", "nanoseconds"].iter().any(|capture| regex.names(capture));
        let captures = has_values.then(|| regex.captures(text)).flatten().unwrap_or_else(Captures::default);
        self.steps.apply(&catalogue[pattern.rule], &captures, text, place);
    }

    fn close_block(&mut self, catalogue: &Catalogue) {
        if let Some(block) = self.open.take() {
            self.record(catalogue, &block);
        }
    }

    fn record(&mut self, catalogue: &Catalogue, block: &Block) {
        let id = block.hit.pattern.rule;
        self.table.assign(block.lines(), id);
        if catalogue[id].role.is_problem() || catalogue[id].rejoin {
            self.unclaimed = block.last + 1;
            self.add_finding(catalogue, block);
        }
    }

    fn add_finding(&mut self, catalogue: &Catalogue, block: &Block) {
        let rule = &catalogue[block.hit.pattern.rule];
        let focus = block.focus(rule, &self.window);
        let at = Moment { line: focus, ..block.head };
        let rejoined = rule.rejoin.then(|| block.rejoin(catalogue, &self.window)).flatten();
        let rejoined = rejoined.filter(|(hit, _)| catalogue[hit.pattern.rule].role.is_problem());
        let identity = match &rejoined {
            Some((hit, text)) => super::shape::identity(u64::from(hit.pattern.rule.0), text.as_bytes()),
            None if rule.role.is_problem() => block.identity(focus, &self.window),
            None => return,
        };
        if self.findings.repeat(identity, block.step, at) {
            return;
        }
        let mut message = match rejoined {
            Some((hit, text)) => block::one_line_message(hit, text, &self.surroundings),
            None => block.message(focus, &self.window, &self.surroundings),
        };
        let ordinal = self.findings.next_ordinal(message.hit.pattern.rule, block.step);
        if ordinal < MESSAGES_WITH_CONTEXT && !matches!(rule.role, Role::Warning | Role::Guess) {
            message.above = block.above(&self.window, &self.table);
        }
        let finding = Finding {
            message: Arc::new(message),
            identity,
            at,
            lines: block.lines(),
            columns: self.window.line(focus).columns(),
            step: block.step,
            count: 1,
            repeats: Vec::new(),
            ordinal,
            period: self.findings.period,
        };
        self.findings.push(finding, catalogue, &self.steps.list);
    }
}
