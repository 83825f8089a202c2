//! What trimming and a second thread do to the time, messages and bytes of `dss`.

use std::path::Path;

use anyhow::{Result, ensure};

use super::measure::{Measured, measure};
use super::rows;

const MODES: [(&str, usize); 4] = [("exact", 2), ("off", 2), ("exact", 1), ("off", 1)];
/// With fewer messages, a run is mostly start-up and the check of its evidence.
const MANY_MESSAGES: f64 = 10.0;

fn total(run: &Measured, name: &str) -> f64 {
    run.messages[name].as_f64().unwrap_or_default()
}

fn messages(run: &Measured) -> f64 {
    total(run, "postconditions") + total(run, "violations")
}

/// `flags` go to each run. A file that neither mode decides on two threads is not tried on one.
pub fn run(entail: &Path, folder: &Path, flags: &[&str]) -> Result<()> {
    let (mut files, mut decided) = (Vec::new(), [0; MODES.len()]);
    let rows = rows(folder)?;
    for row in &rows {
        let mut runs: Vec<Measured> = Vec::new();
        for (count, (trim, threads)) in decided.iter_mut().zip(MODES) {
            if threads == 1 && !runs.iter().any(Measured::is_decided) {
                break;
            }
            let mut own = vec![format!("--trim={trim}"), format!("--threads={threads}")];
            own.extend(row.flags());
            let own = own.iter().map(String::as_str).chain(["--engine=dss"]);
            let flags: Vec<&str> = own.chain(flags.iter().copied()).collect();
            let run = measure(entail, &folder.join(&row.file), &flags)?;
            let is_wrong = run.is_decided() && row.expected != "?" && run.verdict != row.expected;
            ensure!(!is_wrong, "the verdict on {} is wrong", row.file);
            *count += usize::from(run.is_decided());
            runs.push(run);
        }
        let cell = |run: &Measured| {
            let mark = if run.is_decided() { ' ' } else { '?' };
            format!("{:5.2} s{mark}{:8} B  ", run.seconds, total(run, "bytes_sent"))
        };
        println!("{:80}{}", runs.iter().map(cell).collect::<String>(), row.file);
        if runs.iter().all(Measured::is_decided) {
            files.push(runs);
        }
    }
    ensure!(!files.is_empty(), "no file is decided in every mode");
    for ((trim, threads), count) in MODES.into_iter().zip(decided) {
        println!("--trim {trim} --threads {threads}: {count} of {} decided", rows.len());
    }
    compare("decided in every mode", &files);
    files.retain(|runs| runs.iter().all(|run| messages(run) >= MANY_MESSAGES));
    compare(&format!("of those send {MANY_MESSAGES} messages or more"), &files);
    Ok(())
}

fn compare(which: &str, files: &[Vec<Measured>]) {
    println!("\n{} files {which}\n", files.len());
    if files.is_empty() {
        return;
    }
    println!(
        "| trim | threads | time, s | mean time, s | trimming, s | messages | kB before | kB sent |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- | --- |");
    for (mode, (trim, threads)) in MODES.into_iter().enumerate() {
        let sum =
            |of: &dyn Fn(&Measured) -> f64| files.iter().map(|runs| of(&runs[mode])).sum::<f64>();
        println!(
            "| {trim} | {threads} | {:.1} | {:.3} | {:.1} | {} | {:.0} | {:.0} |",
            sum(&|run| run.seconds),
            (sum(&|run| run.seconds.ln()) / files.len() as f64).exp(),
            sum(&|run| total(run, "trimming_microseconds")) / 1e6,
            sum(&messages),
            sum(&|run| total(run, "bytes_before")) / 1e3,
            sum(&|run| total(run, "bytes_sent")) / 1e3,
        );
    }
}
