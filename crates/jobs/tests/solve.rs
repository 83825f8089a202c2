//! The `solve` job.

mod common;
#[path = "solve/cvc5.rs"]
mod cvc5;

use std::io::Write;
use std::process::{Command, Stdio};

use common::{HARD, failure, report};
use entail_api::{Answer, Evidence, FailureKind, Job, Request, Satisfiability, SolveAnswer};

const XY: &str = "(declare-const x Int) (declare-const y Int)\n";

fn request(script: &str) -> Request {
    Request::new(Job::Solve, script)
}

#[track_caller]
fn answer(request: Request) -> SolveAnswer {
    match report(request).answer {
        Answer::Solve(answer) => answer,
        other => panic!("{other:?}"),
    }
}

/// Spacing in the output does not count.
#[track_caller]
fn check(script: &str, expected: &str) {
    let answer = answer(request(script));
    assert_eq!(answer.output.split_whitespace().collect::<Vec<_>>().join(" "), expected);
    let printed = answer.output.lines().filter(|line| ["sat", "unsat", "unknown"].contains(line));
    assert!(printed.eq(answer.answers.iter().map(|answer| answer.name())), "{answer:?}");
}

#[track_caller]
fn check_xy(script: &str, expected: &str) {
    check(&format!("{XY}{script}"), expected);
}

#[test]
fn scopes() {
    check_xy(
        "(assert (> x 0)) (push 2) (assert (< x 0)) (check-sat) (pop 2) (check-sat)",
        "unsat sat",
    );
    check_xy("(assert false) (reset) (declare-const x Bool) (assert x) (check-sat)", "sat");
    check_xy(
        "(push) (reset-assertions) (assert (> x 0)) (pop) (assert (< x 0)) (check-sat)",
        "sat",
    );
    check_xy("(check-sat-assuming ((> x y) (> y x))) (check-sat) (exit) (check-sat)", "unsat sat");
    check(
        "(push) (declare-const v Int) (pop) (declare-const v Bool) (assert v) (check-sat)",
        "sat",
    );
    check(
        "(set-option :global-declarations true) (push 2) (declare-const p Bool) (assert (not p))
           (pop) (pop) (assert p) (check-sat) (assert (not p)) (check-sat)",
        "sat unsat",
    );
}

#[test]
fn models_values_and_cores() {
    check(
        "(declare-const x Int) (assert (= (* 2 x) 6)) (check-sat) (get-model)",
        "sat ( (define-fun x () Int 3) )",
    );
    check_xy(
        "(assert (= x (- y) 2)) (check-sat) (get-value (x (+ y 1))) (eval (* x y))",
        "sat ((x 2) ((+ y 1) (- 1))) (- 4)",
    );
    check("(set-option :produce-unsat-cores true) (declare-const p Bool) (declare-const q Bool)
           (assert (! q :named a)) (assert (! (and p (not p)) :named b)) (check-sat) (get-unsat-core)",
        "unsat (b)");
    check("(set-option :produce-assertions true) (assert (> 2  1)) (get-assertions)", "((> 2 1))");
}

#[test]
fn theories_that_only_z3_reads() {
    check(
        "(declare-datatype Stack ((empty) (on (top Int) (below Stack)))) (declare-const s Stack)
           (assert (= (on 1 empty) s)) (check-sat) (eval (top s))
           (assert (= s (below s))) (check-sat)",
        "sat 1 unsat",
    );
    check(
        r#"(declare-const s String) (assert (= (str.++ s "(;") "a""(;")) (check-sat) (eval s)"#,
        r#"sat "a""""#,
    );
    check(
        "(define-fun-rec sum ((n Int)) Int (ite (<= n 0) 0 (+ n (sum (- n 1)))))
           (assert (= (sum 4) 10)) (check-sat)",
        "sat",
    );
}

#[test]
fn optimisation() {
    check_xy(
        "(assert (< x 7)) (maximize x) (check-sat) (get-objectives)",
        "sat (objectives (x 6) )",
    );
    check_xy(
        "(assert-soft (= x 1) :weight 1) (assert-soft (= x 2) :weight 5) (check-sat) (eval x)",
        "sat 2",
    );
    check_xy(
        "(set-option :opt.priority pareto) (assert (<= 0 x 1)) (assert (= (+ x y) 1))
              (maximize x) (maximize y) (check-sat) (check-sat) (check-sat)",
        "sat sat unsat",
    );
}

#[test]
fn rewriting_and_printing() {
    check_xy("(simplify (+ x 0 x))", "(* 2 x)");
    check_xy(
        "(assert (and (> x 0) true)) (apply simplify)",
        "(goals (goal (not (<= x 0)) :precision precise :depth 1) )",
    );
    check("(echo \"(error \"\"none\"\")\") (echo \"é\")", "(error \"none\") é");
    check("(set-option :print-success true) (set-info :a b) (check-sat)", "success success sat");
    check("(set-info :status unsat) (check-sat)", "sat");
}

#[test]
fn options_get_the_responses_of_the_z3_program() {
    let script = r#"(get-option :global-declarations) (set-option :print-success true)
        (set-option :global-declarations true) (get-option :global-declarations)
        (get-option :global-decls) (set-option :produce-assertions true)
        (get-option :produce-assertions) (set-option :smt.qi.profile true)
        (set-option :regular-output-channel "stdout") (get-option :regular-output-channel)
        (get-option :diagnostic-output-channel) (set-option :verbosity 0) (set-option :trace false)
        (declare-const x Int) (push) (assert (! (> x 0) :named positive)) (pop)
        (assert (not positive)) (check-sat) (assert (= x 1)) (check-sat) (exit)"#;
    let mut z3 = Command::new(env!("ENTAIL_TEST_Z3"));
    let mut z3 = z3.arg("-in").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    z3.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
    let expected = String::from_utf8(z3.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(answer(request(script)).output, expected);
    assert!(report(request(script)).warnings.is_empty());
}

#[test]
fn under_print_success_an_ignored_command_has_a_response_too() {
    let ignored = "(set-option :incremental true) (set-option :tlimit 5) (set-logic NONE)
        (set-option :smt.mbqi 7) (exit)";
    check(ignored, "");
    let output = answer(request(&format!("(set-option :print-success true) {ignored}"))).output;
    let responses: Vec<_> = output.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(
        responses,
        ["success", "success", "unsupported", "unsupported", "(error", "success"]
    );
}

#[test]
fn an_option_ends_with_its_script() {
    check("(set-option :pp.decimal true) (simplify (/ 1.0 4.0))", "0.25");
    check("(simplify (/ 1.0 4.0))", "(/ 1.0 4.0)");
}

#[test]
fn each_answer_names_its_evidence() {
    let script = "(assert (= x 4 (+ y 1))) (check-sat)\r\n\r\n(check-sat-assuming ((> y x)))
        (assert ((_ at-most 1) (> x 0) (> y 9))) (check-sat)
        (declare-fun f (Int) Int) (assert (forall ((i Int)) (>= (f i) i))) (check-sat)";
    let checks = answer(request(&format!("{XY}{script}"))).checks;
    let found: Vec<_> = checks.iter().map(|check| (check.line, check.evidence)).collect();
    use Evidence::*;
    assert_eq!(found[..3], [(2, Evaluated), (4, SolvedTwice), (5, SolverEvaluated)]);
    assert!(matches!(found[3], (6, SolverEvaluated | SolvedTwice)), "{checks:?}");
    let values = [("x", "4"), ("y", "3")].map(|(name, value)| (name.into(), value.into()));
    assert_eq!(checks[0].model, Some(values.into()));
}

#[track_caller]
fn check_withheld(script: &str, objection: &str) {
    let answer = answer(request(&format!("{script} (get-model)")));
    assert_eq!(answer.answers, [Satisfiability::Unknown]);
    assert!(answer.checks[0].reason.as_ref().unwrap().contains(objection), "{answer:?}");
    assert_eq!(answer.output, "unknown\n(error \"the last answer did not pass its check\")\n");
}

#[test]
fn an_answer_that_its_check_contradicts_is_withheld() {
    // Without extensionality, Z3 takes these equal arrays to differ.
    let wrong = "(declare-const a (Array Int Int)) (declare-const b (Array Int Int))
        (assert (and (distinct a b) (= (store a 0 1) (store b 0 1)) (= (select a 0) (select b 0))))
        (check-sat-using (using-params smt :array.extensional false))";
    check_withheld(wrong, "makes an assertion false");
    check_withheld(&format!("(declare-const s (Set Int)) {wrong}"), "makes an assertion false");
    check_withheld(&format!("(set-option :model false) {wrong}"), "a fresh cvc5 said unsat");
}

#[test]
fn a_failed_query_is_printed_and_the_script_goes_on() {
    check_xy(
        "(check-sat) (eval (+ x z)) (check-sat)",
        "sat (error \"line 2 column 24: unknown constant z\") sat",
    );
}

#[track_caller]
fn check_error(script: &str, place: (usize, usize), words: &str) {
    let error = failure(request(&format!("{XY}{script}")));
    assert_eq!(error.kind, FailureKind::Input);
    assert_eq!(error.line.zip(error.column), Some(place), "{error:?}");
    assert!(error.message.contains(words) && !error.message.contains('\n'), "{error:?}");
}

#[test]
fn a_failed_statement_ends_the_run() {
    check_error("(check-sat)\n  (assert (> x z))", (3, 16), "`z` is not declared");
    check_error("(declare-const é (Set Int))\n(assert (= é\n   z))", (4, 4), "unknown constant z");
    check_error("(pop 1)", (2, 1), "more levels");
    check_error("(check-sat-using (then smt nothing))", (2, 28), "nothing");
    check_error("(check-sat) (include \"a\")", (2, 14), "`include` is refused");
    check_error("(set-option :trace true)", (2, 13), "`:trace` is refused");
    check_error("x > 0", (2, 1), "expected a command");
}

/// Each warning's line, and words in it.
#[track_caller]
fn check_warnings(script: &str, expected: &[(usize, &str)]) {
    let warnings = report(request(&format!("{XY}{script}"))).warnings;
    assert_eq!(warnings.len(), expected.len(), "{script}: {warnings:?}");
    for (warning, &(line, words)) in warnings.iter().zip(expected) {
        assert!(warning.line == line && warning.message.contains(words), "{warning:?}");
    }
}

#[test]
fn what_is_ignored_or_fails_is_warned_of() {
    assert!(report(request("; nothing")).warnings[0].message.contains("no commands"));
    check_warnings("(set-option :incremental true) (check-sat) (get-model)", &[]);
    check_warnings(
        "(set-option :tlimit 5)\n(set-option :smt.qi.none 1)\n(set-logic NONE)\n(eval z)",
        &[(2, ":tlimit"), (3, "qi.none"), (4, "NONE"), (5, "`eval` failed")],
    );
}

#[test]
fn a_rewriting_that_changes_the_meaning_is_warned_of() {
    let faithful =
        "(assert (! (or (> x 1) (< y 0)) :named n)) (apply simplify) (apply split-clause)
        (push) (declare-const z Int) (assert (< z x)) (apply skip) (pop) (apply skip)
        (simplify (+ x 0 x)) (simplify (* (+ x y) (+ x y)) :som true)";
    check_warnings(faithful, &[]);
    check_warnings("(assert (= x (+ y 1)))\n(apply solve-eqs)", &[(3, "not equivalent")]);
    let bits =
        "(declare-const b (_ BitVec 2)) (assert (bvult b #b10)) (apply (then simplify bit-blast))";
    check_warnings(bits, &[(2, "new symbol")]);
    check_warnings(
        "(set-option :pp.decimal true) (simplify (/ 1.0 3.0))",
        &[(2, "could not be decided")],
    );
}

#[test]
fn a_script_may_declare_what_only_z3_has_taken() {
    check(
        "(declare-datatypes ((List 1)) ((par (T) ((nil) (cons (head T) (tail (List T)))))))
         (declare-const l (List Int)) (assert (= l (cons 1 (as nil (List Int))))) (check-sat)
         (get-model) (assert ((_ is nil) l)) (check-sat)",
        "sat ( (define-fun l () (List Int) (cons 1 nil)) ) unsat",
    );
    check(
        "(push) (declare-sort Set 0) (declare-const a Set) (pop)
         (declare-const a (Set Int)) (assert (select a 1)) (check-sat)",
        "sat",
    );
    check("(declare-datatype T ((union) (leaf))) (assert (is-union leaf)) (check-sat)", "unsat");
    // Z3's own sine never reaches 7.
    check("(declare-fun sin (Int) Int) (assert (= (sin 1) 7)) (check-sat) (eval (sin 1))", "sat 7");
    check("(define-fun rem ((a Int) (b Int)) Int 9) (simplify (rem 1 2))", "9");
}

#[test]
fn answers_before_the_time_limit_stand() {
    let mut request = request(&format!("(check-sat) {HARD} (check-sat) (get-model) (check-sat)"));
    request.timeout = Some(1.5);
    let answer = answer(request);
    assert_eq!(answer.output, "sat\nunknown\nunknown\n");
    assert_eq!(answer.checks[1].reason.as_deref(), Some("the time limit was reached"));
}

#[test]
fn output_is_capped() {
    let line = format!("(define-const s String \"{}\")", "a".repeat(100_000));
    let error = failure(request(&(line + &"(simplify s)".repeat(50))));
    assert_eq!(error.kind, FailureKind::Limit);
}

#[test]
fn reset_forgets_recursive_definitions_and_keeps_options() {
    let defined = |base: u8| {
        format!(
            "(define-fun-rec f ((n Int)) Int (ite (<= n 0) {base} (f (- n 1))))
            (assert (! (= (f 2) 1) :named a)) (check-sat)"
        )
    };
    let (zero, one) = (defined(0), defined(1));
    let option = "(set-option :produce-unsat-cores true)";
    check(
        &format!("{option} {one} (reset) {zero} (get-unsat-core) (reset) {one}"),
        "sat unsat (a) sat",
    );
}

#[test]
fn no_option_makes_strings_lose_their_meaning() {
    check(
        r#"(set-option :smt.string_solver none) (declare-const s String) (declare-const t String)
           (assert (= (str.++ s "a") (str.++ t "b" s))) (assert (str.in_re s (re.+ (str.to_re "c"))))
           (check-sat)"#,
        "unsat",
    );
}

#[test]
fn a_warning_before_the_answer_does_not_hide_it() {
    let script =
        "(set-option :smt.case_split 3) (set-option :smt.relevancy 0) (declare-const p Int)
        (assert (> p 0)) (check-sat-using smt) (assert (< (* p p) p)) (check-sat-using smt)";
    check(script, "sat unsat");
    assert_eq!(answer(request(script)).checks[1].evidence, Evidence::SolvedTwice);
}

#[test]
fn unsat_is_checked_unless_it_ends_a_list_of_optima() {
    let evidence =
        |script: &str| answer(request(&format!("{XY}{script}"))).checks.pop().unwrap().evidence;
    let (pareto, none) = ("(set-option :opt.priority pareto)", "(assert (< x x)) (check-sat)");
    assert_eq!(
        evidence(&format!("{pareto} (maximize x) (maximize y) {none}")),
        Evidence::Unchecked
    );
    for before in [pareto.into(), format!("{pareto} (set-option :opt.priority lex) (maximize x)")] {
        assert_eq!(evidence(&format!("{before} {none}")), Evidence::SolvedTwice, "{before}");
    }
}

#[test]
fn a_recursive_function_is_not_declared_again() {
    let again = "\n(declare-fun f (Int) Int) (assert (= (f 2) 7)) (check-sat)";
    for defined in
        ["(define-fun-rec f ((n Int)) Int 0)", "(define-funs-rec ((|f| ((n Int)) Int)) (0))"]
    {
        check_error(&format!("{defined} (reset-assertions) {again}"), (3, 14), "already");
        check(&format!("(push) {defined} (pop) {again}"), "sat");
    }
}
