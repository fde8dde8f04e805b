//! Hashes under which lines that say the same thing are equal.

use crate::catalogue::padded;

const BLOCK: usize = 64;

fn mix(hash: u64, value: u64) -> u64 {
    (hash.rotate_left(23) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Equal for lines that differ only in numbers, addresses and paths. 0 for a line without words.
///
/// The line is the first `length` bytes of `text`. Any bytes after it only save copying.
pub fn shape(text: &[u8], length: usize) -> u32 {
    let mut hash = 0;
    let mut start = 0;
    while start < length {
        let masks = Masks::of(&padded(&text[start..]));
        // A block ends between words. A word that fills it is a path or the like, and is skipped.
        let taken =
            if length - start <= BLOCK { length - start } else { BLOCK - masks.visible.leading_ones() as usize };
        if taken == 0 {
            start += memchr::memchr2(b' ', b'\t', &text[start..length]).unwrap_or(length);
            continue;
        }
        let Masks { visible, letters, digits, slashes } = masks.first(taken);
        let mut kept = letters & !spread(slashes, visible) & !spread(digits, letters | digits);
        // Each word counts by its first eight bytes and its length.
        while kept != 0 {
            let offset = kept.trailing_zeros();
            let run = (kept >> offset).trailing_ones();
            let word = u64::from_le_bytes(padded(&text[start + offset as usize..])) << (64 - 8 * run.min(8));
            hash = mix(hash, word ^ u64::from(run));
            kept &= kept.wrapping_add(1 << offset);
        }
        start += taken;
    }
    (hash >> 32) as u32
}

/// Continues `hash` with a line of a message. Numbers and addresses do not count, but paths and names such as
/// `test_2` do: they tell problems apart.
pub fn identity(mut hash: u64, text: &[u8]) -> u64 {
    for word in text.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_' && byte.is_ascii()) {
        if word.first().is_some_and(|first| !first.is_ascii_digit()) {
            hash =
                mix(hash, word.iter().fold(0, |hash: u64, byte| hash.wrapping_mul(131).wrapping_add(u64::from(*byte))));
        }
    }
    hash
}

/// One bit for each byte of a block, which lets whole words be masked without a branch for each byte.
struct Masks {
    visible: u64,
    letters: u64,
    digits: u64,
    slashes: u64,
}

impl Masks {
    fn of(block: &[u8; BLOCK]) -> Self {
        let mut classes = [0_u8; BLOCK];
        for (class, byte) in classes.iter_mut().zip(block) {
            let is_letter = ((byte | 0x20).wrapping_sub(b'a') < 26) | (*byte >= 0x80);
            let is_slash = (*byte == b'/') | (*byte == b'\\');
            *class = u8::from(*byte > b' ')
                | (u8::from(is_letter) << 1)
                | (u8::from(byte.wrapping_sub(b'0') < 10) << 2)
                | (u8::from(is_slash) << 3);
        }
        // The multiplication gathers the lowest bit of eight bytes into the top one.
        let mask = |bit: u32| {
            classes.as_chunks().0.iter().enumerate().fold(0, |mask, (index, word)| {
                let bits = (u64::from_le_bytes(*word) >> bit) & 0x0101_0101_0101_0101;
                mask | (bits.wrapping_mul(0x0102_0408_1020_4080) >> 56 << (8 * index))
            })
        };
        Self { visible: mask(0), letters: mask(1), digits: mask(2), slashes: mask(3) }
    }

    fn first(self, length: usize) -> Self {
        let kept = u64::MAX >> (BLOCK - length);
        let Self { visible, letters, digits, slashes } = self;
        Self { visible: visible & kept, letters: letters & kept, digits: digits & kept, slashes: slashes & kept }
    }
}

/// The runs of bits in `runs` that hold one of `seeds`. An addition carries a seed to the end of its run.
fn spread(seeds: u64, runs: u64) -> u64 {
    let upwards = |seeds: u64, runs: u64| ((runs.wrapping_add(seeds) ^ runs) | seeds) & runs;
    upwards(seeds, runs) | upwards(seeds.reverse_bits(), runs.reverse_bits()).reverse_bits()
}

#[cfg(test)]
mod tests {
    fn shape(line: &str) -> u32 {
        super::shape(line.as_bytes(), line.len())
    }

    #[test]
    fn numbers_addresses_and_paths_do_not_count() {
        let long_path = "/opt".repeat(40);
        assert_eq!(shape("copied 3 files to /a/b at 0x7ffe10"), shape("copied 12345 files to c:\\d at 0xdead"));
        assert_eq!(shape("commit ab12cd in /x is clean"), shape(&format!("commit 99ff in {long_path} is clean")));
    }

    #[test]
    fn words_count_wherever_they_stand() {
        let lead = "word ".repeat(30);
        assert_ne!(shape("copied 3 files"), shape("moved 3 files"));
        assert_ne!(shape(&format!("{lead} passed")), shape(&format!("{lead} failed")));
    }
}
