//! Highlighted text of any length, bare or under a heading.

use entail_api::Language;
use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::prelude::Closure;

use super::{CopyButton, DownloadButton};
use crate::bridge::Viewer;
use crate::formulas::Mark;

#[component]
pub fn Code(
    label: &'static str,
    #[prop(into)] text: Signal<String>,
    /// Makes this a diff from that text.
    #[prop(optional, into)]
    original: Option<Signal<String>>,
    #[prop(optional)] marks: Signal<Vec<Mark>>,
    /// Set to the number of characters that fit on a line.
    #[prop(optional_no_strip)]
    columns: Option<RwSignal<usize>>,
    #[prop(optional_no_strip)] language: Option<Language>,
    #[prop(optional)] numbered: bool,
) -> impl IntoView {
    let on_columns = Closure::<dyn Fn(usize)>::new(move |fit| {
        if let Some(columns) = columns.filter(|columns| columns.try_get_untracked() != Some(fit)) {
            columns.try_set(fit);
        }
    });
    let viewer =
        Viewer::new(label, on_columns.into_js_value(), language.map(Language::name), numbered);
    let viewer = StoredValue::new_local(viewer);
    let host = NodeRef::<Div>::new();
    host.on_load(move |host| viewer.read_value().attach(&host));
    Effect::new(move || {
        let original = original.map(|original| original.get());
        let marks = serde_json::to_string(&marks.get()).unwrap_or_default();
        viewer.read_value().show(
            text.get().trim_end(),
            original.as_deref().map(str::trim_end),
            &marks,
        );
    });
    on_cleanup(move || _ = viewer.try_with_value(Viewer::destroy));
    view! { <div class="code" node_ref=host /> }.into_any()
}

#[component]
pub fn Pane(
    title: &'static str,
    #[prop(into)] text: Signal<String>,
    /// Stands beside the title.
    #[prop(optional, into)]
    caption: Signal<String>,
    /// Goes before the text when that is copied.
    #[prop(optional)]
    preamble: Signal<String>,
    #[prop(optional)] marks: Signal<Vec<Mark>>,
    /// The name and content of a file to offer.
    #[prop(optional_no_strip)]
    file: Option<(&'static str, String)>,
    #[prop(optional)] columns: Option<RwSignal<usize>>,
    /// Stands between the title and the text.
    #[prop(optional_no_strip)]
    gauge: Option<AnyView>,
    #[prop(optional_no_strip)] language: Option<Language>,
    #[prop(optional)] numbered: bool,
) -> impl IntoView {
    view! {
        <div class="pane" role="group" aria-label=title>
            <div class="row">
                <h2>{title}</h2>
                <span class="muted" aria-live="polite">{caption}</span>
                <span class="buttons end">
                    <CopyButton text=Signal::derive(move || preamble.get() + &text.get()) />
                    {file.map(|(name, text)| view! { <DownloadButton name text /> })}
                </span>
            </div>
            {gauge}
            <Code label=title text marks columns language numbered />
        </div>
    }
    .into_any()
}
