//! A block's postcondition: exact on the way into a loop, and else the facts of the task's
//! precision that hold at the block's end.

use entail_engines::horn::invariants::{Round, STAGES, inductive_subset, strongest_facts};
use entail_logic::Term;
use entail_solver::Answer;
use entail_systems::{Application, Clause, HornSystem, Solution};

use super::messages::{Analysed, Forward, Precision, Summary};
use super::summary::Scope;
use super::trim::{Trimmer, intermediates};
use super::worker::Analysis;
use crate::plans::dss;

/// A block that has sent so many postconditions in a round only drops facts, so the round ends.
const MOST_UPDATES: usize = 10;
/// So many violation conditions shape the guesses. The others are only tried as they are.
const SHAPING: usize = 8;

impl Analysis<'_> {
    pub fn forward(&mut self, forward: &Forward) -> Option<Analysed> {
        let (blocks, block) = (self.blocks, self.task.block);
        let (clause, precondition) = (blocks.clause(block), self.precondition()?);
        let path = self.pool.and([precondition, clause.constraint]);
        let Some(head) = &clause.head else {
            return (self.check(&[path], &self.budget) == Answer::Unsat)
                .then_some(Analysed::Excluded);
        };
        if blocks.enters_loop(block) {
            return self.exactly(path, head);
        }

        let scope = blocks.parameters(head.predicate);
        let proved = scope.read_condition(self.pool, &forward.proved)?;
        let mut local = self.alone(head, precondition);
        let mut facts = None;
        if let Some(previous) = &forward.previous {
            let previous = scope.read(self.pool, previous)?;
            let all = self.pool.conjuncts(previous);
            let kept = self.inductive(&local, proved, all.clone(), dss::KEEPING);
            if kept.as_ref() == Some(&all) {
                return Some(Analysed::NothingNew);
            }
            facts = (forward.updates >= MOST_UPDATES).then(|| kept.unwrap_or_default());
            let arguments = head.arguments.iter().zip(scope.names);
            let arguments = arguments
                .map(|(&it, name)| self.pool.fresh_constant(name, self.pool.sort(it).clone()));
            let again = Application { predicate: 0, arguments: arguments.collect() };
            let constraint = local.instance(self.pool, &again, previous);
            local.clauses.push(Clause { body: Vec::new(), constraint, head: Some(again) });
        }
        let facts = facts.unwrap_or_else(|| self.facts(&local, head.predicate, proved, forward));
        let formula = self.pool.and(facts);
        self.send(scope, formula, |it, budget| {
            Trimmer { context: it.context, is_linear: blocks.is_linear, budget }
                .facts(it.pool, formula)
        })
    }

    fn exactly(&mut self, path: Term, head: &Application) -> Option<Analysed> {
        let (blocks, place) = (self.blocks, head.predicate);
        let (terms, assignments) =
            blocks.with_assignments(self.pool, &[&[path], &head.arguments[..]].concat());
        let (constants, equations) = blocks.scope(place, &terms[1..]).assigned(self.pool);
        let formula = self.pool.and([terms[0], assignments, equations]);
        let scope = blocks.scope(place, &constants);
        self.send(scope, formula, |it, budget| it.project(scope, formula, budget))
    }

    /// The block as a system with one predicate, which is the block's end.
    fn alone(&mut self, head: &Application, precondition: Term) -> HornSystem {
        let (blocks, block) = (self.blocks, self.task.block);
        let clause = blocks.clause(block);
        let end = |it: &Application| Application { predicate: 0, arguments: it.arguments.clone() };
        let fact = |constraint, at| Clause { body: Vec::new(), constraint, head: Some(end(at)) };
        let clauses = if blocks.is_loop(block) {
            let (start, constraint) = (&clause.body[0], clause.constraint);
            let round = Clause { body: vec![end(start)], constraint, head: Some(end(head)) };
            vec![fact(precondition, start), round]
        } else {
            vec![fact(self.pool.and([precondition, clause.constraint]), head)]
        };
        HornSystem { predicates: vec![blocks.system.predicates[head.predicate].clone()], clauses }
    }

    /// None, which says `true`, if the time is too short.
    fn facts(
        &mut self,
        local: &HornSystem,
        place: usize,
        proved: Term,
        forward: &Forward,
    ) -> Vec<Term> {
        let mut excluded = self.negations(self.blocks.parameters(place), &forward.violations);
        let mut words = self.words(place);
        words.prefer(self.pool, &excluded[..excluded.len().min(SHAPING)]);
        let mut stage = STAGES[0];
        match forward.precision {
            Precision::Shapes(number) => stage = STAGES.get(number).copied().unwrap_or(stage),
            Precision::Violations => {}
            Precision::ViolationCases => stage.0 = Round::Phases,
        }
        let (known, guessing) = (Solution(vec![proved]), self.budget.share(dss::GUESSING));
        // Bounds that only the last postcondition's states keep to are widened to a threshold.
        let mut sampled = local.clone();
        if forward.previous.is_some() {
            sampled.clauses.remove(0);
        }
        let subject = ([local, &sampled], &known, &words);
        let mut facts =
            strongest_facts(self.context, self.pool, subject, stage, self.task.seed, &guessing)
                .unwrap_or_default();
        excluded.retain(|it| !facts.contains(it));
        if !excluded.is_empty() && facts != [Term::FALSE] {
            let known = self.pool.and(facts.iter().copied().chain([proved]));
            let kept = self.inductive(local, known, excluded, dss::GUESSING);
            facts.extend(kept.unwrap_or_default());
        }
        facts
    }

    /// Of those violation conditions that can be rid of their intermediate values. That is work for
    /// the receiver unless the sender has trimmed them.
    fn negations(&mut self, scope: Scope, violations: &[Summary]) -> Vec<Term> {
        let (budget, mut negations) = (self.budget.share(dss::NEGATIONS), Vec::new());
        for violation in violations.iter().take_while(|_| !budget.is_spent()) {
            let Some(mut states) = scope.read(self.pool, violation) else { continue };
            if !intermediates(self.pool, states, scope.terms).is_empty() {
                let part = budget.share(dss::NEGATION);
                states = self.project(scope, states, &part);
            }
            if intermediates(self.pool, states, scope.terms).is_empty() {
                negations.push(self.pool.not(states));
            }
        }
        negations
    }

    fn inductive(
        &mut self,
        local: &HornSystem,
        known: Term,
        facts: Vec<Term>,
        share: f64,
    ) -> Option<Vec<Term>> {
        let (known, budget) = (Solution(vec![known]), self.budget.share(share));
        inductive_subset(&mut self.solver(), self.pool, (local, &known), facts, &budget)
    }
}
