//! Whole scripts under both encodings, run by Z3.

use entail_viper::{Encoding, Purpose, encode};

use crate::{script_of, z3};

const EFFORT: u32 = 1_000_000;

/// In the manner of Silicon, with few axioms.
pub const LOG: &str = "\
(get-info :version)
(set-option :print-success true)
(set-option :global-decls true)
(set-option :auto_config false)
(set-option :smt.mbqi false)
(set-option :smt.case_split 3)
(declare-datatypes () (($Snap $Snap.unit ($Snap.combine ($Snap.first $Snap) ($Snap.second $Snap)))))
(declare-sort Seq<$Ref>)
(declare-sort $Ref)
(declare-fun wrap (Bool) $Snap)
(declare-fun unwrap ($Snap) Bool)
(assert (forall ((x $Snap)) (! (= x (wrap (unwrap x))) :pattern ((unwrap x)) :qid |wrap ped|)))
(declare-fun Seq_length (Seq<$Ref>) Int)
(declare-const Seq_empty Seq<$Ref>)
(declare-fun Seq_index (Seq<$Ref> Int) $Ref)
(declare-fun Seq_contains_trigger (Seq<$Ref> $Ref) Bool)
(assert (forall ((s Seq<$Ref>)) (! (<= 0 (Seq_length s)) :pattern ((Seq_length s)))))
(assert (= (Seq_length (as Seq_empty Seq<$Ref>)) 0))
(assert (forall ((s Seq<$Ref>) (i Int)) (!
  (=> (and (<= 0 i) (< i (Seq_length s))) (Seq_contains_trigger s (Seq_index s i)))
  :pattern ((Seq_index s i)))))
(check-sat)
(push)
(declare-const refs@1 Seq<$Ref>)
(declare-fun live ($Ref) Bool)
(pop)
(assert (forall ((r $Ref)) (! (implies true (live r)) :pattern ((Seq_contains_trigger refs@1 r)))))
(assert (< 0 (Seq_length refs@1)))
(assert (not (and (live (Seq_index refs@1 0)) (>= (Seq_length refs@1) 0))))
(check-sat)
";

/// Each with the right answers to its checks.
#[rustfmt::skip]
const SCRIPTS: &[(&str, &str)] = &[
    // Extensionality through `=`, and through nested sequences.
    ("(declare-const s Seq<Seq<Int>>) (declare-const t (Seq Int))
      (assert (distinct (Seq_build s (Seq_append (Seq_take t 1) (Seq_drop t 1))) (Seq_build s t)))
      (check-sat)", "unsat"),
    // Triggers that lead from an argument to the result.
    ("(declare-const s (Seq Int)) (declare-const t (Seq Int)) (assert (Seq_contains t 1))
      (push) (assert (not (Seq_contains (Seq_append s t) 1))) (check-sat) (pop)
      (assert (not (Seq_contains (Seq_drop t 1) 1))) (check-sat)", "unsat sat"),
    // An element sort that comes and goes, and one whose declaration outlives its axioms.
    ("(push) (declare-sort T 0) (declare-const s (Seq T)) (check-sat) (pop)
      (declare-sort T 0) (declare-const s (Seq T))
      (assert (< (Seq_length (Seq_take s 1)) 0)) (check-sat)", "sat unsat"),
    ("(set-option :global-declarations true)
      (push 2) (declare-sort T 0) (declare-const s (Seq T)) (pop) (pop)
      (assert (< (Seq_length (Seq_take s 1)) 0)) (check-sat)", "unsat"),
    // Element sorts of all kinds.
    ("(define-sort Table (K) (Array K (Seq Real))) (declare-const t (Seq (Table Int)))
      (declare-const b (Seq (_ BitVec 8))) (declare-const w (Seq String))
      (assert (or (not (= (Seq_index (Seq_build (select (Seq_index t 0) 1) 2)
                                     (Seq_length (select (Seq_index t 0) 1))) 2))
                  (not (Seq_contains (Seq_singleton ((_ extract 7 0) #x0105)) (_ bv5 8)))
                  (= (Seq_build w \"a\"\"b\") w)))
      (check-sat)", "unsat"),
    ("(declare-datatype Tree ((leaf) (node (children (Seq Tree))))) (declare-const t Tree)
      (assert (= t (node (Seq_singleton leaf))))
      (assert (or (is-leaf t) ((_ is node) (Seq_index (children t) 0)))) (check-sat)", "unsat"),
    // Names that Z3 or an encoding has, and overloads.
    ("(declare-const s (Seq Int)) (declare-fun seq.len ((Seq Int)) Int) (declare-sort List 0)
      (declare-const |a b| List) (declare-const s!2 Bool) (declare-const s Bool)
      (assert (< (seq.len (as s (Seq Int))) 0)) (assert (xor s!2 (as s Bool))) (check-sat)
      (assert (exists ((Seq_take Int) (ite Int)) (< (Seq_length (as s (Seq Int))) Seq_take ite 0)))
      (check-sat)", "sat unsat"),
    // A name that means something else after a `pop`.
    ("(push) (declare-datatype T ((a) (b))) (define-fun-rec f ((x Int)) Int 1) (declare-const t T)
      (assert (match t ((a (= (f 0) 0)) (b false)))) (check-sat) (pop)
      (declare-datatype T ((a) (b) (c))) (declare-fun f (Int) Int) (declare-const t T)
      (assert (and (distinct t a b) (= (f 0) 0))) (check-sat)", "unsat sat"),
    // A parameter does not capture the constant that a definition speaks of.
    ("(declare-const c Int) (define-fun g () Int c) (define-fun-rec f ((c Int)) Int (- c g))
      (assert (distinct (f 1) 0)) (check-sat)", "sat"),
    // Definitions, names and assumptions.
    ("(define-fun last ((s (Seq Int))) Int (Seq_index s (- (Seq_length s) 1)))
      (define-funs-rec ((even ((n Int)) Bool) (odd ((n Int)) Bool))
        ((or (<= n 0) (odd (- n 1))) (and (> n 0) (even (- n 1)))))
      (define-const s (Seq Int) (seq.++ (seq.unit -1) Seq_empty (seq.unit 1) (seq.unit 2)))
      (assert (! (let ((x (last s))) (= x 2)) :named ends))
      (check-sat-assuming ((not ends))) (exit) (check-sat)", "unsat"),
];

#[test]
fn scripts_get_their_answers_under_any_seed() {
    for (text, expected) in SCRIPTS {
        let script = script_of(text);
        for seed in [None, Some(7)] {
            let answers = |encoding| z3(&encode(&script, encoding, seed).text(), EFFORT).join(" ");
            assert_eq!(answers(Encoding::Native), *expected, "{text}");
            let proofs =
                |answers: &str| answers.split(' ').map(|it| it == "unsat").collect::<Vec<_>>();
            assert_eq!(proofs(&answers(Encoding::Axioms)), proofs(expected), "{text}");
        }
    }
}

#[test]
fn a_log_keeps_its_preamble_or_has_it_replaced() {
    let script = script_of(LOG);
    assert_eq!(script.preamble.len(), 3);
    let [axioms, native] =
        [Encoding::Axioms, Encoding::Native].map(|it| encode(&script, it, None).text());
    assert!(axioms.contains("Seq_contains_trigger") && !axioms.contains("length-not-negative"));
    assert!(!native.contains("Seq_") && !native.contains("case_split"), "{native}");
    // The wrapper's axiom is false of an infinite sort: only its trigger keeps Z3 from seeing that.
    for text in [axioms, native] {
        assert_eq!(z3(&text, EFFORT), ["unknown", "unsat"], "{text}");
    }
}

#[test]
fn commands_and_quantifiers_lead_back_to_the_source() {
    let script = script_of(LOG);
    for encoding in [Encoding::Axioms, Encoding::Native] {
        let encoded = encode(&script, encoding, None);
        let checks = encoded.commands.iter().filter(|command| command.purpose == Purpose::Check);
        assert!(checks.map(|command| command.origin).eq(script.checks()));
        let live = encoded.commands.iter().find(|command| command.text.contains("live")).unwrap();
        assert_eq!(live.origin.of(LOG), "(declare-fun live ($Ref) Bool)");
        for (name, span) in &encoded.quantifiers {
            assert!(span.of(LOG).starts_with("(forall"));
            assert_eq!(encoded.text().matches(&format!(":qid {name})")).count(), 1, "{name}");
        }
    }
}

#[test]
fn a_seed_renames_symbols_but_not_quantifiers() {
    let script = script_of(LOG);
    let [plain, first, again, second] =
        [None, Some(1), Some(1), Some(2)].map(|seed| encode(&script, Encoding::Axioms, seed));
    assert_eq!(first.text(), again.text());
    assert!(first.names.iter().all(|(symbol, name)| second.names[symbol] != *name));
    assert_eq!(first.quantifiers, plain.quantifiers);
    assert!(first.text().contains("(set-option :smt.random_seed 1)"));
    for name in ["refs@1", "live", "$Ref", "$Snap"] {
        assert!(plain.text().contains(name) && !first.text().contains(name), "{name}");
    }
    assert_eq!(z3(&first.text(), EFFORT), ["unknown", "unsat"]);
}
