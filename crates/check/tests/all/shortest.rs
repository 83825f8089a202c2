//! A formula that is not the shortest never passes for it, whatever points come with it.

use entail_check::{Grammar, NotShortest, shortest};
use entail_logic::random::all_models;
use entail_logic::{Form, Pool, Reading, infix, read_formula};

use crate::common::ample;

/// The rival, if there is one. Only the first `points` of all are given.
fn rival(text: &str, reading: Reading, form: Option<Form>, points: usize) -> Option<String> {
    let mut pool = Pool::new();
    let formula = read_formula(&mut pool, text).unwrap().term;
    let mut models = all_models(&pool, &pool.constants(&[formula]));
    models.truncate(points);
    let grammar = Grammar { atoms: pool.atoms(&[formula]), form, reading };
    match shortest(&mut pool, formula, grammar, &models, &ample()) {
        Ok(_) => None,
        Err(NotShortest::Rival(rival)) => Some(infix::line(&pool, rival)),
        Err(NotShortest::Unexhausted) => panic!("{text} is short enough to exhaust"),
    }
}

#[test]
fn a_longer_formula_is_refused_with_a_shorter_one() {
    let shorter = |text| rival(text, Reading::Infix, None, usize::MAX);
    assert_eq!(shorter("!a || b").as_deref(), Some("a -> b"));
    assert_eq!(shorter("a || !a").as_deref(), Some("true"));
    assert_eq!(shorter("!a && !b && !c").as_deref(), Some("!(a || b || c)"));
    assert_eq!(shorter("(a && b) || (a && c)").as_deref(), Some("(b || c) && a"));
    assert_eq!(shorter("a && (b || c)"), None);
}

#[test]
fn length_is_that_of_the_notation() {
    let text = "a && b && c && (d -> a && e)";
    assert!(rival(text, Reading::SmtLib, None, usize::MAX).is_some());
    assert!(rival("a && b && !(c -> d)", Reading::SmtLib, None, usize::MAX).is_some());
    assert!(rival("a && b && !(c -> d)", Reading::Infix, None, usize::MAX).is_none());
}

#[test]
fn a_form_has_only_its_own_rivals() {
    let in_form = |text, form| rival(text, Reading::Infix, Some(form), usize::MAX).is_none();
    assert!(in_form("(a && b) || (a && c)", Form::Disjunctive));
    assert!(!in_form("(a && b) || (a && c)", Form::Negation));
    assert!(!in_form("(a && b) || (!a && c) || (b && c)", Form::Disjunctive));
    assert!(in_form("(a || b) && (!a || !b)", Form::Conjunctive));
    assert!(!in_form("(a || b) && (a || !b || c)", Form::Conjunctive));
}

#[test]
fn too_few_points_lose_the_claim() {
    for points in 0..3 {
        assert!(rival("a && (b || c)", Reading::Infix, None, points).is_some());
    }
}
