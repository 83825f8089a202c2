//! What a broker gains and costs, with each worker pinned to a core.

use std::fs;
use std::path::Path;
use std::sync::Mutex;
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use xshell::Shell;

use super::rows;
use crate::bench::server::{REST, ROUNDS, solve};
use crate::bench::{geometric_mean, median, milliseconds};
use crate::cluster::{Cluster, Traffic};
use crate::server::{Client, Server};

const THROUGHPUT_TIMEOUT_S: f64 = 2.0;
const CHOOSING_TIMEOUT_S: f64 = 6.0;
/// Well above the choosing one, since two runs that both end at the limit would seem equally fast.
const PDR_TIMEOUT_S: f64 = 24.0;
const SLOW_SECONDS: f64 = 1.0;
const SEEDS: u32 = 3;
/// Enough runs under way that no worker waits for one.
const CLIENTS: usize = 4;

struct Program {
    name: String,
    text: String,
    expected: String,
}

pub fn run(sh: &Shell, entail: &Path, folder: &Path, parts: &[&str]) -> Result<()> {
    let read = |row: super::Row| {
        let text = fs::read_to_string(folder.join(&row.file))?;
        Ok(Program { name: row.file, text, expected: row.expected })
    };
    let programs: Vec<_> = rows(folder)?.into_iter().map(read).collect::<Result<_>>()?;
    let (mut cluster, scratch) = (Cluster::start(sh, entail)?, sh.create_temp_dir()?);
    let local = Server::start(entail, scratch.path(), &[])?;
    let wants = |part| parts.is_empty() || parts.contains(&part);
    cluster.add_worker()?;
    let alone = wants("throughput").then(|| one_worker(&cluster, &programs)).transpose()?;
    cluster.add_worker()?;
    if let Some(alone) = alone {
        two_workers(&cluster, alone)?;
    }
    if wants("latency") {
        latency(&cluster, &local.client)?;
    }
    if wants("pdr") {
        spanning(&cluster, &local.client, &programs)?;
    }
    Ok(())
}

impl Program {
    /// Whether it was decided, and the seconds that the client waited.
    fn verify(&self, client: &Client, options: Value) -> Result<(bool, f64)> {
        let started = Instant::now();
        let run =
            client.complete(&json!({"job": "verify", "input": self.text, "options": options}))?;
        let verdict = run["result"]["verdict"].as_str().filter(|&it| it != "unknown");
        let is_right = self.expected == "?" || verdict.is_none_or(|it| it == self.expected);
        ensure!(is_right, "the verdict on {} is wrong", self.name);
        Ok((verdict.is_some(), started.elapsed().as_secs_f64()))
    }
}

/// Gives those that were decided, and the seconds that all took.
fn batch<'a>(client: &Client, programs: &[&'a Program]) -> Result<(Vec<&'a Program>, f64)> {
    let (started, waiting) = (Instant::now(), Mutex::new(programs.iter()));
    let work = || {
        let mut decided = Vec::new();
        while let Some(&program) = waiting.lock().ok().and_then(|mut it| it.next()) {
            let (is_decided, _) =
                program.verify(client, json!({"timeout": THROUGHPUT_TIMEOUT_S}))?;
            decided.extend(is_decided.then_some(program));
        }
        anyhow::Ok(decided)
    };
    let decided = thread::scope(|scope| {
        let clients = [(); CLIENTS].map(|()| scope.spawn(work));
        clients
            .into_iter()
            .map(|it| it.join().ok().context("a client panicked")?)
            .collect::<Result<Vec<_>>>()
    })?;
    Ok((decided.concat(), started.elapsed().as_secs_f64()))
}

/// A time limit passes as quickly on a crowded core, so decided files are also measured alone.
type Batches<'a> = [(&'static str, Vec<&'a Program>, f64); 2];

fn one_worker<'a>(cluster: &Cluster, programs: &'a [Program]) -> Result<Batches<'a>> {
    let all: Vec<_> = programs.iter().collect();
    let (decided, seconds) = batch(cluster.client(), &all)?;
    let (_, decided_seconds) = batch(cluster.client(), &decided)?;
    Ok([("all", all, seconds), ("decided", decided, decided_seconds)])
}

fn two_workers(cluster: &Cluster, batches: Batches) -> Result<()> {
    for (name, programs, alone) in batches {
        let ((_, seconds), traffic) = cluster.watch(|| batch(cluster.client(), &programs))?;
        let (count, gain) = (programs.len(), alone / seconds);
        println!(
            "{name}, {count} files: {alone:.1} s on one worker, {seconds:.1} s on two, {gain:.2} times the throughput"
        );
        println!("  for each run: {}", traffic.per(count as f64));
    }
    Ok(())
}

fn latency(cluster: &Cluster, local: &Client) -> Result<()> {
    let mut samples = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        for (client, samples) in [local, cluster.client()].into_iter().zip(&mut samples) {
            sleep(REST);
            samples.push(milliseconds(|| solve(client))?);
        }
    }
    let [without, with] = samples.map(median);
    println!("a small run: {without:.1} ms without a broker, {with:.1} ms with one");
    let (_, traffic) = cluster.watch(|| (0..ROUNDS).try_for_each(|_| solve(cluster.client())))?;
    println!("  for each run: {}", traffic.per(ROUNDS as f64));
    let idle = Duration::from_secs(5);
    let ((), traffic) = cluster.watch(|| {
        sleep(idle);
        Ok(())
    })?;
    println!("idle, for each worker and second: {}", traffic.per(2.0 * idle.as_secs_f64()));
    Ok(())
}

fn pdr_options(seed: u32, timeout: f64) -> Value {
    json!({"engine": "pdr", "threads": 2, "seed": seed, "timeout": timeout})
}

fn spanning(cluster: &Cluster, local: &Client, programs: &[Program]) -> Result<()> {
    let (mut ratios, mut decided) = (Vec::new(), [0; 2]);
    let (mut traffic, mut seconds) = (Traffic::default(), 0.0);
    for program in programs {
        // This run only chooses the file. To count it would favour the workers.
        let (is_decided, took) = program.verify(local, pdr_options(0, CHOOSING_TIMEOUT_S))?;
        for seed in (1..=SEEDS).filter(|_| is_decided && took > SLOW_SECONDS) {
            let threads = program.verify(local, pdr_options(seed, PDR_TIMEOUT_S))?;
            let (workers, more) = cluster
                .watch(|| program.verify(cluster.client(), pdr_options(seed, PDR_TIMEOUT_S)))?;
            println!("{:6.2} s {:6.2} s  seed {seed}  {}", threads.1, workers.1, program.name);
            ratios.push(workers.1 / threads.1);
            decided = [decided[0] + usize::from(threads.0), decided[1] + usize::from(workers.0)];
            (traffic, seconds) = (traffic.plus(more, 1.0), seconds + workers.1);
        }
    }
    ensure!(!ratios.is_empty(), "no file takes two threads over {SLOW_SECONDS} s");
    let (pairs, mean) = (ratios.len(), geometric_mean(&ratios));
    println!(
        "pdr on two workers takes {mean:.2} times as long as on two threads (geometric mean of {pairs} pairs)"
    );
    println!("  decided: {} on threads, {} on workers", decided[0], decided[1]);
    println!("  for each second: {}", traffic.per(seconds));
    Ok(())
}
