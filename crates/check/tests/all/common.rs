//! What the tests share.

use std::time::Duration;

use entail_check::{Checker, Unproved};
use entail_logic::{Pool, Term, read_formula};
use entail_solver::{Budget, Context};

pub const ACCEPTED: &str = "accepted";

pub fn ample() -> Budget {
    Budget::new(Duration::from_secs(120))
}

#[track_caller]
pub fn read(pool: &mut Pool, text: &str) -> Term {
    read_formula(pool, text).expect(text).term
}

pub fn check<T>(work: impl FnOnce(Checker) -> T) -> T {
    work(Checker::new(&Context::new(), &ample()))
}

/// [`ACCEPTED`], or the claim that is false.
#[track_caller]
pub fn outcome<T>(result: Result<T, Unproved>) -> String {
    match result {
        Ok(_) => ACCEPTED.into(),
        Err(Unproved::Refuted(claim)) => claim,
        Err(Unproved::Unknown(why)) => panic!("undecided: {why}"),
    }
}
