//! A progress bar that appears only on a terminal, and only once the work has proved long.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::input::Log;
use crate::present::text::{shorten, visible};

const PATIENCE: Duration = Duration::from_millis(500);

/// Clears its bar when dropped.
pub struct Progress<'a> {
    path: &'a Path,
    size: Option<u64>,
    read: Arc<AtomicU64>,
    started: Instant,
    bar: Option<ProgressBar>,
}

impl<'a> Progress<'a> {
    pub fn new(log: &Log, path: &'a Path) -> Self {
        Self { path, size: log.size(), read: log.progress(), started: Instant::now(), bar: None }
    }

    pub fn update(&mut self) {
        if self.bar.is_none() && self.started.elapsed() > PATIENCE && io::stderr().is_terminal() {
            self.bar = Some(self.new_bar());
        }
        if let Some(bar) = &self.bar {
            bar.set_position(self.read.load(Ordering::Relaxed));
        }
    }

    fn new_bar(&self) -> ProgressBar {
        let (bar, template) = match self.size {
            Some(size) => (ProgressBar::new(size), "{msg} {wide_bar} {bytes}/{total_bytes}"),
            None => (ProgressBar::no_length(), "{spinner} {bytes} read"),
        };
        bar.with_style(ProgressStyle::with_template(template).expect("the template is valid"))
            .with_message(shorten(&visible(&self.path.to_string_lossy()), 40).into_owned())
            .with_finish(ProgressFinish::AndClear)
    }
}
