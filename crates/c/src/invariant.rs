//! Reads a program together with expressions that someone proposes as its loops' invariants.

use entail_logic::{Fault, Span};

use crate::automaton::Program;
use crate::limits::Depth;
use crate::token::{Lines, tokenize};
use crate::{Options, lower, parse, preprocess, translate, typed};

/// Each invariant comes with its loop's span, and may use the program's macros and types. The
/// program must be one that [`crate::read`] takes. A fault comes with the position of its invariant.
pub fn read_with_invariants(
    text: &str,
    options: &Options,
    invariants: &[(Span, &str)],
) -> Result<Program, (usize, Fault)> {
    // Each invariant has places of its own, as if it stood after the program.
    let (mut places, mut start) = (Vec::new(), text.len() + 1);
    for (_, invariant) in invariants {
        places.push(Span::new(start, start + invariant.len()));
        start += invariant.len() + 1;
    }
    let mut appended = Vec::new();
    for (index, ((_, invariant), place)) in invariants.iter().zip(&places).enumerate() {
        let mut tokens = tokenize(invariant).map_err(|fault| (index, fault))?;
        for token in &mut tokens {
            token.span = Span::new(token.span.start + place.start, token.span.end + place.start);
        }
        appended.push(tokens);
    }
    let read = || {
        let lines = Lines::new(text);
        let (tokens, _) = preprocess::preprocess(text, &lines, options, &mut appended)?;
        let ends = places.iter().map(|place| Span::new(place.end, place.end));
        let appended = appended.into_iter().zip(ends).collect();
        let (unit, expressions) =
            parse::parse(text, tokens, options.data_model, Depth::FULL, appended)?;
        let invariants: Vec<_> = invariants.iter().map(|it| it.0).zip(expressions).collect();
        let typed = typed::check(&unit, options, &invariants)?;
        translate::translate(lower::lower(&typed, options, &[])?, &lines)
    };
    read().map_err(|fault| {
        let index = places.iter().rposition(|it| it.start <= fault.span.end).unwrap_or(0);
        let start = places.get(index).map_or(usize::MAX, |place| place.start);
        let [from, to] = [fault.span.start, fault.span.end].map(|at| at.saturating_sub(start));
        (index, Fault { span: Span::new(from, to), ..fault })
    })
}
