//! Lustre: a reader, a lowering to transition systems, and an interpreter.
//!
//! The text is parsed (`syntax`), then checked (`check`) into a typed syntax tree (`tree`), whose
//! calls are unfolded from each main node (`unfold`). From there `lower` and `interpret` go separate
//! ways, so that the one can check the other. Nothing here knows of Z3 or I/O.

mod arithmetic;
mod check;
mod circular;
mod graph;
mod interpret;
mod invariant;
pub mod limits;
mod lower;
#[cfg(feature = "random")]
pub mod random;
mod syntax;
mod tree;
mod types;
mod unchecked;
mod unfold;

use entail_logic::{Diagnostic, Fault, Pool};
pub use interpret::{Gap, GapKind, Run, RunError};
pub use invariant::WithInvariant;
pub use lower::Lowered;
pub use tree::{ClaimKind, Premise, PremiseKind, Role, Stream};
pub use types::{Enum, Scalar};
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

/// Checks all but instantaneous cycles, which [`Main::lower`] finds.
pub fn read(text: &str) -> Result<Program, Fault> {
    let file = syntax::parse(text)?;
    let (tree, mut warnings) = check::file(text, &file)?;
    let mains = unfold::mains(tree)?;
    warnings.splice(..0, mains.iter().flat_map(|main| circular::assumptions(text, main)));
    warnings.truncate(limits::WARNINGS);
    let mut skipped = [unchecked::claims(&file, &mains), file.skipped].concat();
    skipped.sort_by_key(|warning| warning.span.start);
    skipped.truncate(limits::WARNINGS);
    Ok(Program { mains, skipped, warnings })
}

/// The first error, cycles included, or else the warnings.
pub fn check(text: &str) -> Report {
    let warnings = read(text).and_then(|program| {
        for main in &program.mains {
            main.lower(&mut Pool::new())?;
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
