//! Viper's sequences: scripts that use them, and their two encodings for Z3.
//!
//! Nothing here knows of Z3 or I/O, so all of it runs in the browser too.

mod encode;
mod encoded;
mod evaluate;
pub mod limits;
pub mod list;
mod notation;
mod operation;
mod probes;
mod script;
mod smtlib;

pub use encode::{Axiom, axioms, encode};
pub use encoded::{Encoded, EncodedCommand, Encoding, Purpose};
pub use evaluate::{Confirmation, Counterexample, confirm};
pub use notation::{read_claims, read_claims_with_open};
pub use operation::Operation;
pub use probes::{Gap, Premises};
pub use script::{Command, CommandKind, Recursive, Script};
pub use smtlib::read_script;
