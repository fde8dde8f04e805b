//! A log that the server reads itself, and follows as it changes.

use std::fs::{File, Metadata};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::SystemTime;

use crate::engine::Analyzer;
use crate::input::{self, Log};

/// How far apart the remembered line starts are.
const MARK_SPACING: usize = 32 << 10;
/// How much of each end of the text is compared to tell an append from a rewrite.
const EDGE_BYTES: usize = 1024;

/// What tells that a file has changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    inode: u64,
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok().filter(Metadata::is_file)?;
        #[cfg(unix)]
        let inode = std::os::unix::fs::MetadataExt::ino(&metadata);
        #[cfg(not(unix))]
        let inode = 0;
        Some(Self { length: metadata.len(), modified: metadata.modified().ok(), inode })
    }
}

/// The start of a line.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    pub line: u32,
    offset: u64,
}

/// The way back to the lines of a file, which is not kept in memory.
#[derive(Clone)]
pub struct FileText {
    path: PathBuf,
    cr_ends_line: bool,
    /// Empty unless the file holds the text as it is, neither compressed nor encoded.
    marks: Arc<Vec<Mark>>,
}

impl FileText {
    pub fn new(path: PathBuf, cr_ends_line: bool) -> Self {
        Self { path, cr_ends_line, marks: Arc::default() }
    }

    /// The nearest place at or before `line` from which the file can be read.
    pub fn mark_before(&self, line: u32) -> Mark {
        let after = self.marks.partition_point(|mark| mark.line <= line);
        after.checked_sub(1).map(|index| self.marks[index]).unwrap_or_default()
    }

    pub fn read_from(&self, mark: Mark) -> io::Result<Box<dyn BufRead + Send>> {
        let bytes = match mark.offset {
            0 => self.with_line_ends(self.open()?),
            offset => self.with_line_ends(self.open_at(offset)?),
        };
        Ok(Box::new(BufReader::with_capacity(MARK_SPACING, bytes)))
    }

    fn open(&self) -> io::Result<Log> {
        Log::open(&self.path).map_err(io::Error::other)
    }

    fn open_at(&self, offset: u64) -> io::Result<File> {
        // A pipe may have taken the file's place, and opening that would block for ever.
        if !self.path.metadata()?.is_file() {
            return Err(io::Error::other(input::Error::NotRegular));
        }
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(offset))?;
        Ok(file)
    }

    fn with_line_ends(&self, bytes: impl Read + Send + 'static) -> Box<dyn Read + Send> {
        if self.cr_ends_line { Box::new(LoneCrAsLf(BufReader::new(bytes))) } else { Box::new(bytes) }
    }
}

/// A file, and how far an analyzer has come in it.
pub struct Follower {
    text: FileText,
    /// The file as it was before the last read.
    stamp: Option<Stamp>,
    /// The state after the last read, if that can be continued.
    read: Option<Index>,
}

impl Follower {
    pub fn new(text: FileText) -> Self {
        Self { text, stamp: None, read: None }
    }

    pub fn text(&self) -> &FileText {
        &self.text
    }

    pub fn has_changed(&self) -> bool {
        Stamp::of(&self.text.path) != self.stamp
    }

    /// Makes ready for a new analyzer.
    pub fn rewind(&mut self) {
        self.read = None;
    }

    /// Whether the analyzer can go on: it is the same file, it grew, and what was read still stands.
    pub fn resume(&self) -> bool {
        let (Some(read), Some(old), Some(new)) = (&self.read, &self.stamp, Stamp::of(&self.text.path)) else {
            return false;
        };
        let grew = new.inode == old.inode && new.length > old.length && new.length <= input::MAX_LOG_BYTES;
        grew && self.edges(read.length).is_ok_and(|edges| edges == read.edges)
    }

    /// Feeds all that `analyzer` lacks, unless `keep_going`, which is told the percentage, says no.
    pub fn feed(&mut self, analyzer: &mut Analyzer, mut keep_going: impl FnMut(u32) -> bool) -> io::Result<()> {
        self.stamp = Stamp::of(&self.text.path);
        self.text.marks = Arc::default();
        let size = self.stamp.as_ref().map_or(0, |stamp| stamp.length);
        let (mut index, bytes, progress, is_plain) = match self.read.take() {
            Some(index) => {
                let rest = self.text.open_at(index.length)?.take(size.saturating_sub(index.length));
                (index, self.text.with_line_ends(rest), None, true)
            }
            None => {
                let log = self.text.open()?;
                let (progress, is_plain) = (log.progress(), log.is_plain());
                (Index::default(), self.text.with_line_ends(log), Some(progress), is_plain)
            }
        };
        let report = || {
            let done = progress.as_ref().map_or(size, |done| done.load(Ordering::Relaxed));
            keep_going((done.min(size) * 100 / size.max(1)) as u32)
        };
        input::feed(Indexing { bytes, index: &mut index }, analyzer, report).map_err(io::Error::other)?;
        if is_plain {
            self.text.marks = Arc::new(index.marks.clone());
            // A file that is still tiny may yet turn out to be compressed or encoded.
            if let Ok(edges) = self.edges(index.length) {
                self.read = Some(Index { edges, ..index });
            }
        }
        Ok(())
    }

    /// The first and the last bytes of the file's first `length`.
    fn edges(&self, length: u64) -> io::Result<Vec<u8>> {
        let last = length.checked_sub(EDGE_BYTES as u64).ok_or(io::ErrorKind::UnexpectedEof)?;
        let mut edges = vec![0; 2 * EDGE_BYTES];
        self.text.open_at(0)?.read_exact(&mut edges[..EDGE_BYTES])?;
        self.text.open_at(last)?.read_exact(&mut edges[EDGE_BYTES..])?;
        Ok(edges)
    }
}

#[derive(Default)]
struct Index {
    length: u64,
    lines: u32,
    marks: Vec<Mark>,
    edges: Vec<u8>,
}

/// Notes line starts as the bytes pass.
struct Indexing<'a> {
    bytes: Box<dyn Read + Send>,
    index: &'a mut Index,
}

impl Read for Indexing<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.bytes.read(buffer)?;
        let index = &mut *self.index;
        for piece in buffer[..read].chunks(MARK_SPACING) {
            index.lines = index.lines.saturating_add(memchr::memchr_iter(b'\n', piece).count() as u32);
            if let Some(end) = memchr::memrchr(b'\n', piece) {
                let offset = index.length + end as u64 + 1;
                if offset - index.marks.last().map_or(0, |mark| mark.offset) >= MARK_SPACING as u64 / 2 {
                    index.marks.push(Mark { line: index.lines, offset });
                }
            }
            index.length += piece.len() as u64;
        }
        Ok(read)
    }
}

/// Turns each CR that no LF follows into LF, which keeps every offset.
///
/// A CR at the very end is held back, since its LF may not have been written yet.
struct LoneCrAsLf<R>(R);

impl<R: BufRead> Read for LoneCrAsLf<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.0.read(buffer)?;
        let mut from = 0;
        while let Some(found) = memchr::memchr(b'\r', &buffer[from..read]) {
            let at = from + found;
            from = at + 1;
            let next = if from < read { Some(buffer[from]) } else { self.0.fill_buf()?.first().copied() };
            match next {
                Some(b'\n') => {}
                Some(_) => buffer[at] = b'\n',
                None => return Ok(at),
            }
        }
        Ok(read)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lone_cr_ends_a_line_wherever_the_reads_are_cut() {
        for size in 1..8 {
            let mut reader = LoneCrAsLf(&b"a\rb\r\r\nc\r\nd\r"[..]);
            let (mut text, mut buffer) = (Vec::new(), vec![0; size]);
            while let read @ 1.. = reader.read(&mut buffer).unwrap() {
                text.extend_from_slice(&buffer[..read]);
            }
            assert_eq!(text, b"a\nb\n\r\nc\r\nd");
        }
    }
}
