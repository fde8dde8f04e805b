//! The rules in force for a log, loaded again when their files change.
//!
//! Workers ask twice a second, because not every editor can watch files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use tower_lsp_server::ls_types::{Diagnostic, DiagnosticSeverity, MessageType, Position, Range};

use super::disk::Stamp;
use super::editor::Editor;
use super::features::diagnostics::SOURCE;
use super::{lock, uri};
use crate::catalogue::{Catalogue, Mistake};
use crate::{config, input};

/// Where a log lies, as far as rules and source files are concerned.
pub struct Place {
    pub roots: Vec<PathBuf>,
    pub log_directory: Option<PathBuf>,
}

impl Place {
    /// The workspace folder that holds the log, or else the first: logs are often saved elsewhere.
    fn root(&self) -> Option<&PathBuf> {
        let holds_log =
            |root: &&PathBuf| self.log_directory.as_ref().is_some_and(|directory| directory.starts_with(root));
        self.roots.iter().find(holds_log).or(self.roots.first())
    }

    /// The nearest rule file above the log, or else above the workspace folder.
    fn project_file(&self) -> Option<PathBuf> {
        self.log_directory.iter().chain(self.root()).find_map(|directory| config::project_file(directory))
    }

    fn rule_files(&self) -> Vec<PathBuf> {
        config::user_file().filter(|file| file.exists()).into_iter().chain(self.project_file()).collect()
    }

    /// Adds `rule` to `silence` in the project's file, which is made if there is none, and gives its path.
    pub fn silence(&self, rule: &str) -> Result<PathBuf, String> {
        let new_file = || Some(self.root().or(self.log_directory.as_ref())?.join(config::FILE_NAME));
        let path = self.project_file().or_else(new_file).ok_or("No folder is open to keep .buildlog.toml in.")?;
        let failed = |cause: &dyn std::fmt::Display| format!("Cannot change {}: {cause}", path.display());
        let old = match path.symlink_metadata() {
            // A stranger's project must not choose which file is written.
            Ok(metadata) if metadata.is_symlink() => return Err(failed(&"it is a symbolic link")),
            Ok(_) => input::read_small(&path).map_err(|error| failed(&error))?,
            Err(_) => String::new(),
        };
        let new = config::with_silenced(&old, rule).map_err(|error| failed(&error))?;
        std::fs::write(&path, new).map_err(|error| failed(&error))?;
        Ok(path)
    }
}

#[derive(Default)]
pub struct SiteRules(Mutex<State>);

#[derive(Default)]
struct State {
    /// Logs under the same files share a catalogue, and so its compiled patterns.
    loaded: HashMap<Vec<PathBuf>, Loaded>,
    /// The diagnostics that the editor shows in each file.
    shown: HashMap<PathBuf, Vec<Diagnostic>>,
}

struct Loaded {
    stamps: Vec<Option<Stamp>>,
    catalogue: Arc<Catalogue>,
}

impl SiteRules {
    /// The same `Arc` as before unless a file changed. Mistakes are shown as they are found.
    pub fn current(&self, place: &Place, editor: &Editor) -> Arc<Catalogue> {
        let files = place.rule_files();
        let mut state = lock(&self.0);
        state.shown.retain(|file, _| {
            let exists = file.exists();
            if !exists {
                publish(editor, file, Vec::new());
            }
            exists
        });
        let stamps: Vec<_> = files.iter().map(|file| Stamp::of(file)).collect();
        if let Some(loaded) = state.loaded.get(&files).filter(|loaded| loaded.stamps == stamps) {
            return loaded.catalogue.clone();
        }
        let (catalogue, mistakes) = config::load(&files);
        for file in &files {
            let own: Vec<_> = mistakes.iter().filter(|(path, _)| path == file).map(|(_, mistake)| mistake).collect();
            state.show(editor, file, &own);
        }
        state.loaded.insert(files, Loaded { stamps, catalogue: catalogue.clone() });
        catalogue
    }
}

impl State {
    fn show(&mut self, editor: &Editor, file: &Path, mistakes: &[&Mistake]) {
        let diagnostics: Vec<_> = mistakes.iter().map(|mistake| diagnostic(mistake)).collect();
        if self.shown.remove(file).unwrap_or_default() != diagnostics {
            publish(editor, file, diagnostics.clone());
            // The file is seldom open, so its diagnostics alone would go unseen.
            if let [first, others @ ..] = mistakes {
                let more = if others.is_empty() { String::new() } else { format!(" (and {} more)", others.len()) };
                // A whole path would push the cause out of a one-line message.
                let name = file.file_name().unwrap_or_default().display();
                editor.show_message(MessageType::WARNING, format!("{name}:{}: {}{more}", first.line, first.message));
            }
        }
        if !diagnostics.is_empty() {
            self.shown.insert(file.to_owned(), diagnostics);
        }
    }
}

fn diagnostic(mistake: &Mistake) -> Diagnostic {
    let line = mistake.line.saturating_sub(1);
    Diagnostic {
        range: Range::new(Position::new(line, 0), Position::new(line + 1, 0)),
        severity: Some(DiagnosticSeverity::ERROR),
        source: Some(SOURCE.into()),
        message: mistake.message.clone(),
        ..Default::default()
    }
}

fn publish(editor: &Editor, file: &Path, diagnostics: Vec<Diagnostic>) {
    if let Some(uri) = uri::from_path(file) {
        editor.publish(&uri, None, diagnostics);
    }
}
