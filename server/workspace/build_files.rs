//! The names that build files define. The files are only read: even `make -n` runs code.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::SystemTime;

use dashmap::DashMap;
use regex::Regex;

use super::log_path::LogPath;
use crate::input::read_small;

/// The most files that one build file may bring in, itself included.
const MAX_INCLUDES: usize = 64;

/// What the tool's build file may be called, in the order in which the tool looks.
pub fn file_names(tool: &str) -> &'static [&'static str] {
    match tool {
        "make" => &["GNUmakefile", "makefile", "Makefile"],
        "ninja" => &["build.ninja", "build/build.ninja"],
        "npm" => &["package.json"],
        "cargo-bin" | "cargo-example" | "cargo-feature" | "cargo-package" => &["Cargo.toml"],
        _ => &[],
    }
}

/// Spares a log with many missing targets from parsing one file for each.
#[derive(Default)]
pub struct Cache(DashMap<(String, PathBuf), Entry>);

struct Entry {
    modified: Option<SystemTime>,
    names: Vec<String>,
}

impl Cache {
    pub fn names(&self, tool: &str, file: &Path) -> Vec<String> {
        let modified = fs::metadata(file).and_then(|metadata| metadata.modified()).ok();
        let key = (tool.to_owned(), file.to_owned());
        if let Some(entry) = self.0.get(&key).filter(|entry| entry.modified == modified) {
            return entry.names.clone();
        }
        let mut names = match tool {
            "make" => with_includes(file, make_targets),
            "ninja" => with_includes(file, ninja_targets),
            "npm" => npm_scripts(file).unwrap_or_default(),
            "bazel" => bazel_names(&read_small(file).unwrap_or_default()),
            "cargo-package" => cargo_packages(file).into_iter().filter_map(|p| p.name()).collect(),
            _ => cargo_packages(file).iter().flat_map(|package| package.names(tool)).collect(),
        };
        names.sort();
        names.dedup();
        self.0.insert(key, Entry { modified, names: names.clone() });
        names
    }
}

#[derive(Default)]
struct Found {
    targets: Vec<String>,
    includes: Vec<String>,
}

/// make and Ninja both take an included path from the first file's folder.
fn with_includes(first: &Path, parse: fn(&str, &mut Found)) -> Vec<String> {
    let folder = first.parent().unwrap_or(first);
    let mut found = Found::default();
    let mut files = vec![first.to_owned()];
    let mut next = 0;
    while let Some(file) = files.get(next).filter(|_| next < MAX_INCLUDES) {
        parse(&read_small(file).unwrap_or_default().replace("\r\n", "\n"), &mut found);
        for include in found.includes.drain(..).take(MAX_INCLUDES) {
            let path = LogPath::new(&include, None).local(folder);
            files.extend(path.filter(|path| !files.contains(path)));
        }
        next += 1;
    }
    found.targets
}

fn make_targets(text: &str, found: &mut Found) {
    let literal_words = |text: &str| -> Vec<String> {
        let is_literal = |word: &&str| !word.contains(['$', '%', '(', ')', '=', '*', '&']);
        text.split_whitespace().filter(is_literal).map(str::to_owned).collect()
    };
    let mut in_define = false;
    for line in text.replace("\\\n", " ").lines().filter(|line| !line.starts_with('\t')) {
        let line = line.split('#').next().unwrap_or(line).trim();
        match line.split_once(char::is_whitespace).unwrap_or((line, "")) {
            ("define", _) => in_define = true,
            ("endef", _) => in_define = false,
            _ if in_define || line.starts_with('$') => {}
            ("include" | "-include" | "sinclude", files) => found.includes.extend(literal_words(files)),
            ("ifeq" | "ifneq" | "else" | "vpath", _) => {}
            _ => {
                let Some((targets, rest)) = line.split_once(':') else { continue };
                if targets.contains('=') || rest.trim_start_matches(':').starts_with('=') {
                    continue;
                }
                let names = literal_words(if targets.trim() == ".PHONY" { rest } else { targets });
                found.targets.extend(names.into_iter().filter(|name| !name.starts_with('.')));
            }
        }
    }
}

fn ninja_targets(text: &str, found: &mut Found) {
    for line in text.replace("$\n", " ").lines() {
        match line.split_once(' ') {
            Some(("include" | "subninja", file)) => found.includes.push(file.trim().to_owned()),
            Some(("build", rest)) => {
                // Escaped blanks and colons hide behind control characters while we split.
                let rest = rest.replace("$ ", "\u{1}").replace("$:", "\u{2}");
                let outputs = rest.split(':').next().unwrap_or_default().split_whitespace();
                let names = outputs.filter(|name| *name != "|" && !name.contains('$'));
                found.targets.extend(names.map(|n| n.replace('\u{1}', " ").replace('\u{2}', ":")));
            }
            _ => {}
        }
    }
}

fn npm_scripts(file: &Path) -> Option<Vec<String>> {
    let manifest: serde_json::Value = serde_json::from_str(&read_small(file).ok()?).ok()?;
    Some(manifest.get("scripts")?.as_object()?.keys().cloned().collect())
}

fn bazel_names(text: &str) -> Vec<String> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?m)^[^#\n]*?(?-u:\b)name *= *["']([^"'\n]+)["'] *[,)\r\n]"#).expect("the pattern is valid")
    });
    NAME.captures_iter(text).map(|captures| captures[1].to_owned()).collect()
}

struct CargoPackage {
    folder: PathBuf,
    manifest: toml::Value,
}

/// The manifest's own package, and the members of its workspace.
fn cargo_packages(file: &Path) -> Vec<CargoPackage> {
    let Some(root) = file.parent().and_then(CargoPackage::read) else { return Vec::new() };
    let members = root.manifest.get("workspace").and_then(|table| table.get("members")?.as_array());
    let mut folders = Vec::new();
    for member in members.into_iter().flatten().filter_map(toml::Value::as_str) {
        let Some(folder) = LogPath::new(member, None).local(&root.folder) else { continue };
        match folder.parent() {
            Some(parent) if member.ends_with('*') => folders.extend(entries(parent)),
            _ => folders.push(folder),
        }
    }
    folders.iter().filter_map(|folder| CargoPackage::read(folder)).chain([root]).collect()
}

impl CargoPackage {
    fn read(folder: &Path) -> Option<Self> {
        let manifest = toml::from_str(&read_small(&folder.join("Cargo.toml")).ok()?).ok()?;
        Some(Self { folder: folder.to_owned(), manifest })
    }

    fn name(&self) -> Option<String> {
        name_in(self.manifest.get("package")?)
    }

    fn names(&self, tool: &str) -> Vec<String> {
        match tool {
            "cargo-bin" => {
                let main = self.name().filter(|_| self.folder.join("src/main.rs").is_file());
                self.programs("bin", "src/bin").chain(main).collect()
            }
            "cargo-example" => self.programs("example", "examples").collect(),
            _ => {
                let table = |key| self.manifest.get(key)?.as_table();
                let is_optional =
                    |value: &toml::Value| value.get("optional").and_then(toml::Value::as_bool) == Some(true);
                let dependencies = table("dependencies").into_iter().flatten();
                let optional = dependencies.filter(|(_, value)| is_optional(value));
                let features = table("features").into_iter().flatten();
                features.chain(optional).map(|(name, _)| name.clone()).collect()
            }
        }
    }

    /// Those declared under `key`, and those that Cargo finds in `folder` by itself.
    fn programs(&self, key: &str, folder: &str) -> impl Iterator<Item = String> {
        let declared = self.manifest.get(key).and_then(toml::Value::as_array);
        let discovered = entries(&self.folder.join(folder))
            .into_iter()
            .filter(|path| path.extension() == Some("rs".as_ref()) || path.join("main.rs").is_file())
            .filter_map(|path| Some(path.file_stem()?.to_str()?.to_owned()));
        declared.into_iter().flatten().filter_map(name_in).chain(discovered)
    }
}

fn name_in(table: &toml::Value) -> Option<String> {
    Some(table.get("name")?.as_str()?.to_owned())
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}
