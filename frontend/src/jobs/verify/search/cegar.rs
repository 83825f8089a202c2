//! What predicate abstraction holds after a step: its states or the path in question, and its
//! predicates.

use entail_api::{SearchAction, SearchRecording, SearchStep, Statement};
use entail_present::prelude::*;
use entail_present::{AbstractState, Abstraction};
use leptos::prelude::*;

use super::listed;

/// In one list. What the step is about comes first if there are more.
const MOST_LISTED: usize = 12;

pub fn board(recording: &SearchRecording, present: usize) -> AnyView {
    let (step, held) = (&recording.steps[present], recording.abstraction(present));
    let (title, states) = match step.action {
        SearchAction::AbstractPath | SearchAction::Spurious | SearchAction::Real => {
            ("Abstract path", path(step, &held))
        }
        _ => ("Abstract states", states(step, &held)),
    };
    let predicate = |it: &Statement| {
        let is_new = step.lemmas.contains(it).then_some("true");
        view! { <li aria-current=is_new><code>{it.formula.clone()}</code> " " <span class="muted">{place(it)}</span></li> }.into_any()
    };
    let predicates = list(held.predicates, |it| step.lemmas.contains(it), predicate);
    view! {
        <div class="columns">
            <section class="stack tight" aria-label=title><h3>{title}</h3> {states}</section>
            <section class="stack tight" aria-label="Predicates"><h3>"Predicates"</h3> {predicates}</section>
        </div>
    }
    .into_any()
}

fn states(step: &SearchStep, held: &Abstraction) -> AnyView {
    let current = step.focus.or(step.fact.as_ref().map(|state| state.number));
    let is_concerned = |it: &AbstractState| {
        current == Some(it.statement.number) || step.from.contains(&it.statement.number)
    };
    let item = |it: AbstractState| {
        let is_current = (current == Some(it.statement.number)).then_some("true");
        view! {
            <li aria-current=is_current>{state(it.statement, Some(source(it.from)))}</li>
        }
        .into_any()
    };
    list(held.states.values().copied().collect(), is_concerned, item)
}

/// From the start to the failure. Of a long one, the part around the spurious step or the end.
fn path(step: &SearchStep, held: &Abstraction) -> AnyView {
    let all: Vec<_> = step.path.iter().filter_map(|number| held.states.get(number)).collect();
    let spurious = all.iter().position(|it| step.focus == Some(it.statement.number));
    let last_window = all.len().saturating_sub(MOST_LISTED);
    let first = spurious.map_or(last_window, |at| at.saturating_sub(2).min(last_window));
    let end = all.len().min(first + MOST_LISTED);
    let link = |from: &[usize], is_spurious: bool, target: AnyView| {
        let label =
            format!("{} {}", if is_spurious { "spurious step" } else { "step" }, source(from));
        view! {
            <li class:spurious=is_spurious>
                <span class="link">{label}</span>
                <p class="state" aria-current=is_spurious.then_some("true")>{target}</p>
            </li>
        }
    };
    let shown =
        |at: usize| link(all[at].from, spurious == Some(at), state(all[at].statement, None));
    let gap = |count: usize| {
        (count > 0).then(|| view! { <li><span class="link">{count} " more"</span></li> })
    };
    view! {
        <ul class="abstract-path">
            {gap(first)}
            {(first..end).map(shown).collect_view()}
            {gap(all.len() - end)}
            {link(&step.from, false, "a failure".into_any())}
        </ul>
    }
    .into_any()
}

fn list<T>(
    mut items: Vec<T>,
    is_first: impl Fn(&T) -> bool,
    item: impl Fn(T) -> AnyView,
) -> AnyView {
    if items.is_empty() {
        return view! { <p class="muted">"None."</p> }.into_any();
    }
    if items.len() > MOST_LISTED {
        items.sort_by_key(|it| !is_first(it));
    }
    listed(items.into_iter().map(item), MOST_LISTED)
}

fn source(from: &[usize]) -> String {
    let numbers: Vec<String> = from.iter().map(usize::to_string).collect();
    if from.is_empty() {
        "from the start".into()
    } else {
        format!("from {}", numbers.join(" and "))
    }
}

fn state(statement: &Statement, source: Option<String>) -> AnyView {
    let remarks: Vec<String> = place(statement).into_iter().chain(source).collect();
    view! {
        <b class="state-number">{statement.number}</b> " " <code>{statement.formula.clone()}</code> " "
        <span class="muted state-remark">{remarks.join(", ")}</span>
    }
    .into_any()
}

fn place(statement: &Statement) -> Option<String> {
    statement.place.as_ref().filter(|place| !place.is_empty()).map(|place| format!("at {place}"))
}
