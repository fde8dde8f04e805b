//! The folded log with its original line numbers, short enough to paste.

use std::collections::BTreeSet;
use std::fmt;
use std::io::{self, BufRead};
use std::ops::Range;

use super::secrets::mask;
use super::text::{counted, shorten, visible};
use super::verdict::verdict;
use crate::catalogue::Severity;
use crate::engine::clean::clean_line;
use crate::engine::{Analysis, Fold, Problem};

/// With these, a digest fits in a comment on GitHub (65,536 characters) whatever the log.
const MAX_LINES: usize = 120;
const MAX_WIDTH: usize = 200;

pub struct Digest {
    pub rows: Vec<Row>,
}

pub struct Row {
    /// The line of the log that the row shows. The verdict and the labels have none.
    pub line: Option<u32>,
    /// The whole row as shown.
    pub text: String,
    /// The byte at which the log's text begins in `text`.
    pub text_start: usize,
}

impl fmt::Display for Digest {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.rows.iter().try_for_each(|row| writeln!(formatter, "{}", row.text))
    }
}

/// `log` gives once more the bytes that `analysis` was made from.
pub fn digest(analysis: &Analysis, mut log: impl BufRead) -> io::Result<Digest> {
    let width = analysis.line_count.to_string().len();
    let row = |line: Option<u32>, gutter: String, text: &str| {
        // Masked well before the last cut, which could part a secret from what shows it to be one.
        let text = visible(&shorten(&mask(&shorten(text, 100 * MAX_WIDTH)), MAX_WIDTH)).into_owned();
        Row { line, text_start: gutter.len(), text: gutter + &text }
    };
    let folds = closed_folds(analysis);
    let left_out = |lines: Range<u32>| row(None, format!("{:width$}  ", ""), &label(&folds, lines));

    let mut rows = vec![row(None, String::new(), &verdict(analysis))];
    let mut raw = Vec::new();
    let mut next = 0;
    for line in chosen_lines(analysis, &folds) {
        if next < line {
            rows.push(left_out(next..line));
        }
        for _ in next..line {
            log.skip_until(b'\n')?;
        }
        raw.clear();
        log.read_until(b'\n', &mut raw)?;
        let text = clean_line(raw.strip_suffix(b"\n").unwrap_or(&raw)).text;
        if !text.trim().is_empty() {
            rows.push(row(Some(line), format!("{:>width$}  ", line + 1), &text));
        }
        next = line + 1;
    }
    if next < analysis.line_count {
        rows.push(left_out(next..analysis.line_count));
    }
    Ok(Digest { rows })
}

/// The outermost of the folds that are closed when the log opens.
fn closed_folds(analysis: &Analysis) -> Vec<&Fold> {
    let mut closed: Vec<&Fold> = Vec::new();
    for fold in analysis.folds().iter().filter(|fold| fold.collapsed) {
        if closed.last().is_none_or(|last| last.lines.end() < fold.lines.start()) {
            closed.push(fold);
        }
    }
    closed
}

/// What an editor leaves in sight, or as much of it as fits, by what a reader needs most.
fn chosen_lines(analysis: &Analysis, folds: &[&Fold]) -> BTreeSet<u32> {
    let starts = [0].into_iter().chain(folds.iter().map(|fold| fold.lines.end() + 1));
    let ends = folds.iter().map(|fold| fold.lines.start() + 1).chain([analysis.line_count]);
    let stretches: Vec<Range<u32>> = starts.zip(ends).map(|(start, end)| start..end).collect();
    let in_sight = || stretches.iter().cloned().flatten();
    let is_in_sight = |line: &u32| {
        let index = stretches.partition_point(|stretch| stretch.end <= *line);
        stretches.get(index).is_some_and(|stretch| stretch.contains(line))
    };
    let surroundings = |problem: &Problem| {
        let first = problem.lines.start().saturating_sub(3).max(problem.line.saturating_sub(12));
        first..=problem.lines.end().saturating_add(2).min(problem.line.saturating_add(12))
    };
    let lines_of = |severity| {
        let problems = analysis.problems.iter().filter(move |p| p.severity == severity);
        problems.map(|problem| problem.line).filter(is_in_sight)
    };
    let focus = analysis.causes().next().map_or(analysis.line_count, |cause| cause.line);

    let by_need = (analysis.causes().take(20).map(|cause| cause.line))
        .chain(analysis.verdict_line)
        .chain(analysis.causes().take(3).flat_map(surroundings))
        .chain(in_sight().rev().take(10))
        .chain(in_sight().take(3))
        .chain(super::verdict::slowest(analysis).into_iter().map(|(line, ..)| line))
        .chain(lines_of(Severity::Error).take(20))
        .chain(in_sight().rev().skip_while(|&line| line >= focus).take(20))
        .chain(analysis.steps.iter().rev().map(|step| *step.lines.start()).filter(is_in_sight).take(20))
        .chain(lines_of(Severity::Warning).take(10))
        .chain(in_sight().rev());
    let mut chosen = BTreeSet::new();
    for line in by_need.filter(is_in_sight) {
        chosen.insert(line);
        if chosen.len() == MAX_LINES {
            break;
        }
    }
    chosen
}

/// Says what `lines` hold, by the label of the fold that hides most of them if there is one.
fn label(folds: &[&Fold], lines: Range<u32>) -> String {
    let count = counted(lines.len() as u64, "line");
    let inside = &folds[folds.partition_point(|fold| *fold.lines.end() < lines.start)..];
    let inside = inside.iter().take_while(|fold| *fold.lines.end() < lines.end);
    let hidden = |fold: &Fold| (fold.lines.end() - fold.lines.start()) as usize;
    match inside.max_by_key(|fold| hidden(fold)) {
        Some(fold) if hidden(fold) == lines.len() => format!("⋯ {}", fold.label),
        Some(fold) if hidden(fold) * 2 > lines.len() => format!("⋯ {count} left out, mostly: {}", fold.label),
        _ => format!("⋯ {count} left out"),
    }
}
