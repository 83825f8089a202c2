//! `entail verify`: its output for people and for scripts, and its exit status.

use std::fs;

use serde_json::{Value, json};

use crate::command_line::Folder;

const PROGRAM: &str = "node main() returns (n: int; even: bool);
let
  n = 0 -> pre n + 5;
  even = n mod 2 = 0;
  check \"small\" n < 10;
tel";

#[test]
fn a_counterexample_is_a_table_of_streams_by_step() {
    let finished = Folder::new(PROGRAM, "").run("verify - --engine bmc");
    let expected = "Unsafe. The property fails in a run of 3 steps.
small: unsafe, false at step 2
  step     0      1     2
  n        0      5    10
  even  true  false  true
";
    assert_eq!((finished.status, finished.output.as_str()), (1, expected));
}

#[test]
fn scripts_get_the_verdicts_and_their_evidence() {
    let result = |program: &str, flags: &str| {
        let finished = Folder::new(program, "").run(&format!("verify - --json {flags}"));
        (finished.status, serde_json::from_str::<Value>(&finished.output).unwrap())
    };
    let (status, broken) = result(PROGRAM, "--threads 2");
    assert_eq!((status, &broken["verdict"]), (1, &json!("unsafe")));
    assert_eq!(broken["properties"][0]["name"], "small");
    assert_eq!(broken["trace"][2]["values"], json!({"n": "10", "even": "true"}));

    let mended = PROGRAM.replace("n < 10", "n >= 0");
    let (status, proved) = result(&mended, "--threads 1 --seed 7 --guarded");
    assert_eq!((status, &proved["properties"][0]["verdict"]), (0, &json!("safe")));
    assert!(proved["certificate"].as_str().unwrap().contains("(check-sat)"));

    let (status, open) = result(&mended, "--engine bmc --timeout 0.3");
    assert_eq!((status, &open["verdict"]), (3, &json!("unknown")));
}

#[test]
fn the_language_comes_from_the_flag_before_the_extension() {
    let folder = Folder::new(PROGRAM, "");
    assert_eq!(folder.run("verify a.smt2").status, 2);
    assert_eq!(folder.run("verify a.smt2 --language lustre").status, 1);

    fs::write(folder.0.path().join("slip.lus"), PROGRAM.replace("n mod", "m mod")).unwrap();
    let finished = folder.run("verify slip.lus");
    assert_eq!(finished.status, 2);
    assert!(finished.errors.contains("slip.lus:4:10"), "{}", finished.errors);
}

const COUNTING: &str = "int x = 0;\nwhile (x < 3) x++;\nassert(x == 4);\n";

#[test]
fn dss_counts_and_exports_its_messages() {
    let folder = Folder::new(COUNTING, "");
    for trim in ["off", "exact"] {
        let line = format!("verify - --json --engine dss --trim {trim} --messages sent.jsonl");
        let result = folder.run(&line).json(1);
        let dss = &result["c"]["dss"];
        let kinds: Vec<_> =
            dss["blocks"].as_array().unwrap().iter().map(|it| &it["kind"]).collect();
        assert_eq!(kinds, ["entry", "loop", "failure"]);
        let total = |name: &str| dss["totals"][name].as_u64().unwrap();
        assert_eq!(total("bytes_sent") < total("bytes_before"), trim == "exact");

        let lines = fs::read_to_string(folder.0.path().join("sent.jsonl")).unwrap();
        let sent: Vec<Value> = lines.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
        assert_eq!(sent.len() as u64, total("postconditions") + total("violations"));
        assert_eq!(sent[sent.len() - 1]["header"]["messageType"], "VIOLATION_CONDITION");
        let key = "state0.org.sosy_lab.cpachecker.cpa.predicate.PredicateAbstractState.state";
        let bytes = sent.iter().map(|it| it["content"][key].as_str().unwrap().len() as u64);
        assert_eq!(bytes.sum::<u64>(), total("bytes_sent"));
    }
}

#[test]
fn dss_and_its_flags_are_refused_where_they_do_not_apply() {
    let horn = "(set-logic HORN) (assert (forall ((x Int)) (=> (> x x) false)))";
    for (program, flags, reason) in [
        (PROGRAM, "- --engine dss", "`dss` is for C alone"),
        (horn, "- --engine dss", "`dss` is for C alone"),
        (COUNTING, "- --trim off", "needs the engine `dss`"),
        (COUNTING, "- --messages sent.jsonl", "needs the engine `dss`"),
        (COUNTING, "a.smt2 --language c --engine dss --messages a.smt2", "would overwrite"),
    ] {
        let finished = Folder::new(program, "").run(&format!("verify {flags}"));
        assert_eq!(finished.status, 2, "{flags}");
        assert!(finished.errors.contains(reason), "{}", finished.errors);
    }
}
