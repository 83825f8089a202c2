//! A run's figures, options and provenance.

use entail_api::{Outcome, Report, Run};
use entail_present::prelude::*;
use leptos::prelude::*;

use crate::format;
use crate::widgets::Disclosure;

pub fn view(run: &Run) -> AnyView {
    let figures = run.result.as_ref().and_then(Outcome::report).map(Report::figures);
    let figures = figures.iter().flatten().map(|f| (f.label.to_string(), format::figure(f)));
    let provenance = [
        ("Started".to_string(), format::moment(run.created_ms)),
        ("Entail".to_string(), run.versions.entail.clone()),
        ("Z3".to_string(), run.versions.z3.clone()),
    ];
    let shared = run.shared.then(|| ("Computed".into(), "for an identical run".into()));
    let facts: Vec<_> =
        figures.chain(shared).chain(format::options(&run.request)).chain(provenance).collect();
    let fact =
        |(label, value): (String, String)| view! { <div><dt>{label}</dt><dd>{value}</dd></div> };
    view! {
        <Disclosure title="Statistics">
            <dl class="facts">{facts.iter().cloned().map(fact).collect_view()}</dl>
        </Disclosure>
    }
    .into_any()
}
