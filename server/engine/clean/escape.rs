//! Terminal escape sequences, also those that lost their ESC byte on the way.

use std::ops::Range;

const ESC: u8 = 0x1b;
/// What editors, browsers and consoles show in place of ESC.
const ESC_STAND_INS: [&str; 4] = ["^[", "\u{241b}", "\u{fffd}", "\u{2190}"];

/// The escape sequences of one line.
pub fn escapes(raw: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut position = 0;
    let mut previous_end = None;
    std::iter::from_fn(move || {
        loop {
            let start = position + memchr::memchr2(ESC, b'[', &raw[position..])?;
            let sequence = match raw[start] {
                ESC => Some(start..start + sequence_length(&raw[start..])),
                _ => orphan(raw, start, previous_end),
            };
            position = sequence.as_ref().map_or(start + 1, |sequence| sequence.end);
            if sequence.is_some() {
                previous_end = Some(position);
                return sequence;
            }
        }
    })
}

/// The length of the sequence that `text` starts with, by ECMA-48.
fn sequence_length(text: &[u8]) -> usize {
    let run = |from: usize, bytes: std::ops::RangeInclusive<u8>| {
        from + text[from..].iter().take_while(|byte| bytes.contains(byte)).count()
    };
    let with_final = |end: usize| end + usize::from(text.get(end).is_some_and(u8::is_ascii_graphic));
    // Jenkins hides a serialised note for its own console as invisible text.
    if let Some(note) = text.strip_prefix(b"\x1b[8mha:") {
        return text.len() - note.len() + memchr::memchr(ESC, note).unwrap_or(note.len());
    }
    match text.get(1) {
        Some(b'[') => with_final(run(2, 0x20..=0x3f)),
        // A title or a link runs to BEL, or to the ESC of `ESC \`.
        Some(b']') => match memchr::memchr2(0x07, ESC, &text[2..]) {
            Some(end) => 2 + end + usize::from(text[2 + end] == 0x07),
            None => text.len(),
        },
        _ => with_final(run(1, 0x21..=0x2f)),
    }
}

/// The colour or erase code whose `[` is at `bracket`, if it cannot be ordinary text such as `[main]` or `[32ms]`.
fn orphan(raw: &[u8], bracket: usize, previous_end: Option<usize>) -> Option<Range<usize>> {
    let rest = &raw[bracket + 1..];
    let length = rest.iter().take(24).take_while(|byte| byte.is_ascii_digit() || **byte == b';').count();
    let (parameters, [final_byte @ (b'm' | b'K'), after @ ..]) = rest.split_at(length) else { return None };

    let before = &raw[previous_end.unwrap_or(0)..bracket];
    let stand_in = ESC_STAND_INS.iter().chain(&["(B"]).find(|stand_in| before.ends_with(stand_in.as_bytes()));
    let is_code = stand_in.is_some()
        || match (final_byte, parameters) {
            (b'K', []) => previous_end == Some(bracket),
            (b'K', digit) => {
                matches!(digit, b"0" | b"1" | b"2") && !after.starts_with(b"]") && !after.starts_with(b"B")
            }
            (_, []) => {
                after.starts_with(b"[K")
                    || (previous_end.is_some() && !after.first().is_some_and(u8::is_ascii_lowercase))
            }
            _ => is_colour(parameters) && !continues_duration(after),
        };
    is_code.then(|| bracket - stand_in.map_or(0, |stand_in| stand_in.len())..bracket + length + 2)
}

fn is_colour(parameters: &[u8]) -> bool {
    matches!(parameters, [b'0'..=b'4' | b'7'] | [b'0' | b'2'..=b'4' | b'9', b'0'..=b'9']) || parameters.contains(&b';')
}

/// Whether `[3m` and this make a time, such as `[3ms]` or `[3m 20s]`.
fn continues_duration(after: &[u8]) -> bool {
    let digits = after.iter().take(4).take_while(|byte| byte.is_ascii_digit() || **byte == b' ').count();
    after[digits..].starts_with(b"s]") || after.starts_with(b"in]")
}
