//! What the server tells and asks the editor of its own accord. Every call works from any thread.

use std::io;
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use serde::Serialize;
use tempfile::TempDir;
use tokio::runtime::Handle;
use tower_lsp_server::Client;
use tower_lsp_server::ls_types::*;

use super::capabilities::Abilities;
use super::extensions::{CopyText, Summary};
use super::wire::Output;
use super::{lock, uri};

/// Work that ends within this many reports, one for each block of a log, shows no progress.
const QUIET_REPORTS: u32 = 16;
/// A busy editor costs the progress bar, not the analysis.
const TOKEN_PATIENCE: Duration = Duration::from_secs(2);

pub struct Editor {
    pub abilities: Abilities,
    client: Client,
    output: Output,
    runtime: Handle,
    next_token: AtomicI32,
    /// Holds copied text for an editor that cannot take it for the clipboard.
    scratch: Mutex<Option<TempDir>>,
}

impl Editor {
    pub fn new(abilities: Abilities, client: Client, output: Output) -> Self {
        Self {
            abilities,
            client,
            output,
            runtime: Handle::current(),
            next_token: AtomicI32::new(0),
            scratch: Mutex::default(),
        }
    }

    /// Writes at once. `Client` would queue, and its queue keeps no order between threads.
    fn notify(&self, method: &str, params: impl Serialize) {
        #[derive(Serialize)]
        struct Message<'a, P> {
            jsonrpc: &'a str,
            method: &'a str,
            params: P,
        }
        self.output.send(&Message { jsonrpc: "2.0", method, params });
    }

    /// Sends a request whose answer does not matter.
    fn ask<R: request::Request + 'static>(&self, params: R::Params) {
        let client = self.client.clone();
        self.runtime.spawn(async move { drop(client.send_request::<R>(params).await) });
    }

    pub fn publish(&self, uri: &Uri, version: Option<i32>, diagnostics: Vec<Diagnostic>) {
        self.notify(
            "textDocument/publishDiagnostics",
            PublishDiagnosticsParams::new(uri.clone(), diagnostics, version),
        );
    }

    pub fn summarize(&self, summary: impl FnOnce() -> Summary) {
        if self.abilities.options.extensions {
            self.notify("buildlog/summary", summary());
        }
    }

    pub fn show_message(&self, typ: MessageType, message: String) {
        self.notify("window/showMessage", ShowMessageParams { typ, message });
    }

    /// Says whether the editor can do that.
    pub fn show_document(&self, uri: Uri, selection: Option<Range>) -> bool {
        if self.abilities.show_document {
            self.ask::<request::ShowDocument>(ShowDocumentParams {
                uri,
                external: None,
                take_focus: Some(true),
                selection,
            });
        }
        self.abilities.show_document
    }

    /// For an analysis that changed though the editor's text did not.
    pub fn refresh(&self) {
        if self.abilities.refresh_lenses {
            self.ask::<request::CodeLensRefresh>(());
        }
        if self.abilities.refresh_hints {
            self.ask::<request::InlayHintRefreshRequest>(());
        }
        if self.abilities.refresh_tokens {
            self.ask::<request::SemanticTokensRefresh>(());
        }
    }

    /// LSP has no clipboard. Without our extension the text opens as a file named `name`, or as a message.
    pub fn copy(&self, name: &str, text: String) {
        if self.abilities.options.extensions {
            self.notify("buildlog/copy", CopyText { text });
            self.show_message(MessageType::INFO, "Copied to the clipboard.".into());
        } else if self.abilities.show_document
            && let Ok(Some(uri)) = self.write_scratch(name, &text)
        {
            self.show_document(uri, None);
        } else {
            self.show_message(MessageType::INFO, text);
        }
    }

    fn write_scratch(&self, name: &str, text: &str) -> io::Result<Option<Uri>> {
        let mut scratch = lock(&self.scratch);
        let directory = match &mut *scratch {
            Some(directory) => directory,
            none => none.insert(TempDir::with_prefix("buildlog-")?),
        };
        // A new name each time, or the editor would show the buffer that it already has.
        let mut file = tempfile::Builder::new()
            .prefix("")
            .suffix(&format!("-{name}"))
            .disable_cleanup(true)
            .tempfile_in(directory)?;
        io::Write::write_all(&mut file, text.as_bytes())?;
        Ok(uri::from_path(file.path()))
    }

    pub fn remove_scratch(&self) {
        lock(&self.scratch).take();
    }

    pub fn progress(&self, title: String) -> Progress<'_> {
        Progress { editor: self, title, reports: 0, token: None, percent: 0 }
    }

    /// Blocks until the editor accepts a new token. None if it does not.
    fn create_progress_token(&self) -> Option<ProgressToken> {
        let token = ProgressToken::Number(self.next_token.fetch_add(1, Ordering::Relaxed));
        let (client, (answer, answered)) = (self.client.clone(), mpsc::channel());
        let offered = token.clone();
        self.runtime.spawn(async move { answer.send(client.create_work_done_progress(offered).await) });
        answered.recv_timeout(TOKEN_PATIENCE).ok()?.ok().map(|()| token)
    }
}

/// A progress bar, for a worker's thread. It appears once the work proves long, and ends when dropped.
pub struct Progress<'a> {
    editor: &'a Editor,
    title: String,
    reports: u32,
    token: Option<ProgressToken>,
    percent: u32,
}

impl Progress<'_> {
    pub fn report(&mut self, percent: u32) {
        let percentage = Some(percent);
        self.reports += 1;
        if self.reports == QUIET_REPORTS && self.editor.abilities.progress {
            self.token = self.editor.create_progress_token();
            let title = self.title.clone();
            self.send(WorkDoneProgress::Begin(WorkDoneProgressBegin { title, percentage, ..Default::default() }));
        } else if percent != self.percent {
            self.send(WorkDoneProgress::Report(WorkDoneProgressReport { percentage, ..Default::default() }));
        }
        self.percent = percent;
    }

    fn send(&self, progress: WorkDoneProgress) {
        if let Some(token) = &self.token {
            self.editor.notify(
                "$/progress",
                ProgressParams { token: token.clone(), value: ProgressParamsValue::WorkDone(progress) },
            );
        }
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.send(WorkDoneProgress::End(WorkDoneProgressEnd::default()));
    }
}
