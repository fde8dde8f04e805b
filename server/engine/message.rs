//! The stored text of a finding, and what it means once the refining rules have seen it.

use std::sync::{Arc, OnceLock};

use super::analysis::{Analysis, Problem, Source};
use super::chunk::Hit;
use super::text::one_line;
use crate::catalogue::{
    Captures, Catalogue, DEEPEST_REFINEMENT, Pattern, PatternId, Role, Rule, RuleId, Severity, Subject,
};

const LONGEST_HEADLINE: usize = 300;

/// Parts of paths that are not the user's own code.
const FOREIGN_PATHS: &[&str] = &[
    "/usr/include/",
    "/usr/lib",
    "/usr/local/include/",
    "/usr/local/lib",
    "/usr/share/",
    "/include/c++/",
    "/lib/gcc/",
    "/lib/clang/",
    "/lib/python",
    "-packages/",
    "node_modules/",
    "/.cargo/registry/",
    "/gems/",
    "/rustc/",
    "/go/src/runtime/",
    "/src/testing/testing.go",
    "/src/runtime/panic.go",
    "/pkg/mod/",
    "node:internal",
    "Program Files",
    "/opt/rocm",
    "/usr/local/cuda",
    "/opt/cuda",
    "/.conan",
    ".sdk/",
];

#[derive(Debug)]
pub struct Message {
    pub(super) hit: Hit,
    pub(super) text: String,
    /// The log's line for each line of `text`. Empty if there is only one.
    pub(super) lines: Vec<u32>,
    /// Which lines of `text` the rule matched, and which one is to be underlined.
    pub(super) head: usize,
    pub(super) focus: usize,
    pub(super) above: Above,
    pub(super) directory: Option<Arc<str>>,
    /// The rule that last showed the machine's package manager.
    pub(super) manager: Option<RuleId>,
    pub(super) meaning: OnceLock<Meaning>,
    pub(super) captures: OnceLock<Captures>,
    pub(super) source: OnceLock<Option<Box<Source>>>,
}

/// The lines above a message, without indentation and each with its LF.
#[derive(Debug, Default)]
pub(super) struct Above {
    pub text: Vec<u8>,
    /// Where the last message of the same rule ends. What that one says is not about this one.
    pub since_sibling: usize,
}

/// What the rule that found a message and those that refine it say together.
#[derive(Debug)]
pub(super) struct Meaning {
    refinements: Vec<PatternId>,
    pub rule: RuleId,
    pub role: Role,
    pub severity: Option<Severity>,
    pub weight: i8,
    pub follow_on: bool,
    pub silenced: bool,
}

impl Message {
    /// The cleaned lines. The middle of a huge message is left out.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The working directory where the message stands.
    pub fn directory(&self) -> Option<&str> {
        self.directory.as_deref()
    }

    pub fn package_manager<'a>(&self, catalogue: &'a Catalogue) -> Option<&'a str> {
        catalogue[self.manager?].manager.as_deref()
    }

    /// The rule that found the message, then those that refine it.
    pub fn rules<'a>(&'a self, catalogue: &'a Catalogue) -> impl DoubleEndedIterator<Item = &'a Rule> {
        let refinements = &self.meaning(catalogue).refinements;
        std::iter::once(&self.hit.pattern).chain(refinements).map(|id| &catalogue[id.rule])
    }

    pub(super) fn meaning(&self, catalogue: &Catalogue) -> &Meaning {
        self.meaning.get_or_init(|| {
            let found_by = &catalogue[self.hit.pattern.rule];
            let mut meaning = Meaning {
                refinements: Vec::new(),
                rule: self.hit.pattern.rule,
                role: found_by.role,
                severity: found_by.severity,
                weight: found_by.weight.unwrap_or(0),
                follow_on: found_by.follow_on,
                silenced: found_by.silenced,
            };
            let text = self.unindented();
            let candidates = catalogue.index_for(Subject::Message).candidates(text.as_bytes());
            for _ in 0..DEEPEST_REFINEMENT {
                let next = candidates.iter().find(|id| {
                    let is_new =
                        id.rule != self.hit.pattern.rule && meaning.refinements.iter().all(|used| used.rule != id.rule);
                    is_new && self.may_refine(catalogue, id.rule, &meaning) && self.fits(catalogue, **id, &text)
                });
                let Some(next) = next else { break };
                meaning.refine(*next, &catalogue[next.rule]);
            }
            meaning
        })
    }

    fn may_refine(&self, catalogue: &Catalogue, rule: RuleId, meaning: &Meaning) -> bool {
        // Once a rule has said what a message means, only one that names that rule knows better.
        let is_refined = !catalogue[meaning.rule].within.is_empty();
        let names_it = || catalogue[rule].within.contains(&catalogue[meaning.rule].id);
        catalogue.refines(rule, meaning.rule) && (!is_refined || names_it())
    }

    fn fits(&self, catalogue: &Catalogue, id: PatternId, text: &str) -> bool {
        let context = &catalogue[id.rule].context;
        catalogue[id].is_match(text.as_bytes())
            && context.as_ref().is_none_or(|context| context.is_match(&[&self.above.text, text.as_bytes()].concat()))
    }

    fn unindented(&self) -> String {
        let lines: Vec<&str> = self.text.split('\n').map(str::trim_ascii_start).collect();
        lines.join("\n")
    }

    fn line(&self, index: usize) -> &str {
        self.text.split('\n').nth(index).unwrap_or_default()
    }

    /// The values that all of the message's rules take from it.
    pub fn captures(&self, catalogue: &Catalogue) -> &Captures {
        self.captures.get_or_init(|| self.capture(catalogue))
    }

    fn capture(&self, catalogue: &Catalogue) -> Captures {
        let head = &self.line(self.head).trim_ascii_start().as_bytes()[usize::from(self.hit.tag)..];
        let mut captures = catalogue[self.hit.pattern].captures(head).unwrap_or_default();
        if let Some(focus) = catalogue[self.hit.pattern.rule].focus.as_ref().filter(|_| self.focus != self.head) {
            captures.add(focus.captures(self.line(self.focus).as_bytes()));
        }
        let refinements = &self.meaning(catalogue).refinements;
        if !refinements.is_empty() || !catalogue[self.hit.pattern.rule].also.is_empty() {
            let text = self.unindented();
            // The message's own lines say most about it, and then the nearest line above.
            let around = |pattern: &Pattern, from: usize| {
                let with_above = || pattern.all_captures(&[&self.above.text[from..], text.as_bytes()].concat()).last();
                pattern.captures(text.as_bytes()).or_else(with_above)
            };
            for rule in self.rules(catalogue) {
                captures.add(rule.context.as_ref().and_then(|context| around(context, 0)));
                rule.also.iter().for_each(|also| captures.add(around(also, self.above.since_sibling)));
            }
            for id in refinements {
                captures.add(catalogue[*id].captures(text.as_bytes()));
            }
        }
        captures
    }

    /// The user's own frame if the message has one, else the location that the tool gives.
    pub(super) fn source(&self, catalogue: &Catalogue) -> Option<&Source> {
        let find = || {
            let is_own = |source: &Source| {
                !source.path.starts_with('<')
                    && !FOREIGN_PATHS.iter().any(|part| source.path.replace('\\', "/").contains(part))
            };
            let stated = located(self.captures(catalogue));
            if stated.as_ref().is_some_and(is_own) {
                return stated;
            }
            let mut frames = Vec::new();
            for rule in self.rules(catalogue).filter(|rule| !rule.source.is_empty()) {
                let locate = |line: &str| {
                    let forms = [line.trim_ascii_start(), line];
                    rule.source
                        .iter()
                        .find_map(|pattern| forms.iter().find_map(|line| located(&pattern.captures(line.as_bytes())?)))
                };
                frames = self.text.split('\n').filter_map(locate).collect();
                if rule.innermost_last {
                    frames.reverse();
                }
            }
            frames.into_iter().find(is_own).or(stated)
        };
        self.source.get_or_init(|| find().map(Box::new)).as_deref()
    }
}

fn located(captures: &Captures) -> Option<Source> {
    let path = captures.get("path")?.to_owned();
    Some(Source { path, line: captures.parse("line"), column: captures.parse("column") })
}

impl Meaning {
    fn refine(&mut self, id: PatternId, rule: &Rule) {
        self.refinements.push(id);
        self.rule = id.rule;
        self.role = match (self.role, rule.declared_role) {
            // What is only a clue on a line of its own is the reason when a tool fails with it.
            (Role::Cause | Role::Consequence, Some(Role::Clue)) if rule.standalone => Role::Cause,
            (role, declared) => declared.unwrap_or(role),
        };
        self.severity = rule.severity.or(self.severity);
        self.weight = rule.weight.unwrap_or(self.weight);
        self.follow_on |= rule.follow_on;
        self.silenced |= rule.silenced;
    }
}

impl Analysis {
    /// The problem in one line.
    pub fn headline(&self, problem: &Problem) -> String {
        let message = &problem.message;
        let captures = message.captures(&self.catalogue);
        let text = captures.get("message").unwrap_or_else(|| message.line(message.focus));
        one_line(text, LONGEST_HEADLINE)
    }

    pub fn source(&self, problem: &Problem) -> Option<Source> {
        problem.message.source(&self.catalogue).cloned()
    }

    pub fn capture(&self, problem: &Problem, name: &str) -> Option<String> {
        problem.message.captures(&self.catalogue).get(name).map(str::to_owned)
    }

    /// The stored lines of the message, each with its line in the log.
    pub fn excerpt<'a>(&self, problem: &'a Problem) -> Vec<(u32, &'a str)> {
        let lines = problem.message.lines.iter().copied().chain([problem.line]);
        lines.zip(problem.message.text.split('\n')).collect()
    }
}
