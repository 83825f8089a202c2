//! `verify` on Lustre: each verdict with its evidence, in the program's own words.

mod common;
#[path = "verify/contracts.rs"]
mod contracts;
#[path = "verify/doubts.rs"]
mod doubts;
#[path = "verify/exercise.rs"]
mod exercise;
#[path = "verify/language.rs"]
mod language;
#[path = "verify/realizability.rs"]
mod realizability;
#[path = "verify/recording.rs"]
mod recording;
#[path = "verify/sizes.rs"]
mod sizes;

use std::sync::mpsc;

use common::verifying;
use common::{failure, report};
use entail_api::Safety::{Safe, Unknown, Unsafe};
use entail_api::{Answer, Job, Language, Progress, Request, Safety, Step, VerifyAnswer};
use entail_jobs::Runner;
use entail_present::prelude::*;

const COUNTER: &str = include_str!("../../../examples/verify/counter.lus");
const NATURALS: &str = include_str!("../../../examples/verify/naturals.lus");
const VOTER: &str = include_str!("../../../examples/verify/sensor-voter.lus");
const CROSSING: &str = include_str!("../../../examples/verify/traffic-light.lus");

const TWO_COUNTERS: &str = "node main(tick: bool) returns (up, down: int);
let
  up = 0 -> if tick then pre up + 1 else pre up;
  down = 0 -> pre down - 1;
  check \"grows\" up >= 0;
  check \"small\" up < 2;
tel";

fn request(program: &str, engine: &str) -> Request {
    let mut request = Request::new(Job::Verify, program);
    request.task.set_strategy(Some(engine.into()));
    request
}

#[track_caller]
fn answer(request: Request) -> VerifyAnswer {
    match report(request).answer {
        Answer::Verify(answer) => answer,
        other => panic!("{other:?}"),
    }
}

/// The verdicts, each with the evidence that goes with it.
#[track_caller]
fn check(request: Request, expected: &[Safety]) -> VerifyAnswer {
    let answer = answer(request);
    assert_eq!(answer.properties.iter().map(|p| p.verdict).collect::<Vec<_>>(), expected);
    for property in &answer.properties {
        assert_eq!(property.proof.is_some(), property.verdict == Safe);
        assert_eq!(property.trace.is_some(), property.verdict == Unsafe);
        assert_eq!(property.reason.is_some(), property.verdict == Unknown);
    }
    assert_eq!(answer.certificate.is_some(), expected.contains(&Safe));
    assert_eq!(answer.trace.is_some(), expected.contains(&Unsafe));
    answer
}

fn stream<'a>(steps: &'a [Step], name: &str) -> Vec<&'a str> {
    steps.iter().map(|step| step.values[name].as_str()).collect()
}

#[test]
fn the_examples_have_their_verdicts_under_both_encodings() {
    let mended = CROSSING.replace("walk = before = Red;", "walk = before = Red and cars = Red;");
    let examples: [(&str, &[Safety]); 4] = [
        (COUNTER, &[Safe, Unsafe]),
        (VOTER, &[Safe; 3]),
        (CROSSING, &[Safe, Safe, Unsafe]),
        (&mended, &[Safe; 3]),
    ];
    for (program, expected) in examples {
        for guarded in [false, true] {
            let mut request = request(program, "auto");
            verifying(&mut request).guarded = guarded;
            check(request, expected);
        }
    }
}

#[test]
fn a_trace_is_shortest_and_has_the_streams_that_the_property_ignores() {
    let answer = check(request(TWO_COUNTERS, "k-induction"), &[Safe, Unsafe]);
    assert_eq!(answer.verdict, Unsafe);
    let trace = answer.trace.unwrap();
    assert_eq!(trace[0].values.keys().collect::<Vec<_>>(), ["tick", "up", "down"]);
    assert_eq!(stream(&trace, "up"), ["0", "1", "2"]);
    assert_eq!(stream(&trace, "down"), ["0", "-1", "-2"]);
}

#[test]
fn a_trace_says_what_an_unguarded_pre_was() {
    let trace = answer(request(COUNTER, "auto")).trace.unwrap();
    let [step] = &trace[..] else { panic!("{trace:?}") };
    let (_, before) = step.choices.iter().find(|(name, _)| name.starts_with("pre C")).unwrap();
    assert_eq!(step.values["C"], "1");
    assert_ne!(before, "0");
}

#[test]
fn the_core_has_only_the_equation_needed_however_the_file_was_saved() {
    let saved = format!("\u{feff}{}", TWO_COUNTERS.replace('\n', " -- é\r\n"));
    for program in [TWO_COUNTERS, &saved] {
        let grows = answer(request(program, "auto")).properties.remove(0);
        assert_eq!(grows.place.unwrap().line, 5);
        let core = grows.proof.unwrap().core.unwrap();
        assert_eq!(
            core.iter().map(|p| (p.line, p.column, p.end_line)).collect::<Vec<_>>(),
            [(3, 3, 3)]
        );
    }
}

#[test]
fn the_naturals_need_an_invariant() {
    let mut plain = request(NATURALS, "k-induction");
    plain.timeout = Some(1.5);
    let open = check(plain, &[Unknown]).properties.remove(0);
    let chain = open.counterexample_to_induction.unwrap();
    assert!(stream(&chain, "Natural_1.N").ends_with(&["-2", "-1"]), "{chain:?}");

    let proved = check(request(NATURALS, "invariants"), &[Safe]).properties.remove(0);
    let invariants = proved.proof.unwrap().invariants.unwrap();
    assert!(invariants.iter().any(|formula| formula.contains("Natural_1.N")), "{invariants:?}");
}

#[test]
fn a_verdict_is_offered_while_another_property_is_open() {
    let program = NATURALS.replace(
        "  OK = Natural() <> -1;",
        "  OK = Natural() <> -1; check OK; check Natural() < 1;",
    );
    let mut request = request(&program, "k-induction");
    request.timeout = Some(1.5);
    let (sender, heard) = mpsc::channel();
    Runner::prepare().unwrap().run(request, move |progress| _ = sender.send(progress));
    let early = heard.try_iter().filter(|progress| {
        matches!(progress, Progress::Partial(report) if report.headline().verdict == "Unsafe")
    });
    // The last offer follows the search.
    assert!(early.count() >= 2);
}

#[test]
fn assertions_that_end_every_run_are_pointed_out() {
    let program = |assertion| {
        format!(
            "node main(x: int) returns (n: int); let n = 0 -> pre n + 1; assert {assertion}; check n >= 0; tel"
        )
    };
    for (assertion, steps) in
        [("n < 2", Some(2)), ("n < 40", Some(40)), ("x < x", Some(0)), ("x > n", None)]
    {
        let answer = check(request(&program(assertion), "auto"), &[Safe]);
        assert_eq!(answer.properties[0].vacuous_after, steps, "{assertion}");
    }
}

#[test]
fn each_main_node_has_its_own_vacuity() {
    let program = "node b(x: int) returns (); let assert x > 0; assert x < 9; check x > 0; tel
        node a(x: int) returns (); let assert x > 0; assert x < 0; check false; tel";
    let answer = check(request(program, "auto"), &[Safe, Safe]);
    assert_eq!([0, 1].map(|at| answer.properties[at].vacuous_after), [None, Some(0)]);
}

#[test]
fn each_main_node_is_checked_and_their_proofs_make_one_script() {
    let program = "node a(x: int) returns (ok: bool); let ok = x + 1 > x; tel
        node b(x: bool) returns (ok: bool); let ok = x or not x; tel
        node c(x: bool) returns (ok: bool); let ok = x; tel";
    let answer = check(request(program, "auto"), &[Safe, Safe, Unsafe]);
    assert_eq!(
        answer.properties.iter().map(|p| &p.name).collect::<Vec<_>>(),
        ["a: ok", "b: ok", "c: ok"]
    );
    let rerun = report(Request::new(Job::Solve, answer.certificate.unwrap())).text();
    assert!(rerun.lines().count() >= 2 && rerun.lines().all(|line| line == "unsat"), "{rerun}");
}

#[test]
fn what_cannot_be_checked_is_refused() {
    let refusal = |program| failure(request(program, "auto"));
    let cycle = refusal("node main() returns (ok: bool);\nlet\n  ok = not ok;\ntel");
    assert_eq!(cycle.line, Some(3));
    let idle = refusal("node main() returns (n: int); let n = 1; tel");
    assert_eq!(idle.message, "`main` has nothing to check");
    assert!(refusal("; clauses\n(set-logic HORN)").message.contains("there is no clause"));
    check(request(&format!("(* a comment *)\n{COUNTER}"), "auto"), &[Safe, Unsafe]);

    assert!(failure(request(COUNTER, "guess")).message.starts_with("unknown engine `guess`"));
    let mut threadless = request(COUNTER, "auto");
    verifying(&mut threadless).threads = Some(0);
    assert!(failure(threadless).message.contains("`threads`"));
    let mut misdirected = Request::new(Job::Simplify, COUNTER);
    misdirected.language = Some(Language::Lustre);
    assert!(failure(misdirected).message.contains("does not read Lustre"));
}

#[test]
fn a_quotient_that_fails_the_property_late_is_the_same_from_the_start() {
    let program = "node main() returns (n, early: int);
        let n = 0 -> pre n + 1; early = (7 - n) div 0; check n < 2 or (5 + n) div 0 <> 99; tel";
    let two_steps = "node m(y: int) returns (d: int);
        let d = 1 div y; check true -> d <> 9 or pre (2 div y) <> 5; tel";
    for engine in ["auto", "bmc", "pdr"] {
        let late = answer(request(program, engine));
        assert_eq!(late.verdict, Unsafe, "{engine}");
        assert_eq!(late.trace.unwrap()[0].values["early"], "99", "{engine}");
        assert_eq!(answer(request(two_steps, engine)).verdict, Unsafe, "{engine}");
    }
}
