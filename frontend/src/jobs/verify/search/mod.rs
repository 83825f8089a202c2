//! The recorded search of PDR, k-induction or predicate abstraction, in the stepper.

mod cegar;
mod induction;
mod pdr;

use entail_api::{
    Language, PropertyQuestion, Request, SearchMethod, SearchRecording, VerifyAnswer,
};
use leptos::prelude::*;

use crate::widgets::{Narration, Stepper, offer_recording};

/// That of one engine. A recorded race is shown with its timeline.
pub fn recorded(answer: &VerifyAnswer) -> Option<&SearchRecording> {
    answer.recording.as_ref().filter(|it| it.method != SearchMethod::Portfolio)
}

pub fn view(request: &Request, answer: &VerifyAnswer) -> AnyView {
    let Some(recording) = recorded(answer) else {
        if answer.properties.iter().any(|it| it.question() == PropertyQuestion::Realizability) {
            return ().into_any();
        }
        let needs_help = answer.language == Language::Lustre
            && (answer.properties.iter().flat_map(|property| &property.proof))
                .any(|proof| proof.invariants.as_ref().is_some_and(|it| !it.is_empty()));
        let induction = if needs_help { "invariants" } else { "k-induction" };
        let offers = [
            ("Watch k-induction", Some(induction)),
            ("Watch PDR", Some("pdr")),
            ("Watch CEGAR", Some("cegar")),
        ];
        return offer_recording(request, &offers);
    };
    let (name, label, title, board): (_, _, _, fn(&SearchRecording, usize) -> AnyView) =
        match recording.method {
            SearchMethod::Pdr => ("pdr", "PDR", "PDR, step by step", pdr::board),
            SearchMethod::Cegar => {
                ("cegar", "CEGAR", "Predicate abstraction, step by step", cegar::board)
            }
            SearchMethod::Induction | SearchMethod::Portfolio => {
                ("induction", "Induction", "k-induction, step by step", induction::board)
            }
        };
    let Some(stepper) = Stepper::new(name, recording.steps.len(), 0) else {
        return view! { <p class="muted">"The engine took no step to record."</p> }.into_any();
    };
    let cut = Narration::cut(recording.steps.len(), recording.left_out);
    let stored = StoredValue::new(recording.clone());
    let sentence =
        Signal::derive(move || stored.read_value().steps[stepper.present()].sentence.clone());
    let content = view! {
        <div class="recorded stack tight">
            {move || board(&stored.read_value(), stepper.present())}
            <p class="muted">"This is the state of a search. Only the verdict above rests on checked evidence."</p>
        </div>
    };
    stepper.section(title, Narration { label, sentence, cut }, content.into_any())
}

/// At most `most` items, and a last one that counts the others.
fn listed(items: impl ExactSizeIterator<Item = AnyView>, most: usize) -> AnyView {
    let rest = items.len().saturating_sub(most);
    let rest =
        (rest > 0).then(|| view! { <li class="muted more">{format!("and {rest} more")}</li> });
    view! { <ul class="statements">{items.take(most).collect_view()} {rest}</ul> }.into_any()
}
