//! How many of a corpus's generated summaries `entail trim` shortens, how fast, and in what memory.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use xshell::{Shell, cmd};

use super::simplify::corpus;

const FORMULA_KEY: &str = "org.sosy_lab.cpachecker.cpa.predicate.PredicateCPA";
/// How often each summary is in the small input, and in the large one.
const COPIES: [usize; 2] = [3, 30];
const FILL_TABLES: &str = "import sqlite3, sys
with sqlite3.connect(sys.argv[1]) as database:
    for line in open(sys.argv[2]):
        kind = 'violationCondition' if 'ERROR_CONDITION' in line else 'postcondition'
        database.execute(f'INSERT INTO {kind}Messages (messageContent) VALUES (?)', [line])";

pub fn run(sh: &Shell, entail: &Path, folder: &Path) -> Result<()> {
    let summaries = corpus::read(folder)?.generated;
    let messages = summaries.iter().map(|path| message(path)).collect::<Result<String>>()?;
    let scratch = sh.create_temp_dir()?;
    let path = |name: &str| scratch.path().join(name);
    let (input, database, result) = (path("in.jsonl"), path("dss.db"), path("result.json"));
    let trim = || {
        let mut command = Command::new(entail);
        command.args(["trim", "--json", "--parallelism", "2"]);
        command
    };

    println!("| source | messages | shortened | length after | messages a second | peak memory |");
    println!("| --- | --- | --- | --- | --- | --- |");
    for copies in COPIES {
        fs::write(&input, messages.repeat(copies))?;
        measure("file", trim().arg(&input).arg("--output").arg(path("out.jsonl")), &result)?;
    }
    fs::write(&input, messages.repeat(COPIES[0]))?;
    let url = format!("sqlite:{}", database.display());
    cmd!(sh, "{entail} trim --json --once --create-tables --database {url}").quiet().read()?;
    cmd!(sh, "python3 -c {FILL_TABLES} {database} {input}").quiet().run()?;
    measure("SQLite", trim().args(["--once", "--database", &url]), &result)
}

/// One line, in the Trimmer's format.
fn message(summary: &Path) -> Result<String> {
    let name = summary.file_stem().context("a summary has no name")?.to_string_lossy();
    let kind = if name.ends_with("violation") { "ERROR_CONDITION" } else { "BLOCK_POSTCONDITION" };
    let payload = json!({ FORMULA_KEY: fs::read_to_string(summary)? }).to_string();
    Ok(format!("{}\n", json!({ "uniqueBlockId": name, "type": kind, "payload": payload })))
}

fn measure(source: &str, command: &mut Command, result: &Path) -> Result<()> {
    let started = Instant::now();
    let mut process = command.stdout(File::create(result)?).stdin(Stdio::null()).spawn()?;
    let mut megabytes = 0.0;
    // `wait4` would report a worker's peak, which is higher and depends on one formula only.
    let status = loop {
        megabytes = peak_megabytes(process.id()).unwrap_or(megabytes);
        match process.try_wait()? {
            Some(status) => break status,
            None => std::thread::sleep(Duration::from_millis(10)),
        }
    };
    let seconds = started.elapsed().as_secs_f64();
    let result: Value = serde_json::from_slice(&fs::read(result)?)?;
    ensure!(status.success(), "entail trim failed: {}", result["error"]["message"]);
    let figure = |name| result["statistics"][name].as_f64().context("a figure is missing");
    let messages = figure("messages")?;
    println!(
        "| {source} | {messages} | {:.0}% | {:.0}% | {:.1} | {megabytes:.0} MB |",
        100.0 * figure("shortened_messages")? / messages,
        100.0 * figure("chars_after")? / figure("chars_before")?,
        messages / seconds,
    );
    Ok(())
}

fn peak_megabytes(process: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<f64>().ok()? * 1024.0 / 1e6)
}
