//! Any text as a rule file, which is then run on its own examples.

#![no_main]

mod present;

use std::sync::Arc;

use buildlog_lsp::catalogue::{Catalogue, RuleFile};
use buildlog_lsp::{config, engine};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (file, _) = RuleFile::parse(text);
    // Without the built-in rules, which would take most of each run to decode.
    let catalogue = Arc::new(Catalogue::build(Some(Vec::new()), vec![file.clone()]).0);
    engine::check_examples(&catalogue, &file);
    let examples: Vec<&str> = file.rules.iter().flat_map(|(_, rule)| &rule.matches).map(String::as_str).collect();
    present::present(&catalogue, examples.join("\n").as_bytes());
    _ = config::with_silenced(text, "site/rule");
});
