//! One TOML file of rules. A mistake costs the rule that holds it, not the file.

use std::collections::BTreeMap;

use serde::de::{DeserializeOwned, IntoDeserializer};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::rule::Rule;

/// The newest version of the format, which a file may state as `version`.
const FORMAT_VERSION: u32 = 1;

pub type Tables = BTreeMap<String, BTreeMap<String, String>>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// Counted from 1.
    pub line: u32,
    pub message: String,
}

#[derive(Clone, Debug, Default)]
pub struct RuleFile {
    /// Each rule with the line it starts on.
    pub rules: Vec<(u32, Rule)>,
    pub tables: Tables,
    /// Each silenced id or `family/*` with its line.
    pub silence: Vec<(u32, String)>,
}

impl RuleFile {
    pub fn parse(text: &str) -> (Self, Vec<Mistake>) {
        let line_ends = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let mut parser = Parser { line_ends, mistakes: Vec::new() };
        let mut file = Self::default();
        match DeTable::parse(text) {
            Ok(document) => {
                for (key, value) in document.into_inner() {
                    parser.read_key(&mut file, key.get_ref(), value);
                }
            }
            Err(error) => parser.report(error.span().map_or(0, |span| span.start), error.message()),
        }
        parser.mistakes.sort_by_key(|mistake| mistake.line);
        (file, parser.mistakes)
    }
}

struct Parser {
    line_ends: Vec<usize>,
    mistakes: Vec<Mistake>,
}

impl Parser {
    fn read_key(&mut self, file: &mut RuleFile, key: &str, value: Spanned<DeValue>) {
        let offset = value.span().start;
        match (key, value.get_ref()) {
            ("rule", DeValue::Array(rules)) => {
                file.rules.extend(rules.iter().filter_map(|rule| self.read_rule(rule.clone())));
            }
            ("rule", _) => self.report(offset, "write each rule under `[[rule]]`, with two brackets"),
            ("table", _) => file.tables = self.read(value).unwrap_or_default(),
            ("silence", _) => {
                let ids: Vec<Spanned<String>> = self.read(value).unwrap_or_default();
                file.silence = ids.into_iter().map(|id| (self.line(id.span().start), id.into_inner())).collect();
            }
            ("version", _) => {
                if self.read(value).is_some_and(|version: u32| version > FORMAT_VERSION) {
                    self.report(offset, "this file is written for a newer buildlog-lsp");
                }
            }
            _ => self.report(offset, &format!("unknown key `{key}`, expected `rule`, `table`, `silence` or `version`")),
        }
    }

    fn read_rule(&mut self, value: Spanned<DeValue>) -> Option<(u32, Rule)> {
        let offset = value.span().start;
        let rule: Rule = self.read(value)?;
        if let Some(fault) = rule.fault() {
            self.report(offset, fault);
            return None;
        }
        Some((self.line(offset), rule))
    }

    fn read<T: DeserializeOwned>(&mut self, value: Spanned<DeValue>) -> Option<T> {
        let offset = value.span().start;
        T::deserialize(value.into_deserializer())
            .inspect_err(|error| self.report(error.span().map_or(offset, |span| span.start), error.message()))
            .ok()
    }

    fn line(&self, offset: usize) -> u32 {
        self.line_ends.partition_point(|end| *end < offset) as u32 + 1
    }

    fn report(&mut self, offset: usize, message: &str) {
        // The list of all keys that serde appends is too long for one line.
        let message = match message.split_once(", expected one of `id`") {
            Some((unknown, _)) => format!("{} in a rule", unknown.replace("unknown field", "unknown key")),
            None => message.to_owned(),
        };
        self.mistakes.push(Mistake { line: self.line(offset), message });
    }
}
