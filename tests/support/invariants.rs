//! What holds for the analysis of any text.

use buildlog_lsp::catalogue::Severity;
use buildlog_lsp::engine::{Analysis, Outcome};

pub fn assert_sound(analysis: &Analysis, log: &[u8]) {
    let lines: Vec<&[u8]> = log.split_inclusive(|byte| *byte == b'\n').collect();
    assert_eq!(analysis.line_count as usize, lines.len());

    for (index, problem) in analysis.problems.iter().enumerate() {
        assert!(problem.lines.contains(&problem.line) && *problem.lines.end() < analysis.line_count);
        assert!(problem.repeats.iter().all(|line| *line < analysis.line_count));
        let text = String::from_utf8_lossy(lines[problem.line as usize]);
        let underlined = text.get(problem.columns.start.utf8 as usize..problem.columns.end.utf8 as usize);
        let underlined = underlined.expect("columns between characters of the line");
        assert_eq!(underlined.encode_utf16().count() as u32, problem.columns.end.utf16 - problem.columns.start.utf16);
        assert!(problem.rank.is_none_or(|rank| rank as usize == index + 1), "ranks come first and count up");
        assert!(problem.caused_by.is_none_or(|cause| cause != index && cause < analysis.problems.len()));
        assert!(analysis.outcome != Outcome::Passed || problem.severity != Severity::Error);
    }
    for (index, step) in analysis.steps.iter().enumerate() {
        assert!(*step.lines.end() < analysis.line_count && step.parent.is_none_or(|parent| parent < index));
    }

    let mut open: Vec<(u32, u32)> = Vec::new();
    for fold in analysis.folds() {
        let (first, last) = (*fold.lines.start(), *fold.lines.end());
        assert!(first < last && last < analysis.line_count && !fold.label.is_empty());
        while open.pop_if(|(_, outer_last)| *outer_last < first).is_some() {}
        assert!(open.last().is_none_or(|outer| outer.0 < first && last <= outer.1), "{fold:?} crosses {open:?}");
        open.push((first, last));
        let hides_a_cause = analysis.causes().any(|cause| first < cause.line && cause.line <= last);
        assert!(!(fold.collapsed && hides_a_cause), "{fold:?} hides a cause");
    }
}
