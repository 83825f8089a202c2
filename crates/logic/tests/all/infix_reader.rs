//! What the infix reader takes, and what it says of the rest.

use entail_logic::{Pool, infix, read_formula};

use crate::common::{check_error, meaning};

#[track_caller]
fn check(input: &str, expected: &str) {
    assert_eq!(meaning(input), expected, "{input}");
}

#[test]
fn operators_bind_as_in_mathematics() {
    check("x >= 3 || x >= 5", "(or (>= x 3) (>= x 5))");
    check("¬p ∧ q ∨ r → s ↔ t", "(= (=> (or (and (not p) q) r) s) t)");
    check("p -> q -> r", "(=> p (=> q r))");
    check("not x = 1 and True", "(and (not (= x 1)) true)");
    check("0 ≤ x < 5", "(and (<= 0 x) (< x 5))");
    check("a - b - c + 2*d == -e^2", "(= (+ (- (- a b) c) (* 2 d)) (- (* e e)))");
    check("x div 2 != x % 2", "(distinct (div x 2) (mod x 2))");
    check("(p ? 1 : 2) == if q then x else 3", "(= (ite p 1 2) (ite q x 3))");
    check(
        "∀x, y: real. ∃p. p && x < y",
        "(forall ((x Real) (y Real)) (exists ((p Bool)) (and p (< x y))))",
    );
}

#[test]
fn statements_are_conjoined() {
    check("x > 0\n!p; q // and so on", "(and (> x 0) (not p) q)");
    check("x > 0\n  && p", "(and (> x 0) p)");
    check("let s = x + 1\ns > 0", "(> (+ x 1) 0)");
    check("let a = 1, b = a + x in b > a", "(> (+ 1 x) 1)");
    check("let x = 1 in x > 0\nx > 0", "(and (> 1 0) (> x 0))");
}

#[test]
fn bit_vectors_arrays_and_floats() {
    check("b: bv8; b & 0x0f == 1", "(= (bvand b #x0f) #x01)");
    check("bv8 b; b < -1 && b <_u 200", "(and (bvslt b #xff) (bvult b #xc8))");
    check(
        "b: bv8; b[3:0] ++ 1bv4 == b >> 1",
        "(= (concat ((_ extract 3 0) b) #x1) (bvashr b #x01))",
    );
    check("a[i := 1][j] == f(j)", "(= (select (store a i 1) j) (f j))");
    check("z: float16; fp.lt(z, float16(-1.5))", "(fp.lt z (fp #b1 #b01111 (_ bv512 10)))");
    check("float32(1e-50) != float32(-inf)", "(distinct (_ +zero 8 24) (_ -oo 8 24))");
}

#[track_caller]
fn check_assumed(input: &str, expected: &str) {
    let mut pool = Pool::new();
    let formula = read_formula(&mut pool, input).expect(input);
    assert_eq!(infix::declarations(&pool, &formula.assumed).join(", "), expected, "{input}");
}

#[test]
fn sorts_are_inferred() {
    check_assumed("p -> x > y", "p: bool, x: int, y: int");
    check_assumed("x > y && y < 0.5", "x: real, y: real");
    check_assumed("x / 2 > 1", "x: real");
    check_assumed("x & 1 == y", "x: bv32, y: bv32");
    check_assumed("b: bv8; y == zero_extend[8](b) && w == b ++ y", "y: bv16, w: bv24");
    check_assumed("b: bv8; n == bv2nat(b)", "n: int");
    check_assumed("ite(p, x, 0.5) > 0", "p: bool, x: real");
    check_assumed("a[i] && f(i, a) > 0", "a: [int]bool, i: int, f: (int, [int]bool) -> int");
    check_assumed("a ++ b == \"x\" && str.len(c) > n", "a: string, b: string, c: string, n: int");
    check_assumed("e: Node; next(e) == e", "next: (Node) -> Node");
    check_assumed("main::x@2 > `a b` + x'", "main::x@2: int, `a b`: int, x': int");
}

#[test]
fn errors_are_placed() {
    check_error("x >«»", "the text ends");
    check_error("p &&\n  «(»x > 0", "never closed");
    check_error("x > 0 «y»", "expected an operator");
    check_error("x: int; x > 0 && «x»", "`&&` expects Bool");
    check_error("«x + 1»", "expected a formula");
    check_error("x: «integer»", "unknown sort");
    check_error("x: int; «x»: real", "declared before");
    check_error("«2x» > 0", "2*x");
    check_error("float32(«one») == z", "expected a float");
    check_error("str.in_re(w, «r»)", "an unknown regular expression");
    check_error("w == «\"»a", "not closed");
    check_error("w == \"«\\»d\"", "escape is not known");
    check_error("«»// nothing", "no formula");
}

#[test]
fn what_could_be_misread_is_refused() {
    check_error("x: int; «x / 2» == 1", "could round");
    check_error("x: int; «7 / x» == 3", "could round");
    check_error("b: bv8; b < «200»", "write `<_u`");
    check_error("b: bv8; b == «256»", "does not fit in 8 bits");
    check_error("b: bv8; «b ^ b» == 0", "exclusive or");
    check_error("x«²» >= 0", "x^2");
    check_error("x > y\n«-»x < 0", "could continue");
    check_error("«x + 1 <-> y»", "joins formulas");
    check_error("«`true`»", "built in");
}

#[test]
fn a_dot_after_a_string_is_no_method() {
    crate::common::check_warning("s == \"ab\" && «s.length» == 3", "nothing to do with `s`");
    assert!(crate::common::warnings("p > 0 && p.length == 3").is_empty());
}
