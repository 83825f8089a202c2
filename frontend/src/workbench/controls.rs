//! Controls from which a job builds its options. Each reads and edits the workbench's request.

use entail_api::JobRequest;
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

/// A value that a control shows and changes. It hides the request's type, so that the control's code
/// exists once.
pub struct Setting<V: Send + Sync + 'static> {
    pub value: Memo<V>,
    pub set: Callback<V>,
}

impl<V: Default + PartialEq + Send + Sync> Setting<V> {
    fn of<T: JobRequest>(get: fn(&T) -> V, set: fn(&mut T, V)) -> Setting<V> {
        let bench = expect_context::<Workbench>();
        Setting::new(
            Box::new(move || bench.option(get)),
            Box::new(move |value| bench.set_option(|it| set(it, value))),
        )
    }

    pub fn new(
        get: Box<dyn Fn() -> V + Send + Sync>,
        set: Box<dyn Fn(V) + Send + Sync>,
    ) -> Setting<V> {
        Setting { value: Memo::new(move |_| get()), set: Callback::new(set) }
    }
}

pub fn flag<T: JobRequest>(
    label: &'static str,
    get: fn(&T) -> bool,
    set: fn(&mut T, bool),
) -> AnyView {
    checkbox(label, Setting::of(get, set))
}

pub fn checkbox(label: &'static str, Setting { value, set }: Setting<bool>) -> AnyView {
    let change = move |event| set.run(event_target_checked(&event));
    view! {
        <label class="labelled">
            <input type="checkbox" prop:checked=move || value.get() on:change=change />
            {label}
        </label>
    }
    .into_any()
}

pub fn number<T: JobRequest>(
    words: (&'static str, &'static str),
    default: String,
    get: fn(&T) -> Option<f64>,
    set: fn(&mut T, Option<f64>),
) -> AnyView {
    number_field(words, default, Setting::of(get, set))
}

/// A number between its label and its unit. While it is absent, the field shows `default`.
pub fn number_field(
    (label, unit): (&'static str, &'static str),
    default: String,
    Setting { value, set }: Setting<Option<f64>>,
) -> AnyView {
    let change = move |event| {
        let typed = event_target_value(&event).parse().ok().filter(|n: &f64| n.is_finite());
        set.run(typed);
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
pub fn symbol_picker<T: JobRequest>(
    label: &'static str,
    reading: Memo<Reading>,
    get: fn(&T) -> Vec<String>,
    set: fn(&mut T, Vec<String>),
) -> AnyView {
    chips(label, reading, Setting::of(get, set))
}

fn chips(
    label: &'static str,
    reading: Memo<Reading>,
    Setting { value: kept, set }: Setting<Vec<String>>,
) -> AnyView {
    // A kept name that has left the formula stays on offer, so that it can be given up.
    let bench = expect_context::<Workbench>();
    let names = move || {
        let mut names = match bench.request.read().condition_language() {
            Some(_) => crate::conditions::symbols(bench),
            None => reading.read().symbols.clone(),
        };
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
            set.run(names);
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
