//! Failures repeat neither the program nor each other, and are whole again when they are read.

use entail_present::prelude::*;
use std::fs;
use std::process::Command;

use serde_json::json;

use super::*;
use crate::common::check_forgeries;

/// So many assertions that fail, after the statements of `start`.
fn failing(count: usize, start: &str) -> String {
    let assertions: String = (100..100 + count).map(|it| format!("assert(x != {it});\n")).collect();
    format!("int main() {{\n{start}\nint x = __VERIFIER_nondet_int();\n{assertions}}}")
}

#[test]
fn twenty_failures_hold_the_source_once_and_each_harness_still_fails() {
    let comment: String = (0..4_000).map(|line| format!("// Zeile Nummer {line} → é\n")).collect();
    let program = failing(20, &comment);
    let answer = check(request(&program), &[Unsafe; 20]);
    let bytes = json!(answer).to_string().len();
    assert!(bytes < program.len() * 3 / 2, "{bytes} of {}", program.len());
    assert!(answer.properties[0].failure.as_ref().unwrap().harness.is_some());

    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("shared-harness");
    fs::create_dir_all(&folder).unwrap();
    let whole = answer.unpacked().unwrap();
    for index in [1, 19] {
        let failure = whole.properties[index].failure.as_ref().unwrap();
        let harness = failure.harness.as_ref().unwrap();
        assert!(harness.contains(&program) && harness.contains(&format!(" {}ULL", 100 + index)));
        fs::write(folder.join("harness.c"), harness).unwrap();
        let command = harness.lines().nth(1).unwrap().trim_start_matches([' ', '*']);
        let run = Command::new("sh").args(["-c", command]).current_dir(&folder).output().unwrap();
        assert_eq!(run.status.code(), Some(77), "{run:?}");
        assert_eq!(solved(failure.path_formula.as_ref().unwrap()).trim(), "sat");
    }
}

#[test]
fn long_runs_are_told_once_and_checked_as_they_are_told() {
    let arrays: String = (0..10).map(|it| format!("int a{it}[30] = {{{it}}};\n")).collect();
    let request = request(&failing(4, &format!("{arrays}int s = 0; while (s < 2000) s++;")));
    let report = report(request.clone());
    assert_eq!(report.text().matches("inputs: x = 1").count(), 4);
    let text = serde_json::to_string(&report).unwrap();
    let Answer::Verify(answer) = report.answer else { panic!() };
    let whole = answer.unpacked().unwrap();
    // Only the result's own trace, which scripts read, lists every variable at every step.
    assert_eq!(answer.trace, whole.properties[0].trace);
    assert!(text.len() < json!(answer.trace).to_string().len() + 110_000, "{}", text.len());
    let trace = whole.properties[2].trace.as_ref().unwrap();
    assert!(trace[20..].iter().all(|step| step.values["a9"].starts_with("{9, 0, 0")));

    check_forgeries(
        &request,
        &serde_json::from_str(&text).unwrap(),
        &[
            ("/trace/5/values/a0", json!("{}"), "its trace is not"),
            ("/common/steps/0/values", json!({"s": "-1"}), "its trace is not"),
            ("/properties/2/parts/trace/0/1", json!(1 << 30), "do not fit together"),
            ("/properties/2/parts/first_number", json!(3), "its trace is not"),
            ("/properties/2/failure/inputs/0", json!("5"), "does not fail there"),
            ("/properties/2/parts/harness/0/to", json!(1 << 30), "do not fit together"),
        ],
    );
}

#[test]
fn a_small_result_is_plain() {
    let program = "int x = __VERIFIER_nondet_int(); assert(x != 1); assert(x != 2);";
    let answer = check(request(program), &[Unsafe; 2]);
    assert_eq!(answer.unpacked().as_ref(), Ok(&answer));
}
