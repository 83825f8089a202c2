//! The result of `verify`.

mod c;
mod contracts;
mod dss;
mod horn;
mod packed;
mod request;
mod turns;

pub use c::{
    CCheck, CDetails, CEdge, CFailure, CFunction, CGiven, CHeader, CInvariant, CLeap, CSpec, CStep,
    CStepKind, DataModel,
};
pub use contracts::{Conflicting, NodeReport, PropertyQuestion};
pub use dss::{DssBlock, DssBlockKind, DssDetails, DssEdge, DssMessage, DssMessageKind, DssTotals};
pub use horn::{
    HornClause, HornDetails, HornInference, HornLeap, HornMove, HornPredicate, PdrStatistics,
};
use indexmap::IndexMap;
pub use packed::{Common, Misfit, Parts, Piece, Stretch, length};
pub use request::{Trim, VerifyRequest};
use serde::{Deserialize, Serialize};
pub use turns::{EngineTurn, TurnEnding};

use crate::{Language, SearchRecording};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct VerifyAnswer {
    /// `safe` if every property holds, `unsafe` if one fails.
    pub verdict: Safety,
    pub language: Language,
    pub properties: Vec<Property>,
    /// For the safe properties: an SMT-LIB script in which every `check-sat` answers `unsat`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub certificate: Option<String>,
    /// For the safe properties of Lustre and C: what lets a replay prove them without a search.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub witnesses: Vec<Witness>,
    /// For Lustre: the properties and the witnesses speak of large arrays as wholes, not of their elements.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub whole_arrays: bool,
    /// That of the first unsafe property. If only goals are unreachable, the first one's `example`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trace: Option<Vec<Step>>,
    /// For safe Horn clauses: a `define-fun` for each predicate.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub horn: Option<HornDetails>,
    /// For unsafe C: those of the first unsafe property.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inputs: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub c: Option<CDetails>,
    /// Lustre, with `compositional` or `modular`: the call tree, with callees before their callers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub nodes: Vec<NodeReport>,
    /// With `record`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recording: Option<SearchRecording>,
    /// In a large result: what its properties would repeat.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub common: Option<Box<Common>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Safety {
    Safe,
    Unsafe,
    #[default]
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Property {
    pub name: String,
    pub verdict: Safety,
    /// What states it, in the language's own word, such as `property` or `guarantee`.
    pub kind: String,
    /// Lustre: the main node that it was checked in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub node: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
    /// The engine that decided it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub engine: Option<String>,
    /// On `safe`, and for a goal that is unreachable.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proof: Option<Proof>,
    /// On `safe`, if the assumptions allow no run of more steps than this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub vacuous_after: Option<usize>,
    /// On `unsafe`: the interpreter's run, in whose last step the property is false.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trace: Option<Vec<Step>>,
    /// For a goal. On `safe`: the interpreter's run, in whose last step the goal holds. On `unsafe`:
    /// just one of the runs, none of which reaches it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub example: Option<Vec<Step>>,
    /// For a realizable contract: the states that an implementation has to stay in, in Lustre.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub viable: Option<String>,
    /// For an unrealizable contract: what no outputs can keep together at the last step of `trace`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conflict: Vec<Conflicting>,
    /// Lustre: whether `trace` or `example` leaves values out. An input then keeps that of the step before, and
    /// at first has its default. The other streams follow from the inputs.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub abridged: bool,
    /// On `safe`, for C: it is proved that no run gets to it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unreached: bool,
    /// On `unsafe`, for C.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<CFailure>,
    /// On `unknown`: why.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// On `unknown`: no run of at most this many steps breaks the property.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub depth: Option<usize>,
    /// On `unknown`: the last steps of a way to a failure, from a state that may be unreachable.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counterexample_to_induction: Option<Vec<Step>>,
    /// In a result with `common`: where the rest of its evidence is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parts: Option<Box<Parts>>,
}

/// A property is k-inductive together with the invariants and the lemmas.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Proof {
    pub k: usize,
    /// Whether the induction step needs its states to differ.
    pub distinct_states: bool,
    /// In the input's language. Absent only if the property's `parts` have them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub invariants: Option<Vec<String>>,
    /// How many other properties the same induction proves.
    pub lemmas: usize,
    /// The equations and assumptions that suffice for the proof, if they were found in time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub core: Option<Vec<Place>>,
}

/// What a search found, from which the checker builds a proof's claims.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Witness {
    /// Of Entail. Another release may encode the program in another way.
    pub release: String,
    pub method: WitnessMethod,
    /// Lustre: positions in `properties`. C: the program's places that could fail, by number.
    pub proves: Vec<usize>,
    /// `k` of an induction, or the bound of an unrolling.
    pub depth: usize,
    /// C: whether integers are encoded as bit-vectors.
    pub bits: bool,
    /// The invariants, as SMT-LIB scripts.
    pub formulas: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum WitnessMethod {
    Induction,
    InductionOverDistinctStates,
    Unrolling,
    Blocks,
    Invariants,
    /// Ranges of a C program's variables at its loops, with one case in each of `formulas`.
    Cases,
    /// A formula for each step of a run that reaches a goal or a deadlock.
    Run,
    /// The viable states of a contract.
    Viable,
    /// For each trap of a contract, its states and then its moves.
    Traps,
}

/// Names with their values, both as the input's language writes them.
pub type NamedValues = IndexMap<String, String>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Step {
    #[cfg_attr(feature = "openapi", schema(value_type = std::collections::BTreeMap<String, String>))]
    pub values: NamedValues,
    /// What the program leaves open besides its inputs, such as a `pre` at the first step.
    #[serde(default, skip_serializing_if = "NamedValues::is_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = std::collections::BTreeMap<String, String>))]
    pub choices: NamedValues,
    /// In a derivation from Horn clauses, where `values` are those of the clause's variables.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inference: Option<HornInference>,
    /// In a run of a C program.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<CStep>,
    /// In a result with `common`: if present, `values` has only what changed. The step also has the
    /// variables of the last step that is no deeper, without these.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub without: Option<Vec<String>>,
}

/// A part of the input, up to but without its end. Lines and columns count as in an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Place {
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
}

impl Language {
    /// What a text for `verify` is written in.
    pub fn of_program(text: &str) -> Language {
        let text = &*entail_logic::pasted::unwrapped(text);
        let mut lines = text.trim_start_matches('\u{feff}').lines().map(str::trim_start);
        match lines.find(|line| !line.is_empty() && !line.starts_with(';')) {
            Some(line) if line.starts_with('(') && !line.starts_with("(*") => Language::Smtlib,
            _ if c::is_c(text) => Language::C,
            _ => Language::Lustre,
        }
    }
}

impl Safety {
    pub fn name(self) -> &'static str {
        match self {
            Safety::Safe => "safe",
            Safety::Unsafe => "unsafe",
            Safety::Unknown => "unknown",
        }
    }
}

impl Property {
    /// A safe property of C has none if its engine is `run` or `folding`.
    pub fn has_proof(&self) -> bool {
        self.verdict == Safety::Safe && !matches!(self.engine.as_deref(), Some("run" | "folding"))
    }
}

impl VerifyAnswer {
    pub fn new(language: Language, properties: Vec<Property>, certificate: Option<String>) -> Self {
        let has = |verdict| properties.iter().any(|property| property.verdict == verdict);
        let verdict = [Safety::Unsafe, Safety::Unknown].into_iter().find(|&verdict| has(verdict));
        let trace = properties.iter().find_map(|property| property.trace.clone());
        let mut failed = properties.iter().filter(|property| property.verdict == Safety::Unsafe);
        let trace = trace.or_else(|| failed.find_map(|property| property.example.clone()));
        let verdict = verdict.unwrap_or(Safety::Safe);
        let inputs = properties.iter().find_map(|it| Some(it.failure.as_ref()?.inputs.clone()));
        let (model, horn, c, recording) = (None, None, None, None);
        VerifyAnswer {
            verdict,
            language,
            properties,
            certificate,
            trace,
            model,
            horn,
            inputs,
            c,
            recording,
            common: None,
            whole_arrays: false,
            nodes: Vec::new(),
            witnesses: Vec::new(),
        }
    }

    pub fn dss(&self) -> Option<&DssDetails> {
        self.c.as_ref()?.dss.as_ref()
    }
}
