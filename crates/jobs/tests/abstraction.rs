//! `abstract`, from request to result.

mod common;

use common::{HARD, failure, report};
use entail_api::{
    AbstractAnswer, AbstractRequest, Answer, BoundStatus, Domain, Request, Satisfiability,
};
use entail_present::prelude::*;

fn request(text: &str, domain: Domain) -> Request {
    let options = AbstractRequest { domain: Some(domain), ..AbstractRequest::default() };
    Request::of(options, text)
}

fn options(request: &mut Request) -> &mut AbstractRequest {
    request.get_mut().unwrap()
}

fn answer(request: Request) -> AbstractAnswer {
    match report(request).answer {
        Answer::Abstract(answer) => answer,
        other => panic!("{other:?}"),
    }
}

#[track_caller]
fn check(request: Request, expected: &[&str]) {
    assert_eq!(report(request).text().lines().collect::<Vec<_>>(), expected);
}

#[test]
fn real_bounds_are_exact_and_strict_ones_are_marked() {
    check(
        request("x: real\n7 * x >= -22 && 113 * x < 355", Domain::Interval),
        &["-22/7 <= x < 355/113  (above: not attained)"],
    );
}

#[test]
fn unbounded_is_proved_and_a_distant_bound_is_not_mistaken_for_it() {
    check(
        request("x >= 2 && y == x + 3", Domain::Zone),
        &["2 <= x  (above: unbounded)", "5 <= y  (above: unbounded)", "x - y == -3"],
    );
    let far = "1000000000000000000000000000007";
    check(
        request(&format!("x >= 0 && x <= {far}"), Domain::Interval),
        &[&format!("0 <= x <= {far}")],
    );
}

#[test]
fn an_irrational_bound_is_enclosed_and_not_called_tight() {
    let answer = answer(request("x: real\nx >= 0 && x * x <= 2", Domain::Interval));
    let above = &answer.bounds[0].above;
    assert!(!above.status.is_tight());
    assert!((above.approximate().unwrap() - 2_f64.sqrt()).abs() < 1e-9);
}

#[test]
fn bit_vector_bounds_are_literals_of_the_terms_sort() {
    let text = "(declare-const a (_ BitVec 8)) (declare-const b (_ BitVec 8))
        (assert (and (bvuge a #xf0) (= b #x7f)))";
    let mut signed = request(text, Domain::Zone);
    check(signed.clone(), &["240 <= a <= 255", "b == 127", "113 <= a - b <= 128"]);
    options(&mut signed).signed = true;
    let answer = answer(signed);
    assert_eq!(answer.bounds[0].lower.as_deref(), Some("#xf0"));
    assert_eq!(answer.bounds[2].inequality(), "-143 <= a - b <= -128");
    assert_eq!(answer.models[answer.bounds[0].above.model.unwrap()]["a"], "#xff");
}

#[test]
fn an_unsatisfiable_formula_says_so_and_a_hard_one_is_unknown() {
    let none = answer(request("x > 1 && x < 2", Domain::Octagon));
    assert_eq!(none.satisfiability, Satisfiability::Unsat);
    assert!(none.bounds.is_empty() && none.certificate.is_some());

    let mut hard = request(HARD, Domain::Interval);
    hard.timeout = Some(0.2);
    assert_eq!(answer(hard).satisfiability, Satisfiability::Unknown);
}

#[test]
fn at_the_time_limit_the_proved_bounds_stand() {
    let text =
        HARD.replace("(assert", "(declare-const x Int) (assert (<= 0 x 9)) (assert (or (< x 5)");
    let mut hard = request(&format!("{text})"), Domain::Interval);
    hard.timeout = Some(3.0);
    options(&mut hard).variables = Some(vec!["x".into()]);
    let x = answer(hard).bounds.remove(0);
    assert_eq!((x.lower.as_deref(), x.below.status), (Some("0"), BoundStatus::Attained));
    assert!(!x.above.status.is_tight());
    assert!(x.above.approximate().is_none_or(|upper| upper >= 9.0));
}

#[test]
fn variables_are_chosen_by_name_and_limited_in_number() {
    let mut chosen = request("0 <= x && x < y && y < z && z <= 9 && p", Domain::Zone);
    options(&mut chosen).variables = Some(vec!["z".into(), "x".into(), "z".into()]);
    check(chosen.clone(), &["2 <= z <= 9", "0 <= x <= 7", "2 <= z - x <= 9"]);
    options(&mut chosen).variables = Some(vec!["p".into()]);
    assert!(failure(chosen).message.ends_with("variable `p`"));

    let many: Vec<String> = (0..33).map(|index| format!("x{index} > 0")).collect();
    let refusal = failure(request(&many.join(" && "), Domain::Octagon));
    assert_eq!(refusal.message, "33 variables make more than 1024 terms to bound");
}
