//! A path as a log spells it, which may be that of another machine and system.

use std::path::{Path, PathBuf};

/// Folders that hold devices, or where a mere look-up mounts a network share.
const SPECIAL_FOLDERS: [&str; 9] = ["dev", "proc", "sys", "net", "afs", "smb", "cifs", "nfs4", "network"];

/// Folders whose files are not the project's own.
const THIRD_PARTY_FOLDERS: [&str; 7] =
    ["site-packages", "dist-packages", "node_modules", "external", "_deps", ".cargo", "rustc"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Start<'a> {
    Relative,
    Root,
    Drive(&'a str),
    /// `\\host\share`, `\\.\pipe`, `\\?\`, a URL: only the names are of use.
    Remote,
}

/// Taken apart without asking the file system. `..` only stands at the start of a relative path.
#[derive(Clone, Debug)]
pub struct LogPath<'a> {
    start: Start<'a>,
    names: Vec<&'a str>,
}

impl<'a> LogPath<'a> {
    /// `path` as seen from `directory`.
    pub fn new(path: &'a str, directory: Option<&'a str>) -> Self {
        let mut result = Self { start: Start::Relative, names: Vec::new() };
        directory.into_iter().chain([path]).for_each(|path| result.push(path));
        result
    }

    fn push(&mut self, path: &'a str) {
        let path = path.strip_prefix("file://").filter(|rest| rest.starts_with('/')).unwrap_or(path);
        // Bazel's spelling of the working directory.
        let path = path.strip_prefix("/proc/self/cwd/").unwrap_or(path);
        let (start, rest) = match path.as_bytes() {
            [b'/' | b'\\', b'/' | b'\\' | b'?', ..] => (Start::Remote, path),
            [b'/' | b'\\', ..] => (Start::Root, path),
            [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic() => (Start::Drive(&path[..2]), &path[2..]),
            _ if path.contains("://") => (Start::Remote, path),
            _ => (Start::Relative, path),
        };
        if start != Start::Relative {
            *self = Self { start, names: Vec::new() };
        }
        for name in rest.split(['/', '\\']) {
            match name {
                "" | "." => {}
                ".." if self.names.last().is_some_and(|&last| last != "..") => {
                    self.names.pop();
                }
                ".." if self.start != Start::Relative => {}
                _ => self.names.push(name),
            }
        }
    }

    pub fn names(&self) -> &[&'a str] {
        &self.names
    }

    /// The names below Bazel's execroot, which mirrors the workspace.
    pub fn below_execroot(&self) -> Option<&[&'a str]> {
        self.names.get(self.names.iter().rposition(|&name| name == "execroot")? + 2..)
    }

    pub fn is_third_party(&self) -> bool {
        matches!(self.names[..], ["usr" | "opt", .., _] if self.names.contains(&"include"))
            || self.names.iter().any(|name| THIRD_PARTY_FOLDERS.contains(name))
    }

    /// The path on this machine, if it is safe to look at. A relative one starts at `base`.
    pub fn local(&self, base: &Path) -> Option<PathBuf> {
        let base = match self.start {
            Start::Relative => base.to_owned(),
            Start::Root if !cfg!(windows) => PathBuf::from("/"),
            Start::Drive(drive) if cfg!(windows) => PathBuf::from(format!("{drive}\\")),
            _ => return None,
        };
        join(&base, &self.names)
    }
}

/// `names` below `base`, if that is safe to look at.
pub fn join(base: &Path, names: &[&str]) -> Option<PathBuf> {
    let mut path = base.to_owned();
    for &name in names {
        if name == ".." {
            path.pop();
        } else if cfg!(windows) && is_special_on_windows(name) {
            return None;
        } else {
            path.push(name);
        }
    }
    // A project may live in /dev/shm or /net. Only a log must not lead us there.
    let is_our_own = is_special(base) && path.starts_with(base);
    (is_our_own || !is_special(&path)).then_some(path)
}

fn is_special(path: &Path) -> bool {
    let top = path.strip_prefix("/").ok().and_then(|rest| rest.iter().next());
    top.is_some_and(|top| SPECIAL_FOLDERS.iter().any(|name| top.eq_ignore_ascii_case(name)))
}

/// Devices that Windows has in every folder, and names that would change the drive.
fn is_special_on_windows(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_uppercase();
    let is_port = stem.chars().count() == 4
        && (stem.starts_with("COM") || stem.starts_with("LPT"))
        && stem.ends_with(char::is_numeric);
    is_port || name.contains(':') || ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&stem.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_and_devices_have_no_local_path() {
        let base = Path::new("/home/project");
        for path in [
            r"\\host.example.org\share\a.c",
            "//host.example.org/share/a.c",
            r"/\host.example.org\share\a.c",
            r"\\.\pipe\a",
            r"\\?\UNC\host.example.org\share\a.c",
            r"\??\UNC\host.example.org\share\a.c",
            "file://host.example.org/share/a.c",
            "file:////host.example.org/share/a.c",
            "/dev/stdin",
            "/usr/../proc/self/environ",
            "../../../net/host.example.org/a.c",
        ] {
            assert_eq!(LogPath::new(path, None).local(base), None, "{path}");
        }
        assert_eq!(LogPath::new("a.c", Some(r"\\host.example.org\share")).local(base), None);
    }

    #[test]
    fn a_project_may_itself_live_in_a_special_folder() {
        let base = Path::new("/dev/shm/project");
        assert_eq!(LogPath::new("a.c", None).local(base), Some(base.join("a.c")));
        assert_eq!(LogPath::new("../../zero", None).local(base), None);
    }

    #[test]
    fn windows_devices_are_known_in_any_spelling() {
        for name in ["NUL", "con.txt", "Com1", "aux .c", "D:a.c"] {
            assert!(is_special_on_windows(name), "{name}");
        }
        assert!(!is_special_on_windows("comb.c"));
    }
}
