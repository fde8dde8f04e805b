//! SARIF 2.1.0: one document with one run for all logs.

use std::collections::BTreeSet;
use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::Report;
use crate::catalogue::Severity;
use crate::engine::Problem;

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// Writes results as they come, and what describes the whole run at the end.
#[derive(Default)]
pub struct Writer {
    has_results: bool,
    rules: BTreeSet<String>,
    logs: Vec<Value>,
    notifications: Vec<Value>,
    has_unread_logs: bool,
}

impl Writer {
    pub fn start(out: &mut impl Write) -> io::Result<Self> {
        write!(out, r#"{{"$schema":"{SCHEMA}","version":"2.1.0","runs":[{{"results":["#)?;
        Ok(Self::default())
    }

    pub fn add(&mut self, out: &mut impl Write, report: &Report) -> io::Result<()> {
        let analysis = report.analysis;
        for problem in &analysis.problems {
            out.write_all(if self.has_results { b",\n" } else { b"\n" })?;
            self.has_results = true;
            self.rules.insert(analysis.rule(problem).id.clone());
            serde_json::to_writer(&mut *out, &result(report, problem))?;
        }
        let log = json!({
            "location": {"uri": uri(report.name)},
            "description": message(&report.verdict()),
            "properties": {"outcome": analysis.outcome, "versionChanges": analysis.version_changes},
        });
        // The schema wants them distinct, and a log can be named twice.
        if !self.logs.contains(&log) {
            self.logs.push(log);
        }
        if let Some(omission) = report.omission() {
            self.notify("warning", report.name, &omission);
        }
        Ok(())
    }

    /// Records that a log could not be read.
    pub fn add_unread(&mut self, name: &str, cause: &str) {
        self.has_unread_logs = true;
        self.notify("error", name, cause);
    }

    fn notify(&mut self, level: &str, name: &str, text: &str) {
        self.notifications.push(json!({"level": level, "message": message(&format!("{name}: {text}"))}));
    }

    pub fn finish(&self, out: &mut impl Write) -> io::Result<()> {
        let rules: Vec<_> = self.rules.iter().map(|id| json!({"id": id})).collect();
        let tool = json!({"driver": {
            "name": env!("CARGO_PKG_NAME"),
            "version": env!("CARGO_PKG_VERSION"),
            "rules": rules,
        }});
        let invocations = json!([{
            "executionSuccessful": !self.has_unread_logs,
            "toolExecutionNotifications": self.notifications,
        }]);
        let logs = json!(self.logs);
        writeln!(out, "\n],\"tool\":{tool},\"artifacts\":{logs},\"invocations\":{invocations}}}]}}")
    }
}

/// Stands at the source if that is in the project, and else in the log.
fn result(report: &Report, problem: &Problem) -> Value {
    let analysis = report.analysis;
    let in_log = |problem: &Problem| location(report.name, Some(problem.line + 1), None);
    let labelled = |mut location: Value, label: &str| {
        location["message"] = message(label);
        location
    };
    let mut related = Vec::new();
    let place = match report.project_source(problem) {
        Some(source) => {
            related.push(labelled(in_log(problem), "In the log"));
            location(&source.path, source.line, source.column)
        }
        None => in_log(problem),
    };
    let cause = problem.caused_by.map(|cause| &analysis.problems[cause]);
    related.extend(cause.map(|cause| labelled(in_log(cause), "The cause")));
    json!({
        "ruleId": analysis.rule(problem).id,
        "level": match problem.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Info | Severity::Hint => "note",
        },
        "message": message(&report.description(problem)),
        "locations": [place],
        "relatedLocations": related,
        "occurrenceCount": problem.count,
        "properties": {"rank": problem.rank},
    })
}

fn location(path: &str, line: Option<u32>, column: Option<u32>) -> Value {
    let mut place = json!({"artifactLocation": {"uri": uri(path)}});
    if let Some(line) = line.filter(|&line| line > 0) {
        place["region"] = json!({"startLine": line});
        if let Some(column) = column.filter(|&column| column > 0) {
            place["region"]["startColumn"] = column.into();
        }
    }
    json!({"physicalLocation": place})
}

/// In SARIF's plain text, `[text](target)` is a link and `{0}` a placeholder.
fn message(text: &str) -> Value {
    json!({"text": text.replace("](", "] (").replace('{', "{{").replace('}', "}}")})
}

fn uri(path: &str) -> String {
    let path = if cfg!(windows) { path.replace('\\', "/") } else { path.to_owned() };
    let encoded = |path| utf8_percent_encode(path, ESCAPED_IN_PATH);
    match path.split_once(":/") {
        Some((drive, rest)) if cfg!(windows) => format!("file:///{drive}:/{}", encoded(rest)),
        _ if path.starts_with('/') => format!("file://{}", encoded(&path)),
        _ => encoded(&path).to_string(),
    }
}
