//! The request and the result of `explain`: a recording of the lazy SMT loop, and its checked verdict.

use serde::{Deserialize, Serialize};

use crate::validation::within;
use crate::{About, Failure, JobRequest, limits};
use crate::{Language, ModelValues, Request, Satisfiability};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
pub struct ExplainRequest {
    /// Skip the cheap search for conflicts by Gaussian elimination
    #[cfg_attr(feature = "clap", arg(long))]
    pub no_gauss: bool,
    /// Let a false variable pick the negation of its constraint
    #[cfg_attr(feature = "clap", arg(long))]
    pub no_guards: bool,
    /// For Lustre: base or induction [default: base]
    #[cfg_attr(feature = "clap", arg(long, value_parser = crate::by_name::<InductionCase>))]
    pub case: Option<InductionCase>,
    /// For Lustre: the k of k-induction [default: 1]
    #[cfg_attr(feature = "clap", arg(long, value_name = "K"))]
    pub depth: Option<usize>,
    /// For Lustre: the property [default: the first]
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME"))]
    pub property: Option<String>,
}

impl ExplainRequest {
    pub const ABOUT: About = About {
        programs: &[Language::Lustre],
        ..About::new("explain", "Watch a lazy SMT solver decide a formula, step by step")
    };
}

impl JobRequest for ExplainRequest {
    fn validate(&self, _: &Request) -> Result<(), Failure> {
        within("depth", self.depth, 1..=limits::EXPLAINED_DEPTH)
    }

    fn language_of(&self, text: &str) -> Language {
        let text = entail_logic::pasted::unwrapped(text);
        let is_header = |(at, word): (usize, &str)| {
            text[..at].trim_end().ends_with(')')
                && text[at + word.len()..].trim_start().starts_with('(')
        };
        let is_lustre = text.match_indices("returns").any(is_header);
        if is_lustre { Language::Lustre } else { Language::of_formula(&text) }
    }
}

/// As in DIMACS: a position in `variables` counted from 1, and negative if negated.
pub type Literal = i32;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ExplainAnswer {
    pub satisfiability: Satisfiability,
    /// On `unknown`: why.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// On `sat`: values under which evaluation made the formula true.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(value_type = Option<std::collections::BTreeMap<String, String>>))]
    pub model: Option<ModelValues>,
    /// On `unsat`: a script whose checks all answer `unsat`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub certificate: Option<String>,
    /// For Lustre: what the formula asks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub obligation: Option<ExplainedCase>,
    pub variables: Vec<LoopVariable>,
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Vec<i32>>))]
    pub clauses: Vec<Vec<Literal>>,
    pub steps: Vec<LoopStep>,
    /// The steps that came after the recording was full.
    pub omitted_steps: usize,
    /// What this run took.
    pub effort: Effort,
    /// What the loop takes under each setting of the switches, this run's among them.
    pub settings: Vec<Effort>,
}

/// One of the two questions of k-induction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum InductionCase {
    #[default]
    Base,
    Induction,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ExplainedCase {
    pub property: String,
    pub case: InductionCase,
    pub depth: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct LoopVariable {
    pub name: String,
    /// Absent for a Boolean of the input, and for one that names a subformula.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub constraint: Option<LoopConstraint>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct LoopConstraint {
    pub text: String,
    pub negation: String,
    /// From the property, in shared clauses and symbols. Absent if nothing links them.
    pub distance: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Switches {
    /// Look for a conflict by Gaussian elimination before the theory solver is asked.
    pub gauss: bool,
    /// A false variable picks nothing, where otherwise it picks its constraint's negation.
    pub guards: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Effort {
    #[serde(flatten)]
    pub switches: Switches,
    /// Calls of the SAT solver.
    pub rounds: usize,
    /// Sets of constraints whose consistency was asked, those of deletion filtering included.
    pub theory_checks: usize,
    /// Otherwise time ran out, and the counts are lower bounds.
    pub finished: bool,
}

/// A picked constraint is named by the literal that picked it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum LoopStep {
    Clauses,
    Variables,
    /// Starts a round. The variables that `true_variables` lacks are false.
    Model {
        round: usize,
        true_variables: Vec<i32>,
    },
    Pick {
        picked: Vec<i32>,
    },
    /// The equation `by`, written as `solved`, turns `into` to `substituted`, which is `result`.
    Substitute {
        by: i32,
        solved: String,
        into: i32,
        substituted: String,
        result: String,
        origins: Vec<i32>,
    },
    /// One or two `rows`, which now read as `texts`, are contradictory.
    Clash {
        rows: Vec<i32>,
        texts: Vec<String>,
        origins: Vec<i32>,
    },
    NoClash,
    Theory {
        consistent: bool,
    },
    /// Deletion filtering tries the set without this constraint.
    Filter {
        tried: i32,
        needed: bool,
    },
    Learn {
        clause: Vec<i32>,
    },
    /// The SAT solver finds no model.
    Exhausted {
        round: usize,
    },
}

impl Switches {
    pub const ALL: [Switches; 4] = [
        Switches { gauss: true, guards: true },
        Switches { gauss: false, guards: true },
        Switches { gauss: true, guards: false },
        Switches { gauss: false, guards: false },
    ];
}
