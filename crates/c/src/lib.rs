//! C programs, read into control-flow automata and run on machine integers.
//!
//! Nothing here knows of Z3 or I/O.

mod arithmetic;
pub mod automaton;
mod conventions;
mod fold;
mod harness;
pub mod horn;
mod interpret;
mod invariant;
pub mod limits;
mod lower;
mod options;
mod parse;
mod preprocess;
mod print;
#[cfg(feature = "random")]
pub mod random;
mod syntax;
mod token;

use entail_logic::Fault;

pub use harness::harness;
pub use interpret::{Environment, Inputs, Interpreter, Limits, Outcome, Run, State, Step, Write};
pub use invariant::read_with_invariants;
pub use options::{Checks, DataModel, Options};

/// Reads a program into an automaton for each function that it may call.
pub fn read(text: &str, options: Options) -> Result<automaton::Program, Fault> {
    let lines = token::Lines::new(text);
    lower::lower(&syntax_of(text, &lines, options)?, &lines, options, &[])
}

fn syntax_of(text: &str, lines: &token::Lines, options: Options) -> Result<syntax::Unit, Fault> {
    let tokens = preprocess::preprocess(text, lines, options.data_model)?;
    parse::parse(text, tokens, options.data_model)
}
