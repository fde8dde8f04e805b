//! The commands of `workspace/executeCommand`.

use std::sync::Arc;

use serde_json::{Value, json};
use tower_lsp_server::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp_server::ls_types::{MessageType, Uri, error_codes};

use super::features::actions;
use super::features::digest::DigestView;
use super::session::Session;
use super::snapshot::Snapshot;
use super::text::Text;
use super::uri;
use super::worker::Comparison;
use crate::present::report;

pub const NEXT_CAUSE: &str = "buildlog.nextCause";
pub const COPY_COMMAND: &str = "buildlog.copyCommand";
pub const COPY_EXCERPT: &str = "buildlog.copyExcerpt";
pub const SILENCE_RULE: &str = "buildlog.silenceRule";
pub const COMPARE: &str = "buildlog.compare";
pub const ALL: [&str; 5] = [NEXT_CAUSE, COPY_COMMAND, COPY_EXCERPT, SILENCE_RULE, COMPARE];

/// Runs `work` away from the handlers' thread. A panic in it fails only this request.
pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|_| Error::internal_error())
}

/// The error for a valid request that could not be carried out.
pub fn failed(message: String) -> Error {
    Error { code: ErrorCode::ServerError(error_codes::REQUEST_FAILED), message: message.into(), data: None }
}

/// The current analysis, for a request that makes no sense without one.
pub async fn open_log(session: &Session, uri: &Uri) -> Result<Arc<Snapshot>> {
    let log = session
        .snapshot(uri)
        .await
        .ok_or_else(|| failed(format!("{} is not open as a build log.", uri::file_name(uri))))?;
    log.failure.clone().map_or(Ok(log), |failure| Err(failed(failure)))
}

pub async fn execute(session: &Session, command: &str, arguments: &[Value]) -> Result<Option<Value>> {
    if !ALL.contains(&command) {
        return Err(Error::invalid_params(format!("unknown command {command:?}")));
    }
    let uri = uri_argument(arguments.first())?;
    let second = arguments.get(1).filter(|argument| !argument.is_null());
    let digest = session.digest(&uri);
    let log = match &digest {
        Some(digest) => digest.log.clone(),
        None => open_log(session, &uri).await?,
    };
    let line = || -> Result<Option<u32>> {
        let Some(line) = second else { return Ok(None) };
        let line = line.as_u64().and_then(|line| u32::try_from(line).ok());
        let line = line.ok_or_else(|| Error::invalid_params("expected a line number or null"))?;
        Ok(digest.as_ref().map_or(Some(line), |digest| digest.log_line(line)))
    };
    match command {
        NEXT_CAUSE => Ok(next_cause(session, &log, digest.as_deref(), line()?)),
        COPY_COMMAND => copy_command(session, log, line()?).await,
        COPY_EXCERPT => copy_excerpt(session, log, line()?).await,
        SILENCE_RULE => silence_rule(session, &log, second).await,
        _ => compare(session, &log, second).await,
    }
}

fn uri_argument(argument: Option<&Value>) -> Result<Uri> {
    argument
        .and_then(Value::as_str)
        .and_then(uri::parse)
        .ok_or_else(|| Error::invalid_params("expected the URI of a log"))
}

fn next_cause(session: &Session, log: &Snapshot, digest: Option<&DigestView>, line: Option<u32>) -> Option<Value> {
    let editor = &session.editor;
    let Some(cause) = actions::next_cause(log, line) else {
        if !editor.abilities.options.extensions {
            editor.show_message(MessageType::INFO, "No root cause was found in this log.".into());
        }
        return None;
    };
    let location = digest.and_then(|digest| digest.location(cause)).unwrap_or_else(|| log.location(cause));
    if !editor.show_document(location.uri.clone(), Some(location.range)) {
        editor.show_message(MessageType::INFO, format!("Line {}: {}", cause.line + 1, log.analysis.headline(cause)));
    }
    Some(json!(location))
}

async fn copy_command(session: &Session, log: Arc<Snapshot>, line: Option<u32>) -> Result<Option<Value>> {
    let command = off_thread(move || actions::command(&log, line)).await?;
    match &command {
        Some(command) => session.editor.copy("command.sh", command.clone()),
        None => session.editor.show_message(MessageType::INFO, "The log does not show the command that failed.".into()),
    }
    Ok(command.map(Value::String))
}

async fn copy_excerpt(session: &Session, log: Arc<Snapshot>, line: Option<u32>) -> Result<Option<Value>> {
    let excerpt = off_thread(move || {
        // A consequence alone would not say why, so it gets the excerpt of the whole log.
        let only = line.and_then(|line| log.problem_at(line)).filter(|problem| problem.caused_by.is_none());
        report::markdown::excerpt(&uri::file_name(&log.uri), &log.analysis, only, &*log.workspace)
    })
    .await?;
    session.editor.copy("excerpt.md", excerpt.clone());
    Ok(Some(excerpt.into()))
}

async fn silence_rule(session: &Session, log: &Snapshot, rule: Option<&Value>) -> Result<Option<Value>> {
    let rule = rule.and_then(Value::as_str).ok_or_else(|| Error::invalid_params("expected a rule id"))?.to_owned();
    if log.analysis.catalogue.find(&rule).is_none() {
        return Err(failed(format!("There is no rule {rule:?}.")));
    }
    let place = session.place(&log.uri);
    let done = off_thread(move || place.silence(&rule).map(|path| format!("Silenced {rule} in {}", path.display())));
    session.editor.show_message(MessageType::INFO, done.await?.map_err(failed)?);
    session.reload_rules();
    Ok(None)
}

async fn compare(session: &Session, log: &Snapshot, passing: Option<&Value>) -> Result<Option<Value>> {
    let mut comparison = None;
    if passing.is_some() {
        let passing = uri_argument(passing)?;
        let text = match session.snapshot(&passing).await {
            Some(open) => open.text.clone(),
            None => Text::File(session.file_text(&passing).map_err(failed)?),
        };
        let catalogue = log.analysis.catalogue.clone();
        comparison = Some(
            off_thread(move || Comparison::new(uri::file_name(&passing), text, catalogue)).await?.map_err(failed)?,
        );
    }
    session.compare(&log.uri, comparison);
    let log = open_log(session, &log.uri).await?;
    Ok(Some(json!({"versions": log.analysis.version_changes})))
}
