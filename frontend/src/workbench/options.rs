//! The options of a request: the job's own, then its strategy and its time limit.

use entail_api::{Job, Language, Options, Request, Strategy, Trim, limits};
use leptos::prelude::*;

use super::controls::{choice, flag, number};
use crate::format;
use crate::jobs::{self, Reading};
use crate::state::{Workbench, variants};

const TRIMS: &[(Trim, &str)] = &[(Trim::Exact, "exact"), (Trim::Off, "off")];

#[component]
pub fn OptionsRows(job: Job, reading: Memo<Reading>, strategies: Memo<bool>) -> impl IntoView {
    let bench = expect_context::<Workbench>();
    let own = jobs::page(job).controls.map(|controls| controls(bench, reading));
    let time_limit = number(
        ("Time limit", "s"),
        limits::DEFAULT_TIMEOUT_S.to_string(),
        |options| options.timeout,
        |options, seconds| options.timeout = seconds,
    );
    let is_recordable = Memo::new(move |_| bench.request.read().why_unrecordable().is_none());
    let record = move || {
        let record = || flag("Record the steps", |it| it.record, |it, on| it.record = on);
        is_recordable.get().then(|| {
            view! {
                <div class="record-option">{record()}</div>
            }
        })
    };
    view! {
        {own.map(|controls| view! { <div class="options row">{controls}</div> })}
        <div class="options row">
            {move || strategies.get().then(|| strategy(bench, job))} {time_limit} {record}
        </div>
    }
    .into_any()
}

/// Whether a request with these texts could be run under another strategy than the default.
pub fn offers_strategies(request: &Request) -> bool {
    request.job.strategies().get(1).is_some_and(|other| {
        let mut variant = Request { options: Options::default(), ..request.clone() };
        variant.set_strategy(Some(other.name.into()));
        variant.validate().is_ok()
    })
}

fn strategy(bench: Workbench, job: Job) -> Option<AnyView> {
    let default = job.strategies().first()?.name;
    let chosen = Memo::new(move |_| bench.request.read().options.strategy_name().to_string());
    let choose = move |event| {
        let name = Some(event_target_value(&event)).filter(|name| name != default);
        bench.edit(|request| variants::choose_strategy(request, name.as_deref()));
    };
    let option = move |strategy: &'static Strategy| {
        let Strategy { name, summary } = *strategy;
        let is_chosen = move || chosen.get() == name;
        let is_offered =
            Memo::new(move |_| is_chosen() || variants::suits(strategy, &bench.request.read()));
        let option =
            move || view! { <option title=summary prop:selected=is_chosen>{name}</option> };
        move || is_offered.get().then(option)
    };
    let summary = move || Some(job.strategies().iter().find(|s| chosen.get() == s.name)?.summary);
    let has_depth = Memo::new(move |_| {
        let request = bench.request.read();
        let unrolls =
            chosen.get() == variants::BMC && jobs::language(&request) != Some(Language::Smtlib);
        job == Job::Verify && (unrolls || request.options.depth.is_some())
    });
    let control = view! {
        <label class="labelled">
            {format::capitalised(job.strategy_nouns().0)}
            <select aria-describedby="strategy-summary" on:change=choose>
                {job.strategies().iter().map(option).collect_view()}
            </select>
        </label>
        {move || (chosen.get() == variants::DSS).then(|| trimming(bench))}
        {move || has_depth.get().then(depth)}
        <p id="strategy-summary" class="muted">{summary}</p>
    };
    Some(control.into_any())
}

fn depth() -> AnyView {
    let field = number(
        ("Depth", ""),
        "any".into(),
        |options| options.depth.map(|depth| depth as f64),
        |options, depth| options.depth = depth.map(|depth| depth as usize),
    );
    let meaning = "Where the search stops: rounds of each loop in C, and steps in Lustre";
    view! { <div title=meaning>{field}</div> }.into_any()
}

fn trimming(bench: Workbench) -> AnyView {
    let chosen = Memo::new(move |_| bench.request.read().options.trim.unwrap_or_default());
    let choose = move |trim| {
        let trim = Some(trim).filter(|&trim| trim != Trim::default());
        bench.edit(|request| request.options.trim = trim);
    };
    choice("Trim", TRIMS, chosen, choose)
}
