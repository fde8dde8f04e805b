//! Commands that a log shows: a compiler's arguments by kind, and the command that failed, ready to run again.

mod failing;
mod group;
mod script;

pub use failing::{command_at, echoed, failing};
pub use group::{Grouped, group};

/// Gives a raw line of the log by its number. Calls come mostly in rising order.
pub type ReadLine<'a> = dyn FnMut(u32) -> Option<String> + 'a;
