//! `buildlog-lsp check`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anstream::AutoStream;
use clap::ColorChoice;

use super::analyze::{self, Analyst};
use super::options::{Check, Format};
use super::rules::RuleSource;
use super::{Error, Status, complain, logs};
use crate::engine::{Analysis, Outcome};
use crate::present::report::{Report, github, json, markdown, sarif, text};
use crate::workspace::Workspace;

pub fn run(out: &mut impl Write, options: &Check, source: RuleSource, status: &mut Status) -> Result<(), Error> {
    let mut analyst = Analyst::new(source, options.baseline.as_deref(), &options.files)?;
    let mut printer = Printer::start(out, options)?;
    for found in options.files.iter().flat_map(|path| logs::expand(path)) {
        let (path, analysis) = match found {
            Ok(path) => {
                let analyzer = analyst.analyzer_for(&path)?;
                let read = logs::open(&path).and_then(|log| analyze::read(log, &path, analyzer));
                (path, read.map(|analyzer| analyzer.finish()).map_err(|cause| cause.to_string()))
            }
            Err((path, cause)) => (path, Err(cause)),
        };
        match analysis {
            Ok(analysis) => {
                if analysis.outcome == Outcome::Failed {
                    *status = Status::Failed.max(*status);
                }
                printer.print(out, &path, &analysis)?;
                out.flush()?;
            }
            Err(cause) => {
                *status = Status::Trouble;
                complain(Error::about(&path, &cause));
                if let Some(sarif) = &mut printer.sarif {
                    sarif.add_unread(&path.to_string_lossy(), &cause);
                }
            }
        }
    }
    Ok(printer.sarif.map_or(Ok(()), |sarif| sarif.finish(out))?)
}

struct Printer<'a> {
    options: &'a Check,
    sarif: Option<sarif::Writer>,
    /// Around the current folder. Each log's workspace shares its index of files.
    project: Workspace,
    has_printed: bool,
}

impl<'a> Printer<'a> {
    fn start(out: &mut impl Write, options: &'a Check) -> io::Result<Self> {
        let sarif = (options.format == Format::Sarif).then(|| sarif::Writer::start(out)).transpose()?;
        let roots: Vec<PathBuf> = dunce::canonicalize(".").into_iter().collect();
        Ok(Self { options, sarif, project: Workspace::new(roots, None), has_printed: false })
    }

    fn print(&mut self, out: &mut impl Write, path: &Path, analysis: &Analysis) -> io::Result<()> {
        let format = self.options.format;
        let workspace = self.project.for_log_in(logs::directory(path));
        let locate = |path: &str, directory: Option<&str>| {
            // Only annotations are useless without the project's own path, and worth a search.
            let file = match format {
                Format::Github | Format::Sarif => workspace.resolve(path, directory),
                _ => workspace.resolve_without_search(path, directory),
            }?;
            let relative = workspace.relative(&file)?.to_str()?;
            Some(relative.replace(std::path::MAIN_SEPARATOR, "/"))
        };
        let is_for_sharing = !matches!(format, Format::Text | Format::Json);
        let report = Report {
            name: &if logs::is_stdin(path) && format != Format::Json { "stdin".into() } else { path.to_string_lossy() },
            analysis,
            build_files: &workspace,
            locate: &locate,
            mask_secrets: is_for_sharing && !self.options.show_secrets,
        };
        let separator = if std::mem::replace(&mut self.has_printed, true) { "\n" } else { "" };
        match format {
            Format::Text => {
                let mut styled = separator.as_bytes().to_vec();
                text::write(&mut styled, &report, self.options.all)?;
                AutoStream::new(io::stdout().lock(), colors(self.options.color)).write_all(&styled)
            }
            Format::Json => json::write(out, &report),
            Format::Sarif => self.sarif.as_mut().map_or(Ok(()), |sarif| sarif.add(out, &report)),
            Format::Github => github::write(out, &report),
            Format::Markdown => write!(out, "{separator}{}", markdown::render(&report)),
        }
    }
}

fn colors(choice: ColorChoice) -> anstream::ColorChoice {
    match choice {
        ColorChoice::Auto => anstream::ColorChoice::Auto,
        ColorChoice::Always => anstream::ColorChoice::Always,
        ColorChoice::Never => anstream::ColorChoice::Never,
    }
}
