//! Hashes under which lines that say the same thing are equal.

const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

fn mix(hash: u64, value: u64) -> u64 {
    (hash.rotate_left(23) ^ value).wrapping_mul(MULTIPLIER)
}

/// Equal for lines that differ only in numbers, addresses and paths. 0 for a blank line.
pub fn shape(text: &[u8]) -> u32 {
    let mut hash = 0;
    for word in text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()) {
        let mut word_hash = 1;
        if !word.iter().any(|byte| matches!(byte, b'/' | b'\\')) {
            for part in word.split(|byte| byte.is_ascii_punctuation()) {
                if !part.iter().any(u8::is_ascii_digit) {
                    word_hash = part.iter().fold(word_hash, |hash: u64, byte| hash.rotate_left(7) ^ u64::from(*byte));
                }
            }
        }
        hash = mix(hash, word_hash);
    }
    (hash >> 32) as u32
}

/// Continues `hash` with a line of a message. Free-standing numbers and addresses do not count, but paths and names
/// such as `test_2` do: they tell problems apart.
pub fn identity(mut hash: u64, text: &[u8]) -> u64 {
    for word in text.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_' && byte.is_ascii()) {
        if word.first().is_some_and(|first| !first.is_ascii_digit()) {
            hash =
                mix(hash, word.iter().fold(0, |hash: u64, byte| hash.wrapping_mul(131).wrapping_add(u64::from(*byte))));
        }
    }
    hash
}
