//! The summary messages of a distributed verifier: finding their formulas, and replacing them.
//!
//! [`Splitter`] cuts a stream into messages. A [`Message`] gives a request to `simplify` for each of
//! its formulas, and takes the outcomes back. Nothing here runs a solver.

mod dialect;
mod html;
mod json;
mod live;
mod message;
mod place;
mod pointers;
mod script;
mod split;
mod trim;

pub use html::html_report;
pub use message::Message;
pub use split::{MESSAGE_BYTES, Piece, Splitter};
pub use trim::{Trimmed, setback};
