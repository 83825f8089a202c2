//! Every strategy gives an equivalent formula, and hands in each gain as it is proved.

use entail_check::Relation;
use entail_simplify::{Plan, Strategy, printed_length, simplify};
use entail_solver::Context;

use crate::common::{ample, cases};

const COUNT: usize = 15;

#[test]
fn results_are_equivalent_and_mostly_shorter() {
    for name in ["auto", "rewrite", "contextual", "z3-simplify", "z3-ctx-solver-simplify"] {
        let mut shortened = 0;
        for mut case in cases(COUNT) {
            let proof = case.simplify(&Plan::new(Strategy::from_name(name).unwrap()));
            let output = proof.output();
            assert_eq!(proof.relation(), Relation::Exact { witnesses: Vec::new() });
            assert!(case.truths_of(output) == case.truths, "{name}: {}", case.beside(output));
            let [before, after] = [case.formula, output].map(|it| printed_length(&case.pool, it));
            shortened += usize::from(after < before);
        }
        assert!(2 * shortened > COUNT, "{name} shortened {shortened}");
    }
}

#[test]
fn when_time_runs_out_the_best_so_far_is_kept() {
    let mut interrupted = 0;
    for mut case in cases(COUNT) {
        let (context, budget, mut offered) = (Context::new(), ample(), None);
        let plan = Plan::new(Strategy::Auto);
        let mut proof =
            simplify(&context, &mut case.pool, case.formula, &plan, &budget, &mut |_, so_far| {
                offered.get_or_insert(so_far.output());
                budget.cancel();
            });
        let Some(offered) = offered else { continue };
        interrupted += 1;
        assert_eq!(proof.output(), offered);
        assert!(case.truths_of(offered) == case.truths, "{}", case.beside(offered));
        assert_eq!(proof.proof.conclude(&context, &mut case.pool, &ample()), Ok(()));
    }
    assert!(2 * interrupted > COUNT);
}
