//! What a text must hold for a pattern to have a chance, so that most patterns are never run.

use regex_syntax::hir::{Class, Hir, HirKind, Look};
use serde::{Deserialize, Serialize};

/// Shorter literals stand in too many lines to be worth looking for.
const SHORTEST_LITERAL: usize = 4;
/// The most strings that a run of alternatives is multiplied out to.
const MOST_EXPANSIONS: usize = 64;
const START_LENGTH: usize = 8;

/// In folded text these stand around each line, so that a literal can include `^` and `$`.
pub const LINE_START: u8 = 2;
pub const LINE_END: u8 = b'\n';

type Literals = Vec<Vec<u8>>;

/// Literals are sought in folded text, where letters are small and every digit is 0.
pub fn fold(byte: u8) -> u8 {
    if byte.is_ascii_digit() { b'0' } else { byte.to_ascii_lowercase() }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trigger {
    /// Every match holds one of these. Empty if no such set is known.
    pub literals: Vec<Literal>,
    /// The bytes that a matching line can have in each of its first places.
    start: Vec<ByteSet>,
    /// Whether changing one digit for another can change the result.
    pub tells_digits_apart: bool,
}

impl Trigger {
    pub fn of(hir: &Hir) -> Self {
        let mut start = [ByteSet::default(); START_LENGTH];
        let is_anchored = hir.properties().look_set_prefix().contains(Look::Start);
        let ends = if is_anchored { add_start(hir, 1, &mut start) } else { 1 };
        // Anything may follow a match.
        start.iter_mut().skip(ends.trailing_zeros() as usize).for_each(|bytes| *bytes = ByteSet::ALL);
        let start = start.into_iter().take_while(|bytes| *bytes != ByteSet::ALL).collect();
        let literals = required(hir).into_iter().flatten().map(|literal| Literal::rarest_part(&literal)).collect();
        Self { literals, start, tells_digits_apart: tells_digits_apart(hir) }
    }

    /// The bytes that a matching line can have at `position`.
    pub fn bytes_at(&self, position: usize) -> ByteSet {
        self.start.get(position).copied().unwrap_or(ByteSet::ALL)
    }

    pub fn allows_start(&self, line: &[u8]) -> bool {
        self.start.iter().zip(line).all(|(bytes, byte)| bytes.contains(*byte))
    }
}

/// Some bytes of folded text, padded with zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Literal(pub [u8; Self::LONGEST]);

impl Literal {
    pub const LONGEST: usize = 16;

    pub fn rarest_part(text: &[u8]) -> Self {
        let windows = text.windows(text.len().min(Self::LONGEST)).rev();
        let part = windows.max_by(|a, b| surprise(a).total_cmp(&surprise(b))).unwrap_or(text);
        let mut bytes = [0; Self::LONGEST];
        bytes[..part.len()].copy_from_slice(part);
        Self(bytes)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0[..Self::LONGEST - u128::from_le_bytes(self.0).leading_zeros() as usize / 8]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ByteSet([u32; 8]);

impl ByteSet {
    pub const ALL: Self = Self([u32::MAX; 8]);

    pub fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte / 32)] & (1 << (byte % 32)) != 0
    }

    fn insert(&mut self, byte: u8) {
        self.0[usize::from(byte / 32)] |= 1 << (byte % 32);
    }
}

fn tells_digits_apart(hir: &Hir) -> bool {
    match hir.kind() {
        HirKind::Literal(literal) => literal.0.iter().any(u8::is_ascii_digit),
        HirKind::Class(class) => {
            (1..10).contains(&first_bytes_of_class(class).iter().filter(|byte| byte.is_ascii_digit()).count())
        }
        kind => kind.subs().iter().any(tells_digits_apart),
    }
}

/// Adds the bytes that `hir` can put in each place of `start` if it begins at one of `places`, which has a bit for
/// each. Returns the places where it can end.
fn add_start(hir: &Hir, places: u8, start: &mut [ByteSet; START_LENGTH]) -> u8 {
    let mut add = |places: u8, bytes: &[u8]| {
        for place in (0..START_LENGTH).filter(|place| places >> place & 1 != 0) {
            bytes.iter().for_each(|byte| start[place].insert(*byte));
        }
        places << 1
    };
    match hir.kind() {
        _ if places == 0 => 0,
        HirKind::Empty | HirKind::Look(_) => places,
        HirKind::Literal(literal) => literal.0.iter().fold(places, |places, byte| add(places, &[*byte])),
        HirKind::Class(class) => {
            let first = add(places, &first_bytes_of_class(class));
            let continuations: Vec<u8> = (0x80..0xc0).collect();
            (1..class.maximum_len().unwrap_or(1)).fold(first, |ends, _| ends | add(ends, &continuations))
        }
        HirKind::Repetition(repetition) => {
            let rounds = START_LENGTH as u32;
            let required =
                (0..repetition.min.min(rounds)).fold(places, |places, _| add_start(&repetition.sub, places, start));
            let mut ends = required;
            for _ in 0..repetition.max.map_or(rounds, |max| (max - repetition.min).min(rounds)) {
                let more = ends | add_start(&repetition.sub, ends, start);
                if std::mem::replace(&mut ends, more) == more {
                    break;
                }
            }
            ends
        }
        HirKind::Capture(capture) => add_start(&capture.sub, places, start),
        HirKind::Concat(parts) => parts.iter().fold(places, |places, part| add_start(part, places, start)),
        HirKind::Alternation(branches) => {
            branches.iter().fold(0, |ends, branch| ends | add_start(branch, places, start))
        }
    }
}

fn first_bytes_of_class(class: &Class) -> Vec<u8> {
    let first = |character: char| character.encode_utf8(&mut [0; 4]).as_bytes()[0];
    match class {
        Class::Bytes(class) => class.iter().flat_map(|range| range.start()..=range.end()).collect(),
        Class::Unicode(class) => class.iter().flat_map(|range| first(range.start())..=first(range.end())).collect(),
    }
}

/// The rarest set of literals of which every match holds one.
fn required(hir: &Hir) -> Option<Literals> {
    let mut sets = Vec::new();
    let mut parts = Vec::new();
    flatten(hir, &mut parts, &mut sets);
    sets.extend((0..parts.len()).flat_map(|start| runs(&parts[start..])));
    sets.retain(|set| set.iter().all(|literal| literal.len() >= SHORTEST_LITERAL));
    sets.into_iter().min_by(|a, b| cost(a).total_cmp(&cost(b)))
}

/// Writes `hir` as a sequence of choices among a few strings, with `None` where anything may stand. What an
/// alternation requires goes to `sets`.
fn flatten(hir: &Hir, parts: &mut Vec<Option<Literals>>, sets: &mut Vec<Literals>) {
    match (hir.kind(), expansions(hir)) {
        (HirKind::Capture(capture), _) => flatten(&capture.sub, parts, sets),
        (HirKind::Concat(pieces), _) => pieces.iter().for_each(|piece| flatten(piece, parts, sets)),
        // `x+` starts with an `x` and ends with one.
        (HirKind::Repetition(repetition), None) if repetition.min > 0 => {
            let first = parts.len();
            flatten(&repetition.sub, parts, sets);
            let last =
                parts[first..].iter().rposition(Option::is_none).map_or(first, |gap| first + gap + 1)..parts.len();
            parts.push(None);
            parts.extend_from_within(last);
        }
        (HirKind::Alternation(branches), expansions) => {
            sets.extend(union(branches.iter().map(required)));
            match expansions {
                Some(expansions) => parts.push(Some(expansions)),
                None => parts.extend([union(branches.iter().map(|branch| Some(beginnings(branch)))), None]),
            }
        }
        (_, expansions) => parts.push(expansions),
    }
}

/// Strings of which every match starts with one.
fn beginnings(hir: &Hir) -> Literals {
    let mut parts = Vec::new();
    flatten(hir, &mut parts, &mut Vec::new());
    runs(&parts).last().unwrap_or(vec![Vec::new()])
}

/// The strings that the first of `parts` make, then the first two, and so on while they are few.
fn runs(parts: &[Option<Literals>]) -> impl Iterator<Item = Literals> {
    parts.iter().scan(vec![Vec::new()], |run, part| {
        *run = product(run, part.as_ref()?)?;
        Some(run.clone())
    })
}

/// A rough guess at how many lines hold one of the literals. Each literal also costs a little at start-up.
fn cost(set: &Literals) -> f32 {
    set.iter().map(|literal| (-surprise(literal)).exp2() + (-21_f32).exp2()).sum()
}

/// Roughly how many bits it takes to say that `text` stands at some place in a build log.
fn surprise(mut text: &[u8]) -> f32 {
    const COMMON_WORDS: &str = "[info] [error] https:// http:// error warning fail test build info debug http :// install download using running \
        check include /usr/ lib src file java org 000 ... --- === ing tion";
    let mut bits = 0.0;
    while let [first, rest @ ..] = text {
        let word = COMMON_WORDS.split_ascii_whitespace().find(|word| text.starts_with(word.as_bytes()));
        text = word.map_or(rest, |word| &text[word.len()..]);
        bits += match first {
            _ if word.is_some() => 3.5,
            b' ' | b'0' => 1.0,
            b'e' | b't' | b'i' | b'n' | b's' | b'a' | b'o' | b'r' | b'l' | b'c' | b'.' | b'/' | b'-' => 2.0,
            b'a'..=b'z' | b':' | b'[' | b']' | b'_' | &LINE_START | &LINE_END => 3.0,
            _ => 4.0,
        };
    }
    bits
}

/// All the strings that `hir` matches, if they are few.
fn expansions(hir: &Hir) -> Option<Literals> {
    let empty = vec![Vec::new()];
    match hir.kind() {
        HirKind::Look(Look::Start) => Some(vec![vec![LINE_START]]),
        HirKind::Look(Look::End) => Some(vec![vec![LINE_END]]),
        HirKind::Empty | HirKind::Look(_) => Some(empty),
        HirKind::Literal(literal) if literal.0.contains(&b'\n') || literal.0.contains(&0) => None,
        HirKind::Literal(literal) => Some(vec![literal.0.iter().copied().map(fold).collect()]),
        HirKind::Class(class) => {
            let bytes = first_bytes_of_class(class);
            let set = union(bytes.iter().map(|byte| Some(vec![vec![fold(*byte)]])))?;
            (bytes.is_ascii() && !bytes.contains(&b'\n') && !bytes.contains(&0) && set.len() <= 6).then_some(set)
        }
        HirKind::Capture(capture) => expansions(&capture.sub),
        HirKind::Repetition(repetition) => {
            let once = expansions(&repetition.sub)?;
            match (repetition.min, repetition.max?) {
                (0, 1) => union([Some(empty), Some(once)]),
                (min, max) if min == max && min <= 16 => (0..min).try_fold(empty, |run, _| product(&run, &once)),
                _ => None,
            }
        }
        HirKind::Concat(parts) => parts.iter().try_fold(empty, |run, part| product(&run, &expansions(part)?)),
        HirKind::Alternation(branches) => union(branches.iter().map(expansions)),
    }
}

fn union(sets: impl IntoIterator<Item = Option<Literals>>) -> Option<Literals> {
    let mut all = sets.into_iter().collect::<Option<Vec<_>>>()?.concat();
    all.sort();
    all.dedup();
    Some(all)
}

fn product(heads: &Literals, tails: &Literals) -> Option<Literals> {
    let joined = heads.iter().flat_map(|head| tails.iter().map(move |tail| [&head[..], tail].concat()));
    (heads.len() * tails.len() <= MOST_EXPANSIONS).then(|| joined.collect())
}
