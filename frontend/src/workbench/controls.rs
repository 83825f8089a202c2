//! Controls from which a job builds its options. Each reads and edits the workbench's request.

use entail_api::Options;
use leptos::html::Input;
use leptos::prelude::*;

use crate::jobs::Reading;
use crate::state::Workbench;

/// A control with a line under it that says what it does.
pub fn explained(control: AnyView, meaning: impl Into<Signal<String>>) -> AnyView {
    fn view(control: AnyView, meaning: Signal<String>) -> AnyView {
        view! { <div class="explained">{control} <p class="muted">{meaning}</p></div> }.into_any()
    }
    view(control, meaning.into())
}

pub fn flag(
    label: &'static str,
    get: fn(&Options) -> bool,
    set: fn(&mut Options, bool),
) -> AnyView {
    let bench = expect_context::<Workbench>();
    let change =
        move |event| bench.edit(|request| set(&mut request.options, event_target_checked(&event)));
    view! {
        <label class="labelled">
            <input type="checkbox" prop:checked=move || get(&bench.request.read().options) on:change=change />
            {label}
        </label>
    }
    .into_any()
}

/// A number between its label and its unit. While it is absent, the field shows `default`.
pub fn number(
    (label, unit): (&'static str, &'static str),
    default: String,
    get: fn(&Options) -> Option<f64>,
    set: fn(&mut Options, Option<f64>),
) -> AnyView {
    let bench = expect_context::<Workbench>();
    let value = Memo::new(move |_| get(&bench.request.read().options));
    let change = move |event| {
        let typed = event_target_value(&event).parse().ok().filter(|n: &f64| n.is_finite());
        bench.edit(|request| set(&mut request.options, typed));
    };
    let field = NodeRef::<Input>::new();
    // Writing back what is being typed would turn `0.` into `0`.
    Effect::new(move || {
        let value = value.get();
        if let Some(field) = field.get().filter(|field| field.value().parse().ok() != value) {
            field.set_value(&value.map(|value| value.to_string()).unwrap_or_default());
        }
    });
    view! {
        <label class="labelled">
            {label}
            <input type="number" min="0" step="any" placeholder=default node_ref=field on:input=change />
            {unit}
        </label>
    }
    .into_any()
}

/// One of a few values, each with its wording.
pub fn choice<T: Copy + PartialEq + Send + Sync>(
    label: &'static str,
    choices: &'static [(T, &'static str)],
    chosen: Memo<T>,
    choose: impl Fn(T) + 'static,
) -> AnyView {
    let option = move |&(value, text): &(T, &'static str)| {
        view! { <option prop:selected=move || chosen.get() == value>{text}</option> }
    };
    let change = move |event| {
        let picked = event_target_value(&event);
        if let Some(&(value, _)) = choices.iter().find(|(_, text)| *text == picked) {
            choose(value);
        }
    };
    view! {
        <label class="labelled">
            {label}
            <select on:change=change>{choices.iter().map(option).collect_view()}</select>
        </label>
    }
    .into_any()
}

/// Any of the symbols that the input names.
pub fn symbol_picker(
    label: &'static str,
    reading: Memo<Reading>,
    get: fn(&Options) -> Option<Vec<String>>,
    set: fn(&mut Options, Vec<String>),
) -> AnyView {
    let bench = expect_context::<Workbench>();
    let kept = Memo::new(move |_| get(&bench.request.read().options).unwrap_or_default());
    // A kept name that has left the formula stays on offer, so that it can be given up.
    let names = move || {
        let mut names = reading.read().symbols.clone();
        let gone: Vec<String> = kept.get().into_iter().filter(|n| !names.contains(n)).collect();
        names.extend(gone);
        names
    };
    let chip = move |label: String| {
        let name = StoredValue::new(label.clone());
        let is_kept = move || kept.read().contains(&name.read_value());
        let toggle = move |_| {
            let mut names = kept.get();
            names.retain(|other| *other != *name.read_value());
            names.extend((!is_kept()).then(|| name.get_value()));
            bench.edit(|request| set(&mut request.options, names));
        };
        view! { <button aria-pressed=move || is_kept().to_string() on:click=toggle>{label}</button> }
    };
    view! {
        <div class="chips" role="group" aria-label=label>
            <For each=names key=String::clone children=chip />
        </div>
    }
    .into_any()
}
