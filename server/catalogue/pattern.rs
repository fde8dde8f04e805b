//! A rule's regular expression, checked when it is read and compiled when it is first needed.

use std::fmt;
use std::sync::{Arc, OnceLock};

use regex_syntax::hir::{Hir, Look};
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde::{Deserialize, Serialize, Serializer};

use super::matcher::{Matcher, without_open_end};
use super::trigger::Trigger;

const FRAGMENTS: [(&str, &str); 2] = [
    ("{{q}}", r#"(?:['"`]|(?u:[‘’“”„«»]))"#),
    ("{{location}}", r"(?P<path>(?:[A-Za-z]:)?[^\s:]+):(?P<line>\d+)(?::(?P<column>\d+))?"),
];

#[derive(Clone, Debug)]
pub struct Pattern {
    source: String,
    pub trigger: Trigger,
    /// `^` and `$` match at each line of a message.
    pub multi_line: bool,
    matcher: OnceLock<Result<Arc<Matcher>, String>>,
}

impl Pattern {
    pub fn new(source: &str) -> Result<Self, String> {
        Ok(Self::from_parts(source.to_owned(), Trigger::of(&parse(source, false)?)))
    }

    fn from_parts(source: String, trigger: Trigger) -> Self {
        Self { source, trigger, multi_line: false, matcher: OnceLock::new() }
    }

    pub fn as_str(&self) -> &str {
        &self.source
    }

    /// Why the pattern cannot be compiled, if it cannot.
    pub fn fault(&self) -> Option<&str> {
        self.matcher().err()
    }

    fn parse(&self) -> Result<Hir, String> {
        parse(&self.source, self.multi_line)
    }

    fn without_open_end(&self) -> Option<Hir> {
        Some(without_open_end(self.parse().ok()?, if self.multi_line { Look::EndLF } else { Look::End }))
    }

    fn matcher(&self) -> Result<&Matcher, &str> {
        let compile = || Matcher::new(&self.parse()?).map(Arc::new).map_err(|error| format!("bad pattern: {error}"));
        self.matcher.get_or_init(compile).as_deref().map_err(String::as_str)
    }

    /// The matcher, unless the start of `text` rules a match out.
    fn matcher_for(&self, text: &[u8]) -> Option<&Matcher> {
        (self.multi_line || self.trigger.start.allows(text)).then(|| self.matcher().ok())?
    }

    pub fn is_match(&self, text: &[u8]) -> bool {
        self.matcher_for(text).is_some_and(|matcher| matcher.is_match(text, || self.without_open_end()))
    }

    /// The named captures of the first match.
    pub fn captures(&self, text: &[u8]) -> Option<Captures> {
        self.all_captures(text).next()
    }

    /// The named captures of each match.
    pub fn all_captures(&self, text: &[u8]) -> impl Iterator<Item = Captures> {
        let matcher =
            self.matcher_for(text).filter(|matcher| matcher.ask_dfa(text, || self.without_open_end()) != Some(false));
        let mut start = 0;
        std::iter::from_fn(move || {
            let found = matcher.filter(|_| start <= text.len())?.captures(text, start)?;
            let whole = found.get_match()?;
            start = whole.end() + usize::from(whole.is_empty());
            let names = found.group_info().pattern_names(whole.pattern());
            let named = names.zip(found.iter()).filter_map(|(name, span)| {
                Some((
                    name?.to_owned(),
                    String::from_utf8_lossy(&text[span.filter(|span| !span.is_empty())?]).into_owned(),
                ))
            });
            Some(Captures(named.collect()))
        })
    }

    /// Whether the pattern has a capture of this name. It does not compile the pattern.
    pub fn names(&self, capture: &str) -> bool {
        let located = ["path", "line", "column"].contains(&capture) && self.source.contains("{{location}}");
        located
            || self
                .source
                .split('<')
                .skip(1)
                .any(|rest| rest.strip_prefix(capture).is_some_and(|rest| rest.starts_with('>')))
    }
}

fn parse(source: &str, multi_line: bool) -> Result<Hir, String> {
    let expanded = FRAGMENTS.iter().fold(source.to_owned(), |text, (name, fragment)| text.replace(name, fragment));
    // Unicode classes take ten times as long to compile, so only patterns that need them get them.
    let mut parser = regex_syntax::ParserBuilder::new();
    parser.utf8(false).unicode(!source.is_ascii()).multi_line(multi_line);
    parser.build().parse(&expanded).map_err(|error| match error {
        regex_syntax::Error::Parse(error) => format!("bad pattern: {}", error.kind()),
        regex_syntax::Error::Translate(error) => format!("bad pattern: {}", error.kind()),
        other => format!("bad pattern: {other}"),
    })
}

impl fmt::Display for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.source)
    }
}

/// Named values taken from a log. A later value hides an earlier one of its name.
#[derive(Clone, Debug, Default)]
pub struct Captures(Vec<(String, String)>);

impl Captures {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().rev().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn parse<T: std::str::FromStr>(&self, name: &str) -> Option<T> {
        self.get(name)?.trim().parse().ok()
    }

    pub fn set(&mut self, name: &str, value: String) {
        self.0.push((name.to_owned(), value));
    }

    pub fn add(&mut self, later: Option<Self>) {
        self.0.extend(later.unwrap_or_default().0);
    }
}

// In TOML a pattern is its source. The compiled-in form carries the trigger too.

impl Serialize for Pattern {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.source, &self.trigger).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            Self::new(&String::deserialize(deserializer)?).map_err(de::Error::custom)
        } else {
            Deserialize::deserialize(deserializer).map(|(source, trigger)| Self::from_parts(source, trigger))
        }
    }
}

/// Reads a list, or one string as a list of one.
pub fn one_or_many<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    struct OneOrMany<T>(std::marker::PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for OneOrMany<T> {
        type Value = Vec<T>;

        fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            formatter.write_str("a string or a list of strings")
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<Vec<T>, E> {
            T::deserialize(de::value::StrDeserializer::new(text)).map(|one| vec![one])
        }

        fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Vec<T>, A::Error> {
            Vec::deserialize(de::value::SeqAccessDeserializer::new(list))
        }
    }

    if deserializer.is_human_readable() {
        deserializer.deserialize_any(OneOrMany(std::marker::PhantomData))
    } else {
        Vec::deserialize(deserializer)
    }
}
