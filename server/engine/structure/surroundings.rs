//! What the log has shown of the machine so far: working directory, package manager and versions.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::catalogue::{Catalogue, DirectoryChange, PatternId, RuleId};

pub type Versions = BTreeMap<String, BTreeSet<String>>;

/// Directories that were entered and never left are forgotten beyond this many.
const DEEPEST_DIRECTORY: usize = 64;

#[derive(Clone, Default)]
pub struct Surroundings {
    directories: Vec<Arc<str>>,
    pub manager: Option<RuleId>,
    /// Only collected for a comparison with a baseline.
    pub versions: Option<Versions>,
}

impl Surroundings {
    pub fn record_versions(&mut self) {
        self.versions = Some(Versions::new());
    }

    pub fn directory(&self) -> Option<Arc<str>> {
        self.directories.last().cloned()
    }

    pub fn observe(&mut self, catalogue: &Catalogue, pattern: PatternId, text: &[u8]) {
        let rule = &catalogue[pattern.rule];
        if rule.manager.is_some() {
            self.manager = Some(pattern.rule);
        }
        if let (Some(versions), Some(pattern)) = (&mut self.versions, &rule.versions) {
            for found in pattern.all_captures(text) {
                if let (Some(package), Some(version)) = (found.get("package"), found.get("version")) {
                    versions.entry(package.to_owned()).or_default().insert(version.to_owned());
                }
            }
        }
        if let Some(change) = rule.directory
            && let Some(captures) = catalogue[pattern].captures(text)
        {
            self.change_directory(change, captures.get("directory"));
        }
    }

    fn change_directory(&mut self, change: DirectoryChange, directory: Option<&str>) {
        if change == DirectoryChange::Leave {
            // Parallel makes leave their directories in any order.
            let entered =
                self.directories.iter().rposition(|entered| directory.is_none_or(|left| entered.ends_with(left)));
            entered.map(|index| self.directories.remove(index));
            return;
        }
        let Some(directory) = directory else { return };
        let is_absolute = directory.starts_with(['/', '\\', '~', '$']) || directory.get(1..2) == Some(":");
        let directory = match self.directories.last().filter(|current| !is_absolute && current.len() < 4096) {
            Some(current) => format!("{current}/{directory}").into(),
            None => directory.into(),
        };
        if change == DirectoryChange::Set {
            self.directories.clear();
        } else if self.directories.len() == DEEPEST_DIRECTORY {
            self.directories.remove(0);
        }
        self.directories.push(directory);
    }
}
