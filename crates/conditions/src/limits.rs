//! What the readers refuse, so that nothing after them overflows its stack.

use entail_logic::{Fault, Span};

/// In one text.
pub const BYTES: usize = 20_000;
/// Operators above one operand. A run of `&&` or `||`, `and` or `or` counts once.
pub const DEPTH: usize = 64;

pub(crate) fn check_length(text: &str) -> Result<(), Fault> {
    match text.len() > BYTES {
        true => Err(Fault::new(Span::default(), format!("a condition has at most {BYTES} bytes"))),
        false => Ok(()),
    }
}

pub(crate) fn too_deep(span: Span) -> Fault {
    Fault::new(span, format!("this nests too deeply: the limit is {DEPTH} operators"))
}
