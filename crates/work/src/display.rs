//! Terms and symbols as they stand in results.

use entail_logic::{Pool, Symbol, Term, infix};

pub const WIDTH: usize = 80;
/// A formula that is only mentioned is cut off here.
const MENTIONED_CHARS: usize = 300;

pub fn formula(pool: &Pool, term: Term) -> String {
    infix::print(pool, term, WIDTH).text
}

pub fn line(pool: &Pool, term: Term) -> String {
    cut(infix::line(pool, term), MENTIONED_CHARS)
}

pub fn cut(text: String, chars: usize) -> String {
    match text.char_indices().nth(chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

pub fn lines(pool: &Pool, terms: &[Term]) -> Vec<String> {
    terms.iter().map(|&term| line(pool, term)).collect()
}

pub fn names(pool: &Pool, symbols: &[Symbol]) -> Vec<String> {
    symbols.iter().map(|&symbol| pool.name(symbol).to_string()).collect()
}
