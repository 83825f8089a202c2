//! `entail explain` from outside: its steps, its evidence and its refusals.

use crate::command_line::Folder;

const FORMULA: &str = "(declare-const x Int) (assert (or (> x 2) (> x 5))) (assert (< x 0))";
const PROGRAM: &str = "node N() returns (low, natural: bool); var n: int;
    let n = 0 -> pre n + 1; low = n < 2; natural = n >= 0; tel";

#[test]
fn the_steps_are_printed_and_the_proof_can_be_run() {
    let folder = Folder::new(FORMULA, PROGRAM);
    let printed = folder.run("explain a.smt2 --timeout 120").output;
    for part in ["Unsatisfiable. ", "{x > 2, x > 5}", "learns `{¬p1, ¬p3}`", "(this run)"] {
        assert!(printed.contains(part), "{printed}");
    }
    let result = folder.run("explain a.smt2 --no-gauss --no-guards --json --timeout 120").json(0);
    assert!(result["effort"]["gauss"] == false && result["effort"]["guards"] == false);
    let proof = Folder::new(result["certificate"].as_str().unwrap(), "");
    assert_eq!(proof.run("solve a.smt2 --timeout 120").output, "unsat\nunsat\n");
}

#[test]
fn a_program_takes_a_case_a_depth_and_a_property() {
    let folder = Folder::new(PROGRAM, FORMULA);
    let run = |flags: &str| folder.run(&format!("explain - --json --timeout 120 {flags}"));
    assert_eq!(run("--depth 2").json(0)["satisfiability"], "unsat");
    assert_eq!(run("--depth 3").json(0)["model"]["n@2"], "2");
    assert_eq!(run("--case induction").json(0)["satisfiability"], "sat");
    assert_eq!(run("--case induction --property natural").json(0)["satisfiability"], "unsat");
    for (refused, why) in [
        (run("--property high"), "choose one of `low`, `natural`"),
        (run("--depth 0"), "must be 1 to"),
        (folder.run("explain b.smt2 --json --depth 2"), "for Lustre alone"),
    ] {
        assert!(refused.json(2)["error"]["message"].as_str().unwrap().contains(why), "{why}");
    }
}
