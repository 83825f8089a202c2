//! `entail trim`, on files and on live databases.

mod database;
mod files;
mod model;
mod postgres;
mod tables;
mod tls;

use serde_json::{Value, json};

const FORMULA_KEY: &str = "org.sosy_lab.cpachecker.cpa.predicate.PredicateCPA";

fn message_with(kind: &str, block: usize, formula: &str) -> String {
    let payload = json!({ FORMULA_KEY: formula, "note": "café" }).to_string();
    json!({ "uniqueBlockId": format!("B{block}"), "type": kind, "payload": payload }).to_string()
}

/// Its formula says `x@2 = number + 1`, at some length.
fn message(number: usize) -> String {
    let formula = format!(
        "(declare-fun x@1 () Int) (declare-fun x@2 () Int) \
         (assert (and (= x@1 {number}) (>= x@1 0) (= x@2 (+ x@1 1))))"
    );
    message_with("BLOCK_POSTCONDITION", number, &formula)
}

/// Only weakening can drop one of its bounds.
fn three_bounds(kind: &str) -> String {
    let formula = "(declare-fun a@1 () Int) (declare-fun b@1 () Int) (declare-fun c@1 () Int) \
        (assert (and true true (> a@1 1000001) (> b@1 2000002) (> c@1 3000003)))";
    message_with(kind, 0, formula)
}

fn bounds_in(message: &str) -> usize {
    ["100000", "200000", "300000"].iter().filter(|bound| message.contains(*bound)).count()
}

/// The formula, and all the rest.
fn parts(message: &str) -> (String, [Value; 2]) {
    let mut message: Value = serde_json::from_str(message).unwrap();
    let mut payload: Value =
        serde_json::from_str(message["payload"].take().as_str().unwrap()).unwrap();
    (payload[FORMULA_KEY].take().as_str().unwrap().to_string(), [message, payload])
}

#[track_caller]
fn assert_trimmed(short: &str, number: usize) {
    let (formula, rest) = parts(short);
    assert_eq!(rest, parts(&message(number)).1);
    let value = number + 1;
    let claims = [format!("(assert (= x@2 {value}))"), format!("(assert (= {value} x@2))")];
    let formula = formula.trim_end();
    assert!(claims.iter().any(|it| formula.ends_with(it)) && !formula.contains("x@1"), "{formula}");
}
