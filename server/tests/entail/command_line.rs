//! The jobs on the command line: streams, exit statuses, errors and faults.

use std::fs::{self, File};
use std::process::{Child, Command, Stdio};

use nix::sys::signal::Signal;
use serde_json::Value;
use tempfile::TempDir;

use crate::faults::assert_cut_short;
use crate::inputs::{self, EASY, MEMORY_HUNGRY, REDUNDANT};
use crate::processes::{await_busy, await_death, signal, worker_of};
use crate::server::{assert_error, entail};

const POSITIVE: &str = "(declare-const x Int) (assert (> x 0))";
const LARGE: &str = "(declare-const x Int) (assert (> x 5))";

/// A folder with the files `a.smt2` and `b.smt2`. The first is also standard input.
pub struct Folder(pub TempDir);

pub struct Finished {
    pub status: i32,
    pub output: String,
    pub errors: String,
}

impl Folder {
    pub fn new(a: impl AsRef<[u8]>, b: &str) -> Folder {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a.smt2"), a).unwrap();
        fs::write(folder.path().join("b.smt2"), b).unwrap();
        Folder(folder)
    }

    fn command(&self, line: &str) -> Command {
        let mut command = entail();
        command.args(line.split(' ')).current_dir(&self.0);
        command.stdin(File::open(self.0.path().join("a.smt2")).unwrap());
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, line: &str) -> Finished {
        finish(self.command(line).spawn().unwrap())
    }
}

fn finish(process: Child) -> Finished {
    let ended = process.wait_with_output().unwrap();
    let [output, errors] =
        [ended.stdout, ended.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Finished { status: ended.status.code().expect("it exits by itself"), output, errors }
}

impl Finished {
    #[track_caller]
    pub fn json(&self, status: i32) -> Value {
        assert_eq!(self.status, status, "{}{}", self.output, self.errors);
        serde_json::from_str(&self.output).unwrap()
    }
}

#[test]
fn solve_prints_only_the_scripts_output() {
    for line in ["solve a.smt2", "solve -"] {
        let finished = Folder::new(EASY, "").run(line);
        assert_eq!((finished.status, finished.output.as_str()), (0, "sat\n((x 7))\n"));
        assert!(finished.errors.starts_with("Satisfiable."), "{}", finished.errors);
    }
}

#[test]
fn the_output_of_simplify_can_be_piped_on() {
    let shorter = Folder::new(REDUNDANT, "").run("simplify a.smt2 --strategy z3-simplify");
    assert!(shorter.errors.contains("Shortened"), "{}", shorter.errors);
    let compared = Folder::new(shorter.output, REDUNDANT).run("implies - b.smt2");
    assert!(compared.output.starts_with("Equivalent."), "{}", compared.output);
}

#[test]
fn the_exit_status_tells_the_verdict() {
    let folder = Folder::new(LARGE, POSITIVE);
    assert_eq!(folder.run("implies a.smt2 b.smt2 --json").json(0)["forward"]["verdict"], "holds");
    assert_eq!(folder.run("implies b.smt2 a.smt2 --json").json(1)["forward"]["verdict"], "fails");
    let hard = Folder::new(inputs::pigeons(), "").run("solve a.smt2 --json --timeout 2");
    assert_eq!(hard.json(3)["answers"][0], "unknown");
}

#[test]
fn an_error_shows_its_place_in_the_right_file() {
    for line_break in ["\n", "\r\n", "\r"] {
        let b =
            format!("\u{feff}(declare-const |é| Int){line_break}(assert (> |é| oops)){line_break}");
        let finished = Folder::new(POSITIVE, &b).run("implies a.smt2 b.smt2");
        assert_eq!((finished.status, finished.output.as_str()), (2, ""));
        let excerpt = "b.smt2:2:16\n  |\n2 | (assert (> |é| oops))\n  |                ^^^^\n";
        assert!(finished.errors.contains(excerpt), "{}", finished.errors);
    }
}

#[test]
fn the_excerpt_of_a_long_line_is_short() {
    let input = format!("(assert (and {0}oops {0}))", "true ".repeat(20_000));
    let errors = Folder::new(input, "").run("simplify a.smt2").errors;
    assert!(errors.contains("true oops true") && errors.len() < 1000, "{errors}");
}

#[test]
fn with_json_every_mistake_is_the_error_object() {
    let folder = Folder::new(EASY, "");
    for (line, words) in [
        ("solve", "<FILE>"),
        ("solve a.smt2 --colour", "--colour"),
        ("solve a.smt2 --timeout -1", "above 0"),
        ("solve a.smt2 --timeout nan", "above 0"),
        ("solve a.smt2 --language latin", "smtlib"),
        ("simplify a.smt2 --strategy luck", "auto"),
        ("solve none.smt2", "cannot read none.smt2"),
        ("solve .", "cannot read ."),
        ("solve /dev/zero", "larger than 8 MiB"),
        ("implies - -", "standard input"),
    ] {
        assert_error(&folder.run(&format!("{line} --json")).json(2), "input", words);
    }
}

#[test]
fn a_comment_need_not_be_utf8() {
    let input = [b"; caf\xe9\n", EASY.as_bytes()].concat();
    assert_eq!(Folder::new(input, "").run("solve a.smt2 --json").json(0)["answers"][0], "sat");
}

#[test]
fn a_closed_pipe_is_harmless_and_a_full_disk_is_not() {
    let folder = Folder::new(EASY, "");
    let (_, closed) = std::io::pipe().unwrap();
    let mut command = folder.command("solve a.smt2");
    command.stdout(closed.try_clone().unwrap()).stderr(closed);
    assert_eq!(command.status().unwrap().code(), Some(0));

    let full = File::options().write(true).open("/dev/full").unwrap();
    let finished = finish(folder.command("solve a.smt2").stdout(full).spawn().unwrap());
    assert_eq!(finished.status, 2);
    assert!(finished.errors.contains("cannot write"), "{}", finished.errors);
}

#[test]
fn a_crash_or_a_hang_is_no_answer_with_a_reason() {
    let folder = Folder::new(inputs::pigeons(), "");
    for (cause, words) in [(Signal::SIGABRT, "crashed"), (Signal::SIGSTOP, "time limit of 5 s")] {
        let process = folder.command("solve a.smt2 --json --timeout 5").spawn().unwrap();
        let worker = worker_of(process.id());
        await_busy(worker);
        signal(worker, cause);
        assert_cut_short(&finish(process).json(3), words);
    }
}

#[test]
fn running_out_of_memory_is_no_answer_with_a_reason() {
    let finished =
        Folder::new(MEMORY_HUNGRY, "").run("solve a.smt2 --json --memory 128 --timeout 60");
    assert!(finished.json(3).to_string().contains("memory"), "{}", finished.output);
}

#[test]
fn memory_is_named_even_where_z3_ends_its_process() {
    let script = "(declare-const a (_ BitVec 2048)) (declare-const b (_ BitVec 2048))
        (push) (assert (= (bvudiv (bvmul a b) (bvsub a b)) (bvnot a))) (check-sat)";
    let finished = Folder::new(script, "").run("solve a.smt2 --json --memory 128 --timeout 60");
    let result = finished.json(3);
    assert!(result["checks"][0]["reason"].as_str().unwrap().contains("memory"), "{result}");
}

#[test]
fn the_worker_dies_with_the_command() {
    let folder = Folder::new(inputs::pigeons(), "");
    let mut process = folder.command("solve a.smt2 --timeout 600").spawn().unwrap();
    let worker = worker_of(process.id());
    await_busy(worker);
    process.kill().unwrap();
    process.wait().unwrap();
    await_death(worker);
}

#[test]
fn bash_completes_the_commands_that_help_shows() {
    let script = Folder::new("", "").run("completions bash").output;
    let press_tab =
        "COMP_WORDS=(entail s) COMP_CWORD=1; _entail entail s entail; echo ${COMPREPLY[@]}";
    let mut bash =
        Command::new("bash").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    std::io::Write::write_all(bash.stdin.as_mut().unwrap(), (script + press_tab).as_bytes())
        .unwrap();
    let output = finish(bash).output;
    let mut offered: Vec<_> = output.split_whitespace().collect();
    offered.sort_unstable();
    assert_eq!(offered, ["sequences", "serve", "simplify", "solve", "stats"]);
}

#[test]
fn both_solvers_work_in_the_sandbox_and_are_named() {
    let folder = Folder::new("(declare-const x Int) (assert (< x x)) (check-sat)", "x > 0");
    for (solver, second) in [("cvc5", "z3"), ("z3", "cvc5")] {
        let result = folder.run(&format!("solve a.smt2 --solver {solver} --json")).json(0);
        assert_eq!(result["solver"], solver);
        assert_eq!(
            (&result["output"], &result["checks"][0]["checked_by"][0]),
            (&"unsat\n".into(), &second.into())
        );
    }
    assert!(
        folder.run("implies a.smt2 a.smt2").output.contains("\nProof confirmed by cvc5 and Z3.\n")
    );
    assert!(folder.run("--version").output.ends_with("\ncvc5 1.4.2\n"));
}
