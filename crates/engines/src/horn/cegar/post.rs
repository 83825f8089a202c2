//! Abstract posts: which predicates are sure to hold, or to fail, after one way through a clause.

use entail_logic::{Evaluator, Pool, Term, TermSet};
use entail_solver::{Answer, Budget, Solver, SolverModel};
use fixedbitset::FixedBitSet;
use indexmap::IndexMap;

use super::graph::{Edge, Graph};
use super::path::Path;
use super::rule::{Rule, Slot};
use super::slice::{Question, sliced};
use super::{BEYOND_EVALUATION, is_satisfiable};
use crate::Stop;

/// Each takes megabytes, so only those of the clauses that were used last are kept.
const MOST_SOLVERS: usize = 32;

/// What one look at a task gave.
pub(super) enum Post {
    /// Its covers contain all that it derives.
    Done,
    /// Some of what it derives is in this state.
    Covered(usize),
    New(usize),
    Failure(Edge),
}

pub(super) struct Posts<'a> {
    pub rules: Vec<Rule>,
    new_solver: &'a dyn Fn() -> Solver,
    solvers: IndexMap<usize, Solver>,
    /// It holds one way through a clause at a time.
    way: Solver,
}

impl<'a> Posts<'a> {
    pub fn new(rules: Vec<Rule>, new_solver: &'a dyn Fn() -> Solver) -> Posts<'a> {
        Posts { rules, new_solver, solvers: IndexMap::new(), way: new_solver() }
    }

    /// Looks for something that the task derives outside its covers.
    pub fn next(
        &mut self,
        pool: &mut Pool,
        graph: &mut Graph,
        task: usize,
        budget: &Budget,
    ) -> Result<Post, Stop> {
        let (clause, from) = (graph.tasks[task].clause, graph.tasks[task].from);
        let (solver, Rule { formula, body, head }) = self.with_solver(pool, clause);
        // For each premise, the states that it may be, each with its formula there.
        let mut choices: Vec<Vec<(usize, Term)>> = Vec::new();
        if let Some((fixed, state)) = from {
            for (position, slot) in body.iter_mut().enumerate() {
                let first = if position == fixed { state } else { 0 };
                let states = graph.live[slot.relation].range(first..=state);
                choices.push(states.map(|&it| (it, graph.states[it].formula)).collect());
                choices[position].iter_mut().for_each(|it| it.1 = slot.instance(pool, it.1));
            }
        }
        let mut assumptions: Vec<Term> =
            choices.iter().map(|states| pool.or(states.iter().map(|it| it.1))).collect();
        if let Some(head) = head {
            for &cover in graph.tasks[task].covers.iter().filter(|&&it| graph.is_live(it)) {
                let inside = head.instance(pool, graph.states[cover].formula);
                assumptions.push(pool.not(inside));
            }
        }
        let question = pool.and(assumptions);
        if question == Term::FALSE || !is_satisfiable(solver, pool, &[question], budget)? {
            return Ok(Post::Done);
        }

        let model = &mut Evaluator::new(solver.model().ok_or(BEYOND_EVALUATION)?);
        let truths = head.as_mut().map(|head| truths(pool, model, graph, head));
        if let Some((head, truths)) = head.as_ref().zip(truths.as_ref())
            && let Some(state) = graph.covering(head.relation, truths)
        {
            // Evaluation and the solver could differ, and the task would then never end.
            let is_new = !graph.tasks[task].covers.contains(&state);
            return if is_new { Ok(Post::Covered(state)) } else { Err(BEYOND_EVALUATION) };
        }
        let chosen = |states: &Vec<(usize, Term)>| {
            states.iter().copied().find(|it| model.truth(pool, it.1) == Some(true))
        };
        let chosen: Option<(Vec<usize>, Vec<Term>)> = choices.iter().map(chosen).collect();
        let (premises, states) = chosen.ok_or(BEYOND_EVALUATION)?;
        let path = Path::of(pool, model, *formula).ok_or(BEYOND_EVALUATION)?;
        let edge = Edge { clause, path, premises };
        let Some((head, mut bits)) = head.as_mut().zip(truths) else {
            return Ok(Post::Failure(edge));
        };

        let mut facts = edge.path.straight(pool);
        facts.extend(states.into_iter().flat_map(|state| pool.conjuncts(state)));
        let instance = |bit| {
            let literal = graph.literal(pool, head.relation, bit);
            head.instance(pool, literal)
        };
        let (candidates, literals): (Vec<usize>, Vec<Term>) =
            (bits.ones().collect(), bits.ones().map(instance).collect());
        let (relation, Question { given, literals }) =
            (head.relation, sliced(pool, &facts, &literals));
        self.way.push();
        self.way.assert(pool, given);
        let sure = implied(&mut self.way, pool, given, &literals, budget);
        self.way.pop();
        candidates.into_iter().zip(sure?).for_each(|(bit, is_sure)| bits.set(bit, is_sure));
        Ok(Post::New(graph.add(pool, relation, bits, edge)))
    }

    fn with_solver(&mut self, pool: &Pool, clause: usize) -> (&mut Solver, &mut Rule) {
        let rule = &mut self.rules[clause];
        let solver = self.solvers.shift_remove(&clause).unwrap_or_else(|| {
            let mut solver = (self.new_solver)();
            solver.assert(pool, rule.formula);
            solver
        });
        if self.solvers.len() == MOST_SOLVERS {
            self.solvers.shift_remove_index(0);
        }
        (self.solvers.entry(clause).or_insert(solver), rule)
    }
}

/// The bits of all that holds of the head in the model.
fn truths(
    pool: &mut Pool,
    model: &mut Evaluator<SolverModel>,
    graph: &Graph,
    head: &mut Slot,
) -> FixedBitSet {
    let predicates = &graph.predicates[head.relation];
    let mut bits = FixedBitSet::with_capacity(2 * predicates.len());
    for (number, &predicate) in predicates.iter().enumerate() {
        let instance = head.instance(pool, predicate);
        bits.extend(model.truth(pool, instance).map(|holds| 2 * number + usize::from(!holds)));
    }
    bits
}

/// For each literal, whether it follows from `given`, which the solver holds. That is so unless its
/// negation is satisfiable with it, which is a question of monadic predicate abstraction.
pub(super) fn implied(
    solver: &mut Solver,
    pool: &mut Pool,
    given: Term,
    literals: &[Term],
    budget: &Budget,
) -> Result<Vec<bool>, Stop> {
    let stated: TermSet = pool.conjuncts(given).into_iter().chain([Term::TRUE]).collect();
    let open = literals.iter().filter(|literal| !stated.contains(literal));
    let negations: Vec<Term> = open.map(|&literal| pool.not(literal)).collect();
    let mut answers =
        entail_mpa::decide(solver, pool, &[], &negations, budget, |_, _, _| {}).into_iter();
    let follows = |literal| match (!stated.contains(literal)).then(|| answers.next()).flatten() {
        Some(Answer::Unknown(reason)) => Err(Stop::of_solver(reason)),
        answer => Ok(answer != Some(Answer::Sat)),
    };
    literals.iter().map(follows).collect()
}
