//! Which clocks take a step, and when each last did.

use rustc_hash::FxHashMap;

use super::RunError;
use super::machine::{At, Computed, Machine};
use crate::tree::{Clock, ClockId, Id};
use crate::unfold::Main;

/// The steps that a clock has taken since it last started.
#[derive(Clone, Copy)]
pub(super) struct Past {
    pub first: usize,
    pub last: usize,
}

/// The clocks of all instances are numbered, each after its parent. An instance's own is its call's.
pub(super) struct Clocks {
    numbers: Vec<Vec<usize>>,
    /// From number 1 on.
    all: Vec<Numbered>,
    /// By step and number: what each has done before that step, and whether it takes it.
    pasts: Vec<Vec<Option<Past>>>,
    active: Vec<Vec<bool>>,
    decided: FxHashMap<(At, Id), bool>,
}

#[derive(Clone, Copy)]
struct Numbered {
    instance: usize,
    parent: usize,
    condition: Id,
    restart: Option<Id>,
    /// It or one above it has a restart.
    may_restart: bool,
}

impl Clocks {
    pub fn new(main: &Main) -> Clocks {
        let (mut numbers, mut all) = (Vec::<Vec<usize>>::new(), Vec::<Numbered>::new());
        for instance in 0..main.instances.len() {
            let mut own =
                vec![main.caller(instance).map_or(0, |(caller, call)| numbers[caller][call.clock])];
            for &Clock { parent, condition, restart, .. } in &main.node(instance).clocks {
                let parent = own[parent];
                let may_restart = restart.is_some() || parent > 0 && all[parent - 1].may_restart;
                all.push(Numbered { instance, parent, condition, restart, may_restart });
                own.push(all.len());
            }
            numbers.push(own);
        }
        Clocks {
            numbers,
            pasts: vec![vec![None; all.len() + 1]],
            all,
            active: Vec::new(),
            decided: FxHashMap::default(),
        }
    }

    /// Once the step is taken.
    pub fn was_active(&self, at: At, clock: ClockId) -> bool {
        self.active[at.step][self.numbers[at.instance][clock]]
    }

    /// From the clock up.
    fn line(&self, number: usize) -> impl Iterator<Item = (usize, Numbered)> {
        let numbered = |number: usize| Some((number, self.all[number.checked_sub(1)?]));
        std::iter::successors(numbered(number), move |(_, it)| numbered(it.parent))
    }
}

impl Machine<'_> {
    pub fn decided(&mut self, at: At, condition: Id) -> Computed<bool> {
        if let Some(&known) = self.clocks.decided.get(&(at, condition)) {
            return Ok(known);
        }
        let truth = self.with_full_effort(|this| this.truth(at, condition))?;
        self.clocks.decided.extend(truth.map(|truth| ((at, condition), truth)));
        truth.ok_or_else(|| {
            self.fail(at, "a clock depends on a quantifier with too many cases to decide".into())
        })
    }

    /// `None` at the clock's first step, and until then.
    pub fn past(&mut self, at: At, clock: ClockId) -> Computed<Option<Past>> {
        self.past_of(at.step, self.clocks.numbers[at.instance][clock])
    }

    fn past_of(&mut self, step: usize, number: usize) -> Computed<Option<Past>> {
        let past = self.clocks.pasts[step][number];
        if past.is_none() || self.clocks.line(number).next().is_none_or(|it| !it.1.may_restart) {
            return Ok(past);
        }
        let line: Vec<(usize, Numbered)> = self.clocks.line(number).collect();
        let lowest = line.iter().position(|it| it.1.restart.is_some()).unwrap_or(0);
        for &(_, Numbered { instance, condition, restart, .. }) in line[lowest..].iter().rev() {
            if !self.decided(At { step, instance }, condition)? {
                break;
            } else if restart.map(|it| self.decided(At { step, instance }, it)).transpose()?
                == Some(true)
            {
                return Ok(None);
            }
        }
        Ok(past)
    }

    /// Once the scalar streams are computed.
    pub fn take_step(&mut self, step: usize) -> Result<(), RunError> {
        let (mut active, mut pasts) = (vec![true], Vec::new());
        for Numbered { instance, parent, condition, .. } in self.clocks.all.clone() {
            active.push(
                active[parent]
                    && self.settled(|this| this.decided(At { step, instance }, condition))?,
            );
        }
        for (number, &is_active) in active.iter().enumerate() {
            let past = self.settled(|this| this.past_of(step, number))?;
            pasts.push(if is_active {
                Some(Past { first: past.map_or(step, |it| it.first), last: step })
            } else {
                past
            });
        }
        self.clocks.active.push(active);
        self.clocks.pasts.push(pasts);
        Ok(())
    }
}
