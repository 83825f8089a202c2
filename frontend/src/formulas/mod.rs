//! What the page works out about formulas by itself, without the server. Nothing here draws.

mod marks;
mod sorts;
mod typeset;
mod valuation;

pub use marks::Mark;
pub use sorts::{by_sort, declarations_in, declared, standalone};
pub use typeset::{Notation, Typeset};
pub use valuation::{Edits, Valuation};
