//! Realizability, against a search through all states, and against forged evidence.

use entail_api::Safety::{Safe, Unknown, Unsafe};
use entail_api::{Request, Standing};
use serde_json::json;

use crate::common::{check_forgeries, examined, failure};
use crate::contracts::{asking, replayed};

const ARBITER: &str = include_str!("../../../../examples/verify/arbiter.lus");

fn request(signature: &str, contract: &str) -> Request {
    let program = format!(
        "type hue = enum {{ Red, Green }};\nnode imported n{signature};\n(*@contract {contract} *)"
    );
    asking(&program, |it| it.realizability = true)
}

#[test]
fn contracts_over_numbers() {
    let (ints, reals) = ("(x: int) returns (y: int)", "(x: real) returns (y: real)");
    let table = [
        (ints, "guarantee y > x;", Safe),
        (ints, "guarantee 2 * y = x;", Unsafe),
        (ints, "assume x mod 2 = 0; guarantee 2 * y = x;", Safe),
        (ints, "guarantee x < y and y < x + 1;", Unsafe),
        (reals, "guarantee x < y and y < x + 1.0;", Safe),
        (ints, "guarantee true -> pre y = x;", Unsafe),
        (ints, "guarantee true -> y = pre x;", Safe),
        (ints, "guarantee y = (0 -> pre y + 1); guarantee y < 5;", Unsafe),
        (ints, "guarantee y >= 0; guarantee true -> pre y > 3;", Safe),
        (ints, "assume true -> x > pre y; guarantee true -> pre y < y and y <= x;", Safe),
        (ints, "assume y > x; guarantee y > 0;", Unknown),
        ("(x: int) returns (y: subrange [0, 9] of int)", "guarantee y >= x;", Unsafe),
        ("(x: subrange [0, 9] of int) returns (y: int)", "guarantee x <= y and y < 10;", Safe),
        ("(x: hue) returns (y: hue)", "guarantee y <> x;", Safe),
        ("(x: hue) returns (y: hue)", "guarantee y <> x; guarantee y <> Red;", Unsafe),
        (
            ints,
            "mode up (require x >= 0; ensure y > 0;); mode down (require x <= 0; ensure y < 0;);",
            Unsafe,
        ),
    ];
    for (signature, contract, expected) in table {
        let (answer, _) = replayed(&request(signature, contract));
        assert_eq!(answer.verdict, expected, "{contract}: {:?}", answer.properties[0].reason);
    }
}

#[test]
fn an_implementation_does_not_see_what_responds_to_its_outputs() {
    let positive = "datatype Unit = Only;
        node imported positive(x: int) returns (y: int); con guarantee y > 0; noc";
    for (guarantee, expected) in [
        ("positive(y) = y", Unknown),
        ("positive(y) > 0 and y > a[0]", Safe),
        ("positive(y) > 1", Unsafe),
        ("y > 1 and a[y] <> y", Unknown),
        ("0 <= y and y < 2 and a[y] >= a[0]", Safe),
    ] {
        let program = format!(
            "{positive} node imported n(a: int^2) returns (y: int); con guarantee {guarantee}; noc"
        );
        let (answer, _) = replayed(&asking(&program, |it| it.realizability = true));
        assert_eq!(answer.verdict, expected, "{guarantee}: {:?}", answer.properties[1].reason);
    }
}

#[test]
fn a_function_has_no_memory_to_meet_its_contract_with() {
    for (contract, expected) in [
        ("guarantee true -> y > pre y;", Unknown),
        ("guarantee y = (0 -> 1);", Unknown),
        ("guarantee true -> pre y = x;", Unsafe),
        ("assume true -> x > pre x; guarantee y > x + c;", Safe),
    ] {
        let program = format!(
            "function imported f(const c: int; x: int) returns (y: int); con {contract} noc"
        );
        let (answer, _) = replayed(&asking(&program, |it| it.realizability = true));
        assert_eq!(answer.verdict, expected, "{contract}: {:?}", answer.properties[0].reason);
    }
}

#[test]
fn a_deadlock_has_its_run_and_just_the_guarantees_in_conflict() {
    assert!(failure(asking(ARBITER, |_| {})).hint.unwrap().contains("--realizability"));
    let request = asking(ARBITER, |it| it.realizability = true);
    let (answer, result) = replayed(&request);
    let (trace, conflict) = (answer.trace.unwrap(), &answer.properties[0].conflict);
    assert_eq!(
        conflict.iter().map(|it| &it.name).collect::<Vec<_>>(),
        ["never both", "a is served", "b is served"]
    );
    assert_eq!(
        (trace.len(), &*trace[0].values["ask_a"], &*trace[0].values["ask_b"]),
        (2, "true", "true")
    );
    assert!(!trace[1].values.contains_key("grant_a"));
    let (anything, nothing) = (json!("(assert true)"), json!("(assert false)"));
    let fewer = json!(result["properties"][0]["conflict"].as_array().unwrap()[1..]);
    check_forgeries(
        &request,
        &result,
        &[
            ("/witnesses/0/formulas/0", anything.clone(), "does not decide"),
            ("/witnesses/0/formulas/1", anything.clone(), "does not decide"),
            ("/witnesses/0/formulas/2", nothing.clone(), "does not decide"),
            ("/witnesses/1/formulas/0", anything, "does not decide"),
            ("/witnesses/1/formulas/0", nothing, "does not decide"),
            ("/properties/0/conflict", fewer, "does not decide"),
        ],
    );
}

#[test]
fn viable_states_are_checked() {
    let signature = "(x: int) returns (y: int)";
    let request = self::request(signature, "guarantee true -> pre y > 3;");
    let (_, result) = replayed(&request);
    let forged = |text: &str| ("/witnesses/0/formulas/0", json!(text), "does not decide");
    let of_input = "(declare-const x Int) (assert (= x x))";
    check_forgeries(
        &request,
        &result,
        &[forged("(assert true)"), forged("(assert false)"), forged(of_input)],
    );
    let other = self::request(signature, "guarantee true -> pre y > x;");
    assert_eq!(examined(&other, &result).0, Standing::Refuted);
}

#[test]
fn a_program_without_a_contract_is_refused() {
    let request =
        asking("node n(x: bool) returns (y: bool); let y = x; tel", |it| it.realizability = true);
    assert!(failure(request).message.contains("no node has a contract"));
}

/// The bits of a valuation, from the lowest.
const ATOMS: [&str; 6] =
    ["i", "a", "b", "(false -> pre i)", "(false -> pre a)", "(false -> pre b)"];

/// Literals as an atom and its sign.
type Clause = Vec<(usize, bool)>;

fn hold(clauses: &[Clause], valuation: usize) -> bool {
    clauses.iter().all(|it| it.iter().any(|&(atom, sign)| (valuation >> atom & 1 == 1) == sign))
}

/// A state is the three values of the step before.
fn is_realizable(assumed: &[Clause], promised: &[Clause]) -> bool {
    let mut viable = [true; 8];
    for _ in 0..8 {
        viable = std::array::from_fn(|state| {
            let is_answer = |now: usize| hold(promised, state << 3 | now) && viable[now];
            (0..2)
                .all(|i| !hold(assumed, state << 3 | i) || (0..4).any(|ab| is_answer(ab << 1 | i)))
        });
    }
    viable[0]
}

#[test]
fn random_contracts_agree_with_a_search_through_all_states() {
    let mut counts = [0, 0];
    for seed in 0..80 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut clauses = |count: usize, atoms: &[usize]| -> Vec<Clause> {
            let mut literal = || (atoms[random.usize(..atoms.len())], random.bool());
            (0..count).map(|_| vec![literal(), literal()]).collect()
        };
        let assumed = clauses(seed as usize % 2, &[0, 3, 4, 5]);
        let promised = clauses(2 + seed as usize % 3, &[0, 1, 1, 2, 2, 3, 4, 5]);
        let mut contract = String::new();
        for (word, clauses) in [("assume", &assumed), ("guarantee", &promised)] {
            for clause in clauses {
                let literal = |&(atom, sign): &(usize, bool)| {
                    format!("{}{}", if sign { "" } else { "not " }, ATOMS[atom])
                };
                contract += &format!("{word} {} or {}; ", literal(&clause[0]), literal(&clause[1]));
            }
        }
        let expected = is_realizable(&assumed, &promised);
        let (answer, _) = replayed(&request("(i: bool) returns (a, b: bool)", &contract));
        assert_eq!(
            answer.verdict,
            if expected { Safe } else { Unsafe },
            "{contract}: {:?}",
            answer.properties[0].reason
        );
        counts[usize::from(expected)] += 1;
    }
    assert!(counts.iter().all(|&count| count >= 15), "{counts:?}");
}
