//! The summary messages of a distributed verifier: finding their formulas, and replacing them.
//!
//! [`Splitter`] cuts a stream into messages. A [`Message`] gives a request to `simplify` for each of
//! its formulas, and takes the outcomes back. Nothing here runs a solver.

mod dialect;

mod json;
mod live;
mod message;
mod place;
mod pointers;
mod script;
mod split;
mod tally;
mod trim;

pub use message::Message;
pub use split::{MESSAGE_BYTES, Piece, Splitter};
pub use tally::{observe, tally};
pub use trim::{Trimmed, setback};
