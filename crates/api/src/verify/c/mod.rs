//! The options of `verify` for a C program, and what its result has besides.

mod checks;
mod headers;

pub use checks::{CCheck, CSpec};
pub use headers::CHeader;
use serde::{Deserialize, Serialize};

use super::{DssDetails, Place, Step};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum DataModel {
    /// `long` and pointers have 32 bits.
    Ilp32,
    /// `long` and pointers have 64 bits.
    #[default]
    Lp64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct CDetails {
    /// What the verdicts mean, in a sentence.
    pub semantics: String,
    /// What the verdicts take for granted, each in a sentence.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assumptions: Vec<String>,
    /// The checks that were made. Absent with a `spec`, and where the default was to make none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checks: Option<Vec<CCheck>>,
    /// The default checks that were turned off.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unchecked: Vec<CCheck>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spec: Option<CSpec>,
    /// What the proofs of the safe properties say of loops and recursive functions.
    pub invariants: Vec<CInvariant>,
    /// With the check `unreachable`: the branches that are proved never to be taken.
    pub unreachable: Vec<Place>,
    pub functions: Vec<CFunction>,
    /// The Horn clauses as a script. Absent if they are too large.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clauses: Option<String>,
    /// With the engine `dss`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dss: Option<DssDetails>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct CInvariant {
    /// `invariant` of a loop, or `precondition` or `summary` of a function.
    pub kind: String,
    pub function: String,
    pub place: Place,
    /// A C expression over unbounded integers. A summary may use `\result` and `\old(x)`.
    pub text: String,
}

/// A function's control-flow graph. Nodes are numbered from 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct CFunction {
    pub name: String,
    pub entry: usize,
    pub exit: usize,
    pub edges: Vec<CEdge>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct CEdge {
    pub from: usize,
    pub to: usize,
    /// What it does, as C. A condition stands in square brackets.
    pub label: String,
    pub line: usize,
}

/// What a property of a C program has besides its trace, if it fails.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct CFailure {
    /// In the order of the run: what the `__VERIFIER_nondet_*` calls return, and all other inputs.
    pub inputs: Vec<String>,
    /// The inputs by name, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub given: Vec<CGiven>,
    /// The text on standard input, as a string literal of C with its quotes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stdin: Option<String>,
    /// In a program without `main`: the function that the run calls.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    /// C that makes the program fail under gcc. Its opening comment says how. Absent only if the
    /// property's `parts` have it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub harness: Option<String>,
    /// Whether the run also rests on values that no harness can set, such as uninitialised ones.
    pub uses_indeterminate: bool,
    /// Of the whole run. The trace of a long run leaves steps out.
    pub steps: u64,
    /// A script whose models take the same path. Absent for a long run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path_formula: Option<String>,
    /// The first steps of the run that stand for many rounds of a loop.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub leaps: Vec<CLeap>,
}

/// Rounds of a loop that the interpreter computed from their closed form.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct CLeap {
    pub place: Place,
    pub rounds: u64,
    /// In the closed form, `k` counts groups of so many rounds.
    pub period: u64,
    /// Such as `x = 7 + 2*k`, for each plain variable that changes. It wraps as the variable does.
    pub closed_form: Vec<String>,
}

/// An input of a failing run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct CGiven {
    /// Such as `n`, or `rand() at line 4`.
    pub name: String,
    /// As C, such as `0` or `{3, 1}`.
    pub value: String,
}

/// Where a step of a C program's run is. The step's `values` are the variables after it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct CStep {
    /// In the whole run, from 0. A gap stands for steps that are left out.
    pub number: u64,
    pub place: Place,
    pub function: String,
    /// What it does, as C.
    pub text: String,
    /// Absent for a plain statement.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<CStepKind>,
    /// The calls that are open: 0 in the first function.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub depth: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum CStepKind {
    Call,
    Return,
}

impl DataModel {
    pub const ALL: [DataModel; 2] = [DataModel::Lp64, DataModel::Ilp32];

    pub fn name(self) -> &'static str {
        match self {
            DataModel::Ilp32 => "ilp32",
            DataModel::Lp64 => "lp64",
        }
    }
}

impl Step {
    /// The calls that are open at this step of a C program's run.
    pub fn depth(&self) -> u32 {
        self.at.as_ref().map_or(0, |at| at.depth)
    }

    /// The step to compare its values with. After a call, that is the caller's last one, or all
    /// the caller's variables would seem new.
    pub fn baseline<'a>(&self, earlier: &'a [Step]) -> Option<&'a Step> {
        earlier.iter().rfind(|step| step.depth() <= self.depth())
    }
}

fn is_zero(depth: &u32) -> bool {
    *depth == 0
}

/// Whether a text that is no SMT-LIB is C, and not Lustre.
pub(super) fn is_c(text: &str) -> bool {
    let mut rest = text.trim_start_matches('\u{feff}').trim_start();
    // Lustre has C's comments too.
    while let Some(end) = [("//", "\n"), ("/*", "*/")].into_iter().find_map(|(open, close)| {
        rest.strip_prefix(open).map(|inside| inside.split_once(close).map_or("", |(_, end)| end))
    }) {
        rest = end.trim_start();
    }
    let word = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
    let words = || rest.split(|c: char| !c.is_alphanumeric() && c != '_');
    match word {
        "node" | "function" | "type" | "datatype" | "contract" | "include" => false,
        "const" => !words().any(|word| word == "returns"),
        "" => rest.starts_with(['#', '{']),
        "opaque" | "transparent" if words().any(|word| word == "returns") => false,
        _ => !words().any(|word| word == "tel") && rest.contains([';', '{']),
    }
}
