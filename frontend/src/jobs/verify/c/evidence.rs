//! Why one check of a C program has its verdict.

use entail_api::{CFailure, Job, Place, Property, Safety};
use entail_present::prelude::*;
use leptos::prelude::*;

use super::{open_in, trace};
use crate::format;
use crate::widgets::{DownloadButton, prose};

const INPUTS_SHOWN: usize = 40;

pub fn view(index: usize, property: &Property, lit: RwSignal<Option<Place>>) -> AnyView {
    let remark = |text: &str| view! { <p>{prose(&format::sentence(text))}</p> }.into_any();
    match (property.verdict, &property.failure) {
        (Safety::Safe, _) => remark("No run breaks it. The proof below shows that."),
        (_, Some(failure)) => failed(index, property, failure, lit),
        (Safety::Unsafe, None) => {
            remark("A run breaks it. Only the first failures keep their runs.")
        }
        _ => remark(property.reason.as_deref().unwrap_or("not decided")),
    }
}

fn failed(
    index: usize,
    property: &Property,
    failure: &CFailure,
    lit: RwSignal<Option<Place>>,
) -> AnyView {
    let caveat = failure.uses_indeterminate.then(|| {
        view! {
            <p class="banner">
                "This run rests on values that C leaves open, such as uninitialised variables. \
                 The harness cannot set them, so under gcc it may not fail."
            </p>
        }
    });
    let path = failure.path_formula.as_deref().map(|formula| {
        let jobs = [Job::Simplify, Job::Solve, Job::Abstract];
        open_in("Open this path's formula in", formula, &jobs)
    });
    view! {
        <div class="row">
            {inputs(failure)}
            <span class="buttons end">
                <DownloadButton name="harness.c" label="Download harness" text=failure.harness.clone().unwrap_or_default() />
            </span>
        </div>
        {caveat}
        {failure.shown_leaps().into_iter().map(|leap| view! { <p>{leap}</p> }).collect_view()}
        {trace::view(index, property.trace.as_deref().unwrap_or_default(), failure.steps, lit)}
        {path}
    }
    .into_any()
}

fn inputs(failure: &CFailure) -> AnyView {
    let inputs = failure.shown_inputs();
    let lead = match (&failure.entry, inputs.len()) {
        (Some(entry), 0) => format!("It fails on calling `{entry}`"),
        (Some(entry), _) => format!("It fails on calling `{entry}` with"),
        (None, 0) if failure.stdin.is_some() => "It fails".into(),
        (None, 0) => return view! { <p>"This run fails, and reads no input."</p> }.into_any(),
        (None, 1) => "It fails on the input".into(),
        (None, _) => "It fails on the inputs".into(),
    };
    let value =
        |value: &String| view! { " " <code class="value">{value.clone()}</code> }.into_any();
    let more = inputs.len().checked_sub(INPUTS_SHOWN).filter(|&more| more > 0);
    let more = more.map(|more| format!(" and {} more, all in the harness", format::grouped(more)));
    let joint =
        if inputs.is_empty() { " on the standard input" } else { " and the standard input" };
    let stdin = failure.stdin.as_ref().map(|text| (joint, value(text)));
    let values = inputs.iter().take(INPUTS_SHOWN).map(value).collect_view();
    view! { <p class="inputs">{prose(&lead)} {values} {more} {stdin}</p> }.into_any()
}
