//! Listens to a worker, and stops it at a cancel or at its limits of time, memory and output.

use std::borrow::Cow::Borrowed;
use std::io::{BufRead, ErrorKind, Read};
use std::time::{Duration, Instant};

use entail_api::{Failure, FailureKind, Outcome, Request};
use entail_replay::Examination;
use serde::Serialize;
use serde_json::value::RawValue;

use super::cores::Share;
use super::process::cannot_start;
use super::protocol::{self, MESSAGE_BYTES, Message, News, Order, Progress};
use super::{Errand, MemoryCap, Worker};
use crate::packed::{PackedOutcome, Text};

/// How often the limits are checked.
const TICK: Duration = Duration::from_millis(20);
/// How long past its time limit a worker may take to hand in what it has.
const GRACE: Duration = Duration::from_secs(1);
/// How long a worker may take to get ready, and to take in its request.
const START_LIMIT: Duration = Duration::from_secs(10);
const ERRAND_LIMIT: Duration = Duration::from_secs(60);

pub fn cancelled() -> Failure {
    Failure::new(FailureKind::Cancelled, "the run was cancelled")
}

impl Worker {
    pub(super) fn await_ready(mut self) -> Result<Worker, Failure> {
        let socket = self.channel.get_ref();
        socket.set_read_timeout(Some(TICK)).map_err(cannot_start)?;
        socket.set_write_timeout(Some(START_LIMIT)).map_err(cannot_start)?;
        let (started, mut line) = (Instant::now(), Vec::new());
        while started.elapsed() < START_LIMIT {
            match self.receive(&mut line)? {
                Some(Message::Ready { missing_protections }) => {
                    self.missing_protections = missing_protections;
                    return Ok(self);
                }
                Some(Message::Done(Err(failure))) => return Err(failure),
                Some(_) => return Err(garbled()),
                None => {}
            }
        }
        Err(cannot_start("it did not get ready in time"))
    }

    /// As `run_packed`, for a caller that reads the result.
    pub fn run(
        &mut self,
        request: &Request,
        is_cancelled: impl Fn() -> bool,
        on_progress: impl FnMut(Progress),
    ) -> Outcome {
        self.run_packed(request, is_cancelled, on_progress).unpack()
    }

    /// Uses the worker up. Dropping it then waits for the kernel to clear the process away, which
    /// a caller does best after passing the outcome on.
    pub(super) fn run_packed(
        &mut self,
        request: &Request,
        is_cancelled: impl Fn() -> bool,
        mut on_progress: impl FnMut(Progress),
    ) -> PackedOutcome {
        let (started, mut best) = (Instant::now(), None);
        let (admitted, order) = match self.relay {
            Some(_) => (Ok(()), Order::Lead(Borrowed(request))),
            None => (self.host.admit(request), Order::Run(Borrowed(request))),
        };
        let ended = admitted.and_then(|()| self.give(&order)).and_then(|()| {
            self.listen(request.time_limit(), is_cancelled, |progress| {
                if let Progress::Partial(report) = &progress {
                    best = Some(report.clone());
                }
                on_progress(progress);
            })
        });
        self.kill();
        match (ended, best) {
            (Ok(Message::Outcome(outcome)), _) if outcome.is_plausible() => outcome,
            (Ok(_), _) => garbled().into(),
            (Err(failure), Some(partial)) if failure.kind != FailureKind::Cancelled => {
                let time_ms = started.elapsed().as_micros() as f64 / 1000.0;
                let errand = Errand::CutShort { partial, reason: failure.message.clone(), time_ms };
                errand.run(self.memory).unwrap_or_else(|_| failure.into())
            }
            (Err(failure), _) => failure.into(),
        }
    }

    /// Uses the worker up as a helper of this request's run. Letters must not come before `ready`
    /// is called.
    pub fn help(
        &mut self,
        request: &Request,
        ready: impl FnOnce(),
        should_stop: impl Fn() -> bool,
    ) {
        if self.give(&Order::Help(Borrowed(request))).is_ok() {
            ready();
            // The leader does without a helper that has ended, whatever the reason.
            let _ = self.listen(request.time_limit(), should_stop, drop);
        }
        self.kill();
    }

    /// Checks the evidence of a recorded result in a worker of its own.
    pub fn examine(
        memory: MemoryCap,
        request: &Request,
        recorded: Text,
        is_cancelled: impl Fn() -> bool,
    ) -> Examination {
        let ended = Worker::spawn(memory).and_then(|mut worker| {
            worker.give(&Order::Examine { request: Borrowed(request), recorded })?;
            worker.listen(request.time_limit(), is_cancelled, drop)
        });
        match ended {
            Ok(Message::Examined(findings)) => findings,
            Ok(_) => garbled().into(),
            Err(failure) => failure.into(),
        }
    }

    pub(super) fn send_on(mut self, errand: Errand) -> Result<Box<RawValue>, Failure> {
        self.give(&Order::Errand(errand))?;
        match self.listen(ERRAND_LIMIT, || false, drop)? {
            Message::Done(done) => done,
            _ => Err(garbled()),
        }
    }

    fn give(&mut self, message: &impl Serialize) -> Result<(), Failure> {
        protocol::send(self.channel.get_ref(), message).map_err(|_| self.died())
    }

    /// Returns the worker's last message.
    fn listen(
        &mut self,
        time_limit: Duration,
        is_cancelled: impl Fn() -> bool,
        mut on_progress: impl FnMut(Progress),
    ) -> Result<Message, Failure> {
        let (started, mut line) = (Instant::now(), Vec::new());
        let mut checked = started;
        let (mut awaited, mut share) = (None, Share::take());
        loop {
            if let Some(cores) = share.change() {
                self.inlet.tell(&News::Cores(cores));
            }
            match self.receive(&mut line)? {
                Some(last @ (Message::Outcome(_) | Message::Examined(_) | Message::Done(_))) => {
                    return Ok(last);
                }
                Some(Message::Progress(progress)) => on_progress(progress),
                Some(Message::Letter(letter)) if let Some(relay) = &self.relay => {
                    relay.post(letter)
                }
                Some(Message::Question(it)) if let Some(relay) = &self.relay => relay.ask(it),
                Some(Message::Question(question)) if awaited.is_none() => {
                    awaited = Some(self.host.answer(question));
                }
                Some(_) => return Err(garbled()),
                None => {}
            }
            if let Some(reply) = awaited.as_ref().and_then(|reply| reply.try_recv().ok()) {
                awaited = None;
                self.give(&News::Reply(reply))?;
            }
            if is_cancelled() {
                return Err(cancelled());
            }
            if checked.elapsed() >= TICK / 2 {
                checked = Instant::now();
                self.check_limits(started, time_limit)?;
            }
        }
    }

    fn check_limits(&self, started: Instant, time_limit: Duration) -> Result<(), Failure> {
        if started.elapsed() > time_limit + GRACE {
            let seconds = time_limit.as_secs_f64();
            return Err(Failure::limit(format!(
                "the run went past its time limit of {seconds} s and was stopped"
            )));
        }
        let cap = self.memory.mebibytes;
        if self.resident_mebibytes().is_some_and(|used| used > cap.into()) {
            return Err(Failure::limit(format!(
                "the run went past its memory limit of {cap} MiB and was stopped"
            )));
        }
        Ok(())
    }

    /// Returns `None` after a tick of silence; `line` keeps what has come of the next message.
    fn receive(&mut self, line: &mut Vec<u8>) -> Result<Option<Message>, Failure> {
        let room = MESSAGE_BYTES - line.len();
        match self.channel.by_ref().take(room as u64).read_until(b'\n', line) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(None),
            Ok(_) if line.ends_with(b"\n") => {
                serde_json::from_slice(&std::mem::take(line)).map(Some).map_err(|_| garbled())
            }
            Ok(_) if line.len() == MESSAGE_BYTES => Err(Failure::limit(format!(
                "the result is larger than {} MiB",
                MESSAGE_BYTES >> 20
            ))),
            Ok(_) | Err(_) => Err(self.died()),
        }
    }

    fn died(&mut self) -> Failure {
        let cause = self.cause_of_death();
        self.death.insert(cause).clone()
    }
}

fn garbled() -> Failure {
    Failure::internal("the solver's process sent a message that makes no sense")
}

#[cfg(test)]
mod tests;
