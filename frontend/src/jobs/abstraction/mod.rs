//! `abstract`: the bounds drawn on one scale, and the region that they leave two variables.

mod ranges;
mod region;

use std::sync::Arc;

use entail_api::{AbstractAnswer, AbstractRequest, Domain, Request, Source};
use leptos::prelude::*;

use super::{Field, JobPage, Reading, reading};
use crate::state::Workbench;
use crate::widgets::Certificate;
use crate::workbench::controls::{choice, explained, flag, symbol_picker};

pub const PAGE: JobPage = JobPage {
    title: "Bounds",
    action: "Find bounds",
    welcome: "Entail finds the least and the greatest value of each variable, and on request of \
              each difference and sum of two. Every bound is proved, and comes with values that \
              reach it or is marked as having none.",
    fields: &[Field::new(Source::Input, "Formula", "0 <= x && x < y && y <= 10")],
    rewrites_formula: false,
    read: |request| {
        reading::formulas_naming(request, |symbol| {
            symbol.parameters.is_empty()
                && (symbol.sort.is_numeric() || symbol.sort.width().is_some())
        })
    },
    controls: Some(controls),
    many_files: None,
};

const DOMAINS: &[(Domain, &str)] = &[
    (Domain::Interval, "interval: x"),
    (Domain::Zone, "zone: x, x - y"),
    (Domain::Octagon, "octagon: x, x - y, x + y"),
];
const SCOPES: &[(bool, &str)] = &[(false, "all"), (true, "those I pick")];

fn controls(bench: Workbench, reading: Memo<Reading>) -> AnyView {
    let domain =
        Memo::new(move |_| bench.option(|it: &AbstractRequest| it.domain.unwrap_or_default()));
    let picks = Memo::new(move |_| bench.option(|it: &AbstractRequest| it.variables.is_some()));
    let set_domain =
        move |domain| bench.set_option(|it: &mut AbstractRequest| it.domain = Some(domain));
    let set_picks = move |on: bool| {
        bench.set_option(|it: &mut AbstractRequest| it.variables = on.then(Vec::new))
    };
    let signed =
        flag("Signed bit-vectors", |it: &AbstractRequest| it.signed, |it, on| it.signed = on);
    let picker = move || {
        let label = "Variables to bound";
        symbol_picker(
            label,
            reading,
            |o: &AbstractRequest| o.variables.clone().unwrap_or_default(),
            |o, names| o.variables = Some(names),
        )
    };
    view! {
        {explained(choice("Domain", DOMAINS, domain, set_domain), "The terms that get bounds.")}
        {explained(signed, "Reads them in two's complement.")}
        {choice("Variables", SCOPES, picks, set_picks)}
        {move || picks.get().then(picker)}
    }
    .into_any()
}

pub fn view(_: &Request, answer: &AbstractAnswer) -> AnyView {
    let answer = Arc::new(answer.clone());
    let proof = answer.certificate.clone().map(|script| view! { <Certificate script /> });
    let figures =
        (!answer.bounds.is_empty()).then(|| (region::view(answer.clone()), ranges::view(answer)));
    (figures, proof).into_any()
}

/// The values, with a margin; around zero if there are none.
fn padded(values: impl IntoIterator<Item = f64>, margin: f64) -> (f64, f64) {
    let (least, most) = crate::widgets::extent(values).unwrap_or_default();
    let pad = if least < most { margin * (most - least) } else { (least.abs() * margin).max(1.0) };
    (least - pad, most + pad)
}
