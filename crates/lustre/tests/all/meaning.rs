//! What programs compute, worked out by hand.

use entail_lustre::read;

use crate::{main_of, stimulus};

const LIBRARY: &str = "
    type color = enum { Red, Green }; type point = struct { x, y: int };
    const ORIGIN = point { x = 0; y = SIZE }; SIZE = 1 + 2;
    node Count(step: int) returns (n: int); let n = step + (0 -> pre n); tel
    node Idle(x: int) returns (y: int); let y = condact(false, Count(1), x); tel
    function Swap(a, b: int) returns (c, d: int); let c, d = (b, a); tel
    node Sums(const n: int; a: int^n) returns (s: int^n);
    let s[i] = a[i] + (if i = 0 then 0 else s[i - 1]); tel";

#[test]
fn expressions_have_their_values() {
    let cases = [
        ("int", "0 -> pre y + x", "0 2 -1"),
        ("int", "7 fby x", "7 1 2"),
        ("int", "0 -> 1 -> 2", "0 2 2"),
        ("int", "if b then 1 else 2 -> 3", "2 1 3"),
        ("int", "-x div 2", "0 -1 2"),
        ("int", "(-x) div 2", "-1 -1 1"),
        ("int", "x mod -2 + (-7) mod 3", "3 2 3"),
        ("int", "10 - x - 1 + x + x", "10 11 6"),
        ("int", "floor(real(x) / 2.0) + int 1.5", "1 2 -1"),
        ("real", "real x / 3.0 * 1.5e0", "0.5 1.0 -1.5"),
        ("real", "real(x) / 3.", "1/3 2/3 -1.0"),
        ("bool", "b => false => b", "true true true"),
        ("bool", "not b = b or x > 1 and b", "false true false"),
        ("bool", "Swap(Swap(x, 2)) = (2, 2)", "false true false"),
        ("color", "if b then Green else Red", "Red Green Red"),
        ("int", "ORIGIN{x := x}.x + ORIGIN.y", "4 5 0"),
        ("int", "{x, {b, 0x10}}.%1.%1", "16 16 16"),
        ("int", "[5, 6, 7][x]", "6 7 0"),
        ("int", "(0^SIZE)[x := 9][2]", "0 9 0"),
        ("int", "Sums(SIZE, [x, 10, 100])[2]", "111 112 107"),
        ("int", "if b then Count(1) else 0", "0 2 0"),
        ("int", "condact(b, Count(5), x)", "1 5 5"),
        ("int", "condact(not b, Count(x), 9)", "1 1 -2"),
        ("int", "condact(x < 0, Count(1), x)", "1 1 1"),
        ("int", "condact(false, Count(1), 7 -> 8)", "7 7 7"),
        ("int", "condact(x <> 1, Idle(x), 9)", "9 2 2"),
        ("int", "5 -> condact(false, Count(1), pre x)", "5 0 0"),
    ];
    for (ty, expression, expected) in cases {
        let node = format!(
            "node top(x: int; b: bool) returns (y: {ty}); let y = {expression}; --%MAIN\ntel"
        );
        let run =
            main_of(&[LIBRARY, &node].join("\n")).simulate(&stimulus("x=1 | x=2 b=true | x=-3"));
        assert_eq!(run.unwrap().values[0][2].join(" "), expected, "{expression}");
    }
}

#[test]
fn open_choices_can_be_given() {
    let main = main_of(
        "node top(x: int) returns (a, b, c: int); let a = pre x; b = pre x; c = 7 div x; tel",
    );
    let given = [("pre x #1", "4"), ("pre x #2", "5"), ("7 div 0", "6")];
    let run = main.simulate(&[given.map(|(a, b)| (a.into(), b.into())).into()]).unwrap();
    assert_eq!(run.values[0].concat(), ["0", "4", "5", "6"]);
}

#[test]
fn a_hidden_constant_keeps_a_value_of_its_own() {
    let main = main_of(
        "const K: int; node F() returns (y: int); let y = K; tel
         node top(K: int) returns (y: int); let y = F() - K; tel",
    );
    let run = main.simulate(&stimulus("K=1 global.K=5")).unwrap();
    assert_eq!(run.values[0].concat(), ["1", "4", "5"]);
}

#[test]
fn a_bad_input_is_named() {
    let main = main_of("node top(x: int; r: real) returns (); let tel");
    for (steps, name) in
        [("| x=1.5", "x"), ("| r=1/0", "r"), ("| r=1e999999999", "r"), ("| x=--1", "x")]
    {
        let error = main.simulate(&stimulus(steps)).unwrap_err();
        assert_eq!((error.step, error.input.as_deref()), (1, Some(name)));
    }
}

/// Each main node with its properties, then its assumptions.
fn claims(text: &str) -> String {
    let list = |claims: &[entail_lustre::Claim]| {
        claims
            .iter()
            .map(|c| format!("{} {}", c.kind.name(), c.name))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let mains = read(text).unwrap().mains;
    mains
        .iter()
        .map(|m| format!("{}[{}][{}]", m.name, list(&m.properties), list(&m.assumptions)))
        .collect()
}

#[test]
fn what_is_assumed_and_what_is_proved() {
    let half = "node Half(x: subrange [0, *] of int) returns (y: int);
        (*@contract assume x < 9; guarantee \"less\" y <= x; mode zero (require x = 0; ensure y = 0;); *)
        let assert x <> 4; y = x div 2; tel ";
    assert_eq!(
        claims(half),
        "Half[guarantee less, ensure zero: y = 0, mode-coverage some mode is active, \
         non-vacuity mode zero is reachable]\
         [assert x <> 4, assume assume x < 9, range x in [0, *]]"
    );
    assert_eq!(
        claims(&format!(
            "{half} node top(x: int) returns (y: subrange [0, 1] of int); let y = Half(x); tel"
        )),
        "top[range y in [0, 1], assume Half_1: assume x < 9, guarantee Half_1: less, \
         ensure Half_1: zero: y = 0, range Half_1: x in [0, *]][assert Half_1: x <> 4]"
    );
    let quiet = "node a() returns (ok: bool; n: int); let ok = true; n = 0; tel ";
    assert_eq!(claims(quiet), "a[output ok][]");
    let loud = "node b() returns (); let check true; check true; tel node c() returns (); let assert false; check false; tel";
    assert_eq!(
        claims(&[quiet, loud].concat()),
        "b[property true, property true (2)][]c[property false][assert false]"
    );
}

#[test]
fn a_called_node_guarantees_nothing_once_an_assumption_has_failed() {
    let main = main_of(
        "node Id(x: int) returns (y: int); (*@contract assume x > 0; guarantee y > 5; *) let y = x; tel
         node top(x: int) returns (y: int); let y = Id(x); tel",
    );
    let run = main.simulate(&stimulus("x=1 | x=0 | x=1")).unwrap();
    assert_eq!(run.properties, [[true, false, true], [false, true, true]].map(|it| it.map(Some)));
}

#[test]
fn an_imported_contract_brings_its_subranges() {
    let spec = "type digit = subrange [0, 9] of int;
        contract Spec(a: digit) returns (b: digit^2); let tel ";
    let node = |ty: &str| {
        format!(
            "node N(x: {ty}) returns (y: {ty}^2); (*@contract import Spec(x) returns (y); *)
             let y = x^2; tel "
        )
    };
    assert_eq!(
        claims(&[spec, &node("int")].concat()),
        "N[range Spec.b[0] in [0, 9], range Spec.b[1] in [0, 9]][range Spec.a in [0, 9]]"
    );
    assert!(!claims(&[spec, &node("digit")].concat()).contains("Spec"));
    let caller = "node top(x: int) returns (y: int^2); let y = N(x); tel";
    let run = main_of(&[spec, &node("int"), caller].concat()).simulate(&stimulus("x=9 | x=10"));
    assert_eq!(
        run.unwrap().properties,
        [[true, false], [true, true], [true, true]].map(|it| it.map(Some))
    );
}

#[test]
fn outside_an_array_is_any_value_but_in_jkinds_notation() {
    let read_at_seven = |ty: &str| {
        let main = main_of(&format!(
            "node top(i: int) returns (y: int); var a: {ty}; let a = [1, 2]; y = a[i]; tel"
        ));
        let given = [("i", "7"), ("a[7] #1", "42")].map(|(a, b)| (a.into(), b.into()));
        let run = main.simulate(&[given.into()]).unwrap();
        (run.values[0][1].concat(), run.stimulus[0].len())
    };
    assert_eq!(read_at_seven("int^2"), ("42".into(), 2));
    assert_eq!(read_at_seven("int[2]"), ("0".into(), 1));
}

#[test]
fn a_division_by_zero_has_one_value_for_the_same_operands() {
    let main = main_of("node m(x: int) returns (d: int); let d = x div 0; check true; tel");
    let run = |steps: [(&str, &str); 3]| {
        let step = |(x, quotient): (&str, &str)| {
            [("x".into(), x.into()), (format!("{x} div 0"), quotient.into())].into()
        };
        main.simulate(&steps.map(step)).map(|run| run.values[0][1].join(" "))
    };
    assert_eq!(run([("7", ""), ("8", "2"), ("7", "5")]).unwrap(), "5 2 5");
    let error = run([("7", "1"), ("8", "2"), ("7", "5")]).unwrap_err();
    assert_eq!(error.to_string(), "at step 2, `7 div 0` is 1 at an earlier step");
}
