//! The forward search. A round passes postconditions on until none changes, at which point they
//! are invariants. The next round assumes them, and has another precision.

use std::collections::{BTreeMap, BTreeSet};

use entail_engines::horn::invariants::{Round, STAGES};

use super::blocks::Blocks;
use super::messages::{Analysed, Condition, Direction, Forward, Precision, Summary};
use super::violations::Violations;

/// Every later task would have to read a longer invariant, which proved too little.
const MOST_KEPT_BYTES: usize = 30_000;

pub(super) struct Rounds<'a> {
    blocks: &'a Blocks,
    ranks: Vec<usize>,
    /// The precisions still to be tried, the next last.
    plan: Vec<Precision>,
    /// For each place, from the finished rounds.
    pub proved: Vec<Condition>,
    /// The failing blocks that `proved` does not yet exclude.
    pub open: BTreeSet<usize>,
    /// How many violation conditions there were when a round last took them as its precision.
    violations_used: usize,
    /// The postconditions that no precision changes: those from the entry into a loop.
    exact: BTreeMap<usize, Summary>,
    current: Option<Current>,
}

struct Current {
    precision: Precision,
    /// For each block, its last postcondition and how many it has sent. None says `false`.
    sent: Vec<(Option<Summary>, usize)>,
    /// By rank: the blocks whose preconditions have changed.
    waiting: BTreeSet<(usize, usize)>,
    running: BTreeSet<usize>,
    /// The failing blocks that these postconditions may not exclude.
    failing: BTreeSet<usize>,
}

impl<'a> Rounds<'a> {
    pub fn new(blocks: &'a Blocks) -> Rounds<'a> {
        let suits =
            |&stage: &usize| blocks.multiplies || !matches!(STAGES[stage].0, Round::Polynomial(_));
        let mut plan: Vec<_> = (0..STAGES.len()).filter(suits).map(Precision::Shapes).collect();
        plan.insert(plan.len() - 2, Precision::ViolationCases);
        plan.insert(1, Precision::Violations);
        plan.reverse();
        Rounds {
            blocks,
            ranks: blocks.ranks(),
            plan,
            proved: vec![Vec::new(); blocks.system.predicates.len()],
            open: (0..blocks.count()).filter(|&block| blocks.end(block).is_none()).collect(),
            violations_used: 0,
            exact: BTreeMap::new(),
            current: None,
        }
    }

    /// Starts a round unless one is under way or none could find anything new.
    pub fn start(&mut self, violations: &Violations) {
        let blocks = self.blocks;
        if self.current.is_some() || self.open.iter().all(|&it| blocks.start(it).is_none()) {
            return;
        }
        let (count, used) = (violations.count(), self.violations_used);
        let is_due =
            count > used && (violations.is_idle() || self.plan.is_empty() && count >= 2 * used);
        let next = if is_due { Some(Precision::Violations) } else { self.plan.pop() };
        let Some(precision) = next else { return };
        if precision == Precision::Violations {
            self.violations_used = count;
        }
        let entries = (0..blocks.count()).filter(|&it| blocks.start(it).is_none());
        let entries =
            entries.filter(|&it| blocks.end(it).is_some() && !self.exact.contains_key(&it));
        self.current = Some(Current {
            precision,
            sent: vec![(None, 0); blocks.count()],
            waiting: entries.map(|block| (self.ranks[block], block)).collect(),
            running: BTreeSet::new(),
            failing: self.open.iter().copied().filter(|&it| blocks.start(it).is_none()).collect(),
        });
        for (block, summary) in self.exact.clone() {
            self.publish(block, summary);
        }
        self.finish();
    }

    /// A waiting block none of whose earlier senders is about to send.
    pub fn ready(&self) -> Option<usize> {
        let round = self.current.as_ref()?;
        let is_busy = |block| {
            round.running.contains(&block) || round.waiting.contains(&(self.ranks[block], block))
        };
        let is_ready = |&&(rank, block): &&(usize, usize)| {
            let premises = self.blocks.clause(block).body.iter();
            let mut senders =
                premises.flat_map(|it| self.blocks.senders(it.predicate, Some(block)));
            !round.running.contains(&block)
                && !senders.any(|it| self.ranks[it] < rank && is_busy(it))
        };
        round.waiting.iter().find(is_ready).map(|it| it.1)
    }

    /// The preconditions and the direction of the ready block's task.
    pub fn take(&mut self, violations: &Violations) -> Option<(usize, Vec<Condition>, Direction)> {
        let (block, blocks) = (self.ready()?, self.blocks);
        let round = self.current.as_mut()?;
        round.waiting.remove(&(self.ranks[block], block));
        round.running.insert(block);
        let precondition = |place: usize| {
            [self.proved[place].clone(), vec![round.at(blocks, place, Some(block))]].concat()
        };
        let premises = blocks.clause(block).body.iter();
        let preconditions = premises.map(|it| precondition(it.predicate)).collect();
        let end = blocks.end(block).filter(|_| !blocks.enters_loop(block));
        let refining = end.filter(|_| !matches!(round.precision, Precision::Shapes(_)));
        let forward = Forward {
            precision: round.precision,
            proved: end.map(|place| self.proved[place].clone()).unwrap_or_default(),
            previous: end.and_then(|_| round.sent[block].0.clone()),
            updates: round.sent[block].1,
            violations: refining.map(|place| violations.at(place)).unwrap_or_default(),
        };
        Some((block, preconditions, Direction::Forward(forward)))
    }

    pub fn accept(&mut self, block: usize, result: Analysed) {
        let (Some(round), blocks) = (&mut self.current, self.blocks) else { return };
        round.running.remove(&block);
        match result {
            Analysed::Excluded if blocks.end(block).is_none() => _ = round.failing.remove(&block),
            _ if blocks.end(block).is_none() => _ = round.failing.insert(block),
            Analysed::Message(message) => {
                if blocks.start(block).is_none() && blocks.enters_loop(block) {
                    self.exact.insert(block, message.summary.clone());
                }
                self.publish(block, message.summary);
            }
            Analysed::NothingNew => {}
            _ => self.publish(block, Summary { script: "(assert true)".into(), live: Vec::new() }),
        }
        self.finish();
    }

    fn publish(&mut self, block: usize, summary: Summary) {
        let (Some(round), blocks) = (&mut self.current, self.blocks) else { return };
        if round.sent[block].0.as_ref() != Some(&summary) {
            round.sent[block] = (Some(summary), round.sent[block].1 + 1);
            let readers = blocks.readers(block).into_iter();
            let readers = readers.filter(|it| blocks.end(*it).is_some() || self.open.contains(it));
            round.waiting.extend(readers.map(|reader| (self.ranks[reader], reader)));
        }
    }

    fn finish(&mut self) {
        let is_over = |round: &mut Current| round.waiting.is_empty() && round.running.is_empty();
        let Some(round) = self.current.take_if(is_over) else { return };
        let places = 0..self.proved.len();
        let invariants: Vec<_> = places.map(|place| round.at(self.blocks, place, None)).collect();
        let is_short = invariants.iter().flatten().all(|it| it.script.len() <= MOST_KEPT_BYTES);
        if is_short || !self.open.is_subset(&round.failing) {
            self.open.retain(|block| round.failing.contains(block));
            self.proved.iter_mut().zip(invariants).for_each(|(proved, new)| proved.push(new));
        }
    }
}

impl Current {
    fn at(&self, blocks: &Blocks, place: usize, reader: Option<usize>) -> Vec<Summary> {
        blocks.senders(place, reader).into_iter().filter_map(|it| self.sent[it].0.clone()).collect()
    }
}
