//! Several runs side by side: a summary, a table of figures and a diff of the outputs.

mod diff;
mod question;
mod rows;
mod speed_up;
mod table;
mod trimming;

use entail_api::Comparison;
use entail_api::limits::COMPARED_RUNS;
use futures::future::join_all;
use futures::stream::{self, StreamExt};
use leptos::prelude::*;

use crate::records::{comparisons, notes_view};
use crate::result::CancelButton;
use crate::state::{History, Route, STREAMS, Task, Watch};
use crate::widgets::{CopyButton, Glyph};
use crate::{client, jobs};
use rows::Row;

#[component]
pub fn ComparePage(route: Route) -> impl IntoView {
    document().set_title("Comparison · Entail");
    let content = match route {
        Route::Comparison(id) => stored(id),
        Route::Compare(runs) if (2..=COMPARED_RUNS).contains(&runs.len()) => {
            comparison(Comparison { runs, ..Comparison::default() })
        }
        _ => nothing(format!("A comparison takes 2 to {COMPARED_RUNS} runs.")),
    };
    view! { <main class="compare stack">{content}</main> }.into_any()
}

fn nothing(why: String) -> AnyView {
    view! {
        <h1>"Comparison"</h1>
        <p class="sentence">{why}</p>
        <p>"Open History, tick the runs and press Compare."</p>
    }
    .into_any()
}

fn stored(id: String) -> AnyView {
    let fetched = RwSignal::new(None);
    Task::new().start(async move {
        fetched.set(Some(client::fetch_comparison(&id).await.map(comparisons::remember)));
    });
    let content = move || match fetched.get()? {
        Ok(found) => Some(untrack(|| comparison(found))),
        Err(trouble) => Some(nothing(trouble.message)),
    };
    content.into_any()
}

/// It has no id unless it is stored.
fn comparison(shown: Comparison) -> AnyView {
    let link = match shown.id.is_empty() {
        true => Route::Compare(shown.runs.clone()),
        false => Route::Comparison(shown.id.clone()),
    };
    let watches = watch_all(shown.runs.clone());
    let shown = RwSignal::new(shown);
    let title = move || comparisons::title(&shown.read());
    Effect::new(move || document().set_title(&format!("{} · Entail", title())));
    let watched = watches.clone();
    let rows = Memo::new(move |_| watched.iter().enumerate().map(Row::new).collect::<Vec<_>>());
    let own = move || {
        let rows = rows.read();
        rows::share_input(&rows).then(|| jobs::comparison(&rows::reports(&rows)))
    };
    view! {
        <div class="verdict stack tight">
            <div class="row">
                <h1>{title}</h1>
                <span class="buttons end">
                    {comparisons::controls(shown)}
                    <CopyButton label="Copy link" glyph=Glyph::Link text=link.link() />
                    {crate::dialogs::share_button(link.clone(), None)}
                </span>
            </div>
            {move || notes_view(shown.read().notes.clone())}
            <p class="sentence" role="status">{move || rows::summary(&rows.read())}</p>
            {move || question::warnings(&rows.read())}
            {move || question::shared_texts(&rows.read())}
            <div class="row"><CancelButton watches /></div>
        </div>
        {own}
        {move || trimming::view(&rows.read())}
        {move || table::view(&rows.read())}
        {move || speed_up::view(&rows.read())}
        <diff::Difference rows />
    }
    .into_any()
}

fn watch_all(ids: Vec<String>) -> Vec<Watch> {
    let history = expect_context::<History>();
    let watches: Vec<Watch> = ids.iter().map(|_| Watch::default()).collect();
    watches.iter().for_each(|&watch| history.record_from(watch));
    let followed = watches.clone();
    Task::new().start(async move {
        join_all(followed.iter().zip(&ids).map(|(watch, id)| watch.load(id))).await;
        stream::iter(followed).for_each_concurrent(STREAMS, Watch::follow).await;
    });
    watches
}
