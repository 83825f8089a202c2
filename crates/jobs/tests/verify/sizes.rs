//! A result grows with what it has to say, and what it leaves out can still be checked.

use entail_api::Report;
use entail_present::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::common::check_forgeries;
use crate::common::verifying;

fn bytes(report: &Report) -> usize {
    json!(report).to_string().len()
}

fn repeated(count: usize, text: &str) -> String {
    (0..count).map(|index| text.replace('#', &index.to_string())).collect()
}

#[test]
fn inputs_that_do_not_matter_are_left_out() {
    let program = "node m(a: int^500) returns (ok: bool; b: int^500); var c: int;
        let b = a; c = 0 -> pre c + 1; ok = c < 20; tel";
    for engine in ["bmc", "invariants"] {
        let request = request(program, engine);
        let report = report(request.clone());
        assert!(bytes(&report) < 2_500, "{}", bytes(&report));
        assert!(report.text().contains("abridged"));
        let result = json!(report);
        assert_eq!(result["trace"][20], json!({"values": {"ok": "false", "c": "20"}}));
        assert_eq!(result["properties"][0]["trace"], result["trace"]);
        check_forgeries(&request, &result, &[("/properties/0/abridged", json!(false), "compute")]);
    }
}

#[test]
fn an_input_that_an_assumption_needs_is_listed_where_it_changes() {
    let program = format!(
        "node m(a: int^300; s: subrange [3, 9] of int; go: bool) returns (c: int);
         let c = 0 -> pre c + (if go then 1 else 0); {} check c < 20; tel",
        repeated(100, "assert a[#] = (7 -> 8);")
    );
    let request = request(&program, "bmc");
    let result = json!(report(request.clone()));
    let input = |step: usize| result["trace"][step]["values"]["a[99]"].as_str();
    assert_eq!([0, 1, 2, 20].map(input), [Some("7"), Some("8"), None, None]);
    assert_eq!(result["trace"][20]["values"], json!({"go": "true", "c": "20"}));
    assert!(result.to_string().len() < 3 * program.len() + 3_000);

    // Both copies of the trace are forged alike.
    let forged = |step: usize, name: &str, value: &str| {
        let mut forged = result.clone();
        forged["trace"][step]["values"][name] = value.into();
        forged["properties"][0]["trace"] = forged["trace"].clone();
        crate::common::examined(&request, &forged).1
    };
    check_forgeries(&request, &result, &[]);
    assert!(forged(9, "a[5]", "7").contains("breaks an assumption"));
    assert!(forged(9, "go", "false").contains("does not fail"));
    assert!(forged(9, "c", "3").contains("does not compute"));
    assert!(forged(9, "unheard", "3").contains("does not compute"));
}

#[test]
fn an_abridged_trace_keeps_the_choices_that_matter() {
    let program = "node m(a: int^1500) returns (b: int^1500; c: int);
        let b = pre a; c = pre c + 1; check (true -> pre (true -> pre c <> 41)); tel";
    let request = request(program, "bmc");
    let result = json!(report(request.clone()));
    assert_eq!(result["trace"][0]["choices"], json!({"pre c #2": "40"}));
    check_forgeries(&request, &result, &[]);
}

#[test]
fn an_abridged_trace_gives_a_division_by_zero_one_value() {
    let program = "node m(a: int^600; x: int) returns (ok: bool); var c: int;
        let c = 0 -> pre c + 1; assert c = 10 or x <> 0 or 7 div x = 0;
        ok = if c = 10 then 7 div (c - 10) <> 99 else true; tel";
    let request = request(program, "bmc");
    let result = json!(report(request.clone()));
    let steps = result["trace"].as_array().unwrap();
    let quotients = steps.iter().filter_map(|step| step["choices"]["7 div 0"].as_str());
    assert_eq!(quotients.collect::<Vec<_>>(), ["99"]);
    check_forgeries(&request, &result, &[]);
}

#[test]
fn many_failures_take_room_in_proportion() {
    let program = format!(
        "node m({} z: int) returns (c: int); var {} let c = z; {} tel",
        repeated(40, "i#: bool; "),
        repeated(40, "s#: int; "),
        repeated(40, "s# = 0 -> pre s# + (if i# then 1 else 0); check s# < 5;\n"),
    );
    let report = report(request(&program, "bmc"));
    assert!(bytes(&report) < 8 * program.len(), "{}", bytes(&report));
    let Answer::Verify(answer) = report.answer else { panic!() };
    for (index, property) in answer.unpacked().unwrap().properties.into_iter().enumerate() {
        let (trace, sum) = (property.trace.unwrap(), format!("s{index}"));
        assert_eq!(stream(&trace, &sum), ["0", "1", "2", "3", "4", "5"]);
    }
}

#[test]
fn traces_that_begin_alike_share_their_steps() {
    let checks = repeated(60, "check c < # + 10;\n");
    let program = format!("node m() returns (c: int); let c = 0 -> pre c + 1; {checks} tel");
    let request = request(&program, "bmc");
    let report = report(request.clone());
    assert!(bytes(&report) < 60 * 250, "{}", bytes(&report));
    assert_eq!(
        report.text().matches("  step").count(),
        (11..71_usize).map(|n| n.div_ceil(12)).sum::<usize>()
    );
    let Answer::Verify(answer) = &report.answer else { panic!() };
    assert_eq!(answer.properties[30].summary(), "false at step 40");

    let result = json!(report);
    assert_eq!(result["properties"][30]["parts"], json!({"trace": [[0, 41]]}));
    let end = "/properties/30/parts/trace/0/1";
    check_forgeries(
        &request,
        &result,
        &[
            (end, json!(40), "does not fail"),
            (end, json!(u64::MAX), "do not fit together"),
            ("/common", Value::Null, "do not fit together"),
            ("/common/steps/5/values/c", json!("3"), "does not compute"),
            ("/trace/5/values/c", json!("3"), "does not compute"),
            ("/properties/0/parts/trace/0/1", json!(12), "not that of the properties"),
        ],
    );
    let mut swollen = result.clone();
    swollen["properties"][30]["parts"]["trace"] = json!(vec![[0, 70]; 100_000]);
    assert!(crate::common::examined(&request, &swollen).1.contains("too large"));
}

#[test]
fn a_counterexample_to_induction_keeps_to_the_streams_that_matter() {
    let program =
        "node m(a: int^5000) returns (c: int); let c = 0 -> pre c + 2; check c <> -7; tel";
    let mut request = request(program, "k-induction");
    (verifying(&mut request).record, request.timeout) = (true, Some(3.0));
    let result = json!(report(request));
    let steps = result["properties"][0]["counterexample_to_induction"].as_array().unwrap();
    assert_eq!(steps.last().unwrap()["values"], json!({"c": "-7"}));
    assert!(result["recording"].is_object() && !result.to_string().contains("a[4999]"));
}
