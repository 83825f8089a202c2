//! Files and pipes: order, bad messages, the result object, and what is never overwritten.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::mpsc;
use std::thread;

use entail_api::{Answer, Outcome};
use serde_json::Value;

use super::{assert_trimmed, bounds_in, message, message_with, three_bounds};
use crate::command_line::Folder;
use crate::processes::eventually;
use crate::server::entail;

fn folder(messages: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::new(&messages, "");
    fs::write(folder.0.path().join("in.jsonl"), messages).unwrap();
    folder
}

fn read(folder: &Folder, name: &str) -> String {
    fs::read_to_string(folder.0.path().join(name)).unwrap()
}

#[test]
fn messages_keep_their_order_across_workers_and_files() {
    let messages: Vec<String> = (0..8).map(message).collect();
    let ended = folder(messages.join("\r\n")).run("trim --timeout 30 in.jsonl - --parallelism 4");
    assert_eq!((ended.status, ended.output.lines().count()), (0, 16), "{}", ended.errors);
    assert_eq!(ended.output.matches("\r\n").count(), 14);
    ended.output.lines().enumerate().for_each(|(line, short)| assert_trimmed(short, line % 8));
    assert!(ended.errors.starts_with("Shortened 16 of 16 formulas"), "{}", ended.errors);
}

#[test]
fn bad_messages_are_named_and_passed_on() {
    let bad = ["{\"payload\": \"cut".into(), message_with("ERROR_CONDITION", 0, "(assert y)")];
    let ended =
        folder([&bad[..], &[message(3)]].concat().join("\n")).run("trim --timeout 30 in.jsonl");
    let lines: Vec<&str> = ended.output.lines().collect();
    assert_eq!(lines[..2], bad);
    assert_trimmed(lines[2], 3);
    assert!(ended.errors.starts_with("warning: in.jsonl:1:"), "{}", ended.errors);
    assert!(ended.errors.contains("\nwarning: in.jsonl:2:"), "{}", ended.errors);
}

#[test]
fn the_result_object_is_that_of_the_job() {
    let folder = folder(format!("[{},\n{}]", message(0), message(1)));
    let ended = folder.run("trim --timeout 30 in.jsonl --json --report report.html");
    let outcome: Outcome = serde_json::from_str(&ended.output).unwrap();
    let report = outcome.report().unwrap();
    let Answer::Trim(answer) = &report.answer else { panic!("{report:?}") };
    assert_eq!(answer.output, folder.run("trim --timeout 30 in.jsonl").output);
    assert_eq!(answer.messages.iter().map(|row| row.line).collect::<Vec<_>>(), [1, 2]);
    assert_eq!(answer.statistics.successes(), 2);
    assert!(report.solver_calls > 0);
    assert!(read(&folder, "report.html").contains("Shortened 2 of 2"));
}

#[test]
fn a_violation_condition_is_weakened_only_on_insistence() {
    let folder = folder(["BLOCK_POSTCONDITION", "ERROR_CONDITION"].map(three_bounds).join("\n"));
    let is_exact = |flags: &str| -> Vec<bool> {
        let ended = folder.run(&format!("trim --timeout 30 in.jsonl{flags}"));
        ended.output.lines().map(|line| bounds_in(line) == 3).collect()
    };
    assert_eq!(is_exact(""), [true, true]);
    assert_eq!(is_exact(" --weaken"), [false, true]);
    assert_eq!(is_exact(" --weaken --weaken-violations"), [false, false]);
}

#[test]
fn a_mistake_costs_no_file() {
    let folder = folder(message(0));
    fs::write(folder.0.path().join("old"), "precious").unwrap();
    fs::write(folder.0.path().join("prose"), "no messages here").unwrap();
    std::os::unix::fs::symlink("in.jsonl", folder.0.path().join("link")).unwrap();
    for (line, complaint) in [
        ("in.jsonl -o ./in.jsonl", "is also an input"),
        ("in.jsonl -o link", "is also an input"),
        ("--report in.jsonl prose", "would write HTML"),
        ("in.jsonl -o old --report old", "would write HTML"),
        ("in.jsonl missing -o old", "cannot read missing"),
        ("in.jsonl . -o old", "cannot read ."),
        ("b.smt2 -o old", "there is no message"),
        ("prose -o old", "expected a message"),
        ("in.jsonl -o nowhere/new", "cannot write nowhere/new"),
        ("in.jsonl --strategy llm -o old", "needs a language model"),
        ("in.jsonl --once", "cannot be used with"),
        ("--once", "give files of messages"),
    ] {
        let ended = folder.run(&format!("trim --json {line}"));
        let result: Value = serde_json::from_str(&ended.output).unwrap();
        assert!(result["error"]["message"].as_str().unwrap().contains(complaint), "{result}");
        assert_eq!(ended.status, 2, "{line}");
    }
    assert_eq!([read(&folder, "in.jsonl"), read(&folder, "old")], [message(0), "precious".into()]);

    let ended = folder.run("trim --timeout 30 in.jsonl -o old");
    assert_eq!((ended.status, ended.output.as_str()), (0, ""));
    assert_trimmed(&read(&folder, "old"), 0);
}

#[test]
fn a_pipe_is_answered_message_by_message() {
    let mut command = entail();
    command
        .args(["trim", "-", "--timeout", "30"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut process = command.spawn().unwrap();
    let mut input = process.stdin.take().unwrap();
    let lines = BufReader::new(process.stdout.take().unwrap()).lines();
    let (sender, received) = mpsc::channel();
    let reader = thread::spawn(move || lines.take(2).try_for_each(|it| sender.send(it.unwrap())));
    for number in 0..2 {
        writeln!(input, "{}", message(number)).unwrap();
        assert_trimmed(&eventually(|| received.try_recv().ok()), number);
    }
    // The reader has left, as `head` does, while the input stays open.
    reader.join().unwrap().unwrap();
    writeln!(input, "{}", message(2)).unwrap();
    assert!(eventually(|| process.try_wait().unwrap()).success());
}

#[test]
fn the_default_limit_suffices_and_a_message_out_of_time_is_passed_on() {
    let folder = folder(message(0));
    let ended = folder.run("trim in.jsonl");
    assert!(ended.status == 0 && ended.output.len() < message(0).len(), "{}", ended.errors);
    let ended = folder.run("trim in.jsonl --timeout 0.000000001");
    assert_eq!((ended.status, ended.output), (3, message(0)));
}
