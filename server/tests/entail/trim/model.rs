//! Files under the strategy `llm`, against a service on loopback.

use std::fs;
use std::time::Duration;

use serde_json::{Value, json};

use super::tables::{POST, Tables};
use super::{assert_trimmed, bounds_in, message, three_bounds};
use crate::llm::service::{Response, Service, answering, limited, openai, wrapped_wrong_key};
use crate::server::entail;

/// The exit status, the result object, and the warnings.
fn run(service: &Service, messages: &str, flags: &str) -> (i32, Value, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.json"), messages).unwrap();
    let mut command = entail();
    command.args(format!("trim --json --strategy llm --timeout 60 {flags}").split(' '));
    let ended = command.envs(service.environment("openai")).current_dir(&folder).output().unwrap();
    let result = serde_json::from_slice(&ended.stdout).unwrap();
    (ended.status.code().unwrap(), result, String::from_utf8(ended.stderr).unwrap())
}

fn trim(message: &str, responses: &[Response], flags: &str) -> (Value, String) {
    let (_, result, warnings) =
        run(&Service::start(responses), message, &format!("in.json {flags}"));
    (result, warnings)
}

/// Trims message 3 so many times, from a file and from a database.
fn on_both(count: usize, responses: &[Response], check: impl Fn(&Service, i32, Value)) {
    let tables = Tables::sqlite().created();
    tables.insert(POST, (0..count).map(|time| (time, message(3))));
    for source in ["in.json".into(), format!("--database {} --once", tables.url)] {
        let (service, flags) =
            (Service::start(responses), format!("{source} --parallelism 1 --retries 0"));
        let (status, result, _) = run(&service, &message(3).repeat(count), &flags);
        check(&service, status, result);
    }
}

fn kinds(result: &Value) -> Vec<&str> {
    let attempts = result["messages"][0]["formulas"][0]["attempts"].as_array().unwrap();
    attempts.iter().map(|attempt| attempt["kind"].as_str().unwrap()).collect()
}

#[test]
fn a_message_waits_out_too_many_requests() {
    let refusal = answering(429, json!({ "error": { "message": "slow down" } }));
    let responses = [refusal.clone(), refusal, openai("(= x@2 4)")];
    let (result, warnings) = trim(&message(3), &responses, "--retries 0");
    assert_eq!(kinds(&result), ["rate_limited", "rate_limited", "accepted"]);
    assert_trimmed(result["output"].as_str().unwrap(), 3);
    assert!(warnings.contains("in 250") && warnings.contains("in 500"), "{warnings}");
}

#[test]
fn a_weaker_proposal_is_sent_back_unless_the_user_insists() {
    let exact = "(and (> a@1 1000001) (> b@1 2000002) (> c@1 3000003))";
    let responses = [openai("(> a@1 1000001)"), openai(exact)];
    for (flags, first, bounds) in [
        ("--weaken", "too_weak", 3),
        ("--equivalent", "too_weak", 3),
        ("--weaken --weaken-violations", "accepted", 1),
    ] {
        let (result, _) = trim(&three_bounds("ERROR_CONDITION"), &responses, flags);
        assert_eq!(kinds(&result)[0], first, "{flags}");
        assert_eq!(bounds_in(result["output"].as_str().unwrap()), bounds, "{flags}");
    }
}

#[test]
fn a_wrong_setting_ends_the_command_at_the_first_refusal() {
    let refusals = [
        (answering(401, json!({})), "key"),
        (wrapped_wrong_key(), "key"),
        (answering(404, json!({})), "404"),
    ];
    for (refusal, words) in refusals {
        on_both(5, &[refusal], |service, status, result| {
            assert_eq!((status, service.received().len()), (2, 1), "{result}");
            assert!(result["error"]["message"].as_str().unwrap().contains(words), "{result}");
        });
    }
}

#[test]
fn nothing_is_sent_before_the_delay_that_the_service_names() {
    on_both(2, &[limited(503, "1"), openai("(= x@2 4)")], |service, status, _| {
        let sent = service.received();
        assert!(status == 0 && sent[1].at - sent[0].at >= Duration::from_secs(1));
    });
    on_both(2, &[limited(429, "86400")], |service, status, _| {
        assert_eq!((status, service.received().len()), (3, 1));
    });
}

#[test]
fn a_model_that_never_replies_is_no_success() {
    on_both(2, &[answering(400, json!({}))], |service, status, _| {
        assert_eq!((status, service.received().len()), (3, 2));
    });
}

#[test]
fn what_was_trimmed_before_the_model_gave_out_is_kept() {
    let no_quota = answering(429, json!({ "error": { "code": "insufficient_quota" } }));
    for refusal in [no_quota, answering(401, json!({}))] {
        let service = Service::start(&[openai("(= x@2 4)"), refusal]);
        let (status, result, warnings) =
            run(&service, &message(3).repeat(4), "in.json --parallelism 1");
        assert_eq!((status, service.received().len(), warnings.lines().count()), (3, 2, 1));
        let output = result["output"].as_str().unwrap();
        assert_trimmed(output.strip_suffix(&message(3).repeat(3)).unwrap(), 3);
    }
}

#[test]
fn a_budget_that_runs_out_halfway_is_reported() {
    let service = Service::start(&[openai("(= x@2 4)")]);
    let flags = "in.json --parallelism 1 --llm-daily-requests 1";
    let (status, result, warnings) = run(&service, &message(3).repeat(3), flags);
    assert_eq!((status, service.received().len()), (3, 1), "{result}");
    assert!(warnings.contains("too small for 2 of the questions"), "{warnings}");
}
