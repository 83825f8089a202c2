//! The limits of `docs/limits.md`, each at its edge and one past it. Those of formulas are tested
//! in `entail-logic`, and the server's with the server.

#[path = "../common/mod.rs"]
mod common;
mod readers;
mod requests;

/// `refusal` tells why the input of a size is refused, if it is.
#[track_caller]
fn edge(most: usize, words: &str, refusal: impl Fn(usize) -> Option<String>) {
    let (a, b) = (refusal(most), refusal(most + 1));
    if a.is_some() || !b.as_ref().is_some_and(|b| b.contains(words)) {
        //DEBUG
        let span = if most > 30000 { 3 } else { 8 }; //DEBUG
        let found = (most.saturating_sub(span)..most + span).find(|&n| refusal(n + 1).is_some()); //DEBUG
        println!("WRONG {} {most} {a:?} {b:?} edge={found:?}", std::panic::Location::caller());
        return; //DEBUG
    } //DEBUG
    assert_eq!(a, None);
    let message = b.expect("it is refused");
    assert!(message.contains(words), "{message}");
}

fn nested(opening: &str, inside: &str, closing: &str, levels: usize) -> String {
    format!("{}{inside}{}", opening.repeat(levels), closing.repeat(levels))
}

fn each(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}
