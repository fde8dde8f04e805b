//! A message of one or more lines: finding its extent, and storing its text.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use super::findings::Moment;
use super::surroundings::Surroundings;
use super::table::LineTable;
use super::window::{Line, Window};
use crate::catalogue::{Catalogue, Rule};
use crate::engine::chunk::Hit;
use crate::engine::message::{Above, Message};
use crate::engine::scan::match_line;
use crate::engine::shape::identity;

// Together these stay within the window's reach.
const MOST_BODY_LINES: u32 = 400;
const MOST_LEAD_LINES: u32 = 200;
const LINES_ABOVE: u32 = 30;

/// Of a huge message, this many bytes of its start and of its end are stored.
const STORED_BYTES: usize = 3000;

#[derive(Clone)]
pub struct Block {
    pub hit: Hit,
    /// The line that the rule matched.
    pub head: Moment,
    pub first: u32,
    pub last: u32,
    pub step: Option<usize>,
    pub indent: u16,
    pub stream: u16,
}

pub enum Fit {
    Inside,
    Last,
    Outside,
}

impl Block {
    pub fn lines(&self) -> RangeInclusive<u32> {
        self.first..=self.last
    }

    /// Takes in the lines that lead up to the head, none of them above `floor`.
    pub fn take_lead(&mut self, rule: &Rule, window: &Window, floor: u32) {
        let Some(lead) = &rule.lead else { return };
        let above =
            (floor.max(self.first.saturating_sub(MOST_LEAD_LINES))..self.first).rev().map(|number| window.line(number));
        let leading = above.take_while(|line| lead.is_match(line.beyond(self.indent)));
        self.first = leading.filter(|line| !line.text().is_empty()).last().map_or(self.first, |line| line.number);
    }

    pub fn fit(&self, catalogue: &Catalogue, line: Line) -> Fit {
        let rule = &catalogue[self.hit.pattern.rule];
        let record = line.record();
        let text = line.beyond(self.indent);
        let hit = record.hit.map(|hit| hit.pattern.rule);
        // A rule with a context may turn out not to apply.
        let is_sure_boundary = |rule: &Rule| rule.is_boundary() && rule.context.is_none();
        if line.number - self.head.line > rule.max_lines.unwrap_or(MOST_BODY_LINES).min(MOST_BODY_LINES)
            || (record.stream != self.stream && !text.is_empty())
            || hit.is_some_and(|hit| hit == self.hit.pattern.rule || is_sure_boundary(&catalogue[hit]))
        {
            Fit::Outside
        } else if rule.last.as_ref().is_some_and(|last| last.is_match(text)) {
            Fit::Last
        } else if rule.body.as_ref().is_some_and(|body| body.is_match(text)) {
            Fit::Inside
        } else {
            Fit::Outside
        }
    }

    /// The line to underline.
    pub fn focus(&self, rule: &Rule, window: &Window) -> u32 {
        let is_focus = |number: &u32| {
            rule.focus.as_ref().is_some_and(|focus| focus.is_match(window.line(*number).beyond(self.indent)))
        };
        (self.head.line + 1..=self.last).find(is_focus).unwrap_or(self.head.line)
    }

    pub fn identity(&self, focus: u32, window: &Window) -> u64 {
        // A test's one-line mark is not a repeat of its full report.
        let seed = u64::from(self.hit.pattern.rule.0) * 2 + u64::from(self.last > self.head.line);
        let head = identity(seed, window.line(self.head.line).text());
        if focus == self.head.line { head } else { identity(head, window.line(focus).text()) }
    }

    /// The line that was wrapped, and its rule.
    pub fn rejoin(&self, catalogue: &Catalogue, window: &Window) -> Option<(Hit, String)> {
        let head = &window.line(self.head.line).text()[usize::from(self.hit.tag)..];
        let mut text = catalogue[self.hit.pattern].captures(head)?.get("text")?.to_owned();
        let rest = || (self.head.line + 1..=self.last).map(|number| window.line(number));
        let margin = rest().map(|line| line.record().indent).min().unwrap_or(0);
        let width = rest().map(|line| line.beyond(margin).len()).max().unwrap_or(0).max(text.len());
        let mut previous = text.len();
        for line in rest().take(60) {
            // A piece that is short of the width ended in a blank, which cleaning took off.
            text.push_str(if previous < width { " " } else { "" });
            text.push_str(&String::from_utf8_lossy(line.beyond(margin)));
            previous = line.beyond(margin).len();
        }
        let hit = match_line(catalogue, text.trim_ascii_start().as_bytes())?;
        Some((hit, text))
    }

    pub fn message(&self, focus: u32, window: &Window, surroundings: &Surroundings) -> Message {
        let mut message = one_line_message(self.hit, String::new(), surroundings);
        let text = |number: u32| window.line(number).beyond(self.indent);
        if self.first == self.last {
            message.text = String::from_utf8_lossy(text(self.first)).into_owned();
            return message;
        }
        let affordable = |lines: &mut dyn Iterator<Item = u32>| {
            let mut bytes = 0;
            lines.take_while(|number| (bytes += text(*number).len() + 1, bytes <= STORED_BYTES).1).count() as u32
        };
        let cut = self.first + affordable(&mut self.lines())..self.last + 1 - affordable(&mut self.lines().rev());
        let is_near = |number: u32, line: u32| (line..line + 4).contains(&number);
        let is_stored =
            |number: &u32| !cut.contains(number) || is_near(*number, self.head.line) || is_near(*number, focus);
        message.lines =
            self.lines().filter(is_stored).filter(|number| !window.line(*number).record().is_joined).collect();
        message.head = message.lines.partition_point(|number| *number < self.head.line);
        message.focus = message.lines.partition_point(|number| *number < focus);
        let lines: Vec<&[u8]> = message.lines.iter().map(|number| text(*number)).collect();
        message.text = String::from_utf8_lossy(&lines.join(&b'\n')).into_owned();
        message
    }

    /// The nearest lines above.
    pub fn above(&self, window: &Window, table: &LineTable) -> Above {
        let mut bytes = 0;
        let mut first = self.first;
        while first > self.first.saturating_sub(LINES_ABOVE) && bytes <= STORED_BYTES {
            first -= 1;
            bytes += window.line(first).text().len() + 1;
        }
        let (mut text, mut since_sibling) = (Vec::with_capacity(bytes), 0);
        for number in first..self.first {
            text.extend_from_slice(window.line(number).text());
            text.push(b'\n');
            if table.rule(number) == Some(self.hit.pattern.rule) {
                since_sibling = text.len();
            }
        }
        Above { text, since_sibling }
    }
}

pub fn one_line_message(hit: Hit, text: String, surroundings: &Surroundings) -> Message {
    Message {
        hit,
        text,
        lines: Vec::new(),
        head: 0,
        focus: 0,
        above: Above::default(),
        directory: surroundings.directory(),
        manager: surroundings.manager,
        meaning: OnceLock::new(),
        captures: OnceLock::new(),
        source: OnceLock::new(),
    }
}
