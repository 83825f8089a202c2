//! How short, how fast and in how much memory `entail simplify` gets a corpus, beside Z3's tactics.

pub(super) mod corpus;
mod measure;
mod summary;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use measure::{Measured, measure, measure_command};
use xshell::{Shell, cmd};

use super::median;

const OURS: [&str; 3] = ["auto", "rewrite", "contextual"];
const TACTICS: [&str; 4] =
    ["z3-simplify", "z3-propagate-values", "z3-ctx-simplify", "z3-ctx-solver-simplify"];
/// Summaries above this many characters also get a row of their own.
const LONG: f64 = 14_000.0;
const SCALING_LENGTHS: [usize; 2] = [50_000, 500_000];
const SCALING_ROUNDS: usize = 3;

/// Each of the `singles` is projected and has its length printed.
pub fn run(sh: &Shell, entail: &Path, folder: &Path, singles: &[&str]) -> Result<()> {
    let corpus = corpus::read(folder)?;
    let all = |files: &[_], flags: &[&str]| -> Result<Vec<Option<Measured>>> {
        files.iter().map(|file: &PathBuf| measure(entail, file, flags)).collect()
    };
    for (title, files) in
        [("real, satisfiable", &corpus.real), ("generated summaries", &corpus.generated)]
    {
        print_header(title);
        for strategy in OURS {
            print_row(strategy, &all(files, &["--strategy", strategy])?);
        }
        let mut best = vec![None; files.len()];
        for tactic in TACTICS {
            let runs = all(files, &["--strategy", tactic])?;
            print_row(tactic, &runs);
            for (best, run) in best.iter_mut().zip(runs) {
                *best = best.iter().copied().chain(run).min_by(Measured::by_length);
            }
        }
        print_row("Z3's shortest for each file", &best);
    }

    print_header("summaries, --keep-latest");
    let mut projected = all(&corpus.generated, &["--keep-latest"])?;
    print_row("auto", &projected);
    projected.retain(|run| run.is_some_and(|run| run.chars[0] > LONG));
    print_row(&format!("those over {LONG} characters"), &projected);

    println!();
    let scratch = sh.create_temp_dir()?;
    let covered = scratch.path().join("x >= 3 || x >= 5");
    fs::write(&covered, "x >= 3 || x >= 5")?;
    println!("x >= 3 || x >= 5 gives {}", measure::infix(entail, &covered)?);
    for file in singles {
        match measure(entail, Path::new(file), &["--keep-latest"])? {
            Some(Measured { chars: [before, after], .. }) => {
                println!("{file} projects from {before} to {after} characters");
            }
            None => println!("{file} has no answer"),
        }
    }

    cmd!(sh, "cargo build --quiet --release --package entail-simplify --example solver_free")
        .run()?;
    let passes = sh.current_dir().join("target/release/examples/solver_free");
    scaling("the solver-free passes alone", scratch.path(), |file| {
        measure_command(Command::new(&passes).arg(file), file)
    })?;
    scaling("--strategy rewrite, with proof", scratch.path(), |file| {
        measure(entail, file, &["--strategy", "rewrite"])
    })?;
    println!("  (a proof that is not found in time ends at the time limit, whatever the length)");
    Ok(())
}

fn scaling(
    title: &str,
    scratch: &Path,
    measure: impl Fn(&Path) -> Result<Option<Measured>>,
) -> Result<()> {
    print_header(title);
    let mut medians = Vec::new();
    for length in SCALING_LENGTHS {
        let file = scratch.join("summary.smt2");
        fs::write(&file, summary::of_length(length))?;
        let runs: Vec<_> = (0..SCALING_ROUNDS).map(|_| measure(&file)).collect::<Result<_>>()?;
        print_row(&format!("{length} characters"), &runs);
        let runs: Option<Vec<Measured>> = runs.into_iter().collect();
        medians.extend(runs.map(|runs| {
            let of = |figure: fn(&Measured) -> f64| median(runs.iter().map(figure).collect());
            (of(|run| run.seconds), of(|run| run.megabytes))
        }));
    }
    if let [short, long] = medians[..] {
        let (time, memory) = (long.0 / short.0, long.1 / short.1);
        println!(
            "  ten times the length takes {time:.1} times the time and {memory:.1} times the memory"
        );
    }
    Ok(())
}

fn print_header(title: &str) {
    println!("\n{title:<32}answered   chars    size  median s  longest s  peak MB");
}

/// `chars` and `size` are geometric means of output over input.
fn print_row(name: &str, runs: &[Option<Measured>]) {
    let answered: Vec<&Measured> = runs.iter().flatten().collect();
    let count = format!("{}/{}", answered.len(), runs.len());
    if answered.is_empty() {
        return println!("  {name:<30}{count:>8}");
    }
    let each = |figure: fn(&Measured) -> f64| answered.iter().map(move |&run| figure(run));
    let mean = |figure| (each(figure).map(f64::ln).sum::<f64>() / answered.len() as f64).exp();
    let most = |figure| each(figure).fold(0.0, f64::max);
    println!(
        "  {name:<30}{count:>8}{:>8.3}{:>8.3}{:>10.2}{:>11.2}{:>9.0}",
        mean(|run| run.chars[1] / run.chars[0]),
        mean(|run| run.nodes[1] / run.nodes[0]),
        median(each(|run| run.seconds).collect()),
        most(|run| run.seconds),
        most(|run| run.megabytes),
    );
}
