//! Cuts a stream into messages and what lies between them, without losing a byte.
//!
//! Only brackets and strings are followed here. So one reader serves a JSON array, JSON Lines and
//! concatenated objects, and it finds the next message after a broken one.

use std::io::{self, BufReader, Bytes, Read};

use entail_api::Failure;

use crate::Message;
use crate::place::{BYTE_ORDER_MARK, Place};

/// A longer message is reported, and passed on in parts.
pub const MESSAGE_BYTES: usize = 32 << 20;

/// The pieces' bytes, one after the other, are those of the stream.
#[derive(Clone, Debug)]
pub struct Piece {
    pub bytes: Vec<u8>,
    start: Place,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    /// Blanks and an array's punctuation, or the rest of something that was reported.
    Filler,
    Object,
    TooLong,
    Stray,
}

impl Piece {
    /// Counts from 1.
    pub fn line(&self) -> usize {
        self.start.line
    }

    /// `None` for what lies between messages. An error's place is in the stream.
    pub fn message(&self) -> Option<Result<Message, Failure>> {
        let refusal = |place: Place, why: &str| Some(Err(place.blame(Failure::input(why))));
        match self.kind {
            Kind::Filler => None,
            Kind::Object => match str::from_utf8(&self.bytes) {
                Ok(text) => Some(Message::read_at(text, self.start)),
                Err(error) => {
                    refusal(self.start.after(&self.bytes[..error.valid_up_to()]), "not UTF-8")
                }
            },
            Kind::TooLong => {
                refusal(self.start, &format!("the message is over {} MiB", MESSAGE_BYTES >> 20))
            }
            Kind::Stray => {
                let found = match self.bytes[..] {
                    [b'`', b'`', b'`', ..] => ", but this is a code fence",
                    [b'0'..=b'9', ..] => ", but this looks like a line number",
                    _ if self.bytes.contains(&0) => ", but this is not UTF-8",
                    _ => "",
                };
                refusal(self.start, &format!("expected a message, which is a JSON object{found}"))
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Between,
    Stray,
    /// In an object, after this byte, blanks aside.
    Structure(u8),
    String,
    Escape,
    /// In an object that is not JSON. It ends at a line that opens one no further to the right.
    Broken {
        is_line_start: bool,
    },
}

pub struct Splitter<R> {
    input: Bytes<BufReader<R>>,
    /// Bytes that were read ahead, the next one last.
    ahead: Vec<u8>,
    place: Place,
    state: State,
    /// For each open bracket, whether it is an array's.
    brackets: Vec<bool>,
    /// Where the present object started.
    opening: Place,
    has_key_in_first_line: bool,
}

/// JSON that nests deeper is not followed.
const BRACKETS: usize = 1024;

impl<R: Read> Splitter<R> {
    pub fn new(input: R) -> Splitter<R> {
        Splitter {
            input: BufReader::new(input).bytes(),
            ahead: Vec::new(),
            place: Place::START,
            state: State::Between,
            brackets: Vec::new(),
            opening: Place::START,
            has_key_in_first_line: false,
        }
    }

    fn byte(&mut self) -> io::Result<Option<u8>> {
        self.ahead.pop().map(Ok).or_else(|| self.input.next()).transpose()
    }

    /// Takes these bytes if they come next.
    fn takes(&mut self, expected: &[u8]) -> io::Result<bool> {
        for (matched, &wanted) in expected.iter().enumerate() {
            let byte = self.byte()?;
            if byte != Some(wanted) {
                self.ahead.extend(byte.iter().chain(expected[..matched].iter().rev()));
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn piece(&mut self) -> io::Result<Option<Piece>> {
        let mut piece = Piece { bytes: Vec::new(), start: self.place, kind: Kind::Filler };
        if self.state == State::Between {
            // Files that were joined have a mark each.
            for (mark, columns) in [(BYTE_ORDER_MARK, 0), ("\u{a0}".as_bytes(), 1)] {
                if self.takes(mark)? {
                    self.place.column += columns;
                    return Ok(Some(Piece { bytes: mark.to_vec(), ..piece }));
                }
            }
            let Some(first) = self.byte()? else { return Ok(None) };
            (piece.kind, self.state) = match first {
                b'{' => (Kind::Object, State::Structure(first)),
                _ if is_filler(first) => (Kind::Filler, State::Between),
                _ => (Kind::Stray, State::Stray),
            };
            (self.brackets, self.opening, self.has_key_in_first_line) =
                (vec![false], self.place, false);
            self.place.advance(first);
            piece.bytes.push(first);
        }
        while !self.is_complete(&piece)
            && let Some(byte) = self.byte()?
        {
            if piece.bytes.len() >= MESSAGE_BYTES {
                self.ahead.push(byte);
                piece.kind = if piece.kind == Kind::Object { Kind::TooLong } else { piece.kind };
                break;
            }
            let Some(state) = self.after(byte) else {
                self.ahead.push(byte);
                self.state = State::Between;
                break;
            };
            self.state = state;
            self.place.advance(byte);
            piece.bytes.push(byte);
        }
        Ok(Some(piece).filter(|piece| !piece.bytes.is_empty()))
    }

    /// A message in a pipe, and the end of its line, must not wait for the next one.
    fn is_complete(&self, piece: &Piece) -> bool {
        self.state == State::Between && (self.brackets.is_empty() || piece.bytes.ends_with(b"\n"))
    }

    /// The state after a byte, or `None` if it belongs to the next piece.
    fn after(&mut self, byte: u8) -> Option<State> {
        Some(match (self.state, byte) {
            (State::Between, _) if is_filler(byte) => State::Between,
            (State::Between, _) | (State::Stray, b'{') => return None,
            (State::Stray, _) => self.state,
            (State::String | State::Escape | State::Broken { .. }, b'\n') => {
                State::Broken { is_line_start: true }
            }
            (State::String, b'"') => State::Structure(byte),
            (State::String, b'\\') => State::Escape,
            (State::String | State::Escape, _) => State::String,
            (State::Broken { is_line_start: true }, b'{')
                if self.place.column <= self.opening.column =>
            {
                return None;
            }
            (State::Broken { .. } | State::Structure(_), b' ' | b'\t' | b'\r' | b'\n') => {
                self.state
            }
            (State::Broken { .. }, _) => State::Broken { is_line_start: false },
            (State::Structure(last), _) => return self.structure(last, byte),
        })
    }

    /// A line of JSON Lines that ends where a value is due does not go on in the next.
    fn is_cut_line(&self) -> bool {
        self.has_key_in_first_line && self.place.line == self.opening.line + 1
    }

    fn structure(&mut self, last: u8, byte: u8) -> Option<State> {
        let is_in_array = self.brackets.last() == Some(&true);
        let expects_value = matches!(last, b':' | b'[') || (last == b',' && is_in_array);
        match byte {
            b'"' => {
                self.has_key_in_first_line |= self.place.line == self.opening.line;
                return Some(State::String);
            }
            b'{' if self.place.column <= self.opening.column
                && (!expects_value || self.is_cut_line()) =>
            {
                return None;
            }
            b'{' | b'[' if self.brackets.len() == BRACKETS => {
                return Some(State::Broken { is_line_start: false });
            }
            b'{' | b'[' => self.brackets.push(byte == b'['),
            b'}' | b']' => drop(self.brackets.pop()),
            _ => {}
        }
        Some(if self.brackets.is_empty() { State::Between } else { State::Structure(byte) })
    }
}

fn is_filler(byte: u8) -> bool {
    byte.is_ascii_whitespace() || matches!(byte, b'[' | b']' | b',')
}

impl<R: Read> Iterator for Splitter<R> {
    type Item = io::Result<Piece>;

    fn next(&mut self) -> Option<io::Result<Piece>> {
        self.piece().transpose()
    }
}
