//! All runs up to a bound as one formula. Rounds of a loop that only compute constants are free.

use std::collections::BTreeMap;

use entail_logic::{Pool, Term};

use super::encoder::Encoding;
use super::graph::{Effect, Graph, Link};
use super::machine::{Agenda, Machine, Region, State};
use crate::automaton::{SiteId, Turn};

const STEPS_PER_BOUND: usize = 20_000;
const MOST_STEPS: usize = 1_000_000;
const MOST_TERMS: usize = 300_000;
const MOST_CALL_DEPTH: usize = 200;

pub struct Unrolling {
    pub region: Region,
    /// When a run goes beyond the bound. If it never does, the region holds all runs.
    pub cut: Term,
    /// Whether every model stands for a run.
    pub is_exact: bool,
    /// Whether a limit on size was reached, so that a greater bound is of no use.
    pub is_largest: bool,
    /// Whether some runs were cut off before they reached the bound.
    pub is_cut_early: bool,
}

struct Unroller<'a> {
    machine: Machine<'a>,
    bound: usize,
    steps: usize,
    most_terms: usize,
    cuts: Vec<Term>,
    /// If there is one path to follow: the turns that it has yet to take, last first.
    path: Option<Vec<Turn>>,
    is_cut_early: bool,
}

impl Unrolling {
    /// Each loop makes up to `bound` rounds each time, and calls nest as deep.
    pub fn new(pool: &mut Pool, graph: &Graph, encoding: Encoding, bound: usize) -> Unrolling {
        Unroller::new(pool, graph, encoding, bound).finish()
    }

    /// In bits, with constants left for a solver to compute. So no round is free.
    pub fn spelled_out(pool: &mut Pool, graph: &Graph, bound: usize) -> Unrolling {
        let mut unroller = Unroller::new(pool, graph, Encoding::Bits, bound);
        unroller.machine.encoder.folds = false;
        unroller.finish()
    }
}

/// The condition on the inputs under which a run takes these turns, and so fails at the site.
pub fn path_formula(pool: &mut Pool, graph: &Graph, turns: &[Turn], site: SiteId) -> Option<Term> {
    let path = Some(turns.iter().rev().copied().collect());
    let unrolling =
        Unroller { path, ..Unroller::new(pool, graph, Encoding::Bits, MOST_STEPS) }.finish();
    Some(unrolling.region.failure(pool, &[site])).filter(|&formula| formula != Term::FALSE)
}

impl<'a> Unroller<'a> {
    fn new(pool: &'a mut Pool, graph: &'a Graph, encoding: Encoding, bound: usize) -> Unroller<'a> {
        let most_terms = pool.term_count() + MOST_TERMS;
        let mut machine = Machine::new(pool, graph, encoding);
        machine.encoder.is_thorough = true;
        Unroller {
            machine,
            bound,
            steps: 0,
            most_terms,
            cuts: Vec::new(),
            path: None,
            is_cut_early: false,
        }
    }

    fn finish(mut self) -> Unrolling {
        self.run(0, State::default(), 0, 0);
        let is_largest = self.steps > MOST_STEPS || self.is_full();
        let (region, encoder) = (self.machine.take_region(), self.machine.encoder);
        Unrolling {
            region,
            cut: encoder.pool.or(self.cuts),
            is_exact: encoder.is_exact,
            is_largest,
            is_cut_early: self.is_cut_early,
        }
    }

    fn is_full(&self) -> bool {
        self.machine.encoder.pool.term_count() > self.most_terms
    }

    /// Ends the paths of a state that has gone too far.
    fn cuts_off(&mut self, state: &State, is_beyond: bool) -> bool {
        let most_steps = self.bound.saturating_mul(STEPS_PER_BOUND).min(MOST_STEPS);
        let is_cut = is_beyond || self.steps > most_steps || self.is_full();
        self.is_cut_early |= is_cut && !is_beyond;
        self.cuts.extend(is_cut.then(|| self.machine.guards.term(state.guard)));
        is_cut
    }

    /// The state at the procedure's exit. Of the `depth` calls under way, `paid` were not free.
    fn run(&mut self, index: usize, state: State, depth: usize, paid: usize) -> Option<State> {
        let procedure = &self.machine.graph.procedures[index];
        let (mut agenda, mut done, entered) = (Agenda::new(), Agenda::new(), state.guard);
        // For each loop under way, by its head's rank: its rounds, and how the last one began.
        let mut loops = BTreeMap::new();
        self.machine.arrive(procedure, &mut agenda, procedure.entry, state);
        while let Some((rank, (node, mut state))) = agenda.pop_first() {
            self.steps += 1;
            if procedure.is_head[node] {
                loops = loops.split_off(&rank);
                let now = (state.guard, self.machine.choices.len());
                let (rounds, last) = loops.entry(rank).or_insert((0, now));
                *rounds += usize::from(std::mem::replace(last, now) != now);
                if self.cuts_off(&state, *rounds > self.bound) {
                    continue;
                }
            }
            match &procedure.links[node][..] {
                [] if node == procedure.exit => {
                    self.machine.arrive(procedure, &mut done, node, state)
                }
                [
                    Link {
                        effect: Effect::Call { procedure: called, arguments, results }, to, ..
                    },
                ] => {
                    let paid = paid + usize::from(state.guard != entered);
                    self.is_cut_early |= depth >= MOST_CALL_DEPTH;
                    if self.cuts_off(&state, paid > self.bound || depth >= MOST_CALL_DEPTH) {
                        continue;
                    }
                    let graph = self.machine.graph;
                    let callee = &graph.procedures[*called];
                    let inputs = self.machine.arguments(&mut state, callee, arguments);
                    let values = graph.inputs(callee).into_iter().zip(inputs).collect();
                    let start = State { guard: state.guard, values };
                    let Some(end) = self.run(*called, start, depth + 1, paid) else { continue };
                    for (&to, from) in
                        results.iter().chain(&callee.written).zip(graph.outputs(callee))
                    {
                        state.values.insert(to, self.machine.encoder.read(&end.values, from));
                    }
                    self.machine.arrive(
                        procedure,
                        &mut agenda,
                        *to,
                        State { guard: end.guard, ..state },
                    );
                }
                links => {
                    let turn = |link: &Link| self.machine.graph.turn(link);
                    let is_next =
                        |next: &mut Turn| links.iter().any(|link| turn(link) == Some(*next));
                    // Where the path has no turn, every edge without one is taken.
                    let taken = self.path.as_mut().map(|path| path.pop_if(is_next));
                    for (link, state) in self.machine.step(procedure, links, state) {
                        if taken.is_none_or(|turn| turn == self.machine.graph.turn(link)) {
                            self.machine.arrive(procedure, &mut agenda, link.to, state);
                        }
                    }
                }
            }
        }
        done.into_values().next().map(|(_, state)| state)
    }
}
