//! A row for each formula, and the chosen one before and after, with its proof.

use std::sync::Arc;

use entail_api::{
    Failure, Guarantee, Request, SimplifyRequest, TrimEvidence, TrimRequest, TrimmedFormula,
    TrimmedMessage,
};
use entail_present::prelude::*;
use leptos::html::Section;
use leptos::prelude::*;

use crate::format;
use crate::formulas::Notation;
use crate::jobs::simplify::attempts;
use crate::state::Workbench;
use crate::widgets::{Bar, Certificate, Column, FormulaPane, NotationSwitch, prose, table};

const COLUMNS: &[Column] = &[
    Column::Text("Block"),
    Column::Text("Kind"),
    Column::Text("Result"),
    Column::Number("Before"),
    Column::Number("After"),
    Column::Number("Time"),
];

/// A message, and which of its formulas if it has any.
struct Row {
    name: String,
    kind: String,
    formula: Option<TrimmedFormula>,
    error: Option<Failure>,
}

pub fn view(request: &Request, messages: &[TrimmedMessage]) -> AnyView {
    let rows: Arc<[Row]> = messages.iter().flat_map(rows_of).collect();
    let is_shortened = |row: &Row| row.formula.as_ref().is_some_and(|it| it.guarantee.is_some());
    let chosen = RwSignal::new(rows.iter().position(is_shortened));
    let shown = NodeRef::<Section>::new();
    let (count, listed, options) =
        (rows.len(), rows.clone(), request.get().cloned().unwrap_or_default());
    let notation = RwSignal::new(Notation::default());
    let cells = move |index: usize| {
        let choose = move |_| {
            chosen.set(Some(index));
            // The table may be longer than the window.
            shown.get().map(|section| section.focus());
        };
        let row = &listed[index];
        let pressed = move || (chosen.get() == Some(index)).to_string();
        let name = match row.formula {
            Some(_) => view! {
                <button class="link" aria-pressed=pressed on:click=choose>{row.name.clone()}</button>
            }
            .into_any(),
            None => row.name.clone().into_any(),
        };
        [name].into_iter().chain(cells(row)).collect()
    };
    let details = move || {
        let row = &rows[chosen.get()?];
        Some(details(&row.name, row.formula.as_ref()?, &options, notation))
    };
    view! {
        <div class="trim-messages">{table("Messages", COLUMNS, count, cells)}</div>
        <section class="stack tight trim-chosen" aria-label="Chosen formula" tabindex="-1" node_ref=shown>
            {details}
        </section>
    }
    .into_any()
}

fn rows_of(message: &TrimmedMessage) -> Vec<Row> {
    let TrimmedMessage { line, block, kind, formulas, error } = message;
    let name = if block.is_empty() { format!("Line {line}") } else { block.clone() };
    let kind = format::capitalised(&kind.to_ascii_lowercase().replace('_', " "));
    let row = |(index, formula): (usize, &TrimmedFormula)| Row {
        name: match formulas.len() {
            1 => name.clone(),
            count => format!("{name} ({} of {count})", index + 1),
        },
        kind: kind.clone(),
        formula: Some(formula.clone()),
        error: None,
    };
    match formulas.len() {
        0 => vec![Row { name, kind, formula: None, error: error.clone() }],
        _ => formulas.iter().enumerate().map(row).collect(),
    }
}

/// All but the first.
fn cells(row: &Row) -> Vec<AnyView> {
    let kind = row.kind.clone().into_any();
    let formula = match (&row.formula, &row.error) {
        (Some(formula), _) => formula,
        (None, Some(error)) => return vec![problem(error)],
        (None, None) => {
            return vec![kind, view! { <span class="muted">"No formula"</span> }.into_any()];
        }
    };
    let result =
        match formula.guarantee.filter(|_| formula.result == entail_api::TrimResult::Shortened) {
            Some(Guarantee::Equivalent) => "Equivalent",
            Some(Guarantee::Projection) => "Projection",
            Some(Guarantee::Weaker) => "Weaker",
            None => formula.result.label(),
        };
    let (before, after) = (format::grouped(formula.before), format::grouped(formula.after));
    let texts = [result.to_string(), before, after, format::milliseconds(formula.time_ms)];
    [kind].into_iter().chain(texts.map(IntoAny::into_any)).collect()
}

fn problem(error: &Failure) -> AnyView {
    let place = error.line.zip(error.column).map(|(l, c)| format!("Line {l}, column {c}: "));
    prose(&format::sentence(&(place.unwrap_or_default() + &error.message)))
}

fn details(
    name: &str,
    formula: &TrimmedFormula,
    options: &TrimRequest,
    notation: RwSignal<Notation>,
) -> AnyView {
    let sentence = match (formula.guarantee, &formula.error) {
        (Some(guarantee), _) => guarantee.sentence().into_any(),
        (None, Some(error)) => problem(error),
        (None, None) => format::sentence(formula.result.label()).into_any(),
    };
    let evidence = formula.evidence.as_ref();
    let weakens = formula.guarantee == Some(Guarantee::Weaker);
    let button = evidence.and_then(|evidence| open_in_simplify(evidence, options, weakens));
    view! {
        <div class="row">
            <h2>{name.to_string()}</h2>
            <span class="buttons end">{button}</span>
        </div>
        <p>{sentence}</p>
        {attempts::view(&formula.attempts)}
        {evidence.map(|evidence| before_and_after(formula, evidence, notation))}
    }
    .into_any()
}

fn before_and_after(
    formula: &TrimmedFormula,
    evidence: &TrimEvidence,
    notation: RwSignal<Notation>,
) -> AnyView {
    let pane = |title, script: &String, chars: usize, strong| {
        let gauge = view! { <Bar value=chars as f64 most=formula.before as f64 strong /> };
        let caption = format!("{} characters in the message", format::grouped(chars));
        view! { <FormulaPane title formula=script.clone() notation caption gauge=gauge.into_any() /> }
    };
    let is_shortened = formula.guarantee.is_some();
    view! {
        <div class:pair=is_shortened>
            {pane("Before", &evidence.input, formula.before, false)}
            {is_shortened.then(|| pane("After", &evidence.output, formula.after, true))}
        </div>
        <div class="row"><NotationSwitch notation /></div>
        {is_shortened.then(|| view! { <Certificate script=evidence.certificate.clone() /> })}
    }
    .into_any()
}

/// An embedded run has no workbench to open it in.
fn open_in_simplify(
    evidence: &TrimEvidence,
    options: &TrimRequest,
    weakens: bool,
) -> Option<AnyView> {
    let bench = use_context::<Workbench>()?;
    let task = SimplifyRequest { keep: evidence.kept.clone(), ..options.for_formula(weakens) };
    let request = Request::of(task, &evidence.input);
    let open = move |_| bench.replace(request.clone(), false);
    Some(view! { <button class="link" on:click=open>"Open in Simplify"</button> }.into_any())
}
