//! What a passing log of the same build holds, for telling old noise from new trouble.

use foldhash::HashSet;

use super::structure::{Structure, Versions};

pub struct Baseline {
    shapes: HashSet<u32>,
    problems: HashSet<u64>,
    versions: Versions,
}

/// A tool or dependency that the two builds have in different versions.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct VersionChange {
    pub package: String,
    pub before: String,
    pub after: String,
}

impl Baseline {
    pub(super) fn of(structure: Structure) -> Self {
        Self {
            shapes: structure.table.shapes.iter().copied().collect(),
            problems: structure.findings.list.iter().map(|finding| finding.identity).collect(),
            versions: structure.surroundings.versions.unwrap_or_default(),
        }
    }

    pub(super) fn has_shape(&self, shape: u32) -> bool {
        self.shapes.contains(&shape)
    }

    pub(super) fn has_problem(&self, identity: u64) -> bool {
        self.problems.contains(&identity)
    }

    /// A version that only the baseline has is no change: the failed build may have stopped before it got there.
    pub(super) fn version_changes(&self, versions: &Versions) -> Vec<VersionChange> {
        let changes = versions.iter().filter_map(|(package, after)| {
            let before = self.versions.get(package).filter(|before| !after.is_subset(before))?;
            let list = |versions: Vec<&str>| versions.join(", ");
            let gone: Vec<&str> = before.difference(after).map(String::as_str).collect();
            let before_text =
                if gone.is_empty() { list(before.iter().map(String::as_str).collect()) } else { list(gone) };
            let after = list(after.difference(before).map(String::as_str).collect());
            Some(VersionChange { package: package.clone(), before: before_text, after })
        });
        changes.collect()
    }
}
