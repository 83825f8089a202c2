//! What qualifies a verdict: an empty proof, an ignored claim, a second possible reading.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::table::Cell;
use crate::{Outcome, Source};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Warning {
    /// Lower case and without a full stop, as an error's. Code stands in backticks.
    pub message: String,
    /// Counts from 1.
    pub line: usize,
    /// Counts Unicode characters from 1.
    pub column: usize,
    /// How many characters are meant.
    pub length: usize,
    /// Which text of the request the place is in.
    pub source: Source,
    /// What to do about it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

impl Warning {
    /// All of a result's, for a table.
    pub fn cell(warnings: &[Warning]) -> Cell {
        Cell::Text(warnings.iter().map(Warning::to_string).collect::<Vec<_>>().join(". "))
    }

    /// Such as `line 3`, or `line 3 of the predicates`.
    pub fn place(&self) -> String {
        let text = match self.source {
            Source::Input => "",
            Source::Other => " of the second formula",
            Source::Predicates => " of the predicates",
        };
        format!("line {}{text}", self.line)
    }
}

impl Outcome {
    pub fn warnings(&self) -> &[Warning] {
        self.report().map_or(&[], |report| &report.warnings)
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.place(), self.message)?;
        self.hint.iter().try_for_each(|hint| write!(formatter, "; {hint}"))
    }
}
