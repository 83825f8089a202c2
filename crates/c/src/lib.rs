//! C programs, read in four stages, and run byte for byte.
//!
//! | stage | gives | where |
//! | --- | --- | --- |
//! | before them | a syntax tree | `preprocess`, `parse` |
//! | 1 | a typed tree, with gcc's layouts | `typed` |
//! | 2 | instructions over memory, which `interpret` runs | `lower`, `code` |
//! | 3 | where pointers point, and regions of memory | `regions` |
//! | 4 | automata, and from them formulas | `translate`, `automaton`, `horn` |
//!
//! Nothing here knows of Z3 or I/O.

mod arithmetic;
pub mod automaton;
mod caveats;
mod code;
mod conventions;
mod fold;
mod fragment;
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
mod regions;
pub mod syntax;
mod token;
mod translate;
mod typed;
mod wrappers;

use entail_logic::{Fault, Span};

pub use arithmetic::{common, promoted};
pub use caveats::{Caveats, Landmark, StateUse};
pub use code::Label;
pub use fragment::{Fragment, Fragments, Layout, Test};
pub use harness::harness;
pub use interpret::{ClosedForm, Leap, Step, StepKind, Story, Subject, quoted};
pub use interpret::{Environment, Input, Interpreter, Origin, Outcome, Run, Script, Source};
pub use invariant::read_with_invariants;
pub use options::{Checks, DataModel, Header, Options, Spec};

use limits::Depth;

/// Reads a program into an automaton for each function that it may call.
pub fn read(text: &str, options: &Options) -> Result<automaton::Program, Fault> {
    read_with_probes(text, options, &[])
}

/// As [`read`], with a site of the kind `Probe` at each of these [`Landmark::probe`]s.
pub fn read_with_probes(
    text: &str,
    options: &Options,
    probes: &[Span],
) -> Result<automaton::Program, Fault> {
    let lines = token::Lines::new(text);
    let (unit, sightings) = syntax_of(text, &lines, options, Depth::FULL)?;
    let code = lower::lower(&typed::check(&unit, options, &[])?, options, probes)?;
    let mut program = translate::translate(code, &lines)?;
    let mut warnings = std::mem::take(&mut program.caveats.warnings);
    if options.spec.is_none() {
        warnings.extend(caveats::unread_annotations(&sightings));
        warnings.extend(caveats::idle_assertions(&unit, &sightings, &program));
    }
    if program.sites.iter().all(|site| site.kind == automaton::SiteKind::Limit)
        && warnings.is_empty()
    {
        let start = program.functions.get(1).map_or(Span::default(), |it| it.span);
        warnings.push(Fault::new(start, "nothing here is checked, so nothing was proved"));
    }
    warnings.sort_by_key(|warning| warning.span.start);
    warnings.dedup();
    program.caveats.warnings = warnings;
    Ok(program)
}

/// The first error in the syntax or the types, found on a stack as small as a browser's. What nests
/// too deeply for that gets none.
pub fn first_error(text: &str, options: &Options) -> Option<Fault> {
    let read = syntax_of(text, &token::Lines::new(text), options, Depth::SHALLOW);
    let fault = read.and_then(|(unit, _)| typed::check(&unit, options, &[])).err()?;
    [limits::TOO_DEEP, limits::TOO_TALL]
        .iter()
        .all(|it| !fault.message.starts_with(it))
        .then_some(fault)
}

fn syntax_of(
    text: &str,
    lines: &token::Lines,
    options: &Options,
    deepest: Depth,
) -> Result<(syntax::Unit, preprocess::Sightings), Fault> {
    let (tokens, sightings) = preprocess::preprocess(text, lines, options, &mut [])?;
    Ok((parse::parse(text, tokens, options.data_model, deepest, Vec::new())?.0, sightings))
}
