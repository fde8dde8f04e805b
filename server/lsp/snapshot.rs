//! One version of a log with its analysis: all that a request needs.

use std::sync::Arc;

use tower_lsp_server::ls_types::{Location, Range, Uri};

use super::position::{Encoding, line_range};
use super::text::Text;
use crate::engine::{Analysis, Problem};
use crate::present::verdict;
use crate::workspace::Workspace;

pub struct Snapshot {
    pub uri: Uri,
    /// None for a file read from disk.
    pub version: Option<i32>,
    pub text: Text,
    pub analysis: Analysis,
    /// Why there is no real analysis. `analysis` is then that of an empty log.
    pub failure: Option<String>,
    /// The name of the passing log that this one is compared with.
    pub baseline: Option<String>,
    pub workspace: Arc<Workspace>,
    pub encoding: Encoding,
}

impl Snapshot {
    pub fn verdict(&self) -> String {
        self.failure.clone().unwrap_or_else(|| verdict::verdict(&self.analysis))
    }

    /// What a problem's diagnostic underlines.
    pub fn range(&self, problem: &Problem) -> Range {
        line_range(problem.line, self.encoding.pick(problem.columns.start), self.encoding.pick(problem.columns.end))
    }

    pub fn location(&self, problem: &Problem) -> Location {
        Location::new(self.uri.clone(), self.range(problem))
    }

    /// The problem that stands on `line`, or else the one whose message holds it.
    pub fn problem_at(&self, line: u32) -> Option<&Problem> {
        let problems = || self.analysis.problems.iter();
        problems()
            .find(|problem| problem.line == line || problem.repeats.contains(&line))
            .or_else(|| problems().find(|problem| problem.lines.contains(&line)))
    }

    pub fn cause_of(&self, problem: &Problem) -> Option<&Problem> {
        self.analysis.problems.get(problem.caused_by?)
    }
}
