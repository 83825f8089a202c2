//! A run in whatever state it is: the verdict first, then evidence, then statistics.

pub mod failure;
mod progress;
mod statistics;

use entail_api::{Outcome, Run};
use leptos::prelude::*;

pub use progress::CancelButton;

use crate::state::Watch;
use crate::widgets::{Badge, prose};
use crate::{format, jobs};

/// `children` are the actions that stand beside the verdict.
#[component]
pub fn RunView(watch: Watch, children: ChildrenFn) -> impl IntoView {
    let ended = Memo::new(move |_| watch.ended());
    let known = Memo::new(move |_| watch.run.read().as_ref().map(|run| run.id.clone()));
    let announcement = move || Some(ended.get()?.result.as_ref()?.headline().sentence);
    let trouble = move || {
        let trouble = watch.trouble.get()?;
        let retry = trouble.passing.then_some(" Trying again…");
        Some(view! { <p class="banner" role="alert">{prose(&trouble.message)}{retry}</p> })
    };
    let body = move || match ended.get() {
        Some(run) => Some(outcome_view(&run, children())),
        None => known.get().map(|_| progress::view(watch, children())),
    };
    view! {
        <div class="run stack">
            <p class="unseen" role="status">{announcement}</p>
            {trouble}
            {crate::records::heading(watch)}
            {body}
        </div>
    }
    .into_any()
}

fn outcome_view(run: &Run, actions: AnyView) -> AnyView {
    let Some(outcome) = &run.result else { return ().into_any() };
    let headline = outcome.headline();
    let note = |note: &String| {
        let sorts = note.starts_with("Assumed sorts");
        view! { <p class="muted" class:sorts=sorts>{prose(&format::sentence(note))}</p> }
    };
    let details = match outcome {
        Outcome::Failed { error } => failure::view(&run.request, error),
        Outcome::Answered(report) => jobs::answer_view(&run.request, &report.answer),
    };
    let notes = outcome.report().map(|report| report.notes.iter().map(note).collect_view());
    view! {
        <div class="verdict stack tight">
            <div class="row">
                <Badge tone=headline.tone word=headline.verdict />
                <span class="buttons end">{actions}</span>
            </div>
            <p class="sentence">{prose(&format::sentence(&headline.sentence))}</p>
            {notes}
        </div>
        {details}
        {statistics::view(run)}
    }
    .into_any()
}
