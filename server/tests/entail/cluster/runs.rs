//! What works on one machine works through the broker.

use std::fs;
use std::sync::atomic::Ordering::Relaxed;

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use super::meddler::Meddler;
use super::nats::Nats;
use super::{
    assert_solved_once, await_slots, await_stage, await_worker, hold, status, submit_easy,
};
use crate::command_line::Folder;
use crate::inputs::{self, EASY, REDUNDANT};
use crate::llm::service::{KEY, Service, openai};
use crate::processes::{await_death, eventually, signal};
use crate::server::{JSON, Server, assert_error, path};

#[test]
fn a_run_waits_for_the_first_worker_and_the_status_shows_both() {
    let nats = Nats::start();
    let server = nats.server();
    let run = submit_easy(&server);
    await_stage(&server, &run, "none is connected");
    assert_eq!(
        (&status(&server)["waiting"], &status(&server)["broker"]),
        (&json!(1), &json!(true))
    );
    assert!(server.get("/status").text().contains("There is no worker"));

    let _worker = nats.worker("<b>lab & co</b>");
    assert_solved_once(&server, &run, 1);
    assert_eq!(server.metric("entail_workers{state=\"ready\"}"), 1.0);
    assert_eq!(server.metric("entail_slots"), 1.0);
    assert!(server.get("/status").text().contains("<td>&lt;b&gt;lab &amp; co&lt;/b&gt;</td>"));
}

#[test]
fn without_a_broker_the_status_shows_the_servers_own_workers() {
    let status = status(&Server::start(&[]));
    assert_eq!((&status["broker"], &status["workers"][0]["slots"]), (&Value::Null, &json!(1)));
}

#[test]
fn a_remote_run_streams_progress_and_obeys_cancel() {
    let nats = Nats::start();
    let (server, worker) = (nats.server(), nats.worker("only"));
    let (child, run) = (worker.child(), server.submit(&inputs::hard(60.0)));
    server.events(&run).find(|event| event["progress"]["partial"].is_object()).unwrap();
    assert_eq!(server.cancel(&run).json(200)["status"], "cancelled");
    await_death(child);
    server.assert_still_solves();
}

#[test]
fn another_client_is_served_while_a_long_run_holds_every_slot() {
    let nats = Nats::start();
    let server =
        Server::with_environment(&[("ENTAIL_NATS", &nats.url()), ("ENTAIL_FIRST_TRY", "1")]);
    let _worker = nats.worker("only");
    let long = server.submit(&inputs::hard(60.0));
    await_worker(&server, "only", "running", 1);
    // By then it has done more than a first try is worth.
    server.await_start(&long);
    let (headers, body) = ([JSON, ("entail-client", "another")], inputs::easy().to_string());
    let run = server.send("POST", "/api/v1/runs?wait=true", &headers, &body).json(200);
    assert_eq!(run["result"]["answers"][0], "sat");
    assert_eq!(server.get(&path(&long)).json(200)["status"], "running");
}

#[test]
fn messages_over_the_brokers_limit_arrive_and_leave_nothing_behind() {
    let nats = Nats::with_settings("jetstream {}\nmax_payload: 4096");
    let (server, _worker) = (nats.server(), nats.worker("only"));
    let text = inputs::noise(1, 200_000);
    let run =
        server.complete(&json!({"job": "solve", "input": format!("(echo \"{text}\") {EASY}")}));
    assert_eq!(run["result"]["answers"][0], "sat", "{}", run["result"]["error"]);
    assert!(run["result"]["output"].as_str().unwrap().contains(&text));
    // A deleted parcel leaves a short note.
    let meddler = Meddler::new(&nats);
    eventually(|| (meddler.stored_bytes() < 10_000).then_some(()));
}

#[test]
fn the_server_asks_the_language_model_once_for_a_remote_worker() {
    let (nats, service) = (Nats::start(), Service::start(&[openai("(>= x 3)")]));
    let (url, meddler) = (nats.url(), Meddler::new(&nats));
    meddler.repeat(|subject| !subject.contains(".orders."));
    let server = Server::with_environment(
        &[&service.environment("openai")[..], &[("ENTAIL_NATS", &url)]].concat(),
    );
    let _worker = nats.worker("only");
    let options = json!({"strategy": "llm", "timeout": 60});
    let run = server
        .complete(&json!({"job": "simplify", "input": "x >= 3 || x >= 5", "options": options}));
    assert_eq!(run["result"]["attempts"][0]["kind"], "accepted", "{run}");
    assert!(matches!(&service.received()[..], [only] if only.head.contains(KEY)));
}

#[test]
fn an_import_is_checked_on_a_remote_worker() {
    let nats = Nats::start();
    let (server, _worker) = (nats.server(), nats.worker("only"));
    let file = server.get(&format!("{}/file", path(&server.complete(&inputs::easy())))).text();
    let imported = server.send("POST", "/api/v1/imports", &[JSON], &file).json(202);
    assert_eq!(server.await_end(&imported)["origin"]["standing"], "confirmed");
}

#[test]
fn the_files_of_a_command_spread_over_the_workers_and_keep_their_order() {
    let nats = Nats::start();
    let (folder, url) =
        (Folder::new(REDUNDANT, "(declare-const y Int) (assert (> y 1))"), nats.url());
    fs::write(folder.0.path().join("c.smt2"), "(assert").unwrap();
    let line = format!("simplify a.smt2 b.smt2 c.smt2 --json --timeout 60 --nats {url}");
    let alone: Value = serde_json::from_str(&folder.run(&line).output).unwrap();
    assert_error(&alone, "input", "there is no worker");

    let (server, workers) = (nats.server(), [nats.worker("a"), nats.worker("b")]);
    await_slots(&server, 2);
    let children = workers.each_ref().map(hold);
    let finished = std::thread::scope(|scope| {
        let command = scope.spawn(|| folder.run(&line));
        await_worker(&server, "a", "running", 1);
        await_worker(&server, "b", "running", 1);
        children.into_iter().for_each(|child| signal(child, Signal::SIGCONT));
        command.join().unwrap()
    });
    let summary = |output: &str| -> Vec<Value> {
        let results = output.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        results.map(|it| json!([it["file"], it["after"], it["error"]])).collect()
    };
    let local = folder.run("simplify a.smt2 b.smt2 c.smt2 --json --timeout 60");
    assert_eq!((summary(&finished.output), finished.status), (summary(&local.output), 2));
    assert_eq!(summary(&local.output).len(), 3);
}

#[test]
fn a_command_releases_its_worker_before_it_exits() {
    let nats = Nats::start();
    let (_worker, meddler) = (nats.worker("only"), Meddler::new(&nats));
    let (folder, stops) = (Folder::new(EASY, ""), meddler.count("\"Stop\""));
    for commands in 1..=5 {
        assert_eq!(folder.run(&format!("solve a.smt2 --nats {}", nats.url())).status, 0);
        eventually(|| (stops.load(Relaxed) == commands).then_some(()));
    }
}
