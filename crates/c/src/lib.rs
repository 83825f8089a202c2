//! C programs, read into control-flow automata and run on machine integers.
//!
//! Nothing here knows of Z3 or I/O.

mod arithmetic;
pub mod automaton;
mod caveats;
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
mod wrappers;

use entail_logic::{Fault, Span};

pub use caveats::{Caveats, Landmark, StateUse};
pub use harness::harness;
pub use interpret::{Environment, Inputs, Interpreter, Limits, Outcome, Run, State, Step, Write};
pub use invariant::read_with_invariants;
pub use options::{Checks, DataModel, Options, Spec};

/// Reads a program into an automaton for each function that it may call.
pub fn read(text: &str, options: Options) -> Result<automaton::Program, Fault> {
    read_with_probes(text, options, &[])
}

/// As [`read`], with a site of the kind `Probe` at each of these [`Landmark::probe`]s.
pub fn read_with_probes(
    text: &str,
    options: Options,
    probes: &[Span],
) -> Result<automaton::Program, Fault> {
    let lines = token::Lines::new(text);
    let (unit, sightings) = syntax_of(text, &lines, options)?;
    let mut program = lower::lower(&unit, &lines, options, &[], probes)?;
    let mut warnings = std::mem::take(&mut program.caveats.warnings);
    if options.spec.is_none() {
        warnings.extend(caveats::unread_annotations(&sightings));
        warnings.extend(caveats::idle_assertions(&unit, &sightings, &program));
    }
    if program.sites.is_empty() && warnings.is_empty() {
        let start = program.functions.get(1).map_or(Span::default(), |it| it.span);
        warnings.push(Fault::new(start, "nothing here is checked, so nothing was proved"));
    }
    warnings.sort_by_key(|warning| warning.span.start);
    program.caveats.warnings = warnings;
    Ok(program)
}

fn syntax_of(
    text: &str,
    lines: &token::Lines,
    options: Options,
) -> Result<(syntax::Unit, preprocess::Sightings), Fault> {
    let (tokens, sightings) = preprocess::preprocess(text, lines, options.data_model, &mut [])?;
    Ok((parse::parse(text, tokens, options.data_model)?, sightings))
}
