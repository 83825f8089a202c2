//! Sets up the state that all pages share, and shows the page that the address names.

use leptos::prelude::*;

use crate::compare::ComparePage;
use crate::embed::EmbedPage;
use crate::masthead::Masthead;
use crate::state::{Drafts, History, Notice, Route, Router, Workbench};
use crate::widgets::{Glyph, Icon, prose};
use crate::workbench::WorkbenchPage;

#[component]
pub fn App() -> impl IntoView {
    let (router, notice) = (Router::new(), Notice::default());
    provide_context(router);
    provide_context(notice);
    let page = match router.route.get_untracked() {
        // An embed is a guest on another site: it keeps no drafts and no history.
        Route::Embed(id) => view! { <EmbedPage id /> }.into_any(),
        _ => playground(router, notice),
    };
    (page, notice_view(notice))
}

fn playground(router: Router, notice: Notice) -> AnyView {
    let (history, drafts) = (History::new(), Drafts::new(notice));
    provide_context(history);
    provide_context(drafts);
    provide_context(Workbench::new(router, drafts, history, notice));

    // Home and a run's link are one page, so that running or forking leaves the editor in place.
    let compared = Memo::new(move |_| match router.route.get() {
        route @ (Route::Compare(_) | Route::Comparison(_)) => Some(route),
        _ => None,
    });
    let exercise = Memo::new(move |_| match router.route.get() {
        Route::Exercise(id) => Some(id),
        _ => None,
    });
    view! {
        <Masthead />
        {move || match compared.get() {
            Some(route) => view! { <ComparePage route /> }.into_any(),
            None if let Some(id) = exercise.get() => crate::exercise::page(id),
            None => view! { <WorkbenchPage /> }.into_any(),
        }}
    }
    .into_any()
}

fn notice_view(notice: Notice) -> AnyView {
    let shown = move |message: String| {
        view! {
            <div class="notice" role="alert">
                <span>{prose(&message)}</span>
                <button class="quiet" aria-label="Dismiss" on:click=move |_| notice.dismiss()>
                    <Icon glyph=Glyph::Close />
                </button>
            </div>
        }
    };
    (move || notice.message().map(shown)).into_any()
}
