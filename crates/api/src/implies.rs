//! The request and the result of `implies`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{About, JobRequest, Source};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
pub struct ImpliesRequest {
    /// Formula B.
    #[serde(skip)]
    #[cfg_attr(feature = "clap", arg(skip))]
    pub other: String,
    /// Give an interpolant for each direction that holds
    #[cfg_attr(feature = "clap", arg(long))]
    pub interpolate: bool,
}

impl ImpliesRequest {
    pub const ABOUT: About = About {
        programs: crate::CONDITION_LANGUAGES,
        ..About::new("implies", "Check whether A implies B, and whether B implies A")
    };
}

impl JobRequest for ImpliesRequest {
    fn text(&self, source: Source) -> Option<&str> {
        (source == Source::Other).then_some(&self.other)
    }

    fn text_mut(&mut self, source: Source) -> Option<&mut String> {
        (source == Source::Other).then_some(&mut self.other)
    }
}

/// Symbol names, without bars, and their values in SMT-LIB. A function's value is a `lambda`.
pub type ModelValues = BTreeMap<String, String>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ImpliesAnswer {
    /// Does A imply B?
    pub forward: Direction,
    /// Does B imply A?
    pub backward: Direction,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Direction {
    pub verdict: ImpliesVerdict,
    /// On `fails`: values under which evaluation made the premise true and the conclusion false.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(value_type = Option<BTreeMap<String, String>>))]
    pub model: Option<ModelValues>,
    /// On `fails`, for conditions in C or Python: the model in the language's own terms.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<crate::Binding>,
    /// On `holds`: an SMT-LIB script whose `check-sat` answers `unsat`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub certificate: Option<String>,
    /// On `unknown`: why.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// On `holds`, if `interpolate` asked for it and one was found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interpolant: Option<Interpolant>,
}

/// A formula that the premise implies and that implies the conclusion, over their shared symbols.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Interpolant {
    /// A complete SMT-LIB script.
    pub output: String,
    /// For conditions in C or Python, in that language if such a text was proved to mean it.
    pub infix: String,
    /// The premise's conjuncts that were needed, in infix.
    pub needed: Vec<String>,
    /// Symbols of the premise alone that could not be eliminated.
    pub remaining: Vec<String>,
    /// An SMT-LIB script that checks both implications.
    pub certificate: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum ImpliesVerdict {
    Holds,
    Fails,
    Unknown,
}

impl Direction {
    pub fn new(verdict: ImpliesVerdict) -> Direction {
        Direction {
            verdict,
            model: None,
            values: Vec::new(),
            certificate: None,
            reason: None,
            interpolant: None,
        }
    }
}

impl ImpliesVerdict {
    pub fn name(self) -> &'static str {
        match self {
            ImpliesVerdict::Holds => "holds",
            ImpliesVerdict::Fails => "fails",
            ImpliesVerdict::Unknown => "unknown",
        }
    }
}
