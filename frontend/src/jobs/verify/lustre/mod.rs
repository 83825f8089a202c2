//! Lustre's runs as sheets of streams by step.

mod cells;
mod sheet;
mod simulation;
mod waves;

use entail_api::languages::{Outline, Refusal};
use entail_api::{Property, Step};
use entail_present::prelude::*;
use leptos::prelude::*;
use simulation::{Simulation, is_given};

use crate::format;
use crate::languages::{outline_lustre, when_loaded};
use crate::state::Shown;
use crate::widgets::{Code, prose};

/// Of a simulation that starts from nothing.
const BLANK_STEPS: usize = 6;

pub fn counterexample(program: &str, property: &Property, trace: &[Step]) -> AnyView {
    let (name, run) = (property.name.clone(), Shown::id());
    let key = format!("{run} {name} {}", property.place.map_or(0, |place| place.line));
    steps_view("Trace", program, property, trace, move |program, main, trace| {
        // With several main nodes, a result puts the node's name before the property's.
        let own = name.strip_prefix(&format!("{}: ", main.name)).unwrap_or(&name).to_string();
        let replayed = Simulation::of_trace(program, main.clone(), trace);
        // A stored run can outlive the interpreter that made it.
        let Some(simulation) = replayed.filter(|it| untrack(|| it.breaks(&own)).is_some()) else {
            let sheet = sheet::view("Trace", Simulation::fixed(program, main, trace));
            return view! { <p>"This run broke it when it was checked."</p> {sheet} }.into_any();
        };
        let simulation = simulation.keeping_edits(&key);
        let standing = move || standing(simulation, &own);
        view! { <p>{standing}</p> {sheet::view("Trace", simulation)} }.into_any()
    })
}

fn standing(simulation: Simulation, property: &str) -> String {
    match simulation.breaks(property) {
        _ if !simulation.is_edited() => {
            "This run breaks it. Change any input, and the rest is computed again.".into()
        }
        _ if simulation.error.read().is_some() => "Your inputs make no run yet.".into(),
        Some(step) => format!("Your edited run breaks it too, at step {step}."),
        None => "Your edited run does not break it. Reset brings back the one that does.".into(),
    }
}

/// Steps that start in any state, so that their inputs cannot be edited.
pub fn fixed_steps(program: &str, property: &Property, steps: &[Step]) -> AnyView {
    const LABEL: &str = "Counterexample to induction";
    steps_view(LABEL, program, property, steps, |program, main, steps| {
        sheet::view(LABEL, Simulation::fixed(program, main, steps))
    })
}

fn steps_view(
    label: &'static str,
    program: &str,
    property: &Property,
    steps: &[Step],
    sheet: impl Fn(&str, Outline, &[Step]) -> AnyView + Send + 'static,
) -> AnyView {
    let (program, property, steps) = (program.to_string(), property.clone(), steps.to_vec());
    when_loaded(move || {
        let mut mains = outline_lustre(&program).into_iter().flatten();
        match mains.find(|main| Some(&main.name) == property.node.as_ref()) {
            Some(main) => sheet(&program, main, &steps),
            // A stored run can outlive the reader that made it.
            None => view! { <Code label text=property.text() /> }.into_any(),
        }
    })
}

pub fn blank_simulator(program: &str) -> AnyView {
    let program = program.to_string();
    when_loaded(move || match outline_lustre(&program) {
        Ok(mains) => {
            mains.into_iter().map(|main| simulator(&program, main)).collect_view().into_any()
        }
        Err(why) => refusal(&why),
    })
}

fn simulator(program: &str, main: Outline) -> AnyView {
    let name = main.name.clone();
    // The inputs are kept while the program is edited, for as long as they are the same streams.
    let inputs = main.instances[0].streams.iter().filter(|stream| is_given(stream));
    let inputs: Vec<String> = inputs.map(|it| format!("{}: {}", it.name, it.type_name)).collect();
    let key = format!("{name}({})", inputs.join("; "));
    let sheet = match Simulation::start(program, main, vec![Default::default(); BLANK_STEPS]) {
        Ok(simulation) => sheet::view("Simulation", simulation.keeping_edits(&key)),
        Err(why) => refusal(&why),
    };
    view! {
        <p>"Set the inputs of " <code>{name}</code> ", and the other streams follow."</p>
        {sheet}
    }
    .into_any()
}

fn refusal(why: &Refusal) -> AnyView {
    view! { <p class="banner" role="alert">{prose(&format::sentence(&why.message))}</p> }.into_any()
}
