//! Turns a finished analysis into words. Nothing here does I/O of its own or knows LSP.

pub mod command;
pub mod digest;
mod exit;
mod filter;
pub mod hint;
pub mod markdown;
pub mod report;
pub mod secrets;
mod template;
pub mod text;
pub mod verdict;
