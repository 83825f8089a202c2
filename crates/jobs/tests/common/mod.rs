//! Runs requests as a worker does.

#![allow(dead_code, reason = "each test binary uses a part")]

use std::sync::{Mutex, PoisonError};

use entail_api::ImpliesVerdict::{self, Fails, Holds};
use entail_api::{
    Answer, Failure, ImpliesAnswer, Job, Outcome, Report, Request, Source, Standing, VerifyRequest,
};
use entail_jobs::{Question, Reply, Runner};

/// Finding the factors of a 122-bit number, which no test waits for.
pub const HARD: &str = "(declare-const a (_ BitVec 64)) (declare-const b (_ BitVec 64))
    (assert (= (bvmul ((_ zero_extend 64) a) ((_ zero_extend 64) b))
               (_ bv5316911983139663487003542222693990401 128)))";

pub fn run(request: Request) -> Outcome {
    run_with_host(request, |_| Reply::Declined)
}

/// With time to spare, unless the request has a limit of its own.
pub fn run_with_host(
    mut request: Request,
    host: impl Fn(Question) -> Reply + Send + Sync + 'static,
) -> Outcome {
    // Z3's options belong to the process, so a process runs one job at a time.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    request.timeout.get_or_insert(120.0);
    Runner::prepare().unwrap().with_host(host).run(request, drop)
}

#[track_caller]
pub fn report(request: Request) -> Report {
    match run(request) {
        Outcome::Answered(report) => *report,
        Outcome::Failed { error } => panic!("{error:?}"),
    }
}

#[track_caller]
pub fn failure(request: Request) -> Failure {
    match run(request) {
        Outcome::Answered(report) => panic!("answered: {report:?}"),
        Outcome::Failed { error } => error,
    }
}

pub fn with_text(mut request: Request, source: Source, text: &str) -> Request {
    request.set_text(source, text.into());
    request
}

pub fn verifying(request: &mut Request) -> &mut VerifyRequest {
    request.get_mut().unwrap()
}

pub fn implication(a: &str, b: &str) -> Request {
    with_text(Request::new(Job::Implies, a), Source::Other, b)
}

#[track_caller]
pub fn directions(request: Request) -> ImpliesAnswer {
    match report(request).answer {
        Answer::Implies(answer) => answer,
        other => panic!("{other:?}"),
    }
}

/// The verdicts forward and backward, each with the evidence that goes with it.
#[track_caller]
pub fn check_implies(a: &str, b: &str, expected: [ImpliesVerdict; 2]) {
    let answer = directions(implication(a, b));
    for (direction, expected) in [&answer.forward, &answer.backward].into_iter().zip(expected) {
        assert_eq!(direction.verdict, expected, "{:.300}", format!("{direction:?}"));
        assert_eq!(direction.model.is_some(), expected == Fails);
        assert_eq!(direction.certificate.is_some(), expected == Holds);
    }
}

/// What a replay says of the evidence in `result`, a report as JSON: its worst standing, and why.
pub fn examined(request: &Request, result: &serde_json::Value) -> (Standing, String) {
    let outcome: Outcome = serde_json::from_value(result.clone()).unwrap();
    let findings = entail_replay::examine(request, &outcome).findings;
    let worst = findings.into_iter().max_by_key(|finding| finding.standing).unwrap();
    (worst.standing, worst.detail)
}

/// A replay confirms `result`, and refutes it with these words once any one value is changed.
#[track_caller]
pub fn check_forgeries(
    request: &Request,
    result: &serde_json::Value,
    forgeries: &[(&str, serde_json::Value, &str)],
) {
    assert_eq!(examined(request, result).0, Standing::Confirmed);
    for (pointer, value, words) in forgeries {
        let mut forged = result.clone();
        *forged.pointer_mut(pointer).unwrap_or_else(|| panic!("no {pointer}")) = value.clone();
        let (standing, why) = examined(request, &forged);
        assert!(standing == Standing::Refuted && why.contains(words), "{pointer}: {why}");
    }
}
