//! `mpa`: a verdict for each predicate, and the solver calls that led to them.

mod many_files;
mod strategies;
mod timeline;
mod verdicts;

use std::sync::Arc;

use entail_api::{Answer, MpaAnswer, MpaRequest, Report, Request, Source};
use entail_logic::{Pool, read_query};
use leptos::prelude::*;
pub use strategies::{comparison, disagreement};

use super::{Field, JobPage, ManyFiles, Reading};
use crate::widgets::Certificate;
use crate::workbench::controls::flag;

pub const PAGE: JobPage = JobPage {
    title: "Predicates",
    action: "Check each",
    welcome: "For each predicate, Entail finds values that make it true together with the \
              context, or proves that there are none. A timeline shows every solver call. You can \
              also give one script of `push`, `check-sat` and `pop` blocks, and no predicates.",
    fields: &[
        Field::new(Source::Input, "Context", "x >= 1 && x <= 5"),
        Field::new(
            Source::Predicates,
            "Predicates",
            "One per line. Leave this empty if the context is a script of checks.",
        ),
    ],
    rewrites_formula: false,
    read,
    controls: Some(|_, _| {
        let label = "Classify as implied, refuted or independent";
        flag(label, |options: &MpaRequest| options.classify, |options, on| options.classify = on)
    }),
    many_files: Some(ManyFiles { variants: many_files::variants, view: many_files::view }),
};

fn read(request: &Request) -> Reading {
    if request.input.trim().is_empty() {
        return Reading::default();
    }
    let mut pool = Pool::new();
    match read_query(&mut pool, &request.input, request.text(Source::Predicates), None) {
        Ok(query) => Reading::assuming(&pool, &query.assumed)
            .warning_of([Source::Input, Source::Predicates].into_iter().zip(&query.warnings)),
        Err((index, error)) => Reading::failed([Source::Input, Source::Predicates][index], error),
    }
}

pub fn view(_: &Request, answer: &MpaAnswer) -> AnyView {
    let answer = Arc::new(answer.clone());
    let proof = answer.certificate.clone().map(|script| view! { <Certificate script /> });
    (verdicts::settled(answer.clone()), timeline::view(answer), proof).into_any()
}

/// The table fills in place, so that the reader keeps their page of it.
pub fn partial_view(report: RwSignal<Option<Arc<Report>>>) -> AnyView {
    let predicates = Memo::new(move |_| match report.get().as_deref() {
        Some(Report { answer: Answer::Mpa(answer), .. }) => answer.predicates.clone(),
        _ => Vec::new(),
    });
    let count = Memo::new(move |_| predicates.read().len());
    (move || (count.get() > 0).then(|| verdicts::arriving(count.get(), predicates))).into_any()
}

/// `p3`, or `¬p3` for an index that stands for a negation.
fn name(answer: &MpaAnswer, index: usize) -> String {
    match index.checked_sub(answer.predicates.len()) {
        Some(negated) => format!("¬p{}", negated + 1),
        None => format!("p{}", index + 1),
    }
}

/// The first few, and how many more.
fn names(answer: &MpaAnswer, indices: &[usize]) -> String {
    const LISTED: usize = 12;
    let listed: Vec<String> = indices.iter().take(LISTED).map(|&i| name(answer, i)).collect();
    match indices.len().saturating_sub(LISTED) {
        0 => listed.join(", "),
        more => format!("{} and {} more", listed.join(", "), crate::format::grouped(more)),
    }
}
