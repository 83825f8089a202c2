//! Checks a recorded result again, trusting nothing in it.
//!
//! [`examine`] holds its evidence against the input, and so belongs in a worker. [`Replay::new`]
//! compares what is left with a new run, and needs no solver. A safe program leaves nothing.

mod bounds;
mod certificate;
mod claims;
mod conditions;
mod formulas;
mod models;
mod programs;
mod scripts;

use std::collections::HashSet;
use std::thread;

use entail_api::{
    Answer, Failure, LANGUAGE_MODEL, Outcome, Request, Safety, Standing, VerifyRequest, Warning,
};
use entail_logic::Pool;
use entail_solver::{Budget, Context, STACK_BYTES};
use entail_work::Work;
use entail_work::host::Reply;
use serde::{Deserialize, Serialize};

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
#[derive(Clone)]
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

/// What the file's evidence shows.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Examination {
    pub findings: Vec<Finding>,
    /// If the evidence settles all, so that no new run is needed: the warnings that one would give.
    pub settled: Option<Vec<Warning>>,
}

pub fn examine(request: &Request, recorded: &Outcome) -> Examination {
    let Some(report) = recorded.report() else { return Examination::default() };
    let work = || {
        let (budget, request) = (Budget::new(request.time_limit()), request.unwrapped());
        let (context, pool) = (Context::new(), Pool::new());
        let mut examiner = Examiner { context, pool, budget, findings: Vec::new() };
        if let Err(doubt) = examiner.answer(&request, &report.answer) {
            examiner.record("the evidence", Err(doubt));
        }
        let Examiner { findings, budget, .. } = examiner;
        let is_safe = matches!(&report.answer, Answer::Verify(it)
            if it.verdict == Safety::Safe && it.nodes.is_empty() && (it.model.is_some() || !it.witnesses.is_empty()));
        let settled = (is_safe && claims::are_confirmed(recorded, &findings)).then(|| {
            let mut work =
                Work::new(Context::new(), budget.remaining(), &drop, &|_| Reply::Declined);
            entail_verify::warn_as_safe(&mut work, &request);
            work.into_warnings()
        });
        Examination { findings, settled }
    };
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let examination = thread.ok().and_then(|thread| thread.join().ok());
        examination.unwrap_or_else(|| Failure::internal("Entail failed on it").into())
    })
}

/// In place of what [`examine`] did not come to say.
impl From<Failure> for Examination {
    fn from(failure: Failure) -> Examination {
        let (subject, standing, method) =
            ("the evidence".into(), Standing::Unconfirmed, Method::Evidence);
        let findings = vec![Finding { subject, standing, method, detail: failure.message }];
        Examination { findings, settled: None }
    }
}

impl Examiner {
    fn answer(&mut self, request: &Request, answer: &Answer) -> Result<(), Doubt> {
        if request.job().name() != claims::job_of(answer) {
            return Err(Doubt::refuted("the result is of another job than the request"));
        }
        match answer {
            Answer::Implies(answer) => self.implications(request, answer),
            Answer::Simplify(answer) => self.simplification(request, answer),
            Answer::Mpa(answer) => self.predicates(request, answer),
            Answer::Abstract(answer) => self.bounds(request, answer),
            Answer::Solve(answer) => self.script(request, answer),
            Answer::Trim(answer) => self.trimmed(answer),
            Answer::Verify(answer) => programs::recheck(self, request, answer),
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
    pub fn new(recorded: &Outcome, fresh: Option<&Outcome>, evidence: Vec<Finding>) -> Replay {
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
