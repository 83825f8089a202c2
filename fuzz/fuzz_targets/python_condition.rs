//! A condition in Python, alone or with a list of others.

#![no_main]

use entail_conditions::Dialect;
use entail_fuzz::conditions::check_conditions;
use entail_fuzz::text_of;

entail_fuzz::mutator!("python");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check_conditions(Dialect::Python, &text_of(bytes));
});
