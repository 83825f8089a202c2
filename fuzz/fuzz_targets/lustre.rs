//! A Lustre program, and then a text that is tried as its invariant and as each input's value.

#![no_main]

use std::collections::BTreeMap;

use entail_fuzz::{check_place, halves, read_twice, text_of};
use entail_logic::{Model, Pool};
use entail_lustre::{Main, Program, Smallness};
use entail_systems::Trace;

const STEPS: usize = 3;

entail_fuzz::mutator!("lustre");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = text_of(bytes);
    let (text, typed) = halves(&text);
    let read = |text: &str| entail_lustre::read(text).map_err(|fault| fault.locate(text));
    let Some(program) = read_twice(text, read, gist) else { return };
    program
        .skipped
        .into_iter()
        .chain(program.warnings)
        .for_each(|warning| check_place(&warning.locate(text), text));
    if let Ok(modules) = entail_lustre::read_modules(text) {
        let abstracted = modules
            .roots
            .iter()
            .flat_map(|&it| [modules.main(it, &|_| true), modules.contract(it)]);
        abstracted.flatten().for_each(|main| drop(main.lower_with_cycles(&mut Pool::new())));
    }
    let whole = entail_lustre::read_with_whole_arrays(text);
    for main in program.mains.iter().chain(whole.iter().flat_map(|it| &it.mains)) {
        let mut pool = Pool::new();
        match main.lower_with_cycles(&mut pool) {
            Err(fault) => check_place(&fault.locate(text), text),
            Ok(lowered) => {
                lowered.system.properties.iter().for_each(|&it| drop(lowered.print(&pool, it)));
                let trace = Trace { steps: vec![Model::default(); STEPS] };
                main.tabulate(&pool, &lowered, &trace);
                lowered.small_runs(
                    &mut pool,
                    &lowered.system.properties,
                    Smallness { entries: 2, has_any_default: true },
                );
                check_simulation(main, typed.unwrap_or_default());
                typed.inspect(|invariant| check_invariant(main, text, invariant));
            }
        }
    }
});

/// An annotation that is taken for a comment changes these counts.
fn gist(program: &Program) -> (Vec<(usize, usize)>, usize) {
    let claims = program.mains.iter().map(|main| (main.properties.len(), main.assumptions.len()));
    (claims.collect(), program.warnings.len())
}

/// A run's own stimulus gives that run again.
fn check_simulation(main: &Main, value: &str) {
    let streams = main.instances[0].streams.iter();
    let step: BTreeMap<_, _> = streams.map(|it| (it.name.clone(), value.to_string())).collect();
    if let Ok(run) = main.simulate(&vec![step; STEPS]) {
        assert_eq!(main.simulate(&run.stimulus).map(|again| again.values), Ok(run.values));
    }
}

fn check_invariant(main: &Main, text: &str, invariant: &str) {
    match main.with_invariant(text, invariant) {
        Err(fault) => check_place(&fault.locate(invariant), invariant),
        Ok(extended) => drop(extended.main.lower(&mut Pool::new())),
    }
}
