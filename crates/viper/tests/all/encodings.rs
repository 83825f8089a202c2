//! Each operation under each encoding, run by Z3 and compared with the lists' own.

use entail_viper::{Encoding, Operation, encode, list};
use num_bigint::BigInt;

use crate::*;

#[derive(Clone)]
enum Argument {
    List(Vec<&'static str>),
    Element(&'static str),
    Number(BigInt),
}

/// A term over constants, their declarations and values, and its value unless that is unspecified.
struct Case {
    given: String,
    term: String,
    expected: Option<String>,
}

fn result(operation: Operation, arguments: &[Argument], element: &Sort) -> Option<String> {
    use {Argument::*, Operation::*};
    let text = |list: Vec<&str>| list_text(&list, element);
    Some(match (operation, arguments) {
        (Length, [List(s)]) => list::length(s).to_string(),
        (Empty, []) => text(list::empty()),
        (Singleton, [Element(x)]) => text(list::singleton(x)),
        (Append, [List(s), List(t)]) => text(list::append(s, t)),
        (Build, [List(s), Element(x)]) => text(list::build(s, x)),
        (Index, [List(s), Number(i)]) => list::index(s, i)?.to_string(),
        (Take, [List(s), Number(n)]) => text(list::take(s, n)),
        (Drop, [List(s), Number(n)]) => text(list::drop(s, n)),
        (Update, [List(s), Number(i), Element(x)]) => text(list::update(s, i, x)),
        (Contains, [List(s), Element(x)]) => list::contains(s, x).to_string(),
        (Equal, [List(s), List(t)]) => list::equal(s, t).to_string(),
        (SameUntil, [List(s), List(t), Number(n)]) => list::same_until(s, t, n).to_string(),
        (Range, [Number(m), Number(n)]) => {
            list_text(&list::range(m, n).iter().map(integer_text).collect::<Vec<_>>(), element)
        }
        _ => unreachable!(),
    })
}

fn cases(operation: Operation, element: &Sort) -> Vec<Case> {
    // Over a sort of its own, an element's place cannot be mistaken for a position's.
    let marker = Sort::Declared(String::from("Element").into());
    let choices = operation.signature(&marker).0.into_iter().map(|sort| match sort {
        Sort::Int => POSITIONS.map(|n| Argument::Number(n.into())).collect(),
        Sort::Sequence(_) => lists(element).into_iter().map(Argument::List).collect(),
        _ => elements(element).map(Argument::Element).into(),
    });
    let (sorts, result_sort) = operation.signature(element);
    let case = |arguments: Vec<Argument>| {
        let (mut given, mut names) = (String::new(), String::new());
        for (place, (argument, sort)) in arguments.iter().zip(&sorts).enumerate() {
            let value = match argument {
                Argument::List(list) => list_text(list, element),
                Argument::Element(element) => element.to_string(),
                Argument::Number(number) => integer_text(number),
            };
            given += &format!("(declare-const a{place} {sort}) (assert (= a{place} {value}))");
            names += &format!(" a{place}");
        }
        let term = match operation {
            Operation::Empty => format!("(as Seq_empty {result_sort})"),
            _ => format!("(Seq_{}{names})", operation.name()),
        };
        Case { given, term, expected: result(operation, &arguments, element) }
    };
    combinations(choices).into_iter().map(case).collect()
}

/// The native encoding answers these from the range's bounds.
fn cases_on_ranges() -> Vec<Case> {
    let mut cases = Vec::new();
    for numbers in combinations([vec![-1, 0, 2], vec![-2, 0, 3], POSITIONS.collect()]) {
        let [m, n, i] = [0, 1, 2].map(|place| BigInt::from(numbers[place]));
        let range = list::range(&m, &n);
        let define = |(name, value)| {
            format!("(declare-const {name} Int) (assert (= {name} {}))", integer_text(value))
        };
        let given = [("m", &m), ("n", &n), ("i", &i)].map(define).concat();
        let results = [
            ("(Seq_length (Seq_range m n))", Some(list::length(&range).to_string())),
            ("(Seq_contains (Seq_range m n) i)", Some(list::contains(&range, &i).to_string())),
            ("(Seq_index (Seq_range m n) i)", list::index(&range, &i).map(integer_text)),
        ];
        let case = |(term, expected): (&str, _)| Case {
            given: given.clone(),
            term: term.into(),
            expected,
        };
        cases.extend(results.map(case));
    }
    cases
}

/// The lists' result must be possible and, in the native encoding, be the only one. An unspecified
/// value must be free to equal and to differ from an element.
fn compare(cases: &[Case], element: &Sort, encoding: Encoding) {
    let (mut text, mut checks) = (String::new(), Vec::new());
    for Case { given, term, expected } in cases {
        let claim = format!("(= {term} {})", expected.as_deref().unwrap_or(elements(element)[1]));
        let denial = (format!("(not {claim})"), if expected.is_some() { "unsat" } else { "sat" });
        for (assertion, answer) in [(claim, "sat"), denial] {
            if encoding == Encoding::Native || answer == "sat" {
                text += &format!("(push) {given} (assert {assertion}) (check-sat) (pop)\n");
                checks.push((given, assertion, answer));
            }
        }
    }
    let answers = z3(&encode(&script_of(&text), encoding, None).text(), 1_000_000);
    assert_eq!(answers.len(), checks.len());
    for (answer, (given, assertion, expected)) in answers.iter().zip(checks) {
        let may_give_up = encoding == Encoding::Axioms && answer == "unknown";
        assert!(answer == expected || may_give_up, "{answer}: {given} {assertion}");
    }
}

fn compare_all(encoding: Encoding) {
    for element in element_sorts() {
        for operation in Operation::ALL {
            if operation != Operation::Range || element == Sort::Int {
                compare(&cases(operation, &element), &element, encoding);
            }
        }
    }
    compare(&cases_on_ranges(), &Sort::Int, encoding);
}

#[test]
fn every_native_definition_gives_what_lists_give() {
    compare_all(Encoding::Native);
}

#[test]
fn the_axioms_never_rule_out_what_lists_give() {
    compare_all(Encoding::Axioms);
}
