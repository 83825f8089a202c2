//! One verification on two workers.

use std::sync::atomic::Ordering::Relaxed;

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use super::meddler::Meddler;
use super::nats::Nats;
use super::{await_slots, await_worker, hold};
use crate::processes::{await_busy, eventually, signal};
use crate::server::Server;

const HORN: &str = include_str!("../../../../examples/verify/there-and-back.smt2");
const LUSTRE: &str = include_str!("../../../../examples/verify/counter.lus");
const C: &str = include_str!("../../../../examples/verify/summaries.c");

fn request(engine: &str, input: &str) -> Value {
    let options = json!({"engine": engine, "threads": 2, "timeout": 60, "checks": []});
    json!({"job": "verify", "input": input, "options": options})
}

fn verify(server: &Server, request: &Value) -> Value {
    let reply = server.send(
        "POST",
        "/api/v1/runs?wait=true&fresh=true",
        &[crate::server::JSON],
        &request.to_string(),
    );
    reply.json(200)["result"].take()
}

fn tasks_done_elsewhere(result: &Value) -> u32 {
    let mut notes = result["notes"].as_array().unwrap().iter();
    let count =
        notes.find_map(|it| it.as_str()?.strip_prefix("Other workers did ")?.split(' ').next());
    count.unwrap().parse().unwrap()
}

fn assert_spans(nats: &Nats) {
    let (server, _workers) = (nats.server(), [nats.worker("a"), nats.worker("b")]);
    await_slots(&server, 2);
    let reachable = HORN.replace("(< purse n)", "(= purse 3)");
    let mended = C.replace("level <= 5", "level <= 7");
    let cases = [
        ("pdr", HORN, "safe"),
        ("pdr", &reachable, "unsafe"),
        ("dss", C, "unsafe"),
        ("dss", &mended, "safe"),
    ];
    for (engine, input, verdict) in cases {
        // A busy machine may make the helper too late for one run.
        eventually(|| {
            let result = verify(&server, &request(engine, input));
            assert_eq!(result["verdict"], verdict, "{result}");
            assert_eq!(result["certificate"].is_string(), verdict == "safe");
            (tasks_done_elsewhere(&result) > 0).then_some(())
        });
    }
}

#[test]
fn pdr_and_summary_synthesis_give_tasks_to_another_worker() {
    assert_spans(&Nats::start());
}

#[test]
fn they_do_so_when_messages_come_twice() {
    let nats = Nats::start();
    let meddler = Meddler::new(&nats);
    // A repeated order would leave no worker idle.
    meddler.repeat(|subject| !subject.contains(".orders."));
    assert_spans(&nats);
}

#[test]
fn with_no_idle_slot_the_threads_do_the_work() {
    let nats = Nats::start();
    let (server, _worker) = (nats.server(), nats.worker("only"));
    let local = verify(&Server::start(&[]), &request("pdr", LUSTRE));
    let result = verify(&server, &request("pdr", LUSTRE));
    assert_ne!(local["verdict"], "unknown");
    assert_eq!((&result["verdict"], tasks_done_elsewhere(&result)), (&local["verdict"], 0));
}

#[test]
fn a_helper_that_is_killed_costs_only_time() {
    let nats = Nats::start();
    let (server, leader) = (nats.server(), nats.worker("leader"));
    let leading = hold(&leader);
    let run = server.submit(&request("pdr", &HORN.replace("(< purse n)", "(= purse 6)")));
    await_worker(&server, "leader", "running", 1);
    let helper = nats.worker("helper");
    hold(&helper);
    await_slots(&server, 2);
    signal(leading, Signal::SIGCONT);
    await_worker(&server, "helper", "helping", 1);
    drop(helper);
    assert_eq!(server.await_end(&run)["result"]["verdict"], "unsafe");
}

#[test]
fn a_worker_that_comes_late_joins_the_search() {
    // The bug in each is a million steps deep.
    let horn = "(set-logic HORN) (declare-fun p (Int Int) Bool) (assert (p 0 0))
        (assert (forall ((x Int) (y Int)) (=> (p x y) (p (+ x 1) (+ y x)))))
        (assert (forall ((x Int) (y Int)) (=> (and (p x y) (= y 499999500000)) false)))";
    let c = "#include <assert.h>
        int main() {
          long long x = 0, y = 0;
          while (x < 1000000) { y += x; x++; }
          assert(y != 499999500000);
        }";
    for (engine, input) in [("pdr", horn), ("dss", c)] {
        let nats = Nats::start();
        let (server, leader) = (nats.server(), nats.worker("leader"));
        let (meddler, leading) = (Meddler::new(&nats), leader.child());
        let tasks_done = meddler.count("solver_calls");
        server.submit(&request(engine, input));
        await_busy(leading);
        let _late = nats.worker("late");
        await_worker(&server, "late", "helping", 1);
        eventually(|| (tasks_done.load(Relaxed) > 0).then_some(()));
    }
}
