//! What stands above a run's verdict: its title and notes, and where it came from.

use std::sync::Arc;

use entail_api::{Caption, Origin, Run, Standing};
use futures::FutureExt;
use leptos::prelude::*;

use super::controls::{delete_button, edit_button};
use super::notes_view;
use crate::state::{History, Route, Router, Watch};
use crate::{client, format};

/// The run's own title, or else the `page`'s.
pub fn document_title(watch: Watch, page: &str) -> String {
    let title = watch.run.get().map(|run| run.title.clone()).filter(|title| !title.is_empty());
    format!("{} · Entail", title.as_deref().unwrap_or(page))
}

pub fn heading(watch: Watch) -> AnyView {
    let (router, history) = (expect_context::<Router>(), use_context::<History>());
    let caption = Memo::new(move |_| {
        let of = |run: Arc<Run>| Caption { title: run.title.clone(), notes: run.notes.clone() };
        watch.run.get().map(of).unwrap_or_default()
    });
    // Only at the run's own link, and not where it is a part of a lesson or an embed.
    let owned = Memo::new(move |_| {
        let run = watch.run.get().filter(|run| router.route.get() == Route::Run(run.id.clone()))?;
        Some((run.id.clone(), history?.token(&run)?))
    });
    let title = move || {
        let title = caption.read().title.clone();
        (!title.is_empty()).then(|| view! { <h2 class="caption-title" dir="auto">{title}</h2> })
    };
    let controls = move || owned.get().map(|owned| controls(watch, caption.into(), owned));
    let origin = move || {
        let run = watch.run.get()?;
        Some(origin_view(run.origin.as_ref()?, run.status.has_ended()))
    };
    view! {
        <div class="caption">
            {title} {controls} {move || notes_view(caption.read().notes.clone())} {origin}
        </div>
    }
    .into_any()
}

fn controls(watch: Watch, caption: Signal<Caption>, owned: (String, String)) -> AnyView {
    let (history, owned) = (expect_context::<History>(), StoredValue::new(owned));
    let save = Callback::new(move |caption: Caption| {
        let (id, token) = owned.get_value();
        async move {
            let Caption { title, notes } =
                client::retitle(&client::address(&id), &token, &caption).await?;
            if let Some(run) = watch.run.get_untracked().filter(|run| run.id == id) {
                watch.run.set(Some(Arc::new(Run { title, notes, ..Run::clone(&run) })));
            }
            Ok(())
        }
        .boxed_local()
    });
    let delete = Callback::new(move |()| {
        let (id, token) = owned.get_value();
        async move {
            client::delete(&client::address(&id), &token).await?;
            history.forget(&id);
            watch.load(&id).await;
            Ok(())
        }
        .boxed_local()
    });
    let effect = "Its input and result are removed from the server. Its link, and every embed and \
                  comparison of it, will say that it was deleted.";
    view! {
        <div class="buttons backstage">
            {edit_button(caption, save)} {delete_button("Delete this run?", effect, delete)}
        </div>
    }
    .into_any()
}

fn origin_view(origin: &Origin, has_ended: bool) -> AnyView {
    let server = if origin.server.is_empty() { "another server" } else { &origin.server };
    let source = format!(
        "Imported from a file, which says that it was run on {server} ({}, Entail {}, Z3 {}). ",
        format::moment(origin.created_ms),
        origin.versions.entail,
        origin.versions.z3
    );
    let (class, standing) = match origin.standing {
        Some(Standing::Confirmed) => ("confirmed", "The file's result was confirmed."),
        Some(Standing::Refuted) => ("refuted", "The file's result failed its check."),
        None if !has_ended => ("", "The file's result is being checked."),
        _ => ("", "The file's result could not be confirmed."),
    };
    let reason = origin.reason.as_ref().map(|reason| format!(" {}", format::sentence(reason)));
    view! {
        <p class=format!("banner origin {class}")>
            {source} <strong>{standing}</strong> {reason}
            " What follows is this server's own run of the same input."
        </p>
    }
    .into_any()
}
