//! `simplify` keeps its guarantees, and z3 and cvc5 accept its proofs.

mod common;
#[path = "simplify/llm.rs"]
mod llm;
#[path = "../../logic/tests/all/peers.rs"]
mod peers;
#[path = "simplify/recording.rs"]
mod recording;
#[path = "simplify/struck.rs"]
mod struck;

use common::{HARD, check_implies, directions, failure, implication, report};
use entail_api::ImpliesVerdict::{Fails, Holds};
use entail_api::{
    Answer, Guarantee, ImpliesRequest, Job, NormalForm, Request, SimplifyAnswer, SimplifyRequest,
};
use entail_logic::smtlib::stated_length;
use entail_present::prelude::*;

const BRANCHES: &str = "x@1, x@2, x@3, n@1: bv8
    x@1 == 0 && (n@1 == 1 && x@2 == x@1 + 1 || n@1 != 1 && x@2 == x@1 + 2) && x@3 == x@2 + x@2";

fn request(input: &str, options: SimplifyRequest) -> Request {
    Request::of(options, input)
}

fn towards(input: &str, goal: &str) -> Request {
    request(input, SimplifyRequest { goal: Some(goal.into()), ..SimplifyRequest::default() })
}

fn keeping(names: &[&str]) -> SimplifyRequest {
    SimplifyRequest {
        keep: Some(names.iter().map(|&name| name.into()).collect()),
        ..SimplifyRequest::default()
    }
}

#[track_caller]
fn simplified(request: Request) -> SimplifyAnswer {
    let Answer::Simplify(answer) = report(request).answer else { panic!("another job answered") };
    assert_eq!(answer.after.chars, stated_length(&answer.output));
    assert!(answer.after.chars <= answer.before.chars, "{answer:?}");
    answer
}

#[track_caller]
fn check_proof(certificate: &str) {
    let expected = "unsat\n".repeat(certificate.matches("(check-sat)").count().max(1));
    assert_eq!(peers::z3(certificate), expected, "{certificate}");
    assert_eq!(peers::cvc5(certificate), expected, "{certificate}");
}

#[test]
fn a_covered_case_goes_with_its_reason() {
    for strategy in ["auto", "rewrite", "contextual"] {
        let options =
            SimplifyRequest { strategy: Some(strategy.into()), ..SimplifyRequest::default() };
        let answer = simplified(request("x >= 3 || x >= 5", options));
        assert_eq!((answer.infix.as_str(), answer.guarantee), ("x >= 3", Guarantee::Equivalent));
        let [removal] = &answer.removed[..] else { panic!("{answer:?}") };
        assert_eq!(removal.infix, "x >= 5");
        assert!(removal.reason.contains("`x >= 3`"), "{removal:?}");
        assert_eq!(answer.passes.last().unwrap().chars, answer.after.chars);
    }
}

#[test]
fn each_removed_part_has_a_reason_that_holds_of_it() {
    let reasons = |input| {
        let removed = simplified(request(input, SimplifyRequest::default())).removed.into_iter();
        removed.map(|it| format!("{}: {}", it.infix, it.reason)).collect::<Vec<_>>()
    };
    let inputs = [
        "(x > 0 && x < 10) || (x >= 10 && x < 20) || x == 20",
        "(p && q) || (p && !q)",
        "(p || q) && (p || q || r)",
        "x % 2 != 0 && x % 2 != 1",
        "(x > 5 && x > 0 && q) || (x > 0 && x < 2 && p)",
    ];
    expect_test::expect![[r#"
        x < 10: now said with `x <= 20`
        x >= 10: now said with `x <= 20`
        x < 20: now said with `x <= 20`
        x == 20: now said with `x <= 20`
        q: drops out when it is combined with the parts around it
        !q: drops out when it is combined with the parts around it
        p || q || r: implied by `p || q`
        x % 2 != 0: contradicts `x % 2 != 1`
        x % 2 != 1: the whole result is `false`
        x > 0: now said with `x == 1`
        x < 2: now said with `x == 1`"#]]
    .assert_eq(&inputs.map(reasons).concat().join("\n"));
}

#[test]
fn a_normal_form_is_given_or_refused() {
    let in_form = |input: &str, form| {
        request(input, SimplifyRequest { form: Some(form), ..SimplifyRequest::default() })
    };
    let Answer::Simplify(answer) = report(in_form("a xor b", NormalForm::Cnf)).answer else {
        panic!("another job")
    };
    assert_eq!(answer.infix, "(a || b) && (!a || !b)");
    assert_eq!(
        answer.shortest.unwrap().sentence(),
        "Proved shortest: no CNF made of `a`, `b` says the same in fewer operators and operands, with chains written out."
    );
    check_proof(&answer.certificate);
    let pairs: Vec<String> = (0..30).map(|it| format!("(a{it} || b{it})")).collect();
    assert!(failure(in_form(&pairs.join(" && "), NormalForm::Dnf)).message.contains("too long"));
}

#[test]
fn a_very_long_summary_is_shortened_and_proved() {
    let step = |it: usize| {
        let (path, test, last) =
            (format!("p{}", it - 1), format!("(bvslt i{it} (_ bv{} 32))", it % 7), it - 1);
        format!(
            "(declare-const x{it} (_ BitVec 32)) (declare-const i{it} (_ BitVec 32)) (define-const p{it} Bool \
             (or (and (and {path} {test}) (= x{it} (bvadd x{last} #x00000001))) (and (and {path} (not {test})) (= x{it} x{last}))))\n"
        )
    };
    let steps: String = (1..=700).map(step).collect();
    let input =
        format!("(declare-const x0 (_ BitVec 32)) (declare-const p0 Bool) {steps} (assert p700)");
    let answer =
        simplified(Request { timeout: Some(30.0), ..request(&input, SimplifyRequest::default()) });
    assert!(
        answer.before.nodes > 6_000 && 4 * answer.after.nodes < 3 * answer.before.nodes,
        "{:?}",
        answer.passes
    );
}

#[test]
fn only_a_shorter_formula_is_called_shorter() {
    use entail_logic::Notation::{Infix, SmtLib};
    let said = |input, notation| {
        simplified(request(input, SimplifyRequest::default())).headline_in(notation).sentence
    };
    assert!(
        said("x > 0 && x > -10", Infix)
            .starts_with("Shortened from 16 to 5 characters (69% shorter).")
    );
    let wordy = "(declare-fun |x| () Int) (assert (let ((.def_1 (> |x| 0))) .def_1))";
    for (input, notation) in [("x   >   (0)", Infix), (wordy, Infix), (wordy, SmtLib)] {
        assert!(said(input, notation).starts_with("No shorter formula"), "{input}");
    }
}

#[test]
fn no_strategy_gives_more_than_it_got() {
    let macros = "(declare-const a Int) (declare-fun g (Int Int Int Int) Int)
        (define-fun f ((x Int)) Int (g (+ x 1) (+ x 2) (+ x 3) (+ x 4)))
        (assert (distinct (f a) (f (f a)) (f (f (f a))) (f (f (f (f a))))))";
    for strategy in Job::Simplify.strategies() {
        for input in [macros, "p", "a - b < c", "(assert true)", "(check-sat)", BRANCHES] {
            let strategy = Some(strategy.name.into());
            let options = SimplifyRequest { strategy, ..SimplifyRequest::default() };
            assert_eq!(simplified(request(input, options)).guarantee, Guarantee::Equivalent);
        }
    }
}

#[test]
fn both_solvers_accept_the_proofs() {
    let none = SimplifyRequest::default;
    for (input, options) in [
        ("p", none()),
        ("r > 0.5 && (r > 0 || p) && f(r) == f(r + 0)", none()),
        ("input > 1 && output > input && output > 0", none()),
        (BRANCHES, none()),
        (BRANCHES, SimplifyRequest { keep_latest: true, ..none() }),
        (BRANCHES, SimplifyRequest { weaken: true, ..none() }),
        ("x < y && y < z && a[y] == a[y]", keeping(&["x", "z"])),
    ] {
        check_proof(&simplified(request(input, options)).certificate);
    }
}

#[test]
fn a_projection_is_exact_on_the_kept_symbols() {
    let answer = simplified(request(
        BRANCHES,
        SimplifyRequest { keep_latest: true, ..SimplifyRequest::default() },
    ));
    assert_eq!((answer.guarantee, answer.remaining.len()), (Guarantee::Projection, 0));
    let expected = "x@3, n@1: bv8\nn@1 == 1 && x@3 == 2 || n@1 != 1 && x@3 == 4";
    check_implies(&answer.output, expected, [Holds, Holds]);

    let answer = simplified(request("x < y && y < z", keeping(&["x", "z"])));
    assert_eq!(answer.kept, ["x", "z"]);
    check_implies(&answer.output, "x + 2 <= z", [Holds, Holds]);
}

#[test]
fn what_cannot_be_kept_or_eliminated_is_named() {
    assert!(failure(request("x > 0", keeping(&["y"]))).message.contains("`y`"));
    assert_eq!(simplified(request("f(y) > x", keeping(&["f", "x"]))).remaining, ["y"]);
}

#[test]
fn a_weakening_shows_a_model_that_only_it_has() {
    let input = "x > 0 && a + b + c > d";
    let options =
        SimplifyRequest { weaken: true, max_chars: Some(50), ..SimplifyRequest::default() };
    let answer = simplified(request(input, options));
    assert_eq!((answer.infix.as_str(), answer.guarantee), ("x > 0", Guarantee::Weaker));
    assert_eq!(answer.dropped.len(), 1);
    let values = answer.admitted.unwrap().into_iter();
    let model: String = values
        .map(|(name, value)| format!("(declare-const {name} Int) (assert (= {name} {value}))"))
        .collect();
    check_implies(&model, &format!("x > 0 && !({input})"), [Holds, Fails]);
}

#[test]
fn both_jobs_interpolate() {
    let (premise, goal) = ("x > y && y >= 0 && z > 7", "x > 0 || w > 0");
    let answer = simplified(towards(premise, goal));
    assert_eq!((answer.infix.as_str(), answer.needed.unwrap().len()), ("x > 0", 2));
    check_proof(&answer.certificate);

    let mut request = implication(premise, goal);
    request.get_mut::<ImpliesRequest>().unwrap().interpolate = true;
    let interpolant = directions(request).forward.interpolant.unwrap();
    assert_eq!(interpolant.infix, "x > 0");
    check_proof(&interpolant.certificate);

    let refused = failure(towards(goal, premise));
    assert!(refused.message.contains("does not imply"), "{refused:?}");
}

#[test]
fn at_the_time_limit_there_is_still_a_proved_answer() {
    let input = format!("{HARD} (assert (bvugt a #x0000000000000001)) (assert (or (= a b) true))");
    for timeout in [0.001, 1.0] {
        let asked = request(&input, SimplifyRequest::default());
        let answer = simplified(Request { timeout: Some(timeout), ..asked });
        assert_eq!(answer.guarantee, Guarantee::Equivalent);
        assert!(answer.output.contains("bvmul"), "{}", answer.output);
    }
}
