//! Turns a file or a stream into the bytes of a log: unpacked, decoded and within limits.

mod compression;
mod feed;
mod limits;

use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use compression::Compression;
use encoding_rs_io::DecodeReaderBytesBuilder;
pub use feed::feed;
pub use limits::MAX_LOG_BYTES;
use limits::{MAX_LINE_BYTES, MAX_LINES, MAX_RATIO, MAX_SMALL_BYTES, Meter, TRIAL_BYTES};

/// Why something could not be read. The caller adds the name.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Io(io::Error),
    #[error("is a folder, not a file")]
    Folder,
    #[error("is not a regular file")]
    NotRegular,
    #[error("is a zip archive; unpack it first")]
    Zip,
    #[error("cannot unpack the {format} data, which may be damaged or cut off: {cause}")]
    Damaged { format: &'static str, cause: io::Error },
    #[error("is larger than the limit of {} GiB", MAX_LOG_BYTES >> 30)]
    TooLarge,
    #[error("has more than the limit of {} million lines", MAX_LINES / 1_000_000)]
    TooManyLines,
    #[error("line {0} is longer than the limit of {limit} MiB", limit = MAX_LINE_BYTES >> 20)]
    LineTooLong(u64),
    #[error(
        "unpacks past the limit for an archive of its size ({MAX_RATIO} times as large); \
         if it is a real log, unpack it first"
    )]
    UnpacksTooFar,
    #[error("is larger than the limit of {} MiB for rule and build files", MAX_SMALL_BYTES >> 20)]
    NotSmall,
    #[error("reading was cancelled")]
    Cancelled,
}

impl From<io::Error> for Error {
    /// Takes out again what [`Log`] had to wrap to be a [`Read`].
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(Self::Io)
    }
}

/// An open log. Reading it gives UTF-8, which may be invalid.
pub struct Log {
    reader: Box<dyn Read + Send>,
    compression: Option<Compression>,
    has_byte_order_mark: bool,
    size: Option<u64>,
    progress: Arc<AtomicU64>,
    meter: Meter,
    /// The first bytes of an archive, until they have been tried.
    untried_head: Option<Arc<[u8]>>,
}

impl Log {
    /// Opens a regular file, and refuses anything else.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::from_file(open_regular(path)?)
    }

    pub fn stdin() -> Result<Self, Error> {
        Self::new(io::stdin(), None)
    }

    /// Reads a file of any kind, such as a pipe that the user named.
    pub fn from_file(file: File) -> Result<Self, Error> {
        let metadata = file.metadata()?;
        if metadata.is_dir() {
            return Err(Error::Folder);
        }
        Self::new(file, metadata.is_file().then_some(metadata.len()))
    }

    fn new(mut source: impl Read + Send + 'static, size: Option<u64>) -> Result<Self, Error> {
        if size.is_some_and(|size| size > MAX_LOG_BYTES) {
            return Err(Error::TooLarge);
        }
        let mut head = Vec::new();
        source.by_ref().take(compression::HEAD_BYTES).read_to_end(&mut head)?;
        if head.starts_with(b"PK\x03\x04") {
            return Err(Error::Zip);
        }
        let compression = Compression::detect(&head);
        let has_byte_order_mark = matches!(head[..], [0xEF, 0xBB, 0xBF, ..] | [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
        if compression.is_some() {
            source.by_ref().take(TRIAL_BYTES).read_to_end(&mut head)?;
        }
        let head: Arc<[u8]> = head.into();
        let untried_head = compression.map(|_| Arc::clone(&head));
        let progress = Arc::new(AtomicU64::new(0));
        let source = Counted { source: Cursor::new(head).chain(source), count: Arc::clone(&progress) };
        let reader: Box<dyn Read + Send> = match compression {
            Some(compression) => Box::new(decoded(compression.unpack(source)?)),
            None => Box::new(decoded(source)),
        };
        let meter = Meter::default();
        Ok(Self { reader, compression, has_byte_order_mark, size, progress, meter, untried_head })
    }

    /// Unpacks the start of an archive to see whether that alone passes a limit. Unpacking is many times faster than
    /// analysing, so this turns a refusal after minutes into one after seconds.
    fn try_head(head: Arc<[u8]>) -> Result<(), Error> {
        let trial = Self { untried_head: None, ..Self::new(Cursor::new(head), None)? };
        match io::copy(&mut BufReader::with_capacity(1 << 20, trial), &mut io::sink()).map_err(Error::from) {
            // The head ends wherever it was cut.
            Ok(_) | Err(Error::Damaged { .. }) => Ok(()),
            Err(error) => Err(error),
        }
    }

    /// How many of the file's own bytes have been read.
    pub fn progress(&self) -> Arc<AtomicU64> {
        Arc::clone(&self.progress)
    }

    /// The file's size when it was opened. A stream has none.
    pub fn size(&self) -> Option<u64> {
        self.size
    }

    /// Whether the bytes read are the file's own, so that it can be followed by offset.
    pub fn is_plain(&self) -> bool {
        self.compression.is_none() && !self.has_byte_order_mark
    }
}

impl Read for Log {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // The meter only measures the lines at the ends of a read.
        let room = buffer.len().min(MAX_LINE_BYTES as usize);
        let length = self.reader.read(&mut buffer[..room]).map_err(|cause| match self.compression {
            Some(compression) if cause.raw_os_error().is_none() => {
                io::Error::other(Error::Damaged { format: compression.name(), cause })
            }
            _ => cause,
        })?;
        let packed = self.compression.map(|_| self.progress.load(Ordering::Relaxed));
        self.meter.add(&buffer[..length], packed).map_err(io::Error::other)?;
        if packed.is_some_and(|packed| self.meter.is_out_of_proportion(packed))
            && let Some(head) = self.untried_head.take()
        {
            Self::try_head(head).map_err(io::Error::other)?;
        }
        Ok(length)
    }
}

/// The text of a rule file or a build file.
pub fn read_small(path: &Path) -> Result<String, Error> {
    let file = open_regular(path)?;
    if file.metadata()?.len() > MAX_SMALL_BYTES {
        return Err(Error::NotSmall);
    }
    let mut bytes = Vec::new();
    decoded(file.take(MAX_SMALL_BYTES)).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Looks before it opens, because opening a pipe blocks and opening a device can act on it.
fn open_regular(path: &Path) -> Result<File, Error> {
    match fs::metadata(path)? {
        metadata if metadata.is_file() => Ok(File::open(path)?),
        metadata if metadata.is_dir() => Err(Error::Folder),
        _ => Err(Error::NotRegular),
    }
}

fn decoded(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

struct Counted<R> {
    source: R,
    count: Arc<AtomicU64>,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(buffer)?;
        self.count.fetch_add(length as u64, Ordering::Relaxed);
        Ok(length)
    }
}
