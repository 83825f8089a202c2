//! What a result of `verify` has besides, if its input is Horn clauses.

use serde::{Deserialize, Serialize};

use super::Place;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct HornDetails {
    pub predicates: Vec<HornPredicate>,
    /// An assertion with a disjunction of predicates in its body is several clauses.
    pub clauses: Vec<HornClause>,
    /// If `pdr` ran to its end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub statistics: Option<PdrStatistics>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct HornPredicate {
    pub name: String,
    pub parameters: Vec<String>,
    /// On `safe`: a formula over the parameters, in infix.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub definition: Option<String>,
}

/// Predicates are given by their positions, from 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct HornClause {
    pub place: Place,
    pub body: Vec<usize>,
    /// Absent in a query.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub head: Option<usize>,
}

/// How a step of a derivation comes about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct HornInference {
    /// What it derives, in infix, such as `inv(1, -2)`. The last step derives `false`.
    pub fact: String,
    /// Its position in `clauses`.
    pub clause: usize,
    /// For each predicate in the clause's body, the earlier step that derives it.
    pub premises: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct PdrStatistics {
    pub obligations_made: u64,
    /// Needed by a further parent while they were open.
    pub obligations_shared: u64,
    /// Dropped unanswered, since nobody needed them any more.
    pub obligations_cancelled: u64,
    pub lemmas_learned: u64,
    pub lemmas_dropped: u64,
}
