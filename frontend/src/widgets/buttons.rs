//! Links within the page, and buttons that copy or save text.

use gloo_timers::future::TimeoutFuture;
use leptos::ev::MouseEvent;
use leptos::prelude::*;

use super::{Glyph, Icon};
use crate::bridge;
use crate::state::{Notice, Route, Router, Task};

/// Changes the address without loading the page anew.
#[component]
pub fn Link(to: Route, #[prop(optional)] class: &'static str, children: Children) -> impl IntoView {
    let router = expect_context::<Router>();
    let address = to.address();
    let follow = move |click: MouseEvent| {
        // With a modifier the browser opens a tab or a window.
        if !(click.ctrl_key() || click.meta_key() || click.shift_key() || click.alt_key()) {
            click.prevent_default();
            router.go(to.clone());
        }
    };
    view! { <a class=class href=address on:click=follow>{children()}</a> }.into_any()
}

#[component]
pub fn CopyButton(
    #[prop(into)] text: Signal<String>,
    #[prop(default = "Copy")] label: &'static str,
    #[prop(default = Glyph::Copy)] glyph: Glyph,
) -> impl IntoView {
    let notice = expect_context::<Notice>();
    let (copied, task) = (RwSignal::new(false), Task::new());
    let copy = move |_| {
        task.start(async move {
            if bridge::copy_text(&text.get_untracked()).await.is_err() {
                return notice.show("The browser does not let this page use the clipboard.");
            }
            copied.set(true);
            TimeoutFuture::new(1500).await;
            copied.set(false);
        });
    };
    let face = move || {
        let (glyph, label) = if copied.get() { (Glyph::Check, "Copied") } else { (glyph, label) };
        view! { <Icon glyph />{label} }
    };
    view! { <button class="quiet" aria-live="polite" on:click=copy>{face}</button> }.into_any()
}

#[component]
pub fn DownloadButton(
    name: &'static str,
    #[prop(into)] text: Signal<String>,
    /// Without one, the button is an icon.
    #[prop(optional)]
    label: Option<&'static str>,
    #[prop(optional)] disabled: Signal<bool>,
) -> impl IntoView {
    let title = format!("Download {name}");
    let spoken = label.is_none().then(|| title.clone());
    let download = move |_| bridge::download_text(name, &text.read());
    view! {
        <button class="quiet" title=title aria-label=spoken disabled=disabled on:click=download>
            <Icon glyph=Glyph::Download />
            {label}
        </button>
    }
    .into_any()
}
