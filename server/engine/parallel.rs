//! Work on many messages, which is mostly running patterns.

use rayon::prelude::*;

/// Fewer items than this are not worth waking other threads.
const FEW: usize = 100;

/// `work` for each of `items`, in order.
pub fn map_all<'a, T: Sync, R: Send>(items: &'a [T], work: impl Fn(&'a T) -> R + Sync + Send) -> Vec<R> {
    if items.len() < FEW { items.iter().map(work).collect() } else { items.par_iter().map(work).collect() }
}
