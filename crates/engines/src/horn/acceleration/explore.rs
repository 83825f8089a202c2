//! Depth-first symbolic execution. When the last steps are a cycle with a closed form, any number of
//! further rounds is the next step, after which the cycle is not taken again.

use std::ops::ControlFlow::{self, Break, Continue};
use std::rc::Rc;

use entail_logic::{Evaluator, Op, Pool, Term, TermMap};
use entail_solver::{Answer, Budget, Context, Solver};
use entail_systems::LongDerivation;
use indexmap::{IndexMap, IndexSet};

use super::paths::{Path, Rules, fresh_like, mapping};
use super::shortcut::{Shortcut, at_least};
use super::trace::{Step, Way, derivation};
use crate::{Stop, cube};

const LONGEST_CYCLE: usize = 24;
const LONGEST_TRACE: usize = 1_000;
const MOST_TERMS: usize = 250_000;
/// A loop that cannot make so many more rounds is unrolled, so that one around it may be a cycle.
const FEWEST_ROUNDS: u64 = 7;
/// A derivation is sought with fewer rounds than each of these, in turn.
const ROUNDS_WISHED: [u64; 4] = [1 << 4, 1 << 12, 1 << 24, 1 << 32];
/// Of the time that is left: one question, and one wish.
const QUESTION: f64 = 0.4;
const WISH: f64 = 0.05;

type Flow = ControlFlow<Result<LongDerivation, Stop>>;

pub(super) struct Explorer<'a> {
    rules: &'a Rules<'a>,
    budget: &'a Budget,
    /// It holds the trace.
    solver: Solver,
    trace: Vec<Step>,
    /// Each with its rule.
    paths: IndexSet<(usize, Term)>,
    cycles: IndexMap<Vec<usize>, Option<Rc<Shortcut>>>,
    most_terms: usize,
    /// The plain steps that one loop may take.
    depth: usize,
    /// Whether the last search has left out longer runs.
    pub was_cut: bool,
}

/// Where a trace ends, with a constant for each argument.
struct State {
    predicate: Option<usize>,
    arguments: Vec<Term>,
    /// The plain steps since the loop was entered.
    steps: usize,
}

impl<'a> Explorer<'a> {
    pub fn new(context: &Context, pool: &Pool, rules: &'a Rules, budget: &'a Budget) -> Self {
        let (solver, most_terms) = (context.incremental_solver(), pool.term_count() + MOST_TERMS);
        let (trace, paths, cycles, depth, was_cut) = Default::default();
        Explorer { rules, budget, solver, trace, paths, cycles, most_terms, depth, was_cut }
    }

    pub fn shortcuts(&self) -> Vec<Rc<Shortcut>> {
        self.cycles.values().flatten().cloned().collect()
    }

    pub fn search(&mut self, pool: &mut Pool, depth: usize) -> Flow {
        (self.depth, self.was_cut) = (depth, false);
        self.extend(pool, &State { predicate: None, arguments: Vec::new(), steps: 0 })
    }

    fn extend(&mut self, pool: &mut Pool, state: &State) -> Flow {
        let rules = self.rules.all.iter().enumerate();
        for (number, rule) in rules.filter(|(_, rule)| rule.from == state.predicate) {
            if self.budget.is_spent() {
                return Break(Err(Stop::OutOfTime));
            }
            if pool.term_count() > self.most_terms || self.trace.len() > LONGEST_TRACE {
                return Break(Err(Stop::Bound("the search reached its largest size".into())));
            }
            if rule.is_cyclic && state.steps >= self.depth {
                self.was_cut = true;
                continue;
            }
            self.solver.push();
            self.apply(pool, state, number)?;
            self.solver.pop();
        }
        Continue(())
    }

    /// A rule on a cycle is taken path by path, and any other as a whole.
    fn apply(&mut self, pool: &mut Pool, state: &State, number: usize) -> Flow {
        let rule = &self.rules.all[number];
        let (arguments, locals) = (fresh_like(pool, &rule.next), fresh_like(pool, &rule.constants));
        let originals = [self.rules.parameters(rule.from), &rule.next, &rule.constants].concat();
        let instances = [&state.arguments[..], &arguments, &locals].concat();
        let (copies, mut images) =
            (mapping(&originals, &instances), mapping(&originals, &instances));
        let formula = pool.substitute(rule.formula, &mut images);
        self.solver.assert(pool, formula);
        if let Some(&(_, path)) =
            self.repeating().map(|it| &self.paths[it]).filter(|it| it.0 == number)
        {
            let path = pool.substitute(path, &mut images);
            self.forbid(pool, path);
        }
        let steps = if rule.is_cyclic { state.steps + 1 } else { 0 };
        let next = State { predicate: rule.to, arguments, steps };
        while self.is_possible(QUESTION) {
            if !rule.is_cyclic {
                self.trace.push(Step { way: Way::Rule(number, None), copies });
                if rule.to.is_none() { self.finish(pool) } else { self.extend(pool, &next) }?;
                self.trace.pop();
                break;
            }
            let Some(path) = self.path_taken(pool, formula) else { break };
            let original = pool.substitute(path, &mut mapping(&instances, &originals));
            let mut literals = pool.conjuncts(original);
            literals.sort_unstable();
            let way =
                Way::Rule(number, Some(self.paths.insert_full((number, pool.and(literals))).0));
            self.solver.push();
            self.solver.assert(pool, path);
            self.trace.push(Step { way, copies: copies.clone() });
            self.accelerate(pool, &next)?;
            self.trace.pop();
            self.solver.pop();
            self.forbid(pool, path);
        }
        Continue(())
    }

    fn is_possible(&mut self, share: f64) -> bool {
        self.solver.check(&self.budget.share(share)) == Answer::Sat
    }

    fn forbid(&mut self, pool: &mut Pool, formula: Term) {
        let other = pool.not(formula);
        self.solver.assert(pool, other);
    }

    /// In the solver's model. Bit-vectors that differ are ordered, so that a path has no gap.
    fn path_taken(&self, pool: &mut Pool, formula: Term) -> Option<Term> {
        let model = &mut Evaluator::new(self.solver.model()?);
        let mut literals = cube::implicant(pool, model, formula)?;
        for literal in &mut literals {
            if let (Op::Not, &[atom]) = (pool.op(*literal), pool.args(*literal))
                && let (Op::Eq, &[a, b]) = (pool.op(atom), pool.args(atom))
                && pool.sort(a).width().is_some()
            {
                let less = pool.app(Op::BvUlt, &[a, b]);
                *literal =
                    if model.truth(pool, less)? { less } else { pool.app(Op::BvUlt, &[b, a]) };
            }
        }
        Some(pool.and(literals))
    }

    /// The paths of the last steps, as far back as they have any.
    fn last_paths(&self) -> Vec<usize> {
        let path = |step: &Step| if let Way::Rule(_, path) = step.way { path } else { None };
        let mut paths: Vec<usize> =
            self.trace.iter().rev().map_while(path).take(LONGEST_CYCLE).collect();
        paths.reverse();
        paths
    }

    /// The path that would end one more round of the last shortcut's cycle.
    fn repeating(&self) -> Option<usize> {
        let paths = self.last_paths();
        let Way::Shortcut(_, cycle) = &self.trace.iter().rev().nth(paths.len())?.way else {
            return None;
        };
        cycle.split_last().filter(|(_, before)| **before == paths).map(|(&last, _)| last)
    }

    /// Goes on with the shortest cycle at the trace's end that can be repeated, if there is one.
    fn accelerate(&mut self, pool: &mut Pool, state: &State) -> Flow {
        let paths = self.last_paths();
        for cycle in (0..paths.len()).rev().map(|start| &paths[start..]) {
            let is_closed = self.rules.all[self.paths[cycle[0]].0].from == state.predicate;
            if !is_closed || self.budget.is_spent() {
                continue;
            }
            let Some(shortcut) = self.shortcut(pool, cycle) else { continue };
            self.solver.push();
            let (copies, arguments) = self.take(pool, state, &shortcut);
            let is_long = at_least(pool, copies[&shortcut.rounds], FEWEST_ROUNDS);
            let budget = self.budget.share(QUESTION);
            if self.solver.check_assuming(pool, &[is_long], &budget) == Answer::Sat {
                self.trace.push(Step { way: Way::Shortcut(shortcut, cycle.to_vec()), copies });
                self.extend(pool, &State { arguments, ..*state })?;
                self.trace.pop();
                self.solver.pop();
                return Continue(());
            }
            self.solver.pop();
        }
        self.extend(pool, state)
    }

    fn shortcut(&mut self, pool: &mut Pool, cycle: &[usize]) -> Option<Rc<Shortcut>> {
        let learn = || {
            let path = |&it: &usize| Path { rule: self.paths[it].0, literals: self.paths[it].1 };
            let cycle = self.rules.cycle(pool, &Vec::from_iter(cycle.iter().map(path)))?;
            Shortcut::new(pool, self.rules, cycle).map(Rc::new)
        };
        self.cycles.entry(cycle.to_vec()).or_insert_with(learn).clone()
    }

    /// Gives the copies of its constants, and the arguments after it.
    fn take(
        &mut self,
        pool: &mut Pool,
        state: &State,
        shortcut: &Shortcut,
    ) -> (TermMap<Term>, Vec<Term>) {
        let locals = [&shortcut.locals[..], &[shortcut.rounds]].concat();
        let mut copies = mapping(&locals, &fresh_like(pool, &locals));
        copies.extend(mapping(self.rules.parameters(state.predicate), &state.arguments));
        let arguments = fresh_like(pool, &state.arguments);
        let formula = shortcut.leading_to(pool, &arguments);
        let formula = pool.substitute(formula, &mut copies.clone());
        self.solver.assert(pool, formula);
        (copies, arguments)
    }

    /// The trace ends in a query, and the solver has a model.
    fn finish(&mut self, pool: &mut Pool) -> Flow {
        let mut model = self.solver.model();
        let count = |step: &Step| match &step.way {
            Way::Shortcut(shortcut, _) => Some(step.copies[&shortcut.rounds]),
            Way::Rule(..) => None,
        };
        let counts: Vec<Term> = self.trace.iter().filter_map(count).collect();
        for limit in ROUNDS_WISHED {
            let long: Vec<Term> = counts.iter().map(|&it| at_least(pool, it, limit)).collect();
            let any = pool.or(long);
            self.solver.push();
            self.forbid(pool, any);
            if self.is_possible(WISH) {
                model = self.solver.model();
                break;
            }
            self.solver.pop();
        }
        let found = model.and_then(|model| derivation(pool, self.rules, &self.trace, model));
        Break(found.ok_or(Stop::Incomplete("a derivation was found, but its values are beyond us")))
    }
}
