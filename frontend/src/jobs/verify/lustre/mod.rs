//! Lustre's runs as sheets of streams by step.

mod cells;
mod sheet;
mod simulation;
mod waves;

use entail_api::languages::{Outline, Refusal, Role, Stream};
use entail_api::{Property, PropertyQuestion, Step};
use entail_present::prelude::*;
use leptos::prelude::*;
use simulation::{Simulation, is_given};

use crate::format;
use crate::languages::{outline_lustre, outline_node, when_loaded};
use crate::state::Shown;
use crate::widgets::{Code, prose};

/// Of a simulation that starts from nothing.
const BLANK_STEPS: usize = 6;

pub fn counterexample(program: &str, property: &Property, trace: &[Step]) -> AnyView {
    let (name, run) = (property.name.clone(), Shown::id());
    let key = format!("{run} {name} {}", property.place.map_or(0, |place| place.line));
    let is_goal = property.question() == PropertyQuestion::Reachability;
    let verb = if is_goal { ["reach", "reaches", "reached"] } else { ["break", "breaks", "broke"] };
    steps_view("Trace", program, property, trace, move |program, main, trace| {
        // With several main nodes, a result puts the node's name before the property's.
        let own = name.strip_prefix(&format!("{}: ", main.name)).unwrap_or(&name).to_string();
        let replayed = Simulation::of_trace(program, main.clone(), trace);
        // A stored run can outlive the interpreter that made it.
        let Some(simulation) = replayed.filter(|it| untrack(|| it.breaks(&own)).is_some()) else {
            let sheet = sheet::view("Trace", Simulation::fixed(program, main, trace));
            return view! { <p>{format!("This run {} it when it was checked.", verb[2])}</p> {sheet} }.into_any();
        };
        let simulation = simulation.keeping_edits(&key);
        let standing = move || standing(simulation, &own, verb);
        view! { <p>{standing}</p> {sheet::view("Trace", simulation)} }.into_any()
    })
}

fn standing(simulation: Simulation, property: &str, [do_so, does_so, _]: [&str; 3]) -> String {
    match simulation.breaks(property) {
        _ if !simulation.is_edited() => {
            format!("This run {does_so} it. Change any input, and the rest is computed again.")
        }
        _ if simulation.error.read().is_some() => "Your inputs make no run yet.".into(),
        Some(step) => format!("Your edited run {does_so} it too, at step {step}."),
        None => {
            format!("Your edited run does not {do_so} it. Reset brings back the one that does.")
        }
    }
}

/// A run to play with, which shows nothing by itself.
pub fn example(program: &str, property: &Property, steps: &[Step]) -> AnyView {
    const LABEL: &str = "Example run";
    steps_view(LABEL, program, property, steps, |program, main, steps| {
        let simulation = Simulation::of_trace(program, main.clone(), steps);
        sheet::view(LABEL, simulation.unwrap_or_else(|| Simulation::fixed(program, main, steps)))
    })
}

/// A contract's run, whose last step has no outputs. What the contract leaves open counts as an input.
pub fn deadlock(program: &str, property: &Property, steps: &[Step]) -> AnyView {
    const LABEL: &str = "Run to the deadlock";
    steps_view(LABEL, program, property, steps, |program, mut main, steps| {
        main.instances.truncate(1);
        let (streams, mut steps) = (&mut main.instances[0].streams, steps.to_vec());
        for step in &mut steps {
            for (name, value) in std::mem::take(&mut step.choices) {
                if streams.iter().all(|it| it.name != name) {
                    let (name, type_name) = (name.clone(), String::new());
                    streams.push(Stream { name, role: Role::Input, type_name, values: Vec::new() });
                }
                step.values.insert(name, value);
            }
        }
        sheet::view(LABEL, Simulation::fixed(program, main, &steps))
    })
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
        let is_contract = property.question() == PropertyQuestion::Realizability;
        match outline_node(&program, property.node.as_deref().unwrap_or_default(), is_contract) {
            Ok(main) => sheet(&program, main, &steps),
            // A stored run can outlive the reader that made it.
            Err(_) => view! { <Code label text=property.text() /> }.into_any(),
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
