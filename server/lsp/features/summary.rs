//! The verdict and what belongs under it.

use super::diagnostics;
use crate::lsp::extensions::{Cause, Summary};
use crate::lsp::snapshot::Snapshot;
use crate::present::{markdown, verdict};

const MAX_VERSION_CHANGES: usize = 20;

pub fn summary(log: &Snapshot) -> Summary {
    let cause = |problem: &crate::engine::Problem| Cause {
        rank: problem.rank,
        range: log.range(problem),
        message: log.analysis.headline(problem),
    };
    Summary {
        uri: log.uri.clone(),
        version: log.version,
        outcome: log.analysis.outcome,
        verdict: log.verdict(),
        details: details(log),
        lines: log.analysis.line_count,
        causes: log.analysis.causes().take(diagnostics::MAX_DIAGNOSTICS).map(cause).collect(),
    }
}

/// Markdown: the verdict, where the time went, and what changed since the baseline.
pub fn details(log: &Snapshot) -> String {
    let mut parts = vec![format!("**{}**", markdown::escape(&log.verdict()))];
    let slowest = verdict::slowest(&log.analysis).into_iter().map(|(line, name, time)| {
        format!("{}: {} ({})", verdict::duration(time), markdown::escape(&name), line_link(log, line))
    });
    parts.extend(list("Slowest:", slowest));
    if let Some(baseline) = &log.baseline {
        parts.push(format!("Compared with {}.", markdown::code(baseline)));
    }
    let changes = &log.analysis.version_changes;
    let listed = changes.iter().take(MAX_VERSION_CHANGES).map(|change| {
        let [package, before, after] =
            [&change.package, &change.before, &change.after].map(|text| markdown::code(text));
        format!("{package}: {before} → {after}")
    });
    let rest =
        (changes.len() > MAX_VERSION_CHANGES).then(|| format!("and {} more", changes.len() - MAX_VERSION_CHANGES));
    parts.extend(list("Changed versions:", listed.chain(rest)));
    parts.extend(diagnostics::cap_notice(log));
    parts.join("\n\n")
}

/// A Markdown link to a line of the log.
pub fn line_link(log: &Snapshot, line: u32) -> String {
    let target = log.uri.as_str().replace('(', "%28").replace(')', "%29");
    format!("[line {0}]({target}#L{0})", line + 1)
}

fn list(title: &str, items: impl Iterator<Item = String>) -> Option<String> {
    let items: String = items.map(|item| format!("\n- {item}")).collect();
    (!items.is_empty()).then(|| format!("{title}\n{items}"))
}
