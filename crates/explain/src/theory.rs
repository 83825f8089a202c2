//! The arithmetic half of the loop: Z3 is asked about conjunctions of constraints, and no more.

use std::time::Duration;

use entail_api::{Literal, LoopStep};
use entail_logic::{Model, Pool, Sort, Term, TermSet};
use entail_solver::{Answer, Budget, Context, Solver};
use rustc_hash::FxHashMap;

use crate::clauses::Clauses;
use crate::recording::Recording;

/// Z3's incremental core can branch for ever on integers, even for constraints that are not picked.
/// After this long a fresh solver gets the picked ones alone.
const INCREMENTAL_TIME: Duration = Duration::from_millis(250);

pub(crate) struct Theory<'c> {
    clauses: &'c Clauses,
    solver: Solver,
    /// The solver that answered the latest check, if the incremental one did not.
    fresh: Option<Solver>,
    /// For each literal picked so far, the assumption that brings in its constraint.
    switches: FxHashMap<Literal, Term>,
    /// Within a round: the assumptions that Z3 needed for its latest `unsat`.
    core: Option<TermSet>,
    pub checks: usize,
}

impl<'c> Theory<'c> {
    pub fn new(context: &Context, clauses: &'c Clauses) -> Theory<'c> {
        let solver = context.incremental_solver();
        Theory {
            clauses,
            solver,
            fresh: None,
            switches: FxHashMap::default(),
            core: None,
            checks: 0,
        }
    }

    pub fn is_consistent(
        &mut self,
        pool: &mut Pool,
        picked: &[Literal],
        budget: &Budget,
    ) -> Result<bool, String> {
        self.checks += 1;
        let assumptions: Vec<Term> = picked.iter().map(|&each| self.switch(pool, each)).collect();
        let mut answer =
            self.solver.check_assuming(pool, &assumptions, &budget.within(INCREMENTAL_TIME));
        self.fresh = None;
        if answer == Answer::Unsat {
            self.core = Some(self.solver.core().into_iter().collect());
        } else if answer != Answer::Sat {
            answer = self.check_afresh(pool, picked, budget);
            self.core = None;
        }
        match answer {
            Answer::Unknown(reason) => Err(reason),
            decided => Ok(decided == Answer::Sat),
        }
    }

    /// Whether Z3 stalls is largely luck, so its two arithmetic solvers take ever longer turns.
    fn check_afresh(&mut self, pool: &Pool, picked: &[Literal], budget: &Budget) -> Answer {
        let mut attempt = 0;
        loop {
            let fresh = self.fresh.insert(self.solver.context().solver());
            fresh.set_number("arith.solver", if attempt % 2 == 0 { 2 } else { 6 });
            fresh.set_number("random_seed", attempt);
            let constraints = picked.iter().filter_map(|&each| self.clauses.constraint(each));
            constraints.for_each(|constraint| fresh.assert(pool, constraint));
            let turn = budget.within(INCREMENTAL_TIME * (1 << (attempt / 2)));
            match fresh.check(&turn) {
                Answer::Unknown(_) if turn.is_spent() && !budget.is_spent() => attempt += 1,
                answer => return answer,
            }
        }
    }

    /// After a consistent set.
    pub fn values(&self, pool: &Pool, symbols: &[Term]) -> Option<Model> {
        self.fresh.as_ref().unwrap_or(&self.solver).model_of(pool, symbols)
    }

    /// Deletion filtering: tries to drop each constraint of an inconsistent set, in the given order.
    pub fn minimise(
        &mut self,
        pool: &mut Pool,
        mut subset: Vec<Literal>,
        budget: &Budget,
        recording: &mut Recording,
    ) -> Result<Vec<Literal>, String> {
        let mut position = 0;
        while position < subset.len() {
            let tried = subset.remove(position);
            let switch = self.switch(pool, tried);
            // The rest still has the whole core, so Z3 need not be asked.
            let needed = if self.core.as_ref().is_some_and(|core| !core.contains(&switch)) {
                self.checks += 1;
                false
            } else {
                self.is_consistent(pool, &subset, budget)?
            };
            recording.add(|| LoopStep::Filter { tried, needed });
            if needed {
                subset.insert(position, tried);
                position += 1;
            }
        }
        self.core = None;
        Ok(subset)
    }

    fn switch(&mut self, pool: &mut Pool, literal: Literal) -> Term {
        *self.switches.entry(literal).or_insert_with(|| {
            let switch = pool.fresh_constant("picked", Sort::Bool);
            let constraint = self.clauses.constraint(literal).expect("only constraints are picked");
            let guarded = pool.implies(switch, constraint);
            self.solver.assert(pool, guarded);
            switch
        })
    }
}
