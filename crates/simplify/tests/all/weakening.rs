//! A weakening fits its length and loses no model.

use entail_check::Relation;
use entail_logic::Term;
use entail_simplify::{Plan, Strategy, printed_length};

use crate::common::{cases, implies};

#[test]
fn weakenings_follow_from_the_input_and_fit() {
    let mut informative = 0;
    for mut case in cases(40) {
        let exact = case.simplify(&Plan::new(Strategy::Rewrite)).output();
        let shortest = printed_length(&case.pool, Term::TRUE);
        let length = (printed_length(&case.pool, exact) * 3 / 4).max(shortest);
        let proof =
            case.simplify(&Plan { weaken: Some(Some(length)), ..Plan::new(Strategy::Rewrite) });
        let (output, truths) = (proof.output(), case.truths_of(proof.output()));
        assert!(implies(&case.truths, &truths), "{}", case.beside(output));
        assert!(printed_length(&case.pool, output) <= length, "{}", case.beside(output));
        assert!(truths == case.truths || proof.relation() == Relation::Weaker);
        informative += usize::from(truths != case.truths && truths.contains(&false));
    }
    assert!(informative >= 15, "only {informative} said more than `true`");
}
