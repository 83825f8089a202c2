//! `trim`, with the real simplifier. Results are checked by `implies` and `solve`.

mod common;

use std::sync::mpsc;

use common::{HARD, check_implies, failure, report, run_with_host};
use entail_api::ImpliesVerdict::{Fails, Holds};
use entail_api::{
    Answer, AttemptKind, Guarantee, Job, NoText, Progress, Request, TRIM_EVIDENCE_BYTES,
    TRIM_MESSAGES, TrimAnswer, TrimRequest, TrimResult,
};
use entail_jobs::{Question, Reply};
use entail_present::prelude::*;
use serde_json::{Value, json};

const STATE: &str = "state0.org.sosy_lab.cpachecker.cpa.predicate.PredicateAbstractState";
const DECLARATIONS: &str =
    "(declare-fun x@1 () Int)(declare-fun x@2 () Int)(declare-fun y@1 () Int)";
const SSA: &str = r#"{"x": "2 int", "y": "1 int"}"#;

fn message(kind: &str, script: &str, ssa: &str) -> String {
    let content = json!({ format!("{STATE}.state"): script, format!("{STATE}.ssa"): ssa });
    format!(
        "{}\n",
        json!({ "header": { "senderId": "B", "messageType": kind }, "content": content })
    )
}

fn asserting(term: &str) -> String {
    format!("{DECLARATIONS}(assert {term})")
}

fn step() -> String {
    asserting("(and (> x@1 0) (= x@2 (+ x@1 1)) (> y@1 7))")
}

fn trim(text: &str, options: TrimRequest) -> TrimAnswer {
    answer(Request::of(options, text))
}

fn answer(request: Request) -> TrimAnswer {
    match report(request).answer {
        Answer::Trim(answer) => answer,
        other => panic!("{other:?}"),
    }
}

fn formula_in(line: &str) -> String {
    let message: Value = serde_json::from_str(line).unwrap();
    message["content"][format!("{STATE}.state")].as_str().unwrap().to_string()
}

#[test]
fn the_formula_says_the_same_of_the_live_variables() {
    let cases =
        [(SSA, "(and (> x@2 1) (> y@1 7))"), (r#"{"x": "2 int", "y": "2 int"}"#, "(> x@2 1)")];
    for (ssa, expected) in cases {
        let answer = trim(&message("POST_CONDITION", &step(), ssa), TrimRequest::default());
        let formula = formula_in(&answer.output);
        check_implies(&formula, &asserting(expected), [Holds, Holds]);
        assert_eq!(answer.output, message("POST_CONDITION", &formula, ssa));
    }
}

#[test]
fn a_live_symbol_is_not_taken_for_one_that_looks_like_it() {
    let declarations = "(declare-fun x@1 () Int)(declare-fun | x@1| () Int)";
    let script = |term| format!("{declarations}(assert {term})");
    let text = message("A", &script("(and (> x@1 0) (> | x@1| x@1))"), SSA);
    let formula = formula_in(&trim(&text, TrimRequest::default()).output);
    check_implies(&formula, &script("(> | x@1| 1)"), [Holds, Holds]);
}

#[test]
fn equivalent_keeps_every_symbol() {
    let options = TrimRequest { equivalent: true, ..TrimRequest::default() };
    let script = asserting("(and (> x@1 0) (> x@1 5) (= x@2 (+ x@1 y@1)))");
    let answer = trim(&message("POST_CONDITION", &script, SSA), options);
    assert_eq!(answer.messages[0].formulas[0].guarantee, Some(Guarantee::Equivalent));
    check_implies(&script, &formula_in(&answer.output), [Holds, Holds]);
}

#[test]
fn a_violation_condition_is_weakened_only_on_demand() {
    let text = ["POST_CONDITION", "VIOLATION_CONDITION"].map(|kind| message(kind, &step(), SSA));
    let exact = asserting("(and (> x@2 1) (> y@1 7))");
    for (weaken_violations, converses) in [(false, [Fails, Holds]), (true, [Fails, Fails])] {
        let options = TrimRequest { weaken: true, weaken_violations, ..TrimRequest::default() };
        let output = trim(&text.concat(), options).output;
        assert_eq!(output.lines().count(), 2);
        for (line, converse) in output.lines().zip(converses) {
            check_implies(&exact, &formula_in(line), [Holds, converse]);
        }
    }
}

#[test]
fn the_examples_are_shortened_with_proofs_that_check() {
    let examples = [
        (include_str!("../../../examples/trim/ticket-shop.json"), 5),
        (include_str!("../../../examples/trim/lift.jsonl"), 4),
    ];
    for (text, formulas) in examples {
        let answer = trim(text, TrimRequest::default());
        assert_eq!(
            (answer.statistics.successes(), answer.statistics.requests()),
            (formulas, formulas)
        );
        for formula in answer.messages.into_iter().flat_map(|message| message.formulas) {
            let answers =
                report(Request::new(Job::Solve, formula.evidence.unwrap().certificate)).text();
            assert!(
                !answers.is_empty() && answers.lines().all(|line| line == "unsat"),
                "{answers}"
            );
        }
    }
}

#[test]
fn bad_messages_pass_unchanged_and_stop_nothing() {
    let bad = format!("\u{feff}{{\"header\": {{\"cut\r\n{}", message("A", "(assert (> z", SSA));
    let answer = trim(&format!("{bad}{}", message("A", &step(), SSA)), TrimRequest::default());
    assert!(answer.output.starts_with(&bad));
    let lines = answer.messages.iter().map(|row| row.errors().next().and_then(|error| error.line));
    assert_eq!(lines.collect::<Vec<_>>(), [Some(1), Some(2), None]);
    assert_eq!(answer.statistics.count(TrimResult::BadFormula), 1);
    assert!(answer.messages[2].is_shortened());
}

#[test]
fn a_text_without_messages_or_with_too_many_is_refused() {
    let refusal = |text: &str| failure(Request::new(Job::Trim, text));
    let error = refusal("\n (assert true)");
    assert_eq!((error.line, error.column), (Some(2), Some(2)));
    assert_eq!(refusal("[]").message, "there is no message");
    assert!(
        refusal(&"{\"payload\":null}".repeat(TRIM_MESSAGES + 1)).message.contains("over 20000")
    );
}

#[test]
fn formulas_that_get_no_time_stay() {
    let text = message("A", HARD, "{}").repeat(3);
    let answer = answer(Request { timeout: Some(1e-9), ..Request::new(Job::Trim, &text) });
    assert_eq!((answer.output, answer.statistics.count(TrimResult::Limit)), (text, 3));
}

#[test]
fn a_partial_result_holds_every_message() {
    let text = message("A", &step(), SSA).repeat(2);
    let (events, received) = mpsc::channel();
    let runner = entail_jobs::Runner::prepare().unwrap();
    runner.run(Request::new(Job::Trim, &text), move |event| events.send(event).unwrap());
    let first = received.try_iter().find_map(|event| match event {
        Progress::Partial(report) => Some(report),
        _ => None,
    });
    assert_eq!(first.unwrap().text(), text);
}

#[test]
fn evidence_is_capped_and_trimming_goes_on() {
    let padded = format!("{}{}", " ".repeat(TRIM_EVIDENCE_BYTES / 2), step());
    let answer = trim(&message("A", &padded, SSA).repeat(2), TrimRequest::default());
    let has_evidence = answer.messages.iter().map(|row| row.formulas[0].evidence.is_some());
    assert_eq!(has_evidence.collect::<Vec<_>>(), [true, false]);
    assert_eq!(answer.statistics.successes(), 2);
}

#[test]
fn a_model_that_would_refuse_every_message_is_asked_once() {
    let refusals = [
        NoText { misconfigured: true, ..NoText::new(AttemptKind::ServiceError, "wrong key") },
        NoText::new(AttemptKind::QuotaGone, "no quota"),
        NoText { retry_after_ms: Some(900_000), ..NoText::new(AttemptKind::RateLimited, "later") },
    ];
    for refusal in refusals {
        let options = TrimRequest { strategy: Some("llm".into()), ..TrimRequest::default() };
        let request = Request::new(Job::Trim, message("A", &step(), SSA).repeat(3));
        let (reason, (sender, questions)) = (refusal.reason.clone(), mpsc::channel());
        let outcome = run_with_host(Request { task: options.into(), ..request }, move |question| {
            match question {
                Question::Complete(chat) => {
                    sender.send(chat).unwrap();
                    Reply::Completion(refusal.clone().into())
                }
                Question::Count(_) => Reply::Done,
            }
        });
        assert_eq!(questions.try_iter().count(), 1);
        assert!(outcome.report().unwrap().notes.concat().contains(&reason), "{outcome:?}");
    }
}
