//! The workspace's files by name, to find those that a log from another machine speaks of.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use walkdir::{DirEntry, WalkDir};

/// Bounds the walk when the workspace is someone's whole home folder.
const MAX_ENTRIES: usize = 200_000;

pub struct File {
    pub path: PathBuf,
    /// How many names its path has below its root.
    depth: usize,
}

pub struct Index {
    by_name: HashMap<String, Vec<File>>,
}

impl Index {
    pub fn new(roots: &[PathBuf]) -> Self {
        let mut by_name: HashMap<String, Vec<File>> = HashMap::default();
        // A root inside another would list its files twice, and make each of them ambiguous.
        let outermost = roots.iter().enumerate().filter(|&(position, root)| {
            !roots[..position].contains(root) && !roots.iter().any(|other| other != root && root.starts_with(other))
        });
        for (_, root) in outermost {
            let walk = WalkDir::new(root).same_file_system(true).into_iter();
            for entry in walk.filter_entry(is_searched).take(MAX_ENTRIES).flatten() {
                if let Some(name) = entry.file_name().to_str()
                    && entry.file_type().is_file()
                {
                    let files = by_name.entry(name.to_owned()).or_default();
                    files.push(File { depth: entry.depth(), path: entry.into_path() });
                }
            }
        }
        Self { by_name }
    }

    pub fn named(&self, name: &str) -> &[File] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// The file that shares the longest tail with `names`, if it is alone in that.
    ///
    /// Of two with equal tails, one whose whole path in the workspace is that tail wins.
    pub fn by_tail(&self, names: &[&str], shortest_tail: usize) -> Option<&Path> {
        let score = |file: &File| {
            let pairs = file.path.iter().rev().zip(names.iter().rev());
            let tail = pairs.take_while(|&(ours, theirs)| ours == OsStr::new(theirs)).count();
            (tail, tail >= file.depth)
        };
        let files = self.named(names.last()?);
        let best = files.iter().map(score).max().filter(|&(tail, _)| tail >= shortest_tail)?;
        let mut winners = files.iter().filter(|file| score(file) == best);
        let winner = winners.next()?;
        winners.next().is_none().then_some(&winner.path)
    }
}

fn is_searched(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_skipped = name == "node_modules" || name.starts_with('.') && name != ".github";
    entry.depth() == 0 || !entry.file_type().is_dir() || !is_skipped
}
