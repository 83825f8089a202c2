//! Failures that take a billion rounds, or a large array.

use std::sync::Arc;
use std::time::Duration;

use entail_c::horn::Graph;
use entail_engines::{Settings, Strategy};
use entail_solver::Budget;
use entail_verify_c::{Finding, check_program};

/// The inputs of the run that fails at the program's one assertion, and the rounds of its leaps.
#[track_caller]
fn failure(text: &str, engine: Strategy) -> (Vec<u64>, u64) {
    let graph = Arc::new(Graph::new(entail_c::read(text, &Default::default()).unwrap()));
    let (settings, budget) =
        (Settings { engine, ..Settings::default() }, Budget::new(Duration::from_secs(120)));
    match &check_program(&graph, &settings, &budget, &mut |_| {})[..] {
        [Finding::Unsafe(found)] => {
            (found.story.run.script().inputs, found.story.leaps.iter().map(|it| it.rounds).sum())
        }
        _ => panic!("no failure was found by {engine:?}: {text}"),
    }
}

#[test]
fn a_program_without_inputs_is_run_to_its_end() {
    for text in [
        "unsigned x = 0, y = 7; while (x < 2000000000u) { x += 2; y += 1; } assert(y != 1000000007u);",
        "long y = 0; for (int x = 1000000000; x > -5; x--) y -= 3; assert(y != -3000000015);",
        "int y = 0; for (int i = 0; i < 1000000000; i++) if (i % 3 == 0) y++; assert(y != 333333334);",
        "int x = 0; while (x < 1000000000) { for (int y = 0; y < 10; y++); x++; } assert(x % 2);",
        "void add(int *p) { *p += 2; }
         int main() { int x = 0; for (int i = 0; i < 1000000000; i++) add(&x); assert(x < 2000000000); }",
    ] {
        assert!(failure(text, Strategy::Auto).1 > 999_000_000, "{text}");
    }
}

#[test]
fn the_one_input_that_fails_is_found() {
    for (main, input) in [
        ("int x = 0, y = 7; while (x < n) { x++; y += 2; } assert(y != 1975308649);", 987_654_321),
        ("int y = 0; while (n > 0) { n--; y++; } assert(y != 987654321);", 987_654_321),
        ("assert(count(count(n) + 5) != 987654321);", 987_654_316),
        (
            "int y = 0; for (int x = 0; x < n; x++) if (x < 600000000) y++; else y--;
             assert(n < 600000000 || y != 212345679);",
            987_654_321,
        ),
    ] {
        let text = format!(
            "int count(int n) {{ int i = 0; while (i < n) i++; return i; }}
             int main() {{ int n = __VERIFIER_nondet_int(); {main} }}"
        );
        for engine in [Strategy::Auto, Strategy::Acceleration] {
            let (inputs, rounds) = failure(&text, engine);
            assert!(inputs == [input] && rounds > 900_000_000, "{main}: {inputs:?}");
        }
    }
}

#[test]
fn each_round_gets_its_input() {
    let text = "int x = 0; while (__VERIFIER_nondet_int() == 77) x++; assert(x != 3000);";
    assert_eq!(failure(text, Strategy::Acceleration).0.len(), 3001);
}

#[test]
fn large_arrays_are_filled_and_copied() {
    let text = "int a[100000], b[100000];
        int main() { for (int i = 0; i < 100000; i++) a[i] = i;
            for (int i = 0; i < 100000; i++) b[i] = a[i]; assert(b[99998] != 99998); }";
    assert_eq!(failure(text, Strategy::Auto), (Vec::new(), 0));
}
