//! The main page: editors and options on one side, the run on the other.

pub mod controls;
mod field;
mod files;
mod many_files;
mod options;
mod output;
mod suggestion;

use entail_api::{Failure, Job, Outcome, Request};
use futures::future::join;
use gloo_timers::future::TimeoutFuture;
use leptos::ev;
use leptos::prelude::*;
pub use many_files::file_link;

pub use self::field::follow_pointer;
pub use self::files::picker;

use crate::dialogs;
use crate::jobs::{self, Field, Reading};
use crate::state::variants::{self, Variant};
use crate::state::{Task, Workbench};
use crate::widgets::prose;

/// The pause in typing after which the text is read.
const CHECK_DELAY_MS: u32 = 350;

#[component]
pub fn WorkbenchPage() -> impl IntoView {
    let bench = expect_context::<Workbench>();
    Effect::new(move || {
        let page = jobs::page(bench.job.get()).title;
        document().set_title(&crate::records::document_title(bench.watch, page));
    });
    view! { <main class="workbench">{sides(bench, None)}</main> }.into_any()
}

/// The editors and the result of a request that a lesson gives. `bench` must be in the context.
pub fn within_lesson(bench: Workbench) -> AnyView {
    let waiting = |bench: Workbench| {
        let action = move || jobs::page(bench.job.get()).action;
        view! {
            <p class="welcome muted">
                "Press " <strong>{action}</strong> " to see the result here. You can change the input first."
            </p>
        }
        .into_any()
    };
    sides(bench, Some(waiting))
}

/// `waiting` stands in for the welcome and the heading, where the page has its own.
fn sides(bench: Workbench, waiting: Option<fn(Workbench) -> AnyView>) -> AnyView {
    let shortcut = window_event_listener(ev::keydown, move |key| {
        // A new run would take an open dialog away, with what was typed in it.
        let is_shortcut = key.key() == "Enter" && (key.ctrl_key() || key.meta_key());
        if is_shortcut && !key.repeat() && !dialogs::is_any_open() {
            key.prevent_default();
            bench.run();
        }
    });
    on_cleanup(move || shortcut.remove());
    files::accept_stray_drops();
    let heading = move || view! { <h1>{move || bench.job.get().summary()}</h1> };
    view! {
        <section class="input" aria-label="Input" aria-busy=move || bench.is_opening().to_string()>
            {waiting.is_none().then(heading)}
            {move || input(bench, bench.job.get())}
        </section>
        <output::Output waiting=waiting.unwrap_or(output::welcome) />
    }
    .into_any()
}

fn input(bench: Workbench, job: Job) -> AnyView {
    let page = jobs::page(job);
    let reading = reading(bench, job);
    let problem = problem(bench, reading);
    let field = move |field: &'static Field| {
        let given = Memo::new(move |_| bench.request.read().text(field.source).is_some());
        let editor = move || view! { <field::FieldEditor job field problem /> };
        move || (!field.is_optional || given.get()).then(editor)
    };
    let assumed = move || {
        let sorts = Some(reading.read().assumed.clone()).filter(|sorts| !sorts.is_empty())?;
        Some(view! { <p class="assumed muted">"Assumed sorts: " <code>{sorts}</code></p> })
    };
    let warnings = move || {
        let warnings = &reading.read().warnings;
        let items = warnings.iter().map(|it| view! { <li>{prose(it)}</li> }).collect_view();
        (!warnings.is_empty())
            .then(|| view! { <ul class="warnings" aria-label="Warnings">{items}</ul> })
    };
    let strategies = Memo::new(move |_| options::offers_strategies(&bench.request.read()));
    let compare = move || {
        let label = format!("Compare {}", job.about().strategy_nouns.1);
        view! { <button on:click=move |_| bench.compare_strategies()>{label}</button> }
    };
    let compare_in_turn = move |label: &'static str, variants: fn(&Request) -> Vec<Variant>| {
        view! { <button on:click=move |_| bench.compare_in_turn(variants)>{label}</button> }
    };
    let is_dss = Memo::new(move |_| bench.request.read().strategy_name() == variants::DSS);
    let refusal = move || {
        let refusal = prose(&bench.refusal.get()?);
        Some(view! { <p class="banner" role="alert">"Nothing was run. " {refusal}</p> })
    };
    view! {
        {page.fields.iter().map(field).collect_view()}
        {suggestion::view(bench, reading)}
        {assumed}
        {warnings}
        <options::OptionsRows job reading strategies />
        {refusal}
        <div class="actions row" aria-busy=move || bench.sending.get().to_string()>
            <button class="primary" aria-keyshortcuts="Control+Enter" on:click=move |_| bench.run()>
                {page.action} <kbd aria-hidden="true">"Ctrl+Enter"</kbd>
            </button>
            {move || strategies.get().then(compare)}
            {move || (job == Job::Verify && strategies.get()).then(|| compare_in_turn("Compare threads", variants::by_threads))}
            {move || is_dss.get().then(|| compare_in_turn("Compare trimming", variants::by_trimming))}
        </div>
    }
    .into_any()
}

/// What the texts said at the last pause in typing.
fn reading(bench: Workbench, job: Job) -> Memo<Reading> {
    let (found, checking) = (RwSignal::new(Reading::default()), Task::new());
    Effect::new(move || {
        bench.request.track();
        checking.start(async move {
            join(TimeoutFuture::new(CHECK_DELAY_MS), jobs::prepare(job)).await;
            let request = bench.request.get_untracked();
            let reading = jobs::read(&request);
            found.set(Reading { suggestion: suggestion::find(&request, &reading), ..reading });
        });
    });
    Memo::new(move |_| found.get())
}

/// The error to mark in the editors: the server's, if this very request has failed, and else
/// what reading the text finds.
fn problem(bench: Workbench, reading: Memo<Reading>) -> Memo<Option<Failure>> {
    Memo::new(move |_| {
        let run = bench.watch.ended().filter(|_| !bench.is_stale());
        match run.as_ref().and_then(|run| run.result.as_ref()) {
            Some(Outcome::Failed { error }) if error.line.is_some() => Some(error.clone()),
            Some(Outcome::Answered(_)) => None,
            _ => reading.read().problem.clone(),
        }
    })
}
