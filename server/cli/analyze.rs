//! Analyses each log with the rules that apply to it, and with the baseline.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::logs::{self, Rereadable};
use super::progress::Progress;
use super::rules::{RuleSource, site_files};
use super::{Error, complain};
use crate::engine::{Analyzer, Outcome};
use crate::input::{self, Log};

pub struct Analyst<'a> {
    source: RuleSource,
    baseline: Option<(&'a Path, Rereadable)>,
    /// An analyzer that has read nothing yet, for each set of site rule files met so far.
    fresh: HashMap<Vec<PathBuf>, Analyzer>,
}

impl<'a> Analyst<'a> {
    pub fn new(source: RuleSource, baseline: Option<&'a Path>, logs: &[PathBuf]) -> Result<Self, Error> {
        let all = logs.iter().map(PathBuf::as_path).chain(baseline);
        if all.filter(|path| logs::is_stdin(path)).count() > 1 {
            return Err(Error::Other("standard input (-) can be named only once".to_owned()));
        }
        let baseline = baseline.map(|path| match Rereadable::new(path) {
            Ok(log) => Ok((path, log)),
            Err(cause) => Err(Error::about(path, cause)),
        });
        Ok(Self { source, baseline: baseline.transpose()?, fresh: HashMap::new() })
    }

    /// Fails if the baseline cannot be read.
    pub fn analyzer_for(&mut self, log: &Path) -> Result<Analyzer, Error> {
        let site = site_files(&logs::directory(log));
        if let Some(analyzer) = self.fresh.get(&site) {
            return Ok(analyzer.clone());
        }
        let catalogue = self.source.load(&site);
        let analyzer = match &self.baseline {
            None => Analyzer::new(catalogue),
            Some((path, log)) => {
                let empty = Analyzer::for_baseline(Arc::clone(&catalogue));
                let passing = log.open().and_then(|log| read(log, path, empty));
                let passing = passing.map_err(|cause| Error::about(path, cause))?;
                if self.fresh.is_empty() && passing.snapshot().outcome == Outcome::Failed {
                    complain(Error::about(path, "the baseline failed too, so a cause that both have is demoted"));
                }
                Analyzer::with_baseline(catalogue, Arc::new(passing.into_baseline()))
            }
        };
        Ok(self.fresh.entry(site).or_insert(analyzer).clone())
    }
}

/// Feeds the whole log to `analyzer`, showing progress.
pub fn read(log: Log, path: &Path, mut analyzer: Analyzer) -> Result<Analyzer, input::Error> {
    let mut progress = Progress::new(&log, path);
    input::feed(log, &mut analyzer, || {
        progress.update();
        true
    })?;
    Ok(analyzer)
}
