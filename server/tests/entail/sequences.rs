//! `entail sequences`: the race, its measurements, and the command's tables and files.

use std::fs;

use serde_json::{Value, json};

use crate::command_line::Folder;

const DECLARED: &str = "(declare-const a (Seq Int)) (declare-const b (Seq Int))\n";
const LENGTHS_ADD: &str =
    "(assert (distinct (Seq_length (Seq_append a b)) (+ (Seq_length a) (Seq_length b))))";
const APPEND_COMMUTES: &str = "(assert (not (Seq_equal (Seq_append a b) (Seq_append b a))))";

/// One check that is unsatisfiable, on line 2, and one that is satisfiable.
fn two_checks() -> String {
    format!("{DECLARED}(push){LENGTHS_ADD}(check-sat)(pop)\n{APPEND_COMMUTES}\n  (check-sat)")
}

fn result(text: &str, flags: &str) -> Value {
    let line = format!("sequences - --json --timeout 120 {flags}");
    serde_json::from_str(&Folder::new(text, "").run(line.trim_end()).output).unwrap()
}

#[test]
fn the_race_proves_and_refutes_with_evidence() {
    let result = result(&two_checks(), "");
    assert_eq!(result["answers"], json!(["unsat", "sat"]));
    let [proved, refuted] = [0, 1].map(|index| &result["checks"][index]);
    assert_eq!(
        (&proved["text"], &proved["evidence"]),
        (&json!(LENGTHS_ADD), &json!("solved_twice"))
    );
    assert_eq!((&refuted["line"], &refuted["column"]), (&json!(4), &json!(3)));
    assert_eq!(
        (&refuted["decided_by"], &refuted["evidence"]),
        (&json!("native"), &json!("evaluated"))
    );
    let [a, b] = ["a", "b"].map(|name| -> Vec<i64> {
        let value = refuted["counterexample"][name].as_str().unwrap();
        let elements = value.strip_prefix("Seq(").unwrap().trim_end_matches(')');
        elements.split(", ").map(|element| element.parse().unwrap()).collect()
    });
    assert_ne!([&a[..], &b].concat(), [b, a].concat());
}

#[test]
fn the_axioms_alone_never_refute() {
    assert_eq!(result(&two_checks(), "--encoding axioms")["answers"], json!(["unsat", "unknown"]));
    let no_sequences = "(declare-const x Int) (assert (> x 0)) (check-sat)";
    assert_eq!(result(no_sequences, "--encoding axioms")["answers"], json!(["unknown"]));
}

#[test]
fn assumptions_hold_for_one_check() {
    let text = format!(
        "{DECLARED}(declare-const p Bool) (assert (=> p (< (Seq_length a) 0)))
         (check-sat-assuming (p)) (check-sat-assuming ((not p))) (check-sat)"
    );
    assert_eq!(result(&text, "")["answers"], json!(["unsat", "sat", "sat"]));
}

#[test]
fn repeats_measure_each_encoding_alone() {
    let result = result(&two_checks(), "--repeats 2");
    assert_eq!(result["memory_is_shared"], false);
    let check = &result["checks"][0];
    assert_eq!(check["class"], "matching");
    for trial in check["trials"].as_array().unwrap() {
        assert!(trial["memory_mb"].as_f64().unwrap() > 1.0, "{trial}");
        let repeats = trial["repeats"].as_array().unwrap().iter();
        let repeats: Vec<_> = repeats.map(|it| json!([it["seed"], it["answer"]])).collect();
        assert_eq!(repeats, [json!([1, "unsat"]), json!([2, "unsat"])]);
    }
    assert!(check["trials"][0]["instantiations"].as_u64().unwrap() > 0);
    assert_eq!(result["checks"][1]["trials"][1]["repeats"][1]["answer"], "sat");
}

/// Each instance makes two new terms that match, so the loop outlasts any limit.
const MATCHING_LOOP: &str = "(declare-sort T 0) (declare-const t T) (declare-fun p (T) Bool)
    (declare-fun f (T) T) (declare-fun g (T) T) (assert (p t))
    (assert (forall ((x T)) (! (=> (p x) (and (p (f x)) (p (g x)))) :pattern ((p x)) :qid grows)))";

#[test]
fn a_matching_loop_is_named_and_does_not_starve_later_checks() {
    let text =
        format!("{DECLARED}(push){MATCHING_LOOP}(push)(check-sat)(pop 2){LENGTHS_ADD}(check-sat)");
    let line = "sequences - --json --encoding axioms --timeout 3";
    let result: Value = serde_json::from_str(&Folder::new(text, "").run(line).output).unwrap();
    assert_eq!(result["answers"], json!(["unknown", "unsat"]));
    let trial = &result["checks"][0]["trials"][0];
    assert_eq!(trial["most_instantiated"][0]["name"], "grows (line 4)", "{trial}");
}

#[test]
fn instances_are_counted_as_the_z3_program_counts_them() {
    // Silicon's eager threshold ends this chain after 100 instances, and Z3's default after 20.
    let chain = MATCHING_LOOP.replace("(and (p (f x)) (p (g x)))", "(p (f x))");
    // So many checks share one solver.
    for count in [1, 101] {
        let checks = "(push)(check-sat)(pop)".repeat(count);
        let result = result(&format!("{chain}{checks}"), "--encoding axioms");
        let trial = &result["checks"][0]["trials"][0];
        assert_eq!(trial["instantiations"], 100);
        assert_eq!(trial["most_instantiated"], json!([{"name": "grows (line 3)", "count": 100}]));
    }
}

#[test]
fn the_loser_is_stopped_and_gets_no_class() {
    // Z3's own theory cannot show that sequences with equal elements are equal.
    let text = format!(
        "{DECLARED}(assert (= (Seq_length a) (Seq_length b)))
         (assert (forall ((i Int)) (=> (and (<= 0 i) (< i (Seq_length a)))
                                       (= (Seq_index a i) (Seq_index b i)))))
         (assert (not (Seq_equal a b))) (check-sat)"
    );
    let check = &result(&text, "")["checks"][0];
    assert_eq!((&check["answer"], &check["decided_by"]), (&json!("unsat"), &json!("axioms")));
    assert_eq!((&check["trials"][1]["ending"], &check["class"]), (&json!("stopped"), &Value::Null));
}

#[test]
fn a_false_claim_and_a_wrong_sort_have_their_statuses() {
    let claim = Folder::new("method m(s: Seq[Int]) ensures |s| > 0", "").run("sequences -");
    assert_eq!(claim.status, 1);
    assert!(claim.output.contains("line 1: fails"), "{}", claim.output);
    assert!(claim.output.contains("  s = Seq"), "{}", claim.output);
    let error = &result("(assert (= 0\n (Seq_length 5)))", "")["error"];
    assert_eq!((&error["line"], &error["column"]), (&json!(2), &json!(14)), "{error}");
}

#[test]
fn many_files_give_a_table_and_one_gives_its_script() {
    let folder = Folder::new(two_checks(), "(assert oops)");
    let saved = |name: &str| fs::read_to_string(folder.0.path().join(name)).unwrap();
    let table = folder.run("sequences a.smt2 b.smt2 --measure --timeout 120 --csv table.csv");
    assert_eq!(table.status, 2);
    for part in ["1 of 2 files decided in full.", "1 matching (100.0%)", "memory: geometric mean"] {
        assert!(table.output.contains(part), "{}", table.output);
    }
    assert_eq!(saved("table.csv").lines().count(), 5);

    assert_eq!(folder.run("sequences a.smt2 --script out.smt2").status, 2);
    assert_eq!(folder.run("sequences a.smt2 --encoding native --script out.smt2").status, 0);
    assert!(saved("out.smt2").contains("seq.len"));
}
