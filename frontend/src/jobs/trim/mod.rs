//! `trim`: the report, each message with its evidence, and the trimmed file.

mod controls;
mod messages;

use entail_api::{Request, Source, TrimAnswer, TrimStatistics};
use entail_present::prelude::*;
use entail_present::trim::BarChart;
use leptos::prelude::*;

use super::{Field, JobPage, Reading};
use crate::widgets::{Code, CopyButton, Disclosure, DownloadButton, count_chart};

pub const PAGE: JobPage = JobPage {
    title: "Trim",
    action: "Trim messages",
    welcome: "The workers of a distributed verifier send one another summaries of code. Entail \
              shortens the formula in each message, proves that it says the same about the live \
              variables, and changes nothing else.",
    fields: &[Field::new(Source::Input, "Messages", "Paste JSON or JSON Lines, or drop a file")],
    rewrites_formula: false,
    // A bad message stops nothing, so it is no error of the whole text.
    read: |_| Reading::default(),
    controls: Some(controls::view),
    many_files: None,
};

pub fn view(request: &Request, answer: &TrimAnswer) -> AnyView {
    vec![report(&answer.statistics), file(answer), messages::view(request, &answer.messages)]
        .into_any()
}

fn report(statistics: &TrimStatistics) -> AnyView {
    let fact = |(label, value): (&'static str, String)| {
        view! { <div><dt>{label}</dt><dd>{value}</dd></div> }
    };
    let chart = |BarChart { title, bars }| {
        view! { <div class="stack tight"><h2>{title}</h2>{count_chart(title, bars)}</div> }
    };
    view! {
        <section class="card stack trim-report" aria-label="Report">
            <dl class="facts">{statistics.facts().into_iter().map(fact).collect_view()}</dl>
            <div class="trim-charts">{statistics.charts().into_iter().map(chart).collect_view()}</div>
        </section>
    }
    .into_any()
}

fn file(answer: &TrimAnswer) -> AnyView {
    let is_array = answer.output.trim_start_matches('\u{feff}').trim_start().starts_with('[');
    let name =
        if is_array || answer.messages.len() == 1 { "trimmed.json" } else { "trimmed.jsonl" };
    let text = Signal::stored(answer.output.clone());
    view! {
        <div class="certificate" role="group" aria-label="Trimmed messages">
            <Disclosure title="Trimmed messages">
                <div class="row">
                    <p class="muted">"Only the formulas differ from the input."</p>
                    <span class="buttons end"><CopyButton text /></span>
                </div>
                <Code label="Trimmed messages" text />
            </Disclosure>
            <DownloadButton name label="Download messages" text />
        </div>
    }
    .into_any()
}
