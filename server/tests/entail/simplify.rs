//! `entail simplify` as people read it, on one file and on many.

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::command_line::Folder;
use crate::inputs::REDUNDANT;
use crate::server::assert_error;

const BROKEN: &str = "(assert\n  oops)";

#[track_caller]
fn check(input: &str, flags: &str, formula: &str, words: &[&str]) {
    let folder = Folder::new(input, "(declare-const x Int) (assert (> x 0))");
    let finished = folder.run(&format!("simplify - --timeout 120{flags}"));
    assert_eq!((finished.status, finished.output.trim()), (0, formula), "{}", finished.errors);
    for word in words {
        assert!(finished.errors.contains(word), "no `{word}` in {}", finished.errors);
    }
}

fn read(folder: &Folder, name: &str) -> String {
    fs::read_to_string(folder.0.path().join(name)).unwrap()
}

#[test]
fn infix_in_gives_infix_out_and_says_what_went() {
    let words = [
        "Proved equivalent",
        "from 16 to 6 characters (63% shorter)",
        "Passes, in SMT-LIB: input ",
        "Removed:\n  x >= 5: ",
    ];
    check("x >= 3 || x >= 5", "", "x >= 3", &words);
}

#[test]
fn infix_output_declares_sorts_that_can_no_longer_be_inferred() {
    check("x > 3 && x > 0.5", " --strategy rewrite", "x: real;\nx > 3", &[]);
    check("x, y: bv8\nx == y && (x == y || x == 0)", "", "x: bv8;\ny: bv8;\nx == y", &[]);
}

#[test]
fn a_symbol_that_stays_is_named() {
    let finished = Folder::new("f(y) > x && y > 0", "").run("simplify - --keep f,x --timeout 120");
    assert!(finished.errors.contains("Not eliminated: y\n"), "{}", finished.errors);
}

#[test]
fn weakening_shows_what_it_lost() {
    let words = ["may allow more", "Dropped or weakened:\n  ", "Newly admitted:\n  ", "  x = "];
    check("x > 0 && a + b + c > d", " --weaken --max-chars 50", "x > 0", &words);
}

#[test]
fn a_goal_shows_the_conjuncts_that_it_needs() {
    let words = ["imply the goal", "Needed for the goal:\n  ", "  y >= 0\n"];
    check("x > y && y >= 0 && z > 7", " --goal b.smt2", "x > 0", &words);
}

#[test]
fn z3_accepts_the_saved_proof() {
    let folder = Folder::new(REDUNDANT, "");
    assert_eq!(folder.run("simplify a.smt2 --proof proof.smt2").status, 0);
    let mut z3 = Command::new(env!("ENTAIL_TEST_Z3"));
    let answers = z3.arg(folder.0.path().join("proof.smt2")).output().unwrap().stdout;
    assert_eq!(String::from_utf8(answers).unwrap(), "unsat\nunsat\n");
}

#[test]
fn a_bad_file_among_many_stops_nothing() {
    let folder = Folder::new(BROKEN, REDUNDANT);
    fs::write(folder.0.path().join("=c"), "x > 1 || x > 2").unwrap();
    let finished = folder.run("simplify a.smt2 none b.smt2 =c --csv lengths.csv");
    assert_eq!(finished.status, 2);
    let words = ["Bad input: line 2, column 3", "cannot read none", "Equivalent", "Equivalent"];
    for (line, words) in finished.output.lines().skip(1).zip(words) {
        assert!(line.contains(words), "{}", finished.output);
    }
    for words in ["2 of 4 files answered", "#", "median 0."] {
        assert!(finished.output.contains(words), "{}", finished.output);
    }

    let alone = folder.run("simplify b.smt2 --json").json(0);
    let lengths =
        format!("b.smt2,Equivalent,{},{},", alone["before"]["chars"], alone["after"]["chars"]);
    let csv = read(&folder, "lengths.csv");
    let starts = ["file,result,", "a.smt2,Bad input,", "none,", &lengths, "'=c,Equivalent,"];
    assert_eq!(csv.lines().count(), starts.len());
    assert!(csv.lines().zip(starts).all(|(line, start)| line.starts_with(start)), "{csv}");
}

#[test]
fn many_files_give_a_line_of_json_each() {
    let finished = Folder::new(REDUNDANT, BROKEN).run("simplify a.smt2 b.smt2 --json");
    let lines: Vec<Value> =
        finished.output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let [first, second] = &lines[..] else { panic!("{}", finished.output) };
    assert_eq!([&first["file"], &first["guarantee"]], ["a.smt2", "equivalent"]);
    assert_eq!(second["file"], "b.smt2");
    assert_eq!(second["error"]["line"], 2);
}

#[test]
fn a_mistake_in_the_flags_is_told_once_and_costs_no_file() {
    let folder = Folder::new(REDUNDANT, REDUNDANT);
    for (arguments, words) in [
        ("a.smt2 b.smt2 --max-chars 5", "needs `weaken`"),
        ("a.smt2 b.smt2 --proof p", "one formula"),
        ("a.smt2 b.smt2 --goal -", "only once"),
        ("- -", "only once"),
        ("--csv a.smt2 b.smt2", "table to a.smt2"),
        ("a.smt2 --proof ./a.smt2", "also an input"),
    ] {
        assert_error(&folder.run(&format!("simplify {arguments} --json")).json(2), "input", words);
    }
    assert_eq!(read(&folder, "a.smt2"), REDUNDANT);
}

#[test]
fn a_file_that_cannot_be_saved_is_an_error() {
    for flag in ["--proof", "--csv"] {
        let finished = Folder::new(REDUNDANT, "").run(&format!("simplify a.smt2 {flag} no/folder"));
        assert_eq!(finished.status, 2);
        assert!(finished.errors.contains("cannot write no/folder"), "{}", finished.errors);
    }
}
