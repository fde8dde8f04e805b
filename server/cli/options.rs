//! The one definition of the options, from which help, completions and the man page are made.

use std::path::PathBuf;

use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum, ValueHint};

/// A language server for build logs: whether the build failed, the line that says why, and how to
/// fix it
///
/// With no command, it speaks the Language Server Protocol on standard input and output.
#[derive(Parser)]
#[command(name = "buildlog-lsp", version, after_help = EXIT_STATUS)]
pub struct Options {
    #[command(subcommand)]
    pub command: Option<Command>,

    /// Serve an editor on standard input and output (the default)
    #[arg(long)]
    pub stdio: bool,

    /// Some editors add this. The same number comes with the `initialize` request.
    #[arg(long = "clientProcessId", hide = true)]
    client_process_id: Option<u32>,

    /// Use the rule files in DIR instead of the built-in rules
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub catalogue: Option<PathBuf>,
}

const EXIT_STATUS: &str = "Exit status: 0, or 1 if `check` finds a failed build or `rules --test` \
                           a mistake, or 2 for a usage or read error.";

#[derive(Subcommand)]
pub enum Command {
    /// Say whether each build failed, why, and how to fix it
    #[command(after_help = EXIT_STATUS)]
    Check(Check),
    /// Print a log folded, with its line numbers and with secrets masked
    Digest(Digest),
    /// List the rules, or run their examples
    Rules(Rules),
    /// Print what a rule means and how to fix it
    Explain {
        /// A rule's id, such as gcc/missing-header
        rule: String,
    },
    /// Print a shell's completion script
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the man page
    Man,
}

#[derive(Args)]
pub struct Check {
    /// Logs, plain or compressed; folders to search for logs; or - for standard input
    #[arg(required = true, value_name = "FILE", value_hint = ValueHint::AnyPath)]
    pub files: Vec<PathBuf>,

    /// The form of the report
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub format: Format,

    /// Compare with the log of a build that passed
    #[arg(long, value_name = "PASSING", value_hint = ValueHint::FilePath)]
    pub baseline: Option<PathBuf>,

    /// In the text format, also list warnings and follow-on errors
    #[arg(long)]
    pub all: bool,

    /// In sarif, github and markdown, leave tokens and passwords unmasked
    #[arg(long)]
    pub show_secrets: bool,

    /// When to colour the text format
    #[arg(long, value_name = "WHEN", default_value_t = ColorChoice::Auto)]
    pub color: ColorChoice,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    /// For a terminal
    Text,
    /// One object a log, each on one line
    Json,
    /// SARIF 2.1.0, one document for all logs
    Sarif,
    /// Annotations for GitHub Actions
    Github,
    /// For an issue or a job summary
    Markdown,
}

#[derive(Args)]
pub struct Digest {
    /// A log, plain or compressed, or - for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    pub file: PathBuf,

    /// Compare with the log of a build that passed
    #[arg(long, value_name = "PASSING", value_hint = ValueHint::FilePath)]
    pub baseline: Option<PathBuf>,
}

#[derive(Args)]
pub struct Rules {
    /// Run the examples of these rule files, or of the site's and those of --catalogue
    #[arg(long, num_args = 0.., value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub test: Option<Vec<PathBuf>>,
}
