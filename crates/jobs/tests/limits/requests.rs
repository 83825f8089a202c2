//! Options, and what each job takes on.

use entail_api::{Job, Outcome, Request};
use entail_explain::{Explainer, Problem};
use entail_logic::{Pool, read_formula};
use entail_solver::Context;
use serde_json::{Value, json};

use crate::common::run;
use crate::{each, edge};

fn invalid(request: Value) -> Option<String> {
    let request: Request = serde_json::from_value(request).unwrap();
    request.validate().err().map(|failure| failure.message)
}

fn failed(request: Request) -> Option<String> {
    let Outcome::Failed { error } = run(request) else { return None };
    Some(error.message)
}

#[test]
fn options() {
    for (job, option, most) in [
        ("solve", "timeout", 86_400),
        ("verify", "threads", 32),
        ("sequences", "repeats", 20),
        ("explain", "depth", 20),
        ("verify", "depth", 5_000),
    ] {
        edge(most, option, |n| invalid(json!({"job": job, "input": "", "options": {option: n}})));
    }
    edge(5, "retries", |n| {
        invalid(
            json!({"job": "simplify", "input": "", "options": {"strategy": "llm", "retries": n}}),
        )
    });
}

#[test]
fn all_texts_count_together() {
    edge(8 << 20, "8 MiB", |n| {
        invalid(json!({"job": "implies", "input": "p", "other": " ".repeat(n - 1)}))
    });
}

#[test]
fn headers() {
    let with = |headers: Vec<Value>| {
        invalid(json!({"job": "verify", "input": "", "options": {"headers": headers}}))
    };
    let header = |name: String, bytes: usize| json!({"name": name, "text": " ".repeat(bytes)});
    edge(16, "16 headers", |n| with((0..n).map(|it| header(format!("{it}.h"), 0)).collect()));
    edge(200, "name", |n| with(vec![header("é".repeat(n), 0)]));
    edge(8 << 20, "8 MiB", |n| with(vec![header("a.h".into(), n - 3)]));
}

#[test]
fn exercises() {
    let with = |field: &str, value: Value| {
        let exercise = json!({"kind": "invariant", field: value});
        invalid(json!({"job": "exercise", "input": "", "exercise": exercise}))
    };
    edge(200, "title", |n| with("title", json!("é".repeat(n))));
    edge(10_000, "prompt", |n| with("prompt", json!("é".repeat(n))));
    edge(100_000, "answers", |n| with("answers", json!(["é".repeat(n)])));
}

#[test]
fn a_script_s_output() {
    edge(4 << 20, "prints more than 4 MiB", |n| {
        failed(Request::new(Job::Solve, format!("(echo \"{}\")", "a".repeat(n - 1))))
    });
}

#[test]
fn what_explain_takes() {
    let prepared = |text: String| {
        let mut pool = Pool::new();
        let formula = read_formula(&mut pool, &text).unwrap();
        let problem = Problem::of_formula(&pool, &formula);
        Explainer::new(&Context::new(), &mut pool, &problem).err().map(|fault| fault.message)
    };
    let over = |count, sort: &str, form: &str| {
        let declared = each(count, |i| format!("(declare-const v{i} {sort})"));
        declared + &form.replace('_', &each(count, |i| format!(" v{i}")))
    };
    edge(20_000, "20000 literals", |n| prepared(over(n, "Bool", "(assert (or _))")));
    edge(50_000, "50000 terms", |n| prepared(over(n - 3, "Int", "(assert (> (+ _) 0))")));
}

#[test]
fn what_a_language_model_is_sent() {
    edge(300_000, "not sent", |n| {
        let script = |name: &str| {
            format!("(set-logic QF_LIA)\n(declare-const {name} Int)\n(assert (> {name} 0))\n")
        };
        let room = n - script("").len();
        let bound = if room % 2 == 0 { " 0)" } else { " 10)" };
        let text = script(&"x".repeat(room / 2)).replace(" 0)", bound);
        let mut request = Request::new(Job::Simplify, text);
        request.task.set_strategy(Some("llm".into()));
        failed(request).filter(|message| message.contains("not sent"))
    });
}
