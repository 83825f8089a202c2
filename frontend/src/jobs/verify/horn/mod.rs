//! Horn clauses: definitions or a derivation, then the graph of the clauses.

mod clause_graph;
mod derivation;

use std::collections::BTreeSet;

use entail_api::{HornDetails, HornPredicate, PdrStatistics, VerifyAnswer};
use entail_logic::smtlib::{Syntax, lay_out};
use entail_present::prelude::*;
use leptos::prelude::*;

use crate::format;
use crate::formulas::Notation;
use crate::state::{Remark, Workbench};
use crate::widgets::{Certificate, Disclosure, NotationSwitch, Pane};

/// The graph of a larger system starts folded.
const SHOWN_PREDICATES: usize = 8;
const MODEL_COLUMNS: usize = 64;

pub fn view(answer: &VerifyAnswer, horn: &HornDetails) -> AnyView {
    let steps = answer.trace.iter().flatten();
    let used: BTreeSet<usize> =
        steps.filter_map(|it| Some(it.inference.as_ref()?.clause)).collect();
    mark_in_editor(horn, &used);
    let is_small = horn.predicates.len() <= SHOWN_PREDICATES;
    let system = horn.clone();
    let graph = move || clause_graph::view(&system, &used);
    let engine = answer.properties.first().and_then(|property| property.engine.clone());
    view! {
        <div class="stack">
            {answer.model.as_ref().map(|model| definitions(horn, model))}
            {answer.trace.as_ref().map(|steps| derivation::view(horn, steps))}
            <Disclosure title="Clause graph" open=is_small>{graph()}</Disclosure>
            {answer.certificate.clone().map(|script| view! { <Certificate script /> })}
            {search(engine, horn.statistics)}
        </div>
    }
    .into_any()
}

fn definitions(horn: &HornDetails, model: &str) -> AnyView {
    let notation = RwSignal::new(Notation::Infix);
    let infix: Vec<String> = horn.predicates.iter().filter_map(HornPredicate::equation).collect();
    let (file, model) = (Some(("model.smt2", model.to_string())), model.to_string());
    let text = Signal::derive(move || match notation.get() {
        Notation::Infix => infix.join("\n"),
        Notation::Smtlib => {
            Syntax::parse(&model).map_or(model.clone(), |syntax| lay_out(&syntax, MODEL_COLUMNS))
        }
    });
    view! {
        <div class="stack tight">
            <Pane title="Definitions" text file />
            <div class="row"><NotationSwitch notation /></div>
        </div>
    }
    .into_any()
}

fn search(engine: Option<String>, statistics: Option<PdrStatistics>) -> AnyView {
    let counts = statistics.into_iter().flat_map(|it| {
        [
            ("Obligations made", it.obligations_made),
            ("Obligations shared", it.obligations_shared),
            ("Obligations cancelled", it.obligations_cancelled),
            ("Lemmas learned", it.lemmas_learned),
            ("Lemmas dropped", it.lemmas_dropped),
        ]
    });
    let counts = counts.map(|(label, count)| (label, format::grouped(count as usize)));
    let facts: Vec<_> = engine.map(|name| ("Decided by", name)).into_iter().chain(counts).collect();
    if facts.is_empty() {
        return ().into_any();
    }
    let fact = |(label, value): (&'static str, String)| view! { <div><dt>{label}</dt><dd>{value}</dd></div> };
    view! {
        <Disclosure title="Search">
            <dl class="facts">{facts.iter().cloned().map(fact).collect_view()}</dl>
        </Disclosure>
    }
    .into_any()
}

fn mark_in_editor(horn: &HornDetails, used: &BTreeSet<usize>) {
    // An embed has no editor.
    let Some(Workbench { remarks, .. }) = use_context() else { return };
    let remark = |&clause: &usize| {
        let clause = horn.clauses.get(clause)?;
        let (kind, title) = match clause.head {
            Some(_) => ("core", "The derivation uses this clause"),
            None => ("unsafe", "The derivation reaches this query"),
        };
        Some(Remark { place: clause.place, kind, title: title.into() })
    };
    let all: Vec<Remark> = used.iter().filter_map(remark).collect();
    Effect::new(move || remarks.set(all.clone()));
    on_cleanup(move || _ = remarks.try_set(Vec::new()));
}
