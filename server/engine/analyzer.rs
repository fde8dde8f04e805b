//! Drives the stages over text that arrives in pieces.

use std::sync::Arc;

use rayon::prelude::*;

use super::analysis::Analysis;
use super::baseline::Baseline;
use super::chunk::Chunk;
use super::diagnose::diagnose;
use super::memo::Memos;
use super::scan::scan;
use super::structure::Structure;
use crate::catalogue::Catalogue;

/// Feeding this much at a time keeps all cores busy and memory small.
pub const BLOCK_SIZE: usize = 1 << 20;
/// One thread's share, which stays in its cache. Less than this starts no thread.
const CHUNK_SIZE: usize = 64 << 10;

pub fn analyze(catalogue: &Arc<Catalogue>, text: &[u8]) -> Analysis {
    let mut analyzer = Analyzer::new(Arc::clone(catalogue));
    analyzer.feed(text);
    analyzer.finish()
}

/// Analyses a log as it arrives. How the bytes are cut into pieces makes no difference to the result.
#[derive(Clone)]
pub struct Analyzer {
    catalogue: Arc<Catalogue>,
    baseline: Option<Arc<Baseline>>,
    memos: Arc<Memos>,
    structure: Structure,
    /// Waits to be structured while the next block is scanned.
    scanned: Vec<Arc<Chunk>>,
    unfinished_line: Vec<u8>,
    settled_bytes: u64,
}

impl Analyzer {
    pub fn new(catalogue: Arc<Catalogue>) -> Self {
        let structure = Structure::default();
        Self {
            catalogue,
            baseline: None,
            memos: Arc::default(),
            structure,
            scanned: Vec::new(),
            unfinished_line: Vec::new(),
            settled_bytes: 0,
        }
    }

    /// For a passing log that others are to be compared with.
    pub fn for_baseline(catalogue: Arc<Catalogue>) -> Self {
        let mut analyzer = Self::new(catalogue);
        analyzer.structure.surroundings.record_versions();
        analyzer
    }

    pub fn with_baseline(catalogue: Arc<Catalogue>, baseline: Arc<Baseline>) -> Self {
        Self { baseline: Some(baseline), ..Self::for_baseline(catalogue) }
    }

    /// Takes UTF-8, in which invalid bytes are allowed.
    pub fn feed(&mut self, bytes: &[u8]) {
        for block in bytes.chunks(BLOCK_SIZE) {
            let Some(last_end) = memchr::memrchr(b'\n', block) else {
                self.unfinished_line.extend_from_slice(block);
                continue;
            };
            let (mut lines, rest) = block.split_at(last_end + 1);
            let mut resumed = std::mem::replace(&mut self.unfinished_line, rest.to_vec());
            self.settled_bytes += (resumed.len() + lines.len()) as u64;
            let mut pieces = Vec::new();
            if !resumed.is_empty() {
                resumed.extend_from_slice(take_lines(&mut lines, 0));
                pieces.push(resumed.as_slice());
            }
            while !lines.is_empty() {
                pieces.push(take_lines(&mut lines, CHUNK_SIZE));
            }
            self.advance(&pieces);
        }
    }

    fn advance(&mut self, pieces: &[&[u8]]) {
        let Self { catalogue, memos, structure, scanned, .. } = self;
        let scan = |piece: &&[u8]| Arc::new(scan(catalogue, memos, piece));
        if pieces.len() <= 2 {
            structure.extend(catalogue, scanned.drain(..).chain(pieces.iter().map(scan)));
        } else {
            let earlier = std::mem::take(scanned);
            (_, *scanned) = rayon::join(
                || structure.extend(catalogue, earlier),
                || pieces.par_iter().with_max_len(1).map(scan).collect(),
            );
        }
    }

    /// The bytes up to and including the last LF that was fed.
    pub fn settled_bytes(&self) -> u64 {
        self.settled_bytes
    }

    /// Forgets what was fed after the last LF.
    pub fn drop_unfinished_line(&mut self) {
        self.unfinished_line.clear();
    }

    /// The analysis of the text so far. Feeding may go on.
    pub fn snapshot(&self) -> Analysis {
        self.clone().finish()
    }

    pub fn finish(mut self) -> Analysis {
        self.end();
        diagnose(self.catalogue, self.structure, self.baseline.as_deref())
    }

    pub fn into_baseline(mut self) -> Baseline {
        self.end();
        Baseline::of(self.structure)
    }

    fn end(&mut self) {
        if !self.unfinished_line.is_empty() {
            self.feed(b"\n");
        }
        self.advance(&[]);
        self.structure.end(&self.catalogue);
    }
}

/// Splits off the whole lines that cover the first `size` bytes, and at least one.
fn take_lines<'a>(lines: &mut &'a [u8], size: usize) -> &'a [u8] {
    let from = size.min(lines.len() - 1);
    let (taken, rest) = lines.split_at(memchr::memchr(b'\n', &lines[from..]).map_or(lines.len(), |end| from + end + 1));
    *lines = rest;
    taken
}
