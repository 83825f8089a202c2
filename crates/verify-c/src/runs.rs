//! Concrete runs on random inputs: many short ones, then fewer and longer ones.

use std::time::{Duration, Instant};

use entail_c::automaton::{Scalar, Word};
use entail_c::{Environment, Interpreter, Label, Outcome, Script, Source};
use entail_check::{failing_run, is_portable};
use entail_engines::Stop;
use entail_solver::{Budget, cores};
use fastrand::Rng;

use super::Counterexample;
use super::plans::share;
use super::race::{Report, Task};
use super::witness::Witness;

pub(super) const ENGINE: &str = "runs";
/// No proof may be believed then.
const UNFORESEEN: &str = "a run fails at a place that the encoding of the program lacks";
/// The steps of a run, and the milliseconds spent on such runs.
const STAGES: [(u64, u64); 7] = [
    (300, 2),
    (5_000, 20),
    (100_000, 60),
    (5_000_000, 150),
    (5_000, 300),
    (100_000, 300),
    (2_000_000, 1_000),
];
/// After so many stages the provers get the cores for a moment, in which most proofs are found.
const QUICK_STAGES: usize = 2;
const PAUSE: Duration = Duration::from_millis(90);
/// A guess, so that an input can bound a loop which ends just within the run's steps.
const STEPS_PER_ROUND: u64 = 8;
/// A run that takes more values is no use as a counterexample.
const MOST_CHOICES: usize = 500_000;

pub(super) struct Random<'a> {
    rng: Rng,
    constants: &'a [Word],
    /// The kinds of value that this run draws from. Few kinds make for extreme runs.
    kinds: [u8; 3],
    count: usize,
    steps: u64,
    budget: &'a Budget,
}

impl<'a> Random<'a> {
    const KINDS: u8 = 10;

    /// For one run of so many steps.
    pub fn new(rng: &mut Rng, constants: &'a [Word], steps: u64, budget: &'a Budget) -> Self {
        let kinds = [(); 3].map(|()| rng.u8(..Random::KINDS));
        let kinds = if rng.u8(..4) == 0 { [kinds[0]; 3] } else { kinds };
        Random { rng: rng.fork(), constants, kinds, count: 0, steps, budget }
    }

    fn draw(&mut self, scalar: Scalar) -> Word {
        let rng = &mut self.rng;
        self.count += 1;
        let kind = self.kinds[rng.usize(..self.kinds.len())];
        let word = match kind {
            0 => 0,
            1 | 2 => rng.u64(..2),
            3 => rng.u64(..8),
            4 => rng.i64(-20..=20) as Word,
            5 => rng.choice(self.constants).map_or(0, |it| it.wrapping_add_signed(rng.i64(-1..=1))),
            6 => rng.u64(..) >> rng.u32(64 - scalar.bits()..64),
            7 => [0, 1 << (scalar.bits() - 1)][rng.usize(..2)] ^ [0, Word::MAX][rng.usize(..2)],
            8 => rng.u64(..self.steps / STEPS_PER_ROUND),
            _ => rng.u64(..),
        };
        let real = word as i64 as f64 + if kind.is_multiple_of(2) { rng.f64() - 0.5 } else { 0.0 };
        match scalar {
            Scalar::Float if kind < 7 => (real as f32).to_bits().into(),
            Scalar::Double if kind < 7 => real.to_bits(),
            _ => scalar.wrap(word),
        }
    }
}

impl Environment for Random<'_> {
    fn input(&mut self, _: Label, _: Source, scalar: Scalar) -> Word {
        self.draw(scalar)
    }

    fn indeterminate(&mut self, _: Source, scalar: Scalar) -> Word {
        self.draw(scalar)
    }

    fn cancelled(&mut self) -> bool {
        self.count > MOST_CHOICES || self.budget.is_spent()
    }
}

pub(super) fn search(task: &Task, budget: &Budget) -> Result<Report<Witness>, Stop> {
    let graph = &*task.graph;
    let (interpreter, constants) = (Interpreter::leaping(&graph.program), graph.constants());
    let mut rng = Rng::with_seed(task.settings.seed.into());
    let (reads_uninitialised, mut fragile) = (graph.reads_uninitialised(), None);
    let none = Stop::Incomplete("no run that was tried fails");
    let report = |run| {
        let run = failing_run(&interpreter, run, budget).ok_or(none.clone())?;
        Ok(Report::failed(Counterexample { engine: ENGINE, run }))
    };
    'stages: for (stage, (steps, time)) in STAGES.into_iter().enumerate() {
        if stage == QUICK_STAGES && !budget.is_spent() {
            cores::idle(|| std::thread::sleep(PAUSE.min(budget.remaining().mul_f64(share::PAUSE))));
        }
        let until = Instant::now() + Duration::from_millis(time);
        while Instant::now() < until && !budget.is_spent() {
            let mut run =
                interpreter.run(&mut Random::new(&mut rng, &constants, steps, budget), steps);
            let is_only_run = run.inputs.is_empty() && !reads_uninitialised;
            if is_only_run && run.outcome == Outcome::Exhausted {
                run = interpreter
                    .run(&mut Script::default().follow(&mut || budget.is_spent()), u64::MAX);
            }
            match run.outcome {
                Outcome::Unforeseen(..) => return Err(Stop::unconfirmed(UNFORESEEN)),
                Outcome::Failed(site) if task.sites.contains(&site) => {
                    if is_portable(&interpreter, &run, budget) {
                        return report(run);
                    }
                    fragile.get_or_insert(run);
                }
                _ => {}
            }
            if is_only_run {
                break 'stages;
            }
        }
        if fragile.is_some() {
            break;
        }
    }
    fragile.map_or(Err(none.clone()), report)
}
