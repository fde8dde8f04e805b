//! The user's files: those that a log's paths mean, and the targets that their build files define.

mod build_files;
mod index;
mod log_path;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use index::Index;
use log_path::{LogPath, join};

use crate::present::hint::BuildFiles;

/// No system has longer paths.
const MAX_PATH_BYTES: usize = 4096;
const MAX_BAZEL_PACKAGES: usize = 2000;

/// Touches the disk only when asked, and walks it only when a path is not where the log says.
#[derive(Clone)]
pub struct Workspace {
    roots: Vec<PathBuf>,
    log_directory: Option<PathBuf>,
    index: Arc<OnceLock<Index>>,
    targets: Arc<build_files::Cache>,
}

impl Workspace {
    /// All paths are absolute.
    pub fn new(roots: Vec<PathBuf>, log_directory: Option<PathBuf>) -> Self {
        Self { roots, log_directory, index: Arc::default(), targets: Arc::default() }
    }

    /// The same workspace for another log. What one has learnt of the disk, the other knows.
    pub fn for_log_in(&self, log_directory: PathBuf) -> Self {
        Self { log_directory: Some(log_directory), ..self.clone() }
    }

    /// The regular file that `path` means, when a tool printed it while working in `directory`.
    pub fn resolve(&self, path: &str, directory: Option<&str>) -> Option<PathBuf> {
        self.resolve_without_search(path, directory).or_else(|| {
            let path = parse(path, directory)?;
            // That an installed header is called `config.h` does not make it ours.
            let shortest_tail = if path.is_third_party() { 2 } else { 1 };
            let found = self.index().by_tail(path.names(), shortest_tail)?;
            found.is_file().then(|| found.to_owned())
        })
    }

    /// Like [`Self::resolve`], but never walks the workspace.
    pub fn resolve_without_search(&self, path: &str, directory: Option<&str>) -> Option<PathBuf> {
        let path = parse(path, directory)?;
        let in_bazel_tree = self.roots.iter().filter_map(|root| match path.below_execroot().unwrap_or(path.names()) {
            names @ ["external", ..] => join(&root.join(format!("bazel-{}", root.file_name()?.to_str()?)), names),
            _ => join(root, path.below_execroot()?),
        });
        let as_spelled = self.bases().filter_map(|base| path.local(base));
        in_bazel_tree.chain(as_spelled).find(|candidate| candidate.is_file())
    }

    /// `path` from the root that holds it.
    pub fn relative<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        self.roots.iter().find_map(|root| path.strip_prefix(root).ok())
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(&self.roots))
    }

    /// Where a relative path may start.
    fn bases(&self) -> impl Iterator<Item = &Path> {
        self.log_directory.iter().chain(&self.roots).map(PathBuf::as_path)
    }

    /// The folders that `directory` may be, likeliest first.
    fn folders(&self, directory: Option<&str>) -> Vec<PathBuf> {
        let found = directory.and_then(|directory| parse(directory, None)).and_then(|path| {
            let names = path.names();
            let tails = (0..names.len()).map(|start| &names[start..]);
            let by_tail = tails.flat_map(|tail| self.roots.iter().filter_map(move |root| join(root, tail)));
            let as_spelled = self.bases().filter_map(|base| path.local(base));
            let is_ours = |folder: &PathBuf| self.bases().any(|base| folder.starts_with(base));
            as_spelled.chain(by_tail).filter(is_ours).find(|folder| folder.is_dir())
        });
        found.map_or_else(|| self.bases().map(Path::to_owned).collect(), |folder| vec![folder])
    }

    /// The labels of all packages, as `//package:name`.
    fn bazel_labels(&self) -> Vec<String> {
        let is_bazel_root = |root: &PathBuf| {
            let marks = ["MODULE.bazel", "WORKSPACE", "WORKSPACE.bazel", "BUILD", "BUILD.bazel"];
            marks.iter().any(|mark| root.join(mark).is_file())
        };
        if !self.roots.iter().any(is_bazel_root) {
            return Vec::new();
        }
        let files = ["BUILD.bazel", "BUILD"].iter().flat_map(|name| self.index().named(name));
        let mut labels = Vec::new();
        for file in files.take(MAX_BAZEL_PACKAGES) {
            let Some(package) = self.relative(&file.path).and_then(Path::parent) else { continue };
            let package = package.to_string_lossy().replace('\\', "/");
            let names = self.targets.names("bazel", &file.path);
            labels.extend(names.iter().map(|name| format!("//{package}:{name}")));
        }
        labels.sort();
        labels
    }
}

impl BuildFiles for Workspace {
    fn targets(&self, tool: &str, directory: Option<&str>) -> Vec<String> {
        if tool == "bazel" {
            return self.bazel_labels();
        }
        let folders = self.folders(directory);
        let names = build_files::file_names(tool);
        let mut files = folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name)));
        files.find(|file| file.is_file()).map_or_else(Vec::new, |file| self.targets.names(tool, &file))
    }
}

fn parse<'a>(path: &'a str, directory: Option<&'a str>) -> Option<LogPath<'a>> {
    let length = path.len() + directory.map_or(0, str::len);
    (!path.is_empty() && length <= MAX_PATH_BYTES).then(|| LogPath::new(path, directory))
}
