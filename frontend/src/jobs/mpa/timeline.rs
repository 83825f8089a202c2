//! Each solver call: what it asked, what came back, and which predicates that settled.

use std::collections::BTreeSet;
use std::sync::Arc;

use entail_api::{Call, MpaAnswer, Question, Satisfiability};
use entail_present::counted;
use leptos::prelude::*;

use super::{name, names};
use crate::format;
use crate::widgets::{Narration, Stepper, model_brief};

/// Up to this many predicates, each call shows the state of every one.
const CHIPS: usize = 48;
/// So many of a call's predicates are spelled out.
const SPELLED: usize = 6;

pub fn view(answer: Arc<MpaAnswer>) -> AnyView {
    let (calls, kept) = (answer.calls, answer.timeline.len());
    let Some(stepper) = Stepper::new("call", kept, 0) else { return ().into_any() };
    let title = format!(
        "Timeline: {} for {}",
        counted(calls, "solver call"),
        counted(answer.predicates.len(), "predicate")
    );
    let cut = Narration::cut(kept, calls.saturating_sub(kept));
    let key = (answer.predicates.len() <= CHIPS).then(legend);
    let remark = remark(&answer).filter(|_| cut.is_none());
    let answer = StoredValue::new(answer);
    let sentence = Signal::derive(move || {
        let answer = answer.read_value();
        let call = &answer.timeline[stepper.present()];
        format!("{} {}", question(&answer, call), reply(&answer, call))
    });
    let content = view! {
        <div class="recorded stack tight">
            {move || call(&answer.read_value(), stepper.present())}
            {key}
            {remark.map(|remark| view! { <p class="muted">{remark}</p> })}
        </div>
    };
    stepper.section(&title, Narration { label: "Solver calls", sentence, cut }, content.into_any())
}

/// Accounts for the verdicts that no listed call gave.
fn remark(answer: &MpaAnswer) -> Option<String> {
    let mut uncalled: BTreeSet<usize> = (0..answer.predicates.len()).collect();
    uncalled.retain(|&index| answer.predicates[index].verdict != Satisfiability::Unknown);
    for index in answer.timeline.iter().flat_map(|call| &call.settled) {
        uncalled.remove(index);
    }
    let uncalled = Vec::from_iter(uncalled);
    (!uncalled.is_empty()).then(|| format!("Settled without a call: {}.", names(answer, &uncalled)))
}

fn legend() -> AnyView {
    let states = [
        ("asked", "asked"),
        ("sat", "found satisfiable"),
        ("unsat", "found unsatisfiable"),
        ("done", "settled earlier"),
    ];
    let entry =
        |(state, words)| view! { <li><span class=format!("chip {state}")>"p"</span> {words}</li> };
    view! { <ul class="legend" aria-hidden="true">{states.map(entry)}</ul> }.into_any()
}

fn question(answer: &MpaAnswer, call: &Call) -> String {
    let asked = names(answer, &call.asked);
    match (call.question, call.asked.len()) {
        (Question::Consistent, 1) => format!("Can {asked} hold, context aside?"),
        (Question::Consistent, _) => format!("Can {asked} all hold, context aside?"),
        (_, 0) => "Can the context hold?".into(),
        (_, 1) => format!("Can {asked} hold in the context?"),
        (Question::Any, _) => format!("Can any of {asked} hold in the context?"),
        (Question::All, _) => format!("Can all of {asked} hold in the context?"),
    }
}

fn reply(answer: &MpaAnswer, call: &Call) -> String {
    let (settled, core) = (names(answer, &call.settled), names(answer, &call.core));
    match (call.answer, settled.is_empty()) {
        (Satisfiability::Sat, true) => "The solver says yes, which settles nothing new.".into(),
        (Satisfiability::Sat, false) => {
            format!("The solver says yes, and its model settles {settled}.")
        }
        (Satisfiability::Unsat, false) => format!("The solver says no, which settles {settled}."),
        (Satisfiability::Unsat, true) if core.is_empty() => "The solver says no.".into(),
        (Satisfiability::Unsat, true) => {
            format!("The solver says no, and blames {core}. That settles none of them alone.")
        }
        (Satisfiability::Unknown, _) => "The solver gives no answer.".into(),
    }
}

fn call(answer: &MpaAnswer, index: usize) -> AnyView {
    let call = &answer.timeline[index];
    let fact = |label: &'static str, content: AnyView| {
        view! { <div class="witness"><span class="muted">{label}</span> {content}</div> }
    };
    let list = |indices: &[usize]| (!indices.is_empty()).then(|| names(answer, indices).into_any());
    let facts = [
        call.witness.and_then(|w| answer.witness(w)).map(|model| fact("Model", model_brief(model))),
        list(&call.core).map(|core| fact("Core", core)),
        Some(fact("Settles", list(&call.settled).unwrap_or_else(|| "nothing".into_any()))),
        Some(fact("Time", format::milliseconds(call.time_ms).into_any())),
    ];
    let spelled = |&index: &usize| {
        let predicate = answer.predicates.get(index % answer.predicates.len().max(1))?;
        let text = match index < answer.predicates.len() {
            true => predicate.text.clone(),
            false => format!("!({})", predicate.text),
        };
        Some(
            view! { <li><span class="muted">{name(answer, index)}</span> " " <code>{text}</code></li> },
        )
    };
    let concerned = if call.settled.is_empty() { &call.core } else { &call.settled };
    view! {
        {(answer.predicates.len() <= CHIPS).then(|| chips(answer, index))}
        <div class="row findings">{facts}</div>
        <ul class="changes">{concerned.iter().take(SPELLED).filter_map(spelled).collect_view()}</ul>
    }
    .into_any()
}

/// Every predicate's state at this call. The text beside it says the same.
fn chips(answer: &MpaAnswer, index: usize) -> AnyView {
    let (earlier, call) = (&answer.timeline[..index], &answer.timeline[index]);
    let count = answer.predicates.len();
    let negations = answer.timeline.iter().flat_map(|call| &call.asked).any(|&p| p >= count);
    let chip = |predicate: usize| {
        let state = match call.answer {
            Satisfiability::Sat if call.settled.contains(&predicate) => "sat",
            Satisfiability::Unsat if call.settled.contains(&predicate) => "unsat",
            _ if earlier.iter().any(|call| call.settled.contains(&predicate)) => "done",
            _ => "",
        };
        let asked = if call.asked.contains(&predicate) { "asked" } else { "" };
        let text = answer.predicates.get(predicate % count).map(|p| p.text.clone());
        view! { <span class=format!("chip {state} {asked}") title=text>{name(answer, predicate)}</span> }
    };
    let chips = (0..if negations { 2 * count } else { count }).map(chip).collect_view();
    view! { <div class="states" aria-hidden="true">{chips}</div> }.into_any()
}
