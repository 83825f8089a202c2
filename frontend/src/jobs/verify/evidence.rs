//! Why one property has its verdict: a proof's parts, a trace, or where induction fails.

use entail_api::{Language, Place, Proof, Property, PropertyQuestion, Safety};
use entail_present::counted;
use leptos::prelude::*;

use super::{contracts, lustre};
use crate::format;
use crate::widgets::{Code, Disclosure, Pane, prose};

pub fn view(program: &str, property: &Property) -> AnyView {
    if property.question() == PropertyQuestion::Realizability && property.verdict != Safety::Unknown
    {
        return contracts::realizability(program, property);
    }
    match (&property.proof, property.trace.as_ref().or(property.example.as_ref())) {
        (Some(proof), None) => proved(program, property, proof),
        (Some(proof), Some(example)) => view! {
            <p>"No run reaches this goal, since its negation is proved."</p>
            {proved(program, property, proof)}
            <h2>"An example run"</h2>
            {lustre::example(program, property, example)}
        }
        .into_any(),
        (_, Some(trace)) => lustre::counterexample(program, property, trace),
        _ => {
            let induction = property.counterexample_to_induction.as_ref().map(|steps| {
                view! {
                    <h2>"Counterexample to induction"</h2>
                    <p class="muted">
                        "These steps follow the equations and end in a failure, but they start in a \
                         state that may be unreachable. An invariant that rules it out would help."
                    </p>
                    {lustre::fixed_steps(program, property, steps)}
                }
            });
            view! { <p>{prose(&undecided(property))}</p> {induction} }.into_any()
        }
    }
}

fn undecided(property: &Property) -> String {
    let reason = format::sentence(property.reason.as_deref().unwrap_or("not decided"));
    match property.depth {
        Some(depth @ 1..) => {
            let is_goal = property.question() == PropertyQuestion::Reachability;
            let verb = if is_goal { "reaches" } else { "breaks" };
            format!("No run of up to {} {verb} it. {reason}", counted(depth, "step"))
        }
        _ => reason,
    }
}

fn proved(program: &str, property: &Property, proof: &Proof) -> AnyView {
    let distinct = if proof.distinct_states { " with distinct states" } else { "" };
    let argument = match proof.k {
        0 => "It holds in any state, whatever came before.".to_string(),
        1 => "It holds at the first step, and if it holds at one step then it holds at the next."
            .into(),
        k => format!(
            "It holds at the first {k} steps, and if it holds at {k} steps in a row{distinct} then it holds at the next."
        ),
    };
    let invariants = proof.invariants.as_deref().unwrap_or_default();
    let helpers = [
        (!invariants.is_empty()).then(|| "the invariants below".to_string()),
        (proof.lemmas > 0).then(|| format!("{} more of the properties", proof.lemmas)),
    ];
    let helpers = helpers.into_iter().flatten().collect::<Vec<_>>().join(" and ");
    let company = (!helpers.is_empty()).then(|| format!(" It is proved together with {helpers}."));
    let vacuity = property.vacuous_after.map(|steps| {
        let length = match steps {
            0 => "at all".to_string(),
            _ => format!("of more than {}", counted(steps, "step")),
        };
        view! { <p class="banner">"The proof is vacuous: the assumptions allow no run " {length} "."</p> }
    });
    let invariants = (!invariants.is_empty()).then(|| {
        let text = invariants.join("\n");
        view! { <Pane title="Invariants" text language=Some(Language::Lustre) /> }
    });
    view! { <p>{argument}{company}</p> {vacuity} {invariants} {core(program, proof.core.as_deref())} }
        .into_any()
}

fn core(program: &str, core: Option<&[Place]>) -> AnyView {
    let remark = |text: &'static str| view! { <p class="muted">{text}</p> }.into_any();
    match core {
        None => {
            remark("The equations that it needs were not found in time. A longer time limit helps.")
        }
        Some([]) => remark("The proof needs none of the equations."),
        Some(places) => {
            let text = Signal::stored(excerpts(program, places));
            let title = format!("The proof needs {}", counted(places.len(), "equation"));
            view! {
                <div class="core">
                    <Disclosure title>
                        <Code label="Equations that the proof needs" text language=Some(Language::Lustre) />
                    </Disclosure>
                </div>
            }
            .into_any()
        }
    }
}

pub fn excerpts(program: &str, places: &[Place]) -> String {
    let lines: Vec<&str> = program.trim_start_matches('\u{feff}').lines().collect();
    places.iter().map(|place| excerpt(&lines, place)).collect::<Vec<_>>().join("\n")
}

fn excerpt(lines: &[&str], place: &Place) -> String {
    let part = |number: usize| {
        let end = if number == place.end_line { place.end_column - 1 } else { usize::MAX };
        let start = if number == place.line { place.column - 1 } else { 0 };
        Some(lines.get(number - 1)?.chars().take(end).skip(start).collect::<String>())
    };
    (place.line..=place.end_line).filter_map(part).collect::<Vec<_>>().join("\n")
}
