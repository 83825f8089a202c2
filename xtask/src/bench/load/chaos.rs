//! Mixed runs, while workers and the server are killed at random.
//!
//! The server is spared in the second half, since only one that lives long can show a leak.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::Value;
use xshell::Shell;

use super::Problem;
use crate::server::{Client, Server, id, resident_bytes};

const CLIENTS: usize = 8;
/// A run that takes longer counts as lost.
const PATIENCE: Duration = Duration::from_secs(120);
const FLAGS: &[&str] = &["--rate-limit", "0"];

struct Trial {
    runs: usize,
    started: AtomicUsize,
    /// It changes with each restart.
    client: Mutex<Client>,
}

/// A run as it was first seen to have ended.
struct Ended {
    id: String,
    text: Vec<u8>,
    fate: &'static str,
}

pub fn run(sh: &Shell, entail: &Path, runs: usize) -> Result<()> {
    let scratch = sh.create_temp_dir()?;
    let start = || Server::start(entail, scratch.path(), FLAGS);
    let mut server = start()?;
    let trial = Trial { runs, started: 0.into(), client: server.client.clone().into() };
    let mut ended = Vec::new();
    thread::scope(|scope| {
        let clients: Vec<_> = (0..CLIENTS).map(|_| scope.spawn(|| trial.work())).collect();
        trial.disturb(&mut server, start, || clients.iter().all(|it| it.is_finished()))?;
        for client in clients {
            ended.extend(client.join().map_err(|_| anyhow!("a client panicked"))??);
        }
        anyhow::Ok(())
    })?;

    server.kill();
    let (server, mut fates) = (start()?, BTreeMap::<_, usize>::new());
    for Ended { id, text, fate } in &ended {
        let now = server.client.get(&format!("/api/v1/runs/{id}")).context("a run is lost")?;
        ensure!(now == *text, "run {id} has changed since it ended");
        *fates.entry(fate).or_default() += 1;
    }
    println!("{} runs were accepted; none is lost, and none has changed", ended.len());
    fates.iter().for_each(|(fate, count)| println!("{count:>7} {fate}"));
    Ok(())
}

impl Trial {
    fn disturb(
        &self,
        server: &mut Server,
        start: impl Fn() -> Result<Server>,
        is_over: impl Fn() -> bool,
    ) -> Result<()> {
        let (mut random, mut workers, mut servers) = (fastrand::Rng::with_seed(1), 0, 0);
        let mut memory = BTreeMap::<usize, Vec<f64>>::new();
        while !is_over() {
            sleep(Duration::from_millis(random.u64(..400)));
            let tenth = (10 * self.started.load(Relaxed) / self.runs).min(9);
            if tenth >= 5 {
                memory.entry(tenth).or_default().push(resident_bytes(server.pid())?);
            }
            let children = server.workers()?;
            if tenth < 5 && random.u8(..10) == 0 {
                server.kill();
                *server = start()?;
                *self.client.lock().map_err(|_| anyhow!("poisoned"))? = server.client.clone();
                await_deaths(&children)?;
                servers += 1;
            } else if let Some(worker) = random.choice(children) {
                let killed = kill(Pid::from_raw(worker.cast_signed()), Signal::SIGKILL);
                workers += usize::from(killed.is_ok());
            }
        }
        println!("killed {workers} workers and {servers} servers; no worker outlived its server");
        for (tenth, bytes) in memory {
            let megabytes = super::percentile(&bytes, 50) / 1e6;
            println!(
                "the server's memory, up to run {}: {megabytes:.1} MB",
                (tenth + 1) * self.runs / 10
            );
        }
        Ok(())
    }

    fn work(&self) -> Result<Vec<Ended>> {
        let numbers = std::iter::repeat_with(|| self.started.fetch_add(1, Relaxed));
        numbers.take_while(|&number| number < self.runs).map(|it| self.follow(it)).collect()
    }

    /// One run in 7 repeats the request before it, one in 23 is bad, and one in 19 is cancelled.
    fn follow(&self, number: usize) -> Result<Ended> {
        let mut problem = Problem::new(number - usize::from(number % 7 == 6));
        let (is_bad, is_cancelled) = (number % 23 == 22, number % 19 == 18);
        if is_bad {
            problem.request["input"] = format!("({number}").into();
        }
        let run = self.insist(|client| client.post("/api/v1/runs", &problem.request))?;
        if is_cancelled {
            self.insist(|client| client.change("POST", &run, "/cancel", &Value::Null))?;
        }
        let (id, path) = (id(&run).to_string(), format!("/api/v1/runs/{}", id(&run)));
        let (text, run) = self.insist(|client| {
            client.get(&format!("{path}/events"))?;
            let text = client.get(&path)?;
            let run: Value = serde_json::from_slice(&text)?;
            ensure!(!run["result"].is_null(), "run {id} has not ended");
            Ok((text, run))
        })?;
        let says = |words| run["result"].to_string().contains(words);
        let fate = match run["result"]["error"]["kind"].as_str() {
            None if problem.is_solved_by(&run) && !is_bad => "have the right answer",
            Some("input") if is_bad => "were bad input, and say so",
            Some("cancelled") if is_cancelled => "were cancelled",
            Some("internal") if says("worker twice") => "lost their worker twice, and say so",
            Some("internal") if says("went down") => "saw three servers die, and say so",
            None if says("best answer so far") => "have the best answer before a second death",
            _ => bail!("the server answered {run}"),
        };
        Ok(Ended { id, text, fate })
    }

    /// Tries again for as long as the server may be restarting.
    fn insist<T>(&self, ask: impl Fn(&Client) -> Result<T>) -> Result<T> {
        let started = Instant::now();
        loop {
            let client = self.client.lock().map_err(|_| anyhow!("poisoned"))?.clone();
            match ask(&client) {
                Err(error) if started.elapsed() < PATIENCE && !is_refusal(&error) => {
                    sleep(Duration::from_millis(20));
                }
                answer => return answer,
            }
        }
    }
}

fn is_refusal(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(ureq::Error::StatusCode(_)))
}

/// A process without memory is gone, or waits only to be reaped.
fn await_deaths(workers: &[u32]) -> Result<()> {
    let started = Instant::now();
    while workers.iter().any(|&worker| resident_bytes(worker).is_ok()) {
        ensure!(started.elapsed() < Duration::from_secs(5), "a worker outlived its server");
        sleep(Duration::from_millis(10));
    }
    Ok(())
}
