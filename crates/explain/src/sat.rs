//! The Boolean half of the loop: Z3 is given the clauses alone, and knows nothing of the numbers.

use entail_api::Literal;
use entail_logic::{Evaluator, Pool, Term};
use entail_solver::{Answer, Budget, Context, Solver};

use crate::clauses::{Clauses, Role, index};

/// A value for each variable.
pub(crate) struct Assignment(Vec<bool>);

impl Assignment {
    pub fn holds(&self, literal: Literal) -> bool {
        self.0[index(literal)] == (literal > 0)
    }
}

pub(crate) struct Sat<'c> {
    clauses: &'c Clauses,
    solver: Solver,
    /// For each variable, the original clauses that have it unnegated.
    supported: Vec<Vec<&'c [Literal]>>,
}

impl<'c> Sat<'c> {
    pub fn new(pool: &mut Pool, clauses: &'c Clauses) -> Sat<'c> {
        // In a context of its own, so that the models do not depend on what ran before.
        let solver = Context::new().incremental_solver();
        let mut sat = Sat { clauses, solver, supported: vec![Vec::new(); clauses.variables.len()] };
        for clause in &clauses.clauses {
            sat.add(pool, clause);
            for &literal in clause.iter().filter(|&&literal| literal > 0) {
                sat.supported[index(literal)].push(clause);
            }
        }
        sat
    }

    pub fn add(&mut self, pool: &mut Pool, clause: &[Literal]) {
        let term = |&literal: &Literal| {
            let variable = self.clauses.variables[index(literal)].term;
            if literal > 0 { variable } else { pool.not(variable) }
        };
        let literals: Vec<Term> = clause.iter().map(term).collect();
        let clause = pool.or(literals);
        self.solver.assert(pool, clause);
    }

    pub fn solve(&mut self, pool: &Pool, budget: &Budget) -> Result<Option<Assignment>, String> {
        match self.solver.check(budget) {
            Answer::Unsat => Ok(None),
            Answer::Unknown(reason) => Err(reason),
            Answer::Sat => {
                let values = self.solver.model().and_then(|model| {
                    let mut evaluator = Evaluator::new(model);
                    self.clauses.variables.iter().map(|v| evaluator.truth(pool, v.term)).collect()
                });
                Ok(Some(Assignment(values.ok_or("Z3 gave no model of the clauses")?)))
            }
        }
    }

    /// Makes each guard false that no clause relies on, such as that of a branch not taken. Learned
    /// clauses stay true, since with guards they have only negated variables.
    pub fn lower_guards(&self, assignment: &mut Assignment) {
        let is_guard = |&guard: &Literal| self.clauses.variables[index(guard)].role != Role::Input;
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for guard in self.clauses.literals().filter(is_guard) {
                let holds_without = |clause: &&[Literal]| {
                    clause.iter().any(|&other| other != guard && assignment.holds(other))
                };
                if assignment.holds(guard) && self.supported[index(guard)].iter().all(holds_without)
                {
                    assignment.0[index(guard)] = false;
                    has_changed = true;
                }
            }
        }
    }
}
