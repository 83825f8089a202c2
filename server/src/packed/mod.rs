//! Requests and results in the form in which they travel and are stored: compressed, and unread.
//!
//! Parsed, a result takes many times its size. So a worker packs it and says what the server needs
//! to know, and the server passes it on a piece at a time.

mod outcome;
mod text;

pub use self::outcome::{PackedOutcome, ShortHeadline};
pub use self::text::{Piece, Text, expand};
