//! Comparisons with a title. The server stores them, and this browser lists those it has seen.

use entail_api::{Caption, Comparison};
use futures::FutureExt;
use leptos::prelude::*;

use super::controls::{delete_button, edit_button};
use crate::client;
use crate::state::{Notice, Route, Router, storage};
use crate::widgets::Link;

const KEY: &str = "comparisons";
const LISTED: usize = 100;

/// The newest comes first.
fn listed() -> Vec<Comparison> {
    storage::load(KEY).unwrap_or_default()
}

/// Lists it, and gives it back with the token that this browser has for it.
pub fn remember(mut comparison: Comparison) -> Comparison {
    let known = forget(&comparison.id);
    comparison.token = comparison.token.or(known.and_then(|known| known.token));
    let mut all = listed();
    all.insert(0, Comparison { notes: String::new(), ..comparison.clone() });
    all.truncate(LISTED);
    storage::save(KEY, &all);
    comparison
}

fn forget(id: &str) -> Option<Comparison> {
    let mut all = listed();
    let known = all.remove(all.iter().position(|known| known.id == id)?);
    storage::save(KEY, &all);
    Some(known)
}

pub fn title(comparison: &Comparison) -> String {
    match comparison.title.as_str() {
        "" => format!("Comparison of {} runs", comparison.runs.len()),
        title => title.into(),
    }
}

/// Anyone can title a comparison that is not stored yet, which has no id. That stores it.
pub fn controls(comparison: RwSignal<Comparison>) -> AnyView {
    let (router, notice) = (expect_context::<Router>(), expect_context::<Notice>());
    let caption = Signal::derive(move || {
        let Comparison { title, notes, .. } = comparison.get();
        Caption { title, notes }
    });
    let save = Callback::new(move |caption: Caption| {
        let old = comparison.get_untracked();
        async move {
            let Some(token) = &old.token else {
                let Caption { title, notes } = caption;
                let stored = client::store_comparison(&Comparison { title, notes, ..old }).await?;
                router.redirect(Route::Comparison(remember(stored).id));
                return Ok(());
            };
            let address = client::comparison_address(&old.id);
            let Caption { title, notes } = client::retitle(&address, token, &caption).await?;
            comparison.try_set(remember(Comparison { title, notes, ..old }));
            Ok(())
        }
        .boxed_local()
    });
    let delete = Callback::new(move |()| {
        let Comparison { id, runs, token, .. } = comparison.get_untracked();
        async move {
            client::delete(&client::comparison_address(&id), &token.unwrap_or_default()).await?;
            forget(&id);
            notice.show("The comparison was deleted. Its runs are still there.");
            router.redirect(Route::Compare(runs));
            Ok(())
        }
        .boxed_local()
    });
    let Comparison { id, token, .. } = comparison.get_untracked();
    let effect = "Its title and notes are removed, and its link will say so. Its runs stay.";
    let edit = (id.is_empty() || token.is_some()).then(|| edit_button(caption, save));
    (edit, token.map(|_| delete_button("Delete this comparison?", effect, delete))).into_any()
}

/// For the history's dialog.
pub fn list(is_wanted: &dyn Fn(&str) -> bool, open: RwSignal<bool>) -> Option<AnyView> {
    let row = |comparison: Comparison| {
        let (title, runs) = (title(&comparison), format!("{} runs", comparison.runs.len()));
        view! {
            <li>
                <Link to=Route::Comparison(comparison.id) class="entry" on:click=move |_| open.set(false)>
                    <span class="row"><strong>{title}</strong><span class="muted end">{runs}</span></span>
                </Link>
            </li>
        }
        .into_any()
    };
    let rows: Vec<AnyView> =
        listed().into_iter().filter(|it| is_wanted(&title(it))).map(row).collect();
    (!rows.is_empty()).then(|| {
        view! {
            <p class="muted">"Comparisons with a title"</p>
            <ul class="entries" aria-label="Comparisons">{rows}</ul>
        }
        .into_any()
    })
}
