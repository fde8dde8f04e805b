//! What happened and how to fix it, in the log's own names. Every medium shows this same text.

pub use super::exit::{exit_meaning, signal_meaning};
use super::filter::Scope;
pub use super::template::{Piece, Prose};
use super::template::{Value, render};
use crate::catalogue::{Catalogue, Role, Rule};
use crate::engine::{Analysis, Problem};

pub struct Hint {
    pub explanation: Prose,
    pub fix: Option<Prose>,
}

/// The names that a workspace's build files define.
pub trait BuildFiles: Sync {
    fn targets(&self, tool: &str, directory: Option<&str>) -> Vec<String>;
}

pub struct NoBuildFiles;

impl BuildFiles for NoBuildFiles {
    fn targets(&self, _tool: &str, _directory: Option<&str>) -> Vec<String> {
        Vec::new()
    }
}

pub fn hint(analysis: &Analysis, problem: &Problem, files: &dyn BuildFiles) -> Hint {
    let catalogue = &analysis.catalogue;
    let message = &problem.message;
    let (manager, directory) = (message.package_manager(catalogue), message.directory());
    let mut captures = message.captures(catalogue).clone();
    if let Some(source) = analysis.source(problem) {
        captures.set("path", source.path);
        source.line.into_iter().for_each(|line| captures.set("line", line.to_string()));
    }
    let scope = Scope { catalogue, captures, manager, directory, files };
    let fill = |template: &String| render(template, &|placeholder| scope.value(placeholder));
    let rules = || message.rules(catalogue).rev();

    let mut explanation = rules().find_map(|rule| fill(rule.explanation.as_ref()?)).unwrap_or_default();
    let status = scope.captures.get("signal").and_then(signal_meaning);
    if let Some(status) = status.or_else(|| exit_meaning(scope.captures.parse("exit")?)) {
        let space = if explanation.0.is_empty() { "" } else { " " };
        explanation.push(Piece::Text(format!("{space}{status}")));
    }
    // What fixes a consequence is whatever fixes its cause.
    let is_explained =
        problem.caused_by.is_some() || (problem.survived && analysis.rule(problem).role == Role::Consequence);
    let fix = rules().find_map(|rule| rule.fix.as_ref()).filter(|_| !is_explained).and_then(fill);
    Hint { explanation, fix }
}

/// A rule's hint with placeholders for the log's names, and its first example.
pub fn describe(catalogue: &Catalogue, rule: &Rule) -> (Hint, Option<String>) {
    let parent = |rule: &&Rule| catalogue.find(rule.within.first()?);
    let lineage = || std::iter::successors(Some(rule), parent).take(crate::catalogue::DEEPEST_REFINEMENT + 1);
    let example = rule.matches.first();
    let name = |placeholder: &str| {
        let last = placeholder.rsplit('|').next().unwrap_or(placeholder);
        let name = match last.split(':').next() {
            Some("install") => "INSTALL_COMMAND",
            Some("nearest" | "target") => "NEAREST_NAME",
            _ => return Some(Value::Word(placeholder.split('|').next()?.to_uppercase())),
        };
        Some(Value::Word(name.to_owned()))
    };
    let explanation = lineage().find_map(|rule| render(rule.explanation.as_ref()?, &name)).unwrap_or_default();
    let fix = lineage().find_map(|rule| rule.fix.as_ref()).and_then(|fix| render(fix, &name));
    (Hint { explanation, fix }, example.cloned())
}

/// The readable form of a mangled C++ or Rust symbol.
pub fn demangle(symbol: &str) -> Option<String> {
    // A short symbol can stand for an exponentially long name.
    struct Bounded(String);
    impl std::fmt::Write for Bounded {
        fn write_str(&mut self, text: &str) -> std::fmt::Result {
            self.0.push_str(text);
            if self.0.len() > 8192 { Err(std::fmt::Error) } else { Ok(()) }
        }
    }

    if let Ok(name) = rustc_demangle::try_demangle(symbol) {
        return Some(format!("{name:#}"));
    }
    let mangled = symbol.strip_prefix('_').filter(|rest| rest.starts_with("_Z")).unwrap_or(symbol);
    let parsed = cpp_demangle::Symbol::new(mangled).ok().filter(|_| mangled.starts_with("_Z"))?;
    let mut name = Bounded(String::new());
    parsed.structured_demangle(&mut name, &cpp_demangle::DemangleOptions::default()).ok()?;
    Some(name.0)
}
