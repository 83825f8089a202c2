//! The life of a worker process: confine itself, get Z3 ready, serve one request, exit.

use std::io::{self, BufRead};

use entail_api::Status;
use entail_jobs::{Helpers, Runner};
use entail_replay::{Examination, examine};

use super::parent::{self, send};
use super::protocol::{Letter, Message, Order, Progress};
use super::{MemoryCap, sandbox};
use crate::packed::PackedOutcome;

/// Serves the parent at the other end of standard input.
pub fn main(memory: MemoryCap) -> ! {
    // A panic's own status would read as Z3's for running out of memory.
    let served = std::panic::catch_unwind(|| serve(memory).is_ok());
    exit((!served.unwrap_or(false)).into())
}

/// Skips destructors: freeing Z3's terms one by one can take longer than the run did.
#[expect(unsafe_code)]
pub(super) fn exit(status: i32) -> ! {
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(status) }
}

fn serve(memory: MemoryCap) -> io::Result<()> {
    // The sandbox would keep the library from being opened. A failure is reported by `prepare`.
    let _ = entail_jobs::load_cvc5();
    // Counted now, while the files that limit them can be read.
    entail_jobs::cores::available();
    let missing_protections = sandbox::enter()?;
    // Z3 gives up in good order at its own limit, so that should come before the parent's.
    entail_jobs::limit_solver_memory(memory.mebibytes / 4 * 3);
    let runner = match Runner::prepare() {
        Ok(runner) => runner,
        Err(failure) => return send(Message::Done(Err(failure))),
    };
    send(Message::Ready { missing_protections })?;

    let mut line = String::new();
    io::stdin().lock().read_line(&mut line)?;
    let order = serde_json::from_str(&line)?;
    drop(line);
    let (request, runner) = match order {
        Order::Run(request) => (request, runner),
        Order::Lead(request) => (request, runner.with_helpers(Helpers::new(parent::hire))),
        Order::Help(request) => {
            let channel = parent::channel(Letter::LEADER);
            drop(parent::listen()?);
            runner.help(request.into_owned(), channel);
            return Ok(());
        }
        Order::Examine { request, recorded } => {
            let examined = recorded.parse().map(|recorded| examine(&request, &recorded));
            return send(Message::Examined(examined.unwrap_or_else(Examination::from)));
        }
        Order::Errand(errand) => return send(Message::Done(errand.perform())),
    };
    let runner = runner.with_host(parent::listen()?);
    send(Message::Outcome(PackedOutcome::new(&runner.run(request.into_owned(), report))))
}

fn report(progress: entail_api::Progress) {
    parent::tell(Message::Progress(match progress {
        entail_api::Progress::Stage(stage) => Progress::Stage(stage),
        entail_api::Progress::Partial(report) => match PackedOutcome::new(&(*report).into()) {
            PackedOutcome { status: Status::Done, json, .. } => Progress::Partial(json),
            _too_large => return,
        },
    }));
}
