//! cvc5's look at the claims, on threads of its own.

use std::time::Duration;

use entail_logic::Pool;
use entail_solver::{Answer, Budget, cvc5};

use crate::certificate::{Claims, Text};
use crate::solvers::verdict;
use crate::{Certificate, Confirmers, Unproved};

/// How long an answer that Z3 has confirmed waits for cvc5, from the start of the check.
pub const PATIENCE: Duration = Duration::from_secs(2);
/// The same for a certificate that is seconded, of an answer that has been offered meanwhile.
pub(crate) const LONGEST: Duration = Duration::from_secs(6);
/// After this, a second cvc5 joins in with the options that most often do what its defaults do not.
const HEAD_START: Duration = Duration::from_millis(200);
const OTHER_WAY: &[(&str, &str)] =
    &[("bv-solver", "bitblast-internal"), ("decision", "justification")];
const LOOK: Duration = Duration::from_millis(5);
/// A script of at most so many bytes, as people write by hand, always gets `PATIENCE`.
const SHORT_SCRIPT: usize = 1_000;

/// A certificate that Z3 alone has confirmed, while cvc5 works on it.
pub struct Seconding {
    certificate: Certificate,
    asked: Option<Asked>,
}

impl Certificate {
    pub fn seconding(self, pool: &mut Pool, budget: &Budget) -> Seconding {
        self.seconding_within(pool, &budget.within(LONGEST))
    }

    pub(crate) fn seconding_within(self, pool: &mut Pool, budget: &Budget) -> Seconding {
        let is_wanted = self.by == Confirmers::Z3 && !budget.is_spent();
        let asked =
            is_wanted.then(|| Asked::new(&self.claims, &self.claims.text(pool), budget.part()));
        Seconding { certificate: self, asked }
    }

    /// Has cvc5 look at what Z3 alone has confirmed. It fails if cvc5 refutes a claim, or cannot run the script.
    pub fn seconded(self, pool: &mut Pool, budget: &Budget) -> Result<Certificate, Unproved> {
        self.seconding(pool, budget).wait(LONGEST)
    }
}

impl Seconding {
    /// Once cvc5 is done, this frees its thread and its memory.
    pub fn is_busy(&mut self) -> bool {
        self.asked.as_mut().is_some_and(Asked::is_busy)
    }

    /// As [`Certificate::seconded`], but a long script is waited for only this long.
    pub fn wait(mut self, time: Duration) -> Result<Certificate, Unproved> {
        if let Some(mut asked) = self.asked
            && asked.confirms(&self.certificate.claims, time)?
        {
            self.certificate.by = Confirmers::Both;
        }
        Ok(self.certificate)
    }
}

/// cvc5 at work on the very script that users get. It stops when this is dropped.
pub(crate) struct Asked {
    script: String,
    first: Option<cvc5::Session>,
    /// What the first session printed, if it has ended.
    reply: Option<Result<String, entail_solver::Error>>,
    budget: Budget,
}

impl Asked {
    pub fn new(claims: &Claims, text: &Text, budget: Budget) -> Asked {
        let script = text.script(claims);
        let mut first = session(&script, text.claims.len() > 1, &[]);
        first.start(&script, &budget);
        Asked { script, first: Some(first), reply: None, budget }
    }

    fn is_busy(&mut self) -> bool {
        if let Some(reply) = self.first.as_mut().and_then(|it| it.poll(Duration::ZERO)) {
            (self.first, self.reply) = (None, Some(reply));
        }
        self.first.is_some()
    }

    /// False if cvc5 does not decide. An error withholds the claims, whatever Z3 says.
    pub fn confirms(&mut self, claims: &Claims, time: Duration) -> Result<bool, Unproved> {
        let time = self.budget.within(if self.script.len() <= SHORT_SCRIPT {
            PATIENCE.max(time)
        } else {
            time
        });
        let (mut sessions, mut alone) =
            (Vec::from_iter(self.first.take()), Some(time.within(HEAD_START)));
        loop {
            let pause = LOOK.min(time.remaining());
            let mut replies = Vec::from_iter(self.reply.take());
            sessions.retain_mut(|it| it.poll(pause).map(|reply| replies.push(reply)).is_none());
            // A certificate must run on both solvers, and this one stops cvc5 with an error.
            let is_refused = |reply: &Result<String, _>| match reply {
                Ok(text) | Err(entail_solver::Error(text)) => text.contains("write-chains"),
            };
            if replies.iter().any(is_refused) {
                let why = "its proof compares constant arrays in a way that cvc5 cannot read";
                return Err(Unproved::Unknown(why.into()));
            }
            if let Some(decided) = replies.iter().flatten().find_map(|it| decided(it, claims)) {
                return decided.map(|()| true);
            }
            if time.is_spent() || sessions.is_empty() && alone.is_none() {
                return Ok(false);
            }
            if alone.take_if(|it| it.is_spent() || sessions.is_empty()).is_some() {
                let mut other = session(&self.script, true, OTHER_WAY);
                other.start(&self.script, &self.budget);
                sessions.push(other);
            }
        }
    }
}

fn session(
    script: &str,
    is_incremental: bool,
    more: &[(&'static str, &'static str)],
) -> cvc5::Session {
    let mut options = vec![("incremental", if is_incremental { "true" } else { "false" })];
    // In this logic, cvc5 1.4.2 can crash by propagating a bound of a claim that was popped.
    if is_incremental && script.contains("(set-logic QF_LRA)") {
        options.push(("arith-prop", "none"));
    }
    cvc5::Session::new(&[&options, more].concat())
}

/// From all that cvc5 printed. Any complaint leaves it open, since a command may have been lost.
fn decided(printed: &str, claims: &Claims) -> Option<Result<(), Unproved>> {
    let answers: Vec<&str> = printed.lines().collect();
    let is_answer = |it: &&str| ["sat", "unsat"].contains(it) || it.starts_with("unknown");
    (answers.len() == claims.claims.len() && answers.iter().all(is_answer)).then_some(())?;
    match answers.iter().position(|&it| it == "sat") {
        Some(index) => Some(verdict(Answer::Sat, claims, index)),
        None => answers.iter().all(|&it| it == "unsat").then_some(Ok(())),
    }
}

impl Drop for Asked {
    fn drop(&mut self) {
        self.budget.cancel();
    }
}
