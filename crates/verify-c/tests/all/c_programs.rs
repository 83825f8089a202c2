//! The encodings of C against the interpreter, and the checks of evidence on bad evidence.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use entail_c::horn::{Choices, Clauses, Encoding, Goal, Graph, Unrolling};
use entail_c::{Checks, DataModel, Interpreter, Options, Outcome, Story, random};
use entail_check::{Checker, failing_choices};
use entail_engines::{Settings, Strategy};
use entail_logic::{Bits, Evaluator, Model, Op, Pool, Sort, Term, Value};
use entail_solver::{Budget, Context};
use entail_systems::Solution;
use entail_verify_c::{Finding, check_program};
use fastrand::Rng;

const ENCODINGS: [Encoding; 2] = [Encoding::Bits, Encoding::Integers];

fn graph(text: &str, checks: Checks) -> Graph {
    let program = entail_c::read(text, &Options { checks, ..Options::default() });
    Graph::new(program.unwrap_or_else(|fault| panic!("{}\n{text}", fault.locate(text))))
}

fn budget() -> Budget {
    Budget::new(Duration::from_secs(60))
}

fn between(rng: &mut Rng, low: i128, high: i128) -> i128 {
    let candidates =
        [low + rng.i128(0..2), high - rng.i128(0..2), rng.i128(-4..9), rng.i128(low..=high)];
    candidates[rng.usize(..4)].clamp(low, high)
}

/// Values for the constants in the terms, within the ranges that the context gives.
fn random_model(pool: &Pool, context: Term, terms: &[Term], rng: &mut Rng) -> Model {
    let (mut model, bounds) = (Model::default(), pool.conjuncts(context));
    for constant in pool.constants(&[terms, &[context]].concat()) {
        let bound = |side: usize| {
            let atom =
                bounds.iter().find(|&&atom| pool.args(atom).get(1 - side) == Some(&constant));
            i128::try_from(pool.value(pool.args(*atom.unwrap())[side]).unwrap().as_int().unwrap())
                .unwrap()
        };
        let value = match pool.sort(constant) {
            Sort::Bool => Value::Bool(rng.bool()),
            Sort::Int => Value::Int(between(rng, bound(0), bound(1)).into()),
            &Sort::BitVec(width) => {
                let half = 1 << (width - 1);
                Value::Bits(Bits::wrapping(width, &between(rng, -half, half - 1).into()))
            }
            other => Value::default_of(other),
        };
        model.set(pool.as_variable(constant).unwrap(), value);
    }
    model
}

/// On random inputs, the formulas take the branches that the interpreter takes. Gives how many
/// runs were compared.
fn compare_runs(text: &str, checks: Checks, encoding: Encoding, runs: usize) -> usize {
    compare_runs_with(text, &Options { checks, ..Options::default() }, encoding, runs)
}

fn compare_runs_with(text: &str, options: &Options, encoding: Encoding, runs: usize) -> usize {
    let graph = Graph::new(
        entail_c::read(text, options)
            .unwrap_or_else(|fault| panic!("{}\n{text}", fault.locate(text))),
    );
    let (pool, rng) = (&mut Pool::new(), &mut Rng::with_seed(1));
    let Unrolling { region, cut, is_exact, .. } = Unrolling::new(pool, &graph, encoding, 12);
    assert!(is_exact || encoding == Encoding::Integers);
    let (interpreter, mut compared) = (Interpreter::new(&graph.program), 0);
    let terms: Vec<Term> = region.goals.values().copied().chain([cut]).collect();
    for _ in 0..if is_exact { runs } else { 0 } {
        let model = random_model(pool, region.context, &terms, rng);
        let mut evaluator = Evaluator::new(&model);
        if evaluator.truth(pool, cut).unwrap() {
            continue;
        }
        let reached = region.goals.iter().filter(|it| evaluator.truth(pool, *it.1).unwrap());
        let encoded: BTreeSet<Goal> = reached.map(|it| *it.0).collect();
        let mut choices = Choices::default();
        choices.extend(pool, &region, &model);
        let script = interpreter.run(&mut choices.replay(&graph.program), 1_000_000).script();
        let Story { run, turns, .. } = interpreter.narrate(&script, 1_000_000, 0);
        assert!(!matches!(run.outcome, Outcome::Unforeseen(..)), "{:?}\n{text}", run.outcome);
        let edges = graph
            .program
            .functions
            .iter()
            .enumerate()
            .flat_map(|(id, it)| it.edges.iter().enumerate().map(move |edge| (id, edge)));
        let branches = edges.filter(|(_, (_, edge))| {
            edge.branch.is_some() && edge.turn.is_some_and(|it| turns.contains(&it))
        });
        let mut taken: BTreeSet<Goal> =
            branches.map(|(id, (at, _))| Goal::Branch(id, at)).collect();
        if let Outcome::Failed(site) = run.outcome {
            taken.insert(Goal::Failure(site));
        }
        assert_eq!(encoded, taken, "{encoding:?} on {:?}\n{text}", choices.inputs);
        compared += 1;
    }
    compared
}

#[test]
fn random_programs_run_as_their_encodings_say() {
    let all = Checks::DEFAULT;
    let mut compared = [0, 0];
    for seed in 0..40 {
        let checks = if seed % 4 == 0 { all } else { Checks::default() };
        for (count, encoding) in compared.iter_mut().zip(ENCODINGS) {
            *count += compare_runs(&random::program(seed), checks, encoding, 4);
        }
    }
    assert!(compared[0] > 80 && compared[1] > 0, "{compared:?}");
}

/// The programs that the interpreter is held against gcc on. `ENTAIL_C_PROGRAMS` sets how many of each
/// kind are tried under each data model.
#[test]
fn random_programs_with_memory_run_as_their_encodings_say() {
    let count = std::env::var("ENTAIL_C_PROGRAMS").map_or(12, |count| count.parse().unwrap());
    let mut compared = 0;
    for seed in 0..2 * count {
        let data_model = if seed < count { DataModel::Ilp32 } else { DataModel::Lp64 };
        let memory = Checks { overflow: false, shift: false, leak: true, ..Checks::DEFAULT };
        let memory = if seed % 3 == 0 { Checks::default() } else { memory };
        for (text, checks) in
            [(random::with_memory(seed), memory), (random::with_faults(seed), Checks::DEFAULT)]
        {
            // The sum decides a branch, so that every value that goes into it is compared.
            let text = random::with_headers(&text.replace(
                "return 0;\n}",
                "if (top_sum & 1) top_sum++;\nif (top_sum % 3) top_sum++;\nreturn 0;\n}",
            ));
            for encoding in ENCODINGS {
                compared += compare_runs_with(
                    &text,
                    &Options { data_model, checks, ..Options::default() },
                    encoding,
                    4,
                );
            }
        }
    }
    assert!(compared as u64 > 10 * count, "{compared}");
    println!("{compared} runs were compared");
}

#[test]
fn each_operator_is_exact_in_both_encodings() {
    let expressions = [
        "a + b",
        "a - b - b",
        "a * b * a * b",
        "3 * a + b",
        "a / b",
        "a % b",
        "a / -3",
        "a % 8",
        "-a",
        "~a",
        "a & 0x75",
        "a & -8",
        "a | 6",
        "a ^ 0x80000001",
        "a << 7",
        "a >> 3",
        "(a < b) ^ (b < 3)",
        "(signed char)(a + b)",
        "(unsigned short)a + b",
        "a < b ? a + 1 : b - 1",
    ];
    let types = [
        ("int", "int"),
        ("unsigned", "uint"),
        ("signed char", "char"),
        ("long", "long"),
        ("unsigned long", "ulong"),
    ];
    let guards = ["1", "a < b", "!(a <= b)", "a != 0 && b >= 2", "a == b", "(unsigned char)a < 7"];
    for (index, expression) in expressions.iter().enumerate() {
        for (offset, (ctype, name)) in types.iter().enumerate() {
            let guard = guards[(index + offset) % guards.len()];
            let text = format!(
                "{ctype} a = __VERIFIER_nondet_{name}(), b = __VERIFIER_nondet_{name}(); int seen = 0;
                 if ({guard}) seen++; else {{ if (a - 1 < a) seen++; b = b + 1; }}
                 if ({guard}) {{ if (a + 1 > a) seen++; if (b - 1 < b) seen++; }}
                 long r = {expression};
                 if (r < 0) seen++; if (r % 3 == 0) seen++; if (r % 5 == 1) seen++;
                 if (r & 1) seen++; assert(r < 1000);"
            );
            for encoding in ENCODINGS {
                assert_eq!(compare_runs(&text, Checks::default(), encoding, 25), 25, "{text}");
            }
        }
    }
}

fn verdicts(graph: &Arc<Graph>, engine: Strategy, budget: &Budget) -> Vec<Option<bool>> {
    let settings = Settings { engine, ..Settings::default() };
    let verdict = |finding| match finding {
        Finding::Safe(_) => Some(true),
        Finding::Unsafe(_) => Some(false),
        Finding::Unknown(_) => None,
    };
    check_program(graph, &settings, budget, &mut |_| {}).into_iter().map(verdict).collect()
}

#[test]
fn the_clauses_find_the_one_input_that_fails() {
    let programs = [
        "int n = __VERIFIER_nondet_int(), s = 0; for (int i = 0; i < 3; i++) s += 2; assert(n + s != 7001);",
        "int down(int n) { if (n <= 0) return __VERIFIER_nondet_int() == 77; return down(n - 1) + 1; }
         int main() { int a = down(1); int b = __VERIFIER_nondet_int(); assert(a != 2 || b != 901); }",
        "int g; void f(int n) { int k = __VERIFIER_nondet_int(); if (n > 0) { g += k == 31; f(n - 1); }
         else assert(g != 2); } int main() { f(2); }",
        "unsigned x = __VERIFIER_nondet_uint(), y = x; for (int i = 0; i < 2; i++) y++; assert(y > x);",
    ];
    for text in programs {
        let graph = Arc::new(graph(text, Checks::default()));
        for engine in [Strategy::Spacer, Strategy::Bmc] {
            assert_eq!(verdicts(&graph, engine, &budget()), [Some(false)], "{engine:?}: {text}");
        }
    }
}

#[test]
fn a_wrong_invariant_is_rejected() {
    let graph = graph("int x = 0; while (x < 10) x++; assert(x == 10);", Checks::default());
    let (context, pool) = (Context::new(), &mut Pool::new());
    let system = Clauses::new(pool, &graph, Encoding::Integers).system(pool, &[0]).0;
    for (bound, is_right) in [(9, false), (10, true), (11, false)] {
        let bound = pool.int(bound);
        let solution =
            Solution(vec![pool.app(Op::Le, &[system.predicates[0].parameters[0], bound])]);
        assert_eq!(
            Checker::new(&context, &budget()).solution(pool, &system, solution).is_ok(),
            is_right
        );
    }
}

#[test]
fn wrong_inputs_are_rejected() {
    let graph = graph("int x = __VERIFIER_nondet_int(); assert(x != 42);", Checks::default());
    for (input, fails) in [(41, false), (42, true)] {
        let choices = Choices::of_inputs(vec![input]);
        assert_eq!(failing_choices(&graph, &choices, &budget()).is_some(), fails);
    }
}

#[test]
fn a_spent_budget_stops_only_a_long_replay() {
    let text = "int unset, i = 0, n = __VERIFIER_nondet_int();
        if (n < 0 && unset) n = 0;
        unsigned mixed = 1; // It has no closed form, so every round is taken.
        while (i < n) { i++; mixed = mixed * 5 + 3; }
        assert(i != n);";
    let graph = graph(text, Checks::default());
    let choices = |rounds| Choices::of_inputs(vec![rounds]);
    let spent = Budget::new(Duration::ZERO);

    let short = failing_choices(&graph, &choices(100), &spent).unwrap();
    assert!(short.story.skipped == 0 && short.story.steps.len() > 1);
    assert!(graph.reads_uninitialised() && short.is_portable);
    assert!(failing_choices(&graph, &choices(1_000_000), &spent).is_none());
}
