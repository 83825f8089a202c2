//! `solve`: what the script printed, and the evidence for each check.

use std::sync::Arc;

use entail_api::{Answer, Check, Report, Request, Satisfiability, SolveAnswer, Solver, Source};
use entail_present::Tone;
use entail_present::prelude::*;
use leptos::prelude::*;

use super::{Field, JobPage, Reading};
use crate::format;
use crate::widgets::{Badge, Column, Disclosure, ModelTable, Pane, paged, table};

pub const PAGE: JobPage = JobPage {
    title: "Solve",
    action: "Run script",
    welcome: "Entail runs the script on Z3 or cvc5, with `push` and `pop`, models, cores, \
              datatypes and strings, and says how it checked each answer.",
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
    let (decided, badge) = (check.answer != Satisfiability::Unknown, badge(&check));
    let evidence = check.sentence();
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
                {badge}
                {decided.then(|| view! { <span>{evidence}</span> })}
                {check.reason.map(|reason| view! { <span>{format::sentence(&reason)}</span> })}
            </div>
            {model}
        </li>
    }
    .into_any()
}

/// Neither answer is a failure: the script makes no claim.
fn badge(check: &Check) -> AnyView {
    let tone = if check.answer == Satisfiability::Unknown { Tone::Unknown } else { Tone::Holds };
    view! { <Badge tone word=check.answer.name() line=Some(check.line) /> }.into_any()
}

/// Each check of one script on Z3 and on cvc5.
fn by_solver(reports: &[&Report]) -> Option<Arc<[[Check; 2]]>> {
    let checks = |solver| {
        reports.iter().find_map(|report| match &report.answer {
            Answer::Solve(answer) if answer.solver == solver => Some(answer.checks.iter().cloned()),
            _ => None,
        })
    };
    Some(checks(Solver::Z3)?.zip(checks(Solver::Cvc5)?).map(<[Check; 2]>::from).collect())
}

pub fn disagreement(reports: &[&Report]) -> Option<String> {
    let pairs = by_solver(reports)?;
    let [z3, cvc5] = pairs.iter().find(|[z3, cvc5]| z3.answer != cvc5.answer)?;
    let (line, z3, cvc5) = (z3.line, z3.answer.name(), cvc5.answer.name());
    Some(format!("At line {line}, Z3 answers {z3} and cvc5 {cvc5}."))
}

pub fn comparison(reports: &[&Report]) -> Option<AnyView> {
    const COLUMNS: &[Column] = &[Column::Text("Line"), Column::Text("Z3"), Column::Text("cvc5")];
    let pairs = by_solver(reports).filter(|pairs| !pairs.is_empty())?;
    let cell = |check: &Check| {
        let remark = check.reason.as_deref().map_or(check.sentence().into(), format::sentence);
        view! { <div class="row">{badge(check)} <span class="muted">{remark}</span></div> }
            .into_any()
    };
    let rows = table("Answers by solver", COLUMNS, pairs.len(), move |index| {
        let [z3, cvc5] = &pairs[index];
        vec![z3.line.to_string().into_any(), cell(z3), cell(cvc5)]
    });
    Some(
        view! { <section class="stack tight"><h2>"Check by check"</h2> {rows}</section> }
            .into_any(),
    )
}
