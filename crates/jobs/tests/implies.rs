//! The `implies` job.

mod common;

use common::{HARD, check_implies as check, directions, implication};
use entail_api::ImpliesVerdict::{Fails, Holds, Unknown};

#[test]
fn implications_in_each_theory() {
    check("x >= 3 || x >= 5", "x >= 3", [Holds, Holds]);
    check("p", "q", [Fails, Fails]);
    check("b: bv8; b + 1 > b", "b != 127", [Holds, Holds]);
    check("x == y", "f(x) == f(y)", [Holds, Fails]);
    check("a == c[i := 1]", "a[i] == 1", [Holds, Fails]);
    check("u, v: Node; next(u) != next(v)", "u != v", [Holds, Fails]);
    check("z: float32; fp.eq(z, z)", "!fp.isNaN(z)", [Holds, Holds]);
}

#[test]
fn implications_with_datatypes_strings_and_sequences() {
    check(r#"role == "admin""#, "str.len(role) == 5", [Holds, Fails]);
    check(r#"str.in_re(w, re.plus(str.to_re("ab")))"#, "str.len(w) > 1", [Holds, Fails]);
    check("s: seq[int]; seq.len(s) == 0", "seq.nth(s, 0) == 0", [Fails, Fails]);
    let list =
        "(declare-datatype List ((nil) (cons (head Int) (tail List)))) (declare-const l List)";
    check(
        &format!("{list} (assert (= l (cons 1 nil)))"),
        "is_cons(l) && head(l) > 0",
        [Holds, Fails],
    );
    check(&format!("{list} (assert (= l nil))"), "head(l) == 0", [Fails, Fails]);
}

#[test]
fn implications_with_quantifiers() {
    check("forall i. f(i) > 0", "f(3) > 0", [Holds, Fails]);
    check("exists k. x == 2 * k", "x % 2 == 0", [Holds, Holds]);
    check("forall i. a[i] == 0", "a[x] == a[y]", [Holds, Fails]);
    check("forall x. exists y. y > x", "x > 0", [Fails, Holds]);
}

#[test]
fn implications_with_division_by_zero_and_irrational_numbers() {
    check("y == 0", "x div y == 0", [Fails, Fails]);
    check("x == y", "x div 0 == y div 0", [Holds, Fails]);
    check("b: bv8; c == 0", "b /_u c == 255", [Holds, Fails]);
    check("r: real; r * r == 2", "r > 1", [Fails, Fails]);
}

#[test]
fn a_countermodel_gives_each_name_its_value() {
    let answer = directions(implication("`a b` >= -4 && !p", "`a b` > -4"));
    let expected = [("a b", "(- 4)"), ("p", "false")].map(|(k, v)| (k.into(), v.into()));
    assert_eq!(answer.forward.model, Some(expected.into()));
}

#[test]
fn a_direction_that_is_too_hard_is_unknown_with_its_reason() {
    let mut request = implication(HARD, "false");
    request.timeout = Some(2.0);
    let answer = directions(request);
    assert_eq!((answer.forward.verdict, answer.backward.verdict), (Unknown, Holds));
    assert!(answer.forward.reason.unwrap().contains("time limit"));
}
