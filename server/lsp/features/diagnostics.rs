//! Problems as diagnostics.

use serde_json::json;
use tower_lsp_server::ls_types::{Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString, Range};

use crate::catalogue::Severity;
use crate::engine::{Problem, map_all};
use crate::lsp::snapshot::Snapshot;

pub const SOURCE: &str = "buildlog";
/// VS Code keeps no more, and Neovim slows down with each.
pub const MAX_DIAGNOSTICS: usize = 1000;
/// Room is left for the notice.
const MAX_SHOWN: usize = MAX_DIAGNOSTICS - 1;
const MAX_TRAIL: usize = 20;

pub fn of_log(log: &Snapshot) -> Vec<Diagnostic> {
    let mut diagnostics = map_all(&shown(log), |problem| of_problem(log, problem));
    diagnostics.extend(cap_notice(log).map(|message| Diagnostic {
        range: Range::default(),
        severity: Some(DiagnosticSeverity::INFORMATION),
        code: Some(NumberOrString::String("buildlog/omitted".into())),
        source: Some(SOURCE.into()),
        message,
        data: Some(json!({"rank": null})),
        ..Default::default()
    }));
    diagnostics
}

/// The problems that get a diagnostic.
pub fn shown(log: &Snapshot) -> Vec<&Problem> {
    let problems = &log.analysis.problems;
    let (first, rest) = problems.split_at(problems.len().min(MAX_SHOWN));
    // However many warnings there are, the lines that lead back to the root cause keep their place.
    let trail: Vec<_> = rest.iter().filter(|problem| problem.caused_by == Some(0)).take(MAX_TRAIL).collect();
    first[..first.len() - trail.len()].iter().chain(trail).collect()
}

pub fn cap_notice(log: &Snapshot) -> Option<String> {
    match log.analysis.omitted + log.analysis.problems.len().saturating_sub(MAX_SHOWN) as u64 {
        0 => None,
        1 => Some("1 less important finding is not shown.".into()),
        hidden => Some(format!("{hidden} less important findings are not shown.")),
    }
}

pub fn of_problem(log: &Snapshot, problem: &Problem) -> Diagnostic {
    let cause = log.cause_of(problem).map(|cause| DiagnosticRelatedInformation {
        location: log.location(cause),
        message: format!("Caused by: {}", log.analysis.headline(cause)),
    });
    Diagnostic {
        range: log.range(problem),
        severity: Some(match problem.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Info => DiagnosticSeverity::INFORMATION,
            Severity::Hint => DiagnosticSeverity::HINT,
        }),
        code: Some(NumberOrString::String(log.analysis.rule(problem).id.clone())),
        source: Some(SOURCE.into()),
        message: message(log, problem),
        related_information: cause.map(|cause| vec![cause]),
        data: Some(json!({"rank": problem.rank})),
        ..Default::default()
    }
}

/// The headline with its count.
pub fn message(log: &Snapshot, problem: &Problem) -> String {
    let headline = log.analysis.headline(problem);
    match problem.count {
        0 | 1 => headline,
        count => format!("{headline} ({count} times)"),
    }
}
