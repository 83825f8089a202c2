//! The simplifier's steps, whole and rule by rule.

use entail_check::{Chain, Confirmers, Detour, Instance, Relation, Step};
use entail_logic::{Pool, Sort, Term, TermSet};
use entail_solver::Context;

use crate::common::{ACCEPTED, ample, outcome, read};

fn integer(pool: &mut Pool, name: &str) -> Term {
    pool.declare(name, &[], Sort::Int).map(|it| pool.variable(it)).unwrap()
}

/// A step that is refused leaves the chain as it was.
fn try_step(pool: &mut Pool, mut chain: Chain, step: Step, detour: Option<Detour>) -> String {
    let (context, input, output) = (Context::new(), chain.output(), step.formula);
    let found = outcome(chain.extend(&context, pool, &[step], detour, &ample()));
    chain.conclude(&context, pool, &ample()).unwrap();
    assert_eq!(chain.output(), if found == ACCEPTED { output } else { input });
    assert_eq!(chain.certificate(pool).confirmers(), Confirmers::Both);
    found
}

#[test]
fn whole_steps() {
    let inexact = "after implies before, with terms put in for the eliminated symbols.";
    let table = [
        ("x > 1", Some(("y", 1)), ACCEPTED),
        ("x > 1", Some(("y", 0)), inexact),
        ("x > 2", Some(("y", 1)), "before implies after."),
        ("x > 1", None, "after implies before."),
        ("y > 0", Some(("x", 9)), "Only dropped symbols are eliminated."),
        ("x > 1 || z > z", Some(("y", 1)), "The output has only the input's symbols."),
    ];
    for (output, witness, expected) in table {
        let pool = &mut Pool::new();
        let chain =
            Chain::new(read(pool, "x > y && y > 0"), TermSet::from_iter([integer(pool, "y")]));
        let witnesses =
            Vec::from_iter(witness.map(|(name, it)| (integer(pool, name), pool.int(it))));
        let step = Step {
            pass: "test",
            formula: read(pool, output),
            relation: Relation::Exact { witnesses },
        };
        assert_eq!(try_step(pool, chain, step, None), expected, "{output}");
    }
}

#[test]
fn steps_by_rules() {
    let (sound, unsound) = ("(v + v > 2) == (v > 1)", "(v + v > 2) == (v > 0)");
    let follows = "By that and by instances of the rules, before is equivalent to after.";
    let table = [
        (sound, "v", "x > 1", ACCEPTED),
        (unsound, "v", "x > 0", "These rewrite rules are valid."),
        (sound, "v", "x > 0", follows),
        // Replacing a part of a rule that is no constant would make a false instance of a true one.
        (sound, "v > 1", "x > 0", "Each instance comes from its rule."),
    ];
    for (rule, replaced, output, expected) in table {
        let pool = &mut Pool::new();
        let chain = Chain::new(read(pool, "x + x > 2"), TermSet::default());
        let (rule, rewritten) = (read(pool, rule), read(pool, output));
        let mut terms = vec![(integer(pool, "v"), integer(pool, "x"))];
        terms.extend((replaced != "v").then(|| (read(pool, replaced), rewritten)));
        let detour =
            Detour { instances: vec![Instance { rule, terms }], equations: Term::TRUE, rewritten };
        let step = Step::equivalent("test", rewritten);
        assert_eq!(try_step(pool, chain, step, Some(detour)), expected, "{output}");
    }
}
