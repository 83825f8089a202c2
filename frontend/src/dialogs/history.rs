//! This browser's runs and shelved drafts: to search, reopen, compare or forget.

use entail_api::{Request, Source, limits};
use leptos::prelude::*;

use crate::state::{Drafts, Entry, History, Route, Router, Workbench};
use crate::widgets::{Badge, Glyph, Icon, Link};
use crate::{format, jobs, records};

/// Whether the text has every word of the query, in any case.
fn matches(text: &str, query: &str) -> bool {
    let text = text.to_lowercase();
    query.to_lowercase().split_whitespace().all(|word| text.contains(word))
}

#[component]
pub fn HistoryList(open: RwSignal<bool>) -> impl IntoView {
    let (history, router) = (expect_context::<History>(), expect_context::<Router>());
    history.refresh();
    let (query, picked) = (RwSignal::new(String::new()), RwSignal::new(Vec::<String>::new()));
    let found = Memo::new(move |_| {
        let mut entries = history.entries.get();
        entries.retain(|entry| matches(&entry.searchable(), &query.read()));
        entries
    });
    let advice = move || match (history.entries.read().is_empty(), found.read().is_empty()) {
        (true, _) => {
            "Runs that you start or open will be listed here, in this browser only.".into()
        }
        (false, true) => "No run matches.".into(),
        (false, false) => format!("Tick 2 to {} runs to compare them.", limits::COMPARED_RUNS),
    };
    let compare = move |_| {
        router.go(Route::Compare(picked.get()));
        open.set(false);
    };
    let compare_label = move || match picked.read().len() {
        0 | 1 => "Compare".to_string(),
        count => format!("Compare {count} runs"),
    };
    view! {
        <div class="history-tools row">
            <input
                type="search"
                autofocus
                aria-label="Search the history"
                placeholder="Title, symbol, job or verdict"
                on:input=move |event| query.set(event_target_value(&event))
            />
            <button class="primary" disabled={move || picked.read().len() < 2} on:click=compare>
                {compare_label}
            </button>
            {records::import_button(open)}
        </div>
        {shelf(query, open)}
        {move || records::comparisons::list(&|title| matches(title, &query.read()), open)}
        <p class="muted" role="status">{advice}</p>
        <ul class="entries" aria-label="Runs">
            <For
                each=move || found.get()
                key=|entry| (entry.id.clone(), entry.verdict.is_some(), entry.title.clone())
                children=move |entry| run_row(entry, picked, open)
            />
        </ul>
    }
    .into_any()
}

fn run_row(entry: Entry, picked: RwSignal<Vec<String>>, open: RwSignal<bool>) -> AnyView {
    let history = expect_context::<History>();
    let id = StoredValue::new(entry.id.clone());
    let is_picked = move || picked.read().contains(&id.read_value());
    let unpick = move || picked.write().retain(|other| *other != *id.read_value());
    let pick = move |event| match event_target_checked(&event) {
        true => picked.write().push(id.get_value()),
        false => unpick(),
    };
    let forget = move |_| {
        unpick();
        history.forget(&id.get_value());
    };
    let (tone, word) = entry.verdict.unzip();
    let job = jobs::page(entry.job).title;
    let (name, job) =
        if entry.title.is_empty() { (job.into(), None) } else { (entry.title, Some(job)) };
    view! {
        <li>
            <input
                type="checkbox"
                aria-label="Compare this run"
                prop:checked=is_picked
                disabled={move || !is_picked() && picked.read().len() >= limits::COMPARED_RUNS}
                on:change=pick
            />
            <Link to=Route::Run(entry.id) class="entry" on:click=move |_| open.set(false)>
                <span class="row">
                    <strong>{name}</strong>
                    <Badge tone word=word.unwrap_or_else(|| "Started".into()) />
                    <span class="muted">{job} " " {entry.strategy}</span>
                    <span class="muted end">{format::moment(entry.created_ms)}</span>
                </span>
                <code>{entry.excerpt}</code>
            </Link>
            <button class="quiet" aria-label="Forget this run" title="Forget" on:click=forget>
                <Icon glyph=Glyph::Close />
            </button>
        </li>
    }
    .into_any()
}

fn shelf(query: RwSignal<String>, open: RwSignal<bool>) -> AnyView {
    let drafts = expect_context::<Drafts>();
    let wanted = move |request: &Request| {
        let texts = Source::ALL.iter().filter_map(|&source| request.text(source));
        matches(&texts.chain([request.job().name()]).collect::<Vec<_>>().join(" "), &query.read())
    };
    let list = move || {
        let found = drafts.shelf.get().into_iter().filter(wanted);
        let rows: Vec<AnyView> = found.map(|request| draft_row(request, open)).collect();
        (!rows.is_empty()).then(|| {
            view! {
                <p class="muted">"Drafts that were replaced before you ran them"</p>
                <ul class="entries" aria-label="Earlier drafts">{rows}</ul>
            }
        })
    };
    list.into_any()
}

fn draft_row(request: Request, open: RwSignal<bool>) -> AnyView {
    let (drafts, bench) = (expect_context::<Drafts>(), expect_context::<Workbench>());
    let (title, excerpt) = (jobs::page(request.job()).title, format::request_excerpt(&request));
    let request = StoredValue::new(request);
    let discard = move |_| drafts.unshelve(&request.get_value());
    let restore = move |_| {
        drafts.unshelve(&request.get_value());
        bench.replace(request.get_value(), true);
        open.set(false);
    };
    view! {
        <li>
            <span class="entry"><strong>{title}</strong><code>{excerpt}</code></span>
            <button on:click=restore>"Restore"</button>
            <button class="quiet" aria-label="Discard this draft" title="Discard" on:click=discard>
                <Icon glyph=Glyph::Close />
            </button>
        </li>
    }
    .into_any()
}
