//! Ranges against the interpreter, their check on bad evidence, and programs that need them.

use std::cell::Cell;
use std::sync::Arc;
use std::time::Duration;

use entail_c::horn::{
    Case, Choices, Encoding, Exploration, Explored, Goal, Graph, Part, Precision,
};
use entail_c::{Checks, Interpreter, Options, Outcome, random};
use entail_check::{Argument, Checker, Unproved};
use entail_solver::{Budget, Context};
use entail_verify_c::{Finding, check_program};
use fastrand::Rng;

const MOST_POLLS: usize = 300;
const ENCODINGS: [Encoding; 2] = [Encoding::Integers, Encoding::Bits];

fn graph(text: &str, checks: Checks) -> Graph {
    let text = text.replace('?', "__VERIFIER_nondet_int()");
    let program = entail_c::read(&text, &Options { checks, ..Options::default() });
    Graph::new(program.unwrap_or_else(|fault| panic!("{}\n{text}", fault.locate(&text))))
}

fn budget() -> Budget {
    Budget::new(Duration::from_secs(120))
}

fn closed(graph: &Graph, sites: &[usize], precision: Precision) -> Option<Vec<Case>> {
    let polls = Cell::new(0);
    let gives_up = || polls.replace(polls.get() + 1) > MOST_POLLS;
    match Exploration::new(graph, sites, precision)?.advance(&gives_up) {
        Explored::Closed(cases) => Some(cases),
        _ => None,
    }
}

fn check(graph: &Graph, encoding: Encoding, texts: Vec<String>) -> Result<(), Unproved> {
    let (context, budget) = (Context::new(), budget());
    let (goals, argument) = (vec![Goal::Failure(0)], Argument::Cases(texts));
    Checker::interim(&context, &budget).unreached(graph, goals, encoding, argument).map(drop)
}

fn texts(cases: &[Case]) -> Vec<String> {
    cases.iter().map(Case::to_string).collect()
}

fn fails(graph: &Graph, inputs: Vec<u64>) -> Option<usize> {
    let choices = Choices::of_inputs(inputs);
    match Interpreter::new(&graph.program).run(&mut choices.replay(&graph.program), 200_000).outcome
    {
        Outcome::Failed(site) => Some(site),
        _ => None,
    }
}

/// It makes at most four moves, each one of three.
fn machine(rng: &mut Rng) -> String {
    let mut rule = |_| {
        let (input, mode, next, limit) = (rng.u8(1..4), rng.u8(..3), rng.u8(..3), rng.i32(-9..9));
        let effect = match rng.u8(..4) {
            0 => format!("level = level % 7 - {}", rng.u8(..9)),
            1 => format!("level = level / 2 + {}", rng.u8(..9)),
            2 => "seen[mode] = input".into(),
            _ => "level = seen[input - 1] * 3 - 4".to_string(),
        };
        format!(
            "if (input == {input} && (mode == {mode} || level < {limit})) {{ {effect}; mode = {next}; }} else "
        )
    };
    let rules: String = (0..6).map(&mut rule).collect();
    format!(
        "int seen[3], mode = 0, level = 5;
         int main() {{ for (int moves = 0; moves < 4; moves++) {{
             int input = ?; if (input < 1 || input > 3) return 0;
             {rules};
             assert(mode != {} || level > {} || seen[{}] != 0);
         }} }}",
        rng.u8(1..3),
        rng.i32(-6..4),
        rng.u8(..3)
    )
}

#[test]
fn the_cases_of_random_machines_are_accepted_just_if_no_run_fails() {
    let (rng, mut counts) = (&mut Rng::with_seed(1), [0, 0]);
    for round in 0..24 {
        let text = machine(rng);
        let graph = graph(&text, Checks::default());
        let moves = |run: u64| [1, 3, 9, 27].map(|weight| run / weight % 3 + 1).to_vec();
        let is_safe = (0..81).all(|run| fails(&graph, moves(run)).is_none());
        assert_eq!(closed(&graph, &[0], Precision::Values).is_some(), is_safe, "{text}");
        for precision in [Precision::Loops, Precision::Comparisons(2), Precision::Values] {
            let is_closed = closed(&graph, &[0], precision).is_some();
            let cases = closed(&graph, &[], precision).unwrap();
            let checked = check(&graph, ENCODINGS[round % 2], texts(&cases));
            assert!(if checked.is_ok() { is_safe } else { !is_closed }, "{checked:?}\n{text}");
        }
        counts[usize::from(is_safe)] += 1;
    }
    assert!(counts[0] > 2 && counts[1] > 2, "{counts:?}");
}

#[test]
fn ranges_allow_the_failures_of_random_programs() {
    let (rng, mut compared) = (&mut Rng::with_seed(1), 0);
    for seed in 0..30 {
        let text = if seed % 2 == 0 {
            random::program(seed)
        } else {
            random::with_headers(&random::with_faults(seed))
        };
        let options = Options { checks: Checks::DEFAULT, ..Options::default() };
        let graph = Graph::new(entail_c::read(&text, &options).unwrap());
        let site = (0..8).find_map(|_| fails(&graph, (0..40).map(|_| rng.u64(..3)).collect()));
        let Some(site) = site else { continue };
        assert_eq!(closed(&graph, &[site], Precision::Loops), None, "{text}");
        compared += usize::from(Exploration::new(&graph, &[site], Precision::Loops).is_some());
    }
    assert!(compared > 3, "{compared}");
}

#[test]
fn cases_that_leave_out_a_state_are_rejected() {
    let text = "int flags[4]; int main() { int at = 0, level = ?; if (level < 3 || level > 9) return 0;
        while (?) { flags[at] = level; at = (at + 1) % 3; assert(flags[3] == 0 && flags[at] < 10); } }";
    let graph = graph(text, Checks::default());
    let cases = closed(&graph, &[0], Precision::Values).unwrap();
    assert!(cases.iter().flat_map(|it| &it.bounds).any(|it| it.0.1 == Part::Others));
    let mut lies = vec![Vec::new(), cases[1..].to_vec(), cases[..cases.len() - 1].to_vec()];
    let mut lie = |at: usize, change: &dyn Fn(&mut Case)| {
        lies.push(cases.clone());
        change(&mut lies.last_mut().unwrap()[at]);
    };
    lie(0, &|start| start.bounds = cases[1].bounds.clone());
    for (at, case) in cases.iter().enumerate() {
        lie(at, &|case| case.next.clear());
        lie(at, &|case| case.next = vec![0]);
        lie(at, &|case| case.node = usize::MAX);
        for bound in 0..case.bounds.len() {
            lie(at, &|case| case.bounds[bound].1.low += 1);
            lie(at, &|case| case.bounds[bound].1.low = i128::MIN);
            lie(at, &|case| case.bounds[bound].0.0 = usize::MAX);
            lie(at, &|case| {
                let range = &mut case.bounds[bound].1;
                (range.low, range.high) = (range.low - 1, range.high - 1);
            });
        }
    }
    for encoding in ENCODINGS {
        assert_eq!(check(&graph, encoding, texts(&cases)), Ok(()));
        for lie in lies.iter().map(|it| texts(it)).chain([vec!["no case".into()]]) {
            let checked = check(&graph, encoding, lie.clone());
            assert!(matches!(checked, Err(Unproved::Refuted(_))), "{lie:?}");
        }
    }
}

fn is_safe(text: &str) -> bool {
    let graph = Arc::new(graph(text, Checks::DEFAULT));
    let findings = check_program(&graph, &Default::default(), &budget(), &mut |_| {});
    findings.iter().all(|it| matches!(it, Finding::Safe(_)))
}

#[test]
fn many_loops_in_a_row_are_proved() {
    let loops = "for (i = 0; i < n; i++);\n".repeat(40);
    assert!(is_safe(&format!(
        "int main() {{ int n = ?, i; if (n < 0) return 0; {loops} assert(i == n); }}"
    )));
}

#[test]
fn a_small_array_is_sorted() {
    assert!(is_safe(
        "int a[4]; for (int i = 0; i < 4; i++) a[i] = ?;
         for (int i = 0; i < 4; i++) for (int j = 0; j + 1 < 4 - i; j++)
             if (a[j] > a[j + 1]) { int t = a[j]; a[j] = a[j + 1]; a[j + 1] = t; }
         for (int i = 0; i < 3; i++) assert(a[i] <= a[i + 1]);"
    ));
}
