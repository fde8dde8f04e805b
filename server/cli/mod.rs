//! The command line.

mod analyze;
mod check;
mod logs;
mod manual;
mod options;
mod progress;
mod rules;

use std::fmt::Display;
use std::io::{self, BufReader, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;

use analyze::Analyst;
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use logs::Rereadable;
use options::{Command, Options};
use rules::RuleSource;

use crate::present::digest::digest;
use crate::present::text::visible;

/// The exit status. Of several, the highest counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Fine = 0,
    Failed = 1,
    Trouble = 2,
}

/// What ends a command early.
#[derive(Debug, thiserror::Error)]
enum Error {
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
    #[error("{0}")]
    Other(String),
}

impl Error {
    fn about(path: &Path, cause: impl Display) -> Self {
        Self::Other(format!("{}: {cause}", path.display()))
    }
}

/// Does what the process's arguments ask.
pub fn run() -> ExitCode {
    let options = Options::parse();
    let misuse = |text| Options::command().error(ErrorKind::ArgumentConflict, text).exit();
    let command = match options.command {
        Some(_) if options.stdio => misuse("--stdio takes no command"),
        Some(command) => command,
        None if options.catalogue.is_some() => misuse("--catalogue needs a command"),
        None => return serve(),
    };
    // Kept apart from the result, so that `check | head` still tells of a failed build.
    let mut status = Status::Fine;
    match execute(command, options.catalogue.as_deref(), &mut status) {
        Ok(()) => {}
        Err(Error::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => {}
        Err(error) => {
            complain(error);
            status = Status::Trouble;
        }
    }
    ExitCode::from(status as u8)
}

fn serve() -> ExitCode {
    if io::stdin().is_terminal() {
        complain("waiting for an editor on standard input; to read a log, run `buildlog-lsp check FILE`");
    }
    crate::lsp::serve()
}

fn execute(command: Command, catalogue: Option<&Path>, status: &mut Status) -> Result<(), Error> {
    let source = RuleSource::new(catalogue)?;
    let out = &mut BufWriter::with_capacity(64 << 10, io::stdout());
    match command {
        Command::Check(options) => check::run(out, &options, source, status)?,
        Command::Digest(options) => print_digest(out, &options, source)?,
        Command::Rules(options) => match options.test {
            Some(files) => rules::test(out, &source, files, status)?,
            None => rules::list(out, &source)?,
        },
        Command::Explain { rule } => rules::explain(out, &source, &rule)?,
        Command::Completions { shell } => manual::completions(out, shell)?,
        Command::Man => manual::man_page(out)?,
    }
    Ok(out.flush()?)
}

fn print_digest(out: &mut impl Write, options: &options::Digest, source: RuleSource) -> Result<(), Error> {
    let path = &options.file;
    let mut analyst = Analyst::new(source, options.baseline.as_deref(), std::slice::from_ref(path))?;
    let analyzer = analyst.analyzer_for(path)?;
    let read = || {
        let log = Rereadable::new(path)?;
        let analysis = analyze::read(log.open()?, path, analyzer)?.finish();
        Ok::<_, crate::input::Error>(digest(&analysis, BufReader::with_capacity(64 << 10, log.open()?))?)
    };
    Ok(write!(out, "{}", read().map_err(|cause| Error::about(path, cause))?)?)
}

/// One line on standard error, which may itself be closed.
fn complain(message: impl Display) {
    let _ = writeln!(io::stderr(), "buildlog-lsp: {}", visible(&message.to_string()));
}
