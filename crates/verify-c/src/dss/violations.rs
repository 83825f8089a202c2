//! The backward search: a tree of violation conditions, and the blocks that have yet to read them.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::blocks::Blocks;
use super::messages::{Goal, Summary};

/// The most that one forward task carries.
const MOST_BYTES_IN_A_TASK: usize = 200_000;

/// A block is to read a violation condition. They are taken in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Step {
    /// The blocks from here to the failure, more within calls, and more for each try that was undecided.
    cost: usize,
    pub block: usize,
    /// `None` for the block's own failure.
    violation: Option<usize>,
    pub tries: u32,
}

/// A condition on the variables at its goals. It has several within a call that returns.
#[derive(PartialEq, Eq, Hash)]
struct Violation {
    goals: Vec<Goal>,
    summary: Summary,
}

pub(super) struct Violations<'a> {
    blocks: &'a Blocks,
    /// Each with the step that gave it.
    all: Vec<(Step, Arc<Violation>)>,
    seen: FxHashSet<Arc<Violation>>,
    waiting: BTreeSet<Step>,
    running: usize,
}

impl<'a> Violations<'a> {
    pub fn new(blocks: &'a Blocks) -> Violations<'a> {
        let failing = (0..blocks.count()).filter(|&block| blocks.end(block).is_none());
        let waiting = failing.map(|block| Step { cost: 1, block, violation: None, tries: 0 });
        let (all, seen) = Default::default();
        Violations { blocks, all, seen, waiting: waiting.collect(), running: 0 }
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn is_idle(&self) -> bool {
        self.waiting.is_empty() && self.running == 0
    }

    /// The earliest that speak of one place alone.
    pub fn at(&self, place: usize) -> Vec<Summary> {
        let here =
            self.all.iter().filter(|(_, it)| matches!(it.goals[..], [only] if only.place == place));
        let mut bytes = 0;
        let fits = |summary: &&Summary| {
            bytes += summary.script.len();
            bytes <= MOST_BYTES_IN_A_TASK
        };
        here.map(|(_, it)| &it.summary).take_while(fits).cloned().collect()
    }

    pub fn take(&mut self) -> Option<Step> {
        self.waiting.pop_first().inspect(|_| self.running += 1)
    }

    pub fn read_by(&self, step: Step) -> Option<&Summary> {
        Some(&self.all[step.violation?].1.summary)
    }

    /// Those of the violation condition that the step reads.
    pub fn goals_after(&self, step: Step) -> &[Goal] {
        step.violation.map_or(&[], |it| &self.all[it].1.goals)
    }

    /// Those of the one that it gives.
    pub fn goals_before(&self, step: Step) -> Vec<Goal> {
        self.blocks.goals_before(step.block, self.goals_after(step))
    }

    /// The blocks that a violation condition from this step goes to.
    pub fn readers(&self, step: Step) -> &'a [usize] {
        self.goals_before(step).last().map_or(&[], |goal| &self.blocks.ending[goal.place])
    }

    /// The step is over, and gave this violation condition if any.
    pub fn accept(&mut self, step: Step, summary: Option<Summary>) {
        self.running -= 1;
        let Some(summary) = summary else { return };
        let found = Arc::new(Violation { goals: self.goals_before(step), summary });
        if !self.seen.insert(found.clone()) {
            return;
        }
        for &block in self.readers(step) {
            // Each goal takes at least one more block, and one that leaves none can end the search.
            let cost = step.cost + self.blocks.goals_before(block, &found.goals).len();
            self.waiting.insert(Step { cost, block, violation: Some(self.all.len()), tries: 0 });
        }
        self.all.push((step, found));
    }

    pub fn retry(&mut self, step: Step) {
        self.running -= 1;
        self.waiting.insert(Step { cost: step.cost + 2, tries: step.tries + 1, ..step });
    }

    /// The blocks from the failure back to this step.
    pub fn path(&self, first: Step) -> Vec<usize> {
        let steps = std::iter::successors(Some(first), |step| Some(self.all[step.violation?].0));
        let mut blocks: Vec<usize> = steps.map(|step| step.block).collect();
        blocks.reverse();
        blocks
    }
}
