//! The rules: what tools print, what it means and how to fix it. docs/rules.md describes the format.

mod file;
mod index;
mod link;
mod literals;
mod packages;
mod pattern;
mod rule;
mod trigger;

use std::sync::{Arc, LazyLock, OnceLock};

pub use file::{Mistake, RuleFile};
pub use index::{Index, PatternId};
pub use link::DEEPEST_REFINEMENT;
pub(crate) use literals::padded;
pub use pattern::{Captures, Pattern};
pub use rule::{DirectoryChange, Role, Rule, Severity};

/// A rule's place in its catalogue. A lower one wins a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RuleId(pub u16);

impl RuleId {
    /// Ids leave room for a flag and some special values in the two bytes that are kept for each line.
    pub const LIMIT: usize = 30_000;

    fn index(self) -> usize {
        usize::from(self.0)
    }
}

pub struct Catalogue {
    rules: Vec<Rule>,
    tables: file::Tables,
    line_index: OnceLock<Index>,
    guess_index: OnceLock<Index>,
    refinement_index: OnceLock<Index>,
}

impl Catalogue {
    pub fn builtin() -> Arc<Self> {
        static BUILTIN: LazyLock<Arc<Catalogue>> = LazyLock::new(|| Arc::new(Catalogue::build(None, Vec::new()).0));
        Arc::clone(&BUILTIN)
    }

    /// Puts the `site` files, of which later ones win, on top of `builtin` or the compiled-in rules.
    ///
    /// Each mistake comes with the index of its file among those that were passed.
    pub fn build(builtin: Option<Vec<RuleFile>>, site: Vec<RuleFile>) -> (Self, Vec<(usize, Mistake)>) {
        let is_compiled_in = builtin.is_none();
        let mut files: Vec<RuleFile> = builtin.unwrap_or_else(|| {
            postcard::from_bytes(include_bytes!(concat!(env!("OUT_DIR"), "/rules.bin"))).expect("build.rs wrote it")
        });
        let builtin_count = files.len();
        let hidden = if is_compiled_in { builtin_count } else { 0 };
        files.extend(site);
        let link::Linked { rules, tables, mistakes } = link::link(files, builtin_count);
        let mistakes = mistakes.into_iter().filter_map(|(file, mistake)| Some((file.checked_sub(hidden)?, mistake)));
        let catalogue = Self {
            rules,
            tables,
            line_index: OnceLock::new(),
            guess_index: OnceLock::new(),
            refinement_index: OnceLock::new(),
        };
        (catalogue, mistakes.collect())
    }

    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.rules.iter()
    }

    pub fn find(&self, id: &str) -> Option<&Rule> {
        self.rules().find(|rule| rule.id == id)
    }

    pub fn lookup(&self, table: &str, key: &str) -> Option<&str> {
        self.tables.get(table)?.get(key).map(String::as_str)
    }

    /// The rules that are run on every line.
    pub fn line_index(&self) -> &Index {
        let wanted = |rule: &Rule| rule.runs_on_lines() && rule.role != Role::Guess;
        self.line_index.get_or_init(|| Index::new(&self.rules, wanted))
    }

    /// The rules that are run on the lines just before a failure.
    pub fn guess_index(&self) -> &Index {
        let wanted = |rule: &Rule| rule.runs_on_lines() && rule.role == Role::Guess;
        self.guess_index.get_or_init(|| Index::new(&self.rules, wanted))
    }

    /// The rules that are run on the messages that other rules found.
    pub fn refinement_index(&self) -> &Index {
        self.refinement_index.get_or_init(|| Index::new(&self.rules, |rule| !rule.within.is_empty()))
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
    static PACKAGES: LazyLock<packages::Packages> = LazyLock::new(|| {
        postcard::from_bytes(include_bytes!(concat!(env!("OUT_DIR"), "/packages.bin"))).expect("build.rs wrote it")
    });
    PACKAGES.install_command(manager, kind, name)
}

impl std::ops::Index<RuleId> for Catalogue {
    type Output = Rule;

    fn index(&self, id: RuleId) -> &Rule {
        &self.rules[id.index()]
    }
}

impl std::ops::Index<PatternId> for Catalogue {
    type Output = Pattern;

    fn index(&self, id: PatternId) -> &Pattern {
        &self[id.rule].pattern[usize::from(id.alternative)]
    }
}
