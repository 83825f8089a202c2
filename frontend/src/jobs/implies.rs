//! `implies`: each direction with its proof or its countermodel.

use entail_api::{
    Direction, ImpliesAnswer, ImpliesRequest, ImpliesVerdict, Interpolant, Language, Request,
    Source,
};
use entail_present::prelude::*;
use leptos::prelude::*;

use super::{Field, JobPage, reading};
use crate::widgets::{Badge, Certificate, FormulaPane, ModelTable, explorer, formula_list};
use crate::workbench::controls::{explained, flag};
use crate::{conditions, format};

pub const PAGE: JobPage = JobPage {
    title: "Implies",
    action: "Check implication",
    welcome: "Entail checks both directions. Where one holds you get a proof; where it fails, \
              values that make one formula true and the other false. Write SMT-LIB or infix, \
              or paste a condition from C or Python before and after a refactoring. B may use what A declares.",
    fields: &[
        Field::new(Source::Input, "Formula A", "x > 0 && y > x"),
        Field::new(Source::Other, "Formula B", "y > 1"),
    ],
    rewrites_formula: false,
    read: reading::formulas,
    controls: Some(|_, _| {
        explained(
            flag(
                "Find an interpolant",
                |o: &ImpliesRequest| o.interpolate,
                |options, on| options.interpolate = on,
            ),
            "A formula between A and B, in the symbols that they share.",
        )
    }),
    many_files: None,
};

pub fn view(request: &Request, answer: &ImpliesAnswer) -> AnyView {
    let forward = direction(request, "A", "B", &answer.forward);
    let backward = direction(request, "B", "A", &answer.backward);
    view! { <div class="stack">{forward}{backward}</div> }.into_any()
}

fn direction(request: &Request, premise: &str, conclusion: &str, direction: &Direction) -> AnyView {
    let Direction { verdict, model, values, certificate, reason, interpolant } = direction.clone();
    let question = format!("Does {premise} imply {conclusion}?");
    let explanation = match verdict {
        ImpliesVerdict::Holds => format!("Whenever {premise} is true, so is {conclusion}."),
        ImpliesVerdict::Fails => {
            format!(
                "Entail found and checked values that make {premise} true and {conclusion} false."
            )
        }
        ImpliesVerdict::Unknown => format::sentence(reason.as_deref().unwrap_or("not decided")),
    };
    let formulas =
        [("A", request.input.as_str()), ("B", request.text(Source::Other).unwrap_or(""))];
    let language = request.condition_language();
    let countermodel = |model| match language {
        None => explorer("Countermodel", &formulas, &model),
        Some(_) if values.is_empty() => {
            view! { <ModelTable label="Countermodel" model /> }.into_any()
        }
        Some(_) => conditions::values(&values),
    };
    view! {
        <section class="card stack tight" aria-label=question.clone()>
            <div class="row">
                <h2>{question.clone()}</h2>
                <Badge tone=verdict.tone() word=format::capitalised(verdict.name()) />
            </div>
            <p>{explanation}</p>
            {model.map(countermodel)}
            {certificate.map(|script| view! { <Certificate script /> })}
            {interpolant.map(|interpolant| between(premise, conclusion, interpolant, language))}
        </section>
    }
    .into_any()
}

fn between(
    premise: &str,
    conclusion: &str,
    interpolant: Interpolant,
    language: Option<Language>,
) -> AnyView {
    let Interpolant { output, infix, needed, remaining, certificate } = interpolant;
    let caption = format!("follows from {premise} and implies {conclusion}");
    let pane = match language {
        Some(language) => conditions::pane("Interpolant", &infix, language),
        None => view! { <FormulaPane title="Interpolant" formula=output caption file_name="interpolant.smt2" /> }.into_any(),
    };
    view! {
        {pane}
        {formula_list("Parts of the premise that were needed", &needed)}
        {formula_list("Symbols that could not be eliminated", &remaining)}
        <Certificate title="Proof of the interpolant" script=certificate />
    }
    .into_any()
}
