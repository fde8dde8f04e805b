//! The bytes that an anchored pattern allows in each of a line's first places.

use regex_syntax::hir::{Class, Hir, HirKind, Look};
use serde::{Deserialize, Serialize};

use super::literal::padded;

/// One bit for each place.
type Places = u16;
const PLACES: usize = Places::BITS as usize;

/// As many places as the shortest match has.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Start(Vec<ByteSet>);

impl Start {
    pub fn of(hir: &Hir) -> Self {
        let mut sets = [ByteSet::default(); PLACES];
        let is_anchored = hir.properties().look_set_prefix().contains(Look::Start);
        let ends = if is_anchored { add(hir, 1, &mut sets) } else { 1 };
        Self(sets.into_iter().take(ends.trailing_zeros() as usize).collect())
    }

    pub fn allows(&self, line: &[u8]) -> bool {
        self.0.len() <= line.len() && self.0.iter().zip(line).all(|(bytes, byte)| bytes.contains(*byte))
    }

    /// Roughly how many bits it takes to say that a line starts like this.
    pub fn surprise(&self) -> f32 {
        let choices = |bytes: &ByteSet| bytes.iter().filter(|byte| !(b'1'..=b'9').contains(byte)).count() as f32;
        self.0.iter().map(|bytes| (3.0 - choices(bytes).log2()).clamp(0.0, 3.0)).sum()
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct ByteSet([u64; 4]);

impl ByteSet {
    fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte / 64)] >> (byte % 64) & 1 != 0
    }

    fn insert(&mut self, byte: u8) {
        self.0[usize::from(byte / 64)] |= 1 << (byte % 64);
    }

    fn iter(&self) -> impl Iterator<Item = u8> {
        (0..).zip(self.0).flat_map(|(word, bits)| ones(bits).map(move |bit| word * 64 + bit as u8))
    }
}

fn ones(bits: u64) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
    rests.take_while(|bits| *bits != 0).map(|bits| bits.trailing_zeros() as usize)
}

/// Tests a line against many starts at once, with one bit for each.
pub struct StartSet<T> {
    groups: Vec<Group<T>>,
}

const WORDS: usize = 4;
type Members = [u64; WORDS];

struct Group<T> {
    /// For each place and byte, the members that allow it. All bytes outside ASCII count as the last one inside.
    allowing: Vec<[Members; 128]>,
    values: Vec<T>,
}

impl<T: Copy> StartSet<T> {
    pub fn new(starts: &[(Start, T)]) -> Self {
        let group = |starts: &[(Start, T)]| {
            let table = |place: usize| {
                let (mut table, mut always) = ([Members::default(); 128], Members::default());
                for (member, (start, _)) in starts.iter().enumerate() {
                    let add = |members: &mut Members| members[member / 64] |= 1 << (member % 64);
                    match start.0.get(place).filter(|bytes| bytes.0[0].count_ones() + bytes.0[1].count_ones() < 126) {
                        Some(bytes) => bytes.iter().for_each(|byte| add(&mut table[usize::from(byte.min(127))])),
                        None => add(&mut always),
                    }
                }
                table.map(|members| std::array::from_fn(|word| members[word] | always[word]))
            };
            Group {
                allowing: (0..PLACES).map(table).collect(),
                values: starts.iter().map(|(_, value)| *value).collect(),
            }
        };
        Self { groups: starts.chunks(WORDS * 64).map(group).collect() }
    }

    /// Calls `found` for each start that may allow `line`.
    pub fn find(&self, line: &[u8], mut found: impl FnMut(T)) {
        let line = padded::<PLACES>(line).map(|byte| byte.min(127));
        for Group { allowing, values } in &self.groups {
            let mut members = [u64::MAX; WORDS];
            for (table, byte) in allowing.iter().zip(line) {
                members = std::array::from_fn(|word| members[word] & table[usize::from(byte & 127)][word]);
            }
            if members != Members::default() {
                let members = (0..WORDS).flat_map(|word| ones(members[word]).map(move |bit| word * 64 + bit));
                members.filter_map(|member| values.get(member)).for_each(|value| found(*value));
            }
        }
    }
}

/// Adds the bytes that `hir` can put in each place if it begins at one of `places`. Returns the places where it can end.
fn add(hir: &Hir, places: Places, sets: &mut [ByteSet; PLACES]) -> Places {
    let mut step = |places: Places, bytes: &[u8]| {
        ones(places.into()).for_each(|place| bytes.iter().for_each(|byte| sets[place].insert(*byte)));
        places << 1
    };
    match hir.kind() {
        _ if places == 0 => 0,
        HirKind::Empty | HirKind::Look(_) => places,
        HirKind::Literal(literal) => literal.0.iter().fold(places, |places, byte| step(places, &[*byte])),
        HirKind::Class(class) => {
            let first = step(places, &first_bytes(class));
            let continuations: Vec<u8> = (0x80..0xc0).collect();
            (1..class.maximum_len().unwrap_or(1)).fold(first, |ends, _| ends | step(ends, &continuations))
        }
        HirKind::Repetition(repetition) => {
            let rounds = PLACES as u32;
            let mut ends = (0..repetition.min.min(rounds)).fold(places, |places, _| add(&repetition.sub, places, sets));
            for _ in 0..repetition.max.map_or(rounds, |max| (max - repetition.min).min(rounds)) {
                let more = ends | add(&repetition.sub, ends, sets);
                if std::mem::replace(&mut ends, more) == more {
                    break;
                }
            }
            ends
        }
        HirKind::Capture(capture) => add(&capture.sub, places, sets),
        HirKind::Concat(parts) => parts.iter().fold(places, |places, part| add(part, places, sets)),
        HirKind::Alternation(branches) => branches.iter().fold(0, |ends, branch| ends | add(branch, places, sets)),
    }
}

/// The bytes that a character of `class` can start with.
pub fn first_bytes(class: &Class) -> Vec<u8> {
    let first = |character: char| character.encode_utf8(&mut [0; 4]).as_bytes()[0];
    match class {
        Class::Bytes(class) => class.iter().flat_map(|range| range.start()..=range.end()).collect(),
        Class::Unicode(class) => class.iter().flat_map(|range| first(range.start())..=first(range.end())).collect(),
    }
}
