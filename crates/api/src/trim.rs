//! The result of `trim`.

use serde::{Deserialize, Serialize};

use crate::{Figure, Headline, Tone};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct TrimAnswer {
    /// The messages, with only their formulas changed.
    pub output: String,
}

impl TrimAnswer {
    pub(crate) fn headline(&self) -> Headline {
        Headline::new(Tone::Holds, "Trimmed", "The messages were trimmed.")
    }

    pub(crate) fn figures(&self) -> Vec<Figure> {
        Vec::new()
    }

    pub(crate) fn text(&self) -> String {
        self.output.clone()
    }
}
