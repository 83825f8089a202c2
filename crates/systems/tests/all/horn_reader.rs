//! Texts as the clauses that they state, or as the reason why they state none.

use entail_logic::{Pool, infix};
use entail_systems::{Application, Clause, read_horn};

const DECLARED: &str =
    "(declare-fun p (Int) Bool) (declare-fun q (Int) Bool) (declare-const e Bool)\n";

fn clauses(text: &str) -> Vec<String> {
    let mut pool = Pool::new();
    let system = read_horn(&mut pool, text).unwrap().system;
    let applied = |it: &Application| {
        let arguments: Vec<String> = it.arguments.iter().map(|&a| infix::line(&pool, a)).collect();
        format!("{}({})", system.predicates[it.predicate].name, arguments.join(", "))
    };
    let clause = |it: &Clause| {
        let body: String = it.body.iter().map(|premise| applied(premise) + ", ").collect();
        let head = it.head.as_ref().map_or("false".into(), applied);
        format!("{body}{} -> {head}", infix::line(&pool, it.constraint))
    };
    system.clauses.iter().map(clause).collect()
}

fn asserting(formula: &str) -> String {
    format!("{DECLARED}(assert (forall ((x Int)) {formula}))")
}

#[test]
fn loose_forms_become_clauses() {
    let table: &[(&str, &[&str])] = &[
        ("(or (not (p x)) (q x))", &["p(x), true -> q(x)"]),
        ("(not (and (p x) (> x 0) (not e)))", &["p(x), x > 0 -> e()"]),
        ("(=> (exists ((y Int)) (and (p y) (< y x))) (q x))", &["p(y), y < x -> q(x)"]),
        ("(=> (or (p x) e) (q x))", &["p(x), true -> q(x)", "e(), true -> q(x)"]),
        ("(=> e (and (p x) (q x)))", &["e(), true -> p(x)", "e(), true -> q(x)"]),
        ("(let ((a (p x))) (=> a (=> (q x) false)))", &["p(x), q(x), true -> false"]),
        ("(= (p x) (q x))", &["p(x), true -> q(x)", "q(x), true -> p(x)"]),
    ];
    for (formula, expected) in table {
        assert_eq!(clauses(&asserting(formula)), *expected, "{formula}");
    }
}

#[test]
fn each_use_of_a_definition_has_its_own_variables() {
    let text = format!(
        "{DECLARED}(define-fun above ((n Int)) Bool (exists ((y Int)) (and (p y) (> y n))))
         (assert (not (and (above 0) (above 5))))"
    );
    let source = read_horn(&mut Pool::new(), &text).unwrap();
    let [first, second] = &source.system.clauses[0].body[..] else { panic!("{source:?}") };
    assert_ne!(first.arguments, second.arguments);
    assert_eq!([first, second].map(|it| source.names[&it.arguments[0]].as_str()), ["y", "y"]);
}

#[test]
fn a_query_is_what_must_not_be_derived() {
    let rules = "(declare-rel p (Int)) (declare-var n Int) (rule (=> (> n 0) (p n)) positive)";
    assert_eq!(clauses(&format!("{rules} (query p)")), ["n > 0 -> p(n)", "p(x1), true -> false"]);
    let text = format!("{rules} (query (and (p n) (< n 0)) :print-certificate true)");
    assert_eq!(clauses(&text)[1], "p(n), n < 0 -> false");
}

#[test]
fn what_is_not_horn_is_named_at_its_place() {
    let wide: String = (0..20).map(|n| format!("(or (p {n}) (q {n}))")).collect();
    let table = [
        (asserting("(or (p x) (q x))"), "two heads, `p` and `q`"),
        (asserting("(=> (not (p x)) e)"), "two heads, `p` and `e`"),
        (asserting("(exists ((y Int)) (p y))"), "`p` stands under"),
        (asserting("(q (ite (p x) 1 0))"), "`p` is applied inside an argument of `q`"),
        (asserting("(> (ite (p x) 1 0) x)"), "`p` is applied inside a term"),
        (asserting(&format!("(=> (and {wide}) e)")), "more than 10000 clauses"),
        (format!("(declare-const n Int) {}", asserting("(p n)")), "`n` is an unknown constant"),
        (format!("{DECLARED}(rule (p 0))"), "no query"),
        (format!("{DECLARED}(assert (p 0)) (query p)"), "`assert` beside `query`"),
        (format!("{DECLARED}(push)"), "`push` among Horn clauses"),
        (format!("{DECLARED}(assert e) (check-sat) (assert (not e))"), "a second problem"),
        (format!("{DECLARED}(check-sat-assuming (e)) (check-sat)"), "a second problem"),
    ];
    for (text, expected) in table {
        let error = read_horn(&mut Pool::new(), &text).unwrap_err();
        assert!(error.message.contains(expected) && error.line == 2, "{error}");
    }
}

#[test]
fn messy_text_reads_as_clean_text() {
    let clean = include_str!("../../../../examples/verify/there-and-back.smt2");
    let pasted = format!("\u{feff}; café\n{clean}").replace('\n', "\r\n").replace(' ', "\u{a0}");
    assert_eq!(clauses(&pasted), clauses(clean));
    assert_eq!(clauses(&clean.replace(' ', "\t")), clauses(clean));
}
