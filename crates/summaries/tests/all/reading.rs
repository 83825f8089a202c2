use entail_api::{Request, SimplifyRequest, TrimRequest};
use entail_summaries::Message;

use crate::fixtures::{LONG, with_payload, with_states};

fn task(request: &Request) -> SimplifyRequest {
    request.get().cloned().unwrap()
}

fn request(text: &str, options: &TrimRequest) -> Request {
    let request = Message::read(text).unwrap().requests(options).remove(0);
    request.validate().unwrap();
    request
}

#[test]
fn without_a_map_the_highest_index_is_live() {
    for text in [with_payload("A", LONG), with_states("A", &[(LONG, "")])] {
        let asked = request(&text, &TrimRequest::default());
        assert_eq!((asked.input.as_str(), task(&asked).keep_latest), (LONG, true));
    }
}

#[test]
fn the_map_decides_what_is_live() {
    let names = ["x@1", "x@2", "y@3", "z@1", "z@2", "w@5", "plain", "__VERIFIER_nondet_int!2@"];
    let declarations = names.map(|name| format!("(declare-fun |{name}| () Bool)")).concat();
    let formula = format!("{declarations}(assert (or |{}|))", names.join("| |"));
    let ssa = r#"{"x": "2 int", "y": "4 unsigned int", "w": "4 int", "absent": "1 int"}"#;
    let text = with_states("A", &[(&formula, ssa)]);
    let kept = task(&request(&text, &TrimRequest::default())).keep.unwrap();
    assert_eq!(kept, ["x@2", "z@1", "z@2", "w@5", "plain"]);

    let all = task(&request(&text, &TrimRequest { equivalent: true, ..TrimRequest::default() }));
    assert_eq!((all.keep, all.keep_latest), (None, false));
}

#[test]
fn only_postconditions_are_asked_to_be_weakened() {
    let weaken = TrimRequest { weaken: true, max_chars: Some(9), ..TrimRequest::default() };
    let insist = TrimRequest { weaken_violations: true, ..weaken.clone() };
    for (text, is_weakened) in [
        (with_payload("BLOCK_POSTCONDITION", LONG), true),
        (with_payload("ERROR_CONDITION", LONG), false),
        (with_payload("SOMETHING_NEW", LONG), false),
        (with_states("POST_CONDITION", &[(LONG, "{}")]), true),
        (with_states("VIOLATION_CONDITION", &[(LONG, "{}")]), false),
    ] {
        assert!(!task(&request(&text, &TrimRequest::default())).weaken);
        assert_eq!(task(&request(&text, &weaken)).weaken, is_weakened, "{text}");
        assert!(task(&request(&text, &insist)).weaken);
    }
}

#[test]
fn some_messages_have_no_formula() {
    for text in [
        &with_states("RESULT", &[]),
        &with_payload("A", " "),
        r#"{"uniqueBlockId": "B", "payload": null}"#,
        r#"{"payload": "{\"result\": \"TRUE\"}"}"#,
    ] {
        assert_eq!(Message::read(text).unwrap().formula_count(), 0, "{text}");
    }
}

#[test]
fn faults_inside_strings_have_their_place() {
    let error = Message::read("{\n\"payload\": \"{\\\"\\u00e9\\\" 1}\"}").unwrap_err();
    assert_eq!((error.line, error.column), (Some(2), Some(25)));
    assert_eq!(error.message, "not a summary message: in its payload, expected `:`");

    let text = with_states("A", &[(LONG, r#"{"x": "int"}"#)]);
    let error = Message::read(&text).unwrap_err();
    assert!(error.message.ends_with("`.ssa` gives no index for `x`"));
    assert!(text[error.column.unwrap() - 1..].starts_with(r#"{\"x\""#));
}
