//! Strategies side by side: time and calls, and what each saves over the linear scan.

use std::sync::Arc;

use entail_api::{MpaAnswer, Predicate, PredicateClass, Satisfiability};
use entail_present::table::{self, Cell};
use leptos::prelude::*;

use crate::format;
use crate::widgets::{Column, DownloadButton, bar_chart, table};

const BASELINE: &str = "ls";
const COLUMNS: &[Column] = &[
    Column::Text("Strategy"),
    Column::Number("Time"),
    Column::Number("Time saved"),
    Column::Number("Calls"),
    Column::Number("Calls saved"),
    Column::Number("Unknown"),
];

/// One strategy's means over its answers.
struct Means {
    strategy: String,
    time_ms: f64,
    calls: f64,
    /// Predicates, in all.
    unknown: usize,
}

/// What answers to one query say against each other. `unknown` contradicts nothing.
pub fn disagreement(answers: &[&MpaAnswer]) -> Option<String> {
    let first = answers.first()?;
    let words: [fn(&Predicate) -> Option<&'static str>; 2] = [
        |predicate| {
            (predicate.verdict != Satisfiability::Unknown).then(|| predicate.verdict.name())
        },
        |predicate| predicate.class.map(PredicateClass::name),
    ];
    let dispute = |index: usize| {
        words.iter().find_map(|word| {
            let mut said =
                answers.iter().filter_map(|a| Some((&a.strategy, word(a.predicates.get(index)?)?)));
            let (one, this) = said.next()?;
            let (other, that) = said.find(|&(_, that)| that != this)?;
            Some(format!(
                "{one} calls {} {this}, and {other} calls it {that}",
                super::name(first, index)
            ))
        })
    };
    let disputed: Vec<usize> =
        (0..first.predicates.len()).filter(|&i| dispute(i).is_some()).collect();
    let example = dispute(*disputed.first()?)?;
    Some(format!("The strategies disagree on {}: {example}.", super::names(first, &disputed)))
}

fn means(answers: &[&MpaAnswer]) -> Vec<Means> {
    let of = |strategy: &entail_api::Strategy| {
        let own: Vec<_> =
            answers.iter().filter(|answer| answer.strategy == strategy.name).collect();
        let mean =
            |of: fn(&MpaAnswer) -> f64| own.iter().map(|a| of(a)).sum::<f64>() / own.len() as f64;
        (!own.is_empty()).then(|| Means {
            strategy: strategy.name.into(),
            time_ms: mean(|answer| answer.search_ms),
            calls: mean(|answer| answer.calls as f64),
            unknown: own.iter().map(|answer| answer.count(Satisfiability::Unknown)).sum(),
        })
    };
    entail_api::Job::Mpa.strategies().iter().filter_map(of).collect()
}

/// The shares of the baseline's time and calls that a row saves.
fn savings(rows: &[Means], row: &Means) -> [Option<f64>; 2] {
    let base = rows.iter().find(|base| base.strategy == BASELINE && row.strategy != BASELINE);
    let saved = |of: fn(&Means) -> f64| Some(1.0 - of(row) / base.map(of).filter(|&b| b > 0.0)?);
    [saved(|means| means.time_ms), saved(|means| means.calls)]
}

/// With several answers of one strategy, their means.
pub fn comparison(answers: &[&MpaAnswer]) -> AnyView {
    let rows: Arc<[Means]> = means(answers).into();
    let chart = |title: &'static str, of: fn(&Means) -> f64, text| {
        let bars = rows.iter().map(|row| (row.strategy.clone(), of(row))).collect();
        view! { <div class="stack tight"><h2>{title}</h2> {bar_chart(title, bars, text)}</div> }
    };
    let charts = [
        chart("Search time", |row| row.time_ms, format::milliseconds),
        chart("Search calls", |row| row.calls, format::amount),
    ];
    let csv = csv(&rows);
    let figures = table("Strategies", COLUMNS, rows.len(), move |index| {
        let row = &rows[index];
        let [time, calls] =
            savings(&rows, row).map(|saved| saved.map_or("–".into(), format::percent));
        let (time_ms, count) = (format::milliseconds(row.time_ms), format::amount(row.calls));
        let cells =
            [row.strategy.clone(), time_ms, time, count, calls, format::grouped(row.unknown)];
        cells.map(IntoAny::into_any).into()
    });
    view! {
        <section class="strategies" aria-label="Strategies">
            <div class="stack tight">
                <div class="row">
                    <h2>"Savings over the linear scan, ls"</h2>
                    <span class="buttons end">
                        <DownloadButton name="strategies.csv" label="Download CSV" text=csv />
                    </span>
                </div>
                {figures}
                <p class="muted">"Time and calls are the search's for one query, without the checks of evidence."</p>
            </div>
            <div class="stack">{charts}</div>
        </section>
    }
    .into_any()
}

fn csv(rows: &[Means]) -> String {
    let cells = |row: &Means| {
        let [time, calls] =
            savings(rows, row).map(|s| s.map_or(Cell::Empty, |s| Cell::rounded(s, 4)));
        let (time_ms, count) = (Cell::rounded(row.time_ms, 3), Cell::rounded(row.calls, 2));
        vec![row.strategy.as_str().into(), time_ms, time, count, calls, row.unknown.into()]
    };
    let columns = ["strategy", "time_ms", "time_saved", "calls", "calls_saved", "unknown"];
    table::csv(&columns, rows.iter().map(cells))
}
