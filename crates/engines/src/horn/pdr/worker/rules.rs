//! The solver for one predicate: some clause derives it, from premises in a frame or in a fact.

use entail_logic::{Evaluator, Model, Pool, Sort, Term, TermMap};
use entail_solver::{Answer, Budget, Context, Solver, SolverModel};
use entail_systems::HornSystem;

use super::knowledge::Knowledge;
use super::{Attempt, BEYOND_EVALUATION};
use crate::horn::pdr::messages::{ANY_HEIGHT, Level};
use crate::tuning;

/// Each question leaves its atoms in the solver, which slows the later ones.
const QUESTIONS_PER_SOLVER: u32 = 400;

/// A predicate at one position of a body. Clauses that have it there share it.
pub(super) struct Premise {
    pub predicate: usize,
    position: usize,
    pub variables: Vec<Term>,
    pub parameters: Vec<Term>,
    pub is_used: Term,
    renaming: TermMap<Term>,
    /// How many of its facts the solver has.
    facts: usize,
    /// If true, the premise is in a fact that the solver does not have yet.
    is_in_later_fact: Term,
}

pub(super) struct Rule {
    pub clause: usize,
    pub is_chosen: Term,
    /// Over the head's parameters and the premises' variables.
    pub constraint: Term,
    pub premises: Vec<usize>,
}

pub(super) struct Rules {
    pub predicate: usize,
    pub parameters: Vec<Term>,
    pub rules: Vec<Rule>,
    pub premises: Vec<Premise>,
    /// For each position, whether its premise is taken from the facts.
    is_concrete: Vec<Term>,
    /// For each level, whether its lemmas apply.
    frames: Vec<Term>,
    solver: Solver,
    seed: u32,
    stamp: u64,
    questions: u32,
}

pub(super) struct Query<'a> {
    pub rules: &'a mut Rules,
    pub pool: &'a mut Pool,
    pub knowledge: &'a mut Knowledge,
    budget: &'a Budget,
}

impl Premise {
    /// A formula over the predicate's parameters, said of this premise.
    pub fn instance(&mut self, pool: &mut Pool, formula: Term) -> Term {
        pool.substitute(formula, &mut self.renaming)
    }
}

fn switch(pool: &mut Pool) -> Term {
    pool.fresh_constant("switch", Sort::Bool)
}

impl Rules {
    pub fn new(
        context: &Context,
        pool: &mut Pool,
        system: &HornSystem,
        predicate: usize,
        seed: u32,
    ) -> Rules {
        let parameters =
            system.predicates.get(predicate).map(|p| p.parameters.clone()).unwrap_or_default();
        let (rules, premises, is_concrete, frames) = Default::default();
        let solver = context.incremental_solver();
        let mut all = Rules {
            predicate,
            parameters,
            rules,
            premises,
            is_concrete,
            frames,
            solver,
            seed,
            stamp: 0,
            questions: 0,
        };
        for (number, clause) in system.clauses.iter().enumerate() {
            if clause.head.as_ref().map_or(system.predicates.len(), |head| head.predicate)
                == predicate
            {
                all.add(pool, system, number);
            }
        }
        all.restart(pool);
        all
    }

    fn add(&mut self, pool: &mut Pool, system: &HornSystem, number: usize) {
        let clause = &system.clauses[number];
        let head = clause.head.iter().flat_map(|head| head.arguments.iter().copied());
        let mut bindings: Vec<(Term, Term)> = head.zip(self.parameters.iter().copied()).collect();
        let mut premises = Vec::new();
        for (position, application) in clause.body.iter().enumerate() {
            let premise = self.premise(pool, system, application.predicate, position);
            bindings.extend(
                application
                    .arguments
                    .iter()
                    .copied()
                    .zip(self.premises[premise].variables.iter().copied()),
            );
            premises.push(premise);
        }
        // An argument that is a variable of its own takes the parameter's name, and needs no equation.
        let mut names = TermMap::default();
        for &(argument, name) in
            bindings.iter().filter(|(argument, _)| pool.as_variable(*argument).is_some())
        {
            names.entry(argument).or_insert(name);
        }
        let mut parts = vec![pool.substitute(clause.constraint, &mut names)];
        for (argument, name) in bindings {
            let argument = pool.substitute(argument, &mut names);
            parts.push(pool.eq(name, argument));
        }
        self.rules.push(Rule {
            clause: number,
            is_chosen: switch(pool),
            constraint: pool.and(parts),
            premises,
        });
    }

    fn premise(
        &mut self,
        pool: &mut Pool,
        system: &HornSystem,
        predicate: usize,
        position: usize,
    ) -> usize {
        if let Some(known) =
            self.premises.iter().position(|p| (p.predicate, p.position) == (predicate, position))
        {
            return known;
        }
        if position == self.is_concrete.len() {
            self.is_concrete.push(switch(pool));
        }
        let parameters = system.predicates[predicate].parameters.clone();
        let copy = |&parameter: &Term| pool.fresh_constant("premise", pool.sort(parameter).clone());
        let variables: Vec<Term> = parameters.iter().map(copy).collect();
        let renaming = parameters.iter().copied().zip(variables.iter().copied()).collect();
        let (is_used, is_in_later_fact) = (switch(pool), Term::FALSE);
        self.premises.push(Premise {
            predicate,
            position,
            variables,
            parameters,
            is_used,
            renaming,
            facts: 0,
            is_in_later_fact,
        });
        self.premises.len() - 1
    }

    /// A new solver, without the atoms of old questions and the lemmas that were dropped.
    fn restart(&mut self, pool: &mut Pool) {
        let constraints: Vec<Term> = self.rules.iter().map(|rule| rule.constraint).collect();
        let is_linear = tuning::is_linear(pool, &constraints);
        self.solver = tuning::solver(self.solver.context(), is_linear, self.seed);
        (self.stamp, self.questions, self.frames) = (0, 0, vec![switch(pool)]);
        let mut asserted = vec![pool.or(self.rules.iter().map(|rule| rule.is_chosen))];
        for rule in &self.rules {
            let uses = rule.premises.iter().map(|&premise| self.premises[premise].is_used);
            let body = pool.and(uses.chain([rule.constraint]));
            asserted.push(if self.rules.len() == 1 {
                body
            } else {
                pool.implies(rule.is_chosen, body)
            });
        }
        for premise in &mut self.premises {
            (premise.facts, premise.is_in_later_fact) = (0, switch(pool));
            let (is_unused, is_concrete) =
                (pool.not(premise.is_used), self.is_concrete[premise.position]);
            let (is_abstract, is_above_zero) = (pool.not(is_concrete), pool.not(self.frames[0]));
            asserted.push(pool.or([is_unused, is_abstract, premise.is_in_later_fact]));
            asserted.push(pool.or([is_unused, is_concrete, is_above_zero]));
        }
        asserted.into_iter().for_each(|formula| self.solver.assert(pool, formula));
    }

    fn frame(&mut self, pool: &mut Pool, level: Level) -> Term {
        while level != ANY_HEIGHT && self.frames.len() <= level {
            let (lower, higher) = (self.frames[self.frames.len() - 1], switch(pool));
            let includes = pool.implies(lower, higher);
            self.solver.assert(pool, includes);
            self.frames.push(higher);
        }
        self.frames.get(level).copied().unwrap_or(Term::TRUE)
    }

    pub fn query<'a>(
        &'a mut self,
        pool: &'a mut Pool,
        knowledge: &'a mut Knowledge,
        budget: &'a Budget,
    ) -> Query<'a> {
        if self.questions > QUESTIONS_PER_SOLVER {
            self.restart(pool);
        }
        for number in 0..self.premises.len() {
            for lemma in knowledge.lemmas_since(self.premises[number].predicate, self.stamp) {
                let (frame, premise) = (self.frame(pool, lemma.level), &mut self.premises[number]);
                let exceptions = [
                    pool.not(frame),
                    pool.not(premise.is_used),
                    self.is_concrete[premise.position],
                ];
                let holds = premise.instance(pool, lemma.formula);
                let clause = pool.or(exceptions.into_iter().chain([holds]));
                self.solver.assert(pool, clause);
            }
        }
        self.stamp = knowledge.stamp;
        Query { rules: self, pool, knowledge, budget }
    }
}

impl Query<'_> {
    /// A use of a clause under these assumptions. The premises at the first `concrete` positions
    /// are in facts, and the others in the frame.
    pub fn derive(
        &mut self,
        assumptions: &[Term],
        frame: Level,
        concrete: usize,
    ) -> Attempt<Option<Evaluator<SolverModel>>> {
        let (rules, pool) = (&mut *self.rules, &mut *self.pool);
        let mut all = vec![rules.frame(pool, frame)];
        for (position, &is_concrete) in rules.is_concrete.iter().enumerate() {
            all.push(if position < concrete { is_concrete } else { pool.not(is_concrete) });
        }
        for premise in rules.premises.iter_mut().filter(|premise| premise.position < concrete) {
            for &(_, fact) in &self.knowledge.facts[premise.predicate][premise.facts..] {
                let (from_here, later) = (premise.is_in_later_fact, switch(pool));
                let cases = [pool.not(from_here), premise.instance(pool, fact), later];
                let clause = pool.or(cases);
                rules.solver.assert(pool, clause);
                (premise.facts, premise.is_in_later_fact) = (premise.facts + 1, later);
            }
            all.push(pool.not(premise.is_in_later_fact));
        }
        all.extend(assumptions);
        all.retain(|&assumption| assumption != Term::TRUE);
        rules.questions += 1;
        match rules.solver.check_assuming(pool, &all, self.budget) {
            Answer::Unsat => Ok(None),
            Answer::Sat => Ok(Some(Evaluator::new(rules.solver.model().ok_or(BEYOND_EVALUATION)?))),
            Answer::Unknown(reason) => Err(reason),
        }
    }

    /// After no derivation was found: the literals that were to blame.
    pub fn core(&self, cube: &[Term]) -> Vec<Term> {
        let core = self.rules.solver.core();
        cube.iter().copied().filter(|literal| core.contains(literal)).collect()
    }

    /// Of the rules that the model uses, one with the fewest premises.
    pub fn rule(&self, model: &mut Evaluator<SolverModel>) -> Option<usize> {
        let rules = self.rules.rules.iter().enumerate();
        let chosen = rules.filter(|(_, rule)| model.truth(self.pool, rule.is_chosen) == Some(true));
        chosen.min_by_key(|(_, rule)| rule.premises.len()).map(|(number, _)| number)
    }

    /// The predicate of each premise in the model, and the values of its parameters.
    pub fn premises(&self, model: &mut Evaluator<SolverModel>) -> Option<Vec<(usize, Model)>> {
        let rule = &self.rules.rules[self.rule(model)?];
        let values = |premise: &Premise| {
            let mut values = Model::default();
            for (&parameter, &variable) in premise.parameters.iter().zip(&premise.variables) {
                values.set(
                    self.pool.as_variable(parameter)?,
                    model.value(self.pool, variable)?.clone(),
                );
            }
            Some((premise.predicate, values))
        };
        rule.premises.iter().map(|&premise| &self.rules.premises[premise]).map(values).collect()
    }
}
