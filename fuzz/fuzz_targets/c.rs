//! A C program, and then a text that is tried as the invariant of each loop.

#![no_main]

use entail_c::automaton::Program;
use entail_c::horn::{Clauses, Encoding, Graph};
use entail_c::{Checks, DataModel, Interpreter, Options, Outcome, Script};
use entail_fuzz::{check_place, halves, read_twice, text_of};
use entail_logic::Pool;

const STEPS: u64 = 500;

entail_fuzz::mutator!("c");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = text_of(bytes);
    let (text, invariant) = halves(&text);
    let options = &options(text.len() / 4);
    let read = |text: &str| entail_c::read(text, options).map_err(|fault| fault.locate(text));
    let gist = |program: &Program| (program.variables.len(), program.sites.len());
    let Some(mut program) = read_twice(text, read, gist) else { return };
    let mut edges = program.functions.iter().flat_map(|function| &function.edges);
    assert!(edges.all(|edge| text.get(edge.span.start..edge.span.end).is_some()));

    let script = Script { inputs: vec![1, 2, 0, 3], indeterminates: vec![1, 0, 2] };
    let story = Interpreter::new(&program).narrate(&script, STEPS, 0);
    assert!(!matches!(story.run.outcome, Outcome::Unforeseen(..)));
    entail_c::harness(text, options, options.checks, &program, &story)
        .expect("a program that is read has a harness");

    if let Some(invariant) = invariant {
        let loops = program.functions.iter().flat_map(|function| &function.loops);
        let invariants = Vec::from_iter(loops.map(|found| (found.span, invariant)));
        match entail_c::read_with_invariants(text, options, &invariants) {
            Ok(extended) => program = extended,
            Err((_, fault)) => check_place(&fault.locate(invariant), invariant),
        }
    }
    let graph = Graph::new(program);
    for encoding in [Encoding::Bits, Encoding::Integers] {
        let pool = &mut Pool::new();
        let clauses = Clauses::new(pool, &graph, encoding);
        let (system, _) = clauses.system(pool, &Vec::from_iter(0..graph.program.sites.len()));
        if encoding == Encoding::Bits {
            for predicate in 0..system.predicates.len() {
                clauses.invariant(pool, &graph, predicate);
            }
        }
    }
});

fn options(choice: usize) -> Options {
    let on = choice & 1 == 0;
    Options {
        data_model: if choice & 2 == 0 { DataModel::Lp64 } else { DataModel::Ilp32 },
        checks: if on { Checks { leak: true, ..Checks::DEFAULT } } else { Checks::default() },
        ..Options::default()
    }
}
