//! Failures as a student reads them, and what a result says of its assumptions and limits.

use entail_api::{
    Answer, CCheck, CFailure, CHeader, DataModel, Job, Request, Safety, VerifyAnswer,
};
use entail_present::prelude::*;

use crate::common::report;
use crate::common::verifying;

fn verified(program: &str, change: impl FnOnce(&mut Request)) -> VerifyAnswer {
    let mut request = Request::new(Job::Verify, program);
    request.timeout = Some(120.0);
    change(&mut request);
    let Answer::Verify(answer) = report(request).answer else { panic!("not of verify") };
    answer
}

fn first_failure(answer: &VerifyAnswer) -> &CFailure {
    answer.properties.iter().find_map(|it| it.failure.as_ref()).unwrap()
}

#[test]
fn a_trace_labels_calls_and_shows_arrays_strings_and_the_heap() {
    let program = "#include <stdlib.h>
        int twice(int n) {
            return 2 * n;
        }
        int main(void) {
            int a[2] = {3, 1};
            char s[4] = \"hi\";
            int *p = malloc(sizeof *p);
            for (int i = 0; i < 1; i++)
                *p = twice(a[i]);
            assert(*p == 5);
        }";
    let trace = verified(program, |_| {}).trace.unwrap();
    let texts: Vec<_> =
        trace.iter().filter_map(|step| step.at.as_ref()).map(|at| (at.depth, &*at.text)).collect();
    let expected = [
        (0, "int i = 0; i < 1 is true"),
        (1, "call twice(3)"),
        (1, "twice returns 6"),
        (0, "*p = twice(a[i]);"),
        (0, "i++; i < 1 is false"),
        (0, "assert(*p == 5);"),
    ];
    assert_eq!(texts[3..], expected);
    let values = ["a", "s", "p", "heap1"].map(|name| &*trace[trace.len() - 1].values[name]);
    assert_eq!(values, ["{3, 1}", "\"hi\"", "&heap1", "6"]);
}

#[test]
fn what_scanf_reads_is_named_and_small() {
    let program = "#include <stdio.h>\nint n;\nif (scanf(\"%d\", &n) == 1) assert(n < 40);";
    let answer = verified(program, |_| {});
    assert_eq!(first_failure(&answer).shown_inputs(), ["n = 40"]);
    assert_eq!(first_failure(&answer).stdin.as_deref(), Some("\"40\""));
}

#[test]
fn a_lone_function_is_named_and_its_choice_is_no_input() {
    let program = "int same(int x) { return x; }
        void sorted(int *a, int n) { if (n > 1) assert(a[0] <= a[1]); }";
    let answer = verified(program, |_| {});
    let failure = first_failure(&answer);
    assert_eq!(
        (failure.entry.as_deref(), &*failure.inputs[0], failure.inputs.len()),
        (Some("sorted"), "2", 3)
    );
    assert!(["a = {1, 0}", "a = {0, -1}"].contains(&&*failure.shown_inputs()[0]));
    assert_eq!(answer.c.unwrap().assumptions, ["In `sorted`, `a` points to `n` elements."]);
}

#[test]
fn a_program_s_own_header_is_read() {
    let header = CHeader { name: "limit.h".into(), text: "#pragma once\n#define LIMIT 3".into() };
    let answer = verified("#include \"limit.h\"\nassert(nondet_int() != LIMIT);", |it| {
        verifying(it).headers = vec![header]
    });
    assert_eq!(answer.inputs.unwrap(), ["3"]);
}

#[test]
fn a_leak_fails_on_request_at_its_allocation() {
    let program = "void *p = malloc(4);\nif (nondet_bool()) free(p);";
    assert!(verified(program, |_| {}).properties.iter().all(|it| it.verdict == Safety::Safe));
    let answer = verified(program, |it| verifying(it).checks = Some(vec![CCheck::Leak]));
    let [leak] = &answer.properties[..] else { panic!("{:?}", answer.properties) };
    assert_eq!((&*leak.name, leak.verdict), ("no leak of malloc(4)", Safety::Unsafe));
}

#[test]
fn nothing_is_proved_of_a_run_beyond_the_model() {
    let program =
        "char *p = malloc(1 << 24) + nondet_uchar() * 65536;\nlong at = (long)p;\nassert(p);";
    let claim = |model| {
        let answer = verified(program, |it| verifying(it).data_model = Some(model));
        answer.properties.into_iter().find(|it| it.kind == "assertion").unwrap()
    };
    assert_eq!(claim(DataModel::Lp64).verdict, Safety::Safe);
    assert!(claim(DataModel::Ilp32).reason.unwrap().starts_with("at line 2 a run goes beyond"));
}
