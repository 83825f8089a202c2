//! The request and the result of `abstract`.

use serde::{Deserialize, Serialize};

use crate::table::{self, Cell};
use crate::{About, JobRequest};
use crate::{Headline, ModelValues, Satisfiability, Tone, counted};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
pub struct AbstractRequest {
    /// interval (x), zone (also x - y) or octagon (also x + y) [default: interval]
    #[cfg_attr(feature = "clap", arg(long, value_parser = crate::by_name::<Domain>))]
    pub domain: Option<Domain>,
    /// Read bit-vectors in two's complement, not as unsigned
    #[cfg_attr(feature = "clap", arg(long))]
    pub signed: bool,
    /// Bound only these variables, named without bars
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME,...", value_delimiter = ','))]
    pub variables: Option<Vec<String>>,
}

impl AbstractRequest {
    pub const ABOUT: About =
        About::new("abstract", "Find the tightest bounds that a formula implies");
}

impl JobRequest for AbstractRequest {}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Domain {
    /// Each variable.
    #[default]
    Interval,
    /// Also each difference of two.
    Zone,
    /// Also each sum of two.
    Octagon,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct AbstractAnswer {
    pub domain: Domain,
    /// Of the formula. Unless it is `sat`, there are no bounds.
    pub satisfiability: Satisfiability,
    /// Their names, without bars.
    pub variables: Vec<String>,
    pub bounds: Vec<TermBounds>,
    /// The evaluated models that attain bounds.
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<std::collections::BTreeMap<String, String>>))]
    pub models: Vec<ModelValues>,
    /// An SMT-LIB script in which every `check-sat` answers `unsat`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub certificate: Option<String>,
    /// Why the satisfiability is `unknown`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct TermBounds {
    /// In SMT-LIB, as are `lower` and `upper`.
    pub term: String,
    /// `null` where there is no bound, or none was proved.
    pub lower: Option<String>,
    pub upper: Option<String>,
    /// The term as mathematics, such as `x - y`.
    pub label: String,
    /// Each variable's position in `variables`, and its coefficient: 1 or -1.
    pub summands: Vec<(usize, i8)>,
    /// For a bit-vector term: whether it and its bounds are read in two's complement.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signed: Option<bool>,
    pub below: BoundSide,
    pub above: BoundSide,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct BoundSide {
    pub status: BoundStatus,
    /// The bound as a whole number or a fraction, such as `-7/2`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub number: Option<String>,
    /// Whether the term never equals the bound.
    pub strict: bool,
    /// On `attained`: a position in `models`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum BoundStatus {
    /// Proved, and a model lies on it.
    Attained,
    /// Proved and strict, with a proof that models come arbitrarily near.
    NotAttained,
    /// Proved, but a better one may exist.
    NotKnownTight,
    /// With a proof that models pass every bound.
    Unbounded,
    /// Neither a bound nor the lack of one was proved.
    Unknown,
}

impl BoundStatus {
    pub fn words(self) -> &'static str {
        match self {
            BoundStatus::Attained => "attained",
            BoundStatus::NotAttained => "not attained",
            BoundStatus::NotKnownTight => "not known to be tight",
            BoundStatus::Unbounded => "unbounded",
            BoundStatus::Unknown => "not known",
        }
    }

    pub fn is_tight(self) -> bool {
        !matches!(self, BoundStatus::NotKnownTight | BoundStatus::Unknown)
    }
}

impl BoundSide {
    /// Near enough to draw.
    pub fn approximate(&self) -> Option<f64> {
        let number = self.number.as_deref()?;
        let (numerator, denominator) = number.split_once('/').unwrap_or((number, "1"));
        let quotient = numerator.parse::<f64>().ok()? / denominator.parse::<f64>().ok()?;
        quotient.is_finite().then_some(quotient)
    }

    fn relation(&self) -> &'static str {
        if self.strict { "<" } else { "<=" }
    }
}

impl TermBounds {
    /// Such as `0 <= x - y < 7/2`.
    pub fn inequality(&self) -> String {
        let TermBounds { label, below, above, .. } = self;
        match (&below.number, &above.number) {
            (Some(lower), Some(upper)) if lower == upper => format!("{label} == {lower}"),
            (lower, upper) => {
                let lower = lower.as_ref().map(|n| format!("{n} {} ", below.relation()));
                let upper = upper.as_ref().map(|n| format!(" {} {n}", above.relation()));
                format!("{}{label}{}", lower.unwrap_or_default(), upper.unwrap_or_default())
            }
        }
    }
}

impl AbstractAnswer {
    pub(crate) fn headline(&self) -> Headline {
        let sides = self.bounds.iter().flat_map(|term| [&term.below, &term.above]);
        let open = sides.filter(|side| !side.status.is_tight()).count();
        let (terms, all) = (counted(self.bounds.len(), "term"), 2 * self.bounds.len());
        match self.satisfiability {
            Satisfiability::Unsat => Headline::new(
                Tone::Holds,
                "Unsatisfiable",
                "The formula has no model, so it implies every bound.",
            ),
            Satisfiability::Unknown => {
                let reason = self.reason.as_deref().unwrap_or("it was not decided");
                let sentence = format!("Whether the formula has a model is unknown: {reason}.");
                Headline::new(Tone::Unknown, "Unknown", sentence)
            }
            Satisfiability::Sat if open == 0 => {
                let sentence = format!("These are the tightest bounds on {terms}, all proved.");
                Headline::new(Tone::Holds, "Tight", sentence)
            }
            Satisfiability::Sat => {
                let sentence = format!(
                    "Every bound shown is proved, but {open} of the {all} ends may not be the tightest."
                );
                Headline::new(Tone::Unknown, "Partial", sentence)
            }
        }
    }

    pub(crate) fn text(&self) -> String {
        let line = |term: &TermBounds| {
            let sides = [("below", &term.below), ("above", &term.above)].into_iter();
            let remarks: Vec<String> = sides
                .filter(|(_, side)| side.status != BoundStatus::Attained)
                .map(|(name, side)| format!("{name}: {}", side.status.words()))
                .collect();
            match remarks.is_empty() {
                true => format!("{}\n", term.inequality()),
                false => format!("{}  ({})\n", term.inequality(), remarks.join("; ")),
            }
        };
        self.bounds.iter().map(line).collect()
    }

    /// Each term's inequality stays exact; the numbers beside it are rounded.
    pub fn csv(&self) -> String {
        let row = |term: &TermBounds| {
            let mut cells = vec![term.label.as_str().into(), term.inequality().as_str().into()];
            for side in [&term.below, &term.above] {
                cells.push(side.approximate().map_or(Cell::Empty, Cell::Number));
                cells.push(side.status.words().into());
            }
            cells
        };
        let columns = ["term", "bounds", "lower", "lower_status", "upper", "upper_status"];
        table::csv(&columns, self.bounds.iter().map(row))
    }
}
