//! Each axiom, evaluated on lists.

use std::collections::BTreeSet;

use entail_logic::smtlib::Syntax;
use entail_viper::{CommandKind, Confirmation, Encoding, Operation, axioms, confirm, encode};

use crate::*;

/// Values of its variables for which an axiom is not true.
fn violation(axiom: &str, element: &Sort) -> Option<String> {
    let syntax = Syntax::parse(axiom).unwrap();
    let formula = syntax.top_level().next().unwrap().items()[1];
    let (variables, body) = match formula.items()[..] {
        [word, variables, annotated] if word.text() == "forall" => {
            (variables.items(), annotated.items()[1])
        }
        _ => (Vec::new(), formula),
    };
    let declarations: String =
        variables.iter().map(|it| format!("(declare-const {}", &it.text()[1..])).collect();
    let script = script_of(&format!("{declarations} (assert {}) (check-sat)", body.text()));
    let functions = script.commands.iter().filter_map(|command| match command.kind {
        CommandKind::Declare(symbol) => Some(script.pool.signature(symbol)),
        _ => None,
    });
    let definitions = functions.map(|function| {
        let values: Vec<String> = match &function.sort {
            Sort::Int => POSITIONS.map(integer_text).collect(),
            sort if sort == element => elements(element).map(String::from).into(),
            _ => lists(element).iter().map(|list| list_text(list, element)).collect(),
        };
        let define = |value| format!("(define-fun {} () {} {value})", function.name, function.sort);
        values.iter().map(define).collect()
    });
    // Out of range there are values that no list holds, and no two alike nearby.
    let outside = "(define-fun seq.nth_u ((s (Seq Int)) (i Int)) Int (+ 50 i (* 20 (seq.len s))))";
    let encoded = encode(&script, Encoding::Native, None);
    let models = combinations(definitions).into_iter();
    models
        .map(|values| format!("({outside} {})", values.concat()))
        .find(|model| confirm(&script, 0, model, &encoded).confirmation != Confirmation::Confirmed)
}

#[test]
fn every_axiom_is_true_of_lists() {
    for element in element_sorts() {
        for axiom in axioms(&element) {
            assert_eq!(violation(&axiom.text, &element), None, "{}", axiom.name);
        }
    }
    let described: BTreeSet<_> = axioms(&Sort::Int).iter().map(|axiom| axiom.operation).collect();
    assert!(Operation::ALL.iter().all(|it| *it == Operation::Index || described.contains(it)));
}

#[test]
fn an_axiom_that_is_wrong_at_an_edge_is_caught() {
    let all = axioms(&Sort::Int);
    for (name, right, wrong) in [
        ("length-not-negative", "(<= 0", "(< 0"),
        ("length-of-drop", "(= (Seq_drop s n) s)", "(= (Seq_length (Seq_drop s n)) 0)"),
        ("index-of-drop", "(< 0 n)", "true"),
        ("index-of-take", "(< i n)", "(<= i n)"),
        ("index-of-append-left", "(<= 0 i)", "true"),
        ("update", "(< i (Seq_length s))", "(<= i (Seq_length s))"),
        ("member-has-index", "(<= 0 i)", "(< 0 i)"),
        ("extensionality", "(<= 0 i)", "(< 0 i)"),
        ("member-of-range", "(< i n)", "(<= i n)"),
    ] {
        let axiom = all.iter().find(|axiom| axiom.name.ends_with(&format!(".{name}"))).unwrap();
        assert!(violation(&axiom.text.replace(right, wrong), &Sort::Int).is_some(), "{name}");
    }
}

#[test]
fn the_axioms_alone_are_never_found_unsatisfiable() {
    for element in element_sorts() {
        // Restating them makes the encoding assert all of them.
        let restated: String = axioms(&element).into_iter().map(|axiom| axiom.text).collect();
        let encoded = |more: &str| {
            let script = script_of(&format!("{restated} {more} (check-sat)"));
            encode(&script, Encoding::Axioms, None).text()
        };
        let searching = encoded("").replace(":smt.mbqi false", ":smt.mbqi true");
        for script in [encoded(""), searching] {
            assert!(matches!(z3(&script, 100_000)[0].as_str(), "unknown" | "sat"), "{element}");
        }
        let wrong = format!("(assert (< (Seq_length (as Seq_empty (Seq {element}))) 0))");
        assert_eq!(z3(&encoded(&wrong), 100_000), ["unsat"]);
    }
}

#[test]
fn a_scripts_own_axiom_is_left_out_only_if_lists_bear_it_out() {
    for (law, holds) in [
        ("(=> (and (<= 0 i) (< i (Seq_length s))) (Seq_contains s (Seq_index s i)))", true),
        ("(Seq_contains s (Seq_index s i))", false),
        ("(=> (< i 0) (= (Seq_index s i) 0))", false),
        ("(=> (and (<= 0 i) (< i (Seq_length s))) (<= 0 (Seq_index s i)))", false),
        ("(= (Seq_add (Seq_length s) 0) (Seq_length s))", true),
        ("(= (Seq_add 0 0) (Seq_length s))", false),
        ("(<= (Seq_length s) (+ 1 1 1 1))", false),
    ] {
        let script = script_of(&format!(
            "(declare-fun Seq_length (Seq<Int>) Int) (declare-fun Seq_index (Seq<Int> Int) Int)
             (declare-fun Seq_contains (Seq<Int> Int) Bool) (declare-fun Seq_add (Int Int) Int)
             (assert (forall ((s Seq<Int>) (i Int)) (! {law} :pattern ((Seq_index s i)))))"
        ));
        assert_eq!(script.preamble.len(), usize::from(holds), "{law}");
    }
}
