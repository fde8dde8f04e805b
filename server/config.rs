//! Site rules: where their files are, and the catalogue that they make.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml_edit::{Array, DocumentMut};

use crate::catalogue::{Catalogue, Mistake, RuleFile};
use crate::input;

/// The name of a project's rule file.
pub const FILE_NAME: &str = ".buildlog.toml";

/// Where the user's own rule file is, or would be.
pub fn user_file() -> Option<PathBuf> {
    let folder_in = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let folder = folder_in("XDG_CONFIG_HOME")
        .or_else(|| if cfg!(windows) { folder_in("APPDATA") } else { Some(env::home_dir()?.join(".config")) })?;
    Some(folder.join("buildlog-lsp").join("config.toml"))
}

/// The nearest project rule file at or above `directory`.
pub fn project_file(directory: &Path) -> Option<PathBuf> {
    let directory = std::path::absolute(directory).ok()?;
    directory.ancestors().map(|folder| folder.join(FILE_NAME)).find(|file| file.exists())
}

/// The rule files that exist and apply in `directory`: the user's, then the project's.
pub fn files_for(directory: &Path) -> Vec<PathBuf> {
    user_file().filter(|file| file.exists()).into_iter().chain(project_file(directory)).collect()
}

/// The built-in rules with `files` on top. A mistake costs only the rule or file that it is in.
pub fn load(files: &[PathBuf]) -> (Arc<Catalogue>, Vec<(PathBuf, Mistake)>) {
    load_over(None, files)
}

/// Like [`load`], but the files in `base`, if given, replace the built-in rules.
pub fn load_over(base: Option<&[PathBuf]>, site: &[PathBuf]) -> (Arc<Catalogue>, Vec<(PathBuf, Mistake)>) {
    if base.is_none() && site.is_empty() {
        return (Catalogue::builtin(), Vec::new());
    }
    let mut mistakes = Vec::new();
    let mut read_all = |paths: &[PathBuf]| {
        let read_one = |path: &PathBuf| {
            let (file, found) = read(path);
            mistakes.extend(found.into_iter().map(|mistake| (path.clone(), mistake)));
            file
        };
        paths.iter().map(read_one).collect()
    };
    let (catalogue, across_files) = Catalogue::build(base.map(&mut read_all), read_all(site));
    let paths: Vec<_> = base.unwrap_or_default().iter().chain(site).collect();
    for (index, mistake) in across_files {
        mistakes.extend(paths.get(index).map(|&path| (path.clone(), mistake)));
    }
    (Arc::new(catalogue), mistakes)
}

/// One rule file. If it cannot be read, it has no rules and one mistake.
pub fn read(path: &Path) -> (RuleFile, Vec<Mistake>) {
    match input::read_small(path) {
        // Windows' line ends would stay in strings, and web pages indent with blanks that TOML does not know.
        Ok(text) => RuleFile::parse(&text.replace("\r\n", "\n").replace('\u{a0}', " ")),
        Err(error) => (RuleFile::parse("").0, vec![Mistake { line: 1, message: error.to_string() }]),
    }
}

/// `config_text` with `rule` in its `silence` list. Comments and layout stay.
pub fn with_silenced(config_text: &str, rule: &str) -> Result<String, String> {
    let mut document: DocumentMut =
        config_text.parse().map_err(|error: toml_edit::TomlError| format!("not valid TOML: {}", error.message()))?;
    let silenced = document
        .entry("silence")
        .or_insert_with(|| toml_edit::value(Array::new()))
        .as_array_mut()
        .ok_or("`silence` is not a list")?;
    if !silenced.iter().any(|id| id.as_str() == Some(rule)) {
        silenced.push(rule);
    }
    Ok(document.to_string())
}

#[cfg(test)]
mod tests {
    use super::with_silenced;

    #[test]
    fn silencing_keeps_comments_and_adds_a_rule_once() {
        let once = with_silenced("# Ours\nsilence = [\"a/b\"] # why\n", "c/d").unwrap();
        assert_eq!(once, "# Ours\nsilence = [\"a/b\", \"c/d\"] # why\n");
        assert_eq!(with_silenced(&once, "c/d").unwrap(), once);
    }

    #[test]
    fn a_new_list_stands_above_the_rules() {
        let text = with_silenced("[[rule]]\nid = \"a/b\"\n", "c/d").unwrap();
        assert_eq!(text, "silence = [\"c/d\"]\n[[rule]]\nid = \"a/b\"\n");
    }

    #[test]
    fn a_broken_file_is_not_rewritten() {
        assert_eq!(with_silenced("silence = 3", "a/b").unwrap_err(), "`silence` is not a list");
        assert!(with_silenced("silence = [", "a/b").unwrap_err().starts_with("not valid TOML"));
    }
}
