//! Lustre: each main node is lowered and checked, and the findings are put in the program's words.
//!
//! | job | where |
//! | --- | --- |
//! | which nodes or contracts a request is about | `scope` |
//! | checking them in turn | `session` |
//! | one node's findings as properties | `subject`, `goals` |
//! | contracts in place of bodies | `call_tree`, `refinement` |
//! | proofs that rest on other proofs | `footing` |
//! | whether a contract can be implemented | `realizability` |

mod call_tree;
mod footing;
mod goals;
pub mod realizability;
mod refinement;
mod scope;
mod session;
mod subject;

pub use call_tree::{CallTree, Cut};
use entail_api::{Failure, Source, VerifyAnswer, VerifyRequest};
use entail_engines::Settings;
use entail_logic::{Fault, Pool};
use entail_lustre::Program;
use entail_solver::Context;
use entail_work::Work;
use entail_work::pacing::Pacing;
pub use footing::unproved_footings;
pub use goals::stimulus_of;
pub use refinement::counterpart;
pub use scope::{Scope, claim_name, property_name};

use self::session::Session;
use crate::doubts::{self, Proved};
use crate::search;

pub(super) fn run(
    work: &mut Work,
    text: &str,
    options: &VerifyRequest,
    settings: &Settings,
) -> Result<VerifyAnswer, Failure> {
    let pacing = Pacing::new(&work.budget);
    let read = || search::read(text, settings, &work.budget);
    let answer = Scope::read(text, options, read).and_then(|scope| {
        let (skipped, warnings) = scope.warnings();
        doubts::warn_of(work, text, skipped, warnings);
        match &scope {
            Scope::Mains(program) => Session::new(work, text, settings, pacing).of_mains(program),
            Scope::Tree(tree) => Session::new(work, text, settings, pacing).of_tree(tree),
            Scope::Contracts(modules, nodes) => realizability::run(work, text, modules, nodes),
        }
    });
    answer.map_err(|fault| Failure::at(Source::Input, fault.locate(text)))
}

/// Blames a claim that was skipped, if there is one.
pub fn nothing_to_check(program: &Program) -> Fault {
    if let Some(skipped) = program.skipped.first().cloned() {
        return Fault {
            message: format!("there is nothing to check: {}", skipped.message),
            ..skipped
        };
    }
    let main = &program.mains[0];
    Fault::new(main.instances[0].span, format!("`{}` has nothing to check", main.name))
        .with_hint("state a property, as in `check x >= 0;`")
}

pub fn warn_as_safe(work: &mut Work, text: &str) {
    let (Ok(program), pacing) = (entail_lustre::read(text), Pacing::new(&work.budget)) else {
        return;
    };
    doubts::warn_of_reading(work, text, &program);
    for main in program.mains.iter().filter(|main| !main.properties.is_empty()) {
        let pool = &mut Pool::new();
        let Ok(lowered) = &main.lower_with_cycles(pool) else { continue };
        let properties =
            (0..main.properties.len()).filter(|&at| !main.properties[at].kind.is_query());
        let proved = Proved { main, lowered, properties: properties.collect() };
        let found = proved.doubts(&Context::new(), pool, &|| pacing.for_doubting(&work.budget));
        doubts::warn(work, text, found.warnings);
    }
}
