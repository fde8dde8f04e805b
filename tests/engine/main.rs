//! Tests of the analysis, through the library.

mod examples;
mod folds;
#[path = "../support/invariants.rs"]
mod invariants;
mod limits;
mod outcomes;
mod patterns;
mod properties;
mod saved;
mod stories;

use buildlog_lsp::catalogue::{Catalogue, Severity};
use buildlog_lsp::engine::{self, Analysis, Outcome};
use buildlog_lsp::present::hint::{NoBuildFiles, hint};

const SHOWCASE: &str = include_str!("../logs/showcase.log");
const PIP_CYTHON: &str = include_str!("../logs/pip-cython.log");

fn analyze(log: impl AsRef<[u8]>) -> Analysis {
    let analysis = engine::analyze(&Catalogue::builtin(), log.as_ref());
    invariants::assert_sound(&analysis, log.as_ref());
    analysis
}

/// Analyses a log whose ranked lines start with their rank, as in `<1>`, and checks that there are no others.
#[track_caller]
fn check(outcome: Outcome, marked: &str) -> Analysis {
    let (mut log, mut expected) = (String::new(), Vec::new());
    for (number, line) in (0..).zip(marked.lines()) {
        let rank = (1..10).find(|rank| line.starts_with(&format!("<{rank}>")));
        expected.extend(rank.map(|rank| (rank, number)));
        log.extend([&line[if rank.is_some() { 3 } else { 0 }..], "\n"]);
    }
    expected.sort_unstable();
    let analysis = analyze(&log);
    let ranked: Vec<_> = analysis.causes().map(|cause| (cause.rank.unwrap(), cause.line)).collect();
    assert_eq!((analysis.outcome, ranked), (outcome, expected), "{:#?}", findings(&analysis));
    if outcome == Outcome::Passed {
        assert!(analysis.problems.iter().all(|problem| problem.severity != Severity::Error));
    }
    analysis
}

/// The outcome and the problems, without what depends on the log's spelling.
fn findings(analysis: &Analysis) -> Vec<String> {
    let problems = analysis.problems.iter().map(|problem| {
        let (id, headline) = (&analysis.rule(problem).id, analysis.headline(problem));
        let engine::Problem { line, lines, severity, rank, count, caused_by, .. } = problem;
        format!("{line} {lines:?} {severity:?} {rank:?} x{count} {caused_by:?} {id}: {headline}")
    });
    std::iter::once(format!("{:?}", analysis.outcome)).chain(problems).collect()
}

/// The explanation and the fix of the root cause.
fn advice(analysis: &Analysis) -> String {
    let hint = hint(analysis, &analysis.problems[0], &NoBuildFiles);
    format!("{} {}", hint.explanation, hint.fix.unwrap_or_default())
}

/// The lines that no closed fold hides.
fn in_sight(analysis: &Analysis) -> Vec<u32> {
    let closed = || analysis.folds().iter().filter(|fold| fold.collapsed);
    let is_hidden = |line: u32| closed().any(|fold| *fold.lines.start() < line && line <= *fold.lines.end());
    (0..analysis.line_count).filter(|line| !is_hidden(*line)).collect()
}

fn labels(analysis: &Analysis) -> Vec<&str> {
    analysis.folds().iter().map(|fold| fold.label.as_str()).collect()
}

fn lines(numbers: std::ops::Range<u32>, line: impl Fn(u32) -> String) -> String {
    numbers.map(|number| line(number) + "\n").collect()
}

/// A different word for each number, since numbers themselves do not tell lines apart.
fn word(number: u32) -> String {
    number.to_string().bytes().map(|digit| char::from(b'g' + digit - b'0')).collect()
}
