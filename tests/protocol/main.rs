//! Drives the real binary over LSP.

#[path = "../support/lsp_client.rs"]
mod lsp_client;

mod commands;
mod diagnostics;
mod editor;
mod edits;
mod files;
mod hover;
mod life_cycle;
mod links;
mod site_rules;
mod views;
