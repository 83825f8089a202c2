//! Runs the targets in `fuzz/`, one after the other, until one finds a fault.

use std::num::NonZeroU32;

use anyhow::{Context, Result, bail};
use xshell::{Shell, cmd};

const CARGO_FUZZ: &str = "cargo-fuzz@0.13.2";
const DEFAULT_MINUTES: u32 = 10;
/// A worker gives its readers this much.
const STACK_BYTES: usize = 256 << 20;
/// The readers are safe Rust, so no sanitizer is needed, nor a nightly compiler.
const BUILD_FLAGS: [&str; 3] = ["--sanitizer=none", "--debug-assertions", "--codegen-units=16"];
/// An input that takes more seconds or megabytes is a fault.
const LIMITS: [&str; 3] = ["-max_len=4096", "-timeout=10", "-rss_limit_mb=2048"];

/// Each target with its dictionary.
const TARGETS: [(&str, &str); 12] = [
    ("smtlib", "smtlib"),
    ("infix", "infix"),
    ("predicates", "infix"),
    ("horn", "smtlib"),
    ("lustre", "lustre"),
    ("c", "c"),
    ("c_condition", "c"),
    ("python_condition", "python"),
    ("claims", "claims"),
    ("sequences", "smtlib"),
    ("summaries", "summaries"),
    ("reply", "infix"),
];

/// No targets means all.
pub fn run(sh: &Shell, arguments: &[&str]) -> Result<()> {
    let (chosen, minutes) = match arguments {
        [chosen @ .., "--minutes", minutes] => {
            // libFuzzer takes a time of zero as no limit.
            let minutes: NonZeroU32 =
                minutes.parse().context("--minutes takes a positive whole number")?;
            (chosen, minutes.get())
        }
        chosen => (chosen, DEFAULT_MINUTES),
    };
    let names = TARGETS.map(|(name, _)| name);
    if let Some(unknown) = chosen.iter().find(|name| !names.contains(name)) {
        bail!("no target is called `{unknown}`; choose from {}", names.join(", "));
    }
    cmd!(sh, "cargo install --quiet --debug --locked --root target/fuzz {CARGO_FUZZ}").run()?;
    let (stack, seconds) = (STACK_BYTES.to_string(), (u64::from(minutes) * 60).to_string());
    for (name, dictionary) in TARGETS {
        if chosen.is_empty() || chosen.contains(&name) {
            let corpus = sh.create_dir(format!("fuzz/corpus/{name}"))?;
            cmd!(
                sh,
                "prlimit --stack={stack}: target/fuzz/bin/cargo-fuzz run {BUILD_FLAGS...}
                 {name} {corpus} fuzz/seeds examples --
                 -dict=fuzz/dictionaries/{dictionary}.dict -max_total_time={seconds} {LIMITS...}"
            )
            .run()?;
        }
    }
    Ok(())
}
