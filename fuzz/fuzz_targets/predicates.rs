//! Texts in any notation that share their symbols: a context with its predicates, a log of checks,
//! or the two sides of an implication.

#![no_main]

use entail_fuzz::formulas::check_printers;
use entail_fuzz::{check_place, halves, text_of};
use entail_logic::{Pool, read_formulas, read_query};

entail_fuzz::mutator!("infix");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = text_of(bytes);
    let (input, list) = halves(&text);
    let texts = [input, list.unwrap_or_default()];
    let mut pool = Pool::new();
    match read_query(&mut pool, input, list, None) {
        Err((index, error)) => check_place(&error, texts[index]),
        Ok(query) => {
            let predicates = query.predicates.iter().map(|&(predicate, _)| predicate);
            let all = pool.and(predicates.chain([query.context]));
            check_printers(&mut pool, all);
        }
    }
    if list.is_some()
        && let Err((index, error)) = read_formulas(&mut Pool::new(), &texts, None)
    {
        check_place(&error, texts[index]);
    }
});
