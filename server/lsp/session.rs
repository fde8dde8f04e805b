//! The logs and digests that are open.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use dashmap::{DashMap, DashSet};
use tower_lsp_server::ls_types::{MessageType, TextDocumentContentChangeEvent, Uri};

use super::buffer::Buffer;
use super::disk::{FileText, Follower};
use super::document::Document;
use super::editor::Editor;
use super::features::digest::DigestView;
use super::lock;
use super::site_rules::{Place, SiteRules};
use super::snapshot::Snapshot;
use super::uri::{self, Key};
use super::worker::{Change, Comparison, Context, Source};
use crate::workspace::Workspace;

/// Neovim reloads a file by closing and opening it. Within this time the baseline is kept.
const RELOAD_TIME: Duration = Duration::from_secs(2);

/// No guard of these maps may be held across an `await`.
pub struct Session {
    pub editor: Arc<Editor>,
    rules: Arc<SiteRules>,
    roots: Mutex<Vec<PathBuf>>,
    documents: DashMap<Key, Document>,
    /// The files asked for with `buildlog/openFile`. Text from the editor goes before the file's.
    followed: DashSet<Key>,
    digests: DashMap<Key, Arc<DigestView>>,
    /// A new log shares the index of source files with the one before it, if that is still open.
    last_workspace: Mutex<Weak<Workspace>>,
    last_closed: Mutex<Option<(Key, Instant, Comparison)>>,
}

impl Session {
    pub fn new(editor: Editor, roots: Vec<PathBuf>) -> Self {
        Self {
            editor: Arc::new(editor),
            rules: Arc::default(),
            roots: Mutex::new(roots),
            documents: DashMap::new(),
            followed: DashSet::new(),
            digests: DashMap::new(),
            last_workspace: Mutex::default(),
            last_closed: Mutex::default(),
        }
    }

    pub fn open_text(&self, uri: Uri, version: i32, text: String) {
        if self.digest(&uri).is_none() {
            let edits = vec![TextDocumentContentChangeEvent { range: None, range_length: None, text }];
            self.open(uri, Source::Sent(Buffer::default()), vec![Change::Edits { version, edits }]);
        }
    }

    pub fn edit(&self, uri: &Uri, version: i32, edits: Vec<TextDocumentContentChangeEvent>) {
        if let Some(mut document) = self.documents.get_mut(&Key::of(uri))
            && !document.is_on_disk
        {
            document.send(Change::Edits { version, edits });
        }
    }

    pub fn close_text(&self, uri: Uri) {
        if self.followed.contains(&Key::of(&uri)) {
            self.follow(uri);
        } else {
            self.close(&uri);
        }
    }

    pub fn open_file(&self, uri: Uri) {
        self.followed.insert(Key::of(&uri));
        if !self.has_sent_text(&uri) {
            self.follow(uri);
        }
    }

    pub fn close_file(&self, uri: &Uri) {
        self.followed.remove(&Key::of(uri));
        if !self.has_sent_text(uri) {
            self.close(uri);
        }
    }

    fn has_sent_text(&self, uri: &Uri) -> bool {
        self.documents.get(&Key::of(uri)).is_some_and(|document| !document.is_on_disk)
    }

    pub fn file_text(&self, uri: &Uri) -> Result<FileText, String> {
        let path = uri::to_path(uri).ok_or_else(|| format!("Cannot read {}: not a local file", uri.as_str()))?;
        Ok(FileText::new(path, self.editor.abilities.options.carriage_return_ends_line))
    }

    fn follow(&self, uri: Uri) {
        match self.file_text(&uri) {
            Ok(text) => self.open(uri, Source::File(Follower::new(text)), Vec::new()),
            Err(failure) => {
                self.followed.remove(&Key::of(&uri));
                self.close(&uri);
                self.editor.show_message(MessageType::ERROR, failure);
            }
        }
    }

    fn open(&self, uri: Uri, source: Source, mut changes: Vec<Change>) {
        let key = Key::of(&uri);
        self.stop(&key);
        if let Some((_, closed, comparison)) = lock(&self.last_closed).take_if(|(closed, ..)| *closed == key)
            && closed.elapsed() < RELOAD_TIME
        {
            changes.push(Change::Baseline(Some(comparison)));
        }
        let place = self.place(&uri);
        let context = Context {
            editor: self.editor.clone(),
            rules: self.rules.clone(),
            workspace: self.workspace(&place),
            place,
        };
        match Document::open(uri, source, context, changes) {
            Ok(document) => _ = self.documents.insert(key, document),
            Err(error) => self.editor.show_message(MessageType::ERROR, format!("Cannot open another log: {error}")),
        }
    }

    /// Stops a log's worker, and gives the URI that it published under.
    fn stop(&self, key: &Key) -> Option<Uri> {
        let (key, mut document) = self.documents.remove(key)?;
        if let Some(comparison) = document.comparison.take() {
            *lock(&self.last_closed) = Some((key, Instant::now(), comparison));
        }
        Some(document.uri.clone())
    }

    fn close(&self, uri: &Uri) {
        let key = Key::of(uri);
        if let Some(uri) = self.stop(&key).or_else(|| self.digests.remove(&key).map(|(_, digest)| digest.uri.clone())) {
            self.editor.publish(&uri, None, Vec::new());
        }
    }

    pub fn close_all(&self) {
        self.documents.clear();
        self.digests.clear();
        self.editor.remove_scratch();
    }

    /// The analysis of the log as it is at this call, or None if it is not open.
    pub async fn snapshot(&self, uri: &Uri) -> Option<Arc<Snapshot>> {
        let key = Key::of(uri);
        loop {
            let pending = self.documents.get(&key)?.snapshot();
            if let Some(snapshot) = pending.await {
                return Some(snapshot);
            }
            // Its worker is gone. If the log was opened again, the new one answers.
            if !self.documents.get(&key)?.has_worker() {
                return None;
            }
        }
    }

    pub fn digest(&self, uri: &Uri) -> Option<Arc<DigestView>> {
        self.digests.get(&Key::of(uri)).map(|digest| digest.clone())
    }

    pub fn add_digest(&self, digest: Arc<DigestView>) {
        let key = Key::of(&digest.uri);
        // The editor may have opened it as a log before it asked for the text.
        self.stop(&key);
        self.editor.publish(&digest.uri, None, digest.diagnostics());
        self.digests.insert(key, digest);
    }

    pub fn compare(&self, uri: &Uri, comparison: Option<Comparison>) {
        if let Some(mut document) = self.documents.get_mut(&Key::of(uri)) {
            document.send(Change::Baseline(comparison));
        }
    }

    pub fn reload_rules(&self) {
        self.documents.iter_mut().for_each(|mut document| document.send(Change::Rules));
    }

    pub fn change_roots(&self, added: Vec<PathBuf>, removed: &[PathBuf]) {
        {
            let mut roots = lock(&self.roots);
            roots.retain(|root| !removed.contains(root));
            roots.extend(added);
        }
        *lock(&self.last_workspace) = Weak::new();
        for mut document in self.documents.iter_mut() {
            let place = self.place(&document.uri);
            let workspace = self.workspace(&place);
            document.send(Change::Place(place, workspace));
        }
    }

    pub fn place(&self, uri: &Uri) -> Place {
        let log_directory = uri::to_path(uri).as_deref().and_then(Path::parent).map(Path::to_owned);
        Place { roots: lock(&self.roots).clone(), log_directory }
    }

    fn workspace(&self, place: &Place) -> Arc<Workspace> {
        let mut last = lock(&self.last_workspace);
        let workspace = Arc::new(match (last.upgrade(), place.log_directory.clone()) {
            (Some(last), Some(directory)) => last.for_log_in(directory),
            (_, directory) => Workspace::new(place.roots.clone(), directory),
        });
        *last = Arc::downgrade(&workspace);
        workspace
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.close_all();
    }
}
