//! Measures speed and memory beside rg and lnav. docs/performance.md gives the method.

mod command_line;
mod inputs;
#[path = "../../support/lsp_client.rs"]
mod lsp_client;
mod process;
mod rules;
mod server;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use process::Runner;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Parser)]
struct Options {
    /// A folder with the sets logchunks, cidiff and native
    corpus: PathBuf,
    /// Measure one part
    #[arg(long)]
    only: Option<Part>,
    /// Cargo passes this to every benchmark
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Inputs,
    Interfaces,
    Server,
    Rules,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let scratch = tempfile::tempdir()?;
    let runner = Runner(scratch.path());
    let joined = inputs::joined(&options.corpus)?;
    for part in Part::value_variants().iter().filter(|part| options.only.is_none_or(|only| only == **part)) {
        match part {
            Part::Inputs => command_line::each_input(&runner, &joined)?,
            Part::Interfaces => command_line::each_interface(&runner, &joined)?,
            Part::Server => server::measure(&runner, &joined)?,
            Part::Rules => rules::measure(&joined)?,
        }
    }
    Ok(())
}

/// Starts a Markdown table.
fn heading(columns: &[&str]) {
    println!("\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

fn milliseconds(seconds: f64) -> String {
    format!("{:.*} ms", usize::from(seconds < 0.02), seconds * 1000.0)
}
