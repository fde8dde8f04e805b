//! The language server, and the only layer that knows LSP types.
//!
//! A message passes from `wire` through `transport` to a handler in `backend`. Handlers share one
//! thread and do no real work. Each open log has a `worker` thread, which takes edits in order and
//! leaves a `Snapshot` after each analysis. A request waits for its own log's snapshot, and one of
//! the `features` turns that into the answer on a thread of its own.

mod backend;
mod buffer;
mod capabilities;
mod commands;
mod disk;
mod document;
mod editor;
mod extensions;
mod features;
mod position;
mod session;
mod site_rules;
mod snapshot;
mod text;
mod transport;
mod uri;
mod wire;
mod worker;

use std::process::ExitCode;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Serves LSP on standard input and output until the editor ends the session or goes away.
pub fn serve() -> ExitCode {
    let ending = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
        .map_err(|error| format!("cannot start: {error}"))
        .and_then(|runtime| {
            let ending = runtime.block_on(transport::run());
            // Nobody is left to read the answers that are still being worked out.
            runtime.shutdown_background();
            ending
        });
    match ending {
        Ok(()) => ExitCode::SUCCESS,
        Err(reason) => {
            // The editor may have taken standard error with it, and `eprintln!` would panic.
            use std::io::Write;
            let _ = writeln!(std::io::stderr(), "buildlog-lsp: {reason}");
            ExitCode::FAILURE
        }
    }
}

/// Locks a mutex even if a request panicked while holding it: the server goes on after a panic.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
