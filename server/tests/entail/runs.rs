//! Runs that go as they should: created, followed, cancelled, stored.

use entail_api::{Event, Run};
use serde_json::{Value, json};
use sqlx::{Connection, SqliteConnection};

use crate::inputs::{self, EASY, REDUNDANT};
use crate::processes::await_death;
use crate::server::{Server, assert_error, id, path};

#[test]
fn a_run_is_queued_answered_and_kept() {
    let server = Server::start(&[]);
    let reply = server.post(&json!({"job": "solve", "input": EASY, "options": {"timeout": 30}}));
    let queued = reply.json(202);
    assert_eq!(reply.header("location"), path(&queued));
    assert_eq!((&queued["status"], &queued["result"]), (&json!("queued"), &Value::Null));

    let ended = server.await_end(&queued);
    assert_eq!(ended["status"], "done");
    assert_eq!(ended["result"]["answers"], json!(["sat"]));
    let run: Run = serde_json::from_value(ended).unwrap();
    assert_eq!((run.request.input.as_str(), run.request.timeout), (EASY, Some(30.0)));
    assert_eq!((run.versions, run.token), (entail_jobs::versions(), None));
}

#[test]
fn implies_keeps_both_of_its_texts() {
    let [a, b] = [0, 5].map(|bound| format!("(declare-const x Int) (assert (> x {bound}))"));
    let run = Server::start(&[]).complete(&json!({"job": "implies", "input": a, "other": b}));
    assert_eq!((&run["input"], &run["other"]), (&json!(a), &json!(b)));
    assert_eq!(run["result"]["forward"]["verdict"], "fails");
    assert_eq!(run["result"]["backward"]["verdict"], "holds");
}

#[test]
fn bad_input_is_a_failed_run_with_a_place() {
    let run = Server::start(&[]).complete(&json!({"job": "solve", "input": "\n(assert y)"}));
    assert_eq!(run["status"], "failed");
    assert_error(&run["result"], "input", "y");
    assert_eq!(
        (&run["result"]["error"]["line"], &run["result"]["error"]["column"]),
        (&json!(2), &json!(9))
    );
}

#[test]
fn many_runs_at_once_each_get_their_own_answer() {
    let server = Server::start(&[]);
    std::thread::scope(|scope| {
        for number in 100..130 {
            let server = &server;
            scope.spawn(move || {
                let input =
                    format!("(declare-const x Int) (assert (= x {number})) (check-sat) (eval x)");
                let run = server.complete(&json!({"job": "solve", "input": input}));
                assert_eq!(run["result"]["output"], format!("sat\n{number}\n"));
            });
        }
    });
}

#[test]
fn events_go_from_queued_through_progress_to_the_end() {
    let server = Server::start(&[]);
    let (first, _) = server.occupy();
    let second = server.submit(&inputs::hard(59.0));
    let mut events = server.events(&second).filter(|event| event["wait_s"].is_null());
    assert_eq!(events.next(), Some(json!({"status": "queued"})));
    assert_eq!(events.next(), Some(json!({"place": 1})));
    server.cancel(&first).json(200);
    assert_eq!(events.next(), Some(json!({"status": "running"})));
    assert!(matches!(serde_json::from_value(events.next().unwrap()), Ok(Event::Progress(_))));
    server.cancel(&second).json(200);
    assert_eq!(events.last(), Some(json!({"status": "cancelled"})));
    assert_eq!(server.events(&second).collect::<Vec<_>>(), [json!({"status": "cancelled"})]);
}

#[test]
fn cancel_ends_a_waiting_run_and_kills_a_running_one() {
    let server = Server::start(&[]);
    let (running, worker) = server.occupy();
    let waiting = server.submit(&inputs::easy());
    assert_eq!(server.cancel(&waiting).json(200)["status"], "cancelled");
    assert_eq!(server.get(&path(&running)).json(200)["status"], "running");

    let cancelled = server.cancel(&running).json(200);
    assert_eq!(cancelled["status"], "cancelled");
    assert_error(&cancelled["result"], "cancelled", "cancelled");
    await_death(worker);
    server.assert_still_solves();
}

#[test]
fn cancel_leaves_an_ended_run_as_it_is() {
    let server = Server::start(&[]);
    let run = server.complete(&inputs::easy());
    let before = server.get(&path(&run)).json(200);
    assert_eq!(server.cancel(&run).json(200), before);
}

#[test]
fn a_low_maximum_replaces_the_default_timeout() {
    let run = Server::start(&["--max-timeout", "3"]).submit(&inputs::easy());
    assert_eq!(run["options"]["timeout"], 3.0);
}

#[tokio::test]
async fn the_database_has_lengths_as_columns_and_guards_ended_runs() {
    let server = Server::start(&[]);
    let run = server.complete(&json!({"job": "simplify", "input": REDUNDANT}));
    let url = format!("sqlite:{}", server.data.path().join("entail.sqlite").display());
    let mut database = SqliteConnection::connect(&url).await.unwrap();

    let query =
        sqlx::query_as("SELECT before_chars, after_chars, token_sha256 FROM runs WHERE id = ?");
    let (before, after, hash): (i64, i64, Vec<u8>) =
        query.bind(id(&run)).fetch_one(&mut database).await.unwrap();
    assert_eq!(run["result"]["before"]["chars"], before);
    assert_eq!(run["result"]["after"]["chars"], after);
    assert!(after < before);
    assert_ne!(hash, run["token"].as_str().unwrap().as_bytes());

    for sql in [
        "UPDATE runs SET shared = 1",
        "UPDATE pieces SET bytes = 1",
        "UPDATE texts SET position = 9",
    ] {
        let change = sqlx::query(sql).execute(&mut database).await;
        assert!(change.unwrap_err().to_string().contains("cannot be changed"));
    }
}

#[test]
fn health_and_metrics_tell_what_happened() {
    let server = Server::start(&[]);
    assert_eq!(server.get("/healthz").text(), "ok\n");
    server.assert_still_solves();
    server.occupy();
    server.submit(&inputs::hard(1.0));
    server.get("/nowhere");
    let metrics = server.get("/metrics").text();
    for line in [
        "entail_runs_ended_total{status=\"done\"} 1",
        "entail_runs_running 1",
        "entail_runs_waiting 1",
        "entail_requests_refused_total{code=\"404\"} 1",
    ] {
        assert!(metrics.lines().any(|each| each == line), "no {line} in {metrics}");
    }
}

#[test]
fn the_schema_has_every_route_and_no_dangling_reference() {
    let reply = Server::start(&[]).get("/api/v1/openapi.json");
    let schema = reply.json(200);
    let paths: Vec<&String> = schema["paths"].as_object().unwrap().keys().collect();
    let expected = [
        "/api/v1/comparisons",
        "/api/v1/comparisons/{id}",
        "/api/v1/comparisons/{id}/caption",
        "/api/v1/imports",
        "/api/v1/llm",
        "/api/v1/qr.svg",
        "/api/v1/runs",
        "/api/v1/runs/{id}",
        "/api/v1/runs/{id}/cancel",
        "/api/v1/runs/{id}/caption",
        "/api/v1/runs/{id}/events",
        "/api/v1/runs/{id}/export.{format}",
        "/api/v1/runs/{id}/file",
        "/api/v1/status",
        "/healthz",
        "/metrics",
        "/readyz",
    ];
    assert_eq!(paths, expected);
    let text = reply.text();
    let names: Vec<_> = text
        .split("#/components/schemas/")
        .skip(1)
        .flat_map(|rest| rest.split('"').next())
        .collect();
    assert!(names.contains(&"Run"));
    for name in names {
        assert!(schema["components"]["schemas"][name].is_object(), "{name} is not defined");
    }
}
