//! A piece of text that a pattern requires, and a guess at what looking for it costs.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// In folded text these stand around each line, so that a literal can include `^` and `$`.
pub const LINE_START: u8 = 2;
pub const LINE_END: u8 = b'\n';

/// For each sieve, how many bytes it hashes, and at every how manieth position.
pub const SIEVES: [(usize, usize); 3] = [(3, 2), (5, 2), (8, 4)];

/// Running a pattern costs about as much as ruling out this many literals.
const PATTERN_COST: f32 = 20.0;
/// Each literal also costs a little at start-up.
const START_UP_COST: f32 = 1e-6;

/// What build logs are full of.
const COMMON_WORDS: &str = "[info] [error] [warn] [debug] https:// http:// errors warning failures failed tests \
    passed skipped building installing downloading using running checking compiling setting starting reading \
    include package version object remote home from with file java time command function found make linux python \
    source target config module /usr/ /opt/ /bin/ lib src org com gcc for the and not run ing tion";

/// Literals are sought in folded text, where letters are small and every digit is 0.
pub fn fold(byte: u8) -> u8 {
    if byte.is_ascii_digit() { b'0' } else { byte.to_ascii_lowercase() }
}

/// Some bytes of folded text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Literal {
    /// Padded with zeros.
    pub bytes: [u8; Self::LONGEST],
    pub length: u8,
    /// Which of [`SIEVES`] looks for it.
    pub sieve: u8,
    /// Where the part that the sieve hashes starts.
    pub part: u8,
}

impl Literal {
    const LONGEST: usize = 16;

    /// The part of `text` that is cheapest to look for, and the cost of that for each byte of a log. None if the
    /// text is too short for any sieve.
    pub fn rarest_part(text: &[u8]) -> Option<(Self, f32)> {
        let bits = surprises(text);
        let frequency = |range: Range<usize>| (-bits[range].iter().sum::<f32>()).exp2();
        let length = text.len().min(Self::LONGEST);
        let cheapest = |a: &(f32, usize), b: &(f32, usize)| a.0.total_cmp(&b.0);
        let (matches, start) =
            (0..=text.len() - length).map(|start| (frequency(start..start + length), start)).min_by(cheapest)?;

        let mut literal = Self { bytes: [0; Self::LONGEST], length: length as u8, sieve: 0, part: 0 };
        literal.bytes[..length].copy_from_slice(&text[start..start + length]);
        let mut stops = f32::INFINITY;
        for (sieve, (gram, stride)) in (0..).zip(SIEVES) {
            for part in 0..(length + 2).saturating_sub(gram + stride) {
                let pieces = (start + part..).take(stride).map(|first| frequency(first..first + gram));
                let cost = pieces.sum::<f32>() / stride as f32;
                if cost < stops {
                    (stops, literal.sieve, literal.part) = (cost, sieve, part as u8);
                }
            }
        }
        stops.is_finite().then_some((literal, stops + matches * PATTERN_COST + START_UP_COST))
    }
}

/// For each byte, roughly how many bits it takes to say that it comes next in a build log.
fn surprises(text: &[u8]) -> Vec<f32> {
    let alone = |(index, byte): (usize, &u8)| match byte {
        b' ' | b'0' | b'-' | b'.' | b'=' | b'*' | b'#' if text[..index].ends_with(&[*byte]) => 0.5,
        b' ' | b'0' => 1.5,
        b'e' | b't' | b'i' | b'n' | b's' | b'a' | b'o' | b'r' | b'l' | b'c' | b'.' | b'/' | b'-' => 3.0,
        b'a'..=b'z' | b':' | b'[' | b']' | b'_' | &LINE_START | &LINE_END | 0x80.. => 3.5,
        _ => 5.0,
    };
    let mut bits: Vec<f32> = text.iter().enumerate().map(alone).collect();
    for word in COMMON_WORDS.split_ascii_whitespace().map(str::as_bytes) {
        for start in (0..text.len()).filter(|start| text[*start] == word[0]) {
            let shared = word.iter().zip(&text[start..]).take_while(|(a, b)| a == b).count();
            if shared >= word.len().min(4) {
                bits[start..start + shared].iter_mut().for_each(|bits| *bits = bits.min(1.0));
            }
        }
    }
    bits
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
