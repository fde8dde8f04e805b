//! Analyses a log and shows it in every way.

use std::sync::Arc;

use buildlog_lsp::catalogue::Catalogue;
use buildlog_lsp::engine;
use buildlog_lsp::present::digest::digest;
use buildlog_lsp::present::hint::NoBuildFiles;
use buildlog_lsp::present::report::{Report, github, json, markdown, text};

#[path = "../../support/invariants.rs"]
mod invariants;

pub fn present(catalogue: &Arc<Catalogue>, log: &[u8]) {
    let analysis = &engine::analyze(catalogue, log);
    invariants::assert_sound(analysis, log);

    let report = Report { name: "log", analysis, build_files: &NoBuildFiles, locate: &|_, _| None, mask_secrets: true };
    text::write(&mut Vec::new(), &report, true).unwrap();
    let mut plain = format!("{}{}", markdown::render(&report), digest(analysis, log).unwrap()).into_bytes();
    json::write(&mut plain, &report).unwrap();
    github::write(&mut plain, &report).unwrap();
    assert!(!plain.contains(&0x1b), "an escape code got through");
}
