//! Infix: as a formula, and as a value that someone types into a model.

#![no_main]

use entail_fuzz::formulas::{check_formula, check_value};
use entail_fuzz::text_of;
use entail_logic::{FloatSort, Notation, Sort, infix};

const LONGEST_VALUE: usize = 100;

entail_fuzz::mutator!("infix");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = text_of(bytes);
    check_formula(&text, Notation::Infix);
    if text.len() <= LONGEST_VALUE {
        let float = Sort::Float(FloatSort { exponent: 8, significand: 24 });
        let array = Sort::Array((Sort::Int, Sort::BitVec(8)).into());
        for sort in [Sort::Int, Sort::Real, Sort::BitVec(16), float, array] {
            if let Some(value) = infix::read_value(&text, &sort) {
                assert_eq!(value.sort(), sort);
                check_value(&value);
            }
        }
    }
});
