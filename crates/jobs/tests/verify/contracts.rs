//! Goals, compositional and modular runs, and their replay.

use entail_api::Safety::{Safe, Unknown, Unsafe};
use entail_api::{Answer, Job, Request, Safety, Standing, VerifyAnswer, VerifyRequest};
use entail_present::prelude::*;
use serde_json::{Value, json};

use crate::common::{check_forgeries, examined, failure, report, verifying};

const VALVE: &str = include_str!("../../../../examples/verify/valve.lus");
const LOCK: &str = include_str!("../../../../examples/verify/lock.lus");

pub fn asking(program: &str, choose: fn(&mut VerifyRequest)) -> Request {
    let mut request = Request::new(Job::Verify, program);
    choose(verifying(&mut request));
    request
}

fn compositional(program: &str) -> Request {
    asking(program, |it| it.compositional = true)
}

/// The answer and its JSON, which a replay has confirmed.
#[track_caller]
pub fn replayed(request: &Request) -> (VerifyAnswer, Value) {
    let report = report(request.clone());
    let result = serde_json::to_value(&report).unwrap();
    let Answer::Verify(answer) = report.answer else { panic!("{report:?}") };
    if answer.properties.iter().any(|it| it.verdict != Unknown) {
        let (standing, why) = examined(request, &result);
        assert_eq!(standing, Standing::Confirmed, "{why}\n{}", request.input);
    }
    (answer, result)
}

fn verdicts(answer: &VerifyAnswer) -> Vec<Safety> {
    answer.properties.iter().map(|it| it.verdict).collect()
}

fn tree(answer: &VerifyAnswer) -> String {
    answer.text().split_once("call tree\n").unwrap().1.into()
}

#[test]
fn a_goal_is_reached_by_a_run_with_a_certificate() {
    let request = asking(LOCK, |_| {});
    let (answer, result) = replayed(&request);
    let steps = answer.properties[0].example.as_ref().unwrap();
    let code: Vec<&str> = steps.iter().map(|step| step.values["digit"].as_str()).collect();
    assert!(code.ends_with(&["4", "7", "2"]), "{code:?}");
    assert_eq!((answer.headline().verdict, &answer.trace), ("Reachable".into(), &None));
    assert!(answer.certificate.unwrap().contains("reach the goal"));
    assert_eq!(result["checked_by"], json!(["cvc5", "z3"]));
    let last = format!("/properties/0/example/{}/values/digit", steps.len() - 1);
    check_forgeries(
        &request,
        &result,
        &[
            (&last, json!("3"), "does not fail"),
            ("/properties/0/example", json!([]), "does not fail"),
            ("/properties/0/kind", json!("property"), "another kind's evidence"),
        ],
    );
}

#[test]
fn a_goal_among_axioms_or_divisions_by_zero_has_a_certificate() {
    for node in [
        "(x: int; r: real) returns (); let check reachable
            x < 0 and x div 0 = -7 and x mod 0 = 3 and r / 0.0 = -1.5 and (false -> pre x div 0 = 2);",
        "(a, b: set<int>) returns (c: set<int>); let c = a + b -> pre c * a;
            check reachable false -> c <> a and 3 in c and a <> b;",
        "(const n: int; a: int^n) returns (b: int^n); let b[i] = 0 -> pre b[i] + a[i];
            assert forall (i: int) 0 <= i and i < n => a[i] > 0; check reachable n > 1 and b[1] = 7;",
    ] {
        let (answer, _) = replayed(&asking(&format!("node main{node} tel"), |_| {}));
        assert_eq!(answer.verdict, Safe, "{node}");
        assert!(answer.certificate.unwrap().contains("reach the goal"), "{node}");
    }
}

#[test]
fn a_goal_that_no_solver_confirms_makes_no_safe_answer() {
    // The interpreter picks a quotient under the quantifier, of which the solvers are not told.
    let goal = "check reachable forall (i: int) i = x => i div 0 = 0;";
    let run = |more: &str| {
        let program = format!("node main(x: int) returns (); let {goal} {more} tel");
        replayed(&asking(&program, |_| {})).0
    };
    assert!(run("").properties[0].reason.as_ref().unwrap().contains("no solver"));
    assert_eq!(verdicts(&run("check x = x;")), [Safe, Safe]);
    assert_eq!(verdicts(&run("check x > 0;")), [Safe, Unsafe]);
}

#[test]
fn a_contract_says_no_more_of_a_function_than_its_body_does() {
    for program in [
        "function f(x: int) returns (y: int); con assume false -> true; guarantee false; noc
        let y = x; tel
        node main(x: int) returns (y: int); let y = f(x); check \"claim\" true -> false; tel",
        "function at(a: int^2; i: int) returns (y: int); let y = a[i]; tel
        function f(a: int^2; i: int) returns (y: int); con guarantee true; noc let y = at(a, i); tel
        node main(a: int^2; i: int) returns (); let check \"claim\" f(a, i) = f(a, i); tel",
        "function f(const n: int; a: int^n) returns (y: int); con guarantee true; noc let y = a[0]; tel
        node main(const n: int; a: int^n) returns (); let check \"claim\" f(n, a) = f(n, a); tel",
        "function f(m: map<int, int>) returns (y: int); con guarantee true; noc let y = m[0]; tel
        node main(m: map<int, int>) returns (); let check \"claim\" f(m) = 0; tel",
    ] {
        let (answer, _) = replayed(&compositional(program));
        let claim = answer.properties.iter().find(|it| it.name == "main: claim").unwrap();
        assert_eq!(claim.verdict, Unsafe, "{program}: {:?}", claim.reason);
    }
}

#[test]
fn the_type_of_a_fixed_constant_speaks_of_its_value() {
    let program = "node below(x: int; const n: int | n > x) returns (y: int);
        con guarantee y < n and y = x; noc let y = x; tel
        node main(x: int) returns (y: int); let assert x < 3; y = below(x, 3); tel";
    for request in [compositional(program), asking(program, |it| it.realizability = true)] {
        assert_eq!(replayed(&request).0.verdict, Safe);
    }
}

#[test]
fn a_recursive_function_that_claims_nothing_holds_up_no_proof() {
    let program = "function rec same(x: int) returns (y: int); let y = x; tel
        node main(x: int) returns (); let check same(x) = x; tel";
    assert_eq!(replayed(&asking(program, |_| {})).0.verdict, Safe);
}

#[test]
fn an_unreachable_goal_has_a_proof_and_an_example_that_keeps_the_assumptions() {
    let program = "node main(x: int) returns (); let assert x > 5; check reachable x = 2; tel";
    let request = asking(program, |_| {});
    let (answer, result) = replayed(&request);
    assert_eq!((answer.verdict, answer.properties[0].word()), (Unsafe, "unreachable"));
    assert!(answer.trace.unwrap()[0].values["x"].parse::<i64>().unwrap() > 5);
    let other = asking(
        &program.replace("x = 2", "x = 7").replace("check reachable", "check reachable \"x = 2\""),
        |_| {},
    );
    assert_eq!(examined(&other, &result).0, Standing::Refuted);
}

#[test]
fn only_the_contract_that_is_too_weak_is_refined() {
    let request = compositional(VALVE);
    let (answer, result) = replayed(&request);
    assert_eq!(answer.verdict, Safe);
    assert!(tree(&answer).starts_with(
        "  valve: safe, relies on the contract of clamp; refined to the body of ramp\n"
    ));
    check_forgeries(
        &request,
        &result,
        &[
            ("/nodes/2/relies_on", json!([0, 1]), "other properties"),
            ("/nodes/0/verdict", json!("unsafe"), "call tree"),
            ("/nodes", json!([]), "call tree"),
        ],
    );
}

const TWO_NODES: &str = "MARK node callee(x: int) returns (y: int);
(*@contract guarantee PROMISE; *)
let y = x + 1; tel
node caller(x: int) returns (z: int);
let z = callee(x); check \"claim\" CLAIM; tel";

fn two_nodes(mark: &str, promise: &str, claim: &str) -> Request {
    compositional(
        &TWO_NODES.replace("MARK", mark).replace("PROMISE", promise).replace("CLAIM", claim),
    )
}

#[test]
fn no_verdict_rests_on_a_false_contract_or_on_a_missing_body() {
    let table = [
        ("", "y > x", "z > x", Safe, "relies on the contract of callee"),
        ("", "y > x", "z = x + 1", Safe, "refined to the body of callee"),
        ("", "y > x", "z < x", Unsafe, "relies on the contract of callee"),
        ("", "y < x", "z < x", Unsafe, "with its calls unfolded"),
        ("transparent", "y > x", "z > x", Safe, "with its calls unfolded"),
        ("opaque", "y > x", "z = x + 1", Unknown, "relies on the contract of callee"),
        ("opaque", "y < x", "z < x", Unknown, "relies on the contract of callee"),
    ];
    for (mark, promise, claim, expected, remark) in table {
        let (answer, _) = replayed(&two_nodes(mark, promise, claim));
        let claim = answer.properties.iter().find(|it| it.name == "caller: claim").unwrap();
        assert_eq!(claim.verdict, expected, "{mark} {promise}: {claim:?}");
        assert!(tree(&answer).lines().next().unwrap().ends_with(remark), "{}", tree(&answer));
    }
}

#[test]
fn a_replay_refutes_a_proof_from_a_contract_that_is_not_proved() {
    let request = two_nodes("", "y > x", "z > x");
    let (_, mut result) = replayed(&request);
    result["witnesses"].as_array_mut().unwrap().remove(0);
    for pointer in ["/verdict", "/properties/0/verdict", "/nodes/0/verdict"] {
        *result.pointer_mut(pointer).unwrap() = json!("unknown");
    }
    let findings =
        entail_replay::examine(&request, &serde_json::from_value(result).unwrap()).findings;
    assert!(
        findings
            .iter()
            .any(|it| it.standing == Standing::Refuted && it.detail.contains("rests on"))
    );
}

#[test]
fn a_proof_from_a_recursive_function_counts_once_that_is_proved() {
    for (promise, expected) in [("s >= n", Safe), ("s > n", Unknown)] {
        let program = format!(
            "function rec sum(n: int) returns (s: int);
            (*@contract assume n >= 0; guarantee {promise}; decreases n; *)
            let s = when n = 0 then 0 else n + sum(n - 1); tel
            node main(x: int) returns (); let assert x > 20; check \"claim\" sum(x) > 20; tel"
        );
        for request in [asking(&program, |_| {}), compositional(&program)] {
            let (answer, _) = replayed(&request);
            let claim = answer.properties.iter().find(|it| it.name == "main: claim").unwrap();
            assert_eq!(claim.verdict, expected, "{promise}: {claim:?}");
        }
    }
}

#[test]
fn a_cycle_through_a_body_that_is_left_out_is_refused() {
    let program =
        "node next(x: int) returns (y: int); (*@contract guarantee y > x; *) let y = x + 1; tel
        node main() returns (z: int); let z = next(z); check false; tel";
    assert_eq!(failure(compositional(program)).message, failure(asking(program, |_| {})).message);
}

#[test]
fn a_modular_run_checks_a_node_for_inputs_that_its_caller_never_gives() {
    let program = "node inner(x: int) returns (y: int); let y = x; check y >= 0; tel
        node outer() returns (z: int); let z = inner(1); tel";
    assert_eq!(verdicts(&replayed(&asking(program, |_| {})).0), [Safe]);
    assert_eq!(verdicts(&replayed(&asking(program, |it| it.modular = true)).0), [Unsafe, Safe]);
}

#[test]
fn a_result_from_before_non_vacuity_is_replayed() {
    let program = "node main(x: int) returns (y: int);
        (*@contract mode any (require true; ensure y > x;); *) let y = x + 1; tel";
    let request = asking(program, |_| {});
    let (mut answer, _) = replayed(&request);
    let kept: Vec<usize> = (0..answer.properties.len())
        .filter(|&at| answer.properties[at].kind != "non-vacuity")
        .collect();
    assert!(kept.len() < answer.properties.len());
    answer.properties = kept.iter().map(|&at| answer.properties[at].clone()).collect();
    for witness in &mut answer.witnesses {
        witness.proves =
            witness.proves.iter().filter_map(|at| kept.binary_search(at).ok()).collect();
    }
    answer.witnesses.retain(|witness| !witness.proves.is_empty());
    let older =
        serde_json::to_value(entail_api::Report::new(Answer::Verify(answer), 0.0, 0)).unwrap();
    assert_eq!(examined(&request, &older).0, Standing::Confirmed);
}

#[test]
fn random_compositions_agree_with_their_unfolding() {
    const BODIES: [&str; 4] = ["x + 1", "if x > 2 then 2 else x", "0 -> pre x", "x - 1"];
    const CLAIMS: [&str; 6] = ["y >= x", "y <= x + 1", "y <= 2", "y >= 0", "y <> x", "true"];
    for seed in 0..25 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut pick = |all: &[&'static str]| all[random.usize(..all.len())];
        let mut program = String::new();
        for (name, x) in [("a", "u"), ("b", "a(u)"), ("c", "b(a(u))")] {
            let (assumed, claim) = (pick(&["u >= 0", "true"]), pick(&CLAIMS).replace('x', "u"));
            program += &format!(
                "node {name}(u: int) returns (y: int);
                (*@contract assume {assumed}; guarantee \"g\" {claim}; *)
                var x: int; let x = {x}; y = {}; tel\n",
                pick(&BODIES)
            );
        }
        let (whole, _) = replayed(&asking(&program, |it| it.modular = true));
        let (parts, _) =
            replayed(&asking(&program, |it| (it.modular, it.compositional) = (true, true)));
        for property in &parts.properties {
            let twin = whole.properties.iter().find(|it| it.name == property.name).unwrap();
            assert_eq!(property.verdict, twin.verdict, "{}\n{program}", property.name);
        }
        assert_eq!(parts.verdict, whole.verdict, "{program}");
    }
}

#[test]
fn the_options_are_for_lustre() {
    let error = failure(compositional("int main(void) { return 0; }"));
    assert!(error.message.contains("for Lustre alone"));
}

#[test]
fn groups_of_properties_keep_their_lemmas() {
    let mut program = String::from("node main(t: bool) returns (); var ");
    (0..12).for_each(|n| program += &format!("a{n}, b{n}: int; "));
    program += "let\n";
    for n in 0..12 {
        // No k proves the second claim without the first, which depends on less.
        program += &format!(
            "a{n} = {n} -> if t then pre a{n} + 1 else pre a{n}; b{n} = 0 -> pre b{n} + pre a{n};
            check a{n} >= 0; check b{n} >= 0; check a{n} < {n} + 2;\n"
        );
    }
    let request = asking(&(program + "tel"), |it| it.engine = Some("k-induction".into()));
    assert_eq!(verdicts(&replayed(&request).0), [Safe, Safe, Unsafe].repeat(12));
}
