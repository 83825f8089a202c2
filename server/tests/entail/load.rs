//! Many clients at once: turns, places, shared computations and addresses.

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::inputs;
use crate::processes::{await_busy, await_death, eventually, signal};
use crate::server::{JSON, Reply, Server, assert_error, path};

const FRESH: &str = "/api/v1/runs?wait=true&fresh=true";

fn post_with(server: &Server, header: (&str, &str), request: &Value) -> Reply {
    server.send("POST", "/api/v1/runs", &[JSON, header], &request.to_string())
}

fn submit_as(server: &Server, name: &str, request: &Value) -> Value {
    post_with(server, ("entail-client", name), request).json(202)
}

#[test]
fn a_class_with_one_example_gets_a_run_each_from_one_computation() {
    let server = Server::start(&[]);
    let mut runs: Vec<Value> = std::thread::scope(|scope| {
        let students: Vec<_> =
            (0..200).map(|_| scope.spawn(|| server.complete(&inputs::easy()))).collect();
        students.into_iter().map(|student| student.join().unwrap()).collect()
    });
    assert_eq!(runs[0]["result"]["answers"][0], "sat");
    assert!(runs.iter().all(|run| run["result"] == runs[0]["result"]));
    assert_eq!(runs.iter().filter(|run| run["shared"] == true).count(), 199);
    assert_eq!(server.metric("entail_run_seconds_count"), 1.0);
    for field in ["id", "token"] {
        runs.sort_by_key(|run| run[field].to_string());
        runs.dedup_by_key(|run| run[field].clone());
        assert_eq!(runs.len(), 200);
    }
}

#[test]
fn a_fresh_timing_another_option_an_import_and_no_answer_are_computed_anew() {
    let server = Server::start(&[]);
    let first = server.complete(&inputs::easy());
    let file = server.get(&format!("{}/file", path(&first))).text();
    let runs = [
        server.send("POST", FRESH, &[JSON], &inputs::easy().to_string()).json(200),
        server.complete(&json!({"job": "solve", "input": inputs::EASY, "options": {"timeout": 9}})),
        server.send("POST", "/api/v1/imports?wait=true", &[JSON], &file).json(200),
        server.complete(&inputs::hard(0.05)),
        server.complete(&inputs::hard(0.05)),
    ];
    assert!(runs.iter().all(|run| run["shared"].is_null()));
    assert_eq!(server.metric("entail_run_seconds_count"), 6.0);
}

#[test]
fn a_shared_computation_lasts_until_the_last_run_is_cancelled_or_deleted() {
    let server = Server::start(&[]);
    let (first, worker) = server.occupy();
    let [second, third] = ["b", "c"].map(|name| submit_as(&server, name, &inputs::hard(60.0)));
    assert_eq!(server.cancel(&first).json(200)["status"], "cancelled");
    assert_eq!(server.delete(&second).status, 204);

    assert_eq!(server.get(&path(&third)).json(200)["status"], "running");
    assert!(server.events(&third).any(|event| event["progress"].is_object()));
    assert_eq!((server.worker(), server.metric("entail_run_seconds_count")), (worker, 0.0));
    server.cancel(&third).json(200);
    await_death(worker);
}

#[test]
fn a_waiting_run_shows_its_place_and_its_time_limit_starts_later() {
    let server = Server::start(&[]);
    let (running, _) = server.occupy();
    let ahead = server.submit(&inputs::easy());
    let run =
        server.submit(&json!({"job": "solve", "input": inputs::EASY, "options": {"timeout": 1}}));
    assert_eq!((&ahead["place"], &run["place"]), (&json!(1), &json!(2)));
    assert!((1..=60).contains(&run["wait_s"].as_u64().unwrap()), "{run}");
    assert!(server.events(&run).nth(2).unwrap()["wait_s"].is_u64());
    let mut events = server.events(&run).filter(|event| event["place"].is_u64());
    assert_eq!(events.next(), Some(json!({"place": 2})));
    server.cancel(&ahead).json(200);
    assert_eq!(events.next(), Some(json!({"place": 1})));
    assert_eq!(server.get(&path(&run)).json(200)["place"], 1);

    std::thread::sleep(std::time::Duration::from_secs(2));
    server.cancel(&running).json(200);
    let run = server.await_end(&run);
    assert_eq!((&run["result"]["answers"][0], &run["place"]), (&json!("sat"), &Value::Null));
}

#[test]
fn long_runs_on_every_worker_hold_up_no_new_run_even_of_their_own_client() {
    let server = Server::start(&["--first-try", "20"]);
    let (first, worker) = server.occupy();
    await_busy(worker);
    // Frozen, it takes no core from the other tests.
    signal(worker, Signal::SIGSTOP);
    let second = server.submit(&inputs::hard(59.0));
    server.await_start(&second);
    server.assert_still_solves();

    let status = |run| server.get(&path(run)).json(200)["status"].clone();
    assert_eq!([status(&first), status(&second)], ["running", "queued"]);
    server.cancel(&first).json(200);
    eventually(|| (status(&second) == "running").then_some(()));
}

#[test]
fn one_client_cannot_fill_the_queue() {
    let server = Server::start(&["--queue-limit", "6"]);
    server.occupy();
    (0..2).for_each(|_| drop(server.submit(&inputs::easy())));
    let reply = server.post(&inputs::easy());
    assert_error(&reply.json(429), "limit", "too many of your runs");
    assert_eq!(reply.header("retry-after"), "5");
    submit_as(&server, "a classmate", &inputs::easy());
}

#[test]
fn a_forwarded_address_counts_only_from_a_trusted_proxy() {
    for (trusted, second) in [(None, 429), (Some("192.0.2.0/24"), 429), (Some("127.0.0.1"), 202)] {
        let mut flags = vec!["--rate-limit", "1"];
        flags.extend(trusted.into_iter().flat_map(|proxy| ["--trusted-proxy", proxy]));
        let server = Server::start(&flags);
        let statuses = ["192.0.2.1", "192.0.2.2", "192.0.2.3, 192.0.2.1"]
            .map(|from| post_with(&server, ("x-forwarded-for", from), &inputs::easy()).status);
        assert_eq!(statuses, [202, second, 429]);
    }
}
