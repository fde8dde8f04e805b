//! Pairs of neighbouring bytes that every match of a pattern holds.
//!
//! Many patterns share a literal such as "error". Their other words, and the case of each, rule most of them out
//! before they are compiled or run.

use std::collections::BTreeSet;

use regex_syntax::hir::{Hir, HirKind};
use serde::{Deserialize, Serialize};

const KEPT: usize = 16;
const SLOTS: usize = 1024;

/// The hashes of the rarest pairs. Zero stands for no pair.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Pairs([u16; KEPT]);

impl Pairs {
    pub fn required_by(hir: &Hir) -> Self {
        let mut pairs = Vec::from_iter(required(hir));
        pairs.sort_by_key(|pair| pair.iter().filter(|byte| b" ./-etinsaorlc".contains(byte)).count());
        Self(std::array::from_fn(|index| pairs.get(index).map_or(0, |pair| hash(pair[0], pair[1]))))
    }
}

/// The pairs that a text may hold.
pub struct Seen([bool; SLOTS]);

impl Seen {
    pub fn of(text: &[u8]) -> Self {
        let mut seen = [false; SLOTS];
        seen[0] = true;
        text.windows(2).for_each(|pair| seen[usize::from(hash(pair[0], pair[1]))] = true);
        Self(seen)
    }

    pub fn has(&self, pairs: &Pairs) -> bool {
        pairs.0.iter().fold(true, |all, hash| all & self.0[usize::from(*hash) % SLOTS])
    }
}

fn hash(first: u8, second: u8) -> u16 {
    u16::from_le_bytes([first, second]).wrapping_mul(0x9e37) >> (16 - SLOTS.ilog2())
}

/// Pairs with a digit are left out: what is found for a line must hold for the same line with other digits.
fn required(hir: &Hir) -> BTreeSet<[u8; 2]> {
    match hir.kind() {
        HirKind::Literal(literal) => {
            let pairs = literal.0.windows(2).map(|pair| [pair[0], pair[1]]);
            pairs.filter(|pair| !pair.iter().any(u8::is_ascii_digit)).collect()
        }
        HirKind::Repetition(repetition) if repetition.min == 0 => BTreeSet::new(),
        HirKind::Alternation(branches) => branches.iter().map(required).reduce(|a, b| &a & &b).unwrap_or_default(),
        kind => kind.subs().iter().flat_map(required).collect(),
    }
}
