//! A run that has not ended: what it is doing, and the way to stop it.

use entail_api::Job;
use entail_present::prelude::*;
use entail_present::{Headline, Tone};
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::state::{History, Notice, Watch};
use crate::widgets::Badge;
use crate::{client, format, jobs};

pub fn view(watch: Watch, actions: AnyView) -> AnyView {
    let limit = watch.run.get_untracked().map(|run| {
        let seconds = run.request.time_limit().as_secs_f64();
        format!("It has up to {seconds} s on a worker. The link will show the result, even if you leave.")
    });
    let job = watch.run.get_untracked().map(|run| run.request.job());
    // A script's checks count as undecided until they have ended, which would read as a result.
    let is_news = move |best: &Headline| job != Some(Job::Solve) || best.tone != Tone::Unknown;
    let word = Memo::new(move |_| if watch.is_waiting() { "Waiting" } else { "Running" });
    let best = move || Some(watch.partial.get()?.headline()).filter(is_news).map(|it| it.sentence);
    let partial = move || best().map(|best| view! { <p>"So far: " {best}</p> });
    let details = job.and_then(|job| jobs::partial_view(job, watch.partial));
    view! {
        <div class="progress stack">
            <div class="stack tight">
                <div class="row">
                    {move || view! { <Badge tone=None word=word.get() /> }}
                    <span class="buttons end">{actions}</span>
                </div>
                <p class="sentence">{move || format::capitalised(&watch.stage.read())} "…"</p>
            </div>
            <div class="pulse" role="progressbar" aria-label="Running" />
            {partial}
            <div class="row">
                <CancelButton watches=vec![watch] />
                <span class="muted">{limit}</span>
            </div>
            {details}
        </div>
    }
    .into_any()
}

/// Cancels those of the runs that are under way and were started in this browser.
#[component]
pub fn CancelButton(watches: Vec<Watch>) -> impl IntoView {
    let (history, notice) = (use_context::<History>(), expect_context::<Notice>());
    let cancellable = Memo::new(move |_| {
        let runs = watches.iter().filter_map(|watch| watch.run.get());
        let live = runs.filter(|run| !run.status.has_ended());
        live.filter_map(|run| Some((run.id.clone(), history?.token(&run)?))).collect::<Vec<_>>()
    });
    let cancel = move |_| {
        for (id, token) in cancellable.get() {
            spawn_local(async move {
                if let Err(trouble) = client::cancel(&id, &token).await {
                    notice.show(format!("The run was not cancelled. {}", trouble.message));
                }
            });
        }
    };
    let button = move || view! { <button on:click=cancel>"Cancel"</button> };
    (move || (!cancellable.read().is_empty()).then(button)).into_any()
}
