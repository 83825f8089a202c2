//! A compositional proof of a short chain of nodes with contracts, against one of a long chain.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use super::measure::measure;
use crate::bench::median;

const SHORT: usize = 5;
const LONG: usize = 50;
const REPEATS: usize = 5;

pub fn run(entail: &Path, scratch: &Path) -> Result<()> {
    let file = scratch.join("chain.lus");
    let seconds = |length| -> Result<f64> {
        fs::write(&file, chain(length))?;
        let run = |_| {
            let run = measure(entail, &file, &["--compositional"])?;
            ensure!(run.verdict == "safe", "a chain of {length} is {}", run.verdict);
            Ok(run.seconds)
        };
        Ok(median((0..REPEATS).map(run).collect::<Result<_>>()?))
    };
    let (short, long) = (seconds(SHORT)?, seconds(LONG)?);
    println!(
        "{SHORT} nodes {short:.2} s, {LONG} nodes {long:.2} s, a ratio of {:.1}",
        long / short
    );
    Ok(())
}

/// Each node sums up what the one before it gives.
fn chain(length: usize) -> String {
    let node = |n: usize| {
        let term = if n == 0 { "x".into() } else { format!("stage{}(x)", n - 1) };
        format!(
            "node stage{n}(x: int) returns (sum: int);
(*@contract
  assume x >= 0;
  guarantee sum >= x;
*)
let
  sum = {term} + (0 -> if pre sum > 0 then pre sum else 0);
tel
"
        )
    };
    (0..length).map(node).collect()
}
