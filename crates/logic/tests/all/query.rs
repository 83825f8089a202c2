//! A context with its predicates, from two texts or from a logged script.

use entail_logic::{Pool, infix, read_query};

const X: &str = "(declare-const x Int) (declare-const p Bool) ";

/// `expected` is the context, then each predicate after its line.
#[track_caller]
fn check(input: &str, list: Option<&str>, expected: &str) {
    let mut pool = Pool::new();
    let query = read_query(&mut pool, input, list, None).unwrap();
    let predicates = query.predicates.iter();
    let predicates =
        predicates.map(|&(term, line)| format!("; {line}: {}", infix::line(&pool, term)));
    assert_eq!(infix::line(&pool, query.context) + &predicates.collect::<String>(), expected);
}

#[test]
fn a_list_in_either_notation() {
    let script = format!("{X}(define-fun big () Bool (> x 9)) (assert (> x 0))");
    check("x > 0", Some("\u{feff}x < 1\r\n\r\n-x < 2\r\n"), "x > 0; 1: x < 1; 3: -x < 2");
    check("x > 0", Some("(< x 1)\n(assert (< x 2))"), "x > 0; 1: x < 1; 2: x < 2");
    check(&script, Some("big\n(< x 1)"), "x > 0; 1: x > 9; 2: x < 1");
    check(&script, Some("x < 1\np"), "x > 0; 1: x < 1; 2: p");
    check(&script, Some(" \n"), "x > 0");
    check("x > 0", None, "x > 0");
}

#[test]
fn the_context_of_a_log_is_what_all_checks_share() {
    let log = |commands: &str, expected| check(&format!("{X}{commands}"), None, expected);
    let block = "\n(push 1) (assert (< x 1)) (check-sat) (pop 1)";
    log(&format!("(assert (> x 0)){block}"), "x > 0; 2: x < 1");
    log(&format!("(push) (assert (> x 0)) (check-sat){block}"), "x > 0; 1: true; 2: x < 1");
    log(&format!("{block} (assert p){block} (assert false)"), "true; 2: x < 1; 3: p && x < 1");
    log("(assert (> x 0))\n(check-sat-assuming (p (< x 1)))", "x > 0; 2: p && x < 1");
    log("(push) (assert p) (check-sat) (pop)\n(check-sat)", "true; 1: p; 2: true");
}

#[test]
fn a_bad_predicate_is_named_by_its_line() {
    let place = |input: &str, list| {
        let (text, error) = read_query(&mut Pool::new(), input, list, None).map(drop).unwrap_err();
        (text, error.line)
    };
    assert_eq!(place("x > 0", Some("x > 1\nx + 1")), (1, 2));
    assert_eq!(place("x > 0", Some("x > 1\nx > 2\nx ) 3")), (1, 3));
    assert_eq!(place(X, Some("(> x 1)\n(+ x 1)")), (1, 2));
    assert_eq!(place(&format!("{X}(define-fun big () Bool p)"), Some("x > 1\nbig")), (1, 2));
    assert_eq!(place("x > 0", Some("x > 1\nx >\nx < 3")), (1, 2));
    assert_eq!(place("x > 0", Some("x > 1\n&& x < 3")), (1, 2));
    assert_eq!(place("x > 0", Some("(x > 1 ||\nx < 3)")), (1, 1));
    assert_eq!(place("x > 0", Some("y: int; x > y\nx > 1; x < 3")), (1, 2));
    assert_eq!(place("x >", Some("x > 1")), (0, 1));
    assert_eq!(place(" ", None), (0, 1));
}
