//! What the SMT-LIB reader takes, and what it says of the rest.

use entail_logic::{Pool, check_script, read_formulas, smtlib};

use crate::common::{self, DECLARATIONS, meaning};

#[track_caller]
fn check(input: &str, expected: &str) {
    assert_eq!(meaning(&format!("{DECLARATIONS}{input}")), expected);
}

#[track_caller]
fn check_error(marked: &str, words: &str) {
    common::check_error(&format!("{DECLARATIONS}{marked}"), words);
}

#[test]
fn binders_and_definitions() {
    check("(assert (let ((x y) (y x)) (< x y)))", "(< y x)");
    check("(assert (and (let ((p q)) (not p)) p))", "(and (not q) p)");
    check(
        "(define-fun g ((y Int)) Int (+ x y)) (assert (forall ((x Int)) (> (g x) y)))",
        "(forall ((x_1 Int)) (> (+ x x_1) y))",
    );
    check(
        "(define-fun g ((a Int)) Bool (exists ((i Int)) (> i a))) (forall ((i Int)) (g i))",
        "(forall ((i Int)) (exists ((i_1 Int)) (> i_1 i)))",
    );
    check(
        "(define-fun g ((a Int)) Int (abs a)) (forall ((abs Int)) (> (g abs) 0))",
        "(forall ((abs_1 Int)) (> (abs abs_1) 0))",
    );
    check("(assert (! (> x 0) :named n)) (assert (or n p))", "(and (> x 0) (or (> x 0) p))");
    check("(define-sort Row (E) (Array Int E)) (declare-const n (Row Int)) (= m n)", "(= m n)");
}

#[test]
fn chains_and_numbers() {
    check("(< 0 x y)", "(< 0 x y)");
    check("(=> p q p)", "(=> p (=> q p))");
    check("(= (- x y 1) -2)", "(= (- (- x y) 1) (- 2))");
    check("(< x r 1)", "(< (to_real x) r 1.0)");
    check(
        "(set-logic QF_LRA) (define-fun a () Real 0) (< (ite p a 1) 2)",
        "(< (ite p 0.0 1.0) 2.0)",
    );
    check("(set-logic QF_NRAT) (< 1 2)", "(< 1.0 2.0)");
    check("(declare-const abs Int) (> (abs abs) 0)", "(> (abs abs) 0)");
    check("(or |true| |p|)", "(or true p)");
}

#[test]
fn mathsat_dialect() {
    check(
        "(set-info :source |printed by a \\ tool|) (define-fun .def_9 () Bool (<= x y))
           (assert (let ((.def_10 (not .def_9)))(let ((.def_11 (or p .def_10)))\n.def_11)))",
        "(or p (not (<= x y)))",
    );
    check(
        "(declare-fun |main::i@2| () (_ BitVec 8)) (= |main::i@2| (_ bv255 8))",
        "(= |main::i@2| #xff)",
    );
    check("((_ divisible 3) x)", "(= (mod x 3) 0)");
    check("(= ((_ extract 7 0) (fp.as_ieee_bv z)) b)", "(= ((_ extract 7 0) (fp.to_ieee_bv z)) b)");
    check("(= z ((_ to_fp 8 24) roundTowardZero b))", "(= z ((_ to_fp 8 24) RTZ b))");
    check("(assert (! p :interpolation-group g))", "p");
}

#[test]
fn z3_dialect() {
    check(
        "(assert (let (($x5 (and p)) (?x7 (bvsdiv_i b c))) (iff $x5 (= ?x7 b))))",
        "(= p (= (bvsdiv b c) b))",
    );
    check("(implies (or) (if p q (and)))", "(=> false (ite p q true))");
    check("(= ((_ int2bv 8) (bv2int b)) c)", "(= ((_ int_to_bv 8) (ubv_to_int b)) c)");
    check(
        "(forall ((k!0 Int)) (! (> (f k!0) 0) :pattern ((f k!0)) :qid k!1 :weight 2))",
        "(forall ((k!0 Int)) (! (> (f k!0) 0) :pattern ((f k!0))))",
    );
}

#[test]
fn a_script_states_one_formula() {
    check("(assert p) (check-sat) (get-model) (exit) (assert q)", "p");
    check("(check-sat)", "true");
    check("(assert p) (push 1) (assert q) (check-sat) (pop 1)", "(and p q)");
    check("(push 1) (assert p) (pop 1) (assert q) (check-sat)", "q");
    check("(push 1) (assert p) (pop 1) (check-sat)", "true");
    check("(assert p) (check-sat-assuming ((not q)))", "(and p (not q))");
    check("(assert p) (check-sat) (assert p) (assert true) (check-sat)", "p");
    check("(push) (assert p) (check-sat) (pop) (check-sat-assuming (p))", "p");
    for several in [
        "(assert p) (check-sat) (assert q) «(check-sat)»",
        "(push) (assert p) (check-sat) (pop) «(check-sat)»",
        "(push) (assert p) (check-sat) (pop) (assert q) «(check-sat)»",
        "(check-sat-assuming (p)) «(check-sat-assuming (q))»",
        "(assert false) (check-sat) (reset) «(check-sat)»",
    ] {
        check_error(several, "several formulas");
    }
}

#[test]
fn a_literal_that_wraps_is_warned_of() {
    common::check_warning("(assert (= (_ bv255 8) «(_ bv256 8)»))", "does not fit in 8 bits");
}

#[test]
fn an_assertion_that_is_left_out_is_warned_of() {
    let check = |commands: &str, formula: &str, words| {
        let marked = format!("{DECLARATIONS}{commands}");
        assert_eq!(common::meaning(&marked.replace(['«', '»'], "")), formula);
        common::check_warning(&marked, words);
    };
    check("(assert p) (check-sat) «(assert q)»", "p", "no check sees");
    check("(push) «(assert p)» (pop) (assert q)", "q", "taken back");
    check("«(assert p)» (reset) (assert false)", "false", "taken back");
    check("(assert p) (exit) «(assert q)»", "p", "after `exit`");
    check("«(simplify (and p q))»", "true", "not asserted");
}

#[test]
fn errors_are_placed() {
    check_error("«(»assert (> x 0)", "never closed");
    check_error("(assert p)«)»", "closes nothing");
    check_error("(assert (> x «p»))", "`>` expects Int here, but this is Bool");
    check_error("(assert (< 0 x\n  «b»))", "(_ BitVec 8)");
    check_error("(assert «(+ x 1)»)", "expected a formula");
    check_error("(assert (> «(f x y)» 0))", "takes 1 argument, but has 2");
    check_error("(assert (= «((_ extract 8 0) b)» b))", "cannot be taken from 8 bits");
    check_error("(assert (x «>» 0))", "the operator comes first");
    check_error("(assert (let ((a 1) («a» 2)) p))", "bound twice");
    check_error("(declare-const «x» Int)", "already declared");
    check_error("(declare-const w «int»)", "did you mean Int?");
    check_error("(declare-const «main»::x Int)", "needs bars");
    check_error("(declare-const «|a\\b|» Int)", "backslash");
    check_error("(«asert» p)", "not a command");
    check_error("«(pop 1)»", "more levels");
    check_error("(push) (declare-const w Bool) (pop) (assert «w»)", "not declared");
    check_error("(assert (> x «−»1))", "plain minus");
}

#[test]
fn what_is_not_read_is_refused_by_name() {
    check_error("(declare-const s «RegLan»)", "an unknown regular expression is not supported");
    check_error("(declare-const s «(Set Int)»)", "the sort `Set` is not supported");
    check_error("(assert (= \"\" («str.rev» \"a\")))", "`str.rev` is not supported");
    check_error(
        "(declare-datatype T ((t (at «(Array T Int)»))))",
        "the index of an array within it",
    );
    check_error("(«maximize» x)", "`maximize` is not supported");
    check_error("(«reset-assertions»)", "`reset-assertions` is not supported");
    check_error("(assert (= m («lambda» ((i Int)) i)))", "`lambda` is not supported");
    check_error("(assert (> (^ 2 «x») 0))", "exponents 1 to");
    check_error("(declare-const «true» Bool)", "built in");
    check_error("(declare-sort «Int» 0)", "built in");
    check_error("(«include» \"other.smt2\")", "refused");
}

#[test]
fn datatypes_and_their_errors() {
    let list = "(declare-datatype List (par (T) ((nil) (cons (head T) (tail (List T)))))) (declare-const l (List Int))";
    check(
        &format!("{list} (assert (match l ((nil p) ((cons h t) (> h x)))))"),
        "(ite (is-nil l) p (> (head l) x))",
    );
    check(&format!("{list} (assert (= l (cons 1 nil)))"), "(= l (cons 1 (as nil (List Int))))");
    check(
        "(declare-datatypes () ((Role admin (user (id Int))))) (assert (is-user admin))",
        "((_ is user) admin)",
    );
    for (text, message) in [
        ("(assert «(match l ((nil p)))»)", "no case for `cons`"),
        ("(assert (match l ((nill p) («(cons h t)» q))))", "never reached"),
        ("(assert (match l ((nil p) («(cons h h)» q))))", "2 different names"),
        ("(assert ((_ is nil) «x»))", "expects"),
        ("(declare-const «head» Int)", "already declared"),
        ("(declare-datatype «Stream» ((more (rest Stream))))", "no value that ends"),
        ("(assert (= \"a\" «\"é\"»))", "\\u{e9}"),
    ] {
        check_error(&format!("{list} {text}"), message);
    }
}

#[test]
fn a_lone_term_gets_its_declarations_suggested() {
    let check = common::check_error;
    check("(> «x» 0)", "declare it first: (declare-const x Int)");
    check("(> «head» 0)", "(declare-const head Int)");
    check("(and «p» (< x 0.5))", "(declare-const p Bool) (declare-const x Real)");
    check("(bvult «|a b|» #x0f)", "(declare-const |a b| (_ BitVec 8))");
    check("(> («g» 1 true) 0)", "(declare-fun g (Int Bool) SORT)");
}

#[test]
fn two_texts_share_their_symbols() {
    let pair = |second| {
        let mut pool = Pool::new();
        let formulas = read_formulas(&mut pool, &[DECLARATIONS, second], None);
        formulas.map(|formulas| smtlib::term_text(&pool, formulas[1].term))
    };
    assert_eq!(pair("(> r 0)").unwrap(), "(> r 0.0)");
    assert_eq!(pair("b > 0").unwrap(), "(bvsgt b #x00)");
    assert_eq!(pair("(declare-fun x () Int) (assert (> x 0))").unwrap(), "(> x 0)");
    let (index, error) = pair("(declare-const x Real)").unwrap_err();
    assert_eq!((index, error.column), (1, 16));
}

#[test]
fn the_editor_underlines_no_script_that_z3_runs() {
    for script in [
        "(assert (= (^ 2 x) (^ r 0.5)))",
        "(assert (= z ((_ to_fp 8 24) RNE 1.5 2)))",
        "(assert (= (seq.last_indexof \"a\" \"a\") x)) (assert (what z3 knows))",
        "(declare-const x Real)",
        "(assert ((_ at-most 1) p q)) (maximize x)",
        "(assert (> pi r))",
        "(exit) (anything)",
    ] {
        assert_eq!(check_script(&format!("{DECLARATIONS}{script}")), Ok(()), "{script}");
    }
    let error = check_script("(declare-const x Int)\n(assert (> x y))").unwrap_err();
    assert_eq!((error.line, error.column), (2, 14));
}

#[test]
fn names_that_a_printed_script_could_not_tell_apart_are_refused() {
    common::check_error("(declare-fun «str.len» (String) Int) (assert true)", "str.len");
    let twice =
        "(push) (declare-datatype X ((a))) (pop) (declare-datatype Y ((«a»))) (assert true)";
    common::check_error(twice, "already declared");
    common::check_error(
        "(declare-datatype X ((a))) (declare-fun «is-a» (X) Bool)",
        "already declared",
    );
}

#[test]
fn a_quantifier_within_its_own_copy_keeps_its_variable() {
    let twice = "(define-fun g ((b Bool)) Bool (exists ((x Int)) (and (> x 5) b)))
        (declare-const p Bool) (assert (g (g p)))";
    let (mut pool, term) = common::read(twice);
    let &[variable, body] = pool.args(term) else { panic!() };
    let mut images = [(variable, pool.int(7))].into_iter().collect();
    let instance = pool.substitute(body, &mut images);
    let expected = "(and (> 7 5) (exists ((x Int)) (and (> x 5) p)))";
    assert_eq!(smtlib::term_text(&pool, instance), expected);
}
