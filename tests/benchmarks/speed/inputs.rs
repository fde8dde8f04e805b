//! The logs that are measured.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::Result;

pub const MEGABYTE: usize = 1_000_000;

/// Gives the line of each number.
type Writer = fn(usize) -> String;

pub const SYNTHETIC: [(&str, Writer); 4] = [
    ("repetitive", |n| format!("[{n}/99999999] Building CXX object src/CMakeFiles/solver.dir/part_{n}.cpp.o")),
    ("no repeats", |n| (0..12).map(|place| word(n * 12 + place)).collect::<Vec<_>>().join(" ")),
    ("all errors", |n| format!("src/{}.c:{}:9: error: unknown type name '{}'", word(n / 20), n % 900, word(n))),
    ("long lines", |n| (0..8000).fold("g++ -c a.cpp".to_owned(), |line, place| line + " -I/opt/" + &word(n + place))),
];

/// Letters that look random.
fn word(number: usize) -> String {
    let hash = (number as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (0..4 + hash % 5).map(|place| char::from(b'a' + ((hash >> (59 - 5 * place)) % 26) as u8)).collect()
}

/// The CI and native build logs of the corpus, one after the other.
pub fn joined(corpus: &Path) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    for set in ["logchunks", "cidiff", "native"] {
        for entry in WalkDir::new(corpus.join(set)).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() {
                text.extend(fs::read(entry.path())?);
            }
        }
    }
    Ok(text)
}

/// The whole lines in the first `size` bytes, as an editor would send them.
pub fn head(text: &[u8], size: usize) -> String {
    let end = memchr::memrchr(b'\n', &text[..size]).map_or(0, |end| end + 1);
    String::from_utf8_lossy(&text[..end]).into_owned()
}

pub fn generated(writer: Writer, size: usize) -> impl Iterator<Item = String> {
    (0..).map(move |number| writer(number) + "\n").scan(0, move |written, line| {
        *written += line.len();
        (*written <= size).then_some(line)
    })
}

pub fn write(path: PathBuf, pieces: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Result<PathBuf> {
    let mut file = BufWriter::new(File::create(&path)?);
    pieces.into_iter().try_for_each(|piece| file.write_all(piece.as_ref()))?;
    // Or the disk would still be busy during the measurement.
    file.into_inner()?.sync_all()?;
    Ok(path)
}
