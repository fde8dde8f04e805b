//! The lines that stay in sight when a log opens.

use std::ops::RangeInclusive;

use super::span::{Kind, Span};
use crate::catalogue::Role;
use crate::engine::analysis::{Analysis, Outcome};

/// Of a longer message, only the ends and the lines around the underlined one stay in sight.
const LONGEST_WHOLE_MESSAGE: u32 = 40;
const LINES_AROUND_FOCUS: u32 = 8;
const LINES_BEFORE_ROOT_CAUSE: u32 = 3;
const LINES_AFTER_ROOT_CAUSE: u32 = 1;
const MOST_GAPS: usize = 5;
/// The end of a log without an outcome is where the news is.
const TAIL_LINES: u32 = 3;

/// Lines in order, as ranges that do not touch.
pub struct Sight(Vec<RangeInclusive<u32>>);

impl Sight {
    /// A cause's context stops short of `spans` that have a fold of their own to show.
    pub fn of(analysis: &Analysis, spans: &[Span]) -> Self {
        let last_line = analysis.line_count - 1;
        let mut ranges = Vec::new();
        for cause in analysis.causes() {
            let (first, last) = (*cause.lines.start(), *cause.lines.end());
            if last - first < LONGEST_WHOLE_MESSAGE {
                ranges.push(first..=last);
            } else {
                let around = cause.line.saturating_sub(LINES_AROUND_FOCUS).max(first)
                    ..=(cause.line + LINES_AROUND_FOCUS).min(last);
                ranges.extend([first..=first + 1, around, last..=last]);
            }
            if cause.rank == Some(1) {
                let solid = || spans.iter().filter(|span| !matches!(span.kind, Kind::Progress));
                let floor = solid().map(|span| span.last + 1).filter(|line| *line <= first).max().unwrap_or(0);
                let ceiling =
                    solid().map(|span| span.first).filter(|line| *line > last).min().map_or(last_line, |line| line - 1);
                ranges.push(first.saturating_sub(LINES_BEFORE_ROOT_CAUSE).max(floor)..=first);
                ranges.push(last..=(last + LINES_AFTER_ROOT_CAUSE).min(ceiling));
            }
        }
        ranges.extend(analysis.verdict_line.map(|line| line..=line));
        if analysis.outcome == Outcome::Unknown {
            // Repeats stay whole, unless they are the progress of a build that someone may be watching.
            let is_running =
                analysis.table.rule(last_line).is_some_and(|rule| analysis.catalogue[rule].role == Role::Progress);
            let repeats = spans.iter().filter(|span| matches!(span.kind, Kind::Repeat { .. }) && !is_running);
            let floor = repeats.map(|span| span.last + 1).max();
            ranges.push((last_line + 1).saturating_sub(TAIL_LINES).max(floor.unwrap_or(0))..=last_line);
        }
        if analysis.outcome != Outcome::Failed {
            let mut gaps = analysis.gaps.clone();
            gaps.sort_by_key(|gap| std::cmp::Reverse(gap.duration));
            ranges.extend(gaps.iter().take(MOST_GAPS).map(|gap| gap.line..=gap.line));
        }
        ranges.retain(|range| !range.is_empty());
        Self::merged(ranges)
    }

    fn merged(mut ranges: Vec<RangeInclusive<u32>>) -> Self {
        ranges.sort_by_key(|range| *range.start());
        ranges.dedup_by(|next, previous| {
            let touches = *next.start() <= previous.end() + 1;
            if touches {
                *previous = *previous.start()..=*previous.end().max(next.end());
            }
            touches
        });
        Self(ranges)
    }

    pub fn with(&self, lines: impl Iterator<Item = u32>) -> Self {
        Self::merged(self.0.iter().cloned().chain(lines.map(|line| line..=line)).collect())
    }

    fn from(&self, line: u32) -> &[RangeInclusive<u32>] {
        &self.0[self.0.partition_point(|range| *range.end() < line)..]
    }

    pub fn touches(&self, span: &Span) -> bool {
        self.from(span.first).first().is_some_and(|range| *range.start() <= span.last)
    }

    /// The parts of `span` that are out of sight.
    pub fn split(&self, span: Span) -> Vec<Span> {
        let mut parts = Vec::new();
        let mut first = span.first;
        for range in self.from(span.first).iter().take_while(|range| *range.start() <= span.last) {
            if first < *range.start() {
                parts.push(Span { first, last: range.start() - 1, ..span });
            }
            first = range.end() + 1;
        }
        parts.extend((first <= span.last).then_some(Span { first, ..span }));
        parts
    }
}
