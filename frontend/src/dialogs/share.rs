//! Every way to pass a page on: its link, a QR code, an embed, exports, and an exercise.

use entail_api::Run;
use js_sys::encode_uri_component;
use leptos::prelude::*;

use super::Dialog;
use crate::bridge::on_server;
use crate::state::{Route, Watch};
use crate::widgets::{CopyButton, Glyph, Icon, prose};
use crate::{client, exercise, format, presenting};

/// The end of each file's address, its name, and what it is for.
const FILES: [(&str, &str, &str); 4] = [
    ("export.md", "Markdown", "For notes and issues"),
    ("export.tex", "LaTeX", "For papers and handouts"),
    ("export.svg", "SVG", "A picture for a slide"),
    ("file", "Run file", "For `entail replay`, or to import"),
];

/// `watch` holds the run, if the page at `route` is one.
pub fn share_button(route: Route, watch: Option<Watch>) -> AnyView {
    let open = RwSignal::new(false);
    view! {
        <button class="quiet" aria-haspopup="dialog" on:click=move |_| open.set(true)>
            <Icon glyph=Glyph::Share />
            "Share"
        </button>
        <Dialog title="Share" open>{ways(&route, watch)}</Dialog>
    }
    .into_any()
}

fn ways(route: &Route, watch: Option<Watch>) -> AnyView {
    let (origin, steps) = (location().origin().unwrap_or_default(), steps_shown(route));
    let page = route.address() + &steps;
    let link = format!("{origin}{page}");
    let origin = format!("origin={}", encode_uri_component(&origin));
    let code = on_server(&format!("/api/v1/qr.svg?page={}&{origin}", encode_uri_component(&page)));
    let embed = watch.and_then(|watch| watch.run.get_untracked()).map(|run| {
        let source = (Route::Embed(run.id.clone()).link() + &steps).replace('&', "&amp;");
        let frame = format!(
            r#"<iframe src="{source}" title="A run of Entail" width="100%" height="480" allow="clipboard-write"></iframe>"#
        );
        line("Embed", "Copy embed", frame, "For slides and course pages. Visitors can edit it and run it.")
    });
    let ended = watch.and_then(|watch| untrack(|| watch.ended()));
    let expiry = watch.and_then(|watch| watch.run.get_untracked()?.expires_ms).map(|moment| {
        view! { <p>"This server deletes the run on " {format::moment(moment)} "."</p> }
    });
    let is_large = RwSignal::new(false);
    view! {
        <div class="share" class:large=is_large>
            <button class="qr" on:click=move |_| is_large.set(!is_large.get())>
                <img src=code alt="QR code of the link" />
                <span class="muted">{move || if is_large.get() { "Shrink" } else { "Enlarge" }}</span>
            </button>
            <div class="stack">
                {line("Link", "Copy this link", link, "Anyone who has it can open this page.")}
                {expiry}
                {embed}
            </div>
            {ended.map(|run| of_result(&run, &origin))}
        </div>
    }
    .into_any()
}

/// The query that names the steps in sight, if the browser is at `route`.
fn steps_shown(route: &Route) -> String {
    let is_there = location().pathname().is_ok_and(|path| path == route.address());
    let Some(query) = presenting::query().filter(|_| is_there) else { return String::new() };
    query.delete(presenting::FLAG);
    format!("?{}", String::from(query.to_string())).trim_end_matches('?').into()
}

fn line(title: &'static str, label: &'static str, text: String, hint: &'static str) -> AnyView {
    view! {
        <section class="stack tight">
            <div class="row">
                <h3>{title}</h3>
                <span class="end"><CopyButton label text=text.clone() /></span>
            </div>
            <input type="text" readonly aria-label=title value=text />
            <p class="muted">{hint}</p>
        </section>
    }
    .into_any()
}

fn of_result(run: &Run, origin: &str) -> AnyView {
    let file = |(end, name, purpose): (&str, &'static str, &str)| {
        view! {
            <a class="button" href=format!("{}/{end}?{origin}", client::address(&run.id)) download>
                <strong><Icon glyph=Glyph::Download /> {name}</strong>
                <span class="muted">{prose(purpose)}</span>
            </a>
        }
    };
    view! {
        <section class="stack tight whole">
            <h3>"Download"</h3>
            <div class="downloads">{FILES.into_iter().map(file).collect_view()}</div>
        </section>
        <div class="row whole">{exercise::make_button(run)}</div>
    }
    .into_any()
}
