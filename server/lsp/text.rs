//! The lines of a log, whether the editor sent them or they are on disk.

use std::io::{self, BufRead, Read};

use ropey::Rope;

use super::buffer::chunks_from;
use super::disk::{FileText, Mark};

#[derive(Clone)]
pub enum Text {
    Sent(Rope),
    File(FileText),
}

impl Text {
    /// The whole text.
    pub fn reader(&self) -> io::Result<Box<dyn BufRead + Send + '_>> {
        match self {
            Self::Sent(rope) => Ok(Box::new(ChunkReader { chunks: chunks_from(rope, 0), chunk: &[] })),
            Self::File(file) => file.read_from(Mark::default()),
        }
    }

    /// A reader of single lines, each cut to `max_bytes`. It is fastest in rising order.
    pub fn lines(&self, max_bytes: usize) -> Lines<'_> {
        Lines { text: self, max_bytes, file: None }
    }
}

pub struct Lines<'a> {
    text: &'a Text,
    max_bytes: usize,
    /// The open file, and the number of its next line.
    file: Option<(Box<dyn BufRead + Send>, u32)>,
}

impl Lines<'_> {
    /// A line without its end. A file may have lost it since the analysis.
    pub fn get(&mut self, number: u32) -> Option<String> {
        let mut line = match self.text {
            Text::Sent(rope) => {
                let line = rope.get_line(number as usize)?;
                if line.len_bytes() <= self.max_bytes {
                    line.into()
                } else {
                    line.slice(..line.byte_to_char(self.max_bytes)).into()
                }
            }
            Text::File(file) => self.read(file, number).ok()?,
        };
        for end in ['\n', '\r'] {
            if line.ends_with(end) {
                line.pop();
            }
        }
        Some(line)
    }

    fn read(&mut self, file: &FileText, number: u32) -> io::Result<String> {
        let mark = file.mark_before(number);
        let (mut reader, next) = match self.file.take() {
            Some((reader, next)) if (mark.line..=number).contains(&next) => (reader, next),
            _ => (file.read_from(mark)?, mark.line),
        };
        for _ in next..number {
            if reader.skip_until(b'\n')? == 0 {
                break;
            }
        }
        let mut line = Vec::new();
        if reader.by_ref().take(self.max_bytes as u64).read_until(b'\n', &mut line)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        if !line.ends_with(b"\n") {
            reader.skip_until(b'\n')?;
        }
        self.file = Some((reader, number.saturating_add(1)));
        Ok(String::from_utf8_lossy(&line).into_owned())
    }
}

struct ChunkReader<'a, I> {
    chunks: I,
    chunk: &'a [u8],
}

impl<'a, I: Iterator<Item = &'a [u8]>> BufRead for ChunkReader<'a, I> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.chunk.is_empty() {
            self.chunk = self.chunks.next().unwrap_or_default();
        }
        Ok(self.chunk)
    }

    fn consume(&mut self, amount: usize) {
        self.chunk = &self.chunk[amount..];
    }
}

impl<'a, I: Iterator<Item = &'a [u8]>> Read for ChunkReader<'a, I> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.chunk.read(buffer)
    }
}
