//! From invariants and paths back to solutions and derivations.

use entail_logic::{Evaluator, Model, Op, Pool, Term, TermMap, Value};
use entail_solver::Answer;
use entail_systems::{Clause, Derivation, Solution};

use super::{Job, State, renamed};
use crate::cube;
use crate::horn::unfolding::Unfolding;

impl Job<'_> {
    /// A step leaves open the slots that its predicate does not use, so any value will do for them.
    pub(super) fn solution(&mut self, invariant: Term) -> Solution {
        let Job { pool, steps, system, .. } = self;
        let definition = |(number, slots): (usize, &Vec<usize>)| {
            let unused = |&slot: &Term| pool.literal(Value::default_of(pool.sort(slot)));
            let mut frame: Vec<Term> = steps.state.iter().map(unused).collect();
            if let Some(location) = frame.last_mut().filter(|_| steps.slots.len() > 1) {
                *location = pool.int(number);
            }
            let parameters = &system.predicates[number].parameters;
            slots.iter().zip(parameters).for_each(|(&slot, &parameter)| frame[slot] = parameter);
            let definition = renamed(pool, &[invariant], &steps.state, &frame)[0];
            without_settled_atoms(pool, definition)
        };
        Solution(steps.slots.iter().enumerate().map(definition).collect())
    }

    pub(super) fn derivation(&mut self, path: &[State]) -> Option<Derivation> {
        let Job { context, pool, steps, system, budget, .. } = self;
        let (mut unfolding, mut last) = (Unfolding::new(context, system), None);
        for state in path.iter().map(Some).chain([None]).take_while(|_| !budget.is_spent()) {
            let predicate = match state {
                Some(state) if steps.slots.len() > 1 => state.last()?.as_int()?.try_into().ok(),
                state => state.map(|_| 0),
            };
            let node = unfolding.add(pool, predicate);
            if let Some((state, predicate)) = state.zip(predicate) {
                let values: State =
                    steps.slots[predicate].iter().map(|&it| state[it].clone()).collect();
                let pinned = cube::point(pool, &unfolding.arguments(node), &values);
                unfolding.solver.assert(pool, pinned);
            }
            unfolding.solver.assert(pool, unfolding.derived(node));
            let premise = last.and_then(|(_, predicate)| predicate);
            let follows = |it: &Clause| it.body.first().map(|it| it.predicate) == premise;
            unfolding
                .define(pool, node, follows, |_, _, _, _| last.iter().map(|it| it.0).collect());
            last = Some((node, predicate));
        }
        (unfolding.solver.check(budget) == Answer::Sat)
            .then(|| unfolding.derivation(pool, last?.0))?
    }
}

/// Evaluates the atoms without constants, such as those that asked for the location.
fn without_settled_atoms(pool: &mut Pool, formula: Term) -> Term {
    let (mut values, mut images) = (Evaluator::new(Model::default()), TermMap::<Term>::default());
    for term in pool.postorder_where(&[formula], |it| pool.is_bool(it)) {
        let args = pool.args(term).iter().map(|arg| *images.get(arg).unwrap_or(arg));
        let image = match (pool.op(term), &args.collect::<Vec<Term>>()[..]) {
            (op @ (Op::And | Op::Or), args) => pool.junction(op, args.to_vec()),
            (Op::Not, &[operand]) => pool.not(operand),
            (Op::Implies, &[premise, conclusion]) => pool.implies(premise, conclusion),
            (op, _) if !op.is_quantifier() && pool.symbols(&[term]).is_empty() => {
                values.truth(pool, term).map_or(term, Term::from_bool)
            }
            _ => term,
        };
        images.insert(term, image);
    }
    *images.get(&formula).unwrap_or(&formula)
}
