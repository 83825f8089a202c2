//! Claims in Viper's notation.

#![no_main]

use entail_fuzz::scripts::check_script;
use entail_fuzz::text_of;

entail_fuzz::mutator!("claims");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check_script(&text_of(bytes), entail_viper::read_claims);
});
