//! Reads C files and runs each on random inputs, with the time that both take.
//!
//! Usage: `cargo run --release -p entail-c --example run -- [--ilp32] [--checks] FILE...`

use std::time::Instant;

use entail_c::automaton::{Scalar, Word};
use entail_c::{Checks, DataModel, Environment, Interpreter, Label, Options, Outcome, Source};

const STEPS: u64 = 3_000_000;

struct SmallValues(fastrand::Rng);

impl Environment for SmallValues {
    fn input(&mut self, _: Label, _: Source, _: Scalar) -> Word {
        self.0.i64(-1..4) as Word
    }

    fn indeterminate(&mut self, source: Source, scalar: Scalar) -> Word {
        self.input(Label::Hidden, source, scalar)
    }
}

fn main() -> std::io::Result<()> {
    let mut options = Options::default();
    for path in std::env::args().skip(1) {
        if path == "--ilp32" {
            options.data_model = DataModel::Ilp32;
            continue;
        }
        if path == "--checks" {
            options.checks = Checks::DEFAULT;
            continue;
        }
        let text = String::from_utf8_lossy(&std::fs::read(&path)?).into_owned();
        let start = Instant::now();
        let program = match entail_c::read(&text, &options) {
            Ok(program) => program,
            Err(fault) => {
                println!("{path}\trefused\t{}", fault.locate(&text));
                continue;
            }
        };
        let (reading, start) = (start.elapsed(), Instant::now());
        let interpreter = Interpreter::new(&program);
        let mut values = SmallValues(fastrand::Rng::with_seed(1));
        let (mut steps, mut verdict) = (0, "no failure".to_string());
        for _ in 0..1000 {
            let run = interpreter.run(&mut values, STEPS - steps);
            steps += run.steps;
            if let Outcome::Failed(site) = run.outcome {
                verdict = format!("fails at line {}", program.sites[site].line);
                break;
            }
        }
        println!(
            "{path}\t{verdict}\tread in {reading:.1?}\t{steps} steps in {:.1?}",
            start.elapsed()
        );
    }
    Ok(())
}
