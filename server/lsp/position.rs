//! Columns in the unit that was agreed with the editor.

use ropey::{Rope, RopeSlice};
use tower_lsp_server::ls_types::{Position, PositionEncodingKind, Range};

use crate::engine::Column;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16,
    Utf32,
}

impl Encoding {
    /// The editor's first choice, or the protocol's default.
    pub fn agree(offered: &[PositionEncodingKind]) -> Self {
        let known = |kind| [Self::Utf8, Self::Utf16, Self::Utf32].into_iter().find(|encoding| &encoding.kind() == kind);
        offered.iter().find_map(known).unwrap_or(Self::Utf16)
    }

    pub fn kind(self) -> PositionEncodingKind {
        match self {
            Self::Utf8 => PositionEncodingKind::UTF8,
            Self::Utf16 => PositionEncodingKind::UTF16,
            Self::Utf32 => PositionEncodingKind::UTF32,
        }
    }

    pub fn pick(self, column: Column) -> u32 {
        match self {
            Self::Utf8 => column.utf8,
            Self::Utf16 => column.utf16,
            Self::Utf32 => column.utf32,
        }
    }

    pub fn width(self, text: &str) -> u32 {
        if self == Self::Utf8 || text.is_ascii() {
            return text.len() as u32;
        }
        text.chars().map(|character| self.units(character)).sum()
    }

    /// The width of a line without its end.
    pub fn line_width(self, line: RopeSlice) -> u32 {
        let text = line.slice(..before(line, before(line, line.len_chars(), '\n'), '\r'));
        let width = match self {
            Self::Utf8 => text.len_bytes(),
            Self::Utf16 => text.len_utf16_cu(),
            Self::Utf32 => text.len_chars(),
        };
        width as u32
    }

    fn units(self, character: char) -> u32 {
        match self {
            Self::Utf8 => character.len_utf8() as u32,
            Self::Utf16 => character.len_utf16() as u32,
            Self::Utf32 => 1,
        }
    }

    /// The range of some bytes of line `number`.
    pub fn range(self, number: u32, line: &str, bytes: std::ops::Range<usize>) -> Range {
        self.ruler(number, line).range(bytes)
    }

    pub fn ruler(self, number: u32, line: &str) -> Ruler<'_> {
        Ruler { encoding: self, number, line, byte: 0, column: 0 }
    }

    /// The first byte of the character at `column`, or the line's length.
    pub fn byte(self, line: &str, column: u32) -> usize {
        let mut end = 0;
        let found = line.char_indices().find(|&(_, character)| {
            end += self.units(character);
            end > column
        });
        found.map_or(line.len(), |(byte, _)| byte)
    }

    /// The index of the character at `position`. What lies outside the text is moved to its edge.
    pub fn char_index(self, rope: &Rope, position: Position) -> usize {
        let Some(line) = rope.get_line(position.line as usize) else { return rope.len_chars() };
        let column = position.character as usize;
        let index = match self {
            Self::Utf8 => line.try_byte_to_char(column).ok(),
            Self::Utf16 => line.try_utf16_cu_to_char(column).ok(),
            Self::Utf32 => Some(column),
        };
        // To Neovim a CR before the LF can be text, so the place between the two is valid.
        let end = before(line, line.len_chars(), '\n');
        let index = index.filter(|&index| index <= end).unwrap_or_else(|| before(line, end, '\r'));
        rope.line_to_char(position.line as usize) + index
    }
}

/// Gives the columns of rising bytes of one line, in time linear in the line.
pub struct Ruler<'a> {
    encoding: Encoding,
    number: u32,
    line: &'a str,
    byte: usize,
    column: u32,
}

impl Ruler<'_> {
    pub fn range(&mut self, bytes: std::ops::Range<usize>) -> Range {
        line_range(self.number, self.column(bytes.start), self.column(bytes.end))
    }

    fn column(&mut self, byte: usize) -> u32 {
        let byte = floor_boundary(self.line, byte);
        if byte < self.byte {
            (self.byte, self.column) = (0, 0);
        }
        self.column += self.encoding.width(&self.line[self.byte..byte]);
        self.byte = byte;
        self.column
    }
}

/// `end`, or one less if the character before it is `last`.
fn before(line: RopeSlice, end: usize, last: char) -> usize {
    end - usize::from(end > 0 && line.char(end - 1) == last)
}

pub fn line_range(line: u32, start: u32, end: u32) -> Range {
    Range::new(Position::new(line, start), Position::new(line, end))
}

/// The last character boundary at or before `byte`.
fn floor_boundary(text: &str, byte: usize) -> usize {
    (0..=byte.min(text.len())).rfind(|&byte| text.is_char_boundary(byte)).unwrap_or(0)
}
