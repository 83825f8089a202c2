//! How many of a corpus's programs `entail verify` decides, how fast and in how much memory.

pub mod arrays;
pub mod cluster;
pub mod contracts;
pub mod dss;
pub mod engines;
pub mod many_properties;
mod measure;
pub mod recording;
pub mod threads;

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use measure::{Measured, measure};

use super::median;

/// A line of a corpus's `manifest.tsv`.
struct Row {
    file: String,
    /// `?` if nobody knows.
    expected: String,
    data_model: Option<String>,
}

fn rows(folder: &Path) -> Result<Vec<Row>> {
    let manifest = folder.join("manifest.tsv");
    let mut reader = (csv::ReaderBuilder::new().delimiter(b'\t').quoting(false))
        .from_path(&manifest)
        .with_context(|| format!("cannot read {}", manifest.display()))?;
    let mut rows = Vec::new();
    for row in reader.deserialize() {
        let mut row: HashMap<String, String> = row?;
        let data_model = row.remove("data_model").filter(|model| !model.is_empty());
        let mut column =
            |name| row.remove(name).with_context(|| format!("the manifest has no `{name}`"));
        rows.push(Row { file: column("file")?, expected: column("expected")?, data_model });
    }
    ensure!(!rows.is_empty(), "{} names no file", manifest.display());
    Ok(rows)
}

impl Row {
    /// A file with a data model is a task of SV-COMP.
    fn flags(&self) -> Vec<String> {
        let flags = |model: &String| {
            [format!("--data-model={}", model.to_lowercase()), "--spec=unreach-call".into()]
        };
        self.data_model.iter().flat_map(flags).collect()
    }
}

/// `flags` go to each run.
pub fn run(entail: &Path, folder: &Path, flags: &[&str]) -> Result<()> {
    let mut runs: Vec<(&str, Measured)> = Vec::new();
    for row in rows(folder)? {
        let (own, Row { file, expected, .. }) = (row.flags(), row);
        let flags: Vec<&str> =
            flags.iter().copied().chain(own.iter().map(String::as_str)).collect();
        let run = measure(entail, &folder.join(&file), &flags)?;
        let grade = match run.verdict.as_str() {
            verdict if verdict == expected => "right",
            "safe" | "unsafe" if expected == "?" => "right",
            "safe" | "unsafe" => "wrong",
            "refused" => "refused",
            _ => "open",
        };
        if grade != "right" {
            println!("{grade:8}{file}");
        }
        runs.push((grade, run));
    }

    let count = |grade| runs.iter().filter(|(given, _)| *given == grade).count();
    let counts = ["right", "open", "refused", "wrong"].map(|g| format!("{} {g}", count(g)));
    println!("{} files: {}", runs.len(), counts.join(", "));
    println!("median time {:.3} s", median(runs.iter().map(|(_, run)| run.seconds).collect()));
    println!("peak memory {:.0} MB", runs.iter().map(|(_, run)| run.megabytes).fold(0.0, f64::max));

    ensure!(count("wrong") == 0, "some verdicts are wrong");
    Ok(())
}
