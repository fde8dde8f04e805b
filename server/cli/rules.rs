//! Which rules a run uses, and the commands `rules` and `explain`.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Error, Status, complain};
use crate::catalogue::{Catalogue, Mistake};
use crate::config;
use crate::engine::check_examples;
use crate::present::hint::describe;
use crate::present::text::{counted, shorten, visible};

/// The rules below the site's: the built-in ones, or the files of `--catalogue`.
pub struct RuleSource(Option<Vec<PathBuf>>);

impl RuleSource {
    pub fn new(catalogue: Option<&Path>) -> Result<Self, Error> {
        let Some(folder) = catalogue else { return Ok(Self(None)) };
        let entries = fs::read_dir(folder).map_err(|cause| Error::about(folder, cause))?;
        let mut files: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        files.retain(|file| file.extension() == Some("toml".as_ref()));
        files.sort();
        if files.is_empty() {
            return Err(Error::about(folder, "holds no rule files (*.toml)"));
        }
        Ok(Self(Some(files)))
    }

    /// Tells of mistakes and goes on without the rules that have them.
    pub fn load(&self, site: &[PathBuf]) -> Arc<Catalogue> {
        let (catalogue, mistakes) = config::load_over(self.0.as_deref(), site);
        mistakes.iter().for_each(|(file, mistake)| complain(located(file, mistake)));
        catalogue
    }
}

/// The site's files for a log in `directory`. One outside any project gets those of the current
/// folder.
pub fn site_files(directory: &Path) -> Vec<PathBuf> {
    let is_in_project = config::project_file(directory).is_some();
    config::files_for(if is_in_project { directory } else { Path::new(".") })
}

fn located(file: &Path, mistake: &Mistake) -> String {
    format!("{}:{}: {}", file.display(), mistake.line, mistake.message)
}

pub fn list(out: &mut impl Write, source: &RuleSource) -> Result<(), Error> {
    let catalogue = source.load(&config::files_for(Path::new(".")));
    let mut rules: Vec<_> = catalogue.rules().collect();
    rules.sort_by_key(|rule| &rule.id);
    for rule in rules {
        let explanation = describe(&catalogue, rule).0.explanation.to_string();
        let row = format!("{:40} {:11} {}", rule.id, rule.role.name(), shorten(&explanation, 200));
        writeln!(out, "{}", visible(row.trim_end()))?;
    }
    Ok(())
}

pub fn explain(out: &mut impl Write, source: &RuleSource, id: &str) -> Result<(), Error> {
    let catalogue = source.load(&config::files_for(Path::new(".")));
    let rule = catalogue.find(id).ok_or_else(|| unknown_rule(&catalogue, id))?;
    let (hint, example) = describe(&catalogue, rule);
    let indented = |text: &str| text.lines().map(|line| format!("\n    {line}")).collect::<String>();
    let mut paragraphs = vec![format!("{} ({})", rule.id, rule.role.name())];
    paragraphs.extend(example.map(|example| format!("Example:{}", indented(&example))));
    paragraphs.push(hint.explanation.to_string());
    paragraphs.extend(hint.fix.map(|fix| format!("Fix: {fix}")));
    if !rule.within.is_empty() {
        paragraphs.push(format!("Refines: {}", rule.within.join(", ")));
    }
    let patterns: String = rule.pattern.iter().map(|pattern| indented(pattern.as_str())).collect();
    paragraphs.push(format!("Pattern:{patterns}"));
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    for line in paragraphs.join("\n\n").lines() {
        writeln!(out, "{}", visible(line))?;
    }
    Ok(())
}

fn unknown_rule(catalogue: &Catalogue, id: &str) -> Error {
    let likeness = |known: &str| {
        let problem = known.split_once('/').map_or(known, |(_, problem)| problem);
        let to = |known| strsim::normalized_damerau_levenshtein(id, known);
        to(known).max(to(problem))
    };
    let scored = catalogue.rules().map(|rule| (likeness(&rule.id), &rule.id));
    let nearest = scored.filter(|(score, _)| *score > 0.7).max_by(|a, b| a.0.total_cmp(&b.0));
    Error::Other(match nearest {
        Some((_, nearest)) => format!("no rule is named `{id}`; did you mean `{nearest}`?"),
        None => format!("no rule is named `{id}`; `buildlog-lsp rules` lists them"),
    })
}

/// Runs the examples of `named`, or of all rule files in use if it is empty.
pub fn test(out: &mut impl Write, source: &RuleSource, named: Vec<PathBuf>, status: &mut Status) -> Result<(), Error> {
    let mut site = config::files_for(Path::new("."));
    let in_use: Vec<_> = source.0.iter().flatten().chain(&site).cloned().collect();
    let mut tested = if named.is_empty() { in_use.clone() } else { Vec::new() };
    for file in named {
        let real = fs::canonicalize(&file).map_err(|cause| Error::about(&file, cause))?;
        match in_use.iter().find(|used| fs::canonicalize(used).is_ok_and(|used| used == real)) {
            Some(used) => tested.push(used.clone()),
            None => {
                site.push(file.clone());
                tested.push(file);
            }
        }
    }
    if tested.is_empty() {
        let text = format!("no rule files to test: name some, or write a {}", config::FILE_NAME);
        return Err(Error::Other(text));
    }

    let (catalogue, mistakes) = config::load_over(source.0.as_deref(), &site);
    let (mut mistakes, elsewhere): (Vec<_>, Vec<_>) = mistakes.into_iter().partition(|(file, _)| tested.contains(file));
    elsewhere.iter().for_each(|(file, mistake)| complain(located(file, mistake)));
    for file in &tested {
        let found = check_examples(&catalogue, &config::read(file).0);
        mistakes.extend(found.into_iter().map(|mistake| (file.clone(), mistake)));
    }
    if !mistakes.is_empty() {
        *status = Status::Failed;
    }
    mistakes.sort_by(|a, b| (&a.0, a.1.line).cmp(&(&b.0, b.1.line)));
    for (file, mistake) in &mistakes {
        writeln!(out, "{}", visible(&located(file, mistake)))?;
    }
    let (mistakes, files) = (mistakes.len() as u64, tested.len() as u64);
    Ok(writeln!(out, "{} in {}", counted(mistakes, "mistake"), counted(files, "rule file"))?)
}
