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

/// The browser's own modal dialog, which traps and restores focus and closes on Escape.
#[component]
pub fn Dialog(title: &'static str, open: RwSignal<bool>, children: ChildrenFn) -> impl IntoView {
    let dialog = NodeRef::<html::Dialog>::new();
    let shown = Memo::new(move |_| open.get());
    let click = move |click: MouseEvent| {
        // The content fills the dialog, so a click on the dialog itself is on its backdrop.
        if click.target() == click.current_target() {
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
        <dialog aria-label=title node_ref=dialog on:close=move |_: web_sys::Event| open.set(false) on:click=click>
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
