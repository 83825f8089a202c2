//! Lines and columns, counted as the error object counts them.

use entail_api::{Failure, Source};

pub(crate) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub line: usize,
    pub column: usize,
}

impl Place {
    pub const START: Place = Place { line: 1, column: 1 };

    pub fn advance(&mut self, byte: u8) {
        match byte {
            b'\n' => *self = Place { line: self.line + 1, column: 1 },
            // The rest of a character in UTF-8.
            0x80..0xc0 => {}
            _ => self.column += 1,
        }
    }

    pub fn after(mut self, bytes: &[u8]) -> Place {
        bytes.iter().for_each(|&byte| self.advance(byte));
        self
    }

    pub fn blame(self, failure: Failure) -> Failure {
        let (line, column) = (Some(self.line), Some(self.column));
        Failure { line, column, length: Some(1), source: Some(Source::Input), ..failure }
    }
}

/// The offset at which a line starts, counting lines from 1.
pub(crate) fn line_start(text: &str, line: usize) -> usize {
    text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum()
}
