//! The logs that the user names: files, folders, pipes and standard input.

use std::fs::File;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::input::{Error, Log};

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Opens a pipe too, as in `check <(make)`: here it is the user who names it.
pub fn open(path: &Path) -> Result<Log, Error> {
    if is_stdin(path) { Log::stdin() } else { Log::from_file(File::open(path)?) }
}

/// The folder that the log is in, or for a stream the current one.
pub fn directory(path: &Path) -> PathBuf {
    let file = Some(path).filter(|path| !is_stdin(path) && path.is_file());
    let folder = file.and_then(Path::parent).filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    // Without `..`, so that its ancestors are the folders above it.
    dunce::canonicalize(folder).unwrap_or_else(|_| folder.to_owned())
}

/// `path` itself, or the logs below it in the order of their names. An `Err` has the cause too.
pub fn expand(path: &Path) -> Vec<Result<PathBuf, (PathBuf, String)>> {
    if is_stdin(path) || !path.is_dir() {
        return vec![Ok(path.to_owned())];
    }
    let walk = WalkDir::new(path)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut found = Vec::new();
    for entry in walk {
        match entry {
            Ok(entry) if is_log_name(&entry.file_name().to_string_lossy()) && entry.path().is_file() => {
                found.push(Ok(entry.into_path()));
            }
            Ok(_) => {}
            Err(error) => {
                let cause = error.io_error().map_or_else(|| error.to_string(), io::Error::to_string);
                found.push(Err((error.path().unwrap_or(path).to_owned(), cause)));
            }
        }
    }
    if found.is_empty() {
        let cause = "holds no logs (*.log, *.out, *.err, *.txt); name other files one by one";
        found.push(Err((path.to_owned(), cause.to_owned())));
    }
    found
}

fn is_log_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let mut parts: Vec<_> = name.split('.').collect();
    let is_packed = parts.pop_if(|last| ["gz", "bz2", "xz", "zst"].contains(last)).is_some();
    // Rotated logs end in a number or a date.
    parts.pop_if(|last| last.chars().all(|c| c.is_ascii_digit() || c == '-'));
    match parts[..] {
        ["a", "out"] | ["cmakelists" | "cmakecache" | "requirements" | "license", "txt"] => false,
        [.., "log" | "stdout" | "stderr" | "consoletext"] | [_, .., "out" | "err" | "txt"] => true,
        ["log", task] if task.starts_with("do_") => true,
        [_] => is_packed,
        _ => false,
    }
}

/// A log that can be read more than once. A stream is kept in a nameless temporary file for that.
pub enum Rereadable {
    File(PathBuf),
    Copy(File),
}

impl Rereadable {
    pub fn new(path: &Path) -> Result<Self, Error> {
        if !is_stdin(path) && path.is_file() {
            return Ok(Self::File(path.to_owned()));
        }
        let mut log = open(path)?;
        let mut copy = tempfile::tempfile()?;
        io::copy(&mut log, &mut copy)?;
        Ok(Self::Copy(copy))
    }

    pub fn open(&self) -> Result<Log, Error> {
        match self {
            Self::File(path) => Log::open(path),
            Self::Copy(copy) => {
                let mut copy = copy.try_clone()?;
                copy.rewind()?;
                Log::from_file(copy)
            }
        }
    }
}
