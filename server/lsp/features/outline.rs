//! The outline: nested steps with their status and time, and their problems.

use tower_lsp_server::ls_types::{
    DocumentSymbol, DocumentSymbolResponse, Location, Position, Range, SymbolInformation, SymbolKind,
};

use super::diagnostics;
use crate::catalogue::Severity;
use crate::engine::{Outcome, Problem, Step};
use crate::lsp::position::line_range;
use crate::lsp::snapshot::Snapshot;
use crate::lsp::text::Text;
use crate::present::verdict;

/// JSON parsers limit nesting, some to 128 levels, and a symbol takes two.
const MAX_DEPTH: usize = 16;
const MAX_STEPS: usize = 1000;
const MAX_PROBLEMS: usize = 500;

pub fn outline(log: &Snapshot, nested: bool) -> DocumentSymbolResponse {
    let symbols = tree(log);
    if nested {
        return DocumentSymbolResponse::Nested(symbols);
    }
    let mut flat = Vec::new();
    flatten(log, symbols, None, &mut flat);
    DocumentSymbolResponse::Flat(flat)
}

fn tree(log: &Snapshot) -> Vec<DocumentSymbol> {
    let steps = &log.analysis.steps;
    let kept = kept_steps(steps);
    // For each step, the place in `kept` of itself or of its nearest ancestor there.
    let mut shown_in: Vec<Option<usize>> = vec![None; steps.len()];
    kept.iter().enumerate().for_each(|(place, &index)| shown_in[index] = Some(place));
    for (index, step) in steps.iter().enumerate() {
        shown_in[index] = shown_in[index].or_else(|| shown_in[step.parent?]);
    }

    // The last list is the top level.
    let mut children = vec![Vec::new(); kept.len() + 1];
    let list_of = |step: Option<usize>| step.and_then(|step| shown_in[step]).unwrap_or(kept.len());
    for problem in log.analysis.problems.iter().filter(|problem| problem.caused_by.is_none()).take(MAX_PROBLEMS) {
        children[list_of(problem.step)].push(problem_symbol(log, problem));
    }
    let in_order = |mut symbols: Vec<DocumentSymbol>| {
        symbols.sort_by_key(|symbol| symbol.range.start);
        symbols
    };
    for (place, &index) in kept.iter().enumerate().rev() {
        let symbol = step_symbol(log, &steps[index], in_order(std::mem::take(&mut children[place])));
        children[list_of(steps[index].parent)].push(symbol);
    }
    in_order(children.pop().unwrap_or_default())
}

/// The indices of the steps to show, rising. Of too many, those that did not pass and the outer ones stay.
fn kept_steps(steps: &[Step]) -> Vec<usize> {
    let mut depths = Vec::with_capacity(steps.len());
    for step in steps {
        depths.push(step.parent.map_or(0, |parent| depths[parent] + 1));
    }
    let mut kept: Vec<_> = (0..steps.len()).filter(|&index| depths[index] < MAX_DEPTH).collect();
    if kept.len() > MAX_STEPS {
        kept.select_nth_unstable_by_key(MAX_STEPS, |&index| {
            (steps[index].outcome != Outcome::Failed, depths[index], index)
        });
        kept.truncate(MAX_STEPS);
        kept.sort_unstable();
    }
    kept
}

fn step_symbol(log: &Snapshot, step: &Step, children: Vec<DocumentSymbol>) -> DocumentSymbol {
    let status = match step.outcome {
        Outcome::Passed => Some("passed".into()),
        Outcome::Failed => Some("failed".into()),
        Outcome::Unknown => None,
    };
    let detail: Vec<String> = status.into_iter().chain(step.duration.map(verdict::duration)).collect();
    let first = line_range(*step.lines.start(), 0, 0);
    let own = Range::new(first.start, line_end(log, *step.lines.end()));
    let range = children.iter().fold(own, |range, child| union(range, child.range));
    symbol(&step.name, detail.join(", "), SymbolKind::NAMESPACE, range, first, children)
}

fn problem_symbol(log: &Snapshot, problem: &Problem) -> DocumentSymbol {
    let detail = if problem.rank == Some(1) { "root cause" } else { problem.severity.name() };
    let kind = if problem.severity == Severity::Error { SymbolKind::EVENT } else { SymbolKind::KEY };
    let whole = Range::new(Position::new(*problem.lines.start(), 0), line_end(log, *problem.lines.end()));
    let headline = log.range(problem);
    symbol(&diagnostics::message(log, problem), detail.into(), kind, union(whole, headline), headline, Vec::new())
}

#[expect(deprecated, reason = "the field has no default")]
fn symbol(
    name: &str,
    detail: String,
    kind: SymbolKind,
    range: Range,
    selection_range: Range,
    children: Vec<DocumentSymbol>,
) -> DocumentSymbol {
    DocumentSymbol {
        // VS Code drops the whole outline for one blank name.
        name: if name.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}').is_empty() {
            "(unnamed)"
        } else {
            name
        }
        .into(),
        detail: (!detail.is_empty()).then_some(detail),
        kind,
        range,
        selection_range,
        children: (!children.is_empty()).then_some(children),
        tags: None,
        deprecated: None,
    }
}

#[expect(deprecated, reason = "the field has no default")]
fn flatten(log: &Snapshot, symbols: Vec<DocumentSymbol>, container: Option<&str>, flat: &mut Vec<SymbolInformation>) {
    for symbol in symbols {
        flat.push(SymbolInformation {
            name: symbol.detail.map_or(symbol.name.clone(), |detail| format!("{} ({detail})", symbol.name)),
            kind: symbol.kind,
            location: Location::new(log.uri.clone(), symbol.range),
            container_name: container.map(String::from),
            tags: None,
            deprecated: None,
        });
        flatten(log, symbol.children.unwrap_or_default(), Some(&symbol.name), flat);
    }
}

/// For a file on disk the start of the line has to do: its end is not worth a read.
fn line_end(log: &Snapshot, line: u32) -> Position {
    let Text::Sent(rope) = &log.text else { return Position::new(line, 0) };
    Position::new(line, rope.get_line(line as usize).map_or(0, |text| log.encoding.line_width(text)))
}

fn union(a: Range, b: Range) -> Range {
    Range::new(a.start.min(b.start), a.end.max(b.end))
}
