//! Finds lines and blocks of any length that stand several times in a row.

use std::ops::Range;

/// Remembers where each shape last stood. Collisions only cost a comparison.
const TABLE_BITS: u32 = 16;
/// A fold must hide at least this many lines to be worth a row of its own.
const FEWEST_REPEATED_LINES: usize = 3;
/// The comparisons allowed for each line, which keeps any input linear.
const BUDGET_PER_LINE: usize = 16;

pub struct Repeat {
    /// The lines that repeat earlier ones: all but the first block.
    pub lines: Range<usize>,
    pub period: usize,
}

pub fn repeats(shapes: &[u32]) -> Vec<Repeat> {
    let bits = TABLE_BITS.min(shapes.len().max(2).ilog2() + 4);
    let slot = |hash: u32| (hash.wrapping_mul(0x9e37_79b1) >> (32 - bits)) as usize;
    let mut latest = vec![0_u32; 1 << bits];
    let mut repeats: Vec<Repeat> = Vec::new();
    let mut budget = shapes.len() * BUDGET_PER_LINE;
    // Lines before this are folded already, or were compared with this period.
    let (mut folded, mut tried) = (0, (0, 0));
    for (line, window) in shapes.windows(3).enumerate() {
        // Three lines together are rarely twice in one block, so their last place gives the block's length.
        let hash = window[0] ^ window[1].rotate_left(11) ^ window[2].rotate_left(22);
        let previous = std::mem::replace(&mut latest[slot(hash)], line as u32 + 1) as usize;
        let period = line + 1 - previous;
        if previous == 0 || line < folded || (period == tried.0 && line < tried.1) {
            continue;
        }
        let is_repeated = |line: &usize| shapes[*line] == shapes[*line - period];
        let end = line + (line..shapes.len()).take(budget).take_while(is_repeated).count();
        let start = line - (period..line).rev().take(budget).take_while(is_repeated).count();
        budget = budget.saturating_sub(end - start);
        tried = (period, end);
        let lines = start..end - (end - start) % period;
        if lines.len() >= FEWEST_REPEATED_LINES.max(period) {
            folded = lines.end;
            repeats.push(Repeat { lines, period });
        }
    }
    repeats
}
