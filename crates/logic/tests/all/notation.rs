//! Telling SMT-LIB from infix.

use entail_logic::Notation;

#[track_caller]
fn check(texts: &[&str], expected: Notation) {
    for text in texts {
        assert_eq!(Notation::of(text), expected, "{text}");
    }
}

#[test]
fn smtlib() {
    let scripts = ["(check-sat)", "(assert true)", "\u{feff}; é\r\n( ; why\nassert p)", "(exit)"];
    check(&scripts, Notation::SmtLib);
    check(&["(declare-fun | x| () Int)", "(declare-fun || () Int)"], Notation::SmtLib);
    let terms = ["(> x 0)", "(not (> x 0))", "(f x)", "((_ divisible 2) x)", "|a b|", "(- x 1)"];
    check(&terms, Notation::SmtLib);
    check(&["(let ((a p)) a)", "(forall ((x Int)) p)", "(if p q then_)"], Notation::SmtLib);
    let broken = ["(assert (> x", "(asert p)", "(and p", "(not (> x 0)"];
    check(&broken, Notation::SmtLib);
}

#[test]
fn infix() {
    check(&["", "p", "x > 0", "// (assert p)\np", "; (assert p)\np"], Notation::Infix);
    check(
        &["(x > 0)", "(x>0) && p", "((p))", "(p and q)", "(f(x) > 0)", "(x mod 2 = 0)"],
        Notation::Infix,
    );
    check(&["(not p) || q", "(not p)", "(- x) > 0", "(!p)", "(abs(x) > 0)"], Notation::Infix);
    check(
        &["(forall x: int. x > 0)", "(if p then q else r)", "(let a = 1 in a > 0)"],
        Notation::Infix,
    );
    check(&["(query && p)", "(push == 1)", "(push | a | b)", "(push || p) &&"], Notation::Infix);
    let broken = ["(x > ", "(not p) || q &&", "(x + 1 > 0"];
    check(&broken, Notation::Infix);
}
