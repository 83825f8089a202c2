//! Watches four rounds of a loop, and works out for how many more their closed form holds.
//!
//! The first round shows which cells of memory the loop writes. The others are rounds 0, 1 and 2, and
//! give a polynomial P for each register and cell. The argument is an induction. If round k starts at
//! P(k) and meets its conditions, it takes the same path, and ends at a polynomial in k of degree at
//! most 2. That one agrees with P(k + 1) in three rounds, and so in all.

use super::conditions::{Obstacle, rounds_meeting};
use super::polynomial::Polynomial;
use super::round::Round;
use super::{ClosedForm, Leap};
use crate::automaton::{FunctionId, Scalar, Word};
use crate::code::{Sort, Storage};
use crate::interpret::machine::{Machine, State};
use crate::interpret::memory::Pointer;

const ROUNDS: usize = 4;
/// The rounds from 0 that have been run when the watch ends.
const SEEN: u64 = ROUNDS as u64 - 1;
/// A loop that would go on for so long is taken to have no end.
const ENDLESS: u64 = u64::MAX;

/// The instruction at a loop's head, and the calls that are open there.
pub(super) type Anchor = ((FunctionId, usize), usize);

pub(super) struct Watch {
    pub anchor: Anchor,
    /// So many passes of the head count as one round.
    pub period: u64,
    pub steps: u64,
    passes: u64,
    rounds: Vec<Round>,
    cells: Vec<(Pointer, Scalar)>,
    /// After each round: the registers and then the cells, and the pointers.
    states: Vec<(Vec<Word>, Vec<Pointer>)>,
    draws: usize,
}

/// How far the closed form has been shown to hold.
pub(super) struct Reach {
    /// From round 0.
    rounds: u64,
    /// By their positions in a state.
    changing: Vec<(usize, Scalar, Polynomial)>,
}

impl Watch {
    pub fn new(machine: &Machine, period: u64) -> Watch {
        let (anchor, draws) = (machine.state.anchor(), machine.draws());
        let (rounds, cells, states) = (vec![Round::default()], Vec::new(), Vec::new());
        Watch { anchor, period, steps: 0, passes: 0, rounds, cells, states, draws }
    }

    /// Looks at the next instruction. Says whether all rounds are over.
    pub fn step(&mut self, machine: &mut Machine) -> Option<bool> {
        let is_plain = machine.draws() == self.draws && machine.strays.is_empty();
        (is_plain && machine.state.callers.len() >= self.anchor.1).then_some(())?;
        if self.steps > 0 && machine.state.anchor() == self.anchor {
            self.passes += 1;
            if self.passes.is_multiple_of(self.period) {
                self.end_round(&machine.state)?;
                if self.states.len() == ROUNDS {
                    return Some(true);
                }
                self.rounds.push(Round::default());
            }
        }
        self.steps += 1;
        self.rounds.last_mut()?.note(machine).map(|()| false)
    }

    fn end_round(&mut self, state: &State) -> Option<()> {
        if self.states.is_empty() {
            let stores = self.rounds[0].accesses.iter().filter(|it| it.2);
            self.cells = stores.filter_map(|it| Some((it.0, it.1.scalar()?))).collect();
        }
        let mut words = state.numbers.clone();
        for &(at, scalar) in &self.cells {
            words.push(scalar.wrap(state.memory.get(at)?.word(at.offset, scalar.bytes() as i64)?));
        }
        self.states.push((words, state.pointers.clone()));
        Some(())
    }

    pub fn reach(&self, state: &State) -> Result<Reach, Obstacle> {
        let [first, second, third] = [1, 2, 3].map(|round| &self.rounds[round].conditions);
        let mut rounds = ENDLESS;
        for ((&first, &second), &third) in first.iter().zip(second).zip(third) {
            rounds = rounds_meeting([first, second, third], rounds)?;
        }
        let is_steady = self.states.iter().all(|it| it.1 == self.states[0].1);
        if rounds == ENDLESS || rounds <= SEEN + 1 || !is_steady || !self.has_fixed_cells(state) {
            return Err(Obstacle::Other);
        }
        let scalars =
            state.code.registers.iter().map(|it| it.sort.scalar().unwrap_or(Scalar::Bool));
        let mut changing = Vec::new();
        for (position, scalar) in scalars.chain(self.cells.iter().map(|it| it.1)).enumerate() {
            let words = [0, 1, 2, 3].map(|round| self.states[round].0[position]);
            if words == [words[0]; ROUNDS] {
                continue;
            }
            let form = Polynomial::through([0, 1, 2].map(|round| scalar.value(words[round])));
            if !matches!(scalar, Scalar::Int { .. }) || scalar.wrap(form.wrapping_at(3)) != words[3]
            {
                return Err(Obstacle::Other);
            }
            changing.push((position, scalar, form));
        }
        // The last round is left to the machine, so that a trace shows it.
        Ok(Reach { rounds: rounds - 1, changing })
    }

    /// Whether all rounds make the same accesses, and no two cells share only some of their bytes.
    fn has_fixed_cells(&self, state: &State) -> bool {
        let accesses = &self.rounds[0].accesses;
        let mut cells: Vec<(u32, i64, Sort)> =
            accesses.iter().map(|&(at, sort, _)| (at.slot, at.offset, sort)).collect();
        cells.sort_unstable();
        cells.dedup();
        let are_apart = |pair: &[(u32, i64, Sort)]| {
            pair[0].0 != pair[1].0 || pair[0].1 + state.code.bytes(pair[0].2) as i64 <= pair[1].1
        };
        self.rounds.iter().all(|it| it.accesses == *accesses) && cells.windows(2).all(are_apart)
    }

    /// The passes of the head that a leap would stand for, and about how many steps.
    pub fn gain(&self, reach: &Reach) -> (u64, u64) {
        let rounds = reach.rounds - SEEN;
        (rounds.saturating_mul(self.period), rounds.saturating_mul(self.steps / ROUNDS as u64))
    }

    /// Puts the state at the end of the reach.
    pub fn leap(&self, reach: &Reach, state: &mut State) -> Leap {
        let ((function, position), code) = (self.anchor.0, state.code);
        let head = &code.functions[function].instructions[position];
        let mut forms = Vec::new();
        for named in code.in_scope(head.visible) {
            let Storage::Register(register) = named.storage else { continue };
            if let Some(&(_, scalar, form)) = reach.changing.iter().find(|it| it.0 == register) {
                let signed = Scalar::Int { bits: scalar.bits(), signed: true };
                let [_, step, bend] = form.0;
                let [step, bend] = [step + bend * i128::from(SEEN), bend];
                let [step, bend] = [step, bend].map(|it| signed.wrap(it as Word) as i64);
                let start = scalar.value(state.numbers[register]);
                forms.push(ClosedForm { name: named.name.clone(), start, step, bend });
            }
        }
        forms.reverse();
        for &(position, scalar, form) in &reach.changing {
            let word = scalar.wrap(form.wrapping_at(reach.rounds));
            match position.checked_sub(state.numbers.len()) {
                Some(cell) => state.memory.write(self.cells[cell].0, scalar.bytes() as i64, word),
                None => state.numbers[position] = word,
            }
        }
        let span = state.head().unwrap_or(head.span);
        Leap { span, rounds: self.gain(reach).0, period: self.period, forms }
    }
}
