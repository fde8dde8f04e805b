//! The thread of one open log. It applies changes in order, analyses, and publishes.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use tokio::sync::watch;
use tower_lsp_server::ls_types::{MessageType, TextDocumentContentChangeEvent, Uri};

use super::buffer::Buffer;
use super::disk::Follower;
use super::document::{Latest, Shared};
use super::editor::Editor;
use super::features::{diagnostics, summary};
use super::site_rules::{Place, SiteRules};
use super::snapshot::Snapshot;
use super::text::Text;
use super::{lock, uri};
use crate::catalogue::Catalogue;
use crate::engine::{self, Analysis, Analyzer, Baseline};
use crate::input;
use crate::workspace::Workspace;

/// How often the log's file and the rule files are looked at.
const POLL_INTERVAL: Duration = Duration::from_millis(500);

pub enum Source {
    Sent(Buffer),
    File(Follower),
}

pub enum Change {
    Edits {
        version: i32,
        edits: Vec<TextDocumentContentChangeEvent>,
    },
    Baseline(Option<Comparison>),
    /// The workspace's folders changed.
    Place(Place, Arc<Workspace>),
    /// A rule file may have been written.
    Rules,
}

pub struct Context {
    pub editor: Arc<Editor>,
    pub rules: Arc<SiteRules>,
    pub place: Place,
    pub workspace: Arc<Workspace>,
}

/// A passing log, as one set of rules sees it.
#[derive(Clone)]
pub struct Comparison {
    name: String,
    text: Text,
    catalogue: Arc<Catalogue>,
    baseline: Arc<Baseline>,
}

impl Comparison {
    pub fn new(name: String, text: Text, catalogue: Arc<Catalogue>) -> Result<Self, String> {
        let mut analyzer = Analyzer::for_baseline(catalogue.clone());
        text.reader()
            .and_then(|reader| input::feed(reader, &mut analyzer, || true).map_err(io::Error::other))
            .map_err(|error| format!("Cannot read {name}: {error}"))?;
        Ok(Self { name, text, catalogue, baseline: Arc::new(analyzer.into_baseline()) })
    }
}

pub struct Worker {
    uri: Uri,
    source: Source,
    context: Context,
    shared: Arc<Shared>,
    changes: Receiver<Change>,
    results: watch::Sender<Latest>,
    applied: u64,
    version: Option<i32>,
    catalogue: Arc<Catalogue>,
    comparison: Option<Comparison>,
    /// Kept between analyses, so that appended text costs only its own length.
    analyzer: Option<Analyzer>,
    polled: Instant,
}

impl Worker {
    pub fn new(
        uri: Uri,
        source: Source,
        context: Context,
        shared: Arc<Shared>,
        changes: Receiver<Change>,
        results: watch::Sender<Latest>,
    ) -> Self {
        let catalogue = context.rules.current(&context.place, &context.editor);
        Self {
            uri,
            source,
            context,
            shared,
            changes,
            results,
            applied: 0,
            version: None,
            catalogue,
            comparison: None,
            analyzer: None,
            polled: Instant::now(),
        }
    }

    pub fn run(mut self) {
        loop {
            if catch_unwind(AssertUnwindSafe(|| self.update())).is_err() {
                self.analyzer = None;
                self.publish(Err("The analysis failed. This is a bug in buildlog-lsp.".into()));
            }
            if !self.wait_for_work() {
                return;
            }
        }
    }

    fn is_closed(&self) -> bool {
        *lock(&self.shared.closed)
    }

    /// False once the log is closed.
    fn wait_for_work(&mut self) -> bool {
        loop {
            if self.polled.elapsed() >= POLL_INTERVAL {
                self.polled = Instant::now();
                if self.reload_rules() || matches!(&self.source, Source::File(file) if file.has_changed()) {
                    return !self.is_closed();
                }
            }
            match self.changes.recv_timeout(POLL_INTERVAL.saturating_sub(self.polled.elapsed())) {
                Ok(change) if !self.is_closed() => {
                    self.apply(change);
                    return true;
                }
                Err(RecvTimeoutError::Timeout) => {}
                _ => return false,
            }
        }
    }

    fn apply(&mut self, change: Change) {
        self.applied += 1;
        match change {
            Change::Edits { version, edits } => {
                self.version = Some(version);
                if let Source::Sent(buffer) = &mut self.source {
                    let encoding = self.context.editor.abilities.encoding;
                    edits.into_iter().for_each(|edit| buffer.edit(edit, encoding));
                }
            }
            Change::Baseline(comparison) => {
                self.comparison = comparison;
                self.analyzer = None;
            }
            Change::Place(place, workspace) => {
                (self.context.place, self.context.workspace) = (place, workspace);
                self.reload_rules();
            }
            Change::Rules => _ = self.reload_rules(),
        }
    }

    /// Says whether they changed.
    fn reload_rules(&mut self) -> bool {
        let catalogue = self.context.rules.current(&self.context.place, &self.context.editor);
        let changed = !Arc::ptr_eq(&catalogue, &self.catalogue);
        if changed {
            self.catalogue = catalogue;
            self.analyzer = None;
        }
        changed
    }

    /// Analyses the newest text. Changes that come meanwhile are taken in between two blocks.
    fn update(&mut self) {
        while !self.is_closed() {
            while let Ok(change) = self.changes.try_recv() {
                self.apply(change);
            }
            let mut analyzer = self.analyzer_to_feed();
            let has_more = match &mut self.source {
                Source::Sent(buffer) => Ok(buffer.feed_block(&mut analyzer)),
                Source::File(file) => {
                    let name = uri::file_name(&self.uri);
                    let mut progress = self.context.editor.progress(format!("Reading {name}"));
                    let keep_going = |percent| {
                        progress.report(percent);
                        !*lock(&self.shared.closed)
                    };
                    file.feed(&mut analyzer, keep_going)
                        .map(|()| false)
                        .map_err(|error| format!("Cannot read {name}: {error}"))
                }
            };
            match has_more {
                Ok(true) => self.analyzer = Some(analyzer),
                Ok(false) => {
                    self.publish(Ok(analyzer.snapshot()));
                    self.analyzer = Some(analyzer);
                    return;
                }
                Err(failure) => return self.publish(Err(failure)),
            }
        }
    }

    /// The kept analyzer if the text only grew, and otherwise a new one.
    fn analyzer_to_feed(&mut self) -> Analyzer {
        if let Some(mut analyzer) = self.analyzer.take()
            && match &mut self.source {
                Source::Sent(buffer) => buffer.resume(&mut analyzer),
                Source::File(file) => file.resume(),
            }
        {
            return analyzer;
        }
        match &mut self.source {
            Source::Sent(buffer) => buffer.rewind(),
            Source::File(file) => file.rewind(),
        }
        let catalogue = self.catalogue.clone();
        if let Some(old) = self.comparison.take_if(|comparison| !Arc::ptr_eq(&comparison.catalogue, &catalogue)) {
            match Comparison::new(old.name, old.text, catalogue.clone()) {
                Ok(comparison) => self.comparison = Some(comparison),
                Err(failure) => self.context.editor.show_message(MessageType::WARNING, failure),
            }
        }
        match &self.comparison {
            Some(comparison) => Analyzer::with_baseline(catalogue, comparison.baseline.clone()),
            None => Analyzer::new(catalogue),
        }
    }

    fn publish(&self, analysis: Result<Analysis, String>) {
        let editor = &self.context.editor;
        let snapshot = Snapshot {
            uri: self.uri.clone(),
            version: self.version,
            text: match &self.source {
                Source::Sent(buffer) => Text::Sent(buffer.text().clone()),
                Source::File(file) => Text::File(file.text().clone()),
            },
            failure: analysis.as_ref().err().cloned(),
            analysis: analysis.unwrap_or_else(|_| engine::analyze(&self.catalogue, b"")),
            baseline: self.comparison.as_ref().map(|comparison| comparison.name.clone()),
            workspace: self.context.workspace.clone(),
            encoding: editor.abilities.encoding,
        };
        let diagnostics = diagnostics::of_log(&snapshot);
        let snapshot = Arc::new(snapshot);
        let closed = lock(&self.shared.closed);
        if *closed {
            return;
        }
        // One step for requests: they see a snapshot exactly when its diagnostics have left.
        let mut previous = None;
        self.results.send_modify(|latest| {
            editor.publish(&self.uri, self.version, diagnostics);
            editor.summarize(|| summary::summary(&snapshot));
            previous = latest.replace((self.applied, snapshot.clone()));
        });
        drop(closed);
        match (previous.map(|(_, previous)| previous.version), &snapshot.failure) {
            // Later failures show in the verdict alone: a rotated log is gone for a moment.
            (None, Some(failure)) => editor.show_message(MessageType::ERROR, failure.clone()),
            (Some(version), _) if version == self.version => editor.refresh(),
            _ => {}
        }
    }
}
