//! The latest lines. They are all the text that the engine holds, so a log of any size streams through.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use crate::engine::analysis::Column;
use crate::engine::chunk::{Chunk, Record};

/// No stage looks further back, so the result does not depend on where chunks end.
pub const REACH: u32 = 640;

#[derive(Clone, Default)]
pub struct Window {
    /// Each chunk with the number and the index of the first line that is read from it.
    chunks: VecDeque<(u32, usize, Arc<Chunk>)>,
}

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: u32,
    pub chunk: &'a Chunk,
    pub index: usize,
}

impl Window {
    pub fn push(&mut self, first_line: u32, first_index: usize, chunk: Arc<Chunk>) {
        while self.chunks.get(1).is_some_and(|(second, ..)| second + REACH <= first_line) {
            self.chunks.pop_front();
        }
        self.chunks.push_back((first_line, first_index, chunk));
    }

    pub fn line(&self, number: u32) -> Line<'_> {
        let (first, first_index, chunk) = &self.chunks[self.chunks.partition_point(|(first, ..)| *first <= number) - 1];
        Line { number, chunk, index: first_index + (number - first) as usize }
    }
}

impl<'a> Line<'a> {
    pub fn record(self) -> &'a Record {
        &self.chunk.records[self.index]
    }

    pub fn text(self) -> &'a [u8] {
        self.chunk.text(self.record())
    }

    /// The line with the indentation that it has beyond `indent`.
    pub fn beyond(self, indent: u16) -> &'a [u8] {
        &self.chunk.indented(self.record())[usize::from(indent.min(self.record().indent))..]
    }

    pub fn columns(self) -> Range<Column> {
        self.chunk.columns(self.index)
    }
}
