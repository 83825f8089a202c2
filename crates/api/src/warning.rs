//! What qualifies a verdict: an empty proof, an ignored claim, a second possible reading.

use serde::{Deserialize, Serialize};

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

impl Outcome {
    pub fn warnings(&self) -> &[Warning] {
        self.report().map_or(&[], |report| &report.warnings)
    }
}
