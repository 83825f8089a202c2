//! The strategy `llm` against a service on loopback: settings, budget, cancelling and the key.

pub mod certificates;
mod replies;
pub mod service;

use std::fs;
use std::process::Stdio;

use serde_json::{Value, json};
use service::{KEY, Response, Service, answering, openai, reasoning_model};

use crate::inputs;
use crate::processes::{eventually, worker_of};
use crate::server::{Server, assert_error, entail};

const FORMULA: &str = "x >= 3 || x >= 5";

/// All that `simplify --strategy llm` prints, in a folder with the formula in `a.txt`.
fn command_line(environment: &[(&str, &str)], words: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.txt"), FORMULA).unwrap();
    fs::write(folder.path().join("key"), "\u{feff}key-from-a-file\r\n").unwrap();
    let mut command = entail();
    command.args(["simplify", "--strategy", "llm"]).args(words.split_whitespace());
    let ended = command.envs(environment.iter().copied()).current_dir(&folder).output().unwrap();
    String::from_utf8([ended.stdout, ended.stderr].concat()).unwrap()
}

fn result(environment: &[(&str, &str)], flags: &str) -> Value {
    let time = if flags.contains("--timeout") { "" } else { "--timeout 60" };
    let text = command_line(environment, &format!("a.txt --json {time} {flags}"));
    serde_json::from_str(&text).expect(&text)
}

#[track_caller]
fn kinds(result: &Value) -> Vec<&str> {
    let attempts = result["attempts"].as_array().unwrap_or_else(|| panic!("{result}"));
    attempts.iter().map(|attempt| attempt["kind"].as_str().unwrap()).collect()
}

fn request() -> Value {
    json!({ "job": "simplify", "input": FORMULA, "options": { "strategy": "llm", "timeout": 60 } })
}

#[test]
fn without_a_model_the_error_says_how_to_set_one() {
    let server = Server::start(&[]);
    assert_eq!(server.get("/api/v1/llm").json(200), json!({ "model": null }));
    for refusal in [server.post(&request()).json(400), result(&[], "")] {
        assert_error(&refusal, "input", "none is set");
        assert!(refusal["error"]["hint"].as_str().unwrap().contains("ENTAIL_LLM_PROVIDER"));
    }
}

#[test]
fn settings_are_checked_and_a_key_can_be_in_a_file() {
    let service = Service::start(&[openai("(>= x 3)")]);
    let environment = service.environment("openai");
    let mistakes = [
        (&environment[..2], "", "both --llm-provider and --llm-model"),
        (&environment[..1], "--llm-model tiny-1", "needs --llm-endpoint"),
        (&environment, &format!("--llm-endpoint {}/?key=1", service.url), "without `@`"),
        (&environment, "--llm-key-file missing", "cannot read the key's file"),
        (&environment, "--llm-provider gemini --llm-model ../x", "not the name"),
    ];
    for (environment, flags, words) in mistakes {
        assert_error(&result(environment, flags), "input", words);
    }
    assert!(!command_line(&environment, "--help").contains(KEY));

    let flags =
        format!("--llm-key-file key --llm-reply-tokens 50 --llm-endpoint {}/api/", service.url);
    assert_eq!(kinds(&result(&environment, &flags)), ["accepted"]);
    let [sent] = &service.received()[..] else { panic!("one request") };
    assert!(sent.head.starts_with("POST /api/chat/completions "), "{}", sent.head);
    assert!(sent.head.contains("Bearer key-from-a-file\r\n"), "{}", sent.head);
    assert_eq!((&sent.body["model"], &sent.body["max_tokens"]), (&json!("tiny-1"), &json!(50)));
}

#[test]
fn a_command_has_one_budget_for_all_its_files() {
    // A question is booked at under 400 tokens, and then counted at 709.
    for budget in ["--llm-daily-requests 2", "--llm-daily-tokens 1400"] {
        let service = Service::start(&[openai("(>= x 3)")]);
        let words = format!("a.txt a.txt a.txt --json {budget}");
        let text = command_line(&service.environment("openai"), &words);
        let results = text.lines().map(|line| serde_json::from_str(line).unwrap());
        let kinds: Vec<String> = results.map(|result| kinds(&result).concat()).collect();
        assert_eq!(kinds, ["accepted", "accepted", "budget_spent"]);
        assert_eq!(service.received().len(), 2);
    }
}

#[test]
fn a_reply_that_may_have_been_written_is_charged_and_a_refusal_is_not() {
    for (first, expected) in [
        (Response::Silence, ["timeout", "budget_spent"]),
        (answering(504, json!({})), ["timeout", "budget_spent"]),
        (Response::HangUp, ["unavailable", "budget_spent"]),
        (answering(503, json!({})), ["unavailable", "accepted"]),
    ] {
        let service = Service::start(&[first, openai("(>= x 3)")]);
        let flags = "--llm-timeout 2 --llm-daily-tokens 2000";
        assert_eq!(kinds(&result(&service.environment("openai"), flags)), expected);
    }
}

#[test]
fn a_reasoning_model_gets_the_limit_under_the_name_that_it_takes() {
    let service = Service::start(&[Response::Chosen(reasoning_model)]);
    let words = "a.txt a.txt --json --timeout 60 --llm-reply-tokens 50";
    for line in command_line(&service.environment("openai"), words).lines() {
        assert_eq!(kinds(&serde_json::from_str(line).unwrap()), ["accepted"]);
    }
    let limit = |sent: &service::Received| sent.body["max_completion_tokens"].as_u64();
    assert_eq!(
        service.received().iter().map(limit).collect::<Vec<_>>(),
        [None, Some(50), Some(50)]
    );
}

#[test]
fn the_servers_budget_outlasts_a_restart() {
    for budget in [("ENTAIL_LLM_DAILY_REQUESTS", "2"), ("ENTAIL_LLM_DAILY_TOKENS", "1400")] {
        let service = Service::start(&[openai("(>= x 3)")]);
        let mut server =
            Server::with_environment(&[&service.environment("openai")[..], &[budget]].concat());
        for expected in ["accepted", "accepted", "budget_spent"] {
            assert_eq!(kinds(&server.complete(&request())["result"]), [expected]);
            server.kill();
            server.start_again();
        }
        assert_eq!(service.received().len(), 2);
    }
}

#[test]
fn a_run_that_waits_for_the_model_can_be_cancelled() {
    let service = Service::start(&[Response::Silence]);
    let server = Server::with_environment(&service.environment("openai"));
    let run = server.submit(&request());
    eventually(|| service.received().pop());
    assert_eq!(server.cancel(&run).json(200)["status"], "cancelled");
    server.assert_still_solves();
}

#[test]
fn attempts_are_counted_and_the_key_is_kept_from_all_that_is_shown_or_stored() {
    let echo = json!({ "error": { "message": format!("busy, {KEY}") } });
    let fenced = format!("For {KEY}:\n```\n(>= x 3)\n```");
    let service = Service::start(&[answering(503, echo), openai(&fenced)]);
    let server = Server::with_environment(&service.environment("openai"));
    assert_eq!(server.get("/api/v1/llm").json(200), json!({ "model": "tiny-1" }));
    let run = server.complete(&request());
    assert_eq!(kinds(&run["result"]), ["unavailable", "accepted"]);

    let metrics = server.get("/metrics").text();
    let counts = [
        r#"attempts_total{outcome="accepted"} 1"#,
        r#"attempts_total{outcome="unavailable"} 1"#,
        r#"attempts_total{outcome="timeout"} 0"#,
        r#"tokens_total{direction="input"} 700"#,
        "fenced_total 1",
        "seconds_count 2",
    ];
    for count in counts {
        assert!(metrics.contains(&format!("entail_llm_{count}\n")), "{count} in {metrics}");
    }

    // The server's log is among these files.
    let files = fs::read_dir(&server.data).unwrap().map(|file| fs::read(file.unwrap().path()));
    let files: Vec<_> = files.map(Result::unwrap).collect();
    let pieces = crate::database::query(server.data.path(), "SELECT hex(zstd) FROM pieces");
    let pieces = pieces.iter().map(|it| zstd::decode_all(&*hex::decode(it).unwrap()).unwrap());
    let stored: String =
        pieces.chain(files).map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).collect();
    assert!(stored.contains("busy, [key]") && stored.contains("INFO ended"));
    // The worker that is found first may be the run's own, which is about to end.
    let environment = eventually(|| environment_of(server.worker()));
    for text in [stored, metrics, run.to_string(), environment] {
        assert!(!text.contains(KEY));
    }
}

#[test]
fn no_worker_of_the_command_line_inherits_the_key() {
    let service = Service::start(&[Response::Silence]);
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.txt"), FORMULA).unwrap();
    fs::write(folder.path().join("b.smt2"), inputs::hard(60.0)["input"].as_str().unwrap()).unwrap();
    for words in ["simplify a.txt --strategy llm --timeout 60", "solve b.smt2 --timeout 60"] {
        let mut command = entail();
        command.args(words.split(' ')).envs(service.environment("openai")).current_dir(&folder);
        let mut parent = command.stdout(Stdio::null()).spawn().unwrap();
        let environments = [parent.id(), worker_of(parent.id())].map(environment_of);
        parent.kill().unwrap();
        parent.wait().unwrap();
        assert_eq!(environments.map(|text| text.unwrap().contains(KEY)), [true, false]);
    }
}

fn environment_of(process: u32) -> Option<String> {
    fs::read_to_string(format!("/proc/{process}/environ")).ok()
}
