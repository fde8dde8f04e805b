//! The main loop: hands messages to the handlers in order, and decides how the session ends.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{FutureExt, SinkExt, StreamExt};
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tower_lsp_server::ExitedError;
use tower_lsp_server::jsonrpc::{Error, Id, Request, Response};
use tower_service::Service;

use super::backend;
use super::uri::Spellings;
use super::wire::{self, Event, Output};

/// How long `shutdown` waits for the answers to earlier requests.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(1);

/// Serves one session. The error says why it did not end in good order.
pub async fn run() -> Result<(), String> {
    let (sender, mut events) = mpsc::unbounded_channel();
    let spellings = Arc::new(Spellings::default());
    let output = Output::new(sender.clone(), spellings.clone());
    std::thread::spawn(move || wire::read_events(std::io::stdin().lock(), &sender));

    let (mut service, socket) = backend::service(output.clone());
    let (requests_to_editor, mut replies) = socket.split();
    let forwarded = output.clone();
    tokio::spawn(requests_to_editor.for_each(move |request| {
        forwarded.send(&request);
        std::future::ready(())
    }));

    let mut unanswered = JoinSet::new();
    let mut shut_down = false;
    loop {
        let request = match events.recv().await.unwrap_or(Event::Closed) {
            Event::Request(request) => spellings.repair(request),
            Event::Response(response) => {
                let _ = replies.send(response).await;
                continue;
            }
            Event::Invalid(error) => {
                output.send(&Response::from_error(Id::Null, error));
                continue;
            }
            Event::Closed | Event::Broken(_) if shut_down => return Ok(()),
            Event::Closed => return Err("the editor closed the stream without `shutdown`".into()),
            Event::Broken(reason) => return Err(reason),
        };
        match request.method() {
            "exit" if shut_down => return Ok(()),
            "exit" => return Err("`exit` came without `shutdown`".into()),
            "shutdown" => {
                let answered = async { while unanswered.join_next().await.is_some() {} };
                let _ = tokio::time::timeout(SHUTDOWN_GRACE, answered).await;
                shut_down |= service.inner().is_initialized();
            }
            _ => {}
        }
        while unanswered.try_join_next().is_some() {}

        let output = output.clone();
        let mut answering = Box::pin(answer(&mut service, request).map(move |response| {
            if let Some(response) = response {
                output.send(&response);
            }
        }));
        // Running a handler up to its first `await` here is what keeps edits and requests in order.
        if answering.as_mut().now_or_never().is_none() {
            unanswered.spawn(answering);
        }
    }
}

/// Runs a handler. A request always gets a response, even if the handler panics.
fn answer<S>(service: &mut S, request: Request) -> impl Future<Output = Option<Response>> + use<S>
where
    S: Service<Request, Response = Option<Response>, Error = ExitedError>,
{
    let id = request.id().cloned();
    AssertUnwindSafe(service.call(request)).catch_unwind().map(|outcome| match outcome {
        Ok(Ok(Some(response))) => Some(response),
        // The library leaves unknown `$/` requests unanswered.
        Ok(Ok(None)) => id.map(|id| Response::from_error(id, Error::method_not_found())),
        Ok(Err(_)) | Err(_) => id.map(|id| Response::from_error(id, Error::internal_error())),
    })
}

/// Ends the session when the editor's process does, even if another process holds the stream open.
#[cfg(unix)]
pub fn watch_editor_process(id: u32, output: Output) {
    use rustix::process::{Pid, test_kill_process};

    let Some(pid) = i32::try_from(id).ok().and_then(Pid::from_raw) else { return };
    let is_gone = move || test_kill_process(pid) == Err(rustix::io::Errno::SRCH);
    // From inside a container the editor's process was never in sight.
    if is_gone() {
        return;
    }
    std::thread::spawn(move || {
        while !is_gone() {
            std::thread::sleep(Duration::from_millis(500));
        }
        output.end_session(format!("the editor's process {id} is gone"));
    });
}

/// Elsewhere the end of the stream is the only sign.
#[cfg(not(unix))]
pub fn watch_editor_process(_id: u32, _output: Output) {}

#[cfg(test)]
mod tests {
    use tower_lsp_server::jsonrpc::{ErrorCode, Result};
    use tower_lsp_server::ls_types::{InitializeParams, InitializeResult};
    use tower_lsp_server::{LanguageServer, LspService};

    use super::*;

    struct Panicking;

    impl LanguageServer for Panicking {
        async fn initialize(&self, _: InitializeParams) -> Result<InitializeResult> {
            Ok(InitializeResult::default())
        }

        async fn shutdown(&self) -> Result<()> {
            Ok(())
        }
    }

    impl Panicking {
        async fn boom(&self) -> Result<()> {
            panic!("a bug in a handler")
        }
    }

    #[tokio::test]
    async fn a_panic_fails_its_own_request_alone() {
        let (mut service, _socket) = LspService::build(|_| Panicking).custom_method("boom", Panicking::boom).finish();
        let initialize = Request::build("initialize").id(1).params(serde_json::json!({"capabilities": {}}));
        assert!(answer(&mut service, initialize.finish()).await.unwrap().is_ok());

        let response = answer(&mut service, Request::build("boom").id(2).finish()).await.unwrap();
        assert_eq!(response.id(), &Id::Number(2));
        assert_eq!(response.error().unwrap().code, ErrorCode::InternalError);

        assert!(answer(&mut service, Request::build("shutdown").id(3).finish()).await.unwrap().is_ok());
    }
}
