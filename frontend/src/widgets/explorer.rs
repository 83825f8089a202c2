//! A model to play with: edit a value, and each subformula takes the colour of its truth value.

use std::sync::Arc;

use entail_api::ModelValues;
use entail_logic::infix::{self, Printed};
use entail_logic::{Sort, Value, infix_value};
use leptos::prelude::*;

use super::{Column, ModelTable, Pane, table};
use crate::formulas::{Edits, Valuation};
use crate::state::{Shown, kept};

type Shared = StoredValue<Valuation, LocalStorage>;

/// `formulas` are titles with texts that share their symbols.
pub fn explorer(
    label: &'static str,
    formulas: &[(&'static str, &str)],
    model: &ModelValues,
) -> AnyView {
    let texts: Vec<&str> = formulas.iter().map(|&(_, text)| text).collect();
    let is_as_read = !texts.iter().any(|text| Shown::was_read_otherwise(text));
    let Some(valuation) = Valuation::new(&texts, model.clone()).filter(|_| is_as_read) else {
        return view! { <ModelTable label model=model.clone() /> }.into_any();
    };
    // One run can have several models, which their values tell apart.
    let values_key: Vec<&str> = model.values().map(String::as_str).collect();
    let edits = kept(&["model", &Shown::id(), &values_key.join("\n")], Edits::new());
    let valuation = StoredValue::new_local(valuation);
    let panes = formulas.iter().enumerate();
    let panes = panes.map(|(index, &(title, _))| pane(title, index, valuation, edits));
    view! {
        <div class="explorer stack tight">
            {(!model.is_empty()).then(|| values(label, model, valuation, edits))}
            <div class="pair">{panes.collect_view()}</div>
        </div>
    }
    .into_any()
}

fn pane(title: &'static str, index: usize, valuation: Shared, edits: RwSignal<Edits>) -> AnyView {
    let columns = RwSignal::new(0);
    let printed = Memo::new(move |_| match columns.get() {
        0 => Printed::default(),
        columns => valuation.read_value().print(index, columns),
    });
    let text = Signal::derive(move || printed.read().text.clone());
    let marks =
        Signal::derive(move || valuation.read_value().colours(&printed.read(), &edits.read()));
    let caption = Signal::derive(move || {
        String::from(match valuation.read_value().truth(index, &edits.read()) {
            Some(true) => "is true",
            Some(false) => "is false",
            None => "cannot be decided by evaluation",
        })
    });
    let preamble = Signal::derive(move || valuation.read_value().declarations(index));
    view! { <Pane title text preamble caption marks columns /> }.into_any()
}

fn values(
    label: &'static str,
    model: &ModelValues,
    valuation: Shared,
    edits: RwSignal<Edits>,
) -> AnyView {
    const COLUMNS: &[Column] =
        &[Column::Text("Symbol"), Column::Text("Sort"), Column::Text("Value")];
    let entries: Arc<[(String, String)]> = model.clone().into_iter().collect();
    let rows = table(label, COLUMNS, entries.len(), move |index| {
        let (name, value) = (entries[index].0.clone(), infix_value(&entries[index].1));
        let sort = valuation.read_value().sort(&name);
        vec![
            view! { <code>{name.clone()}</code> }.into_any(),
            view! { <code class="token-sort">{sort.as_ref().map(infix::sort_text)}</code> }
                .into_any(),
            match sort {
                Some(sort) => value_editor(name, value, sort, edits),
                None => view! { <code>{value}</code> }.into_any(),
            },
        ]
    });
    view! {
        <div class="values">{rows}</div>
        <div class="row">
            <p class="muted">
                {move || (!edits.read().is_empty()).then_some("These are your values, not those that Entail found. ")}
                "Edit a value to see which parts turn " <span class="mark-true">"true"</span> " and "
                <span class="mark-false">"false"</span> "."
            </p>
            <button
                class="quiet end"
                disabled=move || edits.read().is_empty()
                on:click=move |_| edits.write().clear()
            >
                "Reset values"
            </button>
        </div>
    }
    .into_any()
}

fn value_editor(name: String, original: String, sort: Sort, edits: RwSignal<Edits>) -> AnyView {
    let (label, key) = (format!("Value of {name}"), name.clone());
    let text = Memo::new(move |_| edits.read().get(&key).unwrap_or(&original).clone());
    let edit = move |typed: String| drop(edits.write().insert(name.clone(), typed));
    if sort == Sort::Bool {
        return view! {
            <label class="labelled">
                <input
                    type="checkbox"
                    aria-label=label
                    prop:checked=move || text.get() == "true"
                    on:change=move |event| edit(event_target_checked(&event).to_string())
                />
                <code>{text}</code>
            </label>
        }
        .into_any();
    }
    let complaint = format!("This is not a value of sort {}.", infix::sort_text(&sort));
    let value = Memo::new(move |_| infix::read_value(&text.read(), &sort));
    let invalid = Memo::new(move |_| value.read().is_none());
    let aside = move || other_reading(value.read().as_ref()?, &text.read());
    view! {
        <input
            type="text"
            spellcheck="false"
            autocapitalize="off"
            aria-label=label
            aria-invalid=move || invalid.get().to_string()
            prop:value=text
            on:input=move |event| edit(event_target_value(&event))
        />
        <span class="muted">{aside}</span>
        <span class="complaint" aria-live="polite">{move || invalid.get().then(|| complaint.clone())}</span>
    }
    .into_any()
}

/// A bit-vector whose top bit is set is one number to signed operators and another to unsigned.
fn other_reading(value: &Value, typed: &str) -> Option<String> {
    let bits = value.as_bits()?;
    let (signed, unsigned) = (bits.signed().to_string(), bits.unsigned().to_string());
    (signed != unsigned).then(|| match typed.trim() == signed {
        true => format!("{unsigned} if unsigned"),
        false => format!("{signed} if signed"),
    })
}
