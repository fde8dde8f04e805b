//! Finds which of thousands of literals stand in a text.
//!
//! An Aho-Corasick automaton for this many literals takes longer to build than a small log may take in all, and waits
//! for a table look-up at each byte. Hashing a few bytes at every second or fourth position needs next to no set-up,
//! and its look-ups do not wait for each other.

use super::literal::{Literal, SIEVES, padded};

/// Positions are tested this many at a time and without a branch, since hits are too frequent to be predicted.
const BATCH: usize = 64;
const WORD: usize = 8;

pub struct LiteralSet<T> {
    tiny: Sieve<T, 0, { 1 << 10 }>,
    short: Sieve<T, 1, { 1 << 12 }>,
    long: Sieve<T, 2, { 1 << 13 }>,
}

impl<T: Copy> LiteralSet<T> {
    pub fn new() -> Self {
        Self { tiny: Sieve::new(), short: Sieve::new(), long: Sieve::new() }
    }

    pub fn insert(&mut self, literal: Literal, value: T) {
        match literal.sieve {
            0 => self.tiny.insert(literal, value),
            1 => self.short.insert(literal, value),
            _ => self.long.insert(literal, value),
        }
    }

    /// Calls `found` with a position inside each literal in the folded `text`, in order, and the literal's value.
    pub fn find(&self, text: &[u8], mut found: impl FnMut(usize, T)) {
        for start in (0..text.len()).step_by(BATCH) {
            let copy;
            let batch = match text[start..].first_chunk() {
                Some(batch) => batch,
                None => (copy = padded(&text[start..]), &copy).1,
            };
            let (tiny, short, long) = (self.tiny.test(batch), self.short.test(batch), self.long.test(batch));
            let mut hits = tiny | short | long;
            while hits != 0 {
                let offset = hits.trailing_zeros();
                let (position, word) = (start + offset as usize, word_at(batch, offset as usize));
                if tiny >> offset & 1 != 0 {
                    self.tiny.confirm(word, text, position, &mut found);
                }
                if short >> offset & 1 != 0 {
                    self.short.confirm(word, text, position, &mut found);
                }
                if long >> offset & 1 != 0 {
                    self.long.confirm(word, text, position, &mut found);
                }
                hits &= hits - 1;
            }
        }
    }
}

/// Looks at `GRAM` bytes at every `STRIDE`th position. Each literal is filed under `STRIDE` neighbouring pieces, so
/// that one of them is seen wherever it stands.
struct Sieve<T, const KIND: usize, const SIZE: usize> {
    /// A bit for each hash that has an entry.
    filter: Box<[u64; SIZE]>,
    /// For each sixteen hashes, 1 + the index of their last entry.
    slots: Vec<u32>,
    entries: Vec<Entry<T>>,
}

struct Entry<T> {
    bytes: [u8; 16],
    length: u8,
    /// Where the piece stands in the literal.
    offset: u8,
    previous: u32,
    value: T,
}

impl<T: Copy, const KIND: usize, const SIZE: usize> Sieve<T, KIND, SIZE> {
    const GRAM: usize = SIEVES[KIND].0;
    const STRIDE: usize = SIEVES[KIND].1;

    fn new() -> Self {
        Self { filter: Box::new([0; SIZE]), slots: vec![0; SIZE * 4], entries: Vec::new() }
    }

    fn insert(&mut self, Literal { bytes, length, part, .. }: Literal, value: T) {
        for offset in (part..).take(Self::STRIDE) {
            let hash = Self::hash(word_at(&bytes, offset.into()));
            self.filter[hash / 64] |= 1 << (hash % 64);
            let previous = std::mem::replace(&mut self.slots[hash / 16], self.entries.len() as u32 + 1);
            self.entries.push(Entry { bytes, length, offset, previous, value });
        }
    }

    /// The shifted multiplier discards the bytes after the first `GRAM`.
    fn hash(word: u64) -> usize {
        (word.wrapping_mul(0x9e37_79b9_7f4a_7c15 << (8 * (WORD - Self::GRAM))) >> (64 - (SIZE * 64).ilog2())) as usize
    }

    /// One bit for each position of the batch where a literal may stand.
    #[inline(always)]
    fn test(&self, batch: &[u8; BATCH + WORD]) -> u64 {
        let is_hit = |offset| {
            let hash = Self::hash(word_at(batch, offset));
            self.filter[hash / 64] >> (hash % 64) & 1
        };
        (0..BATCH / Self::STRIDE).rev().fold(0, |hits, index| (hits << Self::STRIDE) + is_hit(index * Self::STRIDE))
    }

    #[inline(always)]
    fn confirm(&self, word: u64, text: &[u8], position: usize, found: &mut impl FnMut(usize, T)) {
        let mut next = self.slots[Self::hash(word) / 16];
        while let Some(entry) = self.entries.get((next as usize).wrapping_sub(1)) {
            next = entry.previous;
            let Some(start) = position.checked_sub(usize::from(entry.offset)) else { continue };
            let difference = u128::from_le_bytes(padded(&text[start..])) ^ u128::from_le_bytes(entry.bytes);
            if difference.trailing_zeros() / 8 >= u32::from(entry.length) {
                found(position, entry.value);
            }
        }
    }
}

#[inline(always)]
fn word_at(text: &[u8], offset: usize) -> u64 {
    u64::from_le_bytes(padded(&text[offset..]))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::{Literal, LiteralSet};

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn finds_what_a_plain_search_finds(
            literals in prop::collection::vec("[ab]{4,16}", 1..30),
            text in "[ab]{0,300}",
        ) {
            let mut set = LiteralSet::new();
            for (number, literal) in literals.iter().enumerate() {
                set.insert(Literal::rarest_part(literal.as_bytes()).unwrap().0, number);
            }
            let mut counts = vec![0; literals.len()];
            set.find(text.as_bytes(), |_, number| counts[number] += 1);

            for (literal, count) in literals.iter().zip(counts) {
                prop_assert_eq!(count, (0..text.len()).filter(|start| text[*start..].starts_with(literal)).count());
            }
        }
    }
}
