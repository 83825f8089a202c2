//! The tests of the Lustre front end.

mod agreement;
mod extensions;
mod limits;
mod lowering;
mod meaning;
mod reading;
mod warnings;

use std::collections::BTreeMap;

use entail_lustre::Main;

fn main_of(text: &str) -> Main {
    match entail_lustre::read(text) {
        Ok(mut program) => program.mains.remove(0),
        Err(fault) => panic!("{}\n{text}", fault.locate(text)),
    }
}

/// Steps are separated by `|`, as in `x=1 b=true | x=2`.
fn stimulus(steps: &str) -> Vec<BTreeMap<String, String>> {
    let pair = |pair: &str| pair.split_once('=').map(|(a, b)| (a.to_string(), b.to_string()));
    steps.split('|').map(|step| step.split_whitespace().filter_map(pair).collect()).collect()
}
