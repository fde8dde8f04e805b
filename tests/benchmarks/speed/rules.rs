//! What twice as many rules cost.

use std::sync::Arc;
use std::time::Instant;

use buildlog_lsp::catalogue::{Catalogue, Pattern, Rule, RuleFile};
use buildlog_lsp::engine::analyze;
use regex::Regex;

use crate::process::percentile;
use crate::{Result, heading, milliseconds};

pub fn measure(joined: &[u8]) -> Result<()> {
    let word = Regex::new(r"(?:^|[ ^(|])([A-Za-z]{3,})")?;
    // A copy reads like its original but for its last word, so the index often cannot tell them apart.
    let altered = |pattern: &Pattern| {
        let source = pattern.as_str();
        let end = word
            .captures_iter(source)
            .last()
            .and_then(|found| found.get(1))
            .map_or(source.len(), |last| last.end() - 1);
        Pattern::new(&format!("{}zq{}", &source[..end], &source[end..]))
    };
    let mut copies = RuleFile::default();
    for rule in Catalogue::builtin().rules() {
        let pattern = rule.pattern.iter().map(altered).collect::<std::result::Result<_, _>>()?;
        copies.rules.push((0, Rule { id: format!("{}-copy", rule.id), pattern, ..rule.clone() }));
    }

    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..9 {
        for (times, site) in times.iter_mut().zip([Vec::new(), vec![copies.clone()]]) {
            let catalogue = Arc::new(Catalogue::build(None, site).0);
            let start = Instant::now();
            analyze(&catalogue, joined).folds();
            times.push(start.elapsed().as_secs_f64());
        }
    }
    let [single, double] = times.map(|times| percentile(times, 50));
    heading(&["Rules", "Analysis of the joined logs"]);
    println!("| {} | {} |", copies.rules.len(), milliseconds(single));
    println!("| {} | {} ({:+.0}%) |", copies.rules.len() * 2, milliseconds(double), (double / single - 1.0) * 100.0);
    Ok(())
}
