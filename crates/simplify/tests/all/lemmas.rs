//! Proofs of a rewriting, one operator at a time.

use entail_check::{Chain, Relation, Step};
use entail_logic::{Op, Pool, Term, TermMap, TermSet};
use entail_simplify::{Rewriter, detour};
use entail_solver::Context;

use crate::common::{ample, cases, read, styles};

fn by_lemmas(
    proof: &mut Chain,
    context: &Context,
    pool: &mut Pool,
    step: Step,
    rounds: &[TermMap<Term>],
) -> bool {
    let way = detour(context, pool, proof.output(), step.witnesses(), rounds, &ample());
    way.is_some() && proof.extend(context, pool, &[step], way, &ample()).is_ok()
}

#[test]
fn every_rewriting_is_proved_by_its_lemmas() {
    for (mut case, style) in cases(24).zip(styles().collect::<Vec<_>>().into_iter().cycle()) {
        let (context, mut images) = (Context::new(), TermMap::default());
        let rewritten = Rewriter::new(&mut case.pool, style).substitute(case.formula, &mut images);
        let mut proof = Chain::new(case.formula, TermSet::default());
        let step = Step::equivalent("rewrite", rewritten);
        let proved = by_lemmas(&mut proof, &context, &mut case.pool, step, &[images]);
        assert!(proved, "{}", case.beside(rewritten));
        assert_eq!(proof.conclude(&context, &mut case.pool, &ample()), Ok(()));
    }
}

#[test]
fn a_wrong_rule_or_a_wrong_end_is_rejected() {
    let (context, mut pool) = (Context::new(), Pool::new());
    let [formula, strict, weak] = ["x > 0 && y > x", "y > x", "y >= x"].map(|t| read(&mut pool, t));
    let mut images = TermMap::from_iter([(strict, weak)]);
    let weaker = pool.substitute(formula, &mut images);
    for rounds in [vec![images], Vec::new()] {
        let mut proof = Chain::new(formula, TermSet::default());
        let step = Step::equivalent("wrong", weaker);
        assert!(!by_lemmas(&mut proof, &context, &mut pool, step, &rounds));
        assert_eq!(proof.output(), formula);
    }
}

#[test]
fn a_substitution_needs_its_equation() {
    for (text, is_stated) in [("y == x + 1 && y > 3", true), ("y >= x + 1 && y > 3", false)] {
        let (context, mut pool) = (Context::new(), Pool::new());
        let [formula, equation] = [text, "y == x + 1"].map(|text| read(&mut pool, text));
        let (Op::Eq, &[y, value]) = (pool.op(equation), pool.args(equation)) else { panic!() };
        let mut images = TermMap::from_iter([(y, value)]);
        let step = Step {
            pass: "project",
            formula: pool.substitute(formula, &mut images),
            relation: Relation::Exact { witnesses: vec![(y, value)] },
        };
        let mut proof = Chain::new(formula, TermSet::from_iter([y]));
        let proved = by_lemmas(&mut proof, &context, &mut pool, step, &[images]);
        assert_eq!(proved, is_stated);
    }
}
