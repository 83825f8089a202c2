//! What a result of `verify` has besides, if its input is Horn clauses.

use serde::{Deserialize, Serialize};

use super::{NamedValues, Place};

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
    /// If the step stands for many rounds. Its `clause` and values are then those that end the last.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub leap: Option<HornLeap>,
}

/// Rounds of a cycle of clauses, which lead from a step's premise to its fact.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct HornLeap {
    pub rounds: u64,
    /// The fact after `k` rounds, in infix, such as `inv(2 * k, 7 + k)`.
    pub closed_form: String,
    /// Of `k`, if that is a bit-vector and no integer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub width: Option<u32>,
    pub cycle: Vec<HornMove>,
}

/// One use of a clause in round `k`, counted from 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct HornMove {
    pub clause: usize,
    /// Of its variables, as terms of SMT-LIB over `k`.
    #[cfg_attr(feature = "openapi", schema(value_type = std::collections::BTreeMap<String, String>))]
    pub values: NamedValues,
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
