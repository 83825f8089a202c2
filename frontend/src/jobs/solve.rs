//! `solve`: what the script printed, and the evidence for each check.

use std::sync::Arc;

use entail_api::{Check, Request, Satisfiability, SolveAnswer, Source};
use entail_present::Tone;
use entail_present::prelude::*;
use leptos::prelude::*;

use super::{Field, JobPage, Reading};
use crate::format;
use crate::widgets::{Badge, Disclosure, ModelTable, Pane, paged};

pub const PAGE: JobPage = JobPage {
    title: "Solve",
    action: "Run script",
    welcome: "Entail runs the script on Z3, with `push` and `pop`, models, cores, datatypes, \
              strings and optimisation, and says how it checked each answer.",
    fields: &[Field::new(
        Source::Input,
        "Script",
        "Type or paste an SMT-LIB script, or drop a file",
    )],
    rewrites_formula: false,
    read: |request| match entail_logic::check_script(&request.input) {
        Ok(()) => Reading::default(),
        Err(diagnostic) => Reading::failed(Source::Input, diagnostic),
    },
    controls: None,
    many_files: None,
};

pub fn view(_: &Request, answer: &SolveAnswer) -> AnyView {
    let output = match answer.output.clone() {
        text if text.is_empty() => view! { <p>"The script printed nothing."</p> }.into_any(),
        text => view! { <Pane title="Output" file=Some(("output.txt", text.clone())) text /> }
            .into_any(),
    };
    (output, (!answer.checks.is_empty()).then(|| checks(answer.checks.as_slice().into())))
        .into_any()
}

fn checks(checks: Arc<[Check]>) -> AnyView {
    let alone = checks.len() == 1;
    let (rows, more) = paged(checks.len(), move |index| check(checks[index].clone(), alone));
    view! {
        <section class="stack tight" aria-label="Evidence">
            <h2>"Evidence"</h2>
            <ol class="checks">{rows}</ol>
            {more}
        </section>
    }
    .into_any()
}

fn check(check: Check, open: bool) -> AnyView {
    // Neither answer is a failure: the script makes no claim.
    let decided = check.answer != Satisfiability::Unknown;
    let tone = if decided { Tone::Holds } else { Tone::Unknown };
    let model = check.model.map(|model| {
        view! {
            <Disclosure title="Model" open>
                <ModelTable label="Model" model=model.clone() />
            </Disclosure>
        }
    });
    view! {
        <li class="stack tight">
            <div class="row">
                <span class="muted">{format!("Line {}", check.line)}</span>
                <Badge tone word=check.answer.name() line=Some(check.line) />
                {decided.then(|| view! { <span>{check.evidence.sentence()}</span> })}
                {check.reason.map(|reason| view! { <span>{format::sentence(&reason)}</span> })}
            </div>
            {model}
        </li>
    }
    .into_any()
}
