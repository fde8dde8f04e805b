//! Annotations for GitHub Actions. Every line is one command of ours, whatever the log holds.

use std::io::{self, Write};

use super::Report;
use crate::catalogue::Severity;
use crate::engine::{Outcome, Problem};
use crate::present::text::visible;

/// GitHub shows no more of one level for a step.
const MAX_WARNINGS: usize = 10;

pub fn write(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let analysis = report.analysis;
    let title = [("title", report.name.to_owned())];
    let featured = report.featured().count();
    if featured == 0 && analysis.outcome == Outcome::Failed {
        command(out, "error", &title, &report.verdict())?;
    }
    let warnings = analysis.problems[featured..]
        .iter()
        .filter(|problem| problem.severity == Severity::Warning && problem.caused_by.is_none() && !problem.survived);
    for problem in analysis.problems[..featured].iter().chain(warnings.take(MAX_WARNINGS)) {
        annotate(out, report, problem)?;
    }
    let changes = analysis.version_changes.iter();
    let changes = changes.map(|c| report.shown(&format!("{} {} -> {}", c.package, c.before, c.after)));
    let changes = changes.collect::<Vec<_>>().join("\n");
    if !changes.is_empty() {
        command(out, "notice", &title, &format!("Changed since the baseline:\n{changes}"))?;
    }
    report.omission().map_or(Ok(()), |omission| command(out, "notice", &title, &omission))
}

fn annotate(out: &mut impl Write, report: &Report, problem: &Problem) -> io::Result<()> {
    let level = match problem.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info | Severity::Hint => "notice",
    };
    let (file, line, column) = match report.project_source(problem) {
        Some(source) => (source.path, source.line, source.line.and(source.column)),
        None => (report.name.to_owned(), Some(problem.line + 1), None),
    };
    let mut properties = vec![("file", file)];
    for (key, number) in [("line", line), ("col", column)] {
        properties.extend(number.filter(|&number| number > 0).map(|number| (key, number.to_string())));
    }
    let rule = &report.analysis.rule(problem).id;
    properties.push(("title", format!("{rule} ({}, line {})", report.name, problem.line + 1)));
    command(out, level, &properties, &report.description(problem))
}

fn command(out: &mut impl Write, level: &str, properties: &[(&str, String)], message: &str) -> io::Result<()> {
    let property = |(key, value): &(&str, String)| {
        format!("{key}={}", escape(&visible(value)).replace(':', "%3A").replace(',', "%2C"))
    };
    let properties: Vec<_> = properties.iter().map(property).collect();
    writeln!(out, "::{level} {}::{}", properties.join(","), escape(message))
}

/// The runner also knows an older form of command, `##[name]`, which can stand anywhere in a line.
fn escape(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A").replace("##[", "## [")
}
