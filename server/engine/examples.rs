//! Runs the examples that stand with each rule.

use std::sync::Arc;

use super::memo::Memos;
use super::scan::scan;
use super::structure::Structure;
use crate::catalogue::{Catalogue, Mistake, Role, Rule, RuleFile};

/// Compiles the patterns of `file`, which is part of `catalogue`, and checks each rule against its examples.
pub fn check_examples(catalogue: &Arc<Catalogue>, file: &RuleFile) -> Vec<Mistake> {
    let mut mistakes = Vec::new();
    for (line, rule) in &file.rules {
        let mut report =
            |message: String| mistakes.push(Mistake { line: *line, message: format!("{}: {message}", rule.id) });
        for error in rule.patterns().filter_map(|pattern| pattern.fault()) {
            report(error.to_owned());
        }
        for (examples, should_match) in [(&rule.matches, true), (&rule.rejects, false)] {
            for example in examples {
                let winners = winners(catalogue, example, rule);
                if winners.contains(&rule.id) != should_match {
                    let fault = if should_match { "does not win" } else { "must not match" };
                    report(format!("{fault} {example:?} (matched by: {})", winners.join(", ")));
                }
            }
        }
    }
    mistakes
}

/// The ids of the rules that take a line or a message of `example`.
fn winners(catalogue: &Catalogue, example: &str, tested: &Rule) -> Vec<String> {
    let chunk = Arc::new(scan(catalogue, &Memos::default(), format!("{example}\n").as_bytes()));
    let mut structure = Structure::default();
    structure.extend(catalogue, [Arc::clone(&chunk)]);
    if tested.declared_role == Some(Role::Guess) {
        structure.guess(catalogue, chunk.records.len() as u32, 0);
    }
    structure.end(catalogue);

    let on_lines = (0..chunk.records.len() as u32).filter_map(|line| structure.table.rule(line));
    let markers = chunk.markers.iter().map(|marker| marker.pattern.rule);
    let on_messages = structure.findings.list.iter().flat_map(|finding| finding.message.rules(catalogue));
    let mut ids: Vec<String> =
        on_lines.chain(markers).map(|id| &catalogue[id]).chain(on_messages).map(|rule| rule.id.clone()).collect();
    ids.sort();
    ids.dedup();
    ids
}
