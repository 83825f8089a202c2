//! A language model's reply. Its reader's crate links Z3, so the file is compiled here instead.

#![no_main]

#[allow(dead_code)]
#[path = "../../crates/work/src/display.rs"]
mod display;
#[allow(dead_code)]
#[path = "../../crates/jobs/src/simplify/reply.rs"]
mod reply;

mod prompt {
    pub const NONE_SMALLER: &str = "no smaller formula";
}

mod proposal {
    pub struct Rejection;

    impl Rejection {
        pub fn new(_: entail_api::AttemptKind, reason: impl Into<String>) -> Rejection {
            assert!(!reason.into().is_empty());
            Rejection
        }
    }
}

use entail_fuzz::text_of;
use entail_logic::{Pool, Sort, read_formula};

const INPUT: &str = "x, y: int; p: bool; b: bv8; f: (int) -> int; p || f(x) > y || b == 0";

entail_fuzz::mutator!("infix");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut pool = Pool::new();
    let input = read_formula(&mut pool, INPUT).unwrap().term;
    if let Ok(proposal) = reply::Reply::new(&text_of(bytes)).formula(&mut pool, input) {
        assert_eq!(pool.sort(proposal), &Sort::Bool);
        assert_eq!(pool.symbols(&[input, proposal]), pool.symbols(&[input]));
    }
});
