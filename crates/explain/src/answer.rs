//! Runs the loop on a problem, and has its verdict checked against the formula as it was read.

use std::time::Duration;

use entail_api::{ExplainAnswer, Literal, LoopConstraint, LoopVariable, Satisfiability, Switches};
use entail_check::{Checker, Confirmers, Script};
use entail_logic::{Evaluator, Fault, Model, Pool, Term};
use entail_solver::{Budget, Context};

use crate::clauses::{Clauses, Role, Variable};
use crate::distance::distances;
use crate::linear::constraint_text;
use crate::recording::Recording;
use crate::search::{Ending, Search};
use crate::{Problem, fragment};

/// The rest of the time is kept for the check.
const LOOP_SHARE: f64 = 0.8;
/// For each setting that is only counted.
const COUNTING_TIME: Duration = Duration::from_secs(1);

pub struct Explainer {
    context: Context,
    formula: Term,
    clauses: Clauses,
    distances: Vec<Option<usize>>,
}

impl Explainer {
    /// Fails on what is not linear arithmetic, or is too large.
    pub fn new(context: &Context, pool: &mut Pool, problem: &Problem) -> Result<Explainer, Fault> {
        let admitted = fragment::admit(pool, problem)?;
        let clauses = Clauses::of(pool, &admitted)?;
        let (formula, distances) = (problem.formula(pool), distances(pool, &clauses));
        Ok(Explainer { context: context.clone(), formula, clauses, distances })
    }

    /// `confirm` is a further test that a model must pass.
    pub fn explain(
        &self,
        pool: &mut Pool,
        switches: Switches,
        budget: &Budget,
        confirm: impl FnOnce(&Pool, &Model) -> Result<(), String>,
    ) -> (ExplainAnswer, Confirmers) {
        let mut search = self.search(pool, switches, Recording::on());
        let symbols = pool.constants(&[self.formula]);
        let (ending, effort) = search.run(pool, &symbols, &budget.share(LOOP_SHARE));
        let variables = self.clauses.variables.iter().zip(&self.distances);
        let mut answer = ExplainAnswer {
            satisfiability: Satisfiability::Unknown,
            reason: None,
            model: None,
            certificate: None,
            obligation: None,
            variables: variables.map(|(&each, &distance)| describe(pool, each, distance)).collect(),
            clauses: self.clauses.clauses.clone(),
            steps: search.recording.steps,
            omitted_steps: search.recording.omitted,
            effort,
            settings: vec![effort],
        };
        let mut by = Confirmers::Nobody;
        let checked = match ending {
            Ending::Unknown(reason) => Err(reason),
            Ending::Model(model) => {
                self.evaluate(pool, &model).and_then(|()| confirm(pool, &model)).map(|()| {
                    answer.satisfiability = Satisfiability::Sat;
                    answer.model = Some(model.describe(pool, &pool.symbols(&[self.formula])));
                })
            }
            Ending::Exhausted => self.prove(pool, &search.conflicts, budget).map(|script| {
                answer.satisfiability = Satisfiability::Unsat;
                (answer.certificate, by) = (Some(script.text().into()), script.confirmers());
            }),
        };
        (ExplainAnswer { reason: checked.err(), ..answer }, by)
    }

    /// Adds what the loop takes under the other settings.
    pub fn compare(&self, pool: &mut Pool, answer: &mut ExplainAnswer, budget: &Budget) {
        let effort = |switches: Switches| {
            if switches == answer.effort.switches {
                return answer.effort;
            }
            let budget = budget.share(0.3).within(COUNTING_TIME);
            self.search(pool, switches, Recording::off()).run(pool, &[], &budget).1
        };
        answer.settings = Switches::ALL.map(effort).into();
    }

    /// What a literal of the answer says of the numbers.
    pub fn constraint(&self, literal: Literal) -> Option<Term> {
        self.clauses.constraint(literal)
    }

    fn search(&self, pool: &mut Pool, switches: Switches, recording: Recording) -> Search<'_> {
        Search::new(&self.context, pool, &self.clauses, &self.distances, switches, recording)
    }

    fn evaluate(&self, pool: &Pool, model: &Model) -> Result<(), String> {
        match Evaluator::new(model).truth(pool, self.formula) {
            Some(true) => Ok(()),
            _ => Err("the loop found a model, but evaluation did not confirm it".into()),
        }
    }

    fn prove(
        &self,
        pool: &mut Pool,
        conflicts: &[Vec<Literal>],
        budget: &Budget,
    ) -> Result<Script, String> {
        let lemma = |conflict: &Vec<Literal>| {
            let constraints = conflict.iter().filter_map(|&literal| self.constraint(literal));
            let together = pool.and(constraints);
            pool.not(together)
        };
        let lemmas: Vec<Term> = conflicts.iter().map(lemma).collect();
        let proved = Checker::new(&self.context, budget).unsatisfiable(pool, self.formula, &lemmas);
        let proved = proved.map_err(|why| {
            format!("the loop found no model, but the proof did not pass its check: {why}")
        })?;
        Ok(proved.certificate().script(pool))
    }
}

fn describe(pool: &Pool, variable: Variable, distance: Option<usize>) -> LoopVariable {
    let name = pool.as_variable(variable.term).map_or("", |symbol| pool.name(symbol));
    let constraint = match variable.role {
        Role::Constraint { constraint, negation } => Some(LoopConstraint {
            text: constraint_text(pool, constraint),
            negation: constraint_text(pool, negation),
            distance,
        }),
        Role::Input | Role::Subformula => None,
    };
    LoopVariable { name: name.into(), constraint }
}
