//! From a path in the log to the file: document links and go-to-definition.

use std::collections::{BTreeMap, HashMap};

use tower_lsp_server::ls_types::{DocumentLink, Location, Position, Uri};

use super::MAX_LINE_BYTES;
use super::mentions::{self, Mention};
use super::visible::Visible;
use crate::engine::{Problem, Source};
use crate::lsp::position::line_range;
use crate::lsp::snapshot::Snapshot;
use crate::lsp::uri;

/// Editors ask for links after each change, and every new path costs calls to the file system.
const MAX_LINES: usize = 1000;
const MAX_LOOKUPS: usize = 400;
/// Of a longer message, the lines nearest to its headline get links.
const MESSAGE_REACH: u32 = 40;

/// Links on the lines of the most important problems.
pub fn links(log: &Snapshot) -> Vec<DocumentLink> {
    let mut wanted = BTreeMap::new();
    for (importance, problem) in log.analysis.problems.iter().enumerate() {
        let first = problem.line.saturating_sub(MESSAGE_REACH).max(*problem.lines.start());
        let last = problem.line.saturating_add(MESSAGE_REACH).min(*problem.lines.end());
        for line in first..=last {
            wanted.entry(line).or_insert((importance, problem));
        }
        if wanted.len() >= MAX_LINES {
            break;
        }
    }
    let mut lines = log.text.lines(MAX_LINE_BYTES);
    let mut texts: Vec<_> =
        wanted.into_iter().filter_map(|(line, problem)| Some((problem, line, lines.get(line)?))).collect();
    texts.sort_by_key(|((importance, _), ..)| *importance);

    let mut resolver = Resolver::new(log);
    let mut links = Vec::new();
    for ((_, problem), line, text) in texts {
        let visible = Visible::of(&text);
        for mention in mentions_in(log, &visible.text, Some(problem)) {
            if let Some(target) =
                resolver.file(&mention.source.path, Some(problem)).and_then(|file| with_fragment(file, &mention.source))
            {
                let range = log.encoding.range(line, &text, visible.raw_range(mention.range));
                links.push(DocumentLink { range, target: Some(target), tooltip: None, data: None });
            }
        }
    }
    links.sort_by_key(|link| link.range.start);
    links
}

/// The file under the cursor, or else the one that the line is about.
pub fn definition(log: &Snapshot, position: Position) -> Option<Location> {
    let text = log.text.lines(MAX_LINE_BYTES).get(position.line)?;
    let visible = Visible::of(&text);
    let cursor = visible.offset_of(log.encoding.byte(&text, position.character));
    let problem = log.problem_at(position.line);

    let (under_cursor, others): (Vec<_>, Vec<_>) =
        mentions_in(log, &visible.text, problem).into_iter().partition(|mention| mention.range.contains(&cursor));
    // A path that cannot be found must not lead to another file.
    let candidates: Vec<_> = if under_cursor.iter().any(|mention| mention.source.line.is_some()) {
        under_cursor.into_iter().map(|mention| mention.source).collect()
    } else {
        let (with_line, bare): (Vec<_>, Vec<_>) = others.into_iter().partition(|mention| mention.source.line.is_some());
        let own = problem.into_iter().flat_map(|problem| named_by(log, problem));
        let source = |mention: Mention| mention.source;
        under_cursor.into_iter().chain(with_line).map(source).chain(own).chain(bare.into_iter().map(source)).collect()
    };
    let mut resolver = Resolver::new(log);
    candidates.iter().find_map(|source| {
        let [line, column] = [source.line, source.column].map(|number| number.unwrap_or(0).saturating_sub(1));
        Some(Location::new(resolver.file(&source.path, problem)?, line_range(line, column, column)))
    })
}

/// The source file and the other log that a problem's rule found.
fn named_by(log: &Snapshot, problem: &Problem) -> impl Iterator<Item = Source> + use<> {
    let other_log = log.analysis.capture(problem, "log").map(|path| Source { path, line: None, column: None });
    log.analysis.source(problem).into_iter().chain(other_log)
}

/// A rule knows paths that no general pattern finds, such as those with blanks.
fn mentions_in(log: &Snapshot, text: &str, problem: Option<&Problem>) -> Vec<Mention> {
    let mut found = mentions::mentions(text);
    for source in
        problem.into_iter().flat_map(|problem| named_by(log, problem)).filter(|source| !source.path.is_empty())
    {
        let Some(start) = text.find(&source.path) else { continue };
        let path = start..start + source.path.len();
        let is_part_of_word =
            text[..start].ends_with(char::is_alphanumeric) || text[path.end..].starts_with(char::is_alphanumeric);
        if !is_part_of_word
            && !found.iter().any(|mention| mention.range.start <= path.start && path.end <= mention.range.end)
        {
            let known = mentions::with_place(text, path);
            found.retain(|mention| mention.range.end <= known.range.start || known.range.end <= mention.range.start);
            found.push(known);
        }
    }
    found
}

/// A link has no range, so editors take the place from a fragment.
fn with_fragment(file: Uri, source: &Source) -> Option<Uri> {
    match (source.line, source.column) {
        (Some(line), Some(column @ 1..)) => format!("{}#L{line},{column}", file.as_str()).parse().ok(),
        (Some(line), _) => format!("{}#L{line}", file.as_str()).parse().ok(),
        (None, _) => Some(file),
    }
}

struct Resolver<'a> {
    log: &'a Snapshot,
    known: HashMap<(String, Option<&'a str>), Option<Uri>>,
}

impl<'a> Resolver<'a> {
    fn new(log: &'a Snapshot) -> Self {
        Self { log, known: HashMap::new() }
    }

    fn file(&mut self, path: &str, problem: Option<&'a Problem>) -> Option<Uri> {
        let directory = problem.and_then(|problem| problem.message.directory());
        let key = (path.to_owned(), directory);
        if self.known.len() < MAX_LOOKUPS && !self.known.contains_key(&key) {
            let file = self.log.workspace.resolve(path, directory).and_then(|file| uri::from_path(&file));
            self.known.insert(key.clone(), file);
        }
        self.known.get(&key)?.clone()
    }
}
