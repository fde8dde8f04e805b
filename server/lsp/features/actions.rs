//! The code lens, the code actions, and what their commands look up.

use serde_json::{Value, json};
use tower_lsp_server::ls_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams, CodeLens, Command, Range,
};

use super::hover;
use crate::engine::Problem;
use crate::lsp::commands::{COPY_COMMAND, COPY_EXCERPT, NEXT_CAUSE, SILENCE_RULE};
use crate::lsp::snapshot::Snapshot;
use crate::present::command;

/// Above what any system lets a program be called with.
const MAX_COMMAND_BYTES: usize = 4 << 20;

fn offer(log: &Snapshot, title: String, command: &str, argument: Value) -> Command {
    Command::new(title, command.into(), Some(vec![json!(log.uri), argument]))
}

pub fn lenses(log: &Snapshot) -> Vec<CodeLens> {
    // VS Code would draw `$(name)` from the log as an icon.
    let title = log.verdict().replace("$(", "$\u{200b}(");
    let lens =
        CodeLens { range: Range::default(), command: Some(offer(log, title, NEXT_CAUSE, Value::Null)), data: None };
    hover::has_verdict(log).then_some(lens).into_iter().collect()
}

pub fn actions(
    log: &Snapshot,
    params: &CodeActionParams,
    literals: bool,
    shows_verdict: bool,
) -> Vec<CodeActionOrCommand> {
    let kind = CodeActionKind::QUICKFIX;
    if params.context.only.as_ref().is_some_and(|only| !only.contains(&kind) && !only.contains(&CodeActionKind::EMPTY))
    {
        return Vec::new();
    }
    let line = params.range.start.line;
    let problem = log.problem_at(line);
    let mut offers = Vec::new();
    let is_root_cause = problem.is_some_and(|problem| problem.rank == Some(1));
    // The first line has it for editors that have no verdict to click on.
    if (problem.is_some() || line == 0 && !shows_verdict) && !is_root_cause && log.analysis.causes().next().is_some() {
        offers.push(offer(log, "Go to the root cause".into(), NEXT_CAUSE, Value::Null));
    }
    if command::command_at(&log.analysis, line).is_some() {
        offers.push(offer(log, "Copy this command".into(), COPY_COMMAND, line.into()));
    } else if problem.is_some() && command(log, Some(line)).is_some() {
        offers.push(offer(log, "Copy the failing command".into(), COPY_COMMAND, line.into()));
    }
    if let Some(problem) = problem {
        let rule = &log.analysis.rule(problem).id;
        offers.push(offer(log, "Copy an excerpt for a bug report".into(), COPY_EXCERPT, line.into()));
        offers.push(offer(log, format!("Silence {rule} in this project"), SILENCE_RULE, json!(rule)));
    }
    let action = |command: Command| CodeAction {
        title: command.title.clone(),
        kind: Some(kind.clone()),
        command: Some(command),
        ..Default::default()
    };
    offers.into_iter().map(|command| if literals { action(command).into() } else { command.into() }).collect()
}

/// The root cause, or from a cause the next one.
pub fn next_cause(log: &Snapshot, line: Option<u32>) -> Option<&Problem> {
    let causes = || log.analysis.causes();
    let current = line.and_then(|line| {
        causes().position(|cause| cause.line == line).or_else(|| causes().position(|cause| cause.lines.contains(&line)))
    });
    current.and_then(|current| causes().nth(current + 1)).or_else(|| causes().next())
}

/// The command on `line`, or the one behind the problem there, or the one behind the root cause.
pub fn command(log: &Snapshot, line: Option<u32>) -> Option<String> {
    let analysis = &log.analysis;
    let mut lines = log.text.lines(MAX_COMMAND_BYTES);
    let read = &mut |number| lines.get(number);
    if let Some(echo) = line.and_then(|line| command::command_at(analysis, line)) {
        return command::echoed(analysis, echo, read);
    }
    let problem = line.and_then(|line| log.problem_at(line)).or_else(|| analysis.causes().next())?;
    command::failing(analysis, log.cause_of(problem).unwrap_or(problem), read)
}
