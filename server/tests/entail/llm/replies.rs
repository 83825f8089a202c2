//! Each documented response of both providers, through the command line.

use serde_json::{Value, json};

use super::certificates::Certificates;
use super::service::{
    KEY, Response, Service, answering, gemini, gemini_candidate, limited, openai, openai_choice,
    wrapped_wrong_key,
};
use super::{command_line, kinds, result};

#[track_caller]
fn check(provider: &str, response: Response, kind: &str, words: &str) {
    let service = Service::start(&[response]);
    let result = result(&service.environment(provider), "--retries 0");
    assert_eq!(kinds(&result), [kind], "{result}");
    assert!(result["attempts"][0]["reason"].as_str().unwrap().contains(words), "{result}");
    assert_eq!(result["infix"], "x >= 3 || x >= 5");
    assert_eq!(service.received().len(), 1);
    assert!(!result.to_string().contains(&KEY[..12]), "{result}");
}

fn google_error(code: u16, status: &str, message: &str, details: Value) -> Response {
    let error = json!({ "code": code, "message": message, "status": status, "details": details });
    answering(code, json!({ "error": error }))
}

fn google_quota(id: &str, delay: &str) -> Response {
    let details = json!([
        { "@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{ "quotaId": id }] },
        { "@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay },
    ]);
    google_error(429, "RESOURCE_EXHAUSTED", "You exceeded your current quota", details)
}

/// As Gemini's OpenAI-compatible endpoint gives an error.
fn wrapped(error: Response) -> Response {
    let Response::Http(status, headers, body) = error else { unreachable!() };
    Response::Http(status, headers, format!("[{body}]"))
}

fn error(status: u16, message: &str, code: Value) -> Response {
    answering(status, json!({ "error": { "message": message, "type": "api_error", "code": code } }))
}

#[test]
fn a_rejection_goes_back_in_each_format() {
    let (wrong, right) = ("(assert (>= x 5))", "```smt2\n(assert (>= x 3))\n```");
    let providers = [
        ("openai", [openai(wrong), openai(right)], "/v1/chat/completions", "authorization: Bearer"),
        (
            "gemini",
            [gemini(wrong), gemini(right)],
            "/v1beta/models/tiny-1:generateContent",
            "x-goog-api-key:",
        ),
    ];
    for (provider, responses, path, header) in providers {
        let service = Service::start(&responses);
        let result = result(&service.environment(provider), "");
        assert_eq!(kinds(&result), ["not_implied", "accepted"]);
        assert_eq!(
            (&result["infix"], &result["guarantee"]),
            (&json!("x >= 3"), &json!("equivalent"))
        );
        assert_eq!(result["attempts"][1]["tokens"], json!({ "input": 700, "output": 9 }));

        let retry = &service.received()[1];
        assert!(retry.head.starts_with(&format!("POST {path} ")), "{}", retry.head);
        assert!(retry.head.contains(&format!("{header} {KEY}\r\n")), "{}", retry.head);
        let (turn, expected) = match provider {
            "openai" => {
                (&retry.body["messages"][1], json!({ "role": "assistant", "content": wrong }))
            }
            _ => (
                &retry.body["contents"][1],
                json!({ "role": "model", "parts": [{ "text": wrong }] }),
            ),
        };
        assert_eq!(*turn, expected);
        let value = result["attempts"][0]["countermodel"]["x"].as_str().unwrap();
        assert!(retry.body.to_string().contains(&format!("x = {value}")), "{}", retry.body);
    }
}

#[test]
fn each_failure_of_gemini_has_its_kind() {
    let check = |response, kind, words| check("gemini", response, kind, words);
    check(
        answering(200, json!({ "promptFeedback": { "blockReason": "SAFETY" } })),
        "empty",
        "SAFETY",
    );
    check(gemini_candidate(json!({ "role": "model" }), "MAX_TOKENS"), "empty", "out of tokens");
    check(gemini_candidate(json!({ "role": "model" }), "STOP"), "empty", "without a word");
    let whole_so_far = || json!({ "role": "model", "parts": [{ "text": "(>= x 3)" }] });
    check(gemini_candidate(whole_so_far(), "MAX_TOKENS"), "cut_off", "out of tokens");
    check(gemini_candidate(whole_so_far(), "SAFETY"), "cut_off", "SAFETY");
    let details = json!([{ "reason": "API_KEY_INVALID" }]);
    check(
        google_error(400, "INVALID_ARGUMENT", "expired", details),
        "service_error",
        "operator's key",
    );
    check(gemini_candidate(Value::Null, "RECITATION"), "empty", "RECITATION");
    check(google_quota("GenerateRequestsPerMinutePerProjectPerModel", "7s"), "rate_limited", "429");
    check(google_quota("GenerateRequestsPerDayPerProjectPerModel", "7s"), "quota_gone", "429");
    check(google_error(503, "UNAVAILABLE", "overloaded", json!([])), "unavailable", "overloaded");
    check(google_error(504, "DEADLINE_EXCEEDED", "late", json!([])), "timeout", "504");
    let echo = format!("API key {KEY} is not valid");
    check(google_error(400, "INVALID_ARGUMENT", &echo, json!([])), "service_error", "key [key] is");
    check(openai("(>= x 3)"), "service_error", "format");
    check(gemini("No smaller formula found"), "no_smaller_formula", "nothing shorter");
}

#[test]
fn each_failure_of_an_openai_server_has_its_kind() {
    let check = |response, kind, words| check("openai", response, kind, words);
    check(answering(200, json!({ "choices": [] })), "empty", "no candidate");
    check(openai_choice(Value::Null, "length"), "empty", "out of tokens");
    check(openai_choice("(>= x 3)".into(), "length"), "cut_off", "out of tokens");
    check(openai_choice("(>= x 3)".into(), "content_filter"), "cut_off", "content_filter");
    check(wrapped_wrong_key(), "service_error", "operator's key");
    check(wrapped(google_quota("RequestsPerDay", "7s")), "quota_gone", "429");
    check(wrapped(error(503, "overloaded", json!(503))), "unavailable", "overloaded");
    check(error(200, "slow down", json!(429)), "rate_limited", "429");
    check(openai(" \n"), "empty", "without a word");
    check(error(429, "slow down", json!("rate_limit_exceeded")), "rate_limited", "429");
    check(error(429, "pay up", json!("insufficient_quota")), "quota_gone", "429");
    check(error(503, "server busy", Value::Null), "unavailable", "server busy");
    check(error(400, "exceeds the context size", json!(400)), "service_error", "context size");
    check(error(401, &format!("wrong key: {KEY}"), Value::Null), "service_error", "operator's key");
    check(error(400, &format!("got {}***", &KEY[..14]), Value::Null), "service_error", "got [key]");
    check(openai(&format!("I was sent {KEY}.")), "syntax", "no formula");
    check(Response::Http(502, String::new(), "<h1>Bad gateway</h1>".into()), "unavailable", "502");
    check(openai(&"x".repeat(1 << 20)), "service_error", "larger than 1 MiB");
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = Service::start(&[openai("(>= x 3)")]);
    for status in [302, 307] {
        let location = format!("location: {}/v1/chat/completions\r\n", elsewhere.url);
        check(
            "openai",
            Response::Http(status, location, String::new()),
            "service_error",
            "redirect",
        );
    }
    assert!(elsewhere.received().is_empty());
}

#[test]
fn only_a_failure_that_may_pass_is_retried_and_only_after_the_delay() {
    let limited = |after| limited(429, after);
    let cases = [
        (limited("0"), &["rate_limited", "accepted"][..]),
        (error(503, "busy", Value::Null), &["unavailable", "accepted"]),
        (openai(""), &["empty", "accepted"]),
        (limited("600"), &["rate_limited"]),
        (limited("Thu, 01 Jan 2201 00:00:00 GMT"), &["rate_limited"]),
        (google_quota("RequestsPerMinute", "600.5s"), &["rate_limited"]),
        (wrapped(google_quota("RequestsPerMinute", "600s")), &["rate_limited"]),
        (error(429, "pay up", json!("insufficient_quota")), &["quota_gone"]),
        (openai("no smaller formula"), &["no_smaller_formula"]),
    ];
    for (first, expected) in cases {
        let service = Service::start(&[first, openai("(>= x 3)")]);
        assert_eq!(kinds(&result(&service.environment("openai"), "")), expected);
    }
}

#[test]
fn silence_ends_at_either_time_limit() {
    let service = Service::start(&[Response::Silence]);
    for flags in ["--llm-timeout 1 --retries 0", "--timeout 2"] {
        assert_eq!(kinds(&result(&service.environment("openai"), flags)), ["timeout"]);
    }
}

#[test]
fn https_trusts_the_systems_roots_and_no_others() {
    let certificates = Certificates::new();
    let service = Service::with_tls(&[openai("(>= x 3)")], &certificates);
    let ask = |roots, flags: &str| {
        let roots = certificates.path(roots);
        result(&[&service.environment("openai")[..], &[("SSL_CERT_FILE", &roots)]].concat(), flags)
    };
    let other_name = format!("--llm-endpoint {}", service.url.replace("127.0.0.1", "localhost"));
    for refused in [ask("stranger.pem", ""), ask("ca.pem", &other_name)] {
        assert_eq!(kinds(&refused), ["unavailable"]);
        assert!(refused["attempts"][0]["reason"].as_str().unwrap().contains("certificate"));
    }
    assert!(ask("missing.pem", "")["error"]["hint"].as_str().unwrap().contains("ca-certificates"));
    assert!(service.received().is_empty());
    assert_eq!(kinds(&ask("ca.pem", "")), ["accepted"]);
}

#[test]
fn people_see_each_attempt_without_its_control_characters() {
    let service = Service::start(&[openai("\u{1b}[2J(= x 9)"), openai("(>= x 3)")]);
    let text = command_line(&service.environment("openai"), "a.txt");
    for words in ["1. Not implied after", "   x = ", "[2J(= x 9)", "2. Accepted after"] {
        assert!(text.contains(words), "{text}");
    }
    assert!(!text.contains('\u{1b}'));
}
