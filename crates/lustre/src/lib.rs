//! Lustre: a reader, a lowering to transition systems, and an interpreter.
//!
//! The text is parsed (`syntax`), then checked (`check`) into a typed syntax tree (`tree`), whose
//! calls are unfolded from each main node (`unfold`). From there `lower` and `interpret` go separate
//! ways, so that the one can check the other. Nothing here knows of Z3 or I/O.

mod arithmetic;
mod check;
mod circular;
mod claims;
mod graph;
mod interpret;
mod invariant;
pub mod limits;
mod lower;
mod modules;
#[cfg(feature = "random")]
pub mod random;
mod syntax;
mod tree;
mod types;
mod unchecked;
mod unfold;

pub use claims::{ClaimKind, Premise, PremiseKind};
use entail_logic::{Diagnostic, Fault, Pool};
pub use interpret::{Gap, GapKind, Run, RunError};
pub use invariant::WithInvariant;
pub use lower::{Cycle, Lowered, Smallness};
pub use modules::{Module, Modules, read_modules};
pub use syntax::Opacity;
pub use tree::{Role, Stream};
pub use types::{Abstract, Enum, Machine, Scalar};
pub use unfold::{Claim, Instance, Main};

#[derive(Clone, Debug)]
pub struct Program {
    /// The nodes marked `--%MAIN`, else the uncalled ones that have something to check, else the
    /// last. Each is a system of its own, so that the asserts of one do not restrict another.
    pub mains: Vec<Main>,
    /// What looks like a claim, but is not checked.
    pub skipped: Vec<Fault>,
    /// What else may not mean what it seems to.
    pub warnings: Vec<Fault>,
}

/// What an editor shows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    pub error: Option<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

/// Checks all but instantaneous cycles, which [`Main::lower`] finds. An array of known size is a row
/// of scalars, unless that makes the program too large.
pub fn read(text: &str) -> Result<Program, Fault> {
    let file = syntax::parse(text)?;
    with_rows_if_possible(|whole_arrays| program(text, &file, whole_arrays))
}

/// As [`read`], but each large array is kept whole, so that a proof does not grow with it. `None`
/// if there is no such array, or if the program cannot be read so.
pub fn read_with_whole_arrays(text: &str) -> Option<Program> {
    let program = program(text, &syntax::parse(text).ok()?, true).ok()?;
    let tree = &program.mains[0].tree;
    (tree.has_optional_tables && (!tree.differs_from_rows || program.needs_whole_arrays()))
        .then_some(program)
}

fn with_rows_if_possible<T>(attempt: impl Fn(bool) -> Result<T, Fault>) -> Result<T, Fault> {
    attempt(false)
        .or_else(|fault| if limits::is_about_size(&fault) { attempt(true) } else { Err(fault) })
}

fn program(text: &str, file: &syntax::File, whole_arrays: bool) -> Result<Program, Fault> {
    let (tree, mut warnings) =
        check::file(text, file, check::Options { whole_arrays, modules: false })?;
    let mains = unfold::mains(tree)?;
    warnings.splice(..0, mains.iter().flat_map(|main| circular::assumptions(text, main)));
    warnings.truncate(limits::WARNINGS);
    let mut skipped = [unchecked::claims(file, &mains), file.skipped.clone()].concat();
    skipped.sort_by_key(|warning| warning.span.start);
    skipped.truncate(limits::WARNINGS);
    Ok(Program { mains, skipped, warnings })
}

impl Program {
    /// Some array is too large to be a row of scalars.
    pub fn needs_whole_arrays(&self) -> bool {
        self.mains[0].tree.longest_array > limits::WIDTH
    }
}

impl Main {
    /// Some array of known size is kept whole.
    pub fn has_whole_arrays(&self) -> bool {
        self.tree.has_optional_tables
    }
}

/// The first error, or else the warnings. A cycle that some step may avoid is a warning.
pub fn check(text: &str) -> Report {
    let warnings = read(text).and_then(|mut program| {
        for main in &program.mains {
            program
                .warnings
                .extend(main.lower_with_cycles(&mut Pool::new())?.cycle.map(|it| it.warning));
        }
        Ok([program.skipped, program.warnings].concat())
    });
    match warnings {
        Ok(warnings) => {
            Report { error: None, warnings: warnings.into_iter().map(|w| w.locate(text)).collect() }
        }
        Err(fault) => Report { error: Some(fault.locate(text)), warnings: Vec::new() },
    }
}
