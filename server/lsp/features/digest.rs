//! A digest as a document of its own, whose lines lead back to the log.

use std::sync::Arc;

use tower_lsp_server::ls_types::{Diagnostic, Location, Position, Uri};

use super::{diagnostics, hover, summary};
use crate::engine::Problem;
use crate::lsp::extensions::DigestText;
use crate::lsp::position::line_range;
use crate::lsp::snapshot::Snapshot;
use crate::lsp::uri;
use crate::present::digest::{self, Row};

/// It keeps the analysis that it was made from, so it stays true to its text while the log changes.
pub struct DigestView {
    pub uri: Uri,
    pub log: Arc<Snapshot>,
    rows: Vec<Row>,
    /// Each log line that has a row, with that row, in the order of lines.
    row_of_line: Vec<(u32, u32)>,
}

impl DigestView {
    pub fn new(uri: Uri, log: Arc<Snapshot>) -> Result<Self, String> {
        let digest = log.text.reader().and_then(|reader| digest::digest(&log.analysis, reader));
        let rows = digest.map_err(|error| format!("Cannot read {}: {error}", uri::file_name(&log.uri)))?.rows;
        let mut row_of_line: Vec<_> =
            rows.iter().zip(0..).filter_map(|(row, index)| Some((row.line?, index))).collect();
        row_of_line.sort_unstable();
        Ok(Self { uri, log, rows, row_of_line })
    }

    pub fn text(&self) -> DigestText {
        DigestText {
            text: self.rows.iter().flat_map(|row| [row.text.as_str(), "\n"]).collect(),
            lines: self.rows.iter().map(|row| row.line).collect(),
        }
    }

    pub fn log_line(&self, row: u32) -> Option<u32> {
        self.rows.get(row as usize)?.line
    }

    /// Where the digest shows a problem, if it does.
    pub fn location(&self, problem: &Problem) -> Option<Location> {
        let &(line, index) =
            self.row_of_line.get(self.row_of_line.partition_point(|&(line, _)| line < problem.line))?;
        let row = &self.rows[index as usize];
        let start = row.text.len() - row.text.get(row.text_start..)?.trim_start().len();
        (line == problem.line)
            .then(|| Location::new(self.uri.clone(), self.log.encoding.range(index, &row.text, start..row.text.len())))
    }

    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let moved = |problem| {
            let mut diagnostic =
                Diagnostic { range: self.location(problem)?.range, ..diagnostics::of_problem(&self.log, problem) };
            if let Some(cause) = self.log.cause_of(problem).and_then(|cause| self.location(cause)) {
                diagnostic
                    .related_information
                    .iter_mut()
                    .flatten()
                    .for_each(|related| related.location = cause.clone());
            }
            Some(diagnostic)
        };
        diagnostics::shown(&self.log).into_iter().filter_map(moved).collect()
    }

    pub fn hover(&self, position: Position) -> Option<String> {
        let row = self.rows.get(position.line as usize)?;
        let Some(line) = row.line else { return (position.line == 0).then(|| summary::details(&self.log)) };
        let cursor = self.log.encoding.byte(&row.text, position.character).saturating_sub(row.text_start);
        hover::at_line(&self.log, line, row.text.get(row.text_start..)?, cursor)
    }

    /// The place in the log that a row stands for.
    pub fn origin(&self, row: u32) -> Option<Location> {
        Some(Location::new(self.log.uri.clone(), line_range(self.log_line(row)?, 0, 0)))
    }
}
