//! Proofs and failures of C programs.

use entail_c::horn::{Choices, Clauses, Encoding, Goal, Graph};
use entail_c::{Interpreter, Outcome, Script};
use entail_check::{
    Argument, Checked, Confirmers, Ground, Unproved, Unreached, failing_choices, failing_run,
    stored_text,
};
use entail_logic::{Op, Pool};

use crate::common::{ACCEPTED, ample, check, outcome};

fn program(body: &str) -> Graph {
    let text =
        format!("#include <assert.h>\nint __VERIFIER_nondet_int(void);\nint main() {{ {body} }}");
    let text = text.replace('?', "__VERIFIER_nondet_int()");
    let options = entail_c::Options { checks: entail_c::Checks::default(), ..Default::default() };
    Graph::new(entail_c::read(&text, &options).unwrap())
}

fn prove(graph: &Graph, argument: Argument) -> Result<Checked<Unreached>, Unproved> {
    let goals = (0..graph.program.sites.len()).map(Goal::Failure).collect();
    check(|it| it.unreached(graph, goals, Encoding::Integers, argument))
}

#[test]
fn unrollings_and_blocks() {
    let (safe, unsafe_) = (
        "int i = 0; while (i < 3 && ?) i++; assert(i <= 3);",
        "int i = 0; while (i < 3 && ?) i++; assert(i < 3);",
    );
    let table = [
        (safe, Argument::Unrolling(5), ACCEPTED),
        (safe, Argument::Unrolling(1), "No run goes beyond the bound."),
        (unsafe_, Argument::Unrolling(1), "No run goes beyond the bound."),
        (unsafe_, Argument::Unrolling(5), "No run within the bound reaches one of the places."),
        (safe, Argument::Blocks, "No path in block 2 reaches one of the places."),
        ("int i = ?; while (i > 0) i--; assert(i <= 0);", Argument::Blocks, ACCEPTED),
    ];
    for (body, argument, expected) in table {
        assert_eq!(outcome(prove(&program(body), argument)), expected, "{body}");
    }
}

#[test]
fn invariants() {
    let graph = program("int i = 0; while (i < 3 && ?) i++; assert(i <= 3);");
    let pool = &mut Pool::new();
    let i = Clauses::new(pool, &graph, Encoding::Integers).system(pool, &[]).0.predicates[0]
        .parameters[0];
    for (most, holds) in [(3, true), (2, false), (4, false)] {
        let most = pool.int(most);
        let invariant = pool.app(Op::Le, &[i, most]);
        let argument = Argument::Invariants(vec![stored_text(pool, invariant)]);
        assert_eq!(outcome(prove(&graph, argument)) == ACCEPTED, holds);
    }
    for texts in
        [vec![], vec!["(assert".into()], vec!["(declare-const j Int) (assert (> j 0))".into()]]
    {
        assert!(prove(&graph, Argument::Invariants(texts)).is_err());
    }
}

#[test]
fn a_program_without_input_is_run_and_no_solver_is_named() {
    let graph = program("int s = 0; for (int i = 0; i < 9; i++) s += i; assert(s == 36);");
    let run = prove(&graph, Argument::Unrolling(1)).unwrap();
    assert_eq!((run.ground, run.script.confirmers()), (Ground::Run, Confirmers::Nobody));
    assert!(run.script.text().contains("no proof"));
}

#[test]
fn a_short_run_is_spelled_out_for_the_solvers() {
    let graph = program("int s; s = 0; for (int i = 0; i < 4; i++) s += i; assert(s == 6);");
    let proof = prove(&graph, Argument::Unrolling(1)).unwrap();
    assert_eq!((proof.ground, proof.script.confirmers()), (Ground::Proof, Confirmers::Both));
    assert!(proof.script.text().contains("bvadd"), "{}", proof.script.text());
}

#[test]
fn a_claim_of_just_true_is_never_called_a_proof() {
    let folded = prove(&program("int x = ?; assert(x == x);"), Argument::Unrolling(1)).unwrap();
    assert_eq!((folded.ground, folded.script.confirmers()), (Ground::Folding, Confirmers::Nobody));
}

#[test]
fn what_ranges_alone_settle_is_put_to_the_solvers_in_bits() {
    let proof =
        prove(&program("int x = ?; if (x > 5) assert(x > 3);"), Argument::Unrolling(1)).unwrap();
    assert_eq!(proof.ground, Ground::Proof);
    assert!(proof.script.text().contains("BitVec"), "{}", proof.script.text());
}

#[test]
fn failures() {
    let graph = program("int x = ?; assert(x != 7);");
    let fails =
        |input| failing_choices(&graph, &Choices::of_inputs(vec![input]), &ample()).is_some();
    assert_eq!([7, 8].map(fails), [true, false]);

    let interpreter = Interpreter::new(&graph.program);
    let mut run = interpreter.run(&mut Script::default().follow(&mut || false), u64::MAX);
    run.outcome = Outcome::Failed(0);
    assert!(failing_run(&interpreter, run, &ample()).is_none());
}
