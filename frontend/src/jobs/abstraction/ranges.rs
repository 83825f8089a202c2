//! A row for each term: its two ends in words, and the range between them drawn.

use std::sync::Arc;

use entail_api::{AbstractAnswer, BoundSide, BoundStatus, TermBounds};
use entail_present::prelude::*;
use leptos::prelude::*;

use crate::widgets::{Column, Disclosure, DownloadButton, model_brief, table};

const COLUMNS: &[Column] =
    &[Column::Text("Term"), Column::Number("Lower"), Column::Text("Range"), Column::Text("Upper")];
const MODEL_COLUMNS: &[Column] =
    &[Column::Text("Term"), Column::Text("Least at"), Column::Text("Greatest at")];

pub fn view(answer: Arc<AbstractAnswer>) -> AnyView {
    let sides = answer.bounds.iter().flat_map(|term| [&term.below, &term.above]);
    let scale = super::padded(sides.filter_map(BoundSide::approximate), 0.1);
    let (csv, count, shown) = (answer.csv(), answer.bounds.len(), answer.clone());
    let rows = table("Bounds", COLUMNS, count, move |index| {
        let term = &shown.bounds[index];
        vec![label(term), end(&term.below, "−∞"), range(term, scale), end(&term.above, "∞")]
    });
    view! {
        <section class="bounds stack tight" aria-label="Bounds">
            <div class="row">
                <h2>"Bounds"</h2>
                <span class="buttons end"><DownloadButton name="bounds.csv" label="Download CSV" text=csv /></span>
            </div>
            {rows}
        </section>
        {(!answer.models.is_empty()).then(|| models(answer))}
    }
    .into_any()
}

fn label(term: &TermBounds) -> AnyView {
    view! { <code title=term.term.clone()>{term.label.clone()}</code> }.into_any()
}

fn end(side: &BoundSide, infinity: &str) -> AnyView {
    let number = match (&side.number, side.approximate()) {
        // The enclosure of an irrational bound has dozens of digits.
        (Some(exact), Some(near)) if exact.len() > 20 && exact.contains('/') => {
            format!("≈ {near:.6}")
        }
        (Some(exact), _) => exact.clone(),
        _ if side.status == BoundStatus::Unbounded => infinity.into(),
        _ => "?".into(),
    };
    let remark = (side.status != BoundStatus::Attained).then(|| side.status.words());
    view! { <code title=side.number.clone()>{number}</code> <small>{remark}</small> }.into_any()
}

/// A full dot is attained and a hollow one is not. An open end runs off the scale.
fn range(term: &TermBounds, (from, to): (f64, f64)) -> AnyView {
    let percent = |value: f64| format!("{:.2}%", 100.0 * (value - from) / (to - from));
    let place = |side: &BoundSide, edge: f64| percent(side.approximate().unwrap_or(edge));
    let cap = |side: &BoundSide, edge: f64, arrow: &'static str| match side.approximate() {
        Some(value) => {
            let hollow = side.status != BoundStatus::Attained;
            view! { <circle class:hollow=hollow cx=percent(value) cy="8" r="4" /> }.into_any()
        }
        None => view! { <svg x=percent(edge)><path d=arrow /></svg> }.into_any(),
    };
    let is_loose = !(term.below.status.is_tight() && term.above.status.is_tight());
    let zero = (from..to).contains(&0.0).then(|| percent(0.0));
    view! {
        <svg class="range" role="img" aria-label=term.inequality()>
            {zero.map(|x| view! { <line class="zero" x1=x.clone() x2=x y1="-8" y2="24" /> })}
            <line class:loose=is_loose x1=place(&term.below, from) x2=place(&term.above, to) y1="8" y2="8" />
            {cap(&term.below, from, "M5 3L0 8l5 5")}
            {cap(&term.above, to, "M-5 3L0 8l-5 5")}
        </svg>
    }
    .into_any()
}

fn models(answer: Arc<AbstractAnswer>) -> AnyView {
    let rows = move || {
        let answer = answer.clone();
        table("Values that attain the bounds", MODEL_COLUMNS, answer.bounds.len(), move |index| {
            let term = &answer.bounds[index];
            let model = |side: &BoundSide| match side.model.and_then(|at| answer.models.get(at)) {
                Some(model) => model_brief(model.clone()),
                None => view! { <span class="muted">{side.status.words()}</span> }.into_any(),
            };
            vec![label(term), model(&term.below), model(&term.above)]
        })
    };
    view! { <Disclosure title="Values that attain the bounds">{rows()}</Disclosure> }.into_any()
}
