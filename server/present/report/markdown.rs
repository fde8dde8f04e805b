//! The report for an issue or a job summary.

use super::Report;
use crate::engine::{Analysis, Problem};
use crate::present::hint::{BuildFiles, Hint};
use crate::present::markdown::{code, code_block, escape, prose};
use crate::present::verdict::{duration, slowest};

/// The report on `only` that problem or on the whole log, with secrets masked.
pub fn excerpt(name: &str, analysis: &Analysis, only: Option<&Problem>, build_files: &dyn BuildFiles) -> String {
    let report = Report { name, analysis, build_files, locate: &|_, _| None, mask_secrets: true };
    match only {
        Some(problem) => join([title(&report)].into_iter().chain(section(&report, problem))),
        None => render(&report),
    }
}

pub fn render(report: &Report) -> String {
    let analysis = report.analysis;
    let mut blocks = vec![title(report)];
    for (index, problem) in report.featured() {
        blocks.extend(section(report, problem));
        blocks.extend(report.consequences(index).map(|text| format!("Led to {text}.")));
    }
    blocks.extend(report.remainder().map(|text| format!("Not shown: {text}.")));
    blocks.extend(report.omission());

    let shown = |text: &str| code(&report.shown(text));
    let changes = analysis
        .version_changes
        .iter()
        .map(|change| format!("{}: {} → {}", shown(&change.package), shown(&change.before), shown(&change.after)));
    blocks.extend(list("Changed since the baseline", changes));
    let slowest = slowest(analysis).into_iter();
    let slowest = slowest.map(|(line, step, time)| format!("{}: {} (line {})", duration(time), shown(&step), line + 1));
    blocks.extend(list("Slowest", slowest));
    join(blocks)
}

fn title(report: &Report) -> String {
    format!("## {}: {}", code(report.name), escape(&report.verdict()))
}

fn section(report: &Report, problem: &Problem) -> Vec<String> {
    let mut facts = vec![code(&report.analysis.rule(problem).id)];
    facts.extend(report.source_location(problem).map(|location| format!("at {}", code(&location))));
    facts.extend((problem.count > 1).then(|| format!("{} times", problem.count)));
    let lines = report.excerpt(problem).into_iter();
    let lines: Vec<_> = lines.map(|line| format!("{} {}", line.gutter, line.text).trim_end().to_owned()).collect();
    let Hint { explanation, fix } = report.hint(problem);
    let mut blocks = vec![
        format!("### Line {}: {}", problem.line + 1, code(&report.headline(problem))),
        facts.join(", "),
        code_block(&lines.join("\n")),
        prose(&explanation),
    ];
    blocks.extend(fix.map(|fix| format!("**Fix:** {}", prose(&fix))));
    blocks
}

fn list(heading: &str, items: impl Iterator<Item = String>) -> Option<String> {
    let items: String = items.map(|item| format!("\n- {item}")).collect();
    (!items.is_empty()).then(|| format!("### {heading}\n{items}"))
}

fn join(blocks: impl IntoIterator<Item = String>) -> String {
    let blocks: Vec<_> = blocks.into_iter().filter(|block| !block.is_empty()).collect();
    blocks.join("\n\n") + "\n"
}
