//! One step on a proof obligation: it is blocked, or reached from facts, or needs a premise.

use entail_logic::{Evaluator, Term, TermMap};
use entail_solver::{Budget, SolverModel};

use super::rules::Query;
use super::{Attempt, BEYOND_EVALUATION, Worker};
use crate::cube;
use crate::horn::pdr::messages::{ANY_HEIGHT, Fact, Lemma, Level, Reply};

impl Worker {
    pub(super) fn expand(
        &mut self,
        goal: &Lemma,
        known: &[Lemma],
        has_new_facts: bool,
        frontier: Level,
        budget: &Budget,
    ) -> Attempt<Reply> {
        let mut query = self.query(goal.predicate, budget);
        let (cube, frame) = (query.knowledge.decode(query.pool, &goal.cube), goal.level - 1);
        let mut model =
            if has_new_facts { query.derive(&cube, ANY_HEIGHT, usize::MAX)? } else { None };
        if model.is_none() {
            let assumptions = [&cube[..], &[query.outside(known)]].concat();
            model = query.derive(&assumptions, frame, 0)?;
        }
        match model {
            Some(model) => query.descend(&cube, frame, model),
            None if known.is_empty() => {
                query.generalise(&cube, goal.level, frontier).map(Reply::Proved)
            }
            None => Ok(Reply::Nothing),
        }
    }
}

impl Query<'_> {
    /// No premise is in one of these cubes.
    fn outside(&mut self, goals: &[Lemma]) -> Term {
        let mut parts = Vec::new();
        for goal in goals {
            let cube = self.knowledge.conjunction(self.pool, &goal.cube);
            parts.push(self.excluded(goal.predicate, cube));
        }
        self.pool.and(parts)
    }

    /// No premise with this predicate satisfies the formula.
    pub(super) fn excluded(&mut self, predicate: usize, formula: Term) -> Term {
        let mut parts = Vec::new();
        for premise in
            self.rules.premises.iter_mut().filter(|premise| premise.predicate == predicate)
        {
            let inside = [premise.is_used, premise.instance(self.pool, formula)];
            let inside = self.pool.and(inside);
            parts.push(self.pool.not(inside));
        }
        self.pool.and(parts)
    }

    /// Puts as many of the rule's premises into facts as can be, from the first. The next one is
    /// the subgoal; once that is reached, one more premise fits.
    fn descend(
        &mut self,
        cube: &[Term],
        frame: Level,
        mut model: Evaluator<SolverModel>,
    ) -> Attempt<Reply> {
        let rule = self.rule(&mut model).ok_or(BEYOND_EVALUATION)?;
        let premises = self.rules.rules[rule].premises.clone();
        let assumptions = [cube, &[self.rules.rules[rule].is_chosen]].concat();
        let mut facts = self.facts_in(&premises, &mut model);
        while let Some(&next) = premises.get(facts.len()) {
            let may_fit = !self.knowledge.facts[self.rules.premises[next].predicate].is_empty();
            let fitted =
                if may_fit { self.derive(&assumptions, frame, facts.len() + 1)? } else { None };
            let Some(fitted) = fitted else { break };
            let before = facts.len();
            model = fitted;
            facts = self.facts_in(&premises, &mut model);
            (facts.len() > before).then_some(()).ok_or(BEYOND_EVALUATION)?;
        }
        let (clause, constraint) =
            (self.rules.rules[rule].clause, self.rules.rules[rule].constraint);
        let mut parts: Vec<Term> =
            facts.iter().map(|&(_, fact)| fact).chain([constraint]).collect();
        let Some((&next, later)) = premises[facts.len()..].split_first() else {
            let (formula, predicate) = (self.pool.and(parts), self.rules.predicate);
            let cube = cube::project(self.pool, &mut model, formula, &self.rules.parameters)
                .ok_or(BEYOND_EVALUATION)?;
            let (cube, premises) =
                (self.knowledge.encode(self.pool, &cube), facts.iter().map(|f| f.0).collect());
            return Ok(Reply::Reached(Fact { predicate, cube, clause, premises }));
        };
        parts.extend(cube);
        for &later in later {
            let premise = &mut self.rules.premises[later];
            let lemmas = self
                .knowledge
                .lemmas_since(premise.predicate, 0)
                .filter(|lemma| lemma.level >= frame);
            parts.extend(lemmas.map(|lemma| premise.instance(self.pool, lemma.formula)));
        }
        let (formula, premise) = (self.pool.and(parts), &self.rules.premises[next]);
        let needed = cube::project(self.pool, &mut model, formula, &premise.variables)
            .ok_or(BEYOND_EVALUATION)?;
        let mut names: TermMap<Term> =
            premise.variables.iter().copied().zip(premise.parameters.iter().copied()).collect();
        let needed: Vec<Term> =
            needed.into_iter().map(|l| self.pool.substitute(l, &mut names)).collect();
        Ok(Reply::Needs(Lemma {
            predicate: premise.predicate,
            cube: self.knowledge.encode(self.pool, &needed),
            level: frame,
        }))
    }

    /// For the leading premises that the model has in a fact: its number, and it said of them.
    fn facts_in(
        &mut self,
        premises: &[usize],
        model: &mut Evaluator<SolverModel>,
    ) -> Vec<(usize, Term)> {
        let fact = |&premise: &usize| {
            let premise = &mut self.rules.premises[premise];
            self.knowledge.facts[premise.predicate].iter().rev().find_map(|&(number, fact)| {
                let fact = premise.instance(self.pool, fact);
                (model.truth(self.pool, fact) == Some(true)).then_some((number, fact))
            })
        };
        premises.iter().map_while(fact).collect()
    }
}
