//! The last stage: folds that leave a short story in sight.

mod label;
mod repeats;
mod sight;
mod span;

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use label::Labeller;
use sight::Sight;
use span::{Kind, Span};

use super::analysis::{Analysis, Outcome};

const SHORTEST_FOLD: u32 = 3;
/// A log that passed and fits on a screen needs no story.
const ONE_SCREEN: u32 = 40;
/// Between two places that matter, up to this many steps each keep a row. More go into one fold.
const MOST_STEP_ROWS: usize = 6;
/// Other folds keep their row and their label if they are at least this long.
const LANDMARK_LENGTH: u32 = 30;
const MOST_LANDMARKS: usize = 2;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fold {
    pub lines: RangeInclusive<u32>,
    pub label: String,
    /// Closed when the log opens. Its first line stays in sight.
    pub collapsed: bool,
}

pub fn folds(analysis: &Analysis) -> Vec<Fold> {
    if analysis.line_count == 0 {
        return Vec::new();
    }
    let mut runs = span::messages_and_progress(analysis);
    runs.extend(span::follow_ons(analysis));
    runs.extend(span::repeated(analysis));
    let sight = Sight::of(analysis, &runs);

    let mut spans: Vec<Span> =
        span::steps(analysis).map(|step| Span { collapsed: !sight.touches(&step), ..step }).collect();
    let mut boundaries: Vec<u32> = spans.iter().flat_map(|step| [step.first + 1, step.last + 1]).collect();
    boundaries.sort_unstable();
    // The heading of a step that stays open is part of the story.
    let sight = sight.with(spans.iter().filter(|step| !step.collapsed).map(|step| step.first));
    let open_ends: Vec<u32> = spans.iter().filter(|step| !step.collapsed).map(|step| step.last + 1).collect();
    for run in runs {
        if matches!(run.kind, Kind::Message(_)) && analysis.causes().any(|cause| *cause.lines.end() == run.last) {
            spans.push(Span { collapsed: false, ..run });
        } else if sight.touches(&run) {
            sight.split(run).into_iter().for_each(|part| cut(part, &boundaries, &mut spans));
        } else {
            cut(run, &boundaries, &mut spans);
        }
    }
    let mut spans = nested(spans);

    if analysis.causes().next().is_some() || (analysis.outcome != Outcome::Unknown && analysis.line_count > ONE_SCREEN)
    {
        let rest = rest(analysis, &sight, open_ends, &spans);
        spans.extend(rest);
        spans = nested(spans);
    }
    let labeller = Labeller::new(analysis);
    spans
        .iter()
        .map(|span| Fold { lines: span.first..=span.last, label: labeller.label(span), collapsed: span.collapsed })
        .collect()
}

/// Cuts `span` before each of the sorted `boundaries`.
fn cut(mut span: Span, boundaries: &[u32], parts: &mut Vec<Span>) {
    let inside = &boundaries[boundaries.partition_point(|boundary| *boundary <= span.first)..];
    let last = span.last;
    for boundary in inside.iter().take_while(|boundary| **boundary <= last) {
        if *boundary > span.first {
            parts.push(Span { last: boundary - 1, ..span });
            span.first = *boundary;
        }
    }
    parts.push(span);
}

/// Sorts the spans and trims them so that they nest, with one at most on each first line, as editors require.
fn nested(mut spans: Vec<Span>) -> Vec<Span> {
    let order = |span: &Span| (span.first, Reverse(span.last), span.kind);
    spans.retain(|span| span.length() >= SHORTEST_FOLD);
    spans.sort_unstable_by_key(order);
    let mut sorted = spans.into_iter().peekable();
    // Spans whose start has moved down wait here for their turn.
    let mut moved = std::collections::BTreeMap::new();
    let mut kept: Vec<Span> = Vec::new();
    let mut open: Vec<Span> = Vec::new();
    loop {
        let is_next = |span: &Span| moved.first_key_value().is_none_or(|(waiting, _)| order(span) <= *waiting);
        let Some(span) = sorted.next_if(is_next).or_else(|| moved.pop_first().map(|(_, span)| span)) else {
            return kept;
        };
        while open.pop_if(|outer| outer.last < span.first).is_some() {}
        let first = match open.last() {
            Some(outer) if span.last > outer.last => outer.last + 1,
            // Lines that are all alike need no folds among them, and a second fold over the same lines adds nothing.
            Some(outer) if outer.kind == Kind::Progress && matches!(span.kind, Kind::Repeat { .. }) => continue,
            Some(outer) if matches!(outer.kind, Kind::Repeat { .. }) => continue,
            Some(outer) if span.first == outer.first && span.last == outer.last => continue,
            Some(outer) if span.first == outer.first => span.first + 1,
            _ => {
                open.push(span);
                kept.push(span);
                continue;
            }
        };
        let span = Span { first, ..span };
        // Trimming is bounded, so that deep nests of crossing spans stay cheap.
        if span.length() >= SHORTEST_FOLD && moved.len() < 64 {
            moved.insert(order(&span), span);
        }
    }
}

/// Folds all that is neither in sight nor under a fold that deserves a row of its own.
fn rest(analysis: &Analysis, sight: &Sight, mut open_ends: Vec<u32>, spans: &[Span]) -> Vec<Span> {
    open_ends.sort_unstable();
    let mut stretches = Vec::new();
    for stretch in sight.split(Span::new(0..=analysis.line_count - 1, Kind::Rest)) {
        cut(stretch, &open_ends, &mut stretches);
    }
    let mut rest = Vec::new();
    for stretch in stretches {
        let inside = &spans[spans.partition_point(|span| span.first < stretch.first)..];
        let mut outermost: Vec<Span> = inside.iter().take_while(|span| span.first <= stretch.last).copied().collect();
        outermost.dedup_by(|next, outer| next.last <= outer.last);
        let (mut steps, mut landmarks): (Vec<Span>, Vec<Span>) =
            outermost.into_iter().partition(|span| matches!(span.kind, Kind::Step(_)));
        if steps.len() > MOST_STEP_ROWS {
            steps.clear();
        }
        landmarks.retain(|span| span.length() >= LANDMARK_LENGTH.min(stretch.length() - 2).max(stretch.length() / 16));
        landmarks.sort_by_key(|span| Reverse(span.length()));
        steps.extend(landmarks.into_iter().take(MOST_LANDMARKS));
        steps.sort_by_key(|span| span.first);

        let mut first = stretch.first;
        for (end, next) in steps.iter().map(|row| (row.first, row.last + 1)).chain([(stretch.last + 1, 0)]) {
            // A blank first line would leave nothing but the label in sight.
            let with_text = (first..end).find(|line| !analysis.table.is_blank(*line));
            rest.extend(with_text.map(|line| Span::new(line..=end - 1, Kind::Rest)));
            first = next;
        }
    }
    rest
}
