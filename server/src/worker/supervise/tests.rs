//! Shell scripts stand in for workers that misbehave in ways that no input brings about.

use std::process::Command;

use entail_api::{Failure, FailureKind, Job, Outcome, Request, Status};
use entail_present::prelude::*;

use super::{Message, Progress};
use crate::packed::{PackedOutcome, Text};
use crate::worker::{MemoryCap, Worker};

const READY: &str = r#"echo '{"Ready":{"missing_protections":[]}}' >&0; read -r request"#;
const PARTIAL: &str = r#"{"job":"solve","answers":["sat"],"output":"sat","checks":[],
    "time_ms":1,"solver_calls":1}"#;

/// A command that sends the message in two halves.
fn sending(message: &Message) -> String {
    let line = serde_json::to_string(message).unwrap();
    let (start, end) = line.split_at(line.len() / 2);
    format!("printf '%s' '{start}' >&0; sleep 0.1; echo '{end}' >&0")
}

fn outcome_of(script: &str, timeout: f64) -> Outcome {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", &format!("{READY}\n{script}")]);
    let mut request = Request::new(Job::Solve, "");
    request.timeout = Some(timeout);
    let mut worker = Worker::from_command(command, MemoryCap { mebibytes: 64 }).unwrap();
    worker.run(&request, || false, drop)
}

#[track_caller]
fn check_failure(script: &str, kind: FailureKind, words: &str) {
    let Outcome::Failed { error } = outcome_of(script, 60.0) else { panic!("it was answered") };
    assert_eq!(error.kind, kind);
    assert!(error.message.contains(words), "{}", error.message);
}

#[test]
fn each_misbehaviour_has_its_reason() {
    check_failure("exit 7", FailureKind::Internal, "exited with status 7");
    check_failure("exit 101", FailureKind::Limit, "out of memory");
    check_failure("echo nonsense >&0; read -r more", FailureKind::Internal, "makes no sense");
    let line_of = |bytes: usize| format!("head -c {} /dev/zero >&0; echo >&0", bytes - 1);
    check_failure(&line_of(64 << 20), FailureKind::Internal, "makes no sense");
    check_failure(&line_of((64 << 20) + 1), FailureKind::Limit, "larger than 64 MiB");
    let unended = PackedOutcome { status: Status::Queued, ..Failure::input("").into() };
    check_failure(&sending(&Message::Outcome(unended)), FailureKind::Internal, "makes no sense");
    let huge = PackedOutcome::from(Failure::input(" ".repeat(64 << 20)));
    check_failure(&sending(&Message::Outcome(huge)), FailureKind::Limit, "larger than 64 MiB");
    let hoard = "text=x; for _ in $(seq 27); do text=$text$text; done; read -r more";
    check_failure(hoard, FailureKind::Limit, "memory limit of 64 MiB");
}

#[test]
fn the_last_partial_report_outlives_its_worker() {
    for (ending, timeout, reason) in
        [("exit 7", 60.0, "exited with status 7"), ("read -r more", 2.0, "time limit of 2 s")]
    {
        let partial =
            sending(&Message::Progress(Progress::Partial(Text::pack(PARTIAL.as_bytes()))));
        let outcome = outcome_of(&format!("{partial}\n{ending}"), timeout);
        let report = outcome.report().expect("a report");
        assert_eq!(report.text(), "sat");
        assert!(report.notes[0].contains(reason), "{:?}", report.notes);
    }
}
