//! The options of `verify` for a C program, and what its result has besides.

use serde::{Deserialize, Serialize};

use super::{DssDetails, Place, Property, Safety, Step, VerifyAnswer};
use crate::{Headline, counted};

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

/// What can be checked besides the assertions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum CCheck {
    /// Of signed arithmetic.
    Overflow,
    /// By zero.
    Division,
    /// Of array indices.
    Bounds,
    /// No null pointer is dereferenced.
    Null,
    /// Lists the branches that no run takes. They are no failures.
    Unreachable,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct CDetails {
    /// What the verdicts mean, in a sentence.
    pub semantics: String,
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

impl CCheck {
    pub const ALL: [CCheck; 5] =
        [CCheck::Overflow, CCheck::Division, CCheck::Bounds, CCheck::Null, CCheck::Unreachable];

    /// Also the `kind` of its properties. That of the others is `assertion`.
    pub fn name(self) -> &'static str {
        match self {
            CCheck::Overflow => "overflow",
            CCheck::Division => "division",
            CCheck::Bounds => "bounds",
            CCheck::Null => "null",
            CCheck::Unreachable => "unreachable",
        }
    }
}

impl CDetails {
    pub(super) fn headline(&self, answer: &VerifyAnswer) -> Headline {
        let properties = &answer.properties;
        let are_assertions = properties.iter().all(|property| property.kind == "assertion");
        let noun = if are_assertions { "assertion" } else { "check" };
        let (total, proved) = (properties.len(), answer.count(Safety::Safe));
        let failed = properties.iter().find(|property| property.verdict == Safety::Unsafe);
        let (verdict, sentence) = match (answer.verdict, failed) {
            (_, Some(first)) => {
                let what = match first.kind.as_str() {
                    "overflow" => "Signed arithmetic overflows",
                    "division" => "The program divides by zero",
                    "bounds" => "An index is out of bounds",
                    "null" => "A null pointer is dereferenced",
                    _ => "The assertion fails",
                };
                let line = first.place.map(|it| format!(" at line {}", it.line));
                let others = match answer.count(Safety::Unsafe) - 1 {
                    0 => String::new(),
                    1 => format!(", and 1 other {noun} fails"),
                    count => format!(", and {count} other {noun}s fail"),
                };
                ("Unsafe", format!("{what}{}{others}.", line.unwrap_or_default()))
            }
            (Safety::Safe, _) => {
                let sentence = match total {
                    0 => "The program has no assertion, so nothing can fail.".into(),
                    1 => format!("The {noun} holds in every run."),
                    2 => format!("Both {noun}s hold in every run."),
                    _ => format!("All {total} {noun}s hold in every run."),
                };
                ("Safe", sentence)
            }
            _ if total == 1 => ("Unknown", format!("The {noun} was neither proved nor refuted.")),
            _ => {
                let (proved, open) = (super::are(proved), super::are(total - proved));
                ("Unknown", format!("Of {total} {noun}s, {proved} proved and {open} undecided."))
            }
        };
        Headline::new(answer.verdict.tone(), verdict, sentence)
    }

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
    let mut lines = vec![format!("{line}{}: {}", property.name, property.verdict.name())];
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
