//! Lustre: a reader, a lowering to transition systems, and an interpreter.
//!
//! The text is parsed (`syntax`), then checked (`check`) into a typed syntax tree (`tree`), whose
//! calls are unfolded from each main node (`unfold`). From there `lower` and `interpret` go separate
//! ways, so that the one can check the other. Nothing here knows of Z3 or I/O.

mod arithmetic;
mod check;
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
mod unfold;

use entail_logic::{Diagnostic, Fault, Pool};
pub use interpret::{Run, RunError};
pub use invariant::WithInvariant;
pub use lower::Lowered;
pub use tree::{ClaimKind, Role, Stream};
pub use types::{Enum, Scalar};
pub use unfold::{Claim, Instance, Main};

#[derive(Clone, Debug)]
pub struct Program {
    /// The nodes marked `--%MAIN`, else the uncalled ones that have something to check, else the
    /// last. Each is a system of its own, so that the asserts of one do not restrict another.
    pub mains: Vec<Main>,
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
    let (tree, warnings) = check::file(text, &syntax::parse(text)?)?;
    Ok(Program { mains: unfold::mains(tree)?, warnings })
}

/// The first error, cycles included, or else the warnings.
pub fn check(text: &str) -> Report {
    let warnings = read(text).and_then(|program| {
        for main in &program.mains {
            main.lower(&mut Pool::new())?;
        }
        Ok(program.warnings)
    });
    match warnings {
        Ok(warnings) => {
            Report { error: None, warnings: warnings.into_iter().map(|w| w.locate(text)).collect() }
        }
        Err(fault) => Report { error: Some(fault.locate(text)), warnings: Vec::new() },
    }
}
