//! One function from a request to a result: read the input, run the method, check the evidence.

mod abstraction;
mod as_read;
mod display;
mod exercise;
mod explain;
mod host;
mod implies;
mod input;
mod mpa;
pub mod replay;
mod runner;
mod sequences;
mod simplify;
mod solve;
mod trim;
mod verify;
mod work;

use entail_api::{Failure, Job, Outcome, Progress, Request, Versions};
pub use entail_engines::{Channel, Helpers};
use entail_solver::Context;
pub use entail_solver::cvc5::load as load_cvc5;
pub use entail_solver::limit_memory as limit_solver_memory;
pub use host::{Host, Question, Reply};
pub use runner::Runner;
use work::Work;

pub fn versions() -> Versions {
    Versions { entail: env!("CARGO_PKG_VERSION").to_string(), z3: entail_solver::version() }
}

fn run(
    context: Context,
    request: &Request,
    progress: &(dyn Fn(Progress) + Sync),
    host: &Host,
    helpers: Helpers,
) -> Result<Outcome, Failure> {
    request.validate()?;
    let request = &request.readable()?;
    let mut work = Work::new(context, request.options.time_limit(), progress, host);
    work.helpers = helpers;
    let answer = match request.job {
        Job::Simplify => simplify::run(&mut work, request)?,
        Job::Implies => implies::run(&mut work, request)?,
        Job::Mpa => mpa::run(&mut work, request)?,
        Job::Abstract => abstraction::run(&mut work, request)?,
        Job::Solve => solve::run(&mut work, request)?,
        Job::Sequences => sequences::run(&mut work, request)?,
        Job::Exercise => exercise::run(&mut work, request)?,
        Job::Explain => explain::run(&mut work, request)?,
        Job::Trim => trim::run(&mut work, request)?,
        Job::Verify => verify::run(&mut work, request)?,
    };
    Ok(work.finish(answer).into())
}
