//! Proofs about a small array, against the same proofs about a large one.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use super::measure::measure;
use crate::bench::median;

const SIZES: [usize; 2] = [10, 100_000];
const REPEATS: usize = 5;
/// The node of each program. `n` is the size.
const NODES: &[(&str, &str)] = &[
    (
        "counters",
        "node Counters(x: int) returns (a: int^n);
let
  a[i] = 0 -> pre a[i] + (if x = i then 1 else 0);
  check forall (j: int) 0 <= j and j < n => a[j] >= 0;
tel",
    ),
    (
        "shift register",
        "node Shift(x: int) returns (a: int^n);
let
  a[i] = 0 -> (if i = 0 then x mod 8 else pre a[i - 1]);
  check forall (j: int) 0 <= j and j < n => a[j] < 8;
tel",
    ),
    (
        "memory",
        "node Memory(address, value: int) returns (a: int^n);
let
  a = (0^n -> pre a)[address := value];
  check 0 <= address and address < n => a[address] = value;
tel",
    ),
];

pub fn run(entail: &Path, scratch: &Path) -> Result<()> {
    let file = scratch.join("array.lus");
    for (name, node) in NODES {
        let seconds = |size| -> Result<f64> {
            fs::write(&file, format!("const n = {size};\n{node}\n"))?;
            let run = |_| {
                let run = measure(entail, &file, &[])?;
                ensure!(run.verdict == "safe", "{name} of size {size} is {}", run.verdict);
                Ok(run.seconds)
            };
            Ok(median((0..REPEATS).map(run).collect::<Result<_>>()?))
        };
        let [small, large] = SIZES;
        let (fast, slow) = (seconds(small)?, seconds(large)?);
        println!(
            "{name}: size {small} {fast:.3} s, size {large} {slow:.3} s, a ratio of {:.1}",
            slow / fast
        );
    }
    Ok(())
}
