//! The measures of docs/accuracy.md, for one log.

use serde::Deserialize;

#[derive(Deserialize)]
pub struct Label {
    pub file: String,
    pub outcome: String,
    #[serde(default)]
    pub cause_lines: Vec<(u32, u32)>,
    #[serde(default)]
    pub hint_mentions: Vec<String>,
    pub baseline: Option<String>,
}

#[derive(Deserialize)]
pub struct Report {
    pub file: String,
    pub lines: u32,
    pub outcome: String,
    pub problems: Vec<Problem>,
    pub folds: Vec<Fold>,
}

#[derive(Deserialize)]
pub struct Problem {
    pub line: u32,
    pub severity: String,
    pub rank: Option<u32>,
    pub rule: String,
    pub message: String,
    pub explanation: Option<String>,
    pub fix: Option<String>,
}

#[derive(Deserialize)]
pub struct Fold {
    pub start_line: u32,
    pub end_line: u32,
    pub collapsed: bool,
}

pub const MEASURES: [&str; 10] = [
    "hit@1",
    "hit@3",
    "with fix",
    "names it",
    "baseline",
    "called passed",
    "false alarm",
    "right outcome",
    "in sight",
    "cause hidden",
];

/// How far from a labelled range a line may be.
const SLACK: u32 = 2;

impl Label {
    pub fn set(&self) -> &str {
        self.file.split('/').next().unwrap_or_default()
    }

    /// A third of the projects of the two large sets is never looked at, so that their figures predict those on new logs.
    pub fn is_set_aside(&self) -> bool {
        let name = self.file.rsplit('/').next().unwrap_or_default();
        let project = match self.set() {
            "logchunks" => name.rsplit_once('-').map_or(name, |(project, _)| project),
            "native" => name,
            _ => return false,
        };
        project.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)) % 3 == 0
    }

    pub fn is_hit(&self, problem: &Problem) -> bool {
        self.cause_lines.iter().any(|(first, last)| *first <= problem.line + SLACK && problem.line <= last + SLACK)
    }
}

impl Report {
    pub fn ranked(&self, rank: u32) -> Option<&Problem> {
        self.problems.iter().find(|problem| problem.rank == Some(rank))
    }

    fn hidden_lines(&self) -> Vec<bool> {
        let mut hidden = vec![false; self.lines as usize + 1];
        for fold in self.folds.iter().filter(|fold| fold.collapsed) {
            hidden[fold.start_line as usize + 1..=fold.end_line as usize].fill(true);
        }
        hidden
    }
}

/// A value for each of [`MEASURES`] that applies to this log.
pub fn measure(label: &Label, report: &Report, compared: Option<&Report>) -> [Option<f64>; MEASURES.len()] {
    let share = |holds: bool| f64::from(u8::from(holds));
    let failed = label.outcome == "failed";
    let if_failed = |holds: bool| failed.then(|| share(holds));
    let hit = report.ranked(1).filter(|problem| label.is_hit(problem));
    let names_it = |problem: &Problem| {
        let texts = || problem.explanation.iter().chain(&problem.fix);
        label.hint_mentions.iter().any(|name| texts().any(|text| text.contains(name)))
    };
    let has_error = report.problems.iter().any(|problem| problem.severity == "error");
    let hidden = report.hidden_lines();
    [
        if_failed(hit.is_some()),
        if_failed((1..=3).filter_map(|rank| report.ranked(rank)).any(|problem| label.is_hit(problem))),
        if_failed(hit.is_some_and(|problem| problem.fix.is_some())),
        if_failed(hit.is_some_and(names_it)).filter(|_| !label.hint_mentions.is_empty()),
        compared.map(|report| share(report.ranked(1).is_some_and(|problem| label.is_hit(problem)))),
        if_failed(report.outcome == "passed"),
        (!failed).then(|| share(report.outcome == "failed" || has_error)),
        Some(share(report.outcome == label.outcome)),
        failed.then(|| 1.0 - hidden.iter().filter(|hidden| **hidden).count() as f64 / f64::from(report.lines.max(1))),
        if_failed(report.problems.iter().any(|problem| problem.rank.is_some() && hidden[problem.line as usize])),
    ]
}
