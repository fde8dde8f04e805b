//! The report for a terminal. It is always styled: the stream drops the styles where they are unwanted.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use super::Report;
use crate::catalogue::Severity;
use crate::engine::{Outcome, Problem};
use crate::present::hint::Hint;
use crate::present::text::{shorten, visible};
use crate::present::verdict::{duration, slowest};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const RED: Style = AnsiColor::Red.on_default().bold();
const GREEN: Style = AnsiColor::Green.on_default().bold();
const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
const BLUE: Style = AnsiColor::Blue.on_default().bold();

/// With `list_all`, each problem that is not shown in full gets a line.
pub fn write(out: &mut impl Write, report: &Report, list_all: bool) -> io::Result<()> {
    let analysis = report.analysis;
    let name = visible(report.name);
    let style = match analysis.outcome {
        Outcome::Passed => GREEN,
        Outcome::Failed => RED,
        Outcome::Unknown => YELLOW,
    };
    writeln!(out, "{BOLD}{name}{BOLD:#}: {style}{}{style:#}", report.verdict())?;
    for (index, problem) in report.featured() {
        writeln!(out)?;
        write_in_full(out, report, problem)?;
        if let Some(consequences) = report.consequences(index) {
            writeln!(out, "  {DIM}Led to {consequences}{DIM:#}")?;
        }
    }

    let rest = &analysis.problems[report.featured().count()..];
    if list_all && !rest.is_empty() {
        writeln!(out)?;
        rest.iter().try_for_each(|problem| write_heading(out, report, problem))?;
    } else if let Some(remainder) = report.remainder() {
        writeln!(out, "\nNot shown: {remainder}. {DIM}--all lists them.{DIM:#}")?;
    }
    if let Some(omission) = report.omission() {
        writeln!(out, "{omission}")?;
    }

    if !analysis.version_changes.is_empty() {
        writeln!(out, "\n{BOLD}Changed since the baseline{BOLD:#}")?;
    }
    for change in &analysis.version_changes {
        let text = format!("{} {} -> {}", change.package, change.before, change.after);
        writeln!(out, "  {}", report.shown(&text))?;
    }
    let slowest = slowest(analysis);
    if !slowest.is_empty() {
        writeln!(out, "\n{BOLD}Slowest{BOLD:#}")?;
    }
    for (line, step, time) in slowest {
        let (time, step) = (duration(time), report.shown(&step));
        writeln!(out, "  {time:>7}  {} {DIM}(line {}){DIM:#}", shorten(&step, 100), line + 1)?;
    }
    Ok(())
}

/// One line in the form that compilers use, so that editors and terminals can follow it.
fn write_heading(out: &mut impl Write, report: &Report, problem: &Problem) -> io::Result<()> {
    let style = match problem.severity {
        Severity::Error => RED,
        Severity::Warning => YELLOW,
        Severity::Info | Severity::Hint => BLUE,
    };
    let (name, severity) = (visible(report.name), problem.severity.name());
    write!(out, "{name}:{}: {style}{severity}{style:#}: ", problem.line + 1)?;
    write!(out, "{BOLD}{}{BOLD:#}", report.headline(problem))?;
    if problem.count > 1 {
        write!(out, " ({} times)", problem.count)?;
    }
    writeln!(out, " {DIM}[{}]{DIM:#}", visible(&report.analysis.rule(problem).id))
}

fn write_in_full(out: &mut impl Write, report: &Report, problem: &Problem) -> io::Result<()> {
    write_heading(out, report, problem)?;
    for line in report.excerpt(problem) {
        let style = if line.is_own { BOLD } else { Style::new() };
        let blank = if line.text.is_empty() { "" } else { " " };
        writeln!(out, "  {BLUE}{}{BLUE:#}{blank}{style}{}{style:#}", line.gutter, line.text)?;
    }
    let Hint { explanation, fix } = report.hint(problem);
    if !explanation.0.is_empty() {
        writeln!(out, "  {BOLD}What:{BOLD:#} {explanation}")?;
    }
    if let Some(fix) = fix {
        writeln!(out, "  {GREEN}Fix:{GREEN:#} {fix}")?;
    }
    if let Some(location) = report.source_location(problem) {
        writeln!(out, "  {BOLD}Source:{BOLD:#} {location}")?;
    }
    Ok(())
}
