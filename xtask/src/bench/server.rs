//! What Entail adds to a small run, and the memory of an idle server.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::json;
use xshell::Shell;

use super::{median, milliseconds};
use crate::server::{Client, Server, resident_bytes};

const SCRIPT: &str = "(declare-const x Int) (declare-const y Int)
(assert (and (> x 2) (< y 10) (= (+ x (* 2 y)) 7)))
(check-sat) (get-model)";
pub const ROUNDS: usize = 200;
/// Long enough for a used worker to be replaced, so that this slows no other measurement.
pub const REST: Duration = Duration::from_millis(50);

pub fn run(sh: &Shell, entail: &Path) -> Result<()> {
    let scratch = sh.create_temp_dir()?;
    let server = Server::start(entail, scratch.path(), &[])?;
    let script = scratch.path().join("small.smt2");
    fs::write(&script, SCRIPT)?;
    let z3 = sh.current_dir().join("target/z3/bin/z3");

    let contenders: [(&str, &dyn Fn() -> Result<()>); 3] = [
        ("one z3 process", &|| expect_sat(Command::new(&z3).arg(&script))),
        ("entail solve", &|| expect_sat(Command::new(entail).arg("solve").arg(&script))),
        ("a stored run over HTTP", &|| solve(&server.client)),
    ];
    let mut samples = [const { Vec::new() }; 3];
    for _ in 0..ROUNDS {
        for ((_, contender), samples) in contenders.iter().zip(&mut samples) {
            sleep(REST);
            samples.push(milliseconds(contender)?);
        }
    }
    let medians = samples.map(median);
    let show =
        |name: &str, ms: f64| println!("{name:<44}{ms:>7.1} ms {:>6.2} × z3", ms / medians[0]);
    contenders.iter().zip(medians).for_each(|((name, _), ms)| show(name, ms));
    let unrested =
        (0..ROUNDS).map(|_| milliseconds(|| solve(&server.client))).collect::<Result<_>>()?;
    show("the same, with no pause between runs", median(unrested));

    sleep(10 * REST);
    let (workers, bytes) = resident_memory(&server)?;
    println!("{:<44}{:>7.1} MB", format!("the idle server and its {workers} workers"), bytes / 1e6);
    Ok(())
}

fn expect_sat(command: &mut Command) -> Result<()> {
    ensure!(command.output()?.stdout.starts_with(b"sat\n"), "{command:?} did not answer sat");
    Ok(())
}

pub fn solve(client: &Client) -> Result<()> {
    let run = client.complete(&json!({"job": "solve", "input": SCRIPT}))?;
    ensure!(run["result"]["answers"] == json!(["sat"]), "the server answered {run}");
    Ok(())
}

/// The number of workers, and the sum of all resident sets: shared pages count each time.
fn resident_memory(server: &Server) -> Result<(usize, f64)> {
    let workers = server.workers()?;
    let processes = workers.iter().copied().chain([server.pid()]);
    Ok((workers.len(), processes.map(resident_bytes).sum::<Result<_>>()?))
}
