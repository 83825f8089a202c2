//! Decides what becomes of a solver's answer to a check: shown with its evidence, or withheld.

use entail_api::{Check, Evidence, Satisfiability, Solver};
use entail_present::prelude::*;

use super::evaluation::Evaluation;

/// Records the answer and its evidence in the check, unless the evidence is against it.
/// `evaluation` is that of the model, if there is one.
pub(super) fn weigh(
    check: &mut Check,
    (first, claimed): (Solver, Satisfiability),
    evaluation: Evaluation,
    second_opinion: impl FnOnce() -> Option<(Solver, Satisfiability)>,
) {
    (check.answer, check.reason) = (claimed, None);
    let objection = match evaluation {
        Evaluation::True(evidence, model) => {
            (check.evidence, check.model) = (evidence, model);
            return;
        }
        Evaluation::False => "its model makes an assertion false".to_string(),
        Evaluation::Open => match second_opinion() {
            None => {
                check.reason = Some("a second solver could not decide it in time".into());
                return;
            }
            Some((second, answer)) if answer == claimed => {
                (check.evidence, check.checked_by) = (Evidence::SolvedTwice, vec![second]);
                return;
            }
            Some((second, answer)) => format!("a fresh {} said {}", second.label(), answer.name()),
        },
    };
    check.answer = Satisfiability::Unknown;
    check.reason = Some(format!("{} said {}, but {objection}", first.label(), claimed.name()));
}
