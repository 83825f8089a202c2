//! `simplify`: the formula before and after, what went and why, and the proof.

pub mod attempts;
mod controls;
mod many_files;
pub mod model;
mod passes;

use std::sync::Arc;

use entail_api::{Chars, Removal, Request, SimplifyAnswer, Source};
use entail_present::prelude::*;
use leptos::prelude::*;

use super::{Field, JobPage, ManyFiles, reading};
use crate::formulas::{Notation, standalone};
use crate::widgets::{
    Bar, Certificate, Column, Disclosure, FormulaPane, ModelTable, NotationSwitch, explorer,
    formula_list, prose, table,
};
use crate::{conditions, format};

pub const PAGE: JobPage = JobPage {
    title: "Simplify",
    action: "Simplify",
    welcome: "Entail looks for a shorter way to say the same, and proves that it means the same \
              before showing it. Write SMT-LIB, as MathSAT and Z3 print it, or infix such as \
              `x >= 3 || x >= 5`, or paste a condition from C or Python.",
    fields: &[
        Field::new(Source::Input, "Formula", "Type or paste a formula, or drop a file"),
        Field::new(Source::Other, "Goal", "Something that the formula implies").optional(),
    ],
    rewrites_formula: true,
    read: reading::formulas,
    controls: Some(controls::view),
    many_files: Some(ManyFiles { variants: |request| vec![request], view: many_files::view }),
};

/// More removals than this start folded, so that they do not bury the rest.
const REMOVALS_SHOWN: usize = 8;

pub fn view(request: &Request, answer: &SimplifyAnswer) -> AnyView {
    let language = request.condition_language();
    let goal = request.text(Source::Other).map(|text| match language {
        Some(language) => conditions::pane("Goal", text, language),
        None => view! { <FormulaPane title="Goal" formula=standalone(request, Source::Other) /> }
            .into_any(),
    });
    let admitted = answer.admitted.as_ref().map(|model| {
        let formulas = [("The input", request.input.as_str()), ("The result", &answer.output)];
        let values = match language {
            Some(_) => view! { <ModelTable label="Newly admitted values" model=model.clone() /> }
                .into_any(),
            None => explorer("Newly admitted values", &formulas, model),
        };
        view! {
            <section class="card stack tight" aria-label="Newly admitted">
                <h2>"Newly admitted"</h2>
                <p>"The result allows these values, and the input does not."</p>
                {values}
            </section>
        }
    });
    vec![
        match (&answer.code, language) {
            (Some(code), _) => conditions::before_and_after(request, code),
            // The run ended before the text was proved.
            (None, Some(_)) => {
                view! { <FormulaPane title="After" formula=answer.output.clone() /> }.into_any()
            }
            (None, None) => before_and_after(request, answer),
        },
        goal.into_any(),
        passes::steps(request, answer),
        attempts::view(&answer.attempts),
        formula_list(
            "Parts of the input that were needed",
            answer.needed.as_deref().unwrap_or(&[]),
        ),
        formula_list("Symbols that could not be eliminated", &answer.remaining),
        formula_list("Given up or weakened", &answer.dropped),
        admitted.into_any(),
        removals(answer.removed.as_slice().into()).into_any(),
        passes::lengths(answer),
        view! { <Certificate script=answer.certificate.clone() /> }.into_any(),
    ]
    .into_any()
}

fn before_and_after(request: &Request, answer: &SimplifyAnswer) -> AnyView {
    let notation = RwSignal::new(Notation::default());
    let [in_infix, in_smtlib] =
        [entail_logic::Notation::Infix, entail_logic::Notation::SmtLib].map(|it| answer.chars(it));
    let chars = move || if notation.get() == Notation::Infix { in_infix } else { in_smtlib };
    let caption = move |side: fn(Chars) -> usize| {
        Signal::derive(move || format!("{} characters", format::grouped(side(chars()))))
    };
    let gauge = move |side: fn(Chars) -> usize, strong: bool| {
        move || {
            let most = chars().before.max(chars().after) as f64;
            view! { <Bar value=side(chars()) as f64 most strong /> }
        }
    };
    let counting = match answer.infix_chars {
        Some(_) => "Lengths count the notation shown, without its layout.",
        None => "Lengths count SMT-LIB without its layout.",
    };
    view! {
        <div class="stack tight">
            <div class="pair">
                <FormulaPane
                    title="Before"
                    formula=standalone(request, Source::Input)
                    notation
                    caption=caption(|it| it.before)
                    gauge=gauge(|it| it.before, false).into_any()
                    removed=answer.removed.clone()
                />
                <FormulaPane
                    title="After"
                    formula=answer.output.clone()
                    notation
                    caption=caption(|it| it.after)
                    gauge=gauge(|it| it.after, true).into_any()
                    file_name="simplified.smt2"
                />
            </div>
            <div class="row">
                <NotationSwitch notation />
                <span class="muted">{counting}</span>
            </div>
            {answer.shortest.as_ref().map(|claim| view! { <p>{prose(&claim.sentence())}</p> })}
        </div>
    }
    .into_any()
}

fn removals(removed: Arc<[Removal]>) -> Option<AnyView> {
    const COLUMNS: &[Column] = &[Column::Text("Part"), Column::Text("Why")];
    let count = removed.len();
    let cells = move |index: usize| {
        let Removal { infix, reason, .. } = &removed[index];
        vec![view! { <code>{infix.clone()}</code> }.into_any(), prose(reason)]
    };
    let section = view! {
        <Disclosure title="What was removed" open={count <= REMOVALS_SHOWN}>
            <div class="removals">{table("Removed parts", COLUMNS, count, cells.clone())}</div>
        </Disclosure>
    };
    (count > 0).then(|| section.into_any())
}
