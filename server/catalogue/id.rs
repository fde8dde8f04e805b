//! Places in a catalogue. Their order is that of precedence: a lower one wins a line.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RuleId(pub u16);

impl RuleId {
    /// Ids leave room for a flag and some special values in the two bytes that are kept for each line.
    pub const LIMIT: usize = 30_000;
}

/// One of a rule's patterns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PatternId {
    pub rule: RuleId,
    pub alternative: u16,
}
