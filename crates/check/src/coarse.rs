//! Leaves out the float arithmetic that a refutation does not need, since each operation costs a
//! solver thousands of gates.
//!
//! A new constant takes the place of each such result. Whichever are replaced, every model of the
//! formula gives one of the coarser formula. So if that has none, neither has the formula.

use std::time::Duration;

use entail_logic::{Evaluator, FloatOp, Op, Pool, Term, TermMap, TermSet};
use entail_solver::{Answer, Budget, Context, SolverModel};

use crate::Checker;
use crate::certificate::Claims;

/// With fewer operations there is little to gain.
const FEWEST_OPERATIONS: usize = 8;
/// What the try may take of the time that is left.
const SHARE: f64 = 0.4;
const LONGEST: Duration = Duration::from_secs(20);

/// A coarser formula that Z3 finds unsatisfiable. It starts without any operation, and takes in those
/// on the path of each model, until that would be half of them.
pub fn coarse_refutation(
    context: &Context,
    pool: &mut Pool,
    formula: Term,
    budget: &Budget,
) -> Option<Term> {
    let mut left_out = pool.postorder(&[formula]);
    left_out.retain(|&term| is_arithmetic(pool.op(term)));
    let (count, budget) = (left_out.len(), budget.share(SHARE).within(LONGEST));
    (count >= FEWEST_OPERATIONS).then_some(())?;
    let constant = |it: Term| (it, pool.fresh_constant("result", pool.sort(it).clone()));
    let mut left_out: Vec<(Term, Term)> = left_out.into_iter().map(constant).collect();
    while 2 * left_out.len() > count {
        let (mut images, mut solver) = (left_out.iter().copied().collect(), context.solver());
        let coarse = pool.substitute(formula, &mut images);
        solver.assert(pool, coarse);
        match solver.check(&budget) {
            Answer::Unsat => return Some(coarse),
            answer => (answer == Answer::Sat).then_some(())?,
        }
        let (used, before) =
            (on_path(pool, formula, &mut images, solver.model()?)?, left_out.len());
        left_out.retain(|(operation, _)| !used.contains(operation));
        (left_out.len() < before).then_some(())?;
    }
    None
}

impl Checker<'_> {
    /// Puts stronger claims with less arithmetic in the place of some. Says whether there were any.
    pub(crate) fn coarsen(&self, pool: &mut Pool, claims: &mut Claims) -> bool {
        let mut has_changed = false;
        for (comment, claim) in &mut claims.claims {
            let denied = pool.not(*claim);
            if let Some(coarse) = coarse_refutation(self.context, pool, denied, self.budget) {
                (*claim, has_changed) = (pool.not(coarse), true);
                *comment +=
                    " Each `result` stands for a float operation whose value does not matter.";
            }
        }
        has_changed
    }
}

fn is_arithmetic(op: Op) -> bool {
    use FloatOp::{Add, Div, Mul, Sqrt, Sub};
    matches!(op, Op::Float(Add | Sub | Mul | Div | Sqrt))
}

/// The terms that make the formula true in a model of its image.
fn on_path(
    pool: &mut Pool,
    formula: Term,
    images: &mut TermMap<Term>,
    model: SolverModel,
) -> Option<TermSet> {
    // An equation that names a float's bits matters only once they do.
    let (mut pending, mut floats) = (Vec::new(), TermMap::default());
    for conjunct in pool.conjuncts(formula) {
        if let (Op::Eq, &[named, float]) = (pool.op(conjunct), pool.args(conjunct))
            && let (Op::Float(FloatOp::Convert(_)), &[bits]) = (pool.op(named), pool.args(named))
        {
            floats.insert(bits, float);
        } else {
            pending.push(conjunct);
        }
    }
    let (mut model, mut used) = (Evaluator::new(model), TermSet::default());
    let mut truth = |pool: &mut Pool, term: Term| {
        let image = pool.substitute(term, images);
        model.truth(pool, image)
    };
    while let Some(term) = pending.pop() {
        if !used.insert(term) {
            continue;
        }
        let (op, args) = (pool.op(term), pool.args(term).to_vec());
        match op {
            Op::Ite => pending.extend([args[0], args[2 - usize::from(truth(pool, args[0])?)]]),
            Op::And | Op::Or if truth(pool, term)? == (op == Op::Or) => {
                pending.extend(args.into_iter().find(|&it| truth(pool, it) == Some(op == Op::Or)));
            }
            _ => pending.extend(args.into_iter().chain(floats.get(&term).copied())),
        }
    }
    Some(used)
}
