//! Several runs side by side: a summary, a table of figures and a diff of the outputs.

mod diff;
mod rows;
mod speed_up;
mod table;
mod trimming;

use entail_api::limits::COMPARED_RUNS;
use futures::future::join_all;
use futures::stream::{self, StreamExt};
use leptos::prelude::*;

use crate::jobs;
use crate::result::CancelButton;
use crate::state::{History, Route, STREAMS, Task, Watch};
use crate::widgets::{CopyButton, Glyph};
use rows::Row;

#[component]
pub fn ComparePage(ids: Vec<String>) -> impl IntoView {
    document().set_title("Comparison · Entail");
    let content = if (2..=COMPARED_RUNS).contains(&ids.len()) {
        comparison(ids)
    } else {
        view! {
            <h1>"Comparison"</h1>
            <p class="sentence">{format!("A comparison takes 2 to {COMPARED_RUNS} runs.")}</p>
            <p>"Open History, tick the runs and press Compare."</p>
        }
        .into_any()
    };
    view! { <main class="compare stack">{content}</main> }.into_any()
}

fn comparison(ids: Vec<String>) -> AnyView {
    let (title, link) = (format!("Comparison of {} runs", ids.len()), Route::Compare(ids.clone()));
    let watches = watch_all(ids);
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
                    <CopyButton label="Copy link" glyph=Glyph::Link text=link.link() />
                </span>
            </div>
            <p class="sentence" role="status">{move || rows::summary(&rows.read())}</p>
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
