//! Workers and servers that die, hang or fill their memory.

use std::fs;

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::inputs::{self, MEMORY_HUNGRY};
use crate::processes::{await_death, eventually, signal, status};
use crate::server::{JSON, Server, assert_error, path, serve_command};

/// A run that was cut short has the reason as its error, or in a note on its partial answer.
#[track_caller]
pub fn assert_cut_short(result: &Value, words: &str) {
    let last_note = result["notes"].as_array().and_then(|notes| notes.last()?.as_str());
    let reason = result["error"]["message"].as_str().or(last_note);
    assert!(reason.is_some_and(|reason| reason.contains(words)), "{result}");
}

#[test]
fn a_run_that_loses_its_worker_twice_fails_and_harms_no_other() {
    let server = Server::start(&[]);
    for (cause, words) in [(Signal::SIGKILL, "killed"), (Signal::SIGABRT, "crashed (SIGABRT)")] {
        let (run, worker) = server.occupy();
        let next = server.submit(&json!({"job": "solve", "input": "(check-sat)"}));
        signal(worker, cause);
        eventually(|| (server.metric("entail_worker_deaths_total") % 2.0 == 1.0).then_some(()));
        await_death(worker);
        let second = server.worker();
        server.await_start(&run);
        signal(second, cause);
        let run = server.await_end(&run);
        assert_eq!(run["status"], "failed");
        assert_error(&run["result"], "internal", words);
        assert_error(&run["result"], "internal", "twice");
        assert_eq!(server.await_end(&next)["result"]["answers"][0], "sat");
    }
}

#[test]
fn a_run_that_loses_its_worker_once_gets_its_answer() {
    let server = Server::start(&[]);
    let worker = server.worker();
    signal(worker, Signal::SIGSTOP);
    let run = server.submit(&inputs::easy());
    server.events(&run).find(|event| event["status"] == "running").unwrap();
    signal(worker, Signal::SIGKILL);
    assert_eq!(server.await_end(&run)["result"]["answers"][0], "sat");
}

#[test]
fn a_worker_that_dies_while_idle_costs_no_run() {
    let server = Server::start(&[]);
    let worker = server.worker();
    signal(worker, Signal::SIGKILL);
    await_death(worker);
    server.assert_still_solves();
}

#[test]
fn a_hard_run_ends_unknown_at_its_time_limit() {
    let run = Server::start(&[]).complete(&inputs::hard(2.0));
    assert_eq!((&run["status"], &run["result"]["answers"]), (&json!("done"), &json!(["unknown"])));
}

#[test]
fn a_worker_that_ignores_its_time_limit_is_killed() {
    let server = Server::start(&[]);
    let worker = server.worker();
    signal(worker, Signal::SIGSTOP);
    let run = server.complete(&json!({"job": "solve", "input": "", "options": {"timeout": 0.2}}));
    assert_eq!(run["status"], "failed");
    assert_error(&run["result"], "limit", "time limit of 0.2 s");
    await_death(worker);
    server.assert_still_solves();
}

#[test]
fn the_best_answer_so_far_outlives_its_worker() {
    let server = Server::start(&[]);
    let (worker, run) = (server.worker(), server.submit(&inputs::hard(3.0)));
    let event = server.events(&run).find(|event| event["progress"]["partial"].is_object()).unwrap();
    signal(worker, Signal::SIGSTOP);
    let run = server.await_end(&run);
    assert_eq!(run["status"], "done");
    let mut checks = event["progress"]["partial"]["checks"].clone();
    checks[0]["reason"] = "the run went past its time limit of 3 s and was stopped".into();
    assert_eq!(run["result"]["checks"], checks);
    assert_cut_short(&run["result"], "was stopped");
}

#[test]
fn running_out_of_memory_ends_one_run() {
    let server = Server::start(&["--memory", "128"]);
    let request = json!({"job": "solve", "input": MEMORY_HUNGRY, "options": {"timeout": 60}});
    let result = &server.complete(&request)["result"];
    assert!(result.to_string().contains("memory"), "{result}");
    server.assert_still_solves();
}

#[test]
fn a_worker_is_confined_and_serves_one_run() {
    // Unlike the standard library's descriptors, this one is inherited.
    let _left_open = nix::unistd::dup(fs::File::open("/dev/zero").unwrap()).unwrap();
    let server = Server::start(&[]);
    let worker = server.worker();
    assert_eq!(status(worker, "NoNewPrivs").as_deref(), Some("1"));
    assert_eq!(fs::read_to_string(format!("/proc/{worker}/environ")).unwrap(), "");
    for descriptor in fs::read_dir(format!("/proc/{worker}/fd")).unwrap() {
        let target = fs::read_link(descriptor.unwrap().path()).unwrap();
        let channel = fs::read_link(format!("/proc/{worker}/fd/0")).unwrap();
        assert!(target == channel || target.as_os_str() == "/dev/null", "{target:?} is open");
    }
    server.assert_still_solves();
    await_death(worker);
}

#[test]
fn a_killed_server_takes_its_workers_along_and_loses_no_run() {
    let mut server = Server::start(&[]);
    let ended = server.complete(&inputs::easy());
    let stored = server.get(&path(&ended)).text();
    let (running, worker) = server.occupy();
    let waiting = server.submit(&inputs::easy());
    server.kill();
    await_death(worker);

    server.start_again();
    assert_eq!(server.get(&path(&ended)).text(), stored);
    assert!(server.events(&running).any(|event| event["status"] == "running"));
    assert_eq!(server.cancel(&running).json(200)["status"], "cancelled");
    assert_eq!(server.await_end(&waiting)["result"]["answers"][0], "sat");
}

#[test]
fn a_run_that_may_be_killing_the_server_is_given_up() {
    let mut server = Server::start(&[]);
    let (run, _) = server.occupy();
    let waiting = server.submit(&inputs::easy());
    for _ in 0..3 {
        server.await_start(&run);
        server.kill();
        server.start_again();
    }
    assert_error(&server.await_end(&run)["result"], "internal", "went down 3 times");
    assert_eq!(server.await_end(&waiting)["result"]["answers"][0], "sat");
}

#[test]
fn sigterm_refuses_new_runs_and_finishes_accepted_ones() {
    let mut server = Server::start(&[]);
    let (running, _) = server.occupy();
    let waiting = server.submit(&inputs::easy());
    let events = server.events(&waiting);
    signal(server.pid(), Signal::SIGTERM);
    let refusal = eventually(|| Some(server.post(&inputs::easy())).filter(|it| it.status == 503));
    assert_error(&refusal.json(503), "limit", "shutting down");
    assert_eq!(refusal.header("retry-after"), "5");
    assert_eq!(server.cancel(&running).json(200)["status"], "cancelled");
    assert_eq!(events.last(), Some(json!({"status": "done"})));
    assert!(server.await_exit().success());
}

#[test]
fn what_a_drain_does_not_finish_is_left_for_the_next_server() {
    let mut server = Server::start(&["--drain", "0"]);
    let (run, worker) = server.occupy();
    let waiting = std::thread::scope(|scope| {
        let easy = inputs::easy().to_string();
        let server = &server;
        let client =
            scope.spawn(move || server.send("POST", "/api/v1/runs?wait=true", &[JSON], &easy));
        eventually(|| (server.metric("entail_runs_waiting") == 1.0).then_some(()));
        signal(server.pid(), Signal::SIGTERM);
        client.join().unwrap().json(202)
    });
    assert!(server.await_exit().success());
    await_death(worker);
    // Unlike crashes, these are not held against the run.
    for _ in 0..2 {
        server.start_again();
        server.await_start(&run);
        signal(server.pid(), Signal::SIGINT);
        assert!(server.await_exit().success());
    }
    server.start_again();
    assert_eq!(server.cancel(&run).json(200)["status"], "cancelled");
    assert_eq!(server.await_end(&waiting)["result"]["answers"][0], "sat");
}

#[test]
fn two_servers_do_not_share_a_database() {
    let server = Server::start(&[]);
    let second = serve_command(&server.data).output().unwrap();
    assert_eq!(second.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&second.stderr).contains("another server"));
}
