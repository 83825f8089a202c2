//! The life of a worker process: confine itself, get Z3 ready, serve one request, exit.

use std::io::{self, BufRead, StdinLock, Write};

use entail_jobs::{Question, Reply, Runner, replay};

use super::protocol::{self, Message, Order};
use super::{MemoryCap, sandbox};

/// Serves the parent at the other end of standard input.
pub fn main(memory: MemoryCap) -> ! {
    exit(serve(memory).is_err().into())
}

/// Skips destructors: freeing Z3's terms one by one can take longer than the run did.
#[expect(unsafe_code)]
pub(super) fn exit(status: i32) -> ! {
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(status) }
}

fn serve(memory: MemoryCap) -> io::Result<()> {
    let missing_protections = sandbox::enter()?;
    // Z3 gives up in good order at its own limit, so that should come before the parent's.
    entail_jobs::limit_solver_memory(memory.mebibytes / 4 * 3);
    let runner = match Runner::prepare() {
        Ok(runner) => runner,
        Err(failure) => return send(Message::Outcome(failure.into())),
    };
    send(Message::Ready { missing_protections })?;

    let mut line = String::new();
    io::stdin().lock().read_line(&mut line)?;
    let order = serde_json::from_str(&line)?;
    drop(line);
    let request = match order {
        Order::Run(request) => request.into_owned(),
        Order::Examine { request, recorded, fresh } => {
            return send(Message::Findings(replay::examine(&request, &recorded, &fresh)));
        }
    };

    let runner = runner.with_host(|question| ask(question).unwrap_or_else(|_| exit(1)));
    let outcome = runner.run(request, |progress| {
        if send(Message::Progress(progress)).is_err() {
            exit(1);
        }
    });
    send(Message::Outcome(outcome))
}

fn send(message: Message) -> io::Result<()> {
    protocol::send(ToParent(io::stdin().lock()), &message)
}

/// Keeps the channel until the reply is there, so that no other thread takes it.
fn ask(question: Question) -> io::Result<Reply> {
    let mut parent = ToParent(io::stdin().lock());
    protocol::send(&mut parent, &Message::Question(question))?;
    let mut line = String::new();
    parent.0.read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}

/// Writes to standard input. Holding its lock keeps the messages of two threads apart.
struct ToParent(StdinLock<'static>);

impl Write for ToParent {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(nix::unistd::write(&self.0, bytes)?)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
