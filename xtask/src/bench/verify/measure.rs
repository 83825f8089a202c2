//! Runs `entail verify` once and measures it from outside.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result};
use serde_json::Value;
use wait4::Wait4;

pub struct Measured {
    /// `safe`, `unsafe`, `unknown`, or `refused` for input that was not accepted.
    pub verdict: String,
    /// The verdict of each property.
    pub properties: Vec<String>,
    /// The engine of the first property that has the result's verdict.
    pub engine: Option<String>,
    /// From the command's start to its end, the check of the evidence included.
    pub seconds: f64,
    /// The peak of resident memory in the command or its worker, whichever is higher.
    pub megabytes: f64,
    /// The totals of `dss`, and else null.
    pub messages: Value,
}

impl Measured {
    pub fn is_decided(&self) -> bool {
        matches!(self.verdict.as_str(), "safe" | "unsafe")
    }
}

pub fn measure(entail: &Path, file: &Path, flags: &[&str]) -> Result<Measured> {
    let mut command = Command::new(entail);
    command.args(["verify", "--json"]).args(flags).arg(file).stdout(Stdio::piped());
    let started = Instant::now();
    let mut child = command.spawn()?;
    let output = io::read_to_string(child.stdout.take().context("no output")?)?;
    let megabytes = child.wait4()?.rusage.maxrss as f64 / 1e6;
    let seconds = started.elapsed().as_secs_f64();

    let result: Value = serde_json::from_str(&output).context("no result was printed")?;
    let without = if result["error"]["kind"] == "input" { "refused" } else { "unknown" };
    let verdict = |of: &Value| of["verdict"].as_str().unwrap_or(without).to_string();
    let properties = result["properties"].as_array().into_iter().flatten().map(verdict).collect();
    let mut all = result["properties"].as_array().into_iter().flatten();
    let decisive = all.find(|it| it["verdict"] == result["verdict"]);
    let engine = decisive.and_then(|it| it["engine"].as_str()).map(String::from);
    let messages = result["c"]["dss"]["totals"].clone();
    Ok(Measured { verdict: verdict(&result), properties, engine, seconds, megabytes, messages })
}
