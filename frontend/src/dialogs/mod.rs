//! The gallery, the history and the ways to share, each in a dialog over the page.

mod gallery;
mod history;
mod share;

use leptos::ev::MouseEvent;
use leptos::html;
use leptos::prelude::*;

pub use gallery::{GalleryList, example_cards};
pub use history::HistoryList;
pub use share::share_button;

use crate::widgets::{Glyph, Icon};

pub fn is_any_open() -> bool {
    matches!(document().query_selector("dialog[open]"), Ok(Some(_)))
}

/// The browser's own modal dialog, which traps and restores focus and closes on Escape.
#[component]
pub fn Dialog(title: &'static str, open: RwSignal<bool>, children: ChildrenFn) -> impl IntoView {
    let dialog = NodeRef::<html::Dialog>::new();
    let shown = Memo::new(move |_| open.get());
    // The content fills the dialog, so an event on the dialog itself is on its backdrop. A drag
    // across the edge is a click on the dialog too, and so press and release are looked at.
    let is_outside = |event: &MouseEvent| event.target() == event.current_target();
    let pressed_outside = StoredValue::new(false);
    let press = move |event: MouseEvent| pressed_outside.set_value(is_outside(&event));
    let release = move |event: MouseEvent| {
        if pressed_outside.get_value() && is_outside(&event) && event.button() == 0 {
            open.set(false);
        }
    };
    let content = move || {
        // Runs once the content is in place, where the browser looks for what to focus.
        Effect::new(move || match dialog.get() {
            Some(dialog) if shown.get_untracked() => _ = dialog.show_modal(),
            Some(dialog) => dialog.close(),
            None => {}
        });
        shown.get().then(|| children())
    };
    view! {
        <dialog aria-label=title node_ref=dialog on:close=move |_: web_sys::Event| open.set(false) on:mousedown=press on:mouseup=release>
            <div class="stack">
                <div class="row">
                    <h2>{title}</h2>
                    <button class="quiet end" aria-label="Close" on:click=move |_| open.set(false)>
                        <Icon glyph=Glyph::Close />
                    </button>
                </div>
                {content}
            </div>
        </dialog>
    }
    .into_any()
}
