//! Performs tasks. It keeps the program's encoding and a solver context, and nothing of any task.

use std::cell::OnceCell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use entail_c::horn::Graph;
use entail_engines::horn::invariants::{Words, words};
use entail_engines::tuning;
use entail_logic::{Pool, Term};
use entail_solver::{Answer, Budget, Context, Solver};

use super::blocks::Blocks;
use super::messages::{Analysed, Direction, Message, Reply, Subject, Summary, Task};
use super::summary::{Scope, stem};
use super::trim::{Trimmer, intermediates};
use crate::plans::dss;

/// When tasks have left so many terms behind, the worker starts afresh.
const MOST_LEFTOVERS: usize = 200_000;
/// Trimming may take so long, and so much longer for each byte.
const TRIMMING: Duration = Duration::from_millis(40);
const TRIMMING_PER_BYTE: Duration = Duration::from_micros(20);

pub struct Worker {
    graph: Arc<Graph>,
    tools: Option<Tools>,
}

struct Tools {
    context: Context,
    pool: Pool,
    blocks: Blocks,
    words: OnceCell<Vec<Words>>,
    own_terms: usize,
}

/// One task under way.
pub(super) struct Analysis<'a> {
    pub context: &'a Context,
    pub pool: &'a mut Pool,
    pub blocks: &'a Blocks,
    words: &'a OnceCell<Vec<Words>>,
    pub task: &'a Task,
    pub budget: Budget,
}

impl Worker {
    pub fn new(graph: Arc<Graph>) -> Worker {
        Worker { graph, tools: None }
    }

    /// A task that does not fit the program is `Undecided`.
    pub fn perform(&mut self, task: &Task, budget: &Budget) -> Reply {
        let started = Instant::now();
        self.tools.take_if(|it| {
            it.blocks.subject != task.subject
                || it.pool.term_count() > it.own_terms + MOST_LEFTOVERS
        });
        let Tools { context, pool, blocks, words, .. } =
            self.tools.get_or_insert_with(|| Tools::new(&self.graph, &task.subject));
        let fits = (blocks.system.clauses.get(task.block))
            .is_some_and(|clause| clause.body.len() == task.preconditions.len());
        let budget = budget.within(Duration::from_millis(task.milliseconds));
        let mut analysis = Analysis { context, pool, blocks, words, task, budget };
        let result = match &task.direction {
            _ if !fits => None,
            Direction::Forward(forward) => analysis.forward(forward),
            Direction::Backward(violation) => analysis.backward(violation.as_ref()),
        };
        let microseconds = started.elapsed().as_micros() as u64;
        Reply { id: task.id, result: result.unwrap_or(Analysed::Undecided), microseconds }
    }
}

impl Tools {
    fn new(graph: &Graph, subject: &Subject) -> Tools {
        let mut pool = Pool::new();
        let blocks = Blocks::new(&mut pool, graph, subject);
        let own_terms = pool.term_count();
        Tools { context: Context::new(), pool, blocks, words: OnceCell::new(), own_terms }
    }
}

impl Analysis<'_> {
    pub fn solver(&self) -> Solver {
        tuning::solver(self.context, self.blocks.is_linear, self.task.seed)
    }

    pub fn check(&self, formulas: &[Term], budget: &Budget) -> Answer {
        // Only bit-vectors repay a solver that preprocesses.
        let uses_bits = self.blocks.subject.uses_bits;
        let mut solver = if uses_bits { self.context.solver() } else { self.solver() };
        formulas.iter().for_each(|&formula| solver.assert(self.pool, formula));
        solver.check(budget)
    }

    pub fn words(&mut self, place: usize) -> Words {
        self.words.get_or_init(|| words(self.pool, &self.blocks.system))[place].clone()
    }

    /// Over the constants of the block's clause.
    pub fn precondition(&mut self) -> Option<Term> {
        let premises = self.blocks.clause(self.task.block).body.iter();
        let read = |(it, condition)| self.blocks.at(it).read_condition(self.pool, condition);
        let parts: Vec<_> =
            premises.zip(&self.task.preconditions).map(read).collect::<Option<_>>()?;
        Some(self.pool.and(parts))
    }

    /// The message that says this formula, or what `shorten` makes of it.
    pub fn send(
        &mut self,
        scope: Scope,
        formula: Term,
        shorten: impl FnOnce(&mut Self, &Budget) -> Term,
    ) -> Option<Analysed> {
        let (mut summary, mut untrimmed) = (scope.write(self.pool, formula)?, None);
        let (bytes_before, mut trimming_microseconds) = (summary.script.len(), 0);
        if self.task.trims {
            let started = Instant::now();
            let budget = self.budget.within(TRIMMING + TRIMMING_PER_BYTE * bytes_before as u32);
            let short = shorten(self, &budget);
            if let Some(short) = scope.write(self.pool, short)
                && short.script.len() < bytes_before
            {
                let long = std::mem::replace(&mut summary, short);
                untrimmed = self.task.shows_untrimmed.then_some(long);
            }
            trimming_microseconds = started.elapsed().as_micros() as u64;
        }
        Some(Analysed::Message(Message { summary, bytes_before, untrimmed, trimming_microseconds }))
    }

    /// The exact projection onto the scope's variables.
    pub fn project(&mut self, scope: Scope, formula: Term, budget: &Budget) -> Term {
        let trimmer = Trimmer { context: self.context, is_linear: self.blocks.is_linear, budget };
        trimmer.project(self.pool, formula, scope.terms)
    }

    /// The states before the block from which it gets to the violation, exactly. A call puts the
    /// caller's variables aside, and the start of the function that was called takes them up again.
    fn backward(&mut self, violation: Option<&Summary>) -> Option<Analysed> {
        let (blocks, block, goals) = (self.blocks, self.task.block, &self.task.goals);
        let (clause, mut terms) = (blocks.clause(block), Vec::new());
        (goals.last().map(|goal| goal.place) == blocks.end(block)).then_some(())?;
        for goal in &goals[..goals.len().saturating_sub(1)] {
            for &parameter in &blocks.system.predicates.get(goal.place)?.parameters {
                let (name, sort) =
                    (stem(self.pool, parameter).to_string(), self.pool.sort(parameter).clone());
                terms.push(self.pool.fresh_constant(&name, sort));
            }
        }
        let after = match &clause.head {
            Some(head) => {
                let (names, terms) =
                    (blocks.names_at(goals), [&terms[..], &head.arguments].concat());
                Scope { names: &names, terms: &terms }.read(self.pool, violation?)?
            }
            None => Term::TRUE,
        };
        let (formula, precondition) =
            (self.pool.and([clause.constraint, after]), self.precondition()?);
        let before = blocks.goals_before(block, goals);
        let checking = self.budget.share(if before.is_empty() { 1.0 } else { dss::POSSIBLE });
        match self.check(&[precondition, formula], &checking) {
            Answer::Unsat => return Some(Analysed::Excluded),
            Answer::Unknown(_) if before.is_empty() => return None,
            _ => {}
        }
        let opened = blocks.open_premises(block, goals.last());
        terms.extend(opened.iter().flat_map(|&(slot, _)| &clause.body[slot].arguments));
        let names = &blocks.names_at(&before);
        let (terms, passed) = Scope { names, terms: &terms }.assigned(self.pool);
        let (scope, formula) = (Scope { names, terms: &terms }, self.pool.and([formula, passed]));
        if blocks.is_loop(block) && self.is_within(formula, violation?, scope) {
            return Some(Analysed::NothingNew);
        }
        let (named, equations) = blocks.with_assignments(self.pool, &[formula]);
        let path_formula = self.pool.and([equations, named[0]]);
        self.send(scope, path_formula, |it, budget| {
            // No variable is live at the entry, so a satisfiable formula says `true`.
            if before.is_empty() { Term::TRUE } else { it.project(scope, formula, budget) }
        })
    }

    /// Only a summary without intermediate values can be negated.
    fn is_within(&mut self, formula: Term, summary: &Summary, scope: Scope) -> bool {
        let Some(states) = scope.read(self.pool, summary) else { return false };
        let outside = self.pool.not(states);
        intermediates(self.pool, states, scope.terms).is_empty()
            && self.check(&[formula, outside], &self.budget.share(dss::NEW)) == Answer::Unsat
    }
}
