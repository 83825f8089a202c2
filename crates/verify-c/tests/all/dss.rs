//! Summary synthesis against the interpreter, over a faulty network, and with lying workers.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use entail_c::horn::Graph;
use entail_c::{Interpreter, Outcome, Script};
use entail_engines::{Settings, Strategy};
use entail_logic::{Op, Pool, Term, TermMap, read_formula};
use entail_solver::{Answer, Budget, Context};
use entail_verify_c::Finding;
use entail_verify_c::dss::messages::{Analysed, Direction, Reply, Summary, Task};
use entail_verify_c::dss::{Crew, Log, Threads, Worker, check_program};
use fastrand::Rng;

const TWO_LOOPS: &str = "int s = 0;
    for (int i = 0; i < 3; i++) s += 2;
    int n = __VERIFIER_nondet_int();
    for (int j = 0; j < 2; j++) if (n == 41 + j) s++;
    assert(s != LAST);";

fn graph(text: &str) -> Arc<Graph> {
    Arc::new(Graph::new(entail_c::read(text, &Default::default()).unwrap()))
}

/// It fails if `last` is 6 or 7.
fn two_loops(last: i32) -> Arc<Graph> {
    graph(&TWO_LOOPS.replace("LAST", &last.to_string()))
}

fn budget() -> Budget {
    Budget::new(Duration::from_secs(120))
}

/// For each site, whether it is safe.
fn run(
    graph: &Arc<Graph>,
    trims: bool,
    crew: &mut dyn Crew,
    budget: &Budget,
) -> (Vec<Option<bool>>, Log) {
    let settings = Settings { engine: Strategy::Dss, trims, ..Settings::default() };
    let (findings, log) = check_program(graph, &settings, crew, budget, &mut |_| {});
    let verdict = |finding| match finding {
        Finding::Safe(_) => Some(true),
        Finding::Unsafe(_) => Some(false),
        Finding::Unknown(_) => None,
    };
    (findings.into_iter().map(verdict).collect(), log)
}

fn on_threads(graph: &Arc<Graph>, trims: bool, budget: &Budget) -> (Vec<Option<bool>>, Log) {
    let two = Settings { threads: 2, ..Settings::default() };
    run(graph, trims, &mut Threads::start(graph, &two, budget), budget)
}

/// A new worker for each task, and everything as JSON. `meddle` gives the replies that arrive.
struct Network<F> {
    graph: Arc<Graph>,
    meddle: F,
    replies: VecDeque<Reply>,
    rng: Rng,
}

impl<F: FnMut(&Task, Reply) -> Vec<Reply>> Network<F> {
    fn new(graph: &Arc<Graph>, meddle: F) -> Self {
        Network { graph: graph.clone(), meddle, replies: VecDeque::new(), rng: Rng::with_seed(1) }
    }
}

impl<F: FnMut(&Task, Reply) -> Vec<Reply>> Crew for Network<F> {
    fn size(&self) -> usize {
        3
    }

    fn send(&mut self, task: Task) {
        let task: Task = serde_json::from_str(&serde_json::to_string(&task).unwrap()).unwrap();
        let reply = Worker::new(self.graph.clone()).perform(&task, &budget());
        let reply = serde_json::from_str(&serde_json::to_string(&reply).unwrap()).unwrap();
        self.replies.extend((self.meddle)(&task, reply));
    }

    /// Any reply may be next, and one time in five none is in time.
    fn receive(&mut self, _: Duration) -> Option<Reply> {
        let next = self.rng.choice(0..self.replies.len()).filter(|_| self.rng.u8(..5) > 0);
        self.replies.remove(next?)
    }

    fn abandon(&mut self) {}
}

/// Its one input is below 4, so the interpreter can try every run.
fn small_program(rng: &mut Rng) -> String {
    let statement = |rng: &mut Rng| {
        let (a, b) = if rng.bool() { ("x", "y") } else { ("y", "x") };
        match (rng.u8(..4), rng.i32(1..4)) {
            (0, n) => format!("{a} += {n};"),
            (1, n) => format!("{a} = {b} - {n};"),
            (2, n) => format!("if ({a} > {n}) {b}++; else {b}--;"),
            (_, n) => format!("if (i == {n}) break;"),
        }
    };
    let mut text = "int x = __VERIFIER_nondet_int(), y = 0; assume(0 <= x && x < 4);".to_string();
    for _ in 0..rng.u8(1..3) {
        let (rounds, first, second) = (rng.u8(1..4), statement(rng), statement(rng));
        text += &format!("for (int i = 0; i < {rounds}; i++) {{ {first} {second} }}");
    }
    text + &format!("assert(x {} y + {});", ["!=", "<=", ">="][rng.usize(..3)], rng.i32(-3..6))
}

fn fails_on(graph: &Graph, inputs: Vec<u64>) -> Option<usize> {
    let script = Script { inputs, ..Script::default() };
    match Interpreter::new(&graph.program).run(&mut script.follow(&mut || false), 1_000_000).outcome
    {
        Outcome::Exhausted => panic!("the run is too long"),
        Outcome::Failed(site) => Some(site),
        _ => None,
    }
}

#[test]
fn small_random_programs_get_the_verdict_of_all_their_runs() {
    let mut seen = [0, 0];
    for seed in 0..8 {
        let text = small_program(&mut Rng::with_seed(seed));
        let graph = graph(&text);
        let is_safe = (0..4).all(|input| fails_on(&graph, vec![input]).is_none());
        seen[usize::from(is_safe)] += 1;
        for trims in [false, true] {
            assert_eq!(on_threads(&graph, trims, &budget()).0, [Some(is_safe)], "{trims}: {text}");
        }
    }
    assert!(seen[0] > 0 && seen[1] > 0, "{seen:?}");
}

#[test]
fn no_run_of_a_rich_random_program_fails_where_it_is_proved_safe() {
    let mut failures = 0;
    for seed in 0..4 {
        let text = entail_c::random::program(seed);
        let checks = entail_c::Checks::DEFAULT;
        let program = entail_c::read(&text, &entail_c::Options { checks, ..Default::default() });
        let (graph, mut rng) = (Arc::new(Graph::new(program.unwrap())), Rng::with_seed(seed));
        let verdicts = on_threads(&graph, seed % 2 == 0, &Budget::new(Duration::from_secs(1))).0;
        for _ in 0..50 {
            let failed = fails_on(&graph, (0..20).map(|_| rng.u64(..) >> rng.u8(..64)).collect());
            assert_ne!(failed.and_then(|site| verdicts[site]), Some(true), "{text}");
            failures += usize::from(failed.is_some());
        }
    }
    assert!(failures > 0);
}

#[test]
fn nested_loops_recursion_and_several_assertions_are_decided() {
    let cases: [(&str, &[Option<bool>]); 4] = [
        (
            "int i = 0; while (i < 9) { int j = 0; while (j < i) j++; assert(j == i); i++; }",
            &[Some(true)],
        ),
        (
            "int x = 0; while (x < 3) x++; assert(x == 3); assert(x == 4);",
            &[Some(true), Some(false)],
        ),
        (
            "int down(int n) { if (n <= 0) return 0; return down(n - 1); }
             int main() { assert(down(__VERIFIER_nondet_int()) == 0); }",
            &[Some(true)],
        ),
        (
            "void down(int n) { assert(n != 2); if (n > 0) down(n - 1); } int main() { down(4); }",
            &[Some(false)],
        ),
    ];
    for (text, expected) in cases {
        for trims in [false, true] {
            assert_eq!(on_threads(&graph(text), trims, &budget()).0, expected, "{text}");
        }
    }
}

#[test]
fn violations_pass_back_over_calls_that_return() {
    let sum = "int sum(int n) { if (n <= 0) return 0; return n + sum(n - 1); }";
    let fibonacci = "int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }";
    let reads = "int read(int n) { if (n == 0) return 0; int a = __VERIFIER_nondet_int();
        assume(0 <= a && a < 10); return a + 10 * read(n - 1); }";
    let input = "int n = __VERIFIER_nondet_int();";
    for (function, main, is_safe) in [
        (sum, "assert(sum(n) != 6);", false),
        (sum, "int k = 0; while (k < 2) k++; assert(sum(k) + n != 40);", false),
        (sum, "assume(n > 0); int a = sum(n); assert(sum(a) != 6);", false),
        (sum, "assume(n < 1); int k = 0; while (k < 2) k++; assert(sum(n) == 0);", true),
        (fibonacci, "assert(fib(n) != 2);", false),
        (reads, "for (int i = 0; i < 1; i++) assert(read(2) != 73 || n != 5);", false),
    ] {
        let text = format!("{function} int main() {{ {input} {main} }}");
        let graph = graph(&text);
        for trims in [false, true] {
            let network = &mut Network::new(&graph, |_, reply| vec![reply]);
            assert_eq!(run(&graph, trims, network, &budget()).0, [Some(is_safe)], "{text}");
        }
    }
}

#[test]
fn lost_late_and_repeated_messages_change_no_verdict() {
    for (last, trims) in [(7, true), (7, false), (5, true), (5, false)] {
        let (graph, mut rng) = (two_loops(last), Rng::with_seed(last as u64));
        let network = &mut Network::new(&graph, |_, reply| vec![reply; rng.usize(..3)]);
        assert_eq!(run(&graph, trims, network, &budget()).0, [Some(last == 5)]);
    }
}

#[test]
fn false_summaries_fail_the_check_of_the_evidence() {
    let says = |truth: bool| Summary { script: format!("(assert {truth})"), live: Vec::new() };
    let failing = two_loops(7);
    let network = &mut Network::new(&failing, |task, mut reply| {
        if let (Direction::Forward(_), Analysed::Message(it)) = (&task.direction, &mut reply.result)
        {
            it.summary = says(false);
        }
        vec![reply]
    });
    assert_eq!(run(&failing, true, network, &budget()).0, [None]);

    let safe = graph("int x = 0; while (x < 3) x++; assert(x == 3);");
    let network = &mut Network::new(&safe, |task, mut reply| {
        match (&task.direction, &mut reply.result) {
            (Direction::Backward(_), Analysed::Message(it)) => it.summary = says(true),
            (Direction::Forward(_), result) => *result = Analysed::Undecided,
            _ => {}
        }
        vec![reply]
    });
    let (verdicts, log) = run(&safe, true, network, &budget());
    assert!(log.messages.iter().any(|it| it.is_violation && it.to.is_empty()));
    assert_eq!(verdicts, [None]);
}

/// Over the variables' names without an index, with the intermediate values quantified.
fn states(pool: &mut Pool, summary: &Summary) -> Term {
    let mut source = Pool::new();
    let formula = read_formula(&mut source, &summary.script).unwrap().term;
    let (mut copies, mut intermediates) = (TermMap::default(), Vec::new());
    for constant in source.constants(&[formula]) {
        let (name, sort) =
            (source.name(source.as_variable(constant).unwrap()), source.sort(constant));
        let copy = if summary.live.iter().any(|live| live == name) {
            let symbol = pool.declare(name.split_once('@').unwrap().0, &[], sort.clone());
            pool.variable(symbol.unwrap())
        } else {
            intermediates.push(pool.fresh_constant(name, sort.clone()));
            intermediates[intermediates.len() - 1]
        };
        copies.insert(constant, copy);
    }
    let formula = pool.import(&source, formula, &mut copies).unwrap();
    if intermediates.is_empty() {
        formula
    } else {
        pool.quantify(Op::Exists, &intermediates, formula)
    }
}

#[test]
fn a_trimmed_summary_stands_for_the_same_states() {
    let (context, pool, mut compared) = (Context::new(), &mut Pool::new(), 0);
    let random = (20..22).map(|seed| graph(&small_program(&mut Rng::with_seed(seed))));
    for graph in random.chain([two_loops(7), two_loops(5)]) {
        let log = on_threads(&graph, true, &budget()).1;
        assert!(log.bytes_sent < log.bytes_before);
        for message in log.messages.iter().map(|sent| &sent.message) {
            let Some(untrimmed) = &message.untrimmed else { continue };
            let (long, short) = (states(pool, untrimmed), states(pool, &message.summary));
            let mut solver = context.solver();
            let differ = pool.app(Op::Xor, &[long, short]);
            solver.assert(pool, differ);
            let answer = solver.check(&Budget::new(Duration::from_secs(1)));
            assert_ne!(answer, Answer::Sat, "{message:#?}");
            compared += usize::from(answer == Answer::Unsat);
        }
    }
    assert!(compared > 12, "{compared}");
}

#[test]
fn untrimmed_messages_are_path_formulas_that_follow_the_edges() {
    let log = on_threads(&two_loops(7), false, &budget()).1;
    let blocks: Vec<_> = log
        .blocks
        .values()
        .map(|it| (&*it.entry, &*it.exit, Vec::from_iter(it.lines.clone())))
        .collect();
    let expected = [
        ("start", "loop at line 2", vec![1, 2]),
        ("loop at line 2", "loop at line 2", vec![2]),
        ("loop at line 2", "loop at line 4", vec![2, 3, 4]),
        ("loop at line 4", "loop at line 4", vec![4]),
        ("loop at line 4", "failure", vec![4, 5]),
    ];
    assert_eq!(blocks, expected);
    assert_eq!(log.bytes_sent, log.bytes_before);
    for sent in &log.messages {
        let edge = |&to: &usize| if sent.is_violation { (to, sent.from) } else { (sent.from, to) };
        assert!(sent.to.iter().all(|to| log.edges.contains(&edge(to))), "{sent:?}");
    }
    let last = log.messages.last().unwrap();
    assert!(last.is_violation && last.from == 0 && last.to.is_empty());
    assert!(last.message.summary.script.contains("s@3"), "{last:?}");
}
