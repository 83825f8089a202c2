//! Markdown's code fences.

use super::filled_lines;
use crate::{Fault, Span};

pub(super) const BACKTICKS: &str = "```";
const TILDES: &str = "~~~";

/// The fences of a text that is one block of code. A selection may have missed one of the two.
pub(super) fn around(text: &str) -> Vec<Span> {
    let mut lines = filled_lines(text).map(|(_, line)| line);
    let Some(first) = lines.next() else { return Vec::new() };
    let Some(last) = lines.last() else { return within(text, first) };
    let (opening, closing) = (first.of(text), last.of(text));
    let closes =
        |mark: &str| closing.starts_with(mark) && closing.trim_matches(['`', '~']).is_empty();
    let opens = |mark: &str| {
        let is_label = |c: char| c.is_alphanumeric() || "+-#_.".contains(c);
        opening.starts_with(mark)
            && opening.trim_start_matches(['`', '~']).trim().chars().all(is_label)
    };
    // Alone, `~~~x` is a formula.
    if opens(TILDES) && closes(TILDES) {
        return vec![first, last];
    }
    let fences = [(first, opens(BACKTICKS)), (last, closes(BACKTICKS))];
    fences.into_iter().filter_map(|(line, is_fence)| is_fence.then_some(line)).collect()
}

/// Both fences on the one line, as chat programs allow.
fn within(text: &str, line: Span) -> Vec<Span> {
    let inside = line.of(text).strip_prefix(BACKTICKS).and_then(|it| it.strip_suffix(BACKTICKS));
    let starts = inside.map(|_| [line.start, line.end - BACKTICKS.len()]);
    starts.into_iter().flatten().map(|at| Span::new(at, at + BACKTICKS.len())).collect()
}

pub(super) fn stray(at: usize) -> Fault {
    Fault::new(Span::new(at, at + BACKTICKS.len()), "this code fence has text outside it")
        .with_hint("keep only the code between one pair of fences")
}
