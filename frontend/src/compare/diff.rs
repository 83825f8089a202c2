//! What changes from one run's output and input to another's.

use entail_present::prelude::*;
use leptos::prelude::*;

use super::rows::{self, Row};
use crate::formulas::Notation;
use crate::jobs;
use crate::widgets::{Code, NotationSwitch};

/// Short lines make a diff that points at the change.
const COLUMNS: usize = 64;

#[derive(Clone, PartialEq)]
struct Output {
    text: String,
    is_formula: bool,
}

fn output(row: &Row) -> Option<Output> {
    let request = &row.run.as_ref()?.request;
    let is_formula =
        jobs::page(request.job()).rewrites_formula && request.condition_language().is_none();
    Some(Output { text: row.report()?.text(), is_formula })
}

/// Its label, and what it is in each of two runs.
type ChangedText = (&'static str, String, String);

fn changed_texts(from: &Row, to: &Row) -> Vec<ChangedText> {
    let changed = |label| {
        let [from, to] = [from, to].map(|row| row.text(label).unwrap_or_default());
        (from != to).then_some((label, from, to))
    };
    rows::text_labels(&[from.clone(), to.clone()]).into_iter().filter_map(changed).collect()
}

#[component]
pub fn Difference(rows: Memo<Vec<Row>>) -> impl IntoView {
    let outputs = Memo::new(move |_| rows.read().iter().map(output).collect::<Vec<_>>());
    // Until the reader chooses: the first output, against the first that differs from it.
    let suggested = Memo::new(move |_| {
        let outputs = outputs.read();
        let present: Vec<usize> = (0..outputs.len()).filter(|&i| outputs[i].is_some()).collect();
        let (&first, others) = present.split_first()?;
        let differing = others.iter().find(|&&other| outputs[other] != outputs[first]);
        Some([first, *differing.or(others.first())?])
    });
    let available = Memo::new(move |_| suggested.get().is_some());
    let section = move || {
        let notation = RwSignal::new(Notation::default());
        let side = |index: usize, label| {
            let chosen = RwSignal::new(None);
            let shown = Memo::new(move |_| chosen.get().or(Some(suggested.get()?[index])));
            let output = Memo::new(move |_| outputs.read().get(shown.get()?)?.clone());
            let text = Memo::new(move |_| match output.get() {
                Some(Output { text, is_formula: true }) => {
                    notation.get().typeset(&text, COLUMNS, &[]).text
                }
                output => output.map(|output| output.text).unwrap_or_default(),
            });
            (picker(label, rows, shown, chosen), text, shown)
        };
        let ((from, original, first), (to, text, second)) = (side(0, "From"), side(1, "To"));
        let inputs = Memo::new(move |_| {
            let rows = rows.read();
            let pair = first.get().zip(second.get());
            pair.map(|(from, to)| changed_texts(&rows[from], &rows[to])).unwrap_or_default()
        });
        let input = |(label, original, text): ChangedText| {
            let (text, original) = (Signal::stored(text), Signal::stored(original));
            view! { <h2>{label}</h2> <Code label text original /> }.into_any()
        };
        let formulas = Memo::new(move |_| outputs.read().iter().flatten().any(|o| o.is_formula));
        let same = move || *original.read() == *text.read();
        view! {
            <section class="stack tight" aria-label="Outputs">
                <h2>"Outputs"</h2>
                <div class="row">
                    {from} {to}
                    {move || formulas.get().then(|| view! { <NotationSwitch notation /> })}
                </div>
                {move || same().then(|| view! { <p>"These two outputs are the same."</p> })}
                <Code label="Difference" text original />
                {move || inputs.get().into_iter().map(input).collect_view()}
            </section>
        }
    };
    (move || available.get().then(section)).into_any()
}

fn picker(
    label: &'static str,
    rows: Memo<Vec<Row>>,
    shown: Memo<Option<usize>>,
    chosen: RwSignal<Option<usize>>,
) -> AnyView {
    let option = move |(index, row): (usize, &Row)| {
        view! {
            <option
                value=index.to_string()
                disabled=row.report().is_none()
                prop:selected=move || shown.get() == Some(index)
            >
                {row.name()}
            </option>
        }
    };
    view! {
        <label class="labelled">
            {label}
            <select on:change=move |event| chosen.set(event_target_value(&event).parse().ok())>
                {move || rows.read().iter().enumerate().map(option).collect_view()}
            </select>
        </label>
    }
    .into_any()
}
