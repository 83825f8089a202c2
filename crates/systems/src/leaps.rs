//! Derivations in which one inference may stand for many rounds of a cycle of clauses.

use std::collections::BTreeMap;

use entail_logic::{Evaluator, Model, Pool, Sort, Term, Value};

use crate::{Derivation, Inference};

/// One use of a clause in each round.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    pub clause: usize,
    /// Each constant of the clause, with its value as a term over the counter.
    pub values: Vec<(Term, Term)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Leap {
    pub rounds: u64,
    /// An integer or bit-vector constant: the number of a round, from 0.
    pub counter: Term,
    pub cycle: Vec<Move>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LongDerivation {
    pub derivation: Derivation,
    /// By their inferences. Such a one is the last move of the last round, but has the premise of
    /// the first move of the first.
    pub leaps: BTreeMap<usize, Leap>,
}

impl Leap {
    /// The values of a move's constants in one round.
    pub fn values(&self, pool: &Pool, of: &Move, round: u64) -> Option<Model> {
        let number = match *pool.sort(self.counter) {
            Sort::Int => Value::Int(round.into()),
            Sort::BitVec(width) => Value::Bits(entail_logic::Bits::wrapping(width, &round.into())),
            _ => return None,
        };
        let (mut counter, mut values) = (Model::default(), Model::default());
        counter.set(pool.as_variable(self.counter)?, number);
        let mut evaluator = Evaluator::new(counter);
        for &(constant, term) in &of.values {
            values.set(pool.as_variable(constant)?, evaluator.value(pool, term)?.clone());
        }
        Some(values)
    }
}

impl LongDerivation {
    /// With an inference for each move of the leaps that fit into `most` more of them.
    pub fn spelled_out(&self, pool: &Pool, mut most: u64) -> Option<LongDerivation> {
        let (mut steps, mut leaps, mut positions) = (Vec::new(), BTreeMap::new(), Vec::new());
        for (step, inference) in self.derivation.0.iter().enumerate() {
            let premises = inference.premises.iter().map(|&it| positions.get(it).copied());
            let mut premises: Vec<usize> = premises.collect::<Option<_>>()?;
            let leap = self.leaps.get(&step);
            let size = |leap: &Leap| leap.rounds.saturating_mul(leap.cycle.len() as u64);
            if let Some(leap) = leap.filter(|leap| (1..=most).contains(&size(leap))) {
                most -= size(leap);
                for round in 0..leap.rounds {
                    for each in &leap.cycle {
                        let values = leap.values(pool, each, round)?;
                        let premises = std::mem::replace(&mut premises, vec![steps.len()]);
                        steps.push(Inference { clause: each.clause, premises, values });
                    }
                }
            } else {
                leaps.extend(leap.map(|leap| (steps.len(), leap.clone())));
                steps.push(Inference { premises, ..inference.clone() });
            }
            positions.push(steps.len() - 1);
        }
        Some(LongDerivation { derivation: Derivation(steps), leaps })
    }
}
