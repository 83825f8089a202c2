//! The header: the choice of job, the lessons, the gallery, the history and the theme.

use entail_api::Job;
use leptos::prelude::*;

use crate::bridge::on_server;
use crate::dialogs::{Dialog, GalleryList, HistoryList};
use crate::jobs;
use crate::state::{Route, Router, Workbench, storage};
use crate::widgets::{Glyph, Icon, Link};

#[component]
pub fn Masthead() -> impl IntoView {
    let (router, bench) = (expect_context::<Router>(), expect_context::<Workbench>());
    let (gallery, history) = (RwSignal::new(false), RwSignal::new(false));
    let at_work = move || router.route.read().is_workbench();
    let learning = move || matches!(router.route.get(), Route::Lessons | Route::Lesson(..));
    let tab = move |job: Job| {
        view! {
            <button
                title=job.summary()
                aria-current=move || (bench.job.get() == job && at_work()).to_string()
                on:click=move |_| bench.switch_to(job)
            >
                {jobs::page(job).title}
            </button>
        }
    };
    view! {
        <header class="masthead">
            <Link to=Route::Home class="brand">
                <img src=on_server("/assets/icon.svg") alt="" width="24" height="24" />
                "Entail"
            </Link>
            <nav class="jobs" aria-label="Jobs">{jobs::offered().map(tab).collect_view()}</nav>
            <div class="tools" class:learning=learning>
                <Link to=Route::Lessons class="button quiet">"Lessons"</Link>
                <button class="quiet" on:click=move |_| gallery.set(true)>"Examples"</button>
                <button class="quiet" on:click=move |_| history.set(true)>"History"</button>
                <ThemeButton />
            </div>
            {crate::presenting::controls()}
        </header>
        <Dialog title="Examples" open=gallery><GalleryList open=gallery /></Dialog>
        <Dialog title="History" open=history><HistoryList open=history /></Dialog>
    }
    .into_any()
}

/// The page follows the system's theme, unless this has been used to choose the other one.
#[component]
fn ThemeButton() -> impl IntoView {
    const KEY: &str = "theme";
    let chosen = RwSignal::new(storage::load::<Option<String>>(KEY).flatten());
    Effect::new(move || {
        if let Some(root) = document().document_element() {
            _ = root.set_attribute("data-theme", chosen.read().as_deref().unwrap_or("system"));
        }
    });
    let switch = move |_| {
        let query = window().match_media("(prefers-color-scheme: dark)").ok().flatten();
        let dark = query.is_some_and(|query| query.matches());
        let (system, other) = if dark { ("dark", "light") } else { ("light", "dark") };
        let follows_system = chosen.read().as_deref().is_none_or(|theme| theme == system);
        chosen.set(follows_system.then(|| other.to_string()));
        storage::save(KEY, &chosen.get());
    };
    view! {
        <button class="quiet" aria-label="Switch theme" title="Switch theme" on:click=switch>
            <Icon glyph=Glyph::Theme />
        </button>
    }
    .into_any()
}
