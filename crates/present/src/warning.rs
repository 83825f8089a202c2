//! A warning with its place.

use easy_ext::ext;
use entail_api::{Source, Warning};

use crate::table::Cell;

#[ext(WarningExt)]
pub impl Warning {
    /// All of a result's, for a table.
    fn cell(warnings: &[Warning]) -> Cell {
        Cell::Text(warnings.iter().map(Warning::sentence).collect::<Vec<_>>().join(". "))
    }

    /// Such as `line 3`, or `line 3 of the predicates`.
    fn place(&self) -> String {
        let text = match self.source {
            Source::Input => "",
            Source::Other => " of the second formula",
            Source::Predicates => " of the predicates",
        };
        format!("line {}{text}", self.line)
    }

    fn sentence(&self) -> String {
        let hint = self.hint.as_ref().map(|hint| format!("; {hint}")).unwrap_or_default();
        format!("{}: {}{hint}", self.place(), self.message)
    }
}
