//! The check of a model, on good evidence and on bad.

use entail_viper::{Confirmation, Counterexample, Encoding, confirm, encode, read_script};

const DECLARATIONS: &str = "
    (declare-sort Node 0)
    (declare-datatypes ((Pair 0)) (((pair (left Int) (right Node)) (nothing))))
    (declare-const s (Seq Int)) (declare-const path (Seq Node)) (declare-const p Pair)
    (declare-const grid (Array Int (Seq Real))) (declare-const unset Int)
    (declare-fun live (Node) Bool) (declare-fun f (Int) Int)
    (define-fun-rec sum ((t (Seq Int))) Int
      (ite (= (Seq_length t) 0) 0 (+ (Seq_index t 0) (sum (Seq_drop t 1)))))";

const MODEL: &str = "(
    (declare-fun Node!val!2 () Node)
    (define-fun s () (Seq Int) (let ((a!1 (seq.unit 5))) (seq.++ a!1 (seq.unit (- 6)))))
    (define-fun path () (Seq Node) (seq.++ (seq.unit Node!val!0) (seq.unit Node!val!1)))
    (define-fun p () Pair (pair 3 Node!val!1))
    (define-fun grid () (Array Int (Seq Real))
      (store ((as const (Array Int (Seq Real))) (as seq.empty (Seq Real))) 1 (seq.unit (/ 1.0 2.0))))
    (define-fun live ((x!0 Node)) Bool (not (= x!0 Node!val!2)))
    (define-fun f ((x!0 Int)) Int (ite (= x!0 123456) 0 1))
    (define-fun div0 ((x!0 Int) (x!1 Int)) Int 9)
    (define-fun seq.nth_u ((x!0 (Seq Int)) (x!1 Int)) Int (ite (= x!1 3) 7 8)))";

fn checked(assertion: &str, model: &str) -> Counterexample {
    let text = format!("{DECLARATIONS} (assert {assertion}) (check-sat)");
    let script = read_script(&text).unwrap_or_else(|fault| panic!("{}", fault.locate(&text)));
    confirm(&script, 0, model, &encode(&script, Encoding::Native, None))
}

fn truth(assertion: &str, model: &str) -> Option<bool> {
    match checked(assertion, model).confirmation {
        Confirmation::Confirmed => Some(true),
        Confirmation::Refuted(_) => Some(false),
        Confirmation::Undecided(_) => None,
    }
}

#[test]
fn what_is_true_is_confirmed_and_its_negation_refuted() {
    for assertion in [
        "(= (sum s) (- 1))",
        "(and (= (Seq_index s 3) 7) (= (Seq_index s 2) (Seq_index s (- 1)) 8))",
        "(and (= (div 1 unset) 9) (= (mod 7 2) 1))",
        "(and ((_ is pair) p) (= (right p) (Seq_index path 1)))",
        "(= (select grid 1) (Seq_singleton 0.5))",
        "(= grid (store grid 2 (select grid 3)))",
        "(forall ((n Node)) (=> (Seq_contains path n) (live n)))",
        "(exists ((n Node)) (not (live n)))",
        "(forall ((i Int)) (>= (f i) 0))",
        "(exists ((i Int)) (= (f i) 0))",
        "(forall ((i Int)) (or (< i 0) (> (* 2 i) 3) (< (Seq_index s i) 6)))",
        "(exists ((i Int)) (= (Seq_index s i) 7))",
        "(forall ((n Int)) (= (Seq_append (Seq_take s n) (Seq_drop s n)) s))",
        "(exists ((t (Seq Int))) (> (Seq_length t) 1))",
    ] {
        assert_eq!(truth(assertion, MODEL), Some(true), "{assertion}");
        assert_eq!(truth(&format!("(not {assertion})"), MODEL), Some(false), "{assertion}");
    }
}

#[test]
fn what_only_small_cases_bear_out_is_not_confirmed() {
    for assertion in [
        "(forall ((t (Seq Int))) (< (Seq_length t) 50))",
        "(forall ((x Real)) (not (= x 0.25)))",
        "(forall ((i Int)) (< i 1000000000000000000000000000000))",
        "(= (Seq_length (Seq_range 0 1000000000000)) 0)",
        "(= (left nothing) 0)",
    ] {
        assert_eq!(truth(assertion, MODEL), None, "{assertion}");
    }
}

#[test]
fn arrays_over_a_sort_of_few_elements_are_not_told_apart_by_their_defaults() {
    let text = "(declare-sort U 0) (declare-const u U) (declare-const a (Array U Int))
        (assert (forall ((x U)) (= x u)))
        (assert (distinct (store a u 1) (store ((as const (Array U Int)) 5) u 1))) (check-sat)";
    let script = crate::script_of(text);
    let found = confirm(&script, 0, "()", &encode(&script, Encoding::Native, None));
    assert_ne!(found.confirmation, Confirmation::Confirmed);
}

#[test]
fn a_model_of_the_wrong_sorts_confirms_nothing() {
    for model in [
        "((define-fun s () (Seq Int) (seq.unit true)))",
        "((define-fun s () (Seq Int) (seq.unit 0.5)))",
        "((define-fun s () (Seq Int) 4))",
        "((define-fun s () (Seq Int) (seq.unit k!0)))",
        "((define-fun s () (Seq Int) (seq.++ s s)))",
        "((define-fun s () (Seq Int) (seq.unit 1))",
        "(error \"model is not available\")",
    ] {
        let evaluate = move || truth("(= (Seq_length s) 1)", model);
        let thread = std::thread::Builder::new().stack_size(64 << 20).spawn(evaluate);
        assert_ne!(thread.unwrap().join().unwrap(), Some(true), "{model}");
    }
}

#[test]
fn values_are_shown_as_viper_writes_them() {
    let assertion = "(and (> (Seq_index s 3) (f 2)) (Seq_contains path (right p)))";
    let values = checked(assertion, MODEL).values;
    let shown: Vec<_> = values.iter().map(|(name, value)| format!("{name} = {value}")).collect();
    let constants = ["s = Seq(5, -6)", "path = Seq(Node_0, Node_1)", "p = pair(3, Node_1)"];
    assert_eq!(shown, [&constants[..], &["Seq(5, -6)[3] = 7", "f(2) = 1"]].concat());
}

/// Random bodies whose constants are small, so that trying -12 to 12 settles them.
#[test]
fn quantifiers_agree_with_trying_each_integer() {
    let mut random = fastrand::Rng::with_seed(9);
    let mut seen = [0, 0];
    for _ in 0..100 {
        let mut atom = || {
            let terms = ["i", "(- i)", "(* 3 i)", "(- 2 i)", "(* i (- 2))", "(Seq_index s i)"];
            let term = random.choice(terms).unwrap();
            let relation = random.choice(["<", "<=", ">", ">=", "=", "distinct"]).unwrap();
            format!("({relation} {term} (- {} 6))", random.u8(..15))
        };
        let body = format!("(or {} (=> {} (ite {} {} false)))", atom(), atom(), atom(), atom());
        let case = |i| format!("(let ((i (- {i} 12))) {body})");
        let expected = truth(&format!("(and {})", (0..=24).map(case).collect::<String>()), MODEL);
        assert_eq!(truth(&format!("(forall ((i Int)) {body})"), MODEL), expected, "{body}");
        seen[usize::from(expected.unwrap())] += 1;
    }
    assert!(seen.iter().all(|&count| count > 10), "{seen:?}");
}

#[test]
fn z3s_model_is_confirmed_under_other_names_too() {
    let script = crate::script_of(
        "(declare-sort List 0) (declare-const s (Seq (Seq List))) (declare-const t (Seq List))
         (assert (= (Seq_length t) 1)) (assert (Seq_contains s t))
         (assert (distinct (Seq_index t 0) (Seq_index t 1) (Seq_index t 2)))
         (assert (distinct (Seq_index s (- 1)) (Seq_index s (- 2)))) (check-sat)",
    );
    for seed in [None, Some(1)] {
        let encoded = encode(&script, Encoding::Native, seed);
        let output = crate::z3(&(encoded.text() + "(get-model)"), 1_000_000);
        let found = confirm(&script, 0, &output[1..].join("\n"), &encoded);
        assert_eq!(found.confirmation, Confirmation::Confirmed, "{output:?}");
    }
}
