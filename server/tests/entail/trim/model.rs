//! Files under the strategy `llm`, against a service on loopback.

use std::fs;

use serde_json::{Value, json};

use super::{assert_trimmed, bounds_in, message, three_bounds};
use crate::llm::service::{Response, Service, answering, openai};
use crate::server::entail;

/// The result object, and the warnings.
fn trim(message: &str, responses: &[Response], flags: &str) -> (Value, String) {
    let (service, folder) = (Service::start(responses), tempfile::tempdir().unwrap());
    fs::write(folder.path().join("in.json"), message).unwrap();
    let mut command = entail();
    command.args(format!("trim in.json --json --strategy llm --timeout 60 {flags}").split(' '));
    let ended = command.envs(service.environment("openai")).current_dir(&folder).output().unwrap();
    (serde_json::from_slice(&ended.stdout).unwrap(), String::from_utf8(ended.stderr).unwrap())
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
