//! The two kinds of evidence: values that can be checked, and a proof that can be rerun.

use std::sync::Arc;

use entail_api::ModelValues;
use entail_logic::infix_value;
use entail_present::counted;
use leptos::prelude::*;

use super::{Code, Column, CopyButton, Disclosure, DownloadButton, prose, table};

#[component]
pub fn ModelTable(label: &'static str, model: ModelValues) -> impl IntoView {
    const COLUMNS: &[Column] = &[Column::Text("Symbol"), Column::Text("Value")];
    if model.is_empty() {
        return view! { <p class="muted">"No symbol needs a value."</p> }.into_any();
    }
    let values: Arc<[(String, String)]> = model.into_iter().collect();
    let rows = table(label, COLUMNS, values.len(), move |index| {
        let (name, value) = values[index].clone();
        vec![
            view! { <code>{name}</code> }.into_any(),
            view! { <code title=value.clone()>{infix_value(&value)}</code> }.into_any(),
        ]
    });
    view! { <div class="values">{rows}</div> }.into_any()
}

/// A model in a line if it is short, and else behind a click.
pub fn model_brief(model: ModelValues) -> AnyView {
    const LINE_CHARS: usize = 48;
    let size: usize = model.iter().map(|(name, value)| name.len() + value.len() + 5).sum();
    if size > LINE_CHARS {
        let title = counted(model.len(), "value");
        let values = move || view! { <ModelTable label="Model" model=model.clone() /> };
        return view! { <Disclosure title>{values()}</Disclosure> }.into_any();
    }
    let values = model.iter().map(|(name, value)| format!("{name} = {}", infix_value(value)));
    let line = values.collect::<Vec<_>>().join(", ");
    view! { <code>{if line.is_empty() { "any values".into() } else { line }}</code> }.into_any()
}

/// A script in which every check answers `unsat`.
#[component]
pub fn Certificate(
    script: String,
    #[prop(default = "Proof")] title: &'static str,
) -> impl IntoView {
    let text = Signal::stored(script);
    let advice = "Check it with a solver of your own: each `check-sat` answers `unsat`.";
    view! {
        <div class="certificate" role="group" aria-label=title>
            <Disclosure title>
                <div class="row">
                    <p class="muted">{prose(advice)}</p>
                    <span class="buttons end"><CopyButton text /></span>
                </div>
                <Code label=title text />
            </Disclosure>
            <DownloadButton name="proof.smt2" label="Download proof" text />
        </div>
    }
    .into_any()
}
