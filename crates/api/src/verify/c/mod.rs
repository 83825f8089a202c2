//! The options of `verify` for a C program, and what its result has besides.

mod checks;
mod headline;

pub use checks::{CCheck, CSpec};
use serde::{Deserialize, Serialize};

use super::{DssDetails, Place, Property, Step, VerifyAnswer};
use crate::counted;

/// The command line shows the last steps of a longer trace.
const STEPS_SHOWN: usize = 30;
const INPUTS_SHOWN: usize = 20;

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
    /// What the `__VERIFIER_nondet_*` calls return, in call order.
    pub inputs: Vec<String>,
    /// C that makes the program fail under gcc. Its opening comment says how.
    pub harness: String,
    /// Whether the run also rests on values that no harness can set, such as uninitialised ones.
    pub uses_indeterminate: bool,
    /// Of the whole run. The trace of a long run leaves steps out.
    pub steps: u64,
    /// A script whose models take the same path. Absent for a long run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path_formula: Option<String>,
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

impl CDetails {
    pub(super) fn text(&self, answer: &VerifyAnswer) -> String {
        let mut lines: Vec<String> = answer.properties.iter().flat_map(property_lines).collect();
        lines.extend(self.invariants.iter().map(|it| {
            let subject =
                if it.kind == "invariant" { String::new() } else { format!(" of {}", it.function) };
            format!("line {}: {}{subject}: {}", it.place.line, it.kind, it.text)
        }));
        lines.extend(self.unreachable.iter().map(|it| format!("line {}: unreachable", it.line)));
        lines.extend(self.dss.as_ref().map(DssDetails::sentence));
        lines.push(self.semantics.clone());
        lines.into_iter().map(|line| line + "\n").collect()
    }
}

fn property_lines(property: &Property) -> Vec<String> {
    let line = property.place.map(|it| format!("line {}: ", it.line)).unwrap_or_default();
    let empty = if property.unreached { ", but never reached" } else { "" };
    let mut lines = vec![format!("{line}{}: {}{empty}", property.name, property.verdict.name())];
    lines.extend(property.reason.iter().map(|reason| format!("  {reason}")));
    let (Some(failure), Some(trace)) = (&property.failure, &property.trace) else { return lines };
    if !failure.inputs.is_empty() {
        let shown = &failure.inputs[..failure.inputs.len().min(INPUTS_SHOWN)];
        let more = failure.inputs.len() - shown.len();
        let more = if more > 0 { format!(" and {more} more") } else { String::new() };
        lines.push(format!("  inputs: {}{more}", shown.join(", ")));
    }
    if failure.uses_indeterminate {
        lines.push("  the run rests on values that C leaves open, so gcc's may differ".into());
    }
    let first = trace.len().saturating_sub(STEPS_SHOWN);
    let mut next = 0;
    for (index, step) in trace.iter().enumerate().skip(first) {
        let Some(at) = &step.at else { continue };
        if at.number > next {
            lines.push(format!("  ... {}", counted((at.number - next) as usize, "step")));
        }
        next = at.number + 1;
        let changes = changes(index.checked_sub(1).map(|before| &trace[before]), step);
        lines.push(format!("  {:>4} | {:<32} {changes}", at.place.line, at.text).trim_end().into());
    }
    lines
}

fn changes(before: Option<&Step>, step: &Step) -> String {
    let is_new = |&(name, value): &(&String, &String)| {
        before.is_none_or(|before| before.values.get(name) != Some(value))
    };
    let changed = step.values.iter().filter(is_new).map(|(name, it)| format!("{name} = {it}"));
    changed.collect::<Vec<_>>().join(", ")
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
        "node" | "function" | "type" | "contract" | "include" => false,
        "const" => !words().any(|word| word == "returns"),
        "" => rest.starts_with(['#', '{']),
        _ => !words().any(|word| word == "tel") && rest.contains([';', '{']),
    }
}
