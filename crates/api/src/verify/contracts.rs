//! What `verify` says of Lustre's goals, contracts and call trees.

use serde::{Deserialize, Serialize};

use super::{Place, Property, Safety};

/// One node of the call tree.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct NodeReport {
    pub name: String,
    /// Of its properties together. Absent if it was not checked on its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Safety>,
    /// It has no body, so its contract is taken on trust.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub imported: bool,
    /// Positions in `nodes`, as in the next two fields.
    pub calls: Vec<usize>,
    /// The nodes whose contracts stood in for their bodies in its proofs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub relies_on: Vec<usize>,
    /// The nodes whose contracts were too weak for it, so that their bodies were used.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub refined: Vec<usize>,
}

/// A guarantee, or another promise of a contract.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Conflicting {
    pub name: String,
    pub place: Place,
}

/// What a property asks. `safe` is yes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PropertyQuestion {
    /// Does it hold in every run?
    Invariance,
    /// Does some run reach it?
    Reachability,
    /// Can some implementation meet this contract?
    Realizability,
}

impl Property {
    pub const NON_VACUITY: &str = "non-vacuity";
    pub const REALIZABILITY: &str = "realizability";

    pub fn question(&self) -> PropertyQuestion {
        match self.kind.as_str() {
            _ if self.node.is_none() => PropertyQuestion::Invariance,
            "reachable" | Property::NON_VACUITY => PropertyQuestion::Reachability,
            Property::REALIZABILITY => PropertyQuestion::Realizability,
            _ => PropertyQuestion::Invariance,
        }
    }

    /// Only what says which property it is.
    pub fn undecided(&self) -> Property {
        let Property { name, kind, node, place, .. } = self;
        let (name, kind, node) = (name.clone(), kind.clone(), node.clone());
        Property { name, kind, node, place: *place, ..Property::default() }
    }
}
