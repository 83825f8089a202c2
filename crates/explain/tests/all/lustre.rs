//! The two cases of k-induction, on programs whose answers are known.

use entail_api::InductionCase::{self, Base, Induction};
use entail_api::Satisfiability::{Sat, Unsat};
use entail_api::{ExplainAnswer, Literal, Switches};
use entail_explain::{Explainer, Unrolled};
use entail_logic::{Model, Pool};
use entail_present::prelude::*;
use entail_solver::Context;

use crate::examples::conflicts;
use crate::{BOTH, ample};

const COUNTER: &str = include_str!("../../../../examples/explain/counter.lus");

fn explain(program: &str, case: InductionCase, depth: usize, switches: Switches) -> ExplainAnswer {
    let (program, mut pool) = (entail_lustre::read(program).unwrap(), Pool::new());
    let main = (&program.mains[0], program.mains[0].lower(&mut pool).unwrap());
    let unrolled = Unrolled::new(&mut pool, main, 0, case, depth).unwrap();
    let explainer = Explainer::new(&Context::new(), &mut pool, &unrolled.problem).unwrap();
    explainer.explain(&mut pool, switches, &ample(), |pool, model| unrolled.replay(pool, model)).0
}

fn node(body: &str) -> String {
    format!("node N(i: int) returns (ok: bool); var a, b: int; let {body} tel")
}

#[test]
fn the_counter_has_the_clauses_and_conflicts_of_the_talk() {
    let answer = explain(COUNTER, Base, 1, BOTH);
    let spelled = |clause: &Vec<Literal>| {
        clause.iter().map(|&literal| answer.meaning(literal)).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(
        answer.clauses.iter().map(spelled).collect::<Vec<_>>(),
        ["pC = 0", "¬X, C = pC + 1", "X, C = pC", "¬OK, C ≥ 0", "OK, C < 0", "¬OK"]
    );
    let mut conflicts = conflicts(&answer);
    conflicts.sort();
    assert_eq!(conflicts, ["pC = 0, C = pC + 1, C < 0", "pC = 0, C = pC, C < 0"]);
}

#[test]
fn each_case_holds_from_or_up_to_the_depth_that_it_should() {
    let counts_to_two = node("a = 0 -> pre a + 1; b = i; ok = a < 2;");
    let swaps = node("a = 0 -> pre b; b = 0 -> pre a; ok = a = 0;");
    // Only distinct states keep `a` from idling at 1 for any number of steps.
    let idles = node("a = 0 -> if pre a = 1 and i > 0 then 2 else pre a; b = 0; ok = a <> 2;");
    // No run has a third step, which does not undo a failure at the second.
    let ends = node("a = 0 -> pre a + 1; b = 0; assert a < 2; ok = a < 1;");
    let assumes = node("a = i; b = 0; assert i > 0; ok = a > b;");
    let unguarded = node("a = pre i; b = 0; ok = a <> 5;");
    for (program, case, depth, expected) in [
        (COUNTER, Induction, 1, Unsat),
        (&counts_to_two, Base, 2, Unsat),
        (&counts_to_two, Base, 3, Sat),
        (&counts_to_two, Base, 5, Sat),
        (&swaps, Induction, 1, Sat),
        (&swaps, Induction, 2, Unsat),
        (&idles, Induction, 1, Sat),
        (&idles, Induction, 2, Unsat),
        (&ends, Base, 4, Sat),
        (&assumes, Base, 3, Unsat),
        (&assumes, Induction, 1, Unsat),
        (&unguarded, Base, 1, Sat),
    ] {
        for switches in Switches::ALL {
            let answer = explain(program, case, depth, switches);
            assert_eq!(answer.satisfiability, expected, "{program} {depth}: {:?}", answer.reason);
        }
    }
}

#[test]
fn a_model_that_breaks_nothing_fails_its_replay() {
    let (program, mut pool) = (entail_lustre::read(COUNTER).unwrap(), Pool::new());
    let main = (&program.mains[0], program.mains[0].lower(&mut pool).unwrap());
    let unrolled = Unrolled::new(&mut pool, main, 0, Base, 2).unwrap();
    assert!(unrolled.replay(&pool, &Model::default()).is_err());
}
