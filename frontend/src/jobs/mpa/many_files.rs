//! Many queries under every strategy: means, scatter plots, and what the time depends on.

use std::sync::Arc;

use entail_api::{Answer, Job, MpaAnswer, MpaRequest, Request, Satisfiability, Strategy};
use entail_present::counted;
use entail_present::prelude::*;
use entail_present::table::{self, Cell};
use leptos::prelude::*;

use super::{comparison, disagreement};
use crate::format;
use crate::state::{FileRun, variants};
use crate::widgets::{Axis, Column, DownloadButton, Plot, Series, prose, series_legend, table};
use crate::workbench::file_link;

/// Across, then up.
type Pair = [&'static str; 2];

const OPTIMISED: &[Pair] = &[
    ["ls", "ls-inc"],
    ["ls", "ls-reuse"],
    ["ls", "ls-inc-reuse"],
    ["oa", "oa-inc"],
    ["ua", "ua-inc"],
    ["oa-inc", "auto"],
];
const BEST: &[Pair] = &[["ls-inc-reuse", "oa-inc"], ["ls-inc-reuse", "ua"], ["oa-inc", "ua"]];
const PROFILED: [&str; 4] = ["auto", "ls-inc-reuse", "oa-inc", "ua"];
const COLUMNS: &[Column] = &[
    Column::Text("File"),
    Column::Number("Predicates"),
    Column::Number("Satisfiable"),
    Column::Text("Fastest"),
    Column::Number("Its time"),
];

/// A file is a whole query, so the editor's predicates stay out of it.
pub fn variants(request: Request) -> Vec<Request> {
    let variant = |strategy: &Strategy| {
        variants::changed(&request, |it: &mut MpaRequest| {
            (it.predicates, it.strategy) = (None, Some(strategy.name.into()))
        })
    };
    Job::Mpa.strategies().iter().map(variant).collect()
}

/// The runs of one file.
#[derive(Clone, Copy)]
struct Query<'r>(&'r [FileRun]);

fn answer(run: &FileRun) -> Option<&MpaAnswer> {
    match &run.outcome.report()?.answer {
        Answer::Mpa(answer) => Some(answer),
        _ => None,
    }
}

impl<'r> Query<'r> {
    fn all(runs: &'r [FileRun]) -> Vec<Query<'r>> {
        runs.chunk_by(|a, b| a.file == b.file).map(Query).collect()
    }

    fn name(self) -> String {
        self.0[0].name.clone()
    }

    fn answers(self) -> Vec<&'r MpaAnswer> {
        self.0.iter().filter_map(answer).collect()
    }

    fn time(self, strategy: &str) -> Option<f64> {
        Some(self.answers().iter().find(|answer| answer.strategy == strategy)?.search_ms)
    }

    /// The fastest of the answers that leave the fewest predicates unknown.
    fn best(self) -> Option<&'r MpaAnswer> {
        let unknown = |answer: &MpaAnswer| answer.count(Satisfiability::Unknown);
        let answers = self.answers().into_iter();
        answers.min_by(|a, b| unknown(a).cmp(&unknown(b)).then(a.search_ms.total_cmp(&b.search_ms)))
    }
}

fn satisfiable_ratio(answer: &MpaAnswer) -> f64 {
    answer.count(Satisfiability::Sat) as f64 / answer.predicates.len().max(1) as f64
}

pub fn view(runs: Arc<[FileRun]>) -> AnyView {
    let all = Query::all(&runs);
    // Means are comparable only over the same queries.
    let strategies = Job::Mpa.strategies().len();
    let whole: Vec<Query> =
        all.iter().copied().filter(|q| q.answers().len() == strategies).collect();
    let disputes: Vec<String> = (all.iter())
        .filter_map(|query| Some(format!("{}: {}", query.name(), disagreement(&query.answers())?)))
        .collect();
    let sentence = format!(
        "All {strategies} strategies answered {} of {}{}",
        whole.len(),
        counted(all.len(), "file"),
        if disputes.is_empty() { ", and no verdicts conflict." } else { ". Verdicts conflict." }
    );
    let dispute = |text: String| view! { <p class="banner" role="alert">{text}</p> };
    let figures = (!whole.is_empty()).then(|| figures(&whole));
    let (csv, count, runs) = (csv(&runs), all.len(), runs.clone());
    let files = table("Files", COLUMNS, count, move |index| cells(Query::all(&runs)[index]));
    view! {
        <p class="sentence">{sentence}</p>
        {disputes.into_iter().map(dispute).collect_view()}
        {figures}
        <div class="row">
            <h2>"Files"</h2>
            <span class="buttons end"><DownloadButton name="runs.csv" label="Download all runs" text=csv /></span>
        </div>
        {files}
    }
    .into_any()
}

fn figures(queries: &[Query]) -> AnyView {
    let answers: Vec<&MpaAnswer> = queries.iter().flat_map(|query| query.answers()).collect();
    let time = |label: String| Axis::logarithmic(label, answers.iter().map(|a| a.search_ms));
    let duel = |&[across, up]: &Pair| {
        let point = |query: &Query| Some((query.time(across)?, query.time(up)?, query.name()));
        let plot = Plot { x: time(format!("{across}, ms")), y: time(format!("{up}, ms")) };
        plot.scatter(vec![(up, queries.iter().filter_map(point).collect())], true)
    };
    let profile = |x: Axis, of: fn(&MpaAnswer) -> f64| {
        let series = |strategy: &'static str| -> Series {
            let words = |query: &Query| format!("{}, {strategy}", query.name());
            let point =
                |query: &Query| Some((of(query.best()?), query.time(strategy)?, words(query)));
            (strategy, queries.iter().filter_map(point).collect())
        };
        Plot { x, y: time("time, ms".into()) }.scatter(PROFILED.map(series).into(), false)
    };
    let size = |answer: &MpaAnswer| answer.predicates.len() as f64;
    let profiles = vec![
        profile(Axis::linear("satisfiable ratio", 0.0, 1.0), satisfiable_ratio),
        profile(Axis::logarithmic("predicates", answers.iter().map(|a| size(a))), size),
    ];
    let group = |title: &'static str, key: AnyView, plots: Vec<AnyView>| {
        view! {
            <section class="stack tight" aria-label=title>
                <h2>{title}</h2> {key} <div class="plots">{plots}</div>
            </section>
        }
    };
    let hint = "A dot is a file. Under the diagonal, the strategy on the upright axis is faster.";
    let hint = view! { <p class="muted">{hint}</p> }.into_any();
    view! {
        {comparison(&answers)}
        {group("Optimised against baseline", hint, OPTIMISED.iter().map(duel).collect())}
        {group("The best of each family", ().into_any(), BEST.iter().map(duel).collect())}
        {group("What the time depends on", series_legend(&PROFILED), profiles)}
    }
    .into_any()
}

fn cells(query: Query) -> Vec<AnyView> {
    let first = &query.0[0];
    let Some(best) = query.best() else {
        return vec![file_link(first), prose(&format::sentence(&first.problem()))];
    };
    let figures = [
        format::grouped(best.predicates.len()),
        format::percent(satisfiable_ratio(best)),
        best.strategy.clone(),
        format::milliseconds(best.search_ms),
    ];
    [file_link(first)].into_iter().chain(figures.map(IntoAny::into_any)).collect()
}

fn csv(runs: &[FileRun]) -> String {
    let row = |run: &FileRun| {
        let mut cells = vec![Cell::from(run.name.as_str())];
        match answer(run) {
            Some(answer) => cells.extend([
                answer.strategy.as_str().into(),
                answer.predicates.len().into(),
                answer.count(Satisfiability::Sat).into(),
                answer.count(Satisfiability::Unknown).into(),
                Cell::rounded(answer.search_ms, 3),
                answer.calls.into(),
                Cell::Empty,
            ]),
            None => {
                cells.extend(vec![Cell::Empty; 6].into_iter().chain([Cell::Text(run.problem())]))
            }
        }
        cells.push(entail_api::Warning::cell(run.outcome.warnings()));
        cells
    };
    let columns = [
        "file",
        "strategy",
        "predicates",
        "sat",
        "unknown",
        "time_ms",
        "calls",
        "error",
        "warnings",
    ];
    table::csv(&columns, runs.iter().map(row))
}
