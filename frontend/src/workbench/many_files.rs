//! A batch of files: its progress, and the job's own view of those that have ended.

use std::sync::Arc;

use entail_present::counted;
use leptos::prelude::*;

use crate::jobs::ManyFiles;
use crate::result::warnings;
use crate::state::{Batch, FileRun, Route};
use crate::widgets::{Bar, Disclosure, prose};

pub fn view(batch: Batch, many: ManyFiles) -> AnyView {
    let counts = Memo::new(move |_| {
        let files = batch.files.read();
        let files = files.chunks(batch.variants.get_value());
        (files.clone().filter(|runs| runs.iter().all(Option::is_some)).count(), files.len())
    });
    let running = Memo::new(move |_| counts.with(|(ended, all)| ended < all));
    let status = move || counts.with(|(ended, all)| format!("{ended} of {all} files done"));
    let bar = move || {
        let (ended, all) = counts.get();
        view! { <Bar value=ended as f64 most=all as f64 strong=true /> }
    };
    let cancel =
        move || view! { <button class="end" on:click=move |_| batch.cancel()>"Cancel"</button> };
    let trouble = move || {
        let trouble = batch.lanes.iter().find_map(|lane| lane.trouble.get())?;
        Some(
            view! { <p class="banner" role="alert">{prose(&trouble.message)} " Trying again…"</p> },
        )
    };
    let ended = move || {
        counts.track();
        let runs = batch.files.read_untracked();
        let whole = runs.chunks(batch.variants.get_value());
        let whole = whole.filter(|runs| runs.iter().all(Option::is_some));
        let files: Arc<[FileRun]> = whole.flatten().flatten().cloned().collect();
        (!files.is_empty()).then(|| (warned(&files), (many.view)(files)))
    };
    view! {
        <div class="batch stack">
            <div class="row">
                <p class="muted" role="status">{status}</p>
                {move || running.get().then(cancel)}
            </div>
            {move || running.get().then_some(bar)}
            {trouble}
            {ended}
        </div>
    }
    .into_any()
}

/// The warnings of each file that has any.
fn warned(runs: &[FileRun]) -> Option<AnyView> {
    const UNFOLDED: usize = 3;
    let warnings = |run: &FileRun| run.outcome.report().map(|it| it.warnings.clone());
    let has_warnings = |run: &&FileRun| warnings(run).is_some_and(|all| !all.is_empty());
    let mut files: Vec<FileRun> = runs.iter().filter(has_warnings).cloned().collect();
    files.dedup_by_key(|run| run.file);
    let count = Some(files.len()).filter(|&count| count > 0)?;
    let file = move |run: &FileRun| {
        let list = warnings::view(&warnings(run).unwrap_or_default(), None, None);
        view! { <p>{file_link(run)}</p> {list} }.into_any()
    };
    let title = format!("Warnings in {}", counted(count, "file"));
    let section = view! {
        <Disclosure title open={count <= UNFOLDED}>{files.iter().map(file).collect_view()}</Disclosure>
    };
    Some(section.into_any())
}

/// The file's name. Its run opens in another tab, so that the table stays.
pub fn file_link(file: &FileRun) -> AnyView {
    let address = file.id.clone().map(|id| Route::Run(id).address());
    view! { <a href=address target="_blank">{file.name.clone()}</a> }.into_any()
}
