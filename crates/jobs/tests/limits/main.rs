//! The limits of `docs/limits.md`, each at its edge and one past it. Those of formulas are tested
//! in `entail-logic`, and the server's with the server.

#[path = "../common/mod.rs"]
mod common;
mod readers;
mod requests;

/// `refusal` tells why the input of a size is refused, if it is.
#[track_caller]
fn edge(most: usize, words: &str, refusal: impl Fn(usize) -> Option<String>) {
    assert_eq!(refusal(most), None);
    let message = refusal(most + 1).expect("it is refused");
    assert!(message.contains(words), "{message}");
}

fn nested(opening: &str, inside: &str, closing: &str, levels: usize) -> String {
    format!("{}{inside}{}", opening.repeat(levels), closing.repeat(levels))
}

fn each(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}
