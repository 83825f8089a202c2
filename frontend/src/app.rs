//! Sets up the state that all pages share, and shows the page that the address names.

use leptos::prelude::*;

use crate::compare::ComparePage;
use crate::embed::EmbedPage;
use crate::masthead::Masthead;
use crate::presenting::Presenting;
use crate::state::{Drafts, History, Notice, Route, Router, Workbench};
use crate::widgets::{Glyph, Icon, prose};
use crate::workbench::WorkbenchPage;
use crate::{exercise, lessons};

#[component]
pub fn App() -> impl IntoView {
    let (router, notice) = (Router::new(), Notice::default());
    provide_context(router);
    provide_context(notice);
    provide_context(Presenting::new(router));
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

    let course = lessons::Course::default();
    let place = Memo::new(move |_| Some(router.route.get()).filter(|route| !route.is_workbench()));
    let page = move || match place.get() {
        Some(route @ (Route::Compare(_) | Route::Comparison(_))) => {
            view! { <ComparePage route /> }.into_any()
        }
        Some(Route::Exercise(id)) => exercise::page(id),
        Some(Route::Lessons) => lessons::index(course),
        Some(Route::Lesson(name, number)) => lessons::page(course, name, number),
        _ => view! { <WorkbenchPage /> }.into_any(),
    };
    view! {
        <Masthead />
        {page}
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
