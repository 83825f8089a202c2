//! What recording costs: the same searches with and without it.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use super::measure::measure;
use crate::bench::median;

const PAIRS: usize = 9;

/// Both engines have to count all the way up to the failure.
fn program(limit: usize) -> String {
    format!("node main() returns (n: int); let n = 0 -> pre n + 1; check n <> {limit}; tel")
}

pub fn run(entail: &Path, scratch: &Path) -> Result<()> {
    let file = scratch.join("counter.lus");
    for (engine, limit) in [("pdr", 20), ("k-induction", 60)] {
        fs::write(&file, program(limit))?;
        let seconds = |extra: &[&str]| {
            let flags = [&["--engine", engine, "--threads=1"], extra].concat();
            let run = measure(entail, &file, &flags)?;
            ensure!(run.verdict == "unsafe", "{engine} answered {}", run.verdict);
            Ok(run.seconds)
        };
        let (mut off, mut on) = (Vec::new(), Vec::new());
        for _ in 0..PAIRS {
            off.push(seconds(&[])?);
            on.push(seconds(&["--record"])?);
        }
        let (off, on) = (median(off), median(on));
        println!("{engine}: {off:.3} s off, {on:.3} s on, {:+.1}%", 100.0 * (on / off - 1.0));
    }
    Ok(())
}
