//! A worker: it answers one task at a time, from its own copy of the lemmas and facts.

mod expand;
mod generalise;
mod knowledge;
mod rules;

use entail_logic::{Evaluator, Model, Pool, Term};
use entail_solver::{Answer, Budget, Context};
use entail_systems::HornSystem;
use knowledge::Knowledge;
use rules::{Query, Rules};
use rustc_hash::FxHashMap;

use super::messages::{ANY_HEIGHT, Lemma, Level, Reply, Task, Work};

/// Why a task has no answer.
type Attempt<T> = Result<T, String>;

const BEYOND_EVALUATION: &str = "Z3 gave a model that could not be evaluated";

/// Premises that kept a lemma from being pushed, and keep it until a newer lemma rules them out.
struct Obstacle {
    level: Level,
    stamp: u64,
    premises: Vec<(usize, Model)>,
}

pub(super) struct Worker {
    context: Context,
    pool: Pool,
    system: HornSystem,
    seed: u32,
    knowledge: Knowledge,
    /// For each predicate, once it is asked about.
    rules: FxHashMap<usize, Rules>,
    obstacles: FxHashMap<usize, Obstacle>,
}

impl Worker {
    pub fn new(pool: Pool, system: HornSystem, seed: u32) -> Worker {
        let (knowledge, (rules, obstacles)) =
            (Knowledge::new(system.predicates.len() + 1), Default::default());
        Worker { context: Context::new(), pool, system, seed, knowledge, rules, obstacles }
    }

    pub fn perform(&mut self, task: Task, budget: &Budget) -> Reply {
        task.updates.into_iter().for_each(|update| self.knowledge.update(&mut self.pool, update));
        let reply = match task.work {
            Work::Block { goal, known, has_new_facts, frontier } => {
                self.expand(&goal, &known, has_new_facts, frontier, budget)
            }
            Work::Push(number, lemma) => self.push(number, lemma, budget),
            Work::Minimise(predicate) => Ok(self.minimise(predicate, budget)),
        };
        reply.unwrap_or_else(Reply::GaveUp)
    }

    fn query<'a>(&'a mut self, predicate: usize, budget: &'a Budget) -> Query<'a> {
        let (context, pool, system) = (&self.context, &mut self.pool, &self.system);
        let rules = self
            .rules
            .entry(predicate)
            .or_insert_with(|| Rules::new(context, pool, system, predicate, self.seed));
        rules.query(pool, &mut self.knowledge, budget)
    }

    fn push(&mut self, number: usize, lemma: Lemma, budget: &Budget) -> Attempt<Reply> {
        let (stamp, level) = (self.knowledge.stamp, lemma.level);
        if let Some(obstacle) =
            self.obstacles.get_mut(&number).filter(|obstacle| obstacle.level == level)
        {
            let stands = obstacle.premises.iter().all(|(predicate, values)| {
                let mut values = Evaluator::new(values);
                let mut newer = self.knowledge.lemmas_since(*predicate, obstacle.stamp);
                newer.all(|newer| {
                    newer.level < level || values.truth(&self.pool, newer.formula) == Some(true)
                })
            });
            if stands {
                obstacle.stamp = stamp;
                return Ok(Reply::Nothing);
            }
        }
        let mut query = self.query(lemma.predicate, budget);
        let cube = query.knowledge.decode(query.pool, &lemma.cube);
        let Some(mut model) = query.derive(&cube, level, 0)? else {
            let cube = query.core(&cube);
            let cube = query.knowledge.encode(query.pool, &cube);
            return Ok(Reply::Proved(vec![Lemma { cube, level: level + 1, ..lemma }]));
        };
        let premises = query.premises(&mut model).ok_or(BEYOND_EVALUATION)?;
        self.obstacles.insert(number, Obstacle { level, stamp, premises });
        Ok(Reply::Nothing)
    }

    /// The lemmas that those of a higher level imply. One that only its peers imply stays, as it
    /// may be the one that gets pushed.
    fn minimise(&mut self, predicate: usize, budget: &Budget) -> Reply {
        let mut lemmas: Vec<_> = self.knowledge.lemmas_since(predicate, 0).collect();
        lemmas.sort_by_key(|lemma| std::cmp::Reverse((lemma.level, lemma.number)));
        let (mut solver, mut redundant) = (self.context.incremental_solver(), Vec::new());
        for peers in lemmas.chunk_by(|a, b| a.level == b.level && a.level != ANY_HEIGHT) {
            let mut kept: Vec<Term> = Vec::new();
            for lemma in peers {
                let cube = self.pool.not(lemma.formula);
                if solver.check_assuming(&self.pool, &self.pool.conjuncts(cube), budget)
                    == Answer::Unsat
                {
                    redundant.push((lemma.number, lemma.level));
                } else {
                    kept.push(lemma.formula);
                }
            }
            kept.into_iter().for_each(|formula| solver.assert(&self.pool, formula));
        }
        Reply::Redundant(redundant)
    }
}
