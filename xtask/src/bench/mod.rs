//! The benchmarks behind the figures in the docs, one to a module.

mod load;
mod mpa;
mod sequences;
mod server;
mod simplify;
mod trim;
mod verify;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, bail};
use xshell::Shell;

pub fn run(sh: &Shell, arguments: &[&str]) -> Result<()> {
    match arguments {
        ["chaos", runs @ ..] => load::chaos::run(sh, &binary(sh)?, count(runs, 10_000)?),
        ["class", students @ ..] => load::class::run(sh, &binary(sh)?, count(students, 200)?),
        ["cluster", folder, parts @ ..] => {
            verify::cluster::run(sh, &binary(sh)?, Path::new(folder), parts)
        }
        ["arrays"] => verify::arrays::run(&binary(sh)?, sh.create_temp_dir()?.path()),
        ["contracts"] => verify::contracts::run(&binary(sh)?, sh.create_temp_dir()?.path()),
        ["links", runs @ ..] => load::links::run(sh, &binary(sh)?, count(runs, 1_000_000)?),
        ["mpa", folder] => mpa::run(sh, &binary(sh)?, Path::new(folder)),
        ["sequences", folders @ ..] => sequences::run(sh, &binary(sh)?, folders),
        ["page"] => crate::npm::in_browser(sh, &binary(sh)?, "bench"),
        ["room"] => load::room::run(sh, &binary(sh)?),
        ["server"] => server::run(sh, &binary(sh)?),
        ["simplify", folder, singles @ ..] => {
            simplify::run(sh, &binary(sh)?, Path::new(folder), singles)
        }
        ["trim", folder] => trim::run(sh, &binary(sh)?, Path::new(folder)),
        ["verify", folder, flags @ ..] => verify::run(&binary(sh)?, Path::new(folder), flags),
        ["engines", folder, flags @ ..] => {
            verify::engines::run(&binary(sh)?, Path::new(folder), flags)
        }
        ["dss", folder, flags @ ..] => verify::dss::run(&binary(sh)?, Path::new(folder), flags),
        ["properties"] => verify::many_properties::run(&binary(sh)?, sh.create_temp_dir()?.path()),
        ["recording"] => verify::recording::run(&binary(sh)?, sh.create_temp_dir()?.path()),
        ["threads", folder, flags @ ..] => {
            verify::threads::run(&binary(sh)?, Path::new(folder), flags)
        }
        _ => bail!("no such benchmark\n\n{}", crate::USAGE),
    }
}

pub fn binary(sh: &Shell) -> Result<PathBuf> {
    std::env::var_os("ENTAIL_BINARY").map_or_else(|| crate::build(sh), |path| Ok(path.into()))
}

fn count(arguments: &[&str], default: usize) -> Result<usize> {
    match arguments {
        [] => Ok(default),
        [count] => Ok(count.parse::<NonZeroUsize>()?.get()),
        _ => bail!("expected one number at most"),
    }
}

fn milliseconds(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let started = Instant::now();
    work()?;
    Ok(started.elapsed().as_secs_f64() * 1000.0)
}

fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    f64::midpoint(samples[(samples.len() - 1) / 2], samples[samples.len() / 2])
}
