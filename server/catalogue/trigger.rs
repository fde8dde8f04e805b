//! What a text must hold for a pattern to have a chance, so that most patterns are never run.

use regex_syntax::hir::{Class, Hir, HirKind, Look};
use serde::{Deserialize, Serialize};

/// Shorter literals stand in too many lines to be worth looking for.
pub const SHORTEST_LITERAL: usize = 4;
/// The most strings that a run of alternatives is multiplied out to.
const MOST_EXPANSIONS: usize = 24;

type Literals = Vec<Vec<u8>>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trigger {
    /// Every match holds one of these, in lower case. Empty if no such set is known.
    pub literals: Literals,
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
        let literals = required(hir).filter(|set| shortest(set) >= SHORTEST_LITERAL);
        Self { literals: literals.unwrap_or_default(), first_bytes }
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

/// The best set of literals of which every match holds one.
fn required(hir: &Hir) -> Option<Literals> {
    match hir.kind() {
        HirKind::Capture(capture) => required(&capture.sub),
        HirKind::Repetition(repetition) if repetition.min > 0 => expansions(hir).or_else(|| required(&repetition.sub)),
        HirKind::Alternation(branches) => union(branches.iter().map(required)),
        HirKind::Concat(parts) => {
            let runs = (0..parts.len()).flat_map(|start| {
                parts[start..].iter().scan(vec![Vec::new()], |run, part| {
                    *run = product(run, &expansions(part)?)?;
                    Some(run.clone())
                })
            });
            runs.chain(parts.iter().filter_map(required)).max_by_key(rarity)
        }
        _ => expansions(hir),
    }
}

/// A rough measure of how few lines hold one of the literals.
fn rarity(set: &Literals) -> (usize, isize, usize) {
    let distinctive = |literal: &Vec<u8>| literal.iter().filter(|byte| **byte != b' ').count();
    let usable = shortest(set) >= SHORTEST_LITERAL;
    let length = set.iter().map(distinctive).min().unwrap_or(0);
    (if usable { length.min(12) } else { 0 }, -(set.len() as isize), length)
}

fn shortest(set: &Literals) -> usize {
    set.iter().map(Vec::len).min().unwrap_or(0)
}

/// All the strings that `hir` matches, if they are few.
fn expansions(hir: &Hir) -> Option<Literals> {
    let empty = vec![Vec::new()];
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => Some(empty),
        HirKind::Literal(literal) => Some(vec![literal.0.to_ascii_lowercase()]),
        HirKind::Class(class) => {
            let bytes = first_bytes_of_class(class);
            let set = union(bytes.iter().map(|byte| Some(vec![vec![byte.to_ascii_lowercase()]])))?;
            (bytes.is_ascii() && set.len() <= 4).then_some(set)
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
