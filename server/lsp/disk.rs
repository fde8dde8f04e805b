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
    /// The analyzer has all of the file as it is.
    is_current: bool,
}

impl Follower {
    pub fn new(text: FileText) -> Self {
        Self { text, stamp: None, read: None, is_current: false }
    }

    pub fn text(&self) -> &FileText {
        &self.text
    }

    pub fn has_changed(&self) -> bool {
        Stamp::of(&self.text.path) != self.stamp
    }

    /// Makes ready for a new analyzer.
    pub fn rewind(&mut self) {
        (self.read, self.is_current) = (None, false);
    }

    /// Whether the analyzer can go on: the file is as it was, or it grew and what was read still stands.
    pub fn resume(&mut self) -> bool {
        let stamp = Stamp::of(&self.text.path);
        self.is_current = stamp == self.stamp;
        let (Some(read), Some(old), Some(new)) = (&self.read, &self.stamp, stamp) else { return self.is_current };
        let grew = new.inode == old.inode && new.length > old.length && new.length <= input::MAX_LOG_BYTES;
        self.is_current || grew && self.still_holds(read)
    }

    /// Feeds all that `analyzer` lacks, unless `keep_going`, which is told the percentage, says no.
    pub fn feed(&mut self, analyzer: &mut Analyzer, mut keep_going: impl FnMut(u32) -> bool) -> io::Result<()> {
        if self.is_current {
            return Ok(());
        }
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
            self.read = (index.head.len() == EDGE_BYTES).then_some(index);
        }
        Ok(())
    }

    /// Whether the file has the same bytes at both ends of what was read.
    fn still_holds(&self, read: &Index) -> bool {
        let holds = |offset, known: &[u8]| {
            let mut bytes = [0; EDGE_BYTES];
            self.text.open_at(offset).and_then(|mut file| file.read_exact(&mut bytes)).is_ok()
                && bytes.iter().zip(known).all(|pair| pair.0 == pair.1 || pair == (&b'\r', &b'\n'))
        };
        holds(0, &read.head) && holds(read.length - EDGE_BYTES as u64, &read.tail)
    }
}

#[derive(Default)]
struct Index {
    length: u64,
    lines: u32,
    marks: Vec<Mark>,
    /// The first and the last bytes that were read.
    head: Vec<u8>,
    tail: Vec<u8>,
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
        index.head.extend(buffer[..read].iter().take(EDGE_BYTES - index.head.len()));
        index.tail.extend(&buffer[read.saturating_sub(EDGE_BYTES)..read]);
        index.tail.drain(..index.tail.len().saturating_sub(EDGE_BYTES));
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
    use crate::catalogue::Catalogue;

    #[test]
    fn only_an_unchanged_or_appended_file_keeps_the_analyzer() {
        let old = "50%\rdone\n".repeat(500);
        let cases = [
            (None, true),
            (Some(format!("{old}more")), true),
            (Some(old[..2000].to_owned()), false),
            (Some(format!("X{}more", &old[1..])), false),
            (Some(format!("{}another end", &old[..old.len() - 3])), false),
        ];
        for (new, resumes) in cases {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, &old).unwrap();
            let mut follower = Follower::new(FileText::new(file.path().to_owned(), true));
            follower.feed(&mut Analyzer::new(Catalogue::builtin()), |_| true).unwrap();
            if let Some(new) = new {
                std::fs::write(&file, new).unwrap();
            }
            assert_eq!(follower.resume(), resumes);
        }
    }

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
