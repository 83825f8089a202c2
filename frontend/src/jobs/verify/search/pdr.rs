//! What PDR holds after a step: its frames of lemmas, its open obligations and its facts.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use entail_api::{SearchRecording, Statement};
use entail_present::prelude::*;
use leptos::prelude::*;

use super::listed;

/// In one list. What the step changed comes first if there are more.
const MOST_LISTED: usize = 12;
/// Of more frames, only those near the step's are shown.
const MOST_FRAMES: usize = 12;

pub fn board(recording: &SearchRecording, present: usize) -> AnyView {
    let (step, state) = (&recording.steps[present], recording.pdr_state(present));
    let list = |mut statements: Vec<&Statement>, new: &[Statement], is_obligation| {
        if statements.len() > MOST_LISTED {
            statements.sort_by_key(|it| !new.contains(it));
        }
        let item = |it: &Statement| item(it, new.contains(it), is_obligation);
        listed(statements.into_iter().map(item), MOST_LISTED)
    };

    let mut frames: BTreeMap<usize, Vec<&Statement>> =
        (1..=step.depth).map(|level| (level, Vec::new())).collect();
    for lemma in state.lemmas.values() {
        frames.entry(lemma.level.unwrap_or(usize::MAX)).or_default().push(lemma);
    }
    let concerned = [&step.lemmas[..], step.stays.as_slice()].concat();
    let touched = concerned.iter().chain(&step.opened).find_map(|it| it.level);
    let highest = touched.unwrap_or(step.depth).saturating_add(MOST_FRAMES / 2).max(MOST_FRAMES);
    let count = frames.len();
    frames.retain(|&level, _| level == usize::MAX || highest.wrapping_sub(level) < MOST_FRAMES);
    let hidden = (frames.len() < count)
        .then(|| format!(" {} other frames are not shown.", count - frames.len()));
    let frame = |(level, lemmas): (usize, Vec<&Statement>)| {
        let name = if level == usize::MAX { "all".into() } else { level.to_string() };
        view! { <div><dt>{name}</dt><dd>{list(lemmas, &concerned, false)}</dd></div> }
    };
    let key = match frames.len() {
        0 => "None yet.",
        _ => "A lemma also holds in the frames below its own.",
    };
    let frames = (!frames.is_empty()).then(
        || view! { <dl class="frames">{frames.into_iter().rev().map(frame).collect_view()}</dl> },
    );

    let mut obligations: Vec<&Statement> = state.obligations.into_values().collect();
    obligations.sort_by_key(|it| Reverse(it.level));
    let obligations = match obligations.len() {
        0 => view! { <p class="muted">"None is open."</p> }.into_any(),
        _ => list(obligations, &step.opened, true),
    };
    let facts = (!state.facts.is_empty()).then(|| {
        view! { <h3>"Found reachable"</h3> {list(state.facts, step.fact.as_slice(), true)} }
    });
    view! {
        <div class="columns">
            <section class="stack tight" aria-label="Frames">
                <h3>"Frames"</h3> {frames} <p class="muted">{key}{hidden}</p>
            </section>
            <section class="stack tight" aria-label="Obligations">
                <h3>"Obligations"</h3> {obligations} {facts}
            </section>
        </div>
    }
    .into_any()
}

/// A lemma says what holds. An obligation or a fact names values.
fn item(statement: &Statement, is_new: bool, names_values: bool) -> AnyView {
    let formula = match &statement.place {
        Some(_) => view! { <code>{statement.formula.clone()}</code> }.into_any(),
        None if names_values => "a failure".into_any(),
        None => "nothing fails".into_any(),
    };
    let place = statement.place.as_deref().filter(|place| !place.is_empty());
    let frame = statement.level.filter(|_| names_values).map(|level| format!("in frame {level}"));
    let remarks: Vec<String> =
        place.map(|it| format!("at {it}")).into_iter().chain(frame).collect();
    let remark = (!remarks.is_empty())
        .then(|| view! { " " <span class="muted">{remarks.join(", ")}</span> });
    view! { <li aria-current=is_new.then_some("true")>{formula}{remark}</li> }.into_any()
}
