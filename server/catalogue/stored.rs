//! The form in which rules are compiled in. Each part is decoded when first needed, since a log meets few rules.

use serde::{Deserialize, Serialize};

use super::file::Tables;
use super::id::{PatternId, RuleId};
use super::literal::Literal;
use super::pairs::Pairs;
use super::rule::{Role, Rule};
use super::start::Start;

#[derive(Default, Serialize, Deserialize)]
pub struct Stored<'a> {
    /// Each linked rule with its role, best first.
    #[serde(borrow)]
    pub rules: Vec<&'a [u8]>,
    pub tables: &'a [u8],
    /// The [`Keys`] of each [`Subject`].
    pub keys: [&'a [u8]; 4],
}

/// What a rule's patterns are run on.
#[derive(Clone, Copy)]
pub enum Subject {
    EveryLine,
    /// Text that a carriage return overwrote.
    Overwritten,
    /// The lines just before a failure.
    LineBeforeFailure,
    /// The messages that other rules found.
    Message,
}

/// What makes a pattern worth running.
#[derive(Default, Serialize, Deserialize)]
pub struct Keys {
    /// Best first.
    pub patterns: Vec<(PatternId, Pairs)>,
    /// Each with its place in `patterns`.
    pub literals: Vec<(Literal, u32)>,
    /// For the patterns without a literal.
    pub starts: Vec<(Start, u32)>,
}

pub fn keys<'a>(rules: impl Iterator<Item = &'a Rule>, subject: Subject) -> Keys {
    let is_wanted = |rule: &Rule| match subject {
        Subject::EveryLine => rule.runs_on_lines() && rule.role != Role::Guess,
        Subject::LineBeforeFailure => rule.runs_on_lines() && rule.role == Role::Guess,
        Subject::Overwritten => rule.role == Role::Step,
        Subject::Message => !rule.within.is_empty(),
    };
    let mut keys = Keys::default();
    for (rule, index) in rules.zip(0..).filter(|(rule, _)| is_wanted(rule)) {
        for (pattern, alternative) in rule.pattern.iter().zip(0..) {
            let id = keys.patterns.len() as u32;
            keys.patterns.push((PatternId { rule: RuleId(index), alternative }, pattern.trigger.pairs));
            keys.literals.extend(pattern.trigger.literals.iter().map(|literal| (*literal, id)));
            if pattern.trigger.literals.is_empty() {
                keys.starts
                    .push((if pattern.multi_line { Start::default() } else { pattern.trigger.start.clone() }, id));
            }
        }
    }
    keys
}

#[allow(dead_code, reason = "build.rs calls it")]
pub fn encode(rules: &[Rule], tables: &Tables) -> postcard::Result<Vec<u8>> {
    let encoded = rules.iter().map(|rule| postcard::to_allocvec(&(rule.role, rule))).collect::<Result<Vec<_>, _>>()?;
    let keys = |subject| postcard::to_allocvec(&keys(rules.iter(), subject));
    postcard::to_allocvec(&Stored {
        rules: encoded.iter().map(Vec::as_slice).collect(),
        tables: &postcard::to_allocvec(tables)?,
        keys: [
            &keys(Subject::EveryLine)?,
            &keys(Subject::Overwritten)?,
            &keys(Subject::LineBeforeFailure)?,
            &keys(Subject::Message)?,
        ],
    })
}

pub fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> T {
    postcard::from_bytes(bytes).expect("build.rs wrote it")
}

pub fn decode_rule(bytes: &[u8]) -> Rule {
    let (role, mut rule): (Role, Rule) = decode(bytes);
    rule.prepare(role);
    rule
}
