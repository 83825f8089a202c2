//! A breadth-first search for the cases that hold all states at the loops' heads.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashMap;

use super::cuts::{Cuts, Precision};
use super::known::Known;
use crate::automaton::{Action, SiteId};
use crate::horn::graph::{Graph, Procedure};
use crate::horn::{Case, Part};

/// Of all cases together, each counted with its bounds. One takes 64 bytes.
const MOST_SIZE: usize = 1_000_000;
/// With more states at one node of a block, or more bounds in those, the search ends.
const MOST_AT_A_NODE: usize = 512;
const MOST_BOUNDS_AT_A_NODE: usize = 30_000;
/// Widening comes late, since the ends that matter are often no constants of the program.
const VISITS_BEFORE_WIDENING: usize = 60;
const STEPS_PER_POLL: usize = 4_096;

pub enum Explored {
    /// No case leads to a failure, or out of the list.
    Closed(Vec<Case>),
    /// From the start to a case that may fail. The search can go on.
    MayFail(Vec<Case>),
    /// All is explored, and some cases may fail.
    Failing,
    /// For its memory, or for its time.
    TooLarge,
}

struct Reached {
    node: usize,
    known: Known,
    /// The case that first led here.
    parent: usize,
    next: Vec<usize>,
    visits: usize,
    is_queued: bool,
}

pub struct Exploration<'a> {
    graph: &'a Graph,
    procedure: &'a Procedure,
    is_wanted: Vec<bool>,
    precision: Precision,
    cuts: Cuts,
    /// By node: whether several links lead there.
    is_join: Vec<bool>,
    reached: Vec<Reached>,
    /// By node and key.
    positions: FxHashMap<(usize, u64), usize>,
    queue: VecDeque<usize>,
    size: usize,
    may_fail: bool,
}

/// The states that wait at nodes, by the nodes' ranks and then by key.
type Agenda = BTreeMap<usize, (usize, BTreeMap<u64, Known>)>;

impl<'a> Exploration<'a> {
    /// `None` unless all calls are inlined.
    pub fn new(
        graph: &'a Graph,
        sites: &[SiteId],
        precision: Precision,
    ) -> Option<Exploration<'a>> {
        let [procedure] = &graph.procedures[..] else { return None };
        let mut is_wanted = vec![false; graph.program.sites.len()];
        sites.iter().for_each(|&site| is_wanted[site] = true);
        let mut ways = vec![0; procedure.links.len()];
        procedure.links.iter().flatten().for_each(|link| ways[link.to] += 1);
        let mut exploration = Exploration {
            graph,
            procedure,
            is_wanted,
            precision,
            cuts: Cuts::new(graph),
            is_join: ways.into_iter().map(|ways| ways > 1).collect(),
            reached: Vec::new(),
            positions: FxHashMap::default(),
            queue: VecDeque::new(),
            size: 0,
            may_fail: false,
        };
        exploration.reach(0, procedure.entry, 0, Known::default());
        Some(exploration)
    }

    /// The precision to try after this one.
    pub fn finer(&self) -> Option<Precision> {
        self.cuts.finer(self.precision)
    }

    pub fn advance(&mut self, cancelled: &dyn Fn() -> bool) -> Explored {
        while let Some(at) = self.queue.pop_front() {
            let case = &mut self.reached[at];
            (case.is_queued, case.visits) = (false, case.visits + 1);
            let block = (self.size <= MOST_SIZE).then(|| self.block(at, cancelled));
            let Some((stopped, fails)) = block.flatten() else { return Explored::TooLarge };
            let mut next = Vec::new();
            for (node, states) in stopped.into_values() {
                next.extend(states.into_iter().map(|(key, it)| self.reach(at, node, key, it)));
            }
            self.size += next.len() / 8;
            self.reached[at].next = next;
            if fails {
                self.may_fail = true;
                return Explored::MayFail(self.path_to(at));
            }
        }
        if self.may_fail { Explored::Failing } else { Explored::Closed(self.cases()) }
    }

    /// The position of the case that now holds these states.
    fn reach(&mut self, parent: usize, node: usize, key: u64, mut known: Known) -> usize {
        let is_coarse = self.precision == Precision::Loops;
        known.0.retain(|it| !is_coarse || it.0.1 == Part::Scalar);
        let at = *self.positions.entry((node, key)).or_insert(self.reached.len());
        let Some(case) = self.reached.get_mut(at) else {
            self.size += known.0.len() + 2;
            let next = Vec::new();
            self.reached.push(Reached { node, known, parent, next, visits: 0, is_queued: true });
            self.queue.push_back(at);
            return at;
        };
        let mut joined = case.known.join(&known, &self.graph.program);
        if joined != case.known {
            if case.visits > if is_coarse { 1 } else { VISITS_BEFORE_WIDENING } {
                joined = self.cuts.widened(&case.known, &joined, &self.graph.program);
            }
            case.known = joined;
            if !std::mem::replace(&mut case.is_queued, true) {
                self.queue.push_back(at);
            }
        }
        at
    }

    /// The states at the next loop heads, and whether a run may fail on the way.
    fn block(&self, at: usize, cancelled: &dyn Fn() -> bool) -> Option<(Agenda, bool)> {
        let (procedure, case) = (self.procedure, &self.reached[at]);
        let (mut agenda, mut stopped, mut fails) = (Agenda::new(), Agenda::new(), false);
        let (mut running, mut after) = (vec![(case.node, case.known.clone())], Vec::new());
        let mut is_crowded = false;
        for step in 0.. {
            if is_crowded || step % STEPS_PER_POLL == 0 && cancelled() {
                return None;
            }
            let Some((node, known)) = running.pop() else {
                let Some((_, (node, states))) = agenda.pop_first() else { break };
                running.extend(states.into_values().map(|known| (node, known)));
                continue;
            };
            let mut go = |to: usize, known: Known| match procedure.is_head[to] {
                true => is_crowded |= self.wait(&mut stopped, to, known),
                false if self.is_join[to] || running.len() > MOST_AT_A_NODE => {
                    is_crowded |= self.wait(&mut agenda, to, known)
                }
                false => running.push((to, known)),
            };
            let links = &procedure.links[node];
            match links.first().map(|link| self.graph.action(link)) {
                Some(&Action::Fail(site)) => {
                    fails |= self.is_wanted[site];
                    continue;
                }
                Some(Action::Assume(condition)) if let Some(truth) = known.truth(condition) => {
                    if let Some(link) = links.get(usize::from(!truth)) {
                        go(link.to, known);
                    }
                    continue;
                }
                _ => {}
            }
            for (link, known) in links.iter().zip(std::iter::repeat_n(known, links.len())) {
                known.follow(self.graph, link, &procedure.live[link.to], &mut after);
                after.drain(..).for_each(|known| go(link.to, known));
            }
        }
        Some((stopped, fails))
    }

    /// Whether there are too many at the node now.
    fn wait(&self, agenda: &mut Agenda, node: usize, mut known: Known) -> bool {
        known.keep(&self.procedure.live[node]);
        let states =
            &mut agenda.entry(self.procedure.ranks[node]).or_insert((node, BTreeMap::new())).1;
        let key = self.cuts.key(&known, self.precision);
        let most = MOST_AT_A_NODE.min(MOST_BOUNDS_AT_A_NODE / (known.0.len() + 1));
        if let Some(other) = states.get(&key).filter(|&other| *other != known) {
            known = known.join(other, &self.graph.program);
        }
        states.insert(key, known);
        states.len() > most.max(1)
    }

    fn path_to(&self, last: usize) -> Vec<Case> {
        let back =
            std::iter::successors(Some(last), |&at| (at > 0).then(|| self.reached[at].parent));
        let mut path: Vec<Case> = back.map(|at| self.case(at, Vec::new())).collect();
        path.reverse();
        path
    }

    /// Without those that only a narrower form of some case led to.
    fn cases(&self) -> Vec<Case> {
        let (mut order, mut cases) = (vec![0], Vec::new());
        let mut numbers = FxHashMap::from_iter([(0, 0)]);
        while let Some(&at) = order.get(cases.len()) {
            let number = |&next: &usize| {
                *numbers.entry(next).or_insert_with(|| {
                    order.push(next);
                    order.len() - 1
                })
            };
            cases.push(self.case(at, self.reached[at].next.iter().map(number).collect()));
        }
        cases
    }

    fn case(&self, at: usize, next: Vec<usize>) -> Case {
        let Reached { node, known, .. } = &self.reached[at];
        Case { node: *node, bounds: known.0.clone(), next }
    }
}
