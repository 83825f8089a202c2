//! A server, a real broker and several worker processes.

mod access;
mod faults;
mod manifests;
mod meddler;
mod nats;
mod replicas;
mod runs;
mod spanning;

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use self::nats::Worker;
use crate::inputs::EASY;
use crate::processes::{eventually, signal};
use crate::server::Server;

fn status(server: &Server) -> Value {
    server.get("/api/v1/status").json(200)
}

/// Waits until the server has heard this of the named worker.
fn await_worker(server: &Server, name: &str, field: &str, value: impl Into<Value>) {
    let value = value.into();
    eventually(|| {
        let workers = status(server)["workers"].as_array()?.clone();
        workers.into_iter().find(|it| it["name"] == name && it[field] == value)
    });
}

fn await_slots(server: &Server, slots: usize) {
    eventually(|| (status(server)["slots"] == slots).then_some(()));
}

/// The worker's next run makes no headway until the returned process gets `SIGCONT`.
fn hold(worker: &Worker) -> u32 {
    let child = worker.child();
    signal(child, Signal::SIGSTOP);
    child
}

fn submit_easy(server: &Server) -> Value {
    server.submit(&json!({"job": "solve", "input": EASY, "options": {"timeout": 60}}))
}

fn await_stage(server: &Server, run: &Value, words: &str) {
    let says =
        |event: &Value| event["progress"]["stage"].as_str().is_some_and(|it| it.contains(words));
    server.events(run).find(says).expect(words);
}

/// `ended` is the number of runs that the server has had.
#[track_caller]
fn assert_solved_once(server: &Server, run: &Value, ended: usize) -> Value {
    let run = server.await_end(run);
    assert_eq!(run["result"]["answers"], json!(["sat"]), "{run}");
    assert_eq!(server.metric("entail_runs_ended_total{status=\"done\"}"), ended as f64);
    run
}
