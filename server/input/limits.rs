//! The limits that bound the time and memory that one log can take.

use super::Error;

pub const MAX_LOG_BYTES: u64 = 16 << 30;
pub const MAX_LINES: u64 = 200_000_000;
pub const MAX_LINE_BYTES: u64 = 64 << 20;
pub const MAX_SMALL_BYTES: u64 = 32 << 20;

/// What any archive may unpack to, since a build that is stuck in a loop packs very well.
const FREE_BYTES: u64 = 512 << 20;
const FREE_LINES: u64 = 16_000_000;
/// What each packed byte may add to that. Ordinary logs pack 10 to 50 times.
pub const MAX_RATIO: u64 = 200;
const MAX_LINES_PER_PACKED_BYTE: u64 = 4;

/// How much of an archive is unpacked on trial, once it grows out of proportion.
pub const TRIAL_BYTES: u64 = 4 << 20;

/// Measures a log as it is read.
#[derive(Default)]
pub struct Meter {
    bytes: u64,
    lines: u64,
    unfinished_line_bytes: u64,
}

impl Meter {
    /// Whether an archive has begun to use up what any archive may unpack to.
    pub fn is_out_of_proportion(&self, packed: u64) -> bool {
        self.bytes > packed * MAX_RATIO || self.lines > packed * MAX_LINES_PER_PACKED_BYTE
    }

    /// `packed` is how much of the archive has been read, if the log comes from one.
    pub fn add(&mut self, bytes: &[u8], packed: Option<u64>) -> Result<(), Error> {
        let first_end = memchr::memchr(b'\n', bytes).unwrap_or(bytes.len());
        self.unfinished_line_bytes += first_end as u64;
        if self.unfinished_line_bytes > MAX_LINE_BYTES {
            return Err(Error::LineTooLong(self.lines + 1));
        }
        let rest = &bytes[first_end..];
        if let Some(last_end) = memchr::memrchr(b'\n', rest) {
            self.unfinished_line_bytes = (rest.len() - last_end - 1) as u64;
            self.lines += memchr::memchr_iter(b'\n', rest).count() as u64;
        }
        self.bytes += bytes.len() as u64;

        if self.bytes > MAX_LOG_BYTES {
            Err(Error::TooLarge)
        } else if self.lines > MAX_LINES {
            Err(Error::TooManyLines)
        } else if packed.is_some_and(|packed| {
            self.bytes > FREE_BYTES + packed * MAX_RATIO || self.lines > FREE_LINES + packed * MAX_LINES_PER_PACKED_BYTE
        }) {
            Err(Error::UnpacksTooFar)
        } else {
            Ok(())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Adds `mebibytes` of lines of the given length, packed by `ratio` if there is one.
    fn measure(line_bytes: usize, mebibytes: u64, ratio: Option<u64>) -> Result<(), Error> {
        let mut block = vec![b'x'; 1 << 20];
        block.iter_mut().step_by(line_bytes).for_each(|byte| *byte = b'\n');
        let mut meter = Meter::default();
        (1..=mebibytes).try_for_each(|n| meter.add(&block, ratio.map(|ratio| (n << 20) / ratio)))
    }

    #[test]
    fn two_gibibytes_pass_plain_or_packed_as_logs_pack() {
        assert!(measure(80, 2048, None).is_ok());
        assert!(measure(80, 2048, Some(100)).is_ok());
    }

    #[test]
    fn an_archive_may_not_grow_out_of_proportion() {
        assert!(measure(80, 500, Some(100_000)).is_ok());
        assert!(matches!(measure(80, 700, Some(1000)), Err(Error::UnpacksTooFar)));
        assert!(matches!(measure(1, 20, Some(1000)), Err(Error::UnpacksTooFar)));
    }

    #[test]
    fn plain_logs_have_limits_too() {
        assert!(matches!(measure(1, 200, None), Err(Error::TooManyLines)));
        let mut full = Meter { bytes: MAX_LOG_BYTES, ..Meter::default() };
        assert!(matches!(full.add(b"x", None), Err(Error::TooLarge)));
    }
}
