//! Checks a recorded result again, trusting nothing in it.
//!
//! [`examine`] holds its evidence against the input, and so belongs in a worker. [`Replay::new`]
//! compares what is left with a new run, and needs no solver.

mod bounds;
pub(crate) mod certificate;
mod claims;
mod formulas;
mod models;
mod scripts;

use std::collections::HashSet;
use std::thread;

use entail_api::{Answer, Failure, LANGUAGE_MODEL, Outcome, Request, Standing, VerifyRequest};
use entail_logic::Pool;
use entail_solver::{Budget, Context, STACK_BYTES};
use serde::{Deserialize, Serialize};

use crate::verify;

#[derive(Clone, Debug, Serialize)]
pub struct Replay {
    /// The worst among the findings.
    pub standing: Standing,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub subject: String,
    pub standing: Standing,
    pub method: Method,
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// What the file holds was checked against the input.
    Evidence,
    /// It was compared with a new run.
    RunAgain,
}

/// Why a check did not pass.
pub(crate) enum Doubt {
    Refuted(String),
    Open(String),
}

/// What passed, in words.
pub(crate) type Checked = Result<&'static str, Doubt>;

pub(crate) struct Examiner {
    pub context: Context,
    pub pool: Pool,
    pub budget: Budget,
    findings: Vec<Finding>,
}

/// The request with the defaults under which `recorded` came about, and without what asks a
/// language model, which a replay never does.
pub fn request_to_repeat(request: &Request, recorded: &Outcome) -> Request {
    let mut request = request.clone();

    if let Some(Answer::Verify(answer)) = recorded.report().map(|report| &report.answer)
        && answer.c.as_ref().is_some_and(|it| it.checks.is_none() && it.spec.is_none())
        && let Some(options) = request.get_mut::<VerifyRequest>()
        && options.spec.is_none()
    {
        options.checks.get_or_insert_default();
    }
    if request.strategy_name() == LANGUAGE_MODEL {
        request.task.set_strategy(None);
    }
    request
}

/// `fresh` is the outcome of a new run of the request.
pub fn examine(request: &Request, recorded: &Outcome, fresh: &Outcome) -> Vec<Finding> {
    let Some(recorded) = recorded.report() else { return Vec::new() };
    let fresh = fresh.report().map(|report| &report.answer);
    let work = || {
        let budget = Budget::new(request.time_limit());
        let (context, pool) = (Context::new(), Pool::new());
        let mut examiner = Examiner { context, pool, budget, findings: Vec::new() };
        if let Err(doubt) = examiner.answer(&request.unwrapped(), &recorded.answer, fresh) {
            examiner.record("the evidence", Err(doubt));
        }
        examiner.findings
    };
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let findings = thread.ok().and_then(|thread| thread.join().ok());
        findings.unwrap_or_else(|| unexamined(&Failure::internal("Entail failed on it")))
    })
}

/// In place of what [`examine`] did not come to say.
pub fn unexamined(failure: &Failure) -> Vec<Finding> {
    let (subject, detail) = ("the evidence".into(), failure.message.clone());
    vec![Finding { subject, standing: Standing::Unconfirmed, method: Method::Evidence, detail }]
}

impl Examiner {
    fn answer(
        &mut self,
        request: &Request,
        answer: &Answer,
        fresh: Option<&Answer>,
    ) -> Result<(), Doubt> {
        if request.job().name() != claims::job_of(answer) {
            return Err(Doubt::refuted("the result is of another job than the request"));
        }
        match (answer, fresh) {
            (Answer::Implies(answer), _) => self.implications(request, answer),
            (Answer::Simplify(answer), _) => self.simplification(request, answer),
            (Answer::Mpa(answer), _) => self.predicates(request, answer),
            (Answer::Abstract(answer), _) => self.bounds(request, answer),
            (Answer::Solve(answer), _) => self.script(request, answer),
            (Answer::Trim(answer), _) => self.trimmed(answer),
            (Answer::Verify(answer), Some(Answer::Verify(fresh))) => {
                verify::recheck(self, request, answer, fresh.certificate.as_deref())
            }
            (Answer::Verify(answer), _) => verify::recheck(self, request, answer, None),
            _ => Ok(()),
        }
    }

    pub fn record(&mut self, subject: impl Into<String>, checked: Checked) {
        let (standing, detail) = match checked {
            Ok(how) => (Standing::Confirmed, how.to_string()),
            Err(Doubt::Open(why)) => (Standing::Unconfirmed, why),
            Err(Doubt::Refuted(why)) => (Standing::Refuted, why),
        };
        let subject = subject.into();
        self.findings.push(Finding { subject, standing, method: Method::Evidence, detail });
    }
}

impl Doubt {
    pub fn refuted(why: impl Into<String>) -> Doubt {
        Doubt::Refuted(why.into())
    }

    pub fn unreadable(what: &str, why: &str) -> Doubt {
        Doubt::Refuted(format!("{what} cannot be read: {why}"))
    }

    pub fn unless(holds: bool, why: &str) -> Result<(), Doubt> {
        if holds { Ok(()) } else { Err(Doubt::refuted(why)) }
    }
}

impl Replay {
    /// A claim that its evidence does not settle is compared with the `fresh` outcome.
    pub fn new(recorded: &Outcome, fresh: &Outcome, evidence: Vec<Finding>) -> Replay {
        let is_settled = |finding: &&Finding| finding.standing != Standing::Unconfirmed;
        let settled: HashSet<&str> =
            evidence.iter().filter(is_settled).map(|it| it.subject.as_str()).collect();
        let mut compared = claims::compare(recorded, fresh);
        // Evidence that passes does not outweigh a new run that says the opposite.
        compared.retain(|it| it.standing == Standing::Refuted || !settled.contains(&*it.subject));
        let covered: HashSet<&str> = compared.iter().map(|it| it.subject.as_str()).collect();
        let mut findings = evidence.clone();
        findings.retain(|finding| is_settled(&finding) || !covered.contains(&*finding.subject));
        findings.extend(compared);
        if findings.is_empty() {
            findings.push(Finding {
                subject: "the result".into(),
                standing: Standing::Unconfirmed,
                method: Method::RunAgain,
                detail: "it holds no answer to check".into(),
            });
        }
        let standing = findings.iter().map(|finding| finding.standing).max();
        Replay { standing: standing.unwrap_or(Standing::Unconfirmed), findings }
    }

    /// The first of the worst findings, unless all is confirmed.
    pub fn reason(&self) -> Option<String> {
        let worst = self.findings.iter().find(|finding| finding.standing == self.standing)?;
        (worst.standing != Standing::Confirmed)
            .then(|| format!("{:.200}: {:.400}", worst.subject, worst.detail))
    }
}
