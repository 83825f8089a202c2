//! A run in whatever state it is: the verdict first, then evidence, then statistics.

mod as_read;
pub mod failure;
mod progress;
mod race;
mod statistics;
pub mod warnings;

use entail_api::{Outcome, Run};
use entail_present::prelude::*;
use leptos::context::Provider;
use leptos::prelude::*;

pub use progress::CancelButton;
use warnings::Pointer;

use crate::state::{Shown, Watch};
use crate::widgets::{Badge, prose};
use crate::{format, jobs, outdated};

/// `children` are the actions that stand beside the verdict.
#[component]
pub fn RunView(
    watch: Watch,
    /// Where there are editors that hold the run's texts.
    #[prop(optional)]
    pointer: Option<Pointer>,
    /// Whether the input has been edited since.
    #[prop(optional, into)]
    is_stale: Signal<bool>,
    /// Runs what the editors hold.
    #[prop(optional)]
    again: Option<Callback<()>>,
    children: ChildrenFn,
) -> impl IntoView {
    let ended = Memo::new(move |_| watch.ended());
    let known = Memo::new(move |_| watch.run.read().as_ref().map(|run| run.id.clone()));
    let announcement = move || {
        let run = ended.get()?;
        let outcome = run.result.as_ref()?;
        let warnings = outcome.report().map(|report| warnings::announcement(&report.warnings));
        Some(outcome.headline().sentence + &warnings.unwrap_or_default())
    };
    let trouble = move || {
        let trouble = watch.trouble.get()?;
        let retry = trouble.passing.then_some(" Trying again…");
        Some(view! { <p class="banner" role="alert">{prose(&trouble.message)}{retry}</p> })
    };
    let body = move || match ended.get() {
        Some(run) => {
            let offer = outdated::offer(run.clone(), again, is_stale);
            Some(outcome_view(&run, pointer, children(), offer))
        }
        None => known.get().map(|_| progress::view(watch, children())),
    };
    view! {
        <div class="run stack" class:stale=is_stale>
            <p class="unseen" role="status">{announcement}</p>
            {trouble}
            {crate::records::heading(watch)}
            <Provider value=Shown::new(watch)>{body}</Provider>
        </div>
    }
    .into_any()
}

fn outcome_view(run: &Run, pointer: Option<Pointer>, actions: AnyView, offer: AnyView) -> AnyView {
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
    let recorded_race = outcome.report().and_then(race::stepper);
    let race = outcome.report().filter(|_| recorded_race.is_none()).and_then(race::view);
    let notes = outcome.report().map(|report| report.notes.iter().map(note).collect_view());
    let assumptions = outcome.report().into_iter().flat_map(|report| report.assumptions());
    let assumptions =
        assumptions.map(|it| view! { <p class="assumption">{prose(it)}</p> }).collect_view();
    let confirmation = outcome.report().and_then(|report| report.confirmation());
    let confirmation = confirmation.map(|it| view! { <p class="muted">{it}</p> });
    let warnings =
        outcome.report().map(|it| warnings::view(&it.warnings, Some(&run.request), pointer));
    view! {
        <div class="verdict stack tight">
            <div class="row">
                <Badge tone=headline.tone word=headline.verdict />
                <span class="buttons end">{actions}</span>
            </div>
            <p class="sentence">{prose(&format::sentence(&headline.sentence))}</p>
            {assumptions}
            {warnings}
            {offer}
            {confirmation}
            {notes}
            {as_read::view(run)}
        </div>
        {recorded_race}
        {details}
        {race}
        {statistics::view(run)}
    }
    .into_any()
}
