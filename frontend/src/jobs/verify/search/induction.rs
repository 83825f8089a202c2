//! What k-induction has tried up to a step, and that step's path or invariants.

use entail_api::{NamedValues, SearchAction, SearchRecording, SearchStep};
use entail_present::prelude::*;
use leptos::prelude::*;

use super::listed;

/// The last so many values of k are shown.
const MOST_DEPTHS: usize = 6;
const MOST_INVARIANTS: usize = 16;
const MOST_STREAMS: usize = 40;

pub fn board(recording: &SearchRecording, present: usize) -> AnyView {
    let steps = recording.search_until(present);
    let step = &recording.steps[present];
    let invariants = (!step.invariants.is_empty()).then(|| {
        let title = match step.action {
            SearchAction::Checked => "Invariants that the proof needs",
            _ => "Guesses that are inductive",
        };
        let item = |it: &String| view! { <li><code>{it.clone()}</code></li> }.into_any();
        view! { <h3>{title}</h3> {listed(step.invariants.iter().map(item), MOST_INVARIANTS)} }
    });
    (ladder(steps), path(step), invariants).into_any()
}

/// Whether it is about the base case, and what was found.
fn finding(step: &SearchStep) -> Option<(bool, &'static str)> {
    match step.action {
        SearchAction::BaseHolds => Some((true, "holds")),
        SearchAction::BaseFails => Some((true, "breaks")),
        SearchAction::StepHolds => Some((false, "holds")),
        SearchAction::StepFails => Some((false, "breaks")),
        SearchAction::Repeats => Some((false, "repeats")),
        _ => None,
    }
}

/// Base case and step for each k. With several properties a cell can have both findings.
fn ladder(steps: &[SearchStep]) -> AnyView {
    let present = &steps[steps.len() - 1];
    let last = steps.iter().rfind(|step| finding(step).is_some()).map_or(1, |step| step.depth);
    let depths = last.saturating_sub(MOST_DEPTHS) + 1..=last.max(MOST_DEPTHS);
    let row = |(title, is_base): (&'static str, bool)| {
        let cell = |k: usize| {
            let word = |step: &SearchStep| {
                finding(step).filter(|it| (it.0, step.depth) == (is_base, k)).map(|it| it.1)
            };
            let mut words: Vec<&str> = steps.iter().filter_map(word).collect();
            words.sort_unstable();
            words.dedup();
            view! { <td aria-current=word(present).map(|_| "true")>{words.join(", ")}</td> }
        };
        view! { <tr><th scope="row">{title}</th> {depths.clone().map(cell).collect_view()}</tr> }
            .into_any()
    };
    let rows = [("Base case", true), ("Step", false)].map(row).into();
    grid("Base case and step for each k", "k", depths.map(|k| k.to_string()).collect(), rows)
}

fn path(step: &SearchStep) -> Option<AnyView> {
    let states = &step.states;
    let (title, length) = match step.action {
        _ if states.is_empty() => return None,
        SearchAction::StepFails => ("Counterexample to induction", step.depth + 1),
        _ => ("The run", step.depth),
    };
    let mut names: Vec<&String> = Vec::new();
    for name in states.iter().flat_map(NamedValues::keys) {
        if names.len() <= MOST_STREAMS && !names.contains(&name) {
            names.push(name);
        }
    }
    let row = |name: &&String| {
        let cell = |state: &NamedValues| view! { <td>{state.get(*name).cloned()}</td> };
        view! { <tr><th scope="row">{name.to_string()}</th> {states.iter().map(cell).collect_view()}</tr> }
            .into_any()
    };
    let heading = |position: usize| match (step.action, position) {
        (SearchAction::StepFails, 0) => "n".into(),
        (SearchAction::StepFails, _) => format!("n + {position}"),
        _ => position.to_string(),
    };
    let headings = (length.saturating_sub(states.len())..length).map(heading).collect();
    let table = grid(title, "step", headings, names.iter().take(MOST_STREAMS).map(row).collect());
    let rest = (names.len() > MOST_STREAMS).then(
        || view! { <p class="muted">"These are the first " {MOST_STREAMS} " variables."</p> },
    );
    Some(view! { <h3>{title}</h3> <div class="path">{table}</div> {rest} }.into_any())
}

fn grid(
    label: &'static str,
    corner: &'static str,
    headings: Vec<String>,
    rows: Vec<AnyView>,
) -> AnyView {
    let heading = |text: String| view! { <th scope="col">{text}</th> };
    view! {
        <div class="table-frame" tabindex="0">
            <table aria-label=label>
                <thead><tr><th scope="col">{corner}</th> {headings.into_iter().map(heading).collect_view()}</tr></thead>
                <tbody>{rows}</tbody>
            </table>
        </div>
    }
    .into_any()
}
