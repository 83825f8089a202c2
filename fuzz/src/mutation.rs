//! Changes whole words and bracketed groups. Most changes of single bytes stop at the lexer.

use std::ops::Range;

use fastrand::Rng;

/// Gives the target this mutator, with the words of the named dictionary.
#[macro_export]
macro_rules! mutator {
    ($dictionary:literal) => {
        libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
            let dictionary = include_str!(concat!("../dictionaries/", $dictionary, ".dict"));
            $crate::mutation::mutate(buffer, size, most, seed, dictionary)
        });
    };
}

/// Changes the first `size` bytes of the buffer, and returns their new number.
pub fn mutate(buffer: &mut [u8], size: usize, most: usize, seed: u32, dictionary: &str) -> usize {
    let rng = &mut Rng::with_seed(seed.into());
    match mutated(&buffer[..size], dictionary, rng) {
        Some(text) if text.len() <= most && rng.u8(..4) > 0 => {
            buffer[..text.len()].copy_from_slice(&text);
            text.len()
        }
        _ => libfuzzer_sys::fuzzer_mutate(buffer, size, most),
    }
}

fn mutated(text: &[u8], dictionary: &str, rng: &mut Rng) -> Option<Vec<u8>> {
    let pieces = pieces(text);
    let (place, other) = (rng.choice(&pieces)?.clone(), &text[rng.choice(&pieces)?.clone()]);
    let old = &text[place.clone()];
    let words = dictionary.lines().filter(|line| !line.contains('\\'));
    let word = rng.choice(Vec::from_iter(words))?.trim_matches('"').as_bytes();
    let new = match rng.u8(..8) {
        0 => Vec::new(),
        1 | 2 => other.to_vec(),
        3 | 4 if word.starts_with(b"(") && !word.ends_with(b")") => {
            [word, b" ", old, b")"].concat()
        }
        3 | 4 => word.to_vec(),
        5 => [old, b" ", other].concat(),
        6 => [b"(", word, b" ", old, b" ", other, b")"].concat(),
        _ => [b"(", old, b" ", word, b" ", other, b")"].concat(),
    };
    Some([&text[..place.start], &new, &text[place.end..]].concat())
}

/// The words, operators, bracketed groups and lines.
fn pieces(text: &[u8]) -> Vec<Range<usize>> {
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.#".contains(byte) || *byte > 127;
    let in_operator = |byte: &u8| b"+-*/%<>=!&|^~".contains(byte);
    let (mut pieces, mut open, mut line, mut at) = (Vec::new(), Vec::new(), 0, 0);
    for run in text.chunk_by(|a, b| in_word(a) && in_word(b) || in_operator(a) && in_operator(b)) {
        let end = at + run.len();
        match run[0] {
            b'(' | b'[' | b'{' => open.push(at),
            b')' | b']' | b'}' => pieces.extend(open.pop().map(|start| start..end)),
            b'\n' => pieces.push(std::mem::replace(&mut line, end)..end),
            first if in_word(&first) || in_operator(&first) => pieces.push(at..end),
            _ => {}
        }
        at = end;
    }
    pieces
}
