//! One function from a request to a result: read the input, run the method, check the evidence.

mod abstraction;
mod conditions;
mod explain;
mod implies;
mod mpa;
mod runner;
mod sequences;
mod simplify;
mod trim;

use entail_api::{Answer, Failure, Outcome, Progress, Request, Task, Versions};
pub use entail_engines::{Channel, Helpers};
use entail_solver::Context;
pub use entail_solver::cvc5::{VERSION as CVC5_VERSION, load as load_cvc5};
pub use entail_solver::{cores, limit_memory as limit_solver_memory};
pub use entail_work::host::{Host, Question, Reply};
use entail_work::{Work, display, host, input};
pub use runner::Runner;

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
    let mut work = Work::new(context, request.time_limit(), progress, host);
    work.helpers = helpers;
    let answer = dispatch(&mut work, request)?;
    Ok(work.finish(answer).into())
}

macro_rules! dispatch {
    ($($module:ident: $job:ident($request:ident) -> $answer:ident,)*) => {
        fn dispatch(work: &mut Work, request: &Request) -> Result<Answer, Failure> {
            match &request.task {
                $(Task::$job(task) => $module::run(work, request, task),)*
            }
        }
    };
}

entail_api::with_jobs!(dispatch);
