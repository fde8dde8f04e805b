//! Turns a finished analysis into words. Nothing here does I/O of its own or knows LSP.

mod exit;
mod filter;
pub mod hint;
mod template;
