//! An open log, as the handlers see it: the way to its worker.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, mpsc};

use tokio::sync::watch;
use tower_lsp_server::ls_types::Uri;

use super::lock;
use super::snapshot::Snapshot;
use super::worker::{Change, Comparison, Context, Source, Worker};

/// What a document and its worker share.
#[derive(Default)]
pub struct Shared {
    /// How many changes have been sent.
    pub changes: AtomicU64,
    /// Held while the worker publishes, so that nothing of it follows the close.
    pub closed: Mutex<bool>,
}

/// The newest snapshot, and how many changes it has seen.
pub type Latest = Option<(u64, Arc<Snapshot>)>;

/// Dropping it stops the worker, which frees the log.
pub struct Document {
    pub uri: Uri,
    pub is_on_disk: bool,
    pub version: Option<i32>,
    pub comparison: Option<Comparison>,
    changes: mpsc::Sender<Change>,
    shared: Arc<Shared>,
    latest: watch::Receiver<Latest>,
}

impl Document {
    /// Starts the worker, with `changes` already waiting for it.
    pub fn open(uri: Uri, source: Source, context: Context, changes: Vec<Change>) -> io::Result<Self> {
        let (sender, receiver) = mpsc::channel();
        let (results, latest) = watch::channel(None);
        let mut document = Self {
            uri: uri.clone(),
            is_on_disk: matches!(source, Source::File(_)),
            version: None,
            comparison: None,
            changes: sender,
            shared: Arc::default(),
            latest,
        };
        changes.into_iter().for_each(|change| document.send(change));
        let shared = document.shared.clone();
        std::thread::Builder::new()
            .name("log".into())
            .spawn(move || Worker::new(uri, source, context, shared, receiver, results).run())?;
        Ok(document)
    }

    pub fn send(&mut self, change: Change) {
        match &change {
            // Diagnostics never go back to an older version.
            Change::Edits { version, .. } if Some(*version) < self.version => return,
            Change::Edits { version, .. } => self.version = Some(*version),
            Change::Baseline(comparison) => self.comparison.clone_from(comparison),
            Change::Place(..) | Change::Rules => {}
        }
        self.shared.changes.fetch_add(1, Ordering::Relaxed);
        let _ = self.changes.send(change);
    }

    pub fn has_worker(&self) -> bool {
        self.latest.has_changed().is_ok()
    }

    /// The analysis that has seen every change sent before this call. None if the log is closed first.
    pub fn snapshot(&self) -> impl Future<Output = Option<Arc<Snapshot>>> + use<> {
        let wanted = self.shared.changes.load(Ordering::Relaxed);
        let mut latest = self.latest.clone();
        async move {
            let found =
                latest.wait_for(|latest| latest.as_ref().is_some_and(|(seen, _)| *seen >= wanted)).await.ok()?;
            found.as_ref().map(|(_, snapshot)| snapshot.clone())
        }
    }
}

impl Drop for Document {
    fn drop(&mut self) {
        *lock(&self.shared.closed) = true;
    }
}
