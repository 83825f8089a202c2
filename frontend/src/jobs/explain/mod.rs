//! `explain`: the lazy SMT loop in a stepper, with the clauses on one side and the numbers on the other.

mod board;
mod controls;
mod moment;

use std::sync::Arc;

use entail_api::{ExplainAnswer, ExplainRequest, Language, Request, Source};
use entail_present::prelude::*;
use leptos::prelude::*;

use super::{Field, JobPage, Reading, reading};
use crate::languages;
use crate::widgets::{Certificate, Column, ModelTable, Narration, Stepper, table};

pub const PAGE: JobPage = JobPage {
    title: "Explain",
    action: "Explain",
    welcome: "Write linear arithmetic, or a Lustre node. You can then step through how a SAT solver \
              and an arithmetic solver decide it together: one picks constraints, and the other \
              says why they cannot all hold.",
    fields: &[Field::new(
        Source::Input,
        "Formula or program",
        "x > 0 && (y == 2*x + 1 || y > 5) && y <= 1",
    )],
    rewrites_formula: false,
    read,
    controls: Some(controls::view),
    many_files: None,
};

fn read(request: &Request) -> Reading {
    if request.input_language() != Language::Lustre {
        return reading::formulas(request);
    }
    let symbols = controls::properties(&request.input);
    Reading { symbols, ..languages::check_lustre(&request.input).into() }
}

/// The options of Lustre have no control beside a formula, so they must not stay in force.
pub fn set_input(request: &mut Request, text: String) {
    (request.input, request.language) = (text, None);
    if request.input_language() != Language::Lustre
        && let Some(options) = request.get_mut::<ExplainRequest>()
    {
        (options.case, options.depth, options.property) = (None, None, None);
    }
}

pub fn view(_: &Request, answer: &ExplainAnswer) -> AnyView {
    let answer = Arc::new(answer.clone());
    let model = answer.model.clone().map(|model| {
        view! {
            <section class="stack tight">
                <h2>"Model"</h2>
                <ModelTable label="Model" model />
            </section>
        }
        .into_any()
    });
    view! {
        <div class="stack explanation">
            {steps(answer.clone())}
            {model}
            {settings(answer.clone())}
            {answer.certificate.clone().map(|script| view! { <Certificate script /> })}
        </div>
    }
    .into_any()
}

fn steps(answer: Arc<ExplainAnswer>) -> Option<AnyView> {
    let stepper = Stepper::new("step", answer.steps.len(), 0)?;
    let (cut, board) = (answer.omission(), board::view(answer.clone(), stepper));
    let sentence = Signal::derive(move || answer.sentence(stepper.present()));
    Some(stepper.view(Narration { label: "The lazy SMT loop", sentence, cut }, board))
}

fn settings(answer: Arc<ExplainAnswer>) -> AnyView {
    const COLUMNS: &[Column] =
        &[Column::Text("Setting"), Column::Number("Rounds"), Column::Number("Theory checks")];
    let rows = table("Rounds by setting", COLUMNS, answer.settings.len(), move |index| {
        let effort = answer.settings[index];
        let mark = if effort.switches == answer.effort.switches { " (this run)" } else { "" };
        let label = format!("{}{mark}", effort.switches.label());
        [label].into_iter().chain(effort.counts()).map(IntoAny::into_any).collect()
    });
    view! {
        <section class="stack tight values">
            <h2>"What the switches save"</h2>
            {rows}
        </section>
    }
    .into_any()
}
