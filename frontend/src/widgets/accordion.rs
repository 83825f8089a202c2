//! A list of any length, of which one row at a time is open.

use std::sync::Arc;

use leptos::prelude::*;

use super::paged;

type ByRow<T> = Arc<dyn Fn(usize) -> T + Send + Sync>;

/// `details` gives the open row's name and content.
pub fn accordion(
    label: &'static str,
    count: usize,
    open: RwSignal<Option<usize>>,
    heading: impl Fn(usize) -> AnyView + Send + Sync + 'static,
    details: impl Fn(usize) -> (String, AnyView) + Send + Sync + 'static,
) -> AnyView {
    list(label, count, open, Arc::new(heading), Arc::new(details))
}

/// Not generic, so that the page holds it once.
fn list(
    label: &'static str,
    count: usize,
    open: RwSignal<Option<usize>>,
    heading: ByRow<AnyView>,
    details: ByRow<(String, AnyView)>,
) -> AnyView {
    let (rows, more) = paged(count, move |index| {
        let is_open = Memo::new(move |_| open.get() == Some(index));
        let toggle = move |_| open.set((!is_open.get()).then_some(index));
        let details = details.clone();
        let details = move || {
            let (name, content) = is_open.get().then(|| details(index))?;
            Some(
                view! { <section class="evidence stack tight" aria-label=name>{content}</section> },
            )
        };
        view! {
            <li>
                <button class="property" aria-expanded=move || is_open.get().to_string() on:click=toggle>
                    {heading(index)}
                </button>
                {details}
            </li>
        }
        .into_any()
    });
    view! { <ul class="properties" aria-label=label>{rows}</ul> {more} }.into_any()
}
