//! One JSON object a log, on one line. Scripts rely on these fields: add, but never change.

use std::io::{self, Write};

use serde::Serialize;

use super::Report;
use crate::catalogue::Severity;
use crate::engine::{Outcome, Problem, Source, VersionChange, map_all};

#[derive(Serialize)]
struct LogRecord<'a> {
    file: &'a str,
    lines: u32,
    outcome: Outcome,
    verdict: String,
    problems: Vec<ProblemRecord<'a>>,
    omitted: u64,
    folds: Vec<FoldRecord<'a>>,
    steps: Vec<StepRecord<'a>>,
    gaps: Vec<GapRecord>,
    seconds: Option<f64>,
    version_changes: &'a [VersionChange],
}

#[derive(Serialize)]
struct ProblemRecord<'a> {
    line: u32,
    start_line: u32,
    end_line: u32,
    severity: Severity,
    rank: Option<u32>,
    count: u32,
    rule: &'a str,
    message: String,
    explanation: String,
    fix: Option<String>,
    caused_by: Option<u32>,
    source: Option<Source>,
}

#[derive(Serialize)]
struct FoldRecord<'a> {
    start_line: u32,
    end_line: u32,
    label: &'a str,
    collapsed: bool,
}

#[derive(Serialize)]
struct StepRecord<'a> {
    start_line: u32,
    end_line: u32,
    name: &'a str,
    outcome: Outcome,
    seconds: Option<f64>,
    parent: Option<usize>,
}

#[derive(Serialize)]
struct GapRecord {
    line: u32,
    seconds: f64,
}

pub fn write(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let analysis = report.analysis;
    let problems = map_all(&analysis.problems, |problem| {
        // One thread makes the folds while the others go on with the hints.
        if std::ptr::eq(problem, &analysis.problems[0]) {
            analysis.folds();
        }
        problem_record(report, problem)
    });
    let folds = analysis.folds().iter().map(|fold| FoldRecord {
        start_line: fold.lines.start() + 1,
        end_line: fold.lines.end() + 1,
        label: &fold.label,
        collapsed: fold.collapsed,
    });
    let steps = analysis.steps.iter().map(|step| StepRecord {
        start_line: step.lines.start() + 1,
        end_line: step.lines.end() + 1,
        name: &step.name,
        outcome: step.outcome,
        seconds: step.duration.map(|time| time.as_secs_f64()),
        parent: step.parent,
    });
    let gaps = analysis.gaps.iter();
    let gaps = gaps.map(|gap| GapRecord { line: gap.line + 1, seconds: gap.duration.as_secs_f64() });
    let record = LogRecord {
        file: report.name,
        lines: analysis.line_count,
        outcome: analysis.outcome,
        verdict: report.verdict(),
        problems,
        omitted: analysis.omitted,
        folds: folds.collect(),
        steps: steps.collect(),
        gaps: gaps.collect(),
        seconds: analysis.duration.map(|time| time.as_secs_f64()),
        version_changes: &analysis.version_changes,
    };
    serde_json::to_writer(&mut *out, &record)?;
    writeln!(out)
}

fn problem_record<'a>(report: &Report<'a>, problem: &Problem) -> ProblemRecord<'a> {
    let analysis = report.analysis;
    let hint = report.hint(problem);
    ProblemRecord {
        line: problem.line + 1,
        start_line: problem.lines.start() + 1,
        end_line: problem.lines.end() + 1,
        severity: problem.severity,
        rank: problem.rank,
        count: problem.count,
        rule: &analysis.rule(problem).id,
        message: report.headline(problem),
        explanation: hint.explanation.to_string(),
        fix: hint.fix.map(|fix| fix.to_string()),
        caused_by: problem.caused_by.map(|cause| analysis.problems[cause].line + 1),
        source: analysis.source(problem),
    }
}
