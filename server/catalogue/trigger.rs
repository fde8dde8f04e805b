//! What a text must hold for a pattern to have a chance, so that most patterns are never run.

use regex_syntax::hir::{Hir, HirKind, Look};
use serde::{Deserialize, Serialize};

use super::literal::{LINE_END, LINE_START, Literal, fold};
use super::pairs::Pairs;
use super::start::{Start, first_bytes};

/// The most strings that a run of alternatives is multiplied out to.
const MOST_EXPANSIONS: usize = 64;
/// A literal that costs more than this is not worth looking for, if the start of a line says enough.
const COSTLY_LITERAL: f32 = 2e-3;
const TELLING_START: f32 = 6.0;
/// A pattern that would take more steps than this to analyse is run on every line instead.
const MOST_EFFORT: u64 = 300_000;

type Literals = Vec<Vec<u8>>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Trigger {
    /// Every match holds one of these. Empty if no such set is worth looking for.
    pub literals: Vec<Literal>,
    pub start: Start,
    pub pairs: Pairs,
    /// Whether changing one digit for another can change the result.
    pub tells_digits_apart: bool,
}

impl Trigger {
    pub fn of(hir: &Hir) -> Self {
        if effort(hir) > MOST_EFFORT {
            return Self { tells_digits_apart: true, ..Self::default() };
        }
        let start = Start::of(hir);
        let literals = required(hir).and_then(|set| searchable(&set));
        let literals = literals.filter(|(_, cost)| *cost < COSTLY_LITERAL || start.surprise() < TELLING_START);
        Self {
            literals: literals.unwrap_or_default().0,
            start,
            pairs: Pairs::required_by(hir),
            tells_digits_apart: tells_digits_apart(hir),
        }
    }
}

/// A bound on the steps of the analysis, which visits the parts of repetitions and alternations several times.
fn effort(hir: &Hir) -> u64 {
    let visits = match hir.kind() {
        HirKind::Repetition(repetition) => 1 + u64::from(repetition.max.unwrap_or(u32::MAX).min(16)),
        HirKind::Alternation(_) => 3,
        _ => 1,
    };
    hir.kind().subs().iter().map(effort).fold(1, u64::saturating_add).saturating_mul(visits)
}

fn tells_digits_apart(hir: &Hir) -> bool {
    match hir.kind() {
        HirKind::Literal(literal) => literal.0.iter().any(u8::is_ascii_digit),
        HirKind::Class(class) => {
            (1..10).contains(&first_bytes(class).iter().filter(|byte| byte.is_ascii_digit()).count())
        }
        kind => kind.subs().iter().any(tells_digits_apart),
    }
}

/// The rarest set of literals of which every match holds one.
fn required(hir: &Hir) -> Option<Literals> {
    let mut sets = Vec::new();
    let mut parts = Vec::new();
    flatten(hir, &mut parts, &mut sets);
    sets.extend((0..parts.len()).flat_map(|start| runs(&parts[start..])));
    let costs = sets.into_iter().filter_map(|set| Some((searchable(&set)?.1, set)));
    costs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, set)| set)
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
    parts.iter().take(32).scan(vec![Vec::new()], |run, part| {
        *run = product(run, part.as_ref()?)?;
        Some(run.clone())
    })
}

/// The literals to look for, and what that costs. None if one of `set` is too short.
fn searchable(set: &Literals) -> Option<(Vec<Literal>, f32)> {
    let (literals, costs): (Vec<_>, Vec<f32>) =
        set.iter().map(|text| Literal::rarest_part(text)).collect::<Option<_>>()?;
    Some((literals, costs.iter().sum()))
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
            let bytes = first_bytes(class);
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
