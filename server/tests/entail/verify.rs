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

/// It fails in the 21st round.
const LONG_LOOP: &str = "unsigned n = 0; while (__VERIFIER_nondet_int()) { n++; assert(n <= 20); }";

fn reasons(program: &str, flags: &str) -> Vec<String> {
    let result = Folder::new(program, "").run(&format!("verify - --json {flags}")).json(3);
    let properties = result["properties"].as_array().unwrap().iter();
    properties.filter_map(|it| Some(it["reason"].as_str()?.to_string())).collect()
}

#[test]
fn a_depth_bounds_the_unrolling() {
    let within = "no run fails within 11 rounds of each loop, but longer runs exist";
    assert_eq!(reasons(LONG_LOOP, "--engine bmc --depth 11"), [within]);
    let two_claims = format!("{LONG_LOOP} assert(n != 19);");
    assert_eq!(reasons(&two_claims, "--engine bmc --depth 11"), [within, within]);
    assert_eq!(reasons(PROGRAM, "--engine bmc --depth 2"), ["the search stops at 2 steps"]);
    let recursive = "unsigned f(unsigned n) { return n ? f(n - 1) + 1 : 0; }
        int main() { assert(f(__VERIFIER_nondet_uint()) != 50); }";
    assert!(reasons(recursive, "--engine bmc --depth 3")[0].contains("3 nested calls"));

    let short_loop = LONG_LOOP.replace("while (", "while (n < 5 && ");
    for (program, flags, status, words) in [
        (LONG_LOOP, "--engine bmc --depth 21", 1, "Unsafe"),
        (LONG_LOOP, "--depth 2", 1, "Unsafe"),
        (&short_loop, "--engine bmc --depth 11", 0, "Safe"),
        (PROGRAM, "--engine bmc --depth 3", 1, "Unsafe"),
        (PROGRAM, "--depth 3", 2, "needs the engine `bmc`"),
        (LONG_LOOP, "--engine pdr --depth 3", 2, "needs the engine `bmc`"),
        ("(set-logic HORN)", "--engine bmc --depth 3", 2, "for C and Lustre alone"),
        (LONG_LOOP, "--depth 0", 2, "must be 1 to 5000"),
    ] {
        let finished = Folder::new(program, "").run(&format!("verify - {flags}"));
        let said = finished.output + &finished.errors;
        assert!(finished.status == status && said.contains(words), "{flags}: {said}");
    }
}

#[test]
fn running_out_of_time_says_how_deep_the_search_went() {
    let endless = "unsigned n = __VERIFIER_nondet_uint() % 2;
        while (__VERIFIER_nondet_int()) n = n * 3 + 2 * __VERIFIER_nondet_uint() + n; assert(n != 7);";
    let reason = &reasons(endless, "--engine bmc --timeout 2")[0];
    let (why, depth) = reason.split_once("; ").unwrap();
    assert!(
        why.starts_with("the time limit was reached") && depth.starts_with("no run fails within "),
        "{reason}"
    );
}

#[test]
fn a_header_is_for_c_and_must_be_readable() {
    for (program, flags, words) in [
        (PROGRAM, "--header b.smt2", "are for C alone"),
        (LONG_LOOP, "--header none.h", "cannot read none.h"),
        (LONG_LOOP, "--header -", "needs the name of a file"),
        (LONG_LOOP, "--header b.smt2 --header ./b.smt2", "two headers are named `b.smt2`"),
        (LONG_LOOP, "--header b.smt2 --harness b.smt2", "would overwrite"),
    ] {
        let finished = Folder::new(program, "").run(&format!("verify - {flags}"));
        assert!(finished.status == 2 && finished.errors.contains(words), "{}", finished.errors);
    }
}
