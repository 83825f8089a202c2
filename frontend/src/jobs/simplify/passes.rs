//! The passes of a simplification: their lengths, and if they were recorded, each in the stepper.

use entail_api::{Change, PassRecording, Request, SimplifyAnswer};
use leptos::prelude::*;

use crate::format;
use crate::formulas::Notation;
use crate::widgets::{
    Disclosure, FormulaPane, Narration, NotationSwitch, Stepper, bar_chart, offer_recording, prose,
};

pub fn lengths(answer: &SimplifyAnswer) -> AnyView {
    let bars: Vec<_> = answer.passes.iter().map(|p| (p.name.clone(), p.chars as f64)).collect();
    view! {
        <Disclosure title="Length after each pass, in SMT-LIB" open=true>
            {bar_chart("Passes", bars.clone(), |chars| format::grouped(chars as usize))}
        </Disclosure>
    }
    .into_any()
}

pub fn steps(request: &Request, answer: &SimplifyAnswer) -> AnyView {
    match &answer.recording {
        // The steps are formulas, and would start from a text that is none.
        _ if request.condition_language().is_some() => ().into_any(),
        Some(recording) => played(&request.input, answer.before.chars, recording),
        None => offer_recording(request, &[("Show the steps", None)]),
    }
}

fn played(input: &str, input_chars: usize, recording: &PassRecording) -> AnyView {
    let Some(stepper) = Stepper::new("pass", recording.steps.len(), 0) else {
        let why = match recording.left_out {
            0 => "No pass changed the formula, so there are no steps to show.",
            _ => "The formula is too long for its steps to be recorded.",
        };
        return view! { <p class="muted">{why}</p> }.into_any();
    };
    let cut = Narration::cut(recording.steps.len(), recording.left_out);
    let steps = StoredValue::new(recording.steps.clone());
    let step = Memo::new(move |_| steps.read_value()[stepper.present()].clone());
    let input = (input.to_string(), input_chars);
    let before = Memo::new(move |_| match stepper.present().checked_sub(1) {
        Some(earlier) => steps.with_value(|all| (all[earlier].output.clone(), all[earlier].chars)),
        None => input.clone(),
    });
    let caption = |chars| format!("{} characters in SMT-LIB", format::grouped(chars));
    let notation = RwSignal::new(Notation::default());
    let content = view! {
        <div class="recorded stack tight">
            <div class="pair">
                <FormulaPane
                    title="Before this step"
                    formula=Signal::derive(move || before.read().0.clone())
                    notation
                    caption=Signal::derive(move || caption(before.read().1))
                    removed=Signal::derive(move || step.read().removed.clone())
                />
                <FormulaPane
                    title="After this step"
                    formula=Signal::derive(move || step.read().output.clone())
                    notation
                    caption=Signal::derive(move || caption(step.read().chars))
                />
            </div>
            <div class="row"><NotationSwitch notation /></div>
            <ul class="changes" aria-label="What changed">
                {move || {
                    let step = step.read();
                    let reasons = step.removed.iter().map(|it| format!("`{}` goes: {}.", it.infix, it.reason));
                    let is_told = |change: &&Change| step.removed.iter().any(|it| Some(&it.infix) == change.before.as_ref());
                    let changes = step.changes.iter().filter(|change| !is_told(change)).map(sentence);
                    reasons.chain(changes).map(|line| view! { <li>{prose(&line)}</li> }).collect_view()
                }}
            </ul>
            <p class="muted">"The proof leads from the input to the result, and may take several of these steps at once."</p>
        </div>
    };
    let sentence = Signal::derive(move || step.read().sentence.clone());
    stepper.section(
        "Step by step",
        Narration { label: "Passes", sentence, cut },
        content.into_any(),
    )
}

fn sentence(change: &Change) -> String {
    match (&change.before, &change.after) {
        (Some(before), Some(after)) => format!("`{before}` becomes `{after}`."),
        (Some(before), None) => format!("`{before}` goes."),
        (None, after) => format!("`{}` is new.", after.as_deref().unwrap_or_default()),
    }
}
