//! What a line means, as Markdown. All text from the log passes through `present::markdown`.

use std::sync::LazyLock;

use regex::Regex;
use tower_lsp_server::ls_types::Position;

use super::visible::Visible;
use super::{pattern, summary};
use crate::engine::clean::clean_line;
use crate::engine::{Outcome, Problem};
use crate::lsp::snapshot::Snapshot;
use crate::present::{command, hint, markdown};

/// Link commands run to tens of kilobytes.
const MAX_LINE_BYTES: usize = 64 << 10;
const MAX_REPEATED_PROBLEMS: usize = 100;
const MAX_SYMBOLS: usize = 3;
const MAX_WORDS_IN_GROUP: usize = 40;

static SYMBOL: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)\b_?_[ZR][\w$]{3,}(?:\.\.?[\w$]+)*"));
static EXIT_OR_SIGNAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?-u)\b(?:(?i:(?:exit|exited with|return)[ _]?(?:code|status|value)|exited with|exit)[:=]? ?(?P<exit>-?\d{1,10})",
        r"|(?i:signal):? (?P<number>\d{1,2})|(?P<name>SIG[A-Z]{2,6}[12]?))\b",
    ))
});

pub fn at_position(log: &Snapshot, position: Position) -> Option<String> {
    let text = log.text.lines(MAX_LINE_BYTES).get(position.line)?;
    at_line(log, position.line, &text, log.encoding.byte(&text, position.character))
}

/// The hover of log line `line`, which reads `text`, with the cursor at byte `cursor`.
pub fn at_line(log: &Snapshot, line: u32, text: &str, cursor: usize) -> Option<String> {
    let visible = Visible::of(text);
    let cursor = visible.offset_of(cursor);
    let cleaned = clean_line(text.as_bytes()).text;
    let problem = log.problem_at(line).or_else(|| repeat_by_text(log, line, cleaned.trim()));

    let mut sections = Vec::new();
    sections.extend(problem.map(|problem| describe(log, problem)));
    let extras = [symbols(&visible.text, cursor, problem.is_some()), exit_or_signal(&visible.text, cursor)];
    // A hint often says these itself.
    for (fact, section) in extras.into_iter().flatten() {
        if !sections.iter().any(|said| said.contains(&fact)) {
            sections.push(section);
        }
    }
    sections.extend(grouped_command(&cleaned));
    if line == 0 && has_verdict(log) {
        // The verdict alone would only repeat the root cause.
        let is_root_cause = problem.is_some_and(|problem| problem.rank == Some(1));
        sections.extend(Some(summary::details(log)).filter(|details| !is_root_cause || details.contains('\n')));
    }
    (!sections.is_empty()).then(|| sections.join("\n\n---\n\n"))
}

/// Whether there is anything to say: a log that is no build gets no verdict.
pub fn has_verdict(log: &Snapshot) -> bool {
    let analysis = &log.analysis;
    analysis.outcome != Outcome::Unknown
        || !analysis.problems.is_empty()
        || !analysis.steps.is_empty()
        || !analysis.gaps.is_empty()
}

/// The engine lists the headlines of some repeats. Their other lines, and the other repeats, are known by their text.
fn repeat_by_text<'a>(log: &'a Snapshot, line: u32, text: &str) -> Option<&'a Problem> {
    let repeated = log.analysis.problems.iter().filter(|problem| problem.count > 1);
    repeated.take(MAX_REPEATED_PROBLEMS).find(|problem| {
        let has_unlisted = problem.count as usize > problem.repeats.len() + 1;
        let mut alike = log.analysis.excerpt(problem).into_iter().filter(|(_, known)| known.trim() == text);
        alike.any(|(original, _)| {
            let headline = line.wrapping_add(problem.line).wrapping_sub(original);
            problem.repeats.contains(&headline) || has_unlisted && original == problem.line
        })
    })
}

fn describe(log: &Snapshot, problem: &Problem) -> String {
    let cause = log.cause_of(problem);
    let kind = match (problem.rank, cause) {
        (Some(1), _) => "Root cause".into(),
        (Some(rank), _) => format!("Possible cause {rank}"),
        (None, Some(_)) => "Consequence".into(),
        (None, None) if problem.survived => "Did not stop the build".into(),
        (None, None) => {
            let (first, rest) = problem.severity.name().split_at(1);
            first.to_uppercase() + rest
        }
    };
    let mut title = format!("**{kind}** · {}", markdown::code(&log.analysis.rule(problem).id));
    if problem.count > 1 {
        title += &format!(" · {} times, listed at {}", problem.count, summary::line_link(log, problem.line));
    }
    let hint = hint::hint(&log.analysis, problem, &*log.workspace);
    let mut parts = vec![title, markdown::prose(&hint.explanation)];
    parts.extend(hint.fix.map(|fix| format!("**Fix:** {}", markdown::prose(&fix))));
    parts.extend(cause.map(|cause| {
        format!("Caused by {}: {}", summary::line_link(log, cause.line), markdown::code(&log.analysis.headline(cause)))
    }));
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}

/// A fact as Markdown, and the section that states it.
type Facts = Vec<(String, String)>;

/// The mangled name under the cursor, or with `all` the first few of the line.
fn symbols(text: &str, cursor: usize, all: bool) -> Facts {
    let mut found: Vec<_> = SYMBOL.find_iter(text).collect();
    if !all || found.iter().any(|symbol| symbol.range().contains(&cursor)) {
        found.retain(|symbol| symbol.range().contains(&cursor));
    }
    let names = found.iter().take(MAX_SYMBOLS).filter_map(|symbol| hint::demangle(symbol.as_str()));
    names.map(|name| markdown::code(&name)).map(|name| (name.clone(), format!("Demangled: {name}"))).collect()
}

fn exit_or_signal(text: &str, cursor: usize) -> Facts {
    let under_cursor =
        EXIT_OR_SIGNAL.captures_iter(text).find(|found| found.get(0).is_some_and(|all| all.range().contains(&cursor)));
    let meaning = under_cursor.and_then(|found| match found.name("exit") {
        Some(code) => hint::exit_meaning(code.as_str().parse().ok()?),
        None => hint::signal_meaning(found.name("number").or(found.name("name"))?.as_str()),
    });
    meaning.map(|meaning| markdown::escape(&meaning)).map(|meaning| (meaning.clone(), meaning)).into_iter().collect()
}

fn grouped_command(line: &str) -> Option<String> {
    let grouped = command::group(line)?;
    let mut parts = vec![markdown::code(&grouped.program)];
    for (title, words) in grouped.groups {
        let mut listed: Vec<_> = words.iter().take(MAX_WORDS_IN_GROUP).map(|word| markdown::code(word)).collect();
        if words.len() > MAX_WORDS_IN_GROUP {
            listed.push(format!("and {} more", words.len() - MAX_WORDS_IN_GROUP));
        }
        parts.push(format!("**{title}:** {}", listed.join(" ")));
    }
    Some(parts.join("\n\n"))
}
