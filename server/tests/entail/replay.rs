//! `entail replay`, on the files that a server gives and on files that were tampered with.

use serde_json::{Value, json};

use crate::command_line::{Finished, Folder};
use crate::inputs;
use crate::server::{Server, assert_error, path};

const REFUTED: i32 = 1;
const UNCONFIRMED: i32 = 3;
const SATISFIABLE: &str = "(declare-const x Int) (assert (> x 0)) (check-sat)";
const UNRELATED: &str = "(declare-const q Int) (assert (< q 0)) (assert (> q 0)) (check-sat)";

pub fn file_of(server: &Server, request: &Value) -> Value {
    server.get(&format!("{}/file", path(&server.complete(request)))).json(200)
}

pub fn tampered(file: &Value, changes: &[(&str, Value)]) -> Value {
    let mut forged = file.clone();
    for (pointer, value) in changes {
        *forged.pointer_mut(pointer).unwrap_or_else(|| panic!("no {pointer}")) = value.clone();
    }
    assert_ne!(&forged, file);
    forged
}

fn replay(file: impl AsRef<[u8]>, flags: &str) -> Finished {
    Folder::new(file, "").run(&format!("replay a.smt2{flags}"))
}

/// A file that has passed its replay.
struct Genuine(Value);

impl Genuine {
    #[track_caller]
    fn new(request: Value) -> Genuine {
        let file = file_of(&Server::start(&[]), &request);
        assert_eq!(replay(file.to_string(), " --json").json(0)["standing"], "confirmed");
        Genuine(file)
    }

    #[track_caller]
    fn check_all(&self, changes: &[(&str, Value)], status: i32, words: &str) {
        let finished = replay(tampered(&self.0, changes).to_string(), "");
        assert_eq!(finished.status, status, "{}{}", finished.output, finished.errors);
        let worst = finished.output.lines().filter(|line| !line.starts_with("  ok"));
        assert!(worst.collect::<String>().contains(words), "{}", finished.output);
    }

    #[track_caller]
    fn check(&self, pointer: &str, value: impl Into<Value>, status: i32, words: &str) {
        self.check_all(&[(pointer, value.into())], status, words);
    }
}

#[test]
fn implications_are_held_against_their_formulas() {
    let file = Genuine::new(json!({"job": "implies", "input": "x > 5", "other": "x > 3"}));
    file.check("/result/backward/model/x", "9", REFUTED, "its values do not");
    file.check("/result/backward/model/x", "banana", REFUTED, "its values do not");
    file.check("/result/forward/certificate", UNRELATED, REFUTED, "not about this input");
    file.check("/result/forward/certificate", SATISFIABLE, REFUTED, "is satisfiable");
    file.check("/result/forward/certificate", "", REFUTED, "checks nothing");
    file.check("/request/other", "x > 7", REFUTED, "a new run says fails");
    // This certificate is valid and mentions both formulas, but proves the other direction.
    let lie =
        json!({"verdict": "holds", "certificate": file.0["result"]["forward"]["certificate"]});
    file.check("/result/backward", lie, REFUTED, "a new run says fails");
    file.check("/request/job", "simplify", REFUTED, "another job");
}

#[test]
fn a_function_s_values_are_evaluated() {
    let input = "(declare-fun f (Int) Int) (assert (> (f 1) (f 2) 4)) (check-sat)";
    let file = Genuine::new(json!({"job": "solve", "input": input}));
    file.check("/result/checks/0/model/f", "(lambda ((x0 Int)) 5)", REFUTED, "its values do not");
    file.check("/result/answers/0", "unsat", REFUTED, "a new run says sat");
    file.check("/result/answers", json!([]), REFUTED, "not about this input");
    file.check("/result/output", "unsat\n", UNCONFIRMED, "a new run differs");
}

#[test]
fn a_simplification_must_keep_its_guarantee() {
    let input = "x > 5 && x > 3 && y == x + 1";
    let file = Genuine::new(json!({"job": "simplify", "input": input, "options": {"keep": ["y"]}}));
    let output = file.0["result"]["output"].as_str().unwrap();
    let with_bound = |digit| output.replace(['6', '7'], digit);
    file.check("/result/output", with_bound("9"), REFUTED, "the input does not imply it");
    file.check("/result/output", with_bound("2"), REFUTED, "allows more values");
    file.check("/result/guarantee", "equivalent", REFUTED, "does not imply the input");
    file.check("/result/kept", json!([]), REFUTED, "the kept symbols");
    file.check("/result/after/chars", 1, REFUTED, "stated length");
    file.check("/result/before/chars", 9000, REFUTED, "not about this input");
    file.check("/result/certificate", UNRELATED, REFUTED, "not about this input");
}

#[test]
fn predicates_and_bounds_need_their_witnesses() {
    let file = Genuine::new(json!({"job": "mpa", "input": "x > 5", "predicates": "x < 7\nx < 2"}));
    file.check("/result/witnesses", json!([{"x": "8"}]), REFUTED, "its values do not");
    file.check("/result/predicates/1/verdict", "sat", REFUTED, "a new run says unsat");
    file.check("/result/certificate", UNRELATED, REFUTED, "not about this input");

    let file = Genuine::new(json!({"job": "abstract", "input": "x > 5 && x < 9"}));
    file.check("/result/bounds/0/upper", "7", REFUTED, "passes one");
    file.check("/result/bounds/0/above/number", "9", REFUTED, "a new run says 8");
    file.check("/result/models/0/x", "7", REFUTED, "its values do not");
}

#[test]
fn lustre_traces_are_run_by_the_interpreter() {
    let input = "node n(i: bool) returns (c: int); let c = 0 -> pre c + (if i then 1 else 0);
                 check c < 2; check c >= 0; tel";
    let file = Genuine::new(json!({"job": "verify", "input": input}));
    let in_both_traces = |place: &str, value: &str, words| {
        let [first, second] = ["", "/properties/0"].map(|at| format!("/result{at}/trace/{place}"));
        file.check_all(&[(&first, value.into()), (&second, value.into())], REFUTED, words);
    };
    in_both_traces("1/values/i", "false", "does not fail at the end");
    in_both_traces("1/values/c", "77", "does not compute");
    let changed = |change: &dyn Fn(&mut Value)| {
        let mut step = file.0["result"]["trace"][1].clone();
        change(&mut step);
        let both = ["/result/trace/1", "/result/properties/0/trace/1"].map(|at| (at, step.clone()));
        file.check_all(&both, REFUTED, "does not compute");
    };
    changed(&|step| step["values"]["unheard"] = "1".into());
    changed(&|step| step["choices"] = json!({"i": "true"}));
    let mut proved = file.0["result"]["properties"][1].clone();
    proved["trace"] = file.0["result"]["trace"].clone();
    file.check("/result/properties/1", proved, REFUTED, "belongs to no failure");
    file.check("/result/verdict", "safe", REFUTED, "not that of the properties");
    let safe = json!("safe");
    let all_safe = [("/result/verdict", safe.clone()), ("/result/properties/0/verdict", safe)];
    file.check_all(&all_safe, REFUTED, "a new run says unsafe");
    file.check("/result/certificate", UNRELATED, REFUTED, "not about this input");
    file.check("/result/certificate", SATISFIABLE, REFUTED, "is satisfiable");
}

#[test]
fn a_safe_program_is_confirmed_by_its_witnesses_and_no_search() {
    let lustre = "node n() returns (a, b: int); let a = 0 -> pre a + 2; b = 0 -> pre b + a; check b >= 0; tel";
    let counting = "int main() { int n = __VERIFIER_nondet_int(), i = 0, j = 0;
        while (i < n) { i++; j++; } assert(i == j); }";
    let straight = "int main() { int x = __VERIFIER_nondet_int(); assert((x & 1) != 2); }";
    let programs = [
        (lustre, "pre a + 2", "pre a - 2"),
        (counting, "j = 0", "j = 1"),
        (straight, "& 1", "& 3"),
    ];
    for (input, right, wrong) in programs {
        let file = Genuine::new(json!({"job": "verify", "input": input}));
        let findings = replay(file.0.to_string(), " --json").json(0)["findings"].clone();
        assert!(
            findings.as_array().unwrap().iter().all(|it| it["method"] == "evidence"),
            "{findings}"
        );

        let name =
            file.0["result"]["properties"][0]["name"].as_str().unwrap().replace(right, wrong);
        let mut changes = vec![("/request/input", input.replace(right, wrong).into())];
        changes.push(("/result/properties/0/name", name.into()));
        file.check_all(&changes, REFUTED, "its witness");
        // Ranges alone settle the straight program, so a time limit chooses its script.
        let status = if input == straight { UNCONFIRMED } else { REFUTED };
        file.check("/result/certificate", UNRELATED, status, "the certificate");

        // Without its witnesses, as from an older release, it takes a new run.
        let bare = tampered(&file.0, &[("/result/witnesses", json!([]))]);
        assert!(replay(bare.to_string(), "").output.contains("ok     run again  property 1"));
    }
}

#[test]
fn a_witness_that_fails_refutes_the_file_unless_another_release_made_it() {
    let input = "node n() returns (a, b: int); let a = 0 -> pre a + 2; b = 0 -> pre b + a; check b >= 0; tel";
    let file = Genuine::new(json!({"job": "verify", "input": input}));
    let mut changes = vec![("/result/witnesses/0/formulas", json!(["(assert false)"]))];
    file.check_all(&changes, REFUTED, "its witness is no induction");
    changes.push(("/result/witnesses/0/release", "0.0.9".into()));
    assert_eq!(replay(tampered(&file.0, &changes).to_string(), "").status, 0);
}

#[test]
fn a_safe_file_cannot_claim_more_than_was_checked() {
    let input =
        "int main() { int n = __VERIFIER_nondet_int(); assert(n != 1 || n > 0); return n + 1; }";
    let file = Genuine::new(json!({"job": "verify", "input": input, "options": {"checks": []}}));
    let with = |name: &str, value: Value| {
        let mut details = file.0["result"]["c"].clone();
        details[name] = value;
        details
    };
    file.check("/result/c", with("spec", "no-overflow".into()), REFUTED, "other checks");
    file.check("/result/c", with("checks", json!(["overflow"])), REFUTED, "other checks");
    let dead = json!([{"line": 1, "column": 1, "end_line": 1, "end_column": 2}]);
    file.check("/result/c", with("unreachable", dead), UNCONFIRMED, "the unreachable code");
    // As a result of 0.1.0, which has neither a list of checks nor witnesses.
    let old = [("/result/c", with("checks", Value::Null)), ("/result/witnesses", json!([]))];
    let changes = [&old[..], &[("/request/options/checks", json!(["overflow"]))]].concat();
    file.check_all(&changes, REFUTED, "not about this input");
}

#[test]
fn a_safe_file_cannot_hide_that_its_proof_is_empty() {
    let input =
        "node n(i: int) returns (o: bool); let assert i > 0; assert i < 0; o = i = 7; check o; tel";
    let file = Genuine::new(json!({"job": "verify", "input": input}));
    let hidden = tampered(&file.0, &[("/result/warnings", json!([]))]);
    assert!(replay(hidden.to_string(), "").output.contains("\nwarning: "));
}

#[test]
fn c_inputs_are_run_by_the_interpreter() {
    let input = "extern int __VERIFIER_nondet_int(void); extern void reach_error(void);
        int main() { int x = __VERIFIER_nondet_int(); if (x == -42) reach_error(); return 0; }";
    let file = Genuine::new(json!({"job": "verify", "input": input}));
    let inputs = ["/result/inputs/0", "/result/properties/0/failure/inputs/0"];
    file.check_all(&inputs.map(|at| (at, json!("7"))), REFUTED, "does not fail there");
    let values = ["/result/trace/0/values", "/result/properties/0/trace/0/values"];
    file.check_all(&values.map(|at| (at, json!({"x": "1"}))), REFUTED, "its trace is not");
    file.check("/request/input", input.replace("-42", " ~x"), REFUTED, "does not fail there");
    let failure = "/result/properties/0/failure";
    file.check(&format!("{failure}/given/0/value"), "777", REFUTED, "its named inputs");
    let lucky = format!("{failure}/uses_indeterminate");
    let lie = [(&*lucky, json!(true)), (inputs[0], json!("7")), (inputs[1], json!("7"))];
    file.check_all(&lie, REFUTED, "does not fail there");
    let bare = [(failure, Value::Null), ("/result/inputs", Value::Null)];
    file.check_all(&bare, REFUTED, "belongs to no failure");

    // What a variable holds before it is set is the search's choice, and may be anything.
    let file =
        Genuine::new(json!({"job": "verify", "input": input.replace("int x =", "int x; x =")}));
    let arbitrary = tampered(&file.0, &values.map(|at| (at, json!({"x": "123"}))));
    assert_eq!(replay(arbitrary.to_string(), "").status, 0);
}

#[test]
fn a_failure_does_not_count_for_another_property() {
    let input = "int main() { int x = __VERIFIER_nondet_int(); assert(x == x); assert(x != 5); }";
    let file = Genuine::new(json!({"job": "verify", "input": input}));
    let properties = &file.0["result"]["properties"];
    let mut lie = properties[1].clone();
    lie["name"] = properties[0]["name"].clone();
    file.check("/result/properties/0", lie, REFUTED, "has other properties");
}

#[test]
fn horn_evidence_is_put_into_the_clauses() {
    let clauses = |bad: &str| {
        let input = format!(
            "(set-logic HORN) (declare-fun p (Int) Bool) (assert (p 0))
             (assert (forall ((x Int)) (=> (p x) (p (+ x 1)))))
             (assert (forall ((x Int)) (=> (and (p x) {bad}) false)))"
        );
        Genuine::new(json!({"job": "verify", "input": input}))
    };
    let file = clauses("(< x 0)");
    file.check("/result/model", "(define-fun p ((x Int)) Bool true)", REFUTED, "breaks a clause");
    file.check("/result/model", "(assert false)", REFUTED, "no list of definitions");
    file.check("/result/certificate", UNRELATED, REFUTED, "not about this input");
    let file = clauses("(> x 1)");
    file.check("/result/trace/1/values/x", "5", REFUTED, "step 2");
    file.check("/result/trace/1/inference/clause", 99, REFUTED, "does not fit");
    file.check("/result/trace/1/inference/fact", "p(8)", REFUTED, "other facts");
}

#[test]
fn a_model_may_define_a_fold_and_no_other_recursive_function() {
    let input = "(set-logic HORN) (declare-datatypes ((N 0)) (((z) (s (before N)))))
        (declare-fun p (N Int) Bool) (assert (p z 0))
        (assert (forall ((x N) (i Int)) (=> (p x i) (p (s x) (+ i 1)))))
        (assert (forall ((x N) (i Int) (j Int)) (=> (and (p x i) (p x j)) (= i j))))";
    let file = Genuine::new(json!({"job": "verify", "input": input, "engine": "folds"}));
    let endless = "(define-fun-rec size_N ((x N)) Int (+ 1 (size_N x)))
        (define-fun p ((x N) (i Int)) Bool (= i (size_N x)))";
    let undefined = "(define-fun p ((x N) (i Int)) Bool (= i (size_N x)))";
    file.check("/result/model", undefined, REFUTED, "lacks the definition");
    file.check("/result/model", endless, REFUTED, "no list of definitions");
}

#[test]
fn a_step_that_stands_for_many_rounds_is_checked_again() {
    let input = "(set-logic HORN) (declare-fun p (Int) Bool) (assert (p 0))
        (assert (forall ((x Int)) (=> (and (p x) (distinct x 777)) (p (+ x 2)))))
        (assert (forall ((x Int)) (=> (and (p x) (= x 2000000000)) false)))";
    let file = Genuine::new(json!({"job": "verify", "input": input}));
    let steps = file.0["result"]["trace"].as_array().unwrap();
    let last = steps.iter().rposition(|it| it["inference"]["leap"].is_object()).unwrap();
    let leap = |field: &str| format!("/result/trace/{last}/inference/leap/{field}");
    file.check(&leap("rounds"), 5, REFUTED, "no derivation");
    file.check(&leap("cycle/0/values/x"), "k", REFUTED, "no derivation");
    file.check(&leap("cycle/0/values/x"), "true", REFUTED, "does not fit");
    file.check(&leap("closed_form"), "p(k)", REFUTED, "other facts");
    file.check("/request/input", input.replace("777", "778000"), REFUTED, "no derivation");

    let named = "(declare-datatypes ((R 0)) (((k (value Int))))) (declare-fun p";
    Genuine::new(json!({"job": "verify", "input": input.replace("(declare-fun p", named)}));

    let input = "unsigned x = 0; while (x < 2000000000u) x += 2; assert(x != 2000000000u);";
    let file = Genuine::new(json!({"job": "verify", "input": input}));
    file.check("/result/properties/0/failure/leaps/0/rounds", 5, REFUTED, "other leaps");
}

#[test]
fn other_jobs_are_run_again() {
    let input = "method m(s: Seq[Int]) ensures |s| == 0";
    let file = Genuine::new(json!({"job": "sequences", "input": input}));
    let unsat = ["/result/answers/0", "/result/checks/0/answer"].map(|at| (at, json!("unsat")));
    file.check_all(&unsat, REFUTED, "a new run says sat");
    file.check("/result/checks/0/counterexample/s", "Seq()", UNCONFIRMED, "a new run differs");

    let file = Genuine::new(json!({"job": "explain", "input": "x > 5 && x < 3"}));
    file.check("/request/input", "x > 5 && x < 9", REFUTED, "a new run says Satisfiable");

    let exercise = json!({"kind": "shorter", "shorter_than": 9, "answers": ["x > 5"]});
    let file =
        Genuine::new(json!({"job": "exercise", "input": "x > 5 && x > 3", "exercise": exercise}));
    file.check("/request/exercise/answers/0", "x > 3", REFUTED, "a new run says Not equivalent");

    let file = Genuine::new(json!({"job": "solve", "input": "(assert y)"}));
    file.check("/request/input", inputs::EASY, REFUTED, "a new run says good");
}

#[test]
fn a_run_without_an_answer_is_not_confirmed() {
    let file = file_of(&Server::start(&[]), &inputs::hard(0.05));
    assert_eq!(replay(file.to_string(), " --json").json(3)["standing"], "unconfirmed");
}

#[test]
fn files_are_read_as_people_save_them_or_refused_by_cause() {
    let mut file = file_of(&Server::start(&[]), &inputs::easy());
    file["title"] = "Café\u{1b}[2J\nConfirmed".into();
    let saved = format!("\u{feff}{file:#}").replace('\n', "\r\n");
    let finished = replay(&saved, "");
    assert_eq!(finished.status, 0, "{}", finished.errors);
    assert!(finished.output.contains("Title: Café [2J Confirmed\n"), "{}", finished.output);
    assert!(finished.output.contains("evidence   the model of check 1"), "{}", finished.output);
    assert!(finished.output.contains("run again  check 1"), "{}", finished.output);

    let changed = |pointer, value| tampered(&file, &[(pointer, value)]).to_string();
    for (text, words) in [
        (saved[..saved.len() / 2].to_string(), "EOF"),
        (inputs::EASY.to_string(), "not a run file"),
        (changed("/version", json!(2)), "has version 2"),
        (changed("/result", json!({"job": "solve"})), "damaged"),
        (changed("/request/options", json!({"timeout": -1})), "timeout"),
    ] {
        assert_error(&replay(text, " --json").json(2), "input", words);
    }
}
