//! Any bytes as a log.

#![no_main]

mod present;

libfuzzer_sys::fuzz_target!(|log: &[u8]| present::present(&buildlog_lsp::catalogue::Catalogue::builtin(), log));
