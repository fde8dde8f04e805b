//! Times whole processes: ours and the peers'.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::Result;

pub const BINARY: &str = env!("CARGO_BIN_EXE_buildlog-lsp");
pub const CHECK: &[&str] = &[BINARY, "check", "--format", "json"];
pub const RG: &[&str] = &["rg", "-ain", "error|warning|fail"];
/// Indexes the file and prints nothing.
pub const LNAV: &[&str] = &["lnav", "-n", "-q"];
/// Indexes the file and prints it.
pub const LNAV_PRINTING: &[&str] = &["lnav", "-n"];

/// Runs programs with a home and an output file in a scratch folder.
pub struct Runner<'a>(pub &'a Path);

impl Runner<'_> {
    pub fn command(&self, words: &[&str]) -> Command {
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(self.0).env("HOME", self.0).env("XDG_CONFIG_HOME", self.0);
        command
    }

    /// The median time in seconds, with `log` as the last argument and on standard input.
    pub fn seconds(&self, words: &[&str], log: &Path, runs: usize) -> Result<f64> {
        let run = |_| {
            let mut command = self.command(words);
            match words.last() {
                Some(&"-") => command.stdin(File::open(log)?),
                _ => command.arg(log).stdin(Stdio::null()),
            };
            command.stdout(File::create(self.0.join("output"))?);
            let start = Instant::now();
            let status = command.status().map_err(|error| format!("cannot run {}: {error}", words[0]))?;
            let seconds = start.elapsed().as_secs_f64();
            // Status 1 is a failed build, or no match.
            if matches!(status.code(), Some(0 | 1)) { Ok(seconds) } else { Err(format!("{words:?}: {status}").into()) }
        };
        Ok(percentile((0..runs).map(run).collect::<Result<_>>()?, 50))
    }

    /// The median times of two commands that take turns, so that a busy moment hits both.
    pub fn race(&self, rivals: [(&[&str], &Path); 2], runs: usize) -> Result<[f64; 2]> {
        let mut times = [Vec::new(), Vec::new()];
        for turn in 0..2 * runs {
            let (words, log) = rivals[turn % 2];
            times[turn % 2].push(self.seconds(words, log, 1)?);
        }
        Ok(times.map(|times| percentile(times, 50)))
    }

    /// The peak resident memory in megabytes.
    pub fn megabytes(&self, words: &[&str], log: &Path) -> Result<f64> {
        self.seconds(&[&["/usr/bin/time", "--quiet", "--format=%M", "--output=memory"], words].concat(), log, 1)?;
        Ok(fs::read_to_string(self.0.join("memory"))?.trim().parse::<f64>()? / 1024.0)
    }
}

pub fn percentile(mut values: Vec<f64>, percent: usize) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() * percent / 100]
}
