//! Compressed logs, known by their first bytes and not by their names.

use std::io::{self, BufReader, Read};

use liblzma::stream::{CONCATENATED, Stream};

/// How many bytes [`Compression::detect`] needs.
pub const HEAD_BYTES: u64 = 10;

/// Twice what zstd allows itself by default, and four times what `xz -9` needs.
const MAX_XZ_MEMORY: u64 = 256 << 20;

#[derive(Clone, Copy)]
pub enum Compression {
    Gzip,
    Bzip2,
    Xz,
    Zstd,
}

impl Compression {
    pub fn detect(head: &[u8]) -> Option<Self> {
        match head {
            [0x1F, 0x8B, 0x08, ..] => Some(Self::Gzip),
            // "BZh9" could start a text, so the mark of a block or of the end must follow.
            [b'B', b'Z', b'h', b'1'..=b'9', mark @ ..] if mark == b"1AY&SY" || mark == b"\x17\x72\x45\x38\x50\x90" => {
                Some(Self::Bzip2)
            }
            [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            // The second form is a skippable frame, which pzstd writes first.
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => Some(Self::Zstd),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Gzip => "gzip",
            Self::Bzip2 => "bzip2",
            Self::Xz => "xz",
            Self::Zstd => "zstd",
        }
    }

    /// Archives that were joined with `cat` unpack to their joined contents.
    pub fn unpack(self, source: impl Read + Send + 'static) -> io::Result<Box<dyn Read + Send>> {
        let source = BufReader::with_capacity(64 << 10, source);
        Ok(match self {
            Self::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(source)),
            Self::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(source)),
            Self::Xz => {
                let stream = Stream::new_stream_decoder(MAX_XZ_MEMORY, CONCATENATED)?;
                Box::new(liblzma::bufread::XzDecoder::new_stream(source, stream))
            }
            Self::Zstd => Box::new(zstd::Decoder::with_buffer(source)?),
        })
    }
}
