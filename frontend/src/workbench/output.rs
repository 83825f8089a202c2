//! The side of the workbench that shows the run, or a welcome until there is one.

use leptos::html::Section;
use leptos::prelude::*;

use super::many_files;
use crate::result::RunView;
use crate::state::{Route, Watch, Workbench};
use crate::widgets::{CopyButton, Glyph, Link, prose};
use crate::{dialogs, gallery, jobs};

#[component]
pub fn Output(waiting: fn(Workbench) -> AnyView) -> impl IntoView {
    let bench = expect_context::<Workbench>();
    let watch = bench.watch;
    let id = Memo::new(move |_| watch.run.read().as_ref().map(|run| run.id.clone()));
    let stale = Memo::new(move |_| bench.is_stale());
    let idle = Memo::new(move |_| id.read().is_none() && !bench.is_opening());
    let fork = move || {
        let to = Route::Run(id.get().filter(|_| stale.get())?);
        Some(view! {
            <p class="banner">
                "You have changed the input since this run, which keeps "
                <Link to>"its own link"</Link> "."
            </p>
        })
    };
    let has_batch = Memo::new(move |_| bench.batch.job.get() == Some(bench.job.get()));
    let without_run = move || match jobs::page(bench.job.get()).many_files {
        Some(many) if has_batch.get() => many_files::view(bench.batch, many),
        _ => waiting(bench),
    };
    let back = move || {
        view! { <p><button class="link" on:click=move |_| bench.close_run()>"Back to the files"</button></p> }
    };
    let again = Callback::new(move |()| bench.run());
    let section = NodeRef::<Section>::new();
    bring_into_sight(section, move || match watch.run.read().is_some() {
        true => !stale.get_untracked(),
        false => bench.batch.job.get() == Some(bench.job.get_untracked()),
    });
    view! {
        <section class="output stack" aria-label="Result" node_ref=section>
            {move || (has_batch.get() && !idle.get()).then(back)}
            {fork}
            <RunView watch pointer=bench.pointed is_stale=stale again>{move || id.get().map(|id| sharing(Route::Run(id), watch))}</RunView>
            {move || idle.get().then(without_run)}
        </section>
    }
    .into_any()
}

/// On a narrow screen the result is under the editor, where nobody would see it arrive.
fn bring_into_sight(section: NodeRef<Section>, has_news: impl Fn() -> bool + 'static) {
    Effect::new(move || {
        let Some(section) = section.get().filter(|_| has_news()) else { return };
        let input = section.previous_element_sibling();
        let stacked = input.is_some_and(|input| input.client_width() == section.client_width());
        if stacked {
            // The formulas take their height a frame after the verdict appears.
            set_timeout(move || section.scroll_into_view(), std::time::Duration::from_millis(100));
        }
    });
}

fn sharing(route: Route, watch: Watch) -> AnyView {
    view! {
        <CopyButton label="Copy link" glyph=Glyph::Link text=route.link() />
        {dialogs::share_button(route.clone(), Some(watch))}
    }
    .into_any()
}

pub fn welcome(bench: Workbench) -> AnyView {
    let example = Memo::new(move |_| {
        gallery::example_of(&bench.request.read())
            .map(|e| (e.title.as_str(), e.description.as_str()))
    });
    let page = move || jobs::page(bench.job.get());
    let heading = move || example.get().map_or("The result will appear here", |(title, _)| title);
    let description = move || example.get().map(|(_, text)| view! { <p>{prose(text)}</p> });
    view! {
        <div class="welcome stack tight">
            <h2 class="sentence">{heading}</h2>
            {description}
            <p class="muted">{move || prose(page().welcome)}</p>
            <p class="muted">"New to solvers? " <Link to=Route::Lessons>"Take a short lesson"</Link> "."</p>
        </div>
        <h2>"Start from an example"</h2>
        {move || dialogs::example_cards(bench.job.get(), || ())}
    }
    .into_any()
}
