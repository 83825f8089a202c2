//! The request and the result of `abstract`.

use serde::{Deserialize, Serialize};

use crate::{About, JobRequest};
use crate::{ModelValues, Satisfiability};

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
    pub const ABOUT: About = About {
        programs: crate::CONDITION_LANGUAGES,
        ..About::new("abstract", "Find the tightest bounds that a formula implies")
    };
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
    pub fn is_tight(self) -> bool {
        !matches!(self, BoundStatus::NotKnownTight | BoundStatus::Unknown)
    }
}
