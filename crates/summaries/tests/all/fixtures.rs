//! Messages in both formats, and outcomes of `simplify`.

use entail_api::{Answer, Guarantee, Outcome, Report, TrimRequest};
use entail_summaries::{Message, Trimmed};
use serde_json::json;

pub const PAYLOAD_KEY: &str = "org.sosy_lab.cpachecker.cpa.predicate.PredicateCPA";
pub const STATE: &str = "org.sosy_lab.cpachecker.cpa.predicate.PredicateAbstractState";

pub const LONG: &str = "(declare-fun |main::x@1| () Int)\n(declare-fun |main::x@2| () Int)\n\
    (assert (and (> |main::x@1| 0) (= |main::x@2| (+ |main::x@1| 1))))";
/// As `simplify` prints it, and as it goes into a message.
pub const ANSWERED: &str =
    "(set-logic QF_LIA)\n(declare-const |main::x@2| Int)\n(assert (> |main::x@2| 1))\n";
pub const SHORT: &str = "(declare-fun |main::x@2| () Int)\n(assert (> |main::x@2| 1))";

pub fn with_payload(kind: &str, formula: &str) -> String {
    let payload = json!({ "origin": "N1->N2 é", PAYLOAD_KEY: formula }).to_string();
    json!({ "uniqueBlockId": "B1", "type": kind, "payload": payload }).to_string()
}

/// Each state is a formula and its `.ssa`.
pub fn with_states(kind: &str, states: &[(&str, &str)]) -> String {
    let mut content = serde_json::Map::new();
    for (number, (formula, ssa)) in states.iter().enumerate() {
        content.insert(format!("state{number}.{STATE}.state"), json!(formula));
        content.insert(format!("state{number}.{STATE}.ssa"), json!(ssa));
    }
    json!({ "header": { "senderId": "L1", "messageType": kind }, "content": content }).to_string()
}

pub fn answered(output: &str, guarantee: Guarantee) -> Outcome {
    let length = json!({ "chars": 0, "nodes": 0 });
    let answer = json!({
        "output": output, "guarantee": guarantee, "kept": [], "before": length, "after": length,
        "certificate": "proof", "infix": "", "remaining": [], "passes": [], "removed": [],
    });
    let answer = Answer::Simplify(serde_json::from_value(answer).unwrap());
    Report::new(answer, 1.0, 1).into()
}

/// Every formula gets this outcome.
pub fn trimmed(text: &str, options: &TrimRequest, outcome: Outcome) -> Trimmed {
    Message::read(text).unwrap().finish(options, std::iter::repeat((outcome, 30.0)))
}
