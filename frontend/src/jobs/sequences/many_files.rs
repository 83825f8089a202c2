//! Many files, each measured under both encodings.

use std::sync::Arc;

use entail_api::{Answer, MatchClass, Request, SequencesAnswer, SequencesRequest};
use entail_present::prelude::*;
use entail_present::{counted, sequences::sequences_csv};
use leptos::prelude::*;

use super::{experiment, texts};
use crate::format;
use crate::state::FileRun;
use crate::widgets::{Column, DownloadButton, prose, table};
use crate::workbench::file_link;

const COLUMNS: &[Column] = &[
    Column::Text("File"),
    Column::Text("Class"),
    Column::Number("Checks"),
    Column::Number("Axioms"),
    Column::Number("Native"),
];

pub fn variants(request: Request) -> Vec<Request> {
    let task = SequencesRequest { measure: true, ..SequencesRequest::default() }.into();
    vec![Request { task, ..request }]
}

fn answer(run: &FileRun) -> Option<&SequencesAnswer> {
    match &run.outcome.report()?.answer {
        Answer::Sequences(answer) => Some(answer),
        _ => None,
    }
}

pub fn view(runs: Arc<[FileRun]>) -> AnyView {
    let answers = || runs.iter().filter_map(|run| Some((run.name.as_str(), answer(run)?)));
    let pairings: Vec<_> = answers().filter_map(|(name, answer)| answer.pairing(name)).collect();
    let sentence =
        format!("Both encodings ran on {} of {}.", pairings.len(), counted(runs.len(), "file"));
    let warned =
        runs.iter().filter_map(|run| Some((&*run.name, answer(run)?, run.outcome.warnings())));
    let csv = sequences_csv(warned);
    let files = table("Files", COLUMNS, runs.len(), move |index| cells(&runs[index]));
    view! {
        <p class="sentence">{sentence}</p>
        {experiment::view(&pairings, "file")}
        <div class="row">
            <h2>"Files"</h2>
            <span class="buttons end"><DownloadButton name="checks.csv" label="Download CSV" text=csv /></span>
        </div>
        {files}
    }
    .into_any()
}

fn cells(run: &FileRun) -> Vec<AnyView> {
    let measured = answer(run).and_then(|it| Some((it.checks.len(), it.pairing(&run.name)?)));
    let Some((checks, pairing)) = measured else {
        return vec![file_link(run), prose(&format::sentence(&run.problem()))];
    };
    let figures = texts(vec![
        pairing.class.map_or("", MatchClass::name).into(),
        format::grouped(checks),
        format::milliseconds(pairing.time_ms[0]),
        format::milliseconds(pairing.time_ms[1]),
    ]);
    [file_link(run)].into_iter().chain(figures).collect()
}
