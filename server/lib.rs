//! Reads a build log and says whether it failed, the line that says why, and how to fix it.
//!
//! Each module knows only those before it: [`catalogue`], [`engine`], [`present`], then the modules that do I/O.
//! docs/architecture.md has the map and the invariants.

pub mod catalogue;
pub mod cli;
pub mod config;
pub mod engine;
pub mod input;
pub mod lsp;
pub mod present;
pub mod workspace;
