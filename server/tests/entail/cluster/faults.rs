//! Workers, brokers and servers that die, and messages that come twice.

use std::sync::atomic::Ordering::Relaxed;

use nix::sys::signal::Signal;
use serde_json::json;

use super::meddler::Meddler;
use super::nats::{Nats, Worker};
use super::{
    assert_solved_once, await_slots, await_stage, await_worker, hold, status, submit_easy,
};
use crate::inputs;
use crate::processes::{await_death, eventually, signal};
use crate::server::{assert_error, id, path};

#[test]
fn the_run_of_a_killed_worker_goes_to_another() {
    let nats = Nats::start();
    let (server, first) = (nats.server(), nats.worker("first"));
    let (child, run) = (hold(&first), submit_easy(&server));
    await_worker(&server, "first", "running", 1);
    let _second = nats.worker("second");
    signal(first.pid(), Signal::SIGKILL);
    await_death(child);
    assert_solved_once(&server, &run, 1);
    await_slots(&server, 1);
}

#[test]
fn a_run_that_outlives_three_workers_fails_with_that_reason() {
    let nats = Nats::start();
    let server = nats.server();
    let run = server.submit(&inputs::hard(60.0));
    for name in ["first", "second", "third"] {
        let _killed_when_dropped = nats.worker(name);
        await_worker(&server, name, "running", 1);
    }
    let _last = nats.worker("last");
    assert_error(&server.await_end(&run)["result"], "internal", "3 workers were lost");
    server.assert_still_solves();
}

#[test]
fn a_sandboxed_process_that_dies_on_a_worker_costs_no_run() {
    let nats = Nats::start();
    let (server, worker) = (nats.server(), nats.worker("only"));
    let (child, run) = (hold(&worker), submit_easy(&server));
    await_worker(&server, "only", "running", 1);
    signal(child, Signal::SIGKILL);
    assert_solved_once(&server, &run, 1);
    assert_eq!(server.metric("entail_worker_deaths_total"), 1.0);
}

#[test]
fn while_the_broker_is_down_runs_are_kept_and_links_open() {
    let mut nats = Nats::start();
    let (server, worker) = (nats.server(), nats.worker("only"));
    let old = server.complete(&json!({"job": "solve", "input": "(check-sat)"}));
    await_worker(&server, "only", "running", 0);
    let (child, under_way) = (hold(&worker), submit_easy(&server));
    await_worker(&server, "only", "running", 1);

    nats.kill();
    await_stage(&server, &under_way, "the broker is down");
    signal(child, Signal::SIGCONT);
    await_death(child);
    await_slots(&server, 0);
    let waiting = server.submit(&inputs::easy());
    await_stage(&server, &waiting, "the broker is down");
    assert_eq!(status(&server)["broker"], false);
    assert_eq!(server.metric("entail_broker_connected"), 0.0);
    assert!(server.get("/status").text().contains("The broker is down"));
    assert_eq!(server.get("/readyz").json(503)["error"]["message"], "the broker is down");
    assert_eq!(server.get(&path(&old)).json(200)["result"], old["result"]);
    assert_eq!(server.get(&format!("/r/{}", id(&old))).status, 200);

    nats.start_again();
    server.await_end(&waiting);
    assert_solved_once(&server, &under_way, 3);
    assert_solved_once(&server, &waiting, 3);
}

#[test]
fn an_order_that_is_lost_with_both_broker_and_worker_is_placed_again() {
    let mut nats = Nats::start();
    let (server, first) = (nats.server(), nats.worker("first"));
    let (_, run) = (hold(&first), submit_easy(&server));
    await_worker(&server, "first", "running", 1);
    nats.kill();
    drop(first);
    let _second = nats.worker("second");
    nats.start_again();
    assert_solved_once(&server, &run, 1);
}

#[test]
fn a_server_starts_without_its_broker_and_finishes_what_a_killed_one_accepted() {
    let mut nats = Nats::start();
    let (mut server, worker) = (nats.server(), nats.worker("only"));
    let (child, run) = (hold(&worker), submit_easy(&server));
    await_worker(&server, "only", "running", 1);
    server.kill();
    await_death(child);
    nats.kill();
    server.start_again();
    await_stage(&server, &run, "the broker is down");
    nats.start_again();
    assert_solved_once(&server, &run, 1);
}

#[test]
fn an_order_that_two_workers_get_has_one_result() {
    let nats = Nats::start();
    let (server, slow) = (nats.server(), nats.worker("slow"));
    let (child, run) = (hold(&slow), submit_easy(&server));
    await_worker(&server, "slow", "running", 1);
    // The broker takes it for lost, and delivers the order again.
    signal(slow.pid(), Signal::SIGSTOP);
    signal(child, Signal::SIGCONT);
    let _quick = nats.worker("quick");
    let first = assert_solved_once(&server, &run, 1);
    signal(slow.pid(), Signal::SIGCONT);
    await_worker(&server, "slow", "running", 0);
    assert_eq!(assert_solved_once(&server, &run, 1), first);
}

#[test]
fn every_message_may_come_twice() {
    let nats = Nats::start();
    let meddler = Meddler::new(&nats);
    let repeated = meddler.repeat(|_| true);
    let (server, _workers) = (nats.server(), [nats.worker("a"), nats.worker("b")]);
    await_slots(&server, 2);
    let run = submit_easy(&server);
    assert_solved_once(&server, &run, 1);
    eventually(|| (repeated.load(Relaxed) >= 3).then_some(()));
}

#[test]
fn sigterm_lets_a_worker_finish_and_then_hand_back() {
    let nats = Nats::start();
    let (server, mut patient) = (nats.server(), nats.worker("patient"));
    let (child, run) = (hold(&patient), submit_easy(&server));
    await_worker(&server, "patient", "running", 1);
    signal(patient.pid(), Signal::SIGTERM);
    await_worker(&server, "patient", "draining", true);
    signal(child, Signal::SIGCONT);
    assert_solved_once(&server, &run, 1);
    assert!(patient.await_exit().0.success());

    let mut hasty = Worker::start(&["--nats", &nats.url(), "--name", "hasty", "--drain", "0"]);
    let (_, run) = (hold(&hasty), server.submit(&inputs::easy()));
    await_worker(&server, "hasty", "running", 1);
    signal(hasty.pid(), Signal::SIGTERM);
    assert!(hasty.await_exit().0.success());
    let _next = nats.worker("next");
    assert_solved_once(&server, &run, 2);
}

#[test]
fn a_worker_gives_up_the_run_of_a_server_that_has_frozen() {
    let nats = Nats::start();
    let (server, worker) = (nats.server(), nats.worker("only"));
    let (child, run) = (hold(&worker), submit_easy(&server));
    await_worker(&server, "only", "running", 1);
    signal(server.pid(), Signal::SIGSTOP);
    await_death(child);
    signal(server.pid(), Signal::SIGCONT);
    assert_solved_once(&server, &run, 1);
}

#[test]
fn a_run_or_result_that_the_broker_has_no_room_for_fails_with_that_reason() {
    let nats = Nats::with_settings("jetstream { max_memory_store: 60000 }\nmax_payload: 4096");
    let (server, _worker) = (nats.server(), nats.worker("only"));
    let solve = |input: String| server.complete(&json!({"job": "solve", "input": input}));
    // There is room for the run or for its result, but the run stays until the result is in.
    let result = solve(format!("(echo \"{}\")", inputs::noise(1, 40_000)));
    assert_error(&result["result"], "internal", "the broker refuses this run's result");
    assert_error(&solve(" ".repeat(100_000))["result"], "internal", "the broker refuses this run:");
}
