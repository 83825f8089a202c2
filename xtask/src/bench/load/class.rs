//! A class behind one address presses Run together, and links are opened on a busy server.

use std::path::Path;
use std::sync::Barrier;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use serde_json::json;
use xshell::Shell;

use super::{Problem, open_link, show};
use crate::server::{Client, Server, id};

const LINKS: usize = 2000;
/// Asks for the factors of (2^61 - 1)(2^89 - 1), which no solver finds.
const HARD: &str = "(declare-const p (_ BitVec 128)) (declare-const q (_ BitVec 128))
(assert (and (bvugt p (_ bv1 128)) (bvugt q (_ bv1 128))))
(assert (= (bvmul ((_ zero_extend 128) p) ((_ zero_extend 128) q))
           (_ bv1427247692705959880439315947500961989719490561 256)))
(check-sat)";

pub fn run(sh: &Shell, entail: &Path, students: usize) -> Result<()> {
    let scratch = sh.create_temp_dir()?;
    let server = Server::start(entail, scratch.path(), &[])?;
    let client = &server.client;
    let (ids, ms) = press_run(client, (0..students).collect())?;
    show(&format!("{students} different runs at once"), &ms);
    let (_, ms) = press_run(client, vec![students; students])?;
    show(&format!("{students} identical runs at once"), &ms);

    let hard = json!({"job": "solve", "input": HARD, "options": {"timeout": 60}});
    for _ in 0..20 {
        client.post("/api/v1/runs?fresh=true", &hard)?;
    }
    thread::sleep(Duration::from_secs(1));
    let ms = ids.iter().cycle().take(LINKS).map(|id| open_link(client, id));
    let ms = ms.collect::<Result<Vec<_>>>()?;
    ensure!(client.metric("entail_runs_waiting")? > 0.0, "a worker fell idle");
    show("a link, while long runs hold every worker", &ms);
    let (_, ms) = press_run(client, (students + 1..=2 * students).collect())?;
    show(&format!("{students} different runs at once, behind those long runs"), &ms);
    Ok(())
}

/// Returns each run's id, and the milliseconds until its answer. Fails unless all are right.
fn press_run(client: &Client, problems: Vec<usize>) -> Result<(Vec<String>, Vec<f64>)> {
    let together = &Barrier::new(problems.len());
    let student = |(student, number): (usize, usize)| {
        let (problem, name) = (Problem::new(number), student.to_string());
        move || {
            together.wait();
            let (started, path) = (Instant::now(), "/api/v1/runs?wait=true");
            let run = client.send("POST", path, ("entail-client", &name), &problem.request)?;
            let ms = started.elapsed().as_secs_f64() * 1000.0;
            ensure!(problem.is_solved_by(&run), "the server answered {run}");
            Ok((id(&run).to_string(), ms))
        }
    };
    thread::scope(|scope| {
        let class: Vec<_> =
            problems.into_iter().enumerate().map(|it| scope.spawn(student(it))).collect();
        class.into_iter().map(|it| it.join().map_err(|_| anyhow!("a client panicked"))?).collect()
    })
}
