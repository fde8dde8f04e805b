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
        let (earlier, later) = (&shapes[..shapes.len() - period], &shapes[period..]);
        // A whole block around this line reaches half its length up or down, which a few lines there can rule out.
        let (here, reach) = (line - period, (period - 1) / 2);
        let probe = |places: Range<usize>| later.get(places.clone()).is_some_and(|lines| *lines == earlier[places]);
        let width = reach.min(8);
        let goes_down = probe(here + reach - width..here + reach);
        if !(goes_down || here >= reach && probe(here - reach..here - reach + width)) {
            continue;
        }
        let end = line + common_start(&earlier[here..], &later[here..], budget);
        let start = line - common_end(&earlier[..here], &later[..here], budget);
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

/// Long runs are compared this many lines at a time.
const STRIDE: usize = 16;

fn common_start(a: &[u32], b: &[u32], most: usize) -> usize {
    let strides = a.as_chunks::<STRIDE>().0.iter().zip(b.as_chunks().0).take(most / STRIDE);
    let same = strides.take_while(|(a, b)| a == b).count() * STRIDE;
    same + a[same..].iter().zip(&b[same..]).take(most - same).take_while(|(a, b)| a == b).count()
}

fn common_end(a: &[u32], b: &[u32], most: usize) -> usize {
    let strides = a.as_rchunks::<STRIDE>().1.iter().rev().zip(b.as_rchunks().1.iter().rev()).take(most / STRIDE);
    let same = strides.take_while(|(a, b)| a == b).count() * STRIDE;
    let (a, b) = (&a[..a.len() - same], &b[..b.len() - same]);
    same + a.iter().rev().zip(b.iter().rev()).take(most - same).take_while(|(a, b)| a == b).count()
}
