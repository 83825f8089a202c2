//! How much faster `pdr` is on two threads than on one.

use std::path::Path;

use anyhow::{Result, ensure};

use super::measure::measure;
use super::rows;
use crate::bench::geometric_mean;

const SEEDS: u32 = 3;
/// A quicker run is mostly start-up.
const SLOW_SECONDS: f64 = 0.5;

/// `flags` go to each run.
pub fn run(entail: &Path, folder: &Path, flags: &[&str]) -> Result<()> {
    let (mut speed_ups, mut decided, mut megabytes) = (Vec::new(), [0; 2], 0.0f64);
    for row in rows(folder)? {
        let pdr = |threads: usize, seed: u32| {
            let (threads, seed) = (format!("--threads={threads}"), format!("--seed={seed}"));
            measure(
                entail,
                &folder.join(&row.file),
                &[flags, &["--engine=pdr", &threads, &seed]].concat(),
            )
        };
        let first = pdr(1, 0)?;
        if !first.is_decided() || first.seconds < SLOW_SECONDS {
            continue;
        }
        let mut first = Some(first);
        for seed in 0..SEEDS {
            let runs = [first.take().map_or_else(|| pdr(1, seed), Ok)?, pdr(2, seed)?];
            println!(
                "{:6.2} s {:6.2} s  seed {seed}  {}",
                runs[0].seconds, runs[1].seconds, row.file
            );
            speed_ups.push(runs[0].seconds / runs[1].seconds);
            for (count, run) in decided.iter_mut().zip(&runs) {
                (*count, megabytes) =
                    (*count + usize::from(run.is_decided()), megabytes.max(run.megabytes));
            }
        }
    }
    ensure!(!speed_ups.is_empty(), "no file takes one thread over {SLOW_SECONDS} s");
    println!(
        "two threads are {:.2} times as fast (geometric mean of {} pairs)",
        geometric_mean(&speed_ups),
        speed_ups.len()
    );
    println!(
        "decided: {} on one thread, {} on two; peak memory {megabytes:.0} MB",
        decided[0], decided[1]
    );
    Ok(())
}
