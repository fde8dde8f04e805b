//! Folds, within what the editor takes.

use std::cmp::Reverse;

use tower_lsp_server::ls_types::{FoldingRange, FoldingRangeKind};

use crate::engine::Fold;
use crate::lsp::extensions::{Folds, LabelledFold};
use crate::lsp::snapshot::Snapshot;

/// For an editor that names no limit. It is VS Code's own.
const DEFAULT_LIMIT: u32 = 5000;

pub fn ranges(log: &Snapshot, limit: Option<u32>) -> Vec<FoldingRange> {
    let range = |fold: &Fold| FoldingRange {
        start_line: *fold.lines.start(),
        end_line: *fold.lines.end(),
        // The one kind that editors can close on opening.
        kind: fold.collapsed.then_some(FoldingRangeKind::Imports),
        collapsed_text: Some(fold.label.clone()),
        ..Default::default()
    };
    within_limit(log.analysis.folds(), limit).map(range).collect()
}

pub fn labelled(log: &Snapshot, limit: Option<u32>) -> Folds {
    let labelled = |fold: &Fold| LabelledFold {
        start_line: *fold.lines.start(),
        end_line: *fold.lines.end(),
        label: fold.label.clone(),
        collapsed: fold.collapsed,
    };
    Folds { version: log.version, folds: within_limit(log.analysis.folds(), limit).map(labelled).collect() }
}

/// The folds that decide what is in sight: the closed ones that no closed one holds. With their indices.
pub fn outermost_closed(folds: &[Fold]) -> impl Iterator<Item = (usize, &Fold)> {
    let mut hidden_until = None;
    folds.iter().enumerate().filter(move |(_, fold)| {
        let hides = fold.collapsed && Some(*fold.lines.end()) > hidden_until;
        if hides {
            hidden_until = Some(*fold.lines.end());
        }
        hides
    })
}

/// In their own order. Those that hide lines on opening go first, and the longer before the shorter.
fn within_limit(folds: &[Fold], limit: Option<u32>) -> impl Iterator<Item = &Fold> {
    let limit = limit.unwrap_or(DEFAULT_LIMIT) as usize;
    let mut kept: Vec<_> = (0..folds.len()).collect();
    if folds.len() > limit {
        let mut hides = vec![false; folds.len()];
        outermost_closed(folds).for_each(|(index, _)| hides[index] = true);
        kept.select_nth_unstable_by_key(limit, |&index| {
            let lines = &folds[index].lines;
            (Reverse((hides[index], lines.end() - lines.start())), index)
        });
        kept.truncate(limit);
        kept.sort_unstable();
    }
    kept.into_iter().map(|index| &folds[index])
}
