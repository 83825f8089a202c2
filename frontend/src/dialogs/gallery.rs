//! The examples, as cards that put one in the editor.

use entail_api::Job;
use leptos::prelude::*;

use crate::gallery::{self, Example};
use crate::jobs;
use crate::state::Workbench;
use crate::widgets::prose;

#[component]
pub fn GalleryList(open: RwSignal<bool>) -> impl IntoView {
    let section = move |job: Job| {
        view! {
            <section class="stack tight">
                <h3>{jobs::page(job).title}</h3>
                {example_cards(job, move || open.set(false))}
            </section>
        }
    };
    jobs::offered().map(section).collect_view().into_any()
}

pub fn example_cards(job: Job, on_choice: impl Fn() + Copy + 'static) -> AnyView {
    let bench = expect_context::<Workbench>();
    let card = move |example: &'static Example| {
        let choose = move |_| {
            bench.replace(example.request(), false);
            on_choice();
        };
        view! {
            <li>
                <button on:click=choose>
                    <strong>{example.title.as_str()}</strong>
                    <span class="muted">{prose(&example.description)}</span>
                </button>
            </li>
        }
    };
    view! { <ul class="examples">{gallery::examples(job).map(card).collect_view()}</ul> }.into_any()
}
