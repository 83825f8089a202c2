//! A creator's buttons: to give a title and notes, and to delete.

use entail_api::{Caption, limits};
use futures::future::LocalBoxFuture;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::client::Trouble;
use crate::dialogs::Dialog;

pub type Pending = LocalBoxFuture<'static, Result<(), Trouble>>;

/// A dialog that stays open, with what was typed, until its request has succeeded.
#[derive(Clone, Copy, Default)]
struct Asking {
    open: RwSignal<bool>,
    is_sending: RwSignal<bool>,
    problem: RwSignal<Option<String>>,
    /// Lasts until it is saved or cancelled, so that a stray key or click loses nothing.
    draft: RwSignal<Option<Caption>>,
}

impl Asking {
    fn ask(self) {
        self.problem.set(None);
        self.open.set(true);
    }

    fn send(self, request: Pending) {
        if self.is_sending.get_untracked() {
            return;
        }
        self.is_sending.set(true);
        spawn_local(async move {
            let problem = request.await.err().map(|trouble| trouble.message);
            // Success may have taken the dialog off the page.
            self.is_sending.try_set(false);
            self.open.try_set(problem.is_some());
            if problem.is_none() {
                self.draft.try_set(None);
            }
            self.problem.try_set(problem);
        });
    }

    fn cancel(self) {
        self.draft.set(None);
        self.open.set(false);
    }

    fn footer(self, action: &'static str) -> AnyView {
        let problem = move || {
            self.problem.get().map(|why| view! { <p class="banner" role="alert">{why}</p> })
        };
        view! {
            {problem}
            <div class="row">
                <button class="primary" type="submit">{action}</button>
                <button type="button" on:click=move |_| self.cancel()>"Cancel"</button>
            </div>
        }
        .into_any()
    }
}

pub fn edit_button(caption: Signal<Caption>, save: Callback<Caption, Pending>) -> AnyView {
    let asking = Asking::default();
    let label =
        move || if *caption.read() == Caption::default() { "Add a title" } else { "Edit title" };
    let form = move || {
        let draft = move || asking.draft.get_untracked().unwrap_or_else(|| caption.get_untracked());
        let Caption { title, notes } = draft();
        let submit = move |event: SubmitEvent| {
            event.prevent_default();
            asking.send(save.run(draft()));
        };
        view! {
            <form class="caption-form stack" on:submit=submit>
                <label>
                    "Title"
                    <input
                        type="text"
                        autofocus
                        maxlength=limits::TITLE_CHARS.to_string()
                        prop:value=title
                        on:input=move |event| asking.draft.set(Some(Caption { title: event_target_value(&event), ..draft() }))
                    />
                </label>
                <label>
                    "Notes"
                    <textarea
                        rows="5"
                        prop:value=notes
                        on:input=move |event| asking.draft.set(Some(Caption { notes: event_target_value(&event), ..draft() }))
                    />
                </label>
                <p class="muted">"Whoever has the link sees both. Only this browser can change them."</p>
                {asking.footer("Save")}
            </form>
        }
        .into_any()
    };
    view! {
        <button class="quiet" on:click=move |_| asking.ask()>{label}</button>
        <Dialog title="Title and notes" open=asking.open>{form()}</Dialog>
    }
    .into_any()
}

pub fn delete_button(
    title: &'static str,
    effect: &'static str,
    delete: Callback<(), Pending>,
) -> AnyView {
    let asking = Asking::default();
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        asking.send(delete.run(()));
    };
    view! {
        <button class="quiet" on:click=move |_| asking.ask()>"Delete"</button>
        <Dialog title open=asking.open>
            <form class="caption-form stack" on:submit=submit>
                <p>{effect}</p>
                {asking.footer("Delete for good")}
            </form>
        </Dialog>
    }
    .into_any()
}
