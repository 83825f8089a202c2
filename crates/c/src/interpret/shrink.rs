//! Makes the inputs of a failing run as small as will still fail.

use super::{Input, Interpreter, Run, Script};
use crate::arithmetic::{from_double, to_double};
use crate::automaton::{Scalar, Word};
use crate::code::Label;

/// For all tries together. Each try counts as at least `STEPS_PER_TRY`.
const MOST_STEPS: u64 = 500_000;
const STEPS_PER_TRY: u64 = 200;
/// Inputs that only fail together are looked for among the first few.
const MOST_PAIRED: usize = 6;
const NEAR_ZERO: i128 = 16;
/// The choice for which the library reads a newline.
const NEWLINE: Word = -2_i64 as Word;

struct Shrinker<'a> {
    interpreter: &'a Interpreter<'a>,
    is_fit: &'a dyn Fn(&Run) -> bool,
    best: Run,
    steps_left: u64,
}

impl Interpreter<'_> {
    /// A run with the same outcome, of which no input could be brought nearer to 0 in the steps
    /// that are allowed for trying.
    /// Each run that takes the place of another must be fit.
    pub fn shrink(&self, run: Run, is_fit: &dyn Fn(&Run) -> bool) -> Run {
        let mut shrinker =
            Shrinker { interpreter: self, is_fit, best: run, steps_left: MOST_STEPS };
        shrinker.attempt(|script| script.indeterminates.clear());
        // The cheap ways go first, and again whenever a dearer one has changed something.
        let (ways, mut next) = (
            [
                Shrinker::zero,
                Shrinker::shorten,
                Shrinker::end_early,
                Shrinker::lower_each,
                Shrinker::lower_pairs,
            ],
            0,
        );
        while let Some(way) = ways.get(next) {
            let before = shrinker.best.inputs.clone();
            way(&mut shrinker);
            next = if shrinker.best.inputs == before { next + 1 } else { 0 };
        }
        shrinker.best
    }
}

/// Smaller is simpler. The characters of a string are simplest as letters.
fn weight(input: &Input) -> u128 {
    let value = input.scalar.value(input.word);
    match input.scalar {
        Scalar::Float | Scalar::Double if input.word == 0 => 0,
        Scalar::Float | Scalar::Double => {
            let (number, digits) =
                (to_double(input.scalar, input.word), input.scalar.show(input.word).len());
            (digits as u128) << 64
                | u128::from(number.abs().to_bits()) << 1
                | u128::from(number.is_sign_negative())
        }
        Scalar::CHAR if input.label == Label::Argument && value != 0 => {
            1 + u128::from((input.word as u8).wrapping_sub(b'a'))
        }
        _ => 2 * value.unsigned_abs() + u128::from(value < 0),
    }
}

impl Shrinker<'_> {
    /// Keeps the changed run if it fails alike, and has fewer inputs or lighter ones.
    fn attempt(&mut self, change: impl FnOnce(&mut Script)) -> bool {
        if self.steps_left <= self.best.steps {
            return false;
        }
        let mut script = self.best.script();
        change(&mut script);
        let run = self.interpreter.run(
            &mut script.follow(&mut || false),
            self.steps_left.min(2 * self.best.steps + 1_000),
        );
        self.steps_left = self
            .steps_left
            .saturating_sub(run.steps.max(self.best.inputs.len() as u64) + STEPS_PER_TRY);
        let size = |run: &Run| {
            let (weights, is_rubbish) = (
                run.inputs.iter().map(weight).sum::<u128>(),
                run.indeterminates.iter().any(|&it| it != 0),
            );
            (is_rubbish, run.inputs.len(), weights)
        };
        let is_better = run.outcome == self.best.outcome
            && size(&run) < size(&self.best)
            && (self.is_fit)(&run);
        if is_better {
            self.best = run;
        }
        is_better
    }

    fn zero(&mut self) {
        for position in 0..self.best.inputs.len() {
            if self.best.inputs.get(position).is_some_and(|input| input.word != 0) {
                self.set(&[position], [0].into_iter());
            }
        }
    }

    /// Ends a line of standard input sooner.
    fn end_early(&mut self) {
        let is_choice = |it: &Input| (it.label, it.scalar) == (Label::Hidden, Scalar::INT);
        let mut positions = 0..self.best.inputs.len();
        positions
            .any(|at| is_choice(&self.best.inputs[at]) && self.set(&[at], [NEWLINE].into_iter()));
    }

    fn lower_each(&mut self) {
        (0..self.best.inputs.len()).for_each(|position| self.lower(&[position]));
    }

    fn lower_pairs(&mut self) {
        let count = self.best.inputs.len().min(MOST_PAIRED);
        (0..count).flat_map(|a| (0..a).map(move |b| [a, b])).for_each(|pair| self.lower(&pair));
    }

    /// Leaves out stretches of inputs, perhaps with a round less for a count among the first ones.
    fn shorten(&mut self) {
        let mut length = self.best.inputs.len() / 2;
        while length > 0 && self.steps_left > self.best.steps {
            let mut start = 0;
            while start + length <= self.best.inputs.len() && self.steps_left > self.best.steps {
                let counts = [None].into_iter().chain((0..start.min(MOST_PAIRED / 2)).map(Some));
                let is_shorter = counts.into_iter().any(|count| {
                    self.attempt(|script| {
                        script.inputs.drain(start..start + length);
                        count.into_iter().for_each(|at| {
                            script.inputs[at] = script.inputs[at].wrapping_sub(length as Word)
                        });
                    })
                });
                start += if is_shorter { 0 } else { length };
            }
            length /= 2;
        }
    }

    fn set(&mut self, positions: &[usize], words: impl Iterator<Item = Word>) -> bool {
        positions.iter().all(|&at| at < self.best.inputs.len())
            && self.attempt(|script| {
                positions.iter().zip(words).for_each(|(&at, word)| script.inputs[at] = word)
            })
    }

    /// Moves the inputs at these positions towards 0, all by the same distance.
    fn lower(&mut self, positions: &[usize]) {
        let inputs: Option<Vec<Input>> =
            positions.iter().map(|&at| self.best.inputs.get(at).copied()).collect();
        let Some(inputs) = inputs.filter(|all| all.iter().all(|it| it.word != 0)) else { return };
        if let [only] = inputs[..]
            && simple_values(only).into_iter().any(|word| {
                weight(&Input { word, ..only }) < weight(&only)
                    && self.set(positions, [word].into_iter())
            })
        {
            return;
        }
        let values: Vec<i128> = inputs
            .iter()
            .filter(|it| !it.scalar.is_float())
            .map(|it| it.scalar.value(it.word))
            .collect();
        let (mut fails, mut passes) = (0, values.iter().map(|it| it.abs()).min().unwrap_or(0) + 1);
        // The whole distance is tried first, and then half of what is open.
        let mut distance = passes - 1;
        while values.len() == inputs.len() && fails + 1 < passes {
            let words = values.iter().map(|it| (it - it.signum() * distance) as Word);
            *(if self.set(positions, words) { &mut fails } else { &mut passes }) = distance;
            distance = (fails + passes) / 2;
        }
    }
}

fn simple_values(input: Input) -> Vec<Word> {
    let (scalar, small) = (input.scalar, (0..=NEAR_ZERO).flat_map(|it| [it, -it]).skip(1));
    if scalar.is_float() {
        let value = to_double(scalar, input.word);
        let rounded = (0..8).filter_map(|digits| format!("{value:.digits$e}").parse::<f64>().ok());
        return small
            .take(5)
            .map(|it| it as f64)
            .chain([0.5])
            .chain(rounded)
            .map(|it| from_double(scalar, it))
            .collect();
    }
    let letters = (b'a'..=b'c')
        .filter(|_| scalar == Scalar::CHAR && input.label == Label::Argument)
        .map(i128::from);
    let values =
        [0].into_iter().chain(letters).chain(small.skip(1)).chain([scalar.value(input.word).abs()]);
    values.filter(|&it| scalar.holds(it)).map(|it| it as Word).collect()
}
