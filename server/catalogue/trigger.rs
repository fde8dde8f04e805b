//! What a text must hold for a pattern to have a chance, so that most patterns are never run.

use regex_syntax::hir::{Class, Hir, HirKind, Look};
use serde::{Deserialize, Serialize};

/// Shorter literals stand in too many lines to be worth looking for.
const SHORTEST_LITERAL: usize = 3;
/// The most strings that a run of alternatives is multiplied out to.
const MOST_EXPANSIONS: usize = 24;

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
    /// The bytes that a matching line can start with.
    pub first_bytes: ByteSet,
}

impl Trigger {
    pub fn of(hir: &Hir) -> Self {
        let mut first_bytes = ByteSet::default();
        let anchored = hir.properties().look_set_prefix().contains(Look::Start);
        if !anchored || add_first_bytes(hir, &mut first_bytes) {
            first_bytes = ByteSet::ALL;
        }
        let literals = required(hir).into_iter().flatten().map(|literal| Literal::rarest_part(&literal)).collect();
        Self { literals, first_bytes }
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

/// Returns whether `hir` can match nothing, so that what follows it may come first.
fn add_first_bytes(hir: &Hir, set: &mut ByteSet) -> bool {
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => true,
        HirKind::Literal(literal) => {
            set.insert(literal.0[0]);
            false
        }
        HirKind::Class(class) => {
            first_bytes_of_class(class).into_iter().for_each(|byte| set.insert(byte));
            false
        }
        HirKind::Repetition(repetition) => add_first_bytes(&repetition.sub, set) || repetition.min == 0,
        HirKind::Capture(capture) => add_first_bytes(&capture.sub, set),
        HirKind::Concat(parts) => parts.iter().all(|part| add_first_bytes(part, set)),
        HirKind::Alternation(branches) => branches.iter().filter(|branch| add_first_bytes(branch, set)).count() > 0,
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
    for start in 0..parts.len() {
        sets.extend(parts[start..].iter().scan(vec![Vec::new()], |run, part| {
            *run = product(run, part.as_ref()?)?;
            Some(run.clone())
        }));
    }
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
            let last = parts[first..].iter().rposition(Option::is_none).map_or(first, |gap| first + gap + 1)..parts.len();
            parts.push(None);
            parts.extend_from_within(last);
        }
        (HirKind::Alternation(branches), expansions) => {
            sets.extend(union(branches.iter().map(required)));
            parts.push(expansions);
        }
        (_, expansions) => parts.push(expansions),
    }
}

/// A rough guess at how many lines hold one of the literals. Each literal also costs a little at start-up.
fn cost(set: &Literals) -> f32 {
    set.iter().map(|literal| (-surprise(literal)).exp2() + (-24_f32).exp2()).sum()
}

/// Roughly how many bits it takes to say that `text` stands at some place in a build log.
fn surprise(mut text: &[u8]) -> f32 {
    const COMMON_WORDS: &str = "error warning fail test build info debug http :// install download using running \
        check include /usr/ lib src file java org 000 ... --- === ing tion";
    let mut bits = 0.0;
    while let [first, rest @ ..] = text {
        let word = COMMON_WORDS.split_ascii_whitespace().find(|word| text.starts_with(word.as_bytes()));
        text = word.map_or(rest, |word| &text[word.len()..]);
        bits += match first {
            _ if word.is_some() => 5.0,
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
