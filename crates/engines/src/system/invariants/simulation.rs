//! Random runs of a system.

use std::collections::BTreeMap;

use entail_logic::{Interpretation, Model, Op, Pool, Sort, Value};
use entail_solver::Budget;
use entail_systems::{Trace, TransitionSystem};
use fastrand::Rng;
use num_rational::BigRational;

use crate::guess::{thresholds, value_near};
use crate::system::board::Seat;
use crate::system::unroll::fixed_values;

/// Random inputs that are tried for one step before the assumptions count as too strict.
const TRIES: usize = 12;
/// Of a long run, so many states are kept from its start, and then one in `THINNING`.
const DENSE: usize = 30;
const THINNING: usize = 37;

pub(super) struct Simulator<'s> {
    system: &'s TransitionSystem,
    random: Rng,
    constants: Vec<BigRational>,
    initial: Model,
    /// In one run of so many steps, a Boolean input is new. Holding inputs steady gets further.
    restlessness: u32,
}

struct Choices<'a> {
    random: &'a mut Rng,
    constants: &'a [BigRational],
    /// Its values are taken over, but for one in `changes`.
    like: &'a Model,
    changes: Option<u32>,
}

impl Interpretation for Choices<'_> {
    fn value(&mut self, _: &Pool, op: Op, _: &[&Value], sort: &Sort) -> Option<Value> {
        let Op::Apply(symbol) = op else { return Some(Value::default_of(sort)) };
        let is_kept = self.changes.is_none_or(|changes| self.random.u32(..changes) > 0);
        if let Some(value) = self.like.get(symbol).filter(|_| is_kept) {
            return Some(value.clone());
        }
        let number = match self.random.choice(self.constants) {
            Some(constant) if self.random.bool() => constant.clone(),
            _ => BigRational::from_integer(self.random.i32(-3..12).into()),
        };
        Some(value_near(sort, number, self.random))
    }
}

impl<'s> Simulator<'s> {
    pub fn new(pool: &Pool, system: &'s TransitionSystem, seed: u32) -> Simulator<'s> {
        let mut initial = Model::default();
        for (variable, value) in fixed_values(pool, system.init) {
            if let Some((symbol, value)) = pool.as_variable(variable).zip(pool.value(value)) {
                initial.set(symbol, value.clone());
            }
        }
        let constants = thresholds(pool, &system.cone(pool, &system.properties));
        Simulator {
            system,
            random: Rng::with_seed(seed.into()),
            constants,
            initial,
            restlessness: 1,
        }
    }

    pub fn step(&mut self, pool: &Pool, previous: Option<&Model>) -> Option<Model> {
        (0..TRIES).find_map(|attempt| {
            // Inputs close to the last ones are the likeliest to satisfy the assumptions again.
            let changes = previous.map(|_| self.restlessness << (attempt / 2));
            let like = previous.unwrap_or(&self.initial);
            let choices =
                Choices { random: &mut self.random, constants: &self.constants, like, changes };
            let state = self.system.step(pool, previous, choices)?;
            let starts =
                || entail_logic::Evaluator::new(&state).truth(pool, self.system.init) == Some(true);
            (previous.is_some() || starts()).then_some(state)
        })
    }

    /// Reachable states, and the shortest run that broke each property.
    pub fn sample(
        &mut self,
        seat: &Seat,
        runs: usize,
        length: usize,
        budget: &Budget,
    ) -> (Vec<Model>, BTreeMap<usize, Trace>) {
        let (mut states, mut failures) = (Vec::new(), BTreeMap::<usize, Trace>::new());
        for run in 0..runs {
            let (mut trace, mut open) = (Trace::default(), seat.board.open());
            let budget = budget.share(2.0 / (runs - run + 1) as f64);
            self.restlessness = [1, 4, 64][run % 3];
            while trace.steps.len() < length
                && !budget.is_spent()
                && let Some(state) = self.step(seat.pool, trace.steps.last())
            {
                trace.steps.push(state);
                let last = trace.steps.len() - 1;
                let fails = |property: &mut usize| {
                    let value = trace.value(seat.pool, last, self.system.properties[*property]);
                    value == Some(Value::Bool(false))
                };
                for property in open.extract_if(.., fails) {
                    if failures.get(&property).is_none_or(|known| known.steps.len() > last + 1) {
                        failures.insert(property, trace.clone());
                    }
                }
            }
            let is_kept = |(step, _): &(usize, Model)| *step < DENSE || step % THINNING == 0;
            states.extend(
                trace.steps.into_iter().enumerate().filter(is_kept).map(|(_, state)| state),
            );
        }
        self.restlessness = 1;
        (states, failures)
    }
}
