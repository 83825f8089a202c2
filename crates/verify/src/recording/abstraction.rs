//! The sentences of predicate abstraction.

use entail_api::SearchAction;
use entail_engines::recording::{Abstraction, Step};
use entail_present::counted;

use super::{NAMES_LISTED, listed, values};

pub(super) const IDEA: &str = "An abstract state says only which predicates are true and which are false. At first there is no predicate, so a state stands for all values.";

pub(super) fn describe(what: Abstraction, step: &Step) -> (SearchAction, String) {
    let (from, focus) = (states(&step.from), step.focus.unwrap_or_default());
    match what {
        Abstraction::Abstracted => {
            let number = step.fact.as_ref().map_or(0, |state| state.number);
            let source =
                if step.from.is_empty() { "The start".into() } else { format!("A step from {from}") };
            let state = values(step.fact.as_ref());
            let sentence = format!("{source} leads to the new state {number}. In terms of the predicates, all that is known there is {state}.");
            (SearchAction::Abstracted, sentence)
        }
        Abstraction::Covered => (
            SearchAction::Covered,
            format!("A step from {from} leads to values that state {focus} covers already, so they need no new state."),
        ),
        Abstraction::Path => (
            SearchAction::AbstractPath,
            format!("A failure can follow from {from}. That ends an abstract path through {}. Can real values take it?", counted(step.path.len(), "state")),
        ),
        Abstraction::Spurious => (
            SearchAction::Spurious,
            format!("No: the path is spurious. State {focus} holds values that go on to the failure, but the step into it gives none of them. The predicates cannot tell the two apart."),
        ),
        Abstraction::Refined => (SearchAction::Refined, refined(step)),
        Abstraction::Real => (
            SearchAction::Real,
            "Yes: the solver has values for every step. The search ends, and they go to their check.".into(),
        ),
        Abstraction::Closed => (
            SearchAction::Closed,
            "Every step from every state leads into a state again, and none to a failure. The search ends, and the states go to the check as an invariant.".into(),
        ),
    }
}

fn refined(step: &Step) -> String {
    let predicates = step.lemmas.iter().map(|predicate| values(Some(predicate)));
    let learned = match step.lemmas.len() {
        0 => "Predicates that were found since then can tell them apart".into(),
        1 => format!("Refinement adds the predicate {}", listed(predicates)),
        _ => format!("Refinement adds the predicates {}", listed(predicates)),
    };
    format!("{learned}. The search takes back {}, and goes on.", states(&step.dropped))
}

fn states(numbers: &[usize]) -> String {
    match numbers.len() {
        0 => "the start".into(),
        1 => format!("state {}", numbers[0]),
        2..=NAMES_LISTED => format!("states {}", listed(numbers.iter().map(usize::to_string))),
        many => counted(many, "state"),
    }
}
