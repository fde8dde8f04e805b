//! One module a feature. Each turns a snapshot into LSP values and changes nothing.

pub mod actions;
pub mod colors;
pub mod diagnostics;
pub mod digest;
pub mod folds;
pub mod gaps;
pub mod hover;
pub mod links;
mod mentions;
pub mod outline;
pub mod summary;
pub mod tokens;
mod visible;

/// How much of a line is searched for colours, words and paths. Editors draw little more.
const MAX_LINE_BYTES: usize = 10_000;

/// Compiles one of the patterns that are written in these modules.
fn pattern(source: &str) -> regex::Regex {
    regex::Regex::new(source).expect("a valid pattern")
}
