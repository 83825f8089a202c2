//! The backward search: a tree of violation conditions, and the blocks that have yet to read them.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::blocks::Blocks;
use super::messages::Summary;

/// The most that one forward task carries.
const MOST_BYTES_IN_A_TASK: usize = 200_000;

/// A block is to read a violation condition. They are taken in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Step {
    /// The blocks from here to the failure, and more for each try that was undecided.
    cost: usize,
    pub block: usize,
    /// `None` for the block's own failure.
    violation: Option<usize>,
    pub tries: u32,
}

pub(super) struct Violations<'a> {
    blocks: &'a Blocks,
    /// Each with the step that gave it.
    all: Vec<(Step, Arc<Summary>)>,
    seen: FxHashSet<(usize, Arc<Summary>)>,
    waiting: BTreeSet<Step>,
    running: usize,
    /// Whether one was not passed through a call, which takes a summary of the runs that return.
    pub met_a_call: bool,
}

impl<'a> Violations<'a> {
    pub fn new(blocks: &'a Blocks) -> Violations<'a> {
        let failing = (0..blocks.count()).filter(|&block| blocks.end(block).is_none());
        let waiting = failing.map(|block| Step { cost: 1, block, violation: None, tries: 0 });
        let (all, seen) = Default::default();
        Violations { blocks, all, seen, waiting: waiting.collect(), running: 0, met_a_call: false }
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn is_idle(&self) -> bool {
        self.waiting.is_empty() && self.running == 0
    }

    /// The earliest at a place.
    pub fn at(&self, place: usize) -> Vec<Summary> {
        let here = self.all.iter().filter(|(step, _)| self.blocks.start(step.block) == Some(place));
        let mut bytes = 0;
        let fits = |summary: &&Summary| {
            bytes += summary.script.len();
            bytes <= MOST_BYTES_IN_A_TASK
        };
        here.map(|(_, summary)| &**summary).take_while(fits).cloned().collect()
    }

    pub fn take(&mut self) -> Option<Step> {
        self.waiting.pop_first().inspect(|_| self.running += 1)
    }

    pub fn read_by(&self, step: Step) -> Option<&Summary> {
        Some(&self.all[step.violation?].1)
    }

    /// The blocks that a violation condition from this one goes to.
    pub fn readers(&self, block: usize) -> &'a [usize] {
        self.blocks.start(block).map_or(&[], |place| &self.blocks.ending[place])
    }

    /// The step is over, and gave this violation condition if any.
    pub fn accept(&mut self, step: Step, summary: Option<Summary>) {
        self.running -= 1;
        let Some((place, summary)) = self.blocks.start(step.block).zip(summary) else { return };
        let summary = Arc::new(summary);
        if !self.seen.insert((place, summary.clone())) {
            return;
        }
        for &block in self.readers(step.block) {
            let premises = self.blocks.clause(block).body.len();
            self.met_a_call |= premises > 1;
            if premises <= 1 {
                // An entry block can end the search, so it goes first.
                let cost = step.cost + premises;
                self.waiting.insert(Step {
                    cost,
                    block,
                    violation: Some(self.all.len()),
                    tries: 0,
                });
            }
        }
        self.all.push((step, summary));
    }

    pub fn retry(&mut self, step: Step) {
        self.running -= 1;
        self.waiting.insert(Step { cost: step.cost + 2, tries: step.tries + 1, ..step });
    }

    /// The blocks from this step to the failure, each with the condition at its end.
    pub fn path(&self, first: Step) -> Vec<(usize, Option<Summary>)> {
        let steps = std::iter::successors(Some(first), |step| Some(self.all[step.violation?].0));
        steps.map(|step| (step.block, self.read_by(step).cloned())).collect()
    }
}
