//! What `check` prints, one module a format.

pub mod github;
pub mod json;
pub mod markdown;
pub mod sarif;
pub mod text;

use std::borrow::Cow;

use super::hint::{self, BuildFiles, Hint, Piece, Prose};
use super::secrets;
use super::text::{counted, shorten, visible};
use crate::catalogue::Severity;
use crate::engine::{Analysis, Problem, Source};

/// The most causes that a report for people shows in full.
const MAX_CAUSES: usize = 10;
const MAX_EXCERPT_LINES: usize = 14;
const MAX_EXCERPT_WIDTH: usize = 240;

/// Gives the path in the project of a path that a tool printed in a directory.
pub type Locate<'a> = dyn Fn(&str, Option<&str>) -> Option<String> + Sync + 'a;

/// One log to report on. All text that its methods return is safe to print on one line.
pub struct Report<'a> {
    pub name: &'a str,
    pub analysis: &'a Analysis,
    pub build_files: &'a dyn BuildFiles,
    pub locate: &'a Locate<'a>,
    pub mask_secrets: bool,
}

impl Report<'_> {
    fn masked<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if self.mask_secrets { secrets::mask(text) } else { Cow::Borrowed(text) }
    }

    fn shown(&self, text: &str) -> String {
        visible(&self.masked(text)).into_owned()
    }

    /// For text that was made from the problem's message.
    fn shown_for(&self, problem: &Problem, text: &str) -> String {
        let text = if self.mask_secrets { secrets::mask_derived(text, problem.message.text()) } else { text.into() };
        visible(&text).into_owned()
    }

    fn verdict(&self) -> String {
        let verdict = super::verdict::verdict(self.analysis);
        self.analysis.causes().next().map_or_else(|| self.shown(&verdict), |cause| self.shown_for(cause, &verdict))
    }

    fn headline(&self, problem: &Problem) -> String {
        self.shown_for(problem, &self.analysis.headline(problem))
    }

    fn hint(&self, problem: &Problem) -> Hint {
        let mut hint = hint::hint(self.analysis, problem, self.build_files);
        for Prose(pieces) in std::iter::once(&mut hint.explanation).chain(&mut hint.fix) {
            for Piece::Text(text) | Piece::Code(text) in pieces {
                *text = self.shown_for(problem, text);
            }
        }
        hint
    }

    /// The message, its explanation and its fix as paragraphs of plain text.
    fn description(&self, problem: &Problem) -> String {
        let Hint { explanation, fix } = self.hint(problem);
        let fix = fix.map(|fix| format!("Fix: {fix}"));
        let parts = [self.headline(problem), explanation.to_string()].into_iter().chain(fix);
        parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
    }

    /// The problem's source, if that is a file of the project.
    fn project_source(&self, problem: &Problem) -> Option<Source> {
        let source = self.analysis.source(problem)?;
        Some(Source { path: (self.locate)(&source.path, problem.message.directory())?, ..source })
    }

    /// `path:line:column`, with the project's path if there is one.
    fn source_location(&self, problem: &Problem) -> Option<String> {
        let source = self.project_source(problem).or_else(|| self.analysis.source(problem))?;
        let numbers = source.line.into_iter().chain(source.line.and(source.column));
        Some(numbers.fold(self.shown_for(problem, &source.path), |text, number| format!("{text}:{number}")))
    }

    /// The lines of the message nearest to the problem's own, each with its number and a mark.
    fn excerpt(&self, problem: &Problem) -> Vec<ExcerptLine> {
        let lines = self.analysis.excerpt(problem);
        // Masked as a whole and before cutting, or a secret could lose what shows it to be one.
        let whole = lines.iter().map(|&(_, text)| text).collect::<Vec<_>>().join("\n");
        let whole = self.masked(&whole);
        let own = lines.iter().position(|&(line, _)| line == problem.line).unwrap_or(0);
        let end = (own + MAX_EXCERPT_LINES / 2).max(MAX_EXCERPT_LINES).min(lines.len());
        let width = lines[..end].last().map_or(0, |(line, _)| (line + 1).to_string().len());
        let show = |(&(line, _), text): (&(u32, &str), &str)| {
            let is_own = line == problem.line;
            ExcerptLine {
                is_own,
                gutter: format!("{} {:>width$} |", if is_own { '>' } else { ' ' }, line + 1),
                text: visible(&shorten(text, MAX_EXCERPT_WIDTH)).into_owned(),
            }
        };
        let all = lines.iter().zip(whole.split('\n'));
        all.take(end).skip(end.saturating_sub(MAX_EXCERPT_LINES)).map(show).collect()
    }

    /// The problems to show in full: the causes, or else the errors that stand in for them.
    fn featured(&self) -> impl Iterator<Item = (usize, &Problem)> {
        let has_causes = self.analysis.causes().next().is_some();
        let is_featured =
            move |problem: &Problem| problem.rank.is_some() || !has_causes && problem.severity == Severity::Error;
        let problems = self.analysis.problems.iter().enumerate();
        problems.take_while(move |(_, problem)| is_featured(problem)).take(MAX_CAUSES)
    }

    /// One sentence on what followed from the problem at `index`.
    fn consequences(&self, index: usize) -> Option<String> {
        const MAX_LISTED: usize = 6;
        let followers = self.analysis.problems.iter().filter(|p| p.caused_by == Some(index));
        let mut lines: Vec<_> = followers.map(|problem| problem.line + 1).collect();
        lines.sort_unstable();
        let listed: Vec<_> = lines.iter().take(MAX_LISTED).map(u32::to_string).collect();
        let noun = if lines.len() == 1 { "line" } else { "lines" };
        let more = if lines.len() > MAX_LISTED { ", …" } else { "" };
        let count = counted(lines.len() as u64, "follow-on error");
        (!lines.is_empty()).then(|| format!("{count} ({noun} {}{more})", listed.join(", ")))
    }

    /// Counts what is neither featured nor a consequence of that, such as "2 errors, 1 warning".
    fn remainder(&self) -> Option<String> {
        let featured = self.featured().count();
        let rest = self.analysis.problems[featured..].iter();
        let rest = rest.filter(|problem| problem.caused_by.is_none_or(|cause| cause >= featured));
        let mut counts = [(0, "error"), (0, "warning"), (0, "note")];
        for problem in rest {
            counts[(problem.severity as usize).min(2)].0 += 1;
        }
        let parts = counts.iter().filter(|(count, _)| *count > 0);
        let parts: Vec<_> = parts.map(|&(count, noun)| counted(count, noun)).collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }

    /// Tells that the findings were capped, if they were.
    fn omission(&self) -> Option<String> {
        let omitted = self.analysis.omitted;
        (omitted > 0).then(|| format!("Left out to bound memory: {}.", counted(omitted, "finding")))
    }
}

struct ExcerptLine {
    is_own: bool,
    gutter: String,
    text: String,
}
