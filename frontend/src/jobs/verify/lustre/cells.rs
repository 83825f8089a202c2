//! One value in the table: plain, or in the control that suits an input's type.

use entail_api::languages::{Role, Stream};
use leptos::prelude::*;

use super::simulation::{Simulation, Track};

pub struct Editing {
    key: String,
    /// Unknown for an open choice.
    stream: Option<Stream>,
}

impl Editing {
    pub fn stream(stream: &Stream) -> Editing {
        Editing { key: stream.name.clone(), stream: Some(stream.clone()) }
    }

    pub fn choice(key: &str) -> Editing {
        Editing { key: key.into(), stream: None }
    }

    fn is_constant(&self) -> bool {
        self.stream.as_ref().is_some_and(|stream| stream.role == Role::Constant)
    }
}

pub fn view(
    simulation: Simulation,
    track: Track,
    editing: Option<&Editing>,
    step: usize,
) -> AnyView {
    let value = Memo::new(move |_| simulation.value(&track, step));
    match editing.filter(|editing| step == 0 || !editing.is_constant()) {
        Some(editing) => view! { <td>{control(simulation, editing, step, value)}</td> }.into_any(),
        None => view! { <td class:off=move || value.get() == "false">{value}</td> }.into_any(),
    }
}

fn control(simulation: Simulation, editing: &Editing, step: usize, value: Memo<String>) -> AnyView {
    let label = format!("{} at step {step}", editing.key);
    let key = StoredValue::new(editing.key.clone());
    let set = move |text: String| simulation.set(&key.read_value(), step, text);
    // While another input is wrong there is no run, and only what was given is up to date.
    let text = Memo::new(move |_| {
        simulation.given(&key.read_value(), step).unwrap_or_else(|| value.get())
    });
    match &editing.stream {
        Some(stream) if stream.type_name == "bool" => {
            let is_true = move || text.get() == "true";
            let flip = move |_| set((!is_true()).to_string());
            view! { <button role="switch" aria-label=label aria-checked=text on:click=flip>{text}</button> }
                .into_any()
        }
        Some(stream) if !stream.values.is_empty() => {
            let option = |name: &String| {
                let own = name.clone();
                view! { <option prop:selected=move || text.get() == own>{name.clone()}</option> }
            };
            view! {
                <select aria-label=label on:change=move |event| set(event_target_value(&event))>
                    {stream.values.iter().map(option).collect_view()}
                </select>
            }
            .into_any()
        }
        stream => {
            let is_invalid = move || {
                let error = simulation.error.read();
                let wrong = error.as_ref().and_then(|error| error.input.as_ref());
                wrong.is_some_and(|(name, at)| *at == step && *name == *key.read_value())
            };
            view! {
                <input
                    type="text"
                    spellcheck="false"
                    autocapitalize="off"
                    aria-label=label
                    title=stream.as_ref().map(|stream| stream.type_name.clone())
                    aria-invalid=move || is_invalid().to_string()
                    // A choice is made only at some steps.
                    hidden=move || value.read().is_empty()
                    style:--characters=move || text.read().chars().count().to_string()
                    prop:value=text
                    on:input=move |event| set(event_target_value(&event))
                />
            }
            .into_any()
        }
    }
}
