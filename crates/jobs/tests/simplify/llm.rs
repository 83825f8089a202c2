//! A language model's reply is read wherever its formula stands, and gets only what is proved.

use std::sync::mpsc;

use entail_api::AttemptKind::{self, *};
use entail_api::Guarantee::{self, *};
use entail_api::{Answer, Completion, Prompt, SimplifyAnswer, SimplifyRequest};
use entail_jobs::{Question, Reply};

use super::common::run_with_host;
use super::{check_proof, keeping, request};

const COVERED: &str = "x >= 3 || x >= 5";
const CHAIN: &str = "y > 3 && x == y + 1";

/// The answer when the model always gives this reply, and the last chat that it was sent.
fn asked(input: &str, options: SimplifyRequest, reply: &str) -> (SimplifyAnswer, Vec<String>) {
    let (text, (sender, chats)) = (reply.to_string(), mpsc::channel());
    let host = move |question| match question {
        Question::Complete(chat) => {
            sender.send(chat.turns).unwrap();
            Reply::Completion(Completion { text: Ok(text.clone()), latency_ms: 1.0, tokens: None })
        }
        Question::Count(_) => Reply::Done,
    };
    let options = SimplifyRequest { strategy: Some("llm".into()), ..options };
    let outcome = run_with_host(request(input, options), host);
    let Some(Answer::Simplify(answer)) = outcome.report().map(|report| &report.answer) else {
        panic!("{outcome:?}")
    };
    assert!(answer.after.chars <= answer.before.chars);
    (answer.clone(), chats.try_iter().last().unwrap())
}

#[track_caller]
fn accepted(
    input: &str,
    options: SimplifyRequest,
    reply: &str,
    guarantee: Guarantee,
) -> SimplifyAnswer {
    let (answer, _) = asked(input, options, reply);
    assert_eq!((answer.attempts[0].kind, answer.guarantee), (Accepted, guarantee), "{answer:?}");
    answer
}

#[track_caller]
fn rejected(
    input: &str,
    options: SimplifyRequest,
    reply: &str,
    kind: AttemptKind,
) -> SimplifyAnswer {
    let (answer, _) = asked(input, SimplifyRequest { retries: Some(0), ..options }, reply);
    assert_eq!(answer.attempts[0].kind, kind, "{reply}: {:?}", answer.attempts);
    assert_eq!((answer.infix.as_str(), answer.guarantee), (input, Equivalent));
    answer
}

#[test]
fn the_formula_is_found_however_it_is_wrapped() {
    let replies = [
        "(>= x 3)",
        "x >= 3",
        "`(>= x 3)`",
        "\u{feff}(set-logic QF_LIA)\r\n(declare-fun x () Int)\r\n(assert (>= x 3))\r\n(check-sat)",
        "(define-fun .def_1 () Bool (>= |x| 3)) ; short (er\n; (assert false)\n(assert .def_1)",
        "Here it is (shorter; I think):\n(assert (>= x 3))\nHope that helps :)",
        "So (or (>= x 3) (>= x 5)) is just (>= x 3) (and nothing else).",
        "<think>Is it (assert false)? No smaller formula?</think>(>= x 3)",
        "```smt2\n(assert (>= x 3))\n```",
        "```(>= x 3)```",
        "From\r\n```lisp\r\n(assert (or (>= x 3) (>= x 5)))\r\n```\r\nto\r\n```lisp\r\n(assert (>= x 3))",
        "```\n(assert (>= x 3))\n```\nRun it with\n```sh\nz3 file\n```\nThere is no smaller formula.",
    ];
    for reply in replies {
        let answer = accepted(COVERED, SimplifyRequest::default(), reply, Equivalent);
        assert_eq!(answer.infix, "x >= 3", "{reply}");
        assert_eq!(answer.attempts[0].fenced, reply.contains("```"));
    }
}

#[test]
fn each_bad_reply_has_its_kind_and_leaves_the_input() {
    let deep = "(not ".repeat(200_000);
    let replies = [
        ("No smaller formula found.", NoSmallerFormula),
        ("No shorter formula. (set-logic QF_LIA)", NoSmallerFormula),
        ("(or (>= x 3) (>= x 5))", NotShorter),
        ("I am sorry, but I cannot do that.", Syntax),
        ("(assert (and (>= x 3) (>= x", Syntax),
        ("(declare-const x Int)", Syntax),
        ("(declare-const x Real) (assert (>= x 3))", Syntax),
        ("(+ x 3)", Syntax),
        (&deep, Syntax),
        ("(assert (>= z 3))", UnknownSymbol),
        ("(declare-const z Int) (assert (>= z 3))", UnknownSymbol),
        ("false", NotImplied),
    ];
    for (reply, kind) in replies {
        rejected(COVERED, SimplifyRequest::default(), reply, kind);
    }
    let answer = rejected(COVERED, SimplifyRequest::default(), "(> x 3)", NotImplied);
    assert_eq!(answer.attempts[0].countermodel.as_ref().unwrap()["x"], "3");
}

#[test]
fn a_proposal_gets_the_strongest_guarantee_and_never_less_than_was_asked_for() {
    let weakening = || SimplifyRequest { weaken: true, ..keeping(&["x"]) };
    let answers = [
        accepted(
            COVERED,
            SimplifyRequest { weaken: true, ..SimplifyRequest::default() },
            "(> x 2)",
            Equivalent,
        ),
        accepted(CHAIN, keeping(&["x"]), "(> x 4)", Projection),
        accepted(CHAIN, weakening(), "(> x 4)", Projection),
        accepted(CHAIN, weakening(), "(> x 3)", Weaker),
        accepted(
            CHAIN,
            SimplifyRequest { weaken: true, ..SimplifyRequest::default() },
            "(> x 4)",
            Weaker,
        ),
    ];
    for answer in answers {
        check_proof(&answer.certificate);
        assert!(!answer.certificate.contains("exists"));
        assert_eq!(answer.admitted.is_some(), answer.guarantee == Weaker);
    }

    let answer = rejected(CHAIN, keeping(&["x"]), "(> x 3)", TooWeak);
    assert_eq!(answer.attempts[0].countermodel.as_ref().unwrap()["x"], "4");
    rejected(CHAIN, SimplifyRequest::default(), "(> x 4)", TooWeak);
    assert!(asked(CHAIN, SimplifyRequest::default(), "true").1[0].contains("must be equivalent"));
    rejected(CHAIN, keeping(&["x", "y"]), "(> x 4)", TooWeak);
    rejected(CHAIN, keeping(&["x"]), "(> y 3)", TooWeak);
    rejected(
        CHAIN,
        SimplifyRequest { keep_latest: true, ..SimplifyRequest::default() },
        "true",
        TooWeak,
    );
}

#[test]
fn a_projection_that_keeps_another_symbol_is_proved_with_a_quantifier() {
    let answer = accepted(CHAIN, keeping(&["x"]), "(> x y 3)", Projection);
    assert_eq!(answer.remaining, ["y"]);
    assert!(answer.certificate.contains("exists"));
    check_proof(&answer.certificate);
}

#[test]
fn the_chat_has_the_task_and_each_objection_but_no_comment() {
    let input = "; private\n(declare-const |a b| Int) (declare-const y Int) (assert (> |a b| y 3))";
    let chat = |prompt| {
        let options =
            SimplifyRequest { prompt: Some(prompt), retries: Some(2), ..keeping(&["a b"]) };
        asked(input, options, "(> |a b| 5)").1
    };
    let (short, detailed) = (chat(Prompt::Short), chat(Prompt::Detailed));
    assert!(short[0].len() < detailed[0].len());
    for turns in [short, detailed] {
        assert_eq!(turns.len(), 5);
        assert!(turns[0].contains("symbols: [|a b|]") && !turns[0].contains("private"));
        assert!(turns[4].contains("a b = 5"), "{}", turns[4]);
    }
}
