//! What a node says is true, and who has to show it.

use entail_logic::Span;

use crate::tree::{ClockId, Id};

#[derive(Debug)]
pub(crate) struct Statement {
    pub name: String,
    pub kind: ClaimKind,
    pub span: Span,
    pub condition: Id,
    /// The condition in a called node, which guarantees nothing once an assumption has failed.
    pub when_called: Id,
    /// It says nothing of other steps.
    pub clock: ClockId,
    pub stance: Stance,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stance {
    Proved,
    /// Proved, and what callers may rely on.
    Guaranteed,
    /// Assumed of a main node, and to be proved of a called one.
    OnInputs,
    Assumed,
    /// A guarantee that is assumed in place of a body.
    Promised,
}

impl Statement {
    pub fn new(
        name: String,
        kind: ClaimKind,
        stance: Stance,
        condition: Id,
        span: Span,
    ) -> Statement {
        Statement { name, kind, span, condition, when_called: condition, clock: 0, stance }
    }
}

/// A condition without which some claims say nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Premise {
    pub kind: PremiseKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PremiseKind {
    /// After `provided`, or before `=>`.
    Provided,
    /// A mode's requirements.
    Mode,
    /// The clock of a `condact` whose node has properties.
    Clock,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClaimKind {
    Property,
    /// A Boolean output, in a program that states no property.
    Output,
    Guarantee,
    Ensure,
    /// Some mode of the main node's contract is active.
    ModeCoverage,
    Assume,
    Range,
    /// A value has its refinement type.
    Type,
    /// A field is read of a value that has it.
    Selector,
    /// A recursive call makes the measure smaller.
    Termination,
    Assert,
    /// The condition of `any` or `choose`.
    Choice,
    Reachable,
    /// A mode of the main node, or what follows `provided`, is reachable.
    NonVacuity,
}

impl ClaimKind {
    pub fn name(self) -> &'static str {
        match self {
            ClaimKind::Property => "property",
            ClaimKind::Output => "output",
            ClaimKind::Guarantee => "guarantee",
            ClaimKind::Ensure => "ensure",
            ClaimKind::ModeCoverage => "mode-coverage",
            ClaimKind::Assume => "assume",
            ClaimKind::Range => "range",
            ClaimKind::Type => "type",
            ClaimKind::Selector => "selector",
            ClaimKind::Termination => "termination",
            ClaimKind::Assert => "assert",
            ClaimKind::Choice => "choice",
            ClaimKind::Reachable => "reachable",
            ClaimKind::NonVacuity => "non-vacuity",
        }
    }

    /// Its condition says that the goal is not met, so the claim is that the condition can fail.
    pub fn is_query(self) -> bool {
        matches!(self, ClaimKind::Reachable | ClaimKind::NonVacuity)
    }
}
