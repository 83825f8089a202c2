//! The loop: a SAT model picks constraints, and a conflict among them becomes a clause.

use std::cmp::Reverse;

use entail_api::{Effort, Literal, LoopStep, Switches};
use entail_logic::{Model, Pool, Term, Value};
use entail_solver::{Budget, Context};
use rustc_hash::FxHashMap;

use crate::clauses::{Clauses, Role, index};
use crate::gauss::{self, Row};
use crate::recording::Recording;
use crate::sat::{Assignment, Sat};
use crate::theory::Theory;

/// The loop's word, not yet checked.
pub(crate) enum Ending {
    Model(Model),
    Exhausted,
    Unknown(String),
}

pub(crate) struct Search<'a> {
    clauses: &'a Clauses,
    distances: &'a [Option<usize>],
    switches: Switches,
    sat: Sat<'a>,
    theory: Theory<'a>,
    rows: FxHashMap<Literal, Row>,
    rounds: usize,
    pub recording: Recording,
    /// The minimal inconsistent subsets so far.
    pub conflicts: Vec<Vec<Literal>>,
}

impl<'a> Search<'a> {
    pub fn new(
        context: &Context,
        pool: &mut Pool,
        clauses: &'a Clauses,
        distances: &'a [Option<usize>],
        switches: Switches,
        recording: Recording,
    ) -> Search<'a> {
        Search {
            clauses,
            distances,
            switches,
            sat: Sat::new(pool, clauses),
            theory: Theory::new(context, clauses),
            rows: FxHashMap::default(),
            rounds: 0,
            recording,
            conflicts: Vec::new(),
        }
    }

    /// A model has values for the `symbols`.
    pub fn run(&mut self, pool: &mut Pool, symbols: &[Term], budget: &Budget) -> (Ending, Effort) {
        self.recording.add(|| LoopStep::Clauses);
        self.recording.add(|| LoopStep::Variables);
        let ending = loop {
            match self.round(pool, symbols, budget) {
                Ok(None) => {}
                Ok(Some(ending)) => break ending,
                Err(reason) => break Ending::Unknown(reason),
            }
        };
        let effort = Effort {
            switches: self.switches,
            rounds: self.rounds,
            theory_checks: self.theory.checks,
            finished: !matches!(ending, Ending::Unknown(_)),
        };
        (ending, effort)
    }

    fn round(
        &mut self,
        pool: &mut Pool,
        symbols: &[Term],
        budget: &Budget,
    ) -> Result<Option<Ending>, String> {
        let found = self.sat.solve(pool, budget)?;
        self.rounds += 1;
        let round = self.rounds;
        let Some(mut assignment) = found else {
            self.recording.add(|| LoopStep::Exhausted { round });
            return Ok(Some(Ending::Exhausted));
        };
        if self.switches.guards {
            self.sat.lower_guards(&mut assignment);
        }
        self.recording.add(|| LoopStep::Model {
            round,
            true_variables: self.clauses.literals().filter(|&v| assignment.holds(v)).collect(),
        });
        let picked = self.pick(&assignment);
        self.recording.add(|| LoopStep::Pick { picked: picked.clone() });

        let mut conflict = match self.cheap_conflict(pool, &picked, budget) {
            Some(origins) => origins,
            None => {
                let consistent = self.theory.is_consistent(pool, &picked, budget)?;
                self.recording.add(|| LoopStep::Theory { consistent });
                if consistent {
                    return Ok(Some(Ending::Model(self.model(pool, symbols, &assignment)?)));
                }
                picked
            }
        };
        conflict.sort_by_key(|&literal| Reverse(self.distance(literal)));
        let mut subset = self.theory.minimise(pool, conflict, budget, &mut self.recording)?;
        subset.sort_by_key(|literal| literal.abs());
        let clause: Vec<Literal> = subset.iter().map(|literal| -literal).collect();
        self.sat.add(pool, &clause);
        self.recording.add(|| LoopStep::Learn { clause });
        self.conflicts.push(subset);
        Ok(None)
    }

    fn pick(&self, assignment: &Assignment) -> Vec<Literal> {
        let constraints = self.clauses.literals().filter(|&v| self.clauses.constraint(v).is_some());
        let signed = constraints.map(|v| if assignment.holds(v) { v } else { -v });
        signed.filter(|&literal| literal > 0 || !self.switches.guards).collect()
    }

    fn cheap_conflict(
        &mut self,
        pool: &Pool,
        picked: &[Literal],
        budget: &Budget,
    ) -> Option<Vec<Literal>> {
        if !self.switches.gauss || picked.is_empty() {
            return None;
        }
        let mut closest_first = picked.to_vec();
        closest_first.sort_by_key(|&literal| self.distance(literal));
        let row = |literal| {
            let constraint = self.clauses.constraint(literal)?;
            let known = self.rows.entry(literal);
            Some(known.or_insert_with(|| Row::new(pool, literal, constraint)).clone())
        };
        let rows = closest_first.into_iter().filter_map(row).collect();
        gauss::find_conflict(pool, rows, budget, &mut self.recording)
    }

    fn distance(&self, literal: Literal) -> usize {
        self.distances[index(literal)].unwrap_or(usize::MAX)
    }

    /// Numbers from the theory solver, and Booleans from the SAT solver.
    fn model(
        &self,
        pool: &Pool,
        symbols: &[Term],
        assignment: &Assignment,
    ) -> Result<Model, String> {
        let mut model = self.theory.values(pool, symbols).ok_or("Z3 gave no values")?;
        for (literal, variable) in self.clauses.literals().zip(&self.clauses.variables) {
            if let (Role::Input, Some(symbol)) = (variable.role, pool.as_variable(variable.term)) {
                model.set(symbol, Value::Bool(assignment.holds(literal)));
            }
        }
        Ok(model)
    }
}
