//! The steps of a symbolic run, and the derivation that a model makes of them.

use std::rc::Rc;

use entail_logic::{Evaluator, Model, Pool, Term, TermMap, Value};
use entail_simplify::{Rewriter, Style};
use entail_solver::SolverModel;
use entail_systems::{Inference, Leap, LongDerivation, Move};

use super::paths::{Rules, mapping};
use super::shortcut::Shortcut;

#[derive(Clone)]
pub(super) enum Way {
    /// With its path, if the rule lies on a cycle.
    Rule(usize, Option<usize>),
    /// With the paths of its cycle.
    Shortcut(Rc<Shortcut>, Vec<usize>),
}

pub(super) struct Step {
    pub way: Way,
    /// Of the constants in the rule or the shortcut.
    pub copies: TermMap<Term>,
}

pub(super) fn derivation(
    pool: &mut Pool,
    rules: &Rules,
    trace: &[Step],
    model: SolverModel,
) -> Option<LongDerivation> {
    let (model, mut long) = (&mut Evaluator::new(model), LongDerivation::default());
    for Step { way, copies } in trace {
        let position = long.derivation.0.len();
        let mut value = |pool: &Pool, constant| model.value(pool, *copies.get(&constant)?).cloned();
        let (clause, values) = match way {
            Way::Rule(rule, _) => {
                let (rule, mut values) = (&rules.all[*rule], Model::default());
                for &constant in &rule.constants {
                    values.set(pool.as_variable(constant)?, value(pool, constant)?);
                }
                (rule.clause, values)
            }
            Way::Shortcut(shortcut, _) => {
                let leap = leap(pool, rules, shortcut, &mut value)?;
                let Some(round) = leap.rounds.checked_sub(1) else { continue };
                let last = leap.cycle.last()?;
                let inference = (last.clause, leap.values(pool, last, round)?);
                long.leaps.insert(position, leap);
                inference
            }
        };
        let premises = Vec::from_iter(position.checked_sub(1));
        long.derivation.0.push(Inference { clause, premises, values });
    }
    Some(long)
}

fn leap(
    pool: &mut Pool,
    rules: &Rules,
    shortcut: &Shortcut,
    value: &mut dyn FnMut(&Pool, Term) -> Option<Value>,
) -> Option<Leap> {
    let rounds = match value(pool, shortcut.rounds)? {
        Value::Bits(bits) => bits.unsigned(),
        number => number.as_int()?.clone(),
    };
    let counter = pool.fresh_constant("round", pool.sort(shortcut.rounds).clone());
    let (parameters, mut fixed) = (rules.parameters(Some(shortcut.predicate)), TermMap::default());
    for &constant in parameters.iter().chain(&shortcut.locals) {
        let value = value(pool, constant)?;
        fixed.insert(constant, pool.literal(value));
    }
    let (rewriter, mut start) = (&mut Rewriter::new(pool, Style::default()), fixed.clone());
    start.insert(shortcut.rounds, counter);
    let forms: Vec<Term> =
        shortcut.updates.iter().map(|&it| rewriter.substitute(it, &mut start)).collect();
    fixed.extend(mapping(parameters, &forms));
    let in_round = |each: &Move| {
        let values =
            each.values.iter().map(|&(it, term)| (it, rewriter.substitute(term, &mut fixed)));
        Move { clause: each.clause, values: values.collect() }
    };
    let cycle = shortcut.moves.iter().map(in_round).collect();
    Some(Leap { rounds: rounds.try_into().ok()?, counter, cycle })
}
