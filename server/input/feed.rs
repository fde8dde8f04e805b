//! Moves a log into the engine.

use std::io::{self, Read};
use std::sync::mpsc;
use std::thread;

use super::Error;
use crate::engine::{Analyzer, BLOCK_SIZE};

/// Feeds all of `log` to `analyzer`, or fails with [`Error::Cancelled`] once `keep_going` says no.
///
/// A log of more than one block is read and unpacked on a thread, one block ahead.
pub fn feed(
    mut log: impl Read + Send,
    analyzer: &mut Analyzer,
    mut keep_going: impl FnMut() -> bool,
) -> Result<(), Error> {
    let first = read_block(&mut log, vec![0; BLOCK_SIZE])?;
    if first.len() < BLOCK_SIZE {
        analyzer.feed(&first);
        return Ok(());
    }
    thread::scope(|scope| {
        // Two buffers go round. Returning drops our ends of the channels, which ends the thread.
        let (send_full, full) = mpsc::channel();
        let (send_empty, empty) = mpsc::channel();
        thread::Builder::new().spawn_scoped(scope, move || {
            for buffer in std::iter::once(vec![0; BLOCK_SIZE]).chain(empty) {
                let block = read_block(&mut log, buffer);
                let more = block.as_ref().is_ok_and(|block| block.len() == BLOCK_SIZE);
                if send_full.send(block).is_err() || !more {
                    break;
                }
            }
        })?;
        for block in std::iter::once(Ok(first)).chain(full) {
            let block = block?;
            if !keep_going() {
                return Err(Error::Cancelled);
            }
            analyzer.feed(&block);
            // The thread is gone once it has read the last block.
            let _ = send_empty.send(block);
        }
        Ok(())
    })
}

/// Fills `buffer`, and shortens it if the log ends first.
fn read_block(log: &mut impl Read, mut buffer: Vec<u8>) -> io::Result<Vec<u8>> {
    let mut filled = 0;
    while filled < buffer.len() {
        match log.read(&mut buffer[filled..]) {
            Ok(0) => buffer.truncate(filled),
            Ok(length) => filled += length,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(buffer)
}
