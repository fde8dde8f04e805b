//! From bytes to an [`Analysis`]. The engine does no I/O, knows no LSP type and cannot fail.
//!
//! Data moves one way: [`clean`], `scan`, `structure`, `diagnose`, `fold`. docs/architecture.md has the map.

mod analysis;
mod analyzer;
mod baseline;
mod chunk;
pub mod clean;
mod diagnose;
mod examples;
mod fold;
mod memo;
mod message;
mod parallel;
mod scan;
mod shape;
mod structure;
mod text;

pub use analysis::{Analysis, Column, Gap, Outcome, Problem, Source, Step};
pub use analyzer::{Analyzer, BLOCK_SIZE, analyze};
pub use baseline::{Baseline, VersionChange};
pub use examples::check_examples;
pub use fold::Fold;
pub use message::Message;
pub use parallel::map_all;
pub use text::one_line;
