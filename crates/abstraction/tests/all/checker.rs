//! The ledger passes true claims about `0 <= x < 5`, and refutes false ones.

use std::time::Duration;

use entail_abstraction::{Ledger, Limit, Shape, template};
use entail_check::Unproved;
use entail_logic::{Pool, read_formula};
use entail_solver::{Budget, Context};
use num_rational::BigRational;

fn limit(value: i32, strict: bool) -> Limit {
    Limit { value: BigRational::from_integer(value.into()), strict }
}

fn passes(outcome: Result<(), Unproved>) -> bool {
    assert!(!matches!(outcome, Err(Unproved::Unknown(_))), "{outcome:?}");
    outcome.is_ok()
}

#[test]
fn false_claims_are_refuted_and_stay_out_of_the_certificate() {
    let (context, pool) = (Context::new(), &mut Pool::new());
    let budget = &Budget::new(Duration::from_secs(120));
    let formula = read_formula(pool, "0.0 <= x && x < 5.0").unwrap().term;
    let variables = pool.constants(&[formula]);
    let x = template(pool, &variables, Shape::Variable(0), false).unwrap();
    let [down, up] = x.objectives();
    let mut ledger = Ledger::new(&context, formula);

    assert!(passes(ledger.bounds(
        pool,
        &[(up, &limit(5, true)), (down, &limit(0, false))],
        budget
    )));
    assert!(passes(ledger.approached(pool, up, Some(&limit(5, true)), budget)));

    assert!(!passes(ledger.bounds(pool, &[(up, &limit(4, false))], budget)));
    assert!(!passes(ledger.bounds(
        pool,
        &[(up, &limit(5, true)), (down, &limit(0, true))],
        budget
    )));
    assert!(!passes(ledger.approached(pool, up, Some(&limit(6, true)), budget)));
    assert!(!passes(ledger.approached(pool, down, Some(&limit(1, true)), budget)));
    assert!(!passes(ledger.approached(pool, up, None, budget)));
    assert!(!passes(ledger.approached(pool, down, None, budget)));
    assert_eq!(ledger.certificate.script(pool).text().matches("(check-sat)").count(), 2);
}
