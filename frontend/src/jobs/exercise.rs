//! `exercise`: each condition on an answer, with the states or the values that break it.

use entail_api::{
    ExerciseAnswer, ExerciseCondition, ExerciseState, ImpliesVerdict, Request, Source,
};
use entail_present::prelude::*;
use leptos::prelude::*;

use super::{Field, JobPage, Reading};
use crate::format;
use crate::formulas::declared;
use crate::result::failure;
use crate::widgets::{Badge, Certificate, explorer, paged, prose};

/// An exercise has a page of its own, and is never in the workbench.
pub const PAGE: JobPage = JobPage {
    title: "Exercise",
    action: "Check answer",
    welcome: "",
    fields: &[Field::new(Source::Input, "Question", "")],
    rewrites_formula: false,
    read: |_| Reading::default(),
    controls: None,
    many_files: None,
};

pub fn view(request: &Request, answer: &ExerciseAnswer) -> AnyView {
    let given = request.exercise().map_or(&[][..], |exercise| &exercise.answers);
    let errors = answer.blanks.iter().zip(given).filter_map(|(blank, text)| {
        Some(failure::in_text(&blank.label, text, blank.error.as_ref()?))
    });
    // As for the grader, the answer has no say in the sorts.
    let question = super::language(request).is_none().then(|| declared(&request.input)).flatten();
    let formulas = [
        ("The formula", question.as_deref().unwrap_or(&request.input)),
        ("Your answer", given.first().map_or("", String::as_str)),
    ];
    let headlined = answer.conditions.iter().find(|it| it.verdict == ImpliesVerdict::Fails);
    let conditions =
        answer.conditions.iter().map(|it| condition(it, headlined == Some(it), &formulas));
    view! {
        {errors.collect_view()}
        {conditions.collect_view()}
        {answer.certificate.clone().map(|script| view! { <Certificate script /> })}
    }
    .into_any()
}

/// `is_headlined` if its sentence stands above already.
fn condition(
    condition: &ExerciseCondition,
    is_headlined: bool,
    formulas: &[(&'static str, &str)],
) -> AnyView {
    let ExerciseCondition { kind, verdict, sentence, states, model } = condition;
    let has_states = *verdict == ImpliesVerdict::Fails && !states.is_empty();
    view! {
        <section class="card stack tight" aria-label=kind.title()>
            <div class="row">
                <h2>{kind.title()}</h2>
                <Badge tone=verdict.tone() word=format::capitalised(verdict.name()) />
            </div>
            {(!is_headlined).then(|| view! { <p>{prose(sentence)}</p> })}
            {has_states.then(|| state_table(states))}
            {model.as_ref().map(|model| explorer("Countermodel", formulas, model))}
        </section>
    }
    .into_any()
}

/// A column for each state. A value that has changed since the first is marked.
fn state_table(states: &[ExerciseState]) -> AnyView {
    let mut names: Vec<String> = states[0].values.keys().cloned().collect();
    let later = states[1..].iter().flat_map(|state| state.values.keys());
    names.extend(later.filter(|&name| !states[0].values.contains_key(name)).cloned());
    if names.is_empty() {
        return view! { <p class="muted">"No variable's value matters."</p> }.into_any();
    }
    let headings = states.iter().map(|it| view! { <th scope="col">{it.label.clone()}</th> });
    let (headings, states) = (headings.collect_view(), states.to_vec());
    let (rows, more) = paged(names.len(), move |index| {
        let name = &names[index];
        let cell = |state: &ExerciseState| {
            let (value, first) = (state.values.get(name), states[0].values.get(name));
            let changed = value.zip(first).is_some_and(|(value, first)| value != first);
            view! { <td class:changed=changed><code>{value.cloned()}</code></td> }
        };
        let cells = states.iter().map(cell).collect_view();
        view! { <tr><th scope="row"><code>{name.clone()}</code></th>{cells}</tr> }.into_any()
    });
    view! {
        <div class="table-frame states" tabindex="0">
            <table aria-label="The state that breaks it">
                <thead><tr><th scope="col">"Variable"</th>{headings}</tr></thead>
                <tbody>{rows}</tbody>
            </table>
        </div>
        {more}
    }
    .into_any()
}
