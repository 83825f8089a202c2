//! `verify`: a verdict for each property, and the evidence for the one that is picked.

mod c;
mod contracts;
mod controls;
mod dss;
mod evidence;
mod headers;
mod horn;
mod lustre;
mod properties;
mod search;

use entail_api::{Language, Request, Source, VerifyAnswer, VerifyRequest};
use leptos::prelude::*;
pub use properties::arriving;

use super::{Field, JobPage, Reading};
use crate::languages;
use crate::state::variants;
use crate::widgets::Certificate;

pub const PAGE: JobPage = JobPage {
    title: "Verify",
    action: "Verify",
    welcome: "Write C with `assert`, Lustre with `check`, or Horn clauses in SMT-LIB. Each claim \
              gets a proof that it holds in every run, or a run that breaks it and that you can \
              step through.",
    fields: &[Field::new(Source::Input, "Program", "C, Lustre or Horn clauses")],
    rewrites_formula: false,
    read,
    controls: Some(controls::view),
    many_files: None,
};

fn read(request: &Request) -> Reading {
    match request.input_language() {
        _ if request.input.trim().is_empty() => Reading::default(),
        Language::Lustre => languages::check_lustre(&request.input).into(),
        Language::Smtlib => languages::check_horn(&request.input).into(),
        // The reader in the browser is not given the headers.
        Language::C if !request.task.headers().is_empty() => Reading::default(),
        Language::C => {
            let data_model =
                request.get().and_then(|it: &VerifyRequest| it.data_model).unwrap_or_default();
            languages::check_c(&request.input, data_model).into()
        }
        Language::Infix | Language::Python | Language::Viper => Reading::default(),
    }
}

/// Gives the request a new text. A language that was chosen by hand lasts while the text suggests
/// the same as before, so that pasting another program starts afresh.
pub fn set_program(request: &mut Request, text: String) {
    if Language::of_program(&text) != Language::of_program(&request.input) {
        request.language = None;
    }
    request.input = text;
    if !request.input.trim().is_empty() {
        drop_foreign_options(request);
    }
}

/// The options of another language have no control on the page, so they must not stay in force.
fn drop_foreign_options(request: &mut Request) {
    let language = request.input_language();
    let Some(options) = request.get_mut::<VerifyRequest>() else { return };
    let VerifyRequest { guarded, compositional, modular, realizability, .. } = options;
    for flag in [guarded, compositional, modular, realizability] {
        *flag &= language == Language::Lustre;
    }
    if language == Language::Smtlib
        || language == Language::Lustre && options.engine.as_deref() != Some(variants::BMC)
    {
        options.depth = None;
    }
    if language != Language::C {
        (options.data_model, options.checks, options.spec) = Default::default();
        if request.strategy_name() == variants::DSS {
            variants::choose_strategy(request, None);
        }
    }
}

pub fn view(request: &Request, answer: &VerifyAnswer) -> AnyView {
    let whole = answer.unpacked();
    let answer = whole.as_ref().unwrap_or(answer);
    let (evidence, search) = (evidence(request, answer), search::view(request, answer));
    // Who asked for the steps wants to see them first.
    if search::recorded(answer).is_some() { [search, evidence] } else { [evidence, search] }
        .into_any()
}

fn evidence(request: &Request, answer: &VerifyAnswer) -> AnyView {
    if let Some(details) = &answer.c {
        return c::view(&answer.properties, details, answer.certificate.as_deref());
    }
    if let Some(details) = &answer.horn {
        return horn::view(answer, details);
    }
    view! {
        <div class="stack">
            {contracts::call_tree(&answer.nodes)}
            {properties::view(&request.input, &answer.properties)}
            {answer.certificate.clone().map(|script| view! { <Certificate script /> })}
        </div>
    }
    .into_any()
}
