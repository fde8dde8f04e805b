//! The rules: what tools print, what it means and how to fix it. docs/rules.md describes the format.

mod file;
mod id;
mod index;
mod link;
mod literal;
mod matcher;
mod packages;
mod pairs;
mod pattern;
mod rule;
mod sieve;
mod start;
mod stored;
mod trigger;

use std::sync::{Arc, LazyLock, OnceLock};

pub use file::{Mistake, RuleFile};
pub use id::{PatternId, RuleId};
pub use index::Index;
pub use link::DEEPEST_REFINEMENT;
pub(crate) use literal::padded;
pub use pattern::{Captures, Pattern};
pub use rule::{DirectoryChange, Role, Rule, Severity};
pub use stored::Subject;
use stored::{Stored, decode};

pub struct Catalogue {
    /// Empty if rule files were read: then the rules and tables are there from the start.
    stored: Stored<'static>,
    rules: Vec<OnceLock<Box<Rule>>>,
    tables: OnceLock<file::Tables>,
    indexes: [OnceLock<Index>; 4],
}

impl Catalogue {
    pub fn builtin() -> Arc<Self> {
        static BUILTIN: LazyLock<Arc<Catalogue>> = LazyLock::new(|| {
            let stored: Stored = decode(include_bytes!(concat!(env!("OUT_DIR"), "/rules.bin")));
            let rules = vec![OnceLock::new(); stored.rules.len()];
            Arc::new(Catalogue { stored, rules, tables: OnceLock::new(), indexes: Default::default() })
        });
        Arc::clone(&BUILTIN)
    }

    /// Puts the `site` files, of which later ones win, on top of `builtin` or the compiled-in rules.
    ///
    /// Each mistake comes with the index of its file among those that were passed.
    pub fn build(builtin: Option<Vec<RuleFile>>, site: Vec<RuleFile>) -> (Self, Vec<(usize, Mistake)>) {
        let hidden = usize::from(builtin.is_none());
        let mut files = builtin.unwrap_or_else(|| {
            let stored = &Self::builtin().stored;
            let rules = stored.rules.iter().map(|rule| (0, stored::decode_rule(rule))).collect();
            vec![RuleFile { rules, tables: decode(stored.tables), silence: Vec::new() }]
        });
        let builtin_count = files.len();
        files.extend(site);
        let link::Linked { rules, tables, mistakes } = link::link(files, builtin_count);
        let mistakes = mistakes.into_iter().filter_map(|(file, mistake)| Some((file.checked_sub(hidden)?, mistake)));
        let rules = rules.into_iter().map(|rule| Box::new(rule).into()).collect();
        (
            Self { stored: Stored::default(), rules, tables: tables.into(), indexes: Default::default() },
            mistakes.collect(),
        )
    }

    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        (0..self.rules.len()).map(|index| &self[RuleId(index as u16)])
    }

    pub fn find(&self, id: &str) -> Option<&Rule> {
        self.rules().find(|rule| rule.id == id)
    }

    pub fn lookup(&self, table: &str, key: &str) -> Option<&str> {
        self.tables.get_or_init(|| decode(self.stored.tables)).get(table)?.get(key).map(String::as_str)
    }

    /// The index of the patterns that are run on `subject`.
    pub fn index_for(&self, subject: Subject) -> &Index {
        self.indexes[subject as usize].get_or_init(|| match self.stored.keys[subject as usize] {
            [] => Index::new(stored::keys(self.rules(), subject)),
            keys => Index::new(decode(keys)),
        })
    }

    /// The first of `candidates` that matches `text`.
    pub fn first_match(&self, candidates: &[PatternId], text: &[u8]) -> Option<PatternId> {
        candidates.iter().copied().find(|id| self[*id].is_match(text))
    }

    pub fn refines(&self, rule: RuleId, parent: RuleId) -> bool {
        self[rule].within.iter().any(|selector| link::selects(selector, &self[parent]))
    }
}

/// The command with which `manager` installs the package that provides `name`, a header, library or the like.
pub fn install_command(manager: &str, kind: &str, name: &str) -> Option<String> {
    static PACKAGES: LazyLock<packages::Packages> =
        LazyLock::new(|| decode(include_bytes!(concat!(env!("OUT_DIR"), "/packages.bin"))));
    PACKAGES.install_command(manager, kind, name)
}

impl std::ops::Index<RuleId> for Catalogue {
    type Output = Rule;

    fn index(&self, id: RuleId) -> &Rule {
        let index = usize::from(id.0);
        self.rules[index].get_or_init(|| Box::new(stored::decode_rule(self.stored.rules[index])))
    }
}

impl std::ops::Index<PatternId> for Catalogue {
    type Output = Pattern;

    fn index(&self, id: PatternId) -> &Pattern {
        &self[id.rule].pattern[usize::from(id.alternative)]
    }
}
