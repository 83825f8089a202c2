//! Viper's sequences: scripts that use them, and their two encodings for Z3.
//!
//! Nothing here knows of Z3 or I/O, so all of it runs in the browser too.

mod encoded;
mod operation;
mod script;

pub use encoded::{Encoded, EncodedCommand, Encoding, Purpose};
pub use operation::Operation;
pub use script::{
    Command, CommandKind, Datatype, Function, FunctionId, Head, Meaning, Quantifier, Script, Sort,
    Term, TermKind, symbol,
};
