//! Leaps: one step that stands for many rounds of a loop, by their closed form.
//!
//! | job | where |
//! | --- | --- |
//! | when to try, and at which loop | here; no result depends on it |
//! | the closed form, and why it is right | `watch` |
//! | what each operation needs, and for how long it has that | `round`, `conditions`, `polynomial` |

mod conditions;
mod polynomial;
mod round;
mod watch;

use std::fmt;

use conditions::Obstacle;
use entail_logic::Span;
use watch::{Anchor, Watch};

use super::machine::{Machine, State};

const FIRST_TRY: u64 = 4_096;
/// A run of fewer steps is quick enough as it is, and clearer.
const LONG_RUN: u64 = 1_000_000;
const FEWEST_ROUNDS: u64 = 16;
/// The steps between two tries. They double with each that fails.
const PAUSES: (u64, u64) = (16, 1 << 22);
/// A watched step takes as long as several others, so a pause is so many times a watch that failed.
const PAUSE_PER_STEP: u64 = 32;
const MOST_WAITED: u64 = 20_000;
const MOST_WATCHED: u64 = 200_000;
const LONGEST_PERIOD: u64 = 1_024;
/// By the tries that have failed in a row: how many heads to let pass, and the period.
const TRIES: [(usize, u64); 6] = [(0, 1), (0, 2), (1, 1), (0, 3), (2, 1), (1, 2)];
/// After so many leaps, the loop around gets a try.
const OUTER_TURN: u64 = 32;

/// Rounds of a loop that were computed from their closed form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Leap {
    pub span: Span,
    pub rounds: u64,
    /// The closed forms count groups of so many rounds.
    pub period: u64,
    /// Of the plain variables in scope that change.
    pub forms: Vec<ClosedForm>,
}

/// A variable after `k` periods, with its first and second differences.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClosedForm {
    name: String,
    start: i128,
    step: i64,
    bend: i64,
}

#[derive(Default)]
pub(super) struct Leaper {
    /// It has nothing to do before this step.
    pub next: u64,
    /// The heads that have been let pass.
    passed: Vec<Anchor>,
    watch: Option<Watch>,
    failures: u32,
    leaps: u64,
}

impl Leaper {
    pub fn new(is_on: bool) -> Leaper {
        Leaper { next: if is_on { FIRST_TRY } else { u64::MAX }, ..Leaper::default() }
    }

    /// Before an instruction, when so many have been run.
    #[cold]
    pub fn attend(&mut self, machine: &mut Machine, steps: u64) {
        let Some(mut watch) = self.watch.take().or_else(|| self.start(machine, steps)) else {
            return;
        };
        match watch.step(machine).filter(|_| watch.steps < MOST_WATCHED) {
            Some(false) => self.watch = Some(watch),
            Some(true) => self.conclude(&watch, machine, steps),
            None => self.give_up(steps, watch.steps),
        }
    }

    fn start(&mut self, machine: &Machine, steps: u64) -> Option<Watch> {
        let is_outer_turn = self.failures == 0 && self.leaps % OUTER_TURN == OUTER_TURN - 1;
        let (passing, period) =
            if is_outer_turn { (1, 1) } else { TRIES[self.failures as usize % TRIES.len()] };
        if steps - self.next > MOST_WAITED {
            self.give_up(steps, 0);
        } else if machine.state.head().is_some() && !self.passed.contains(&machine.state.anchor()) {
            self.passed.push(machine.state.anchor());
            return (self.passed.len() > passing).then(|| Watch::new(machine, period));
        }
        None
    }

    fn conclude(&mut self, watch: &Watch, machine: &mut Machine, steps: u64) {
        let is_worthwhile = |(rounds, saved): (u64, u64)| {
            rounds >= FEWEST_ROUNDS && (self.leaps > 0 || steps.saturating_add(saved) >= LONG_RUN)
        };
        match watch.reach(&machine.state) {
            Ok(reach) if is_worthwhile(watch.gain(&reach)) => {
                machine.tell(|narrator, state| narrator.end_statement(state));
                let leap = watch.leap(&reach, &mut machine.state);
                machine.tell(|narrator, state| narrator.leapt(state, leap));
                (self.failures, self.leaps) = (0, self.leaps + 1);
                self.pause(steps + PAUSES.0);
            }
            Err(Obstacle::Period(times)) if times <= LONGEST_PERIOD / watch.period => {
                self.watch = Some(Watch::new(machine, watch.period * times));
                self.attend(machine, steps);
            }
            _ => self.give_up(steps, watch.steps),
        }
    }

    fn give_up(&mut self, steps: u64, watched: u64) {
        let pause = PAUSES.0.saturating_mul(2u64.saturating_pow(self.failures)).min(PAUSES.1);
        self.failures += 1;
        self.pause(steps + pause.max(watched * PAUSE_PER_STEP));
    }

    fn pause(&mut self, until: u64) {
        self.next = until;
        self.passed.clear();
    }
}

impl State<'_> {
    fn anchor(&self) -> Anchor {
        (self.at, self.callers.len())
    }

    /// The keyword or label, if the instruction at hand may be the head of one of the user's loops.
    fn head(&self) -> Option<Span> {
        let heads = &Some(&self.code.functions[self.at.0]).filter(|it| !it.is_built_in)?.heads;
        heads.binary_search_by_key(&self.at.1, |it| it.position).ok().map(|it| heads[it].span)
    }
}

impl fmt::Display for ClosedForm {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} = {}", self.name, self.start)?;
        for (factor, term) in [(self.step, "k"), (self.bend, "k*(k-1)/2")] {
            let sign = if factor < 0 { '-' } else { '+' };
            match factor.unsigned_abs() {
                0 => {}
                1 => write!(out, " {sign} {term}")?,
                times => write!(out, " {sign} {times}*{term}")?,
            }
        }
        Ok(())
    }
}
