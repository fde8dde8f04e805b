//! Finds which of thousands of literals stand in a text, ignoring ASCII case.
//!
//! An Aho-Corasick automaton for this many literals takes longer to build than a small log may take in all, and waits
//! for a table look-up at each byte. Hashing a few bytes at every second or fourth position needs next to no set-up,
//! and its look-ups do not wait for each other.

/// Eight bytes are read at a time.
const WORD: usize = 8;
/// Folds ASCII case. It also merges some other bytes, which the final comparison tells apart.
const CASE_BITS: u64 = 0x2020_2020_2020_2020;

pub struct LiteralSet<T> {
    /// All the literals, in lower case.
    bytes: Vec<u8>,
    tiny: Sieve<T, 4, 1>,
    short: Sieve<T, 4, 2>,
    long: Sieve<T, 7, 4>,
}

impl<T: Copy> LiteralSet<T> {
    /// Each literal is in lower case and has four bytes or more.
    pub fn new(literals: &[(&[u8], T)]) -> Self {
        let mut bytes = Vec::new();
        let long = Sieve::new(literals, usize::MAX, &mut bytes);
        let short = Sieve::new(literals, Sieve::<T, 7, 4>::SHORTEST, &mut bytes);
        let tiny = Sieve::new(literals, Sieve::<T, 4, 2>::SHORTEST, &mut bytes);
        Self { bytes, tiny, short, long }
    }

    /// Calls `found` with the start and the value of each literal in `text`, in no particular order.
    pub fn find(&self, text: &[u8], mut found: impl FnMut(usize, T)) {
        self.tiny.find(&self.bytes, text, &mut found);
        self.short.find(&self.bytes, text, &mut found);
        self.long.find(&self.bytes, text, &mut found);
    }
}

/// Looks at `GRAM` bytes at every `STRIDE`th position. Each literal is filed under `STRIDE` neighbouring pieces, so
/// that one of them is seen wherever it stands.
struct Sieve<T, const GRAM: usize, const STRIDE: usize> {
    /// For each hash, 1 + the index of its first entry, or 0.
    slots: Vec<u32>,
    /// Whether a hash of more bits has any entry. It is small enough for the fastest cache.
    filter: Box<[u8; FILTER_BITS / 8]>,
    entries: Vec<Entry<T>>,
}

const FILTER_BITS: usize = 1 << 17;

struct Entry<T> {
    gram: u64,
    start: u32,
    length: u16,
    /// Where the gram stands in the literal.
    offset: u16,
    next: u32,
    value: T,
}

impl<T: Copy, const GRAM: usize, const STRIDE: usize> Sieve<T, GRAM, STRIDE> {
    const SHORTEST: usize = GRAM + STRIDE - 1;

    fn new(literals: &[(&[u8], T)], too_long: usize, bytes: &mut Vec<u8>) -> Self {
        let literals = literals.iter().filter(|(literal, _)| (Self::SHORTEST..too_long).contains(&literal.len()));
        let count = literals.clone().count() * STRIDE;
        let slots = vec![0; count.next_power_of_two()];
        let mut sieve = Self { slots, filter: Box::new([0; _]), entries: Vec::with_capacity(count) };
        for (literal, value) in literals {
            let literal = &literal[..literal.len().min(usize::from(u16::MAX))];
            let (start, length) = (bytes.len() as u32, literal.len() as u16);
            bytes.extend_from_slice(literal);
            let rarest = rarest_window(literal, Self::SHORTEST);
            for offset in rarest..rarest + STRIDE {
                let gram = Self::gram(padded(&literal[offset..]));
                let hash = hash(gram);
                sieve.filter[hash / 8] |= 1 << (hash % 8);
                let slot = hash & (sieve.slots.len() - 1);
                let next = std::mem::replace(&mut sieve.slots[slot], sieve.entries.len() as u32 + 1);
                sieve.entries.push(Entry { gram, start, length, offset: offset as u16, next, value: *value });
            }
        }
        sieve
    }

    fn gram(word: [u8; WORD]) -> u64 {
        (u64::from_le_bytes(word) | CASE_BITS) << (8 * (WORD - GRAM))
    }

    fn find(&self, bytes: &[u8], text: &[u8], found: &mut impl FnMut(usize, T)) {
        if self.entries.is_empty() {
            return;
        }
        let mut position = 0;
        while position < text.len() {
            // A batch is tested without a branch, since hits are too frequent to be predicted.
            let mut hits = match text[position..].first_chunk::<{ 64 + WORD }>() {
                Some(batch) => self.test(batch),
                None => self.test(&padded(&text[position..])),
            };
            while hits != 0 {
                self.confirm(bytes, text, position + hits.trailing_zeros() as usize, found);
                hits &= hits - 1;
            }
            position += 64;
        }
    }

    fn test(&self, batch: &[u8; 64 + WORD]) -> u64 {
        (0..64 / STRIDE).map(|index| index * STRIDE).fold(0, |hits, offset| {
            let hash = hash(Self::gram(padded(&batch[offset..offset + WORD])));
            hits | (u64::from(self.filter[hash / 8] >> (hash % 8) & 1) << offset)
        })
    }

    fn confirm(&self, bytes: &[u8], text: &[u8], position: usize, found: &mut impl FnMut(usize, T)) {
        let gram = Self::gram(padded(text.get(position..).unwrap_or_default()));
        let mut next = self.slots[hash(gram) & (self.slots.len() - 1)];
        while let Some(entry) = self.entries.get((next as usize).wrapping_sub(1)) {
            next = entry.next;
            if entry.gram == gram
                && let Some(start) = position.checked_sub(usize::from(entry.offset))
                && let Some(candidate) = text.get(start..start + usize::from(entry.length))
                && candidate.iter().zip(&bytes[entry.start as usize..]).all(|(a, b)| a.to_ascii_lowercase() == *b)
            {
                found(start, entry.value);
            }
        }
    }
}

fn hash(gram: u64) -> usize {
    ((gram >> 8).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - FILTER_BITS.ilog2())) as usize
}

/// The first bytes of `text`, with zeros for those that it lacks.
#[inline(always)]
pub fn padded<const LENGTH: usize>(text: &[u8]) -> [u8; LENGTH] {
    text.first_chunk().copied().unwrap_or_else(|| {
        let mut word = [0; LENGTH];
        word[..text.len()].copy_from_slice(text);
        word
    })
}

/// Where the `length` bytes of `literal` start that are least likely to stand in other text.
fn rarest_window(literal: &[u8], length: usize) -> usize {
    let commonness = |byte: &u8| match byte {
        b' ' | b'e' | b't' | b'i' | b'n' | b's' | b'/' => 3_u32,
        b'a' | b'o' | b'r' | b'l' | b'c' | b'd' | b'-' | b'=' | b'.' => 2,
        b'a'..=b'z' | b'0'..=b'9' => 1,
        _ => 0,
    };
    let windows = literal.windows(length).take(24).enumerate();
    windows.min_by_key(|(_, window)| window.iter().map(commonness).sum::<u32>()).map_or(0, |(start, _)| start)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::LiteralSet;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn finds_what_a_plain_search_finds(
            literals in prop::collection::vec(prop::collection::vec(prop::sample::select(&b"ab"[..]), 4..13), 1..30),
            text in prop::collection::vec(prop::sample::select(&b"aAbB"[..]), 0..300),
        ) {
            let numbered: Vec<_> = literals.iter().map(Vec::as_slice).zip(0..).collect();
            let mut found = Vec::new();
            LiteralSet::new(&numbered).find(&text, |start, number| found.push((start, number)));
            found.sort_unstable();

            let lower = text.to_ascii_lowercase();
            let mut expected = Vec::new();
            for start in 0..text.len() {
                let here = numbered.iter().filter(|(literal, _)| lower[start..].starts_with(literal));
                expected.extend(here.map(|(_, number)| (start, *number)));
            }
            prop_assert_eq!(found, expected);
        }
    }
}
