//! What the engine knows about a log once it has read it. Lines count from 0 here.

use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::baseline::VersionChange;
use super::fold::{self, Fold};
use super::message::Message;
use super::structure::LineTable;
use crate::catalogue::{Catalogue, Rule, RuleId, Severity};

/// Whether the build failed, as far as the log says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Passed,
    Failed,
    Unknown,
}

/// A column of a raw line, in each unit that an editor may count in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Column {
    pub utf8: u32,
    pub utf16: u32,
    pub utf32: u32,
}

/// A place in a source file, as the log spells it. Lines and columns are the tool's own.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Source {
    pub path: String,
    pub line: Option<u32>,
    pub column: Option<u32>,
}

/// Something wrong, listed once however often the log says it.
#[derive(Clone, Debug)]
pub struct Problem {
    /// The one line to jump to.
    pub line: u32,
    /// The whole message.
    pub lines: RangeInclusive<u32>,
    /// The text of `line` without its prefixes and colour codes.
    pub columns: std::ops::Range<Column>,
    pub severity: Severity,
    /// 1 for the likeliest root cause.
    pub rank: Option<u32>,
    pub count: u32,
    /// The `line` of other places where it stands. Not all of them, if there are many.
    pub repeats: Vec<u32>,
    /// For a consequence, the index of its cause in [`Analysis::problems`].
    pub caused_by: Option<usize>,
    /// The build went on after it, or the baseline has it too.
    pub survived: bool,
    /// The innermost step that holds it, as an index into [`Analysis::steps`].
    pub step: Option<usize>,
    pub rule: RuleId,
    pub message: Arc<Message>,
}

/// A part of the build that a wrapper announced.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub name: Arc<str>,
    /// Its first line shows the name.
    pub has_heading: bool,
    /// Steps of parallel streams can overlap.
    pub lines: RangeInclusive<u32>,
    /// Always below the step's own index. Steps can nest deeper than the call stack allows.
    pub parent: Option<usize>,
    pub outcome: Outcome,
    pub duration: Option<Duration>,
}

/// A long silence before a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gap {
    pub line: u32,
    pub duration: Duration,
}

/// The finished analysis of one log.
#[derive(Clone)]
pub struct Analysis {
    pub catalogue: Arc<Catalogue>,
    pub line_count: u32,
    pub outcome: Outcome,
    /// Most important first: the ranked ones by rank, then by severity and line.
    pub problems: Vec<Problem>,
    /// How many minor findings were left out to bound memory.
    pub omitted: u64,
    /// In the order of their first lines.
    pub steps: Vec<Step>,
    /// The gaps that matter for the log's total time, in line order.
    pub gaps: Vec<Gap>,
    /// The time that the log's timestamps span.
    pub duration: Option<Duration>,
    /// Versions that differ from the baseline's.
    pub version_changes: Vec<VersionChange>,
    /// The line that states the outcome.
    pub verdict_line: Option<u32>,
    pub(super) table: LineTable,
    pub(super) folds: OnceLock<Vec<Fold>>,
}

impl Analysis {
    /// The ranked problems, likeliest first.
    pub fn causes(&self) -> impl Iterator<Item = &Problem> {
        self.problems.iter().take_while(|problem| problem.rank.is_some())
    }

    pub fn rule(&self, problem: &Problem) -> &Rule {
        &self.catalogue[problem.rule]
    }

    /// Folds in line order, outer before inner. They nest and never cross.
    ///
    /// They are computed on first use, so that diagnostics need not wait for them.
    pub fn folds(&self) -> &[Fold] {
        self.folds.get_or_init(|| fold::folds(self))
    }

    /// The echoed commands that start in `lines`, each with all its lines.
    pub fn commands(&self, lines: RangeInclusive<u32>) -> Vec<RangeInclusive<u32>> {
        self.table.commands(&self.catalogue, lines)
    }
}
