//! A class behind one address presses Run together, and links are opened on a busy server.

use std::path::Path;
use std::sync::Barrier;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use serde_json::Value;
use xshell::Shell;

use super::homework::{Effort, program};
use super::{Problem, open_link, percentile, show};
use crate::bench::milliseconds;
use crate::server::{Client, Server, id};

const LINKS: usize = 2000;
const LONG_RUNS: usize = 25;
const WAIT: &str = "/api/v1/runs?wait=true";
/// When the forecasts are read, in seconds after the start.
const ASKED_AT: u64 = 30;

pub fn run(sh: &Shell, entail: &Path, students: usize) -> Result<()> {
    let with_server = |part: &dyn Fn(&Client) -> Result<()>| {
        let scratch = sh.create_temp_dir()?;
        part(&Server::start(entail, scratch.path(), &[])?.client)
    };
    with_server(&|client| small_runs(client, students))?;
    with_server(&behind_long_runs)?;
    with_server(&|client| homework(client, students))
}

fn small_runs(client: &Client, students: usize) -> Result<()> {
    for (name, stride) in [("different", 1), ("identical", 0)] {
        let ms = at_once(students, |student| {
            let problem = Problem::new((1 + student) * stride);
            milliseconds(|| {
                let name = ("entail-client", &*student.to_string());
                let run = client.send("POST", WAIT, name, &problem.request)?;
                ensure!(problem.is_solved_by(&run), "the server answered {run}");
                Ok(())
            })
        })?;
        show(&format!("{students} {name} small runs at once"), &ms);
    }
    Ok(())
}

/// All come from one client. The first small run follows the long ones at once.
fn behind_long_runs(client: &Client) -> Result<()> {
    for number in 0..LONG_RUNS {
        let mut request = program(Effort::Endless, number);
        request["options"]["timeout"] = 60.into();
        client.post("/api/v1/runs", &request)?;
    }
    let (mut ms, mut ids) = (Vec::new(), Vec::new());
    for number in 0..30 {
        ms.push(milliseconds(|| {
            let run = client.post(WAIT, &program(Effort::Trivial, number))?;
            ensure!(Effort::Trivial.fits(number, &run), "the server answered {run}");
            ids.push(id(&run).to_string());
            Ok(())
        })?);
        thread::sleep(Duration::from_millis(300));
    }
    show(&format!("a small program, behind {LONG_RUNS} long runs of its client"), &ms);
    let ms = ids.iter().cycle().take(LINKS).map(|id| open_link(client, id));
    show("a link, meanwhile", &ms.collect::<Result<Vec<_>>>()?);
    ensure!(client.metric("entail_runs_waiting")? > 0.0, "a worker fell idle");
    Ok(())
}

struct Answered {
    effort: Effort,
    ms: f64,
    /// Until the run's last start, if it was still waiting when it asked: told, and in fact.
    forecast_s: Option<(f64, f64)>,
}

fn homework(client: &Client, students: usize) -> Result<()> {
    let mut efforts: Vec<_> = (0..students).map(Effort::of_student).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut efforts);
    let class = at_once(students, |student| hand_in(client, student, efforts[student]))?;
    for effort in Effort::ALL {
        let ms: Vec<_> = class.iter().filter(|it| it.effort == effort).map(|it| it.ms).collect();
        if !ms.is_empty() {
            show(&format!("{students} C programs at once: the {} {effort}", ms.len()), &ms);
        }
    }
    show("the whole class", &class.iter().map(|it| it.ms).collect::<Vec<_>>());
    let forecasts = class.iter().filter_map(|it| it.forecast_s).filter(|&(_, real)| real > 10.0);
    let ratios: Vec<_> = forecasts.map(|(told, real)| told / real).collect();
    if !ratios.is_empty() {
        let [low, median, high] = [5, 50, 95].map(|percent| percentile(&ratios, percent));
        println!(
            "after {ASKED_AT} s, the forecast is {median:.2} times the wait; \
             for nine in ten, from {low:.2} to {high:.2}"
        );
    }
    Ok(())
}

fn hand_in(client: &Client, student: usize, effort: Effort) -> Result<Answered> {
    let (started, name) = (Instant::now(), ("entail-client", &*student.to_string()));
    let run = client.send("POST", "/api/v1/runs", name, &program(effort, student))?;
    let path = format!("/api/v1/runs/{}", id(&run));
    let read = || anyhow::Ok(serde_json::from_slice::<Value>(&client.get(&path)?)?);
    thread::scope(|scope| {
        let asking = scope.spawn(|| {
            thread::sleep(Duration::from_secs(ASKED_AT).saturating_sub(started.elapsed()));
            read().ok()?["wait_s"].as_f64()
        });
        client.get(&format!("{path}/events"))?;
        let (seconds, run) = (started.elapsed().as_secs_f64(), read()?);
        ensure!(effort.fits(student, &run), "the server answered {run}");
        let worked = run["result"]["time_ms"].as_f64().unwrap_or(0.0) / 1000.0;
        let told = asking.join().map_err(|_| anyhow!("a client panicked"))?;
        let forecast_s = told.map(|told| (told, seconds - worked - ASKED_AT as f64));
        Ok(Answered { effort, ms: seconds * 1000.0, forecast_s })
    })
}

fn at_once<T: Send>(students: usize, work: impl Fn(usize) -> Result<T> + Sync) -> Result<Vec<T>> {
    let (together, work) = (&Barrier::new(students), &work);
    thread::scope(|scope| {
        let start = |student| {
            scope.spawn(move || {
                together.wait();
                work(student)
            })
        };
        let class: Vec<_> = (0..students).map(start).collect();
        class.into_iter().map(|it| it.join().map_err(|_| anyhow!("a client panicked"))?).collect()
    })
}
