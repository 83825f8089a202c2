//! The tests of `entail-logic`, in one binary.

mod common;
mod depth;
mod evaluation;
mod infix_printer;
mod infix_reader;
mod limits;
mod linear;
mod meaning;
mod messy_text;
mod notation;
mod peers;
mod policy;
mod query;
mod round_trip;
mod smtlib_printer;
mod smtlib_reader;
