//! Notes what could make the proof of a claim empty.

use entail_logic::{Fault, Span};

use super::builder::Builder;
use crate::automaton::{Scalar, SiteKind, UnaryOp};
use crate::caveats::Landmark;
use crate::code::{Label, Operation, Sort};
use crate::typed::tree::Claim;

#[derive(Default)]
pub(super) struct Context {
    pub choice: Option<Choice>,
    /// No statement so far lets a run end or jump ahead, and each run calls this function.
    pub is_unavoidable: bool,
    /// The `ERROR:` labels that are no failures, by their positions.
    pub idle_labels: Vec<(usize, Span)>,
    /// How many `return`s and `goto`s there have been.
    pub departures: usize,
}

/// What decides whether the statement at hand runs: the outermost `if` or `switch` around it within
/// the innermost loop, or else that loop.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub span: Span,
    pub is_loop: bool,
}

impl Builder<'_, '_> {
    pub fn claim(&mut self, claim: Claim, span: Span) {
        let probe = match (claim, self.context.choice) {
            // That no run gets to `reach_error()` is the claim itself. Its proof is empty only if no
            // run gets to the statement that decides whether to call it.
            (Claim::Error, Some(choice)) => choice.span,
            (Claim::Error, None)
                if self.span.start != span.start || !self.context.is_unavoidable =>
            {
                return;
            }
            // In a branch, it may be meant to rule that branch out.
            (Claim::Assumption, Some(Choice { is_loop: false, .. })) => return,
            _ => {
                self.probe(span);
                span
            }
        };
        let is_assumption = claim == Claim::Assumption;
        self.shared.code.caveats.landmarks.push(Landmark { probe, claim: span, is_assumption });
    }

    /// Lets a run that gets here fail or go on, as an input says.
    pub fn probe(&mut self, span: Span) {
        if !self.is_library() && self.shared.probes.contains(&(span.start, span.end)) {
            let stops = self.temporary(Sort::Number(Scalar::Bool));
            self.emit(Operation::Input(stops, Label::Hidden));
            self.emit(Operation::Require(
                self.read(stops).unary(UnaryOp::Not),
                SiteKind::Probe(stops),
                span,
            ));
        }
    }

    /// Of those that do not lead straight to a failure. The jumps must have their positions.
    pub fn warn_of_idle_labels(&mut self) {
        for &(start, span) in &self.context.idle_labels {
            let next = |&at: &usize| match self.instructions[at].operation.successors(at)[..] {
                [only] => Some(only),
                _ => None,
            };
            let mut path = std::iter::successors(Some(start), next).take(self.instructions.len());
            let fails = path.any(|at| {
                matches!(&self.instructions[at].operation, Operation::Require(holds, ..) if holds.as_constant() == Some(0))
            });
            if !fails {
                let message = "this label is no failure, since the program has other assertions";
                self.shared
                    .code
                    .caveats
                    .warnings
                    .push(Fault::new(span, message).with_hint("write `assert(0);` after it"));
            }
        }
    }
}
