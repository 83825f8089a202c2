use entail_api::{Options, Request};
use entail_summaries::Message;

use crate::fixtures::{LONG, with_payload, with_states};

fn request(text: &str, options: &Options) -> Request {
    let request = Message::read(text).unwrap().requests(options).remove(0);
    request.validate().unwrap();
    request
}

#[test]
fn without_a_map_the_highest_index_is_live() {
    for text in [with_payload("A", LONG), with_states("A", &[(LONG, "")])] {
        let asked = request(&text, &Options::default());
        assert_eq!((asked.input.as_str(), asked.options.keep_latest), (LONG, true));
    }
}

#[test]
fn the_map_decides_what_is_live() {
    let names = ["x@1", "x@2", "y@3", "z@1", "z@2", "w@5", "plain", "__VERIFIER_nondet_int!2@"];
    let declarations = names.map(|name| format!("(declare-fun |{name}| () Bool)")).concat();
    let formula = format!("{declarations}(assert (or |{}|))", names.join("| |"));
    let ssa = r#"{"x": "2 int", "y": "4 unsigned int", "w": "4 int", "absent": "1 int"}"#;
    let text = with_states("A", &[(&formula, ssa)]);
    let kept = request(&text, &Options::default()).options.keep.unwrap();
    assert_eq!(kept, ["x@2", "z@1", "z@2", "w@5", "plain"]);

    let all = request(&text, &Options { equivalent: true, ..Options::default() }).options;
    assert_eq!((all.keep, all.keep_latest), (None, false));
}

#[test]
fn only_postconditions_are_asked_to_be_weakened() {
    let weaken = Options { weaken: true, max_chars: Some(9), ..Options::default() };
    let insist = Options { weaken_violations: true, ..weaken.clone() };
    for (text, is_weakened) in [
        (with_payload("BLOCK_POSTCONDITION", LONG), true),
        (with_payload("ERROR_CONDITION", LONG), false),
        (with_payload("SOMETHING_NEW", LONG), false),
        (with_states("POST_CONDITION", &[(LONG, "{}")]), true),
        (with_states("VIOLATION_CONDITION", &[(LONG, "{}")]), false),
    ] {
        assert!(!request(&text, &Options::default()).options.weaken);
        assert_eq!(request(&text, &weaken).options.weaken, is_weakened, "{text}");
        assert!(request(&text, &insist).options.weaken);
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
