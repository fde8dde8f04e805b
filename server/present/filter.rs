//! The filters of hint templates, such as `{header|install:header}`.

use super::hint::{BuildFiles, demangle};
use super::template::{Piece, Prose, Value};
use crate::catalogue::{Captures, Catalogue, install_command};

/// A name less like the missing one than this is no typo of it.
const LEAST_SIMILARITY: f64 = 0.6;
const LONGEST_COMPARED_NAME: usize = 200;

pub struct Scope<'a> {
    pub catalogue: &'a Catalogue,
    pub captures: Captures,
    pub manager: Option<&'a str>,
    pub directory: Option<&'a str>,
    pub files: &'a dyn BuildFiles,
}

impl Scope<'_> {
    pub fn value(&self, placeholder: &str) -> Option<Value> {
        let mut filters = placeholder.split('|');
        let mut word = self.captures.get(filters.next()?)?.to_owned();
        for filter in filters {
            let basename = || word.trim_end_matches(['/', '\\']).rsplit(['/', '\\']).next();
            word = match filter.split_once(':').unwrap_or((filter, "")) {
                ("raw", _) => word,
                ("basename", _) => basename()?.to_owned(),
                ("dirname", _) => {
                    word.rsplit_once(['/', '\\']).filter(|(directory, _)| !directory.is_empty())?.0.to_owned()
                }
                ("stem", _) => basename().map(|name| name.rsplit_once('.').map_or(name, |(stem, _)| stem))?.to_owned(),
                ("upper", _) => word.to_uppercase(),
                ("lower", _) => word.to_lowercase(),
                ("demangle", _) => demangle(&word).unwrap_or(word),
                ("lookup", table) => self.catalogue.lookup(table, &word)?.to_owned(),
                ("nearest", list) => {
                    let words = self
                        .captures
                        .get(list)?
                        .split(|character: char| character.is_whitespace() || ",'\"`".contains(character));
                    nearest(&word, words.map(|word| word.trim_end_matches('.')))?
                }
                ("target", tool) => {
                    nearest(&word, self.files.targets(tool, self.directory).iter().map(String::as_str))?
                }
                ("install", kind) => return self.install(kind, &word).map(Value::Prose),
                _ => return None,
            };
        }
        Some(Value::Word(word))
    }

    /// Where the log shows no package manager, the two commonest are offered.
    fn install(&self, kind: &str, name: &str) -> Option<Prose> {
        if let Some(command) = self.manager.and_then(|manager| install_command(manager, kind, name)) {
            return Some(Prose(vec![Piece::Code(command)]));
        }
        let mut prose = Prose::default();
        for (manager, systems) in [("apt", " (Debian, Ubuntu)"), ("dnf", " (Fedora, RHEL)")] {
            if let Some(command) = install_command(manager, kind, name) {
                prose.push(Piece::Text(if prose.0.is_empty() { "" } else { " or " }.to_owned()));
                prose.0.extend([Piece::Code(command), Piece::Text(systems.to_owned())]);
            }
        }
        Some(prose).filter(|prose| !prose.0.is_empty())
    }
}

fn nearest<'a>(wanted: &str, names: impl Iterator<Item = &'a str>) -> Option<String> {
    let comparable = names.filter(|name| *name != wanted && name.len().max(wanted.len()) <= LONGEST_COMPARED_NAME);
    let similarity = |name: &str| {
        // What the names share at the start, such as a Bazel package, says nothing about a typo in the rest.
        let shared = wanted.rfind([':', '/']).filter(|end| name.starts_with(&wanted[..=*end])).map_or(0, |end| end + 1);
        strsim::normalized_damerau_levenshtein(&wanted[shared..].to_lowercase(), &name[shared..].to_lowercase())
    };
    let scored =
        comparable.map(|name| (similarity(name), name)).filter(|(similarity, _)| *similarity >= LEAST_SIMILARITY);
    scored.min_by(|(a, _), (b, _)| b.total_cmp(a)).map(|(_, name)| name.to_owned())
}
