//! The options of a request: the job's own, then its strategy and its time limit.

use entail_api::{Job, Language, Request, Source, Strategy, Trim, VerifyRequest, limits};
use leptos::prelude::*;

use super::controls::{Setting, checkbox, choice, number, number_field};
use crate::format;
use crate::jobs::{self, Reading};
use crate::state::{Workbench, variants};

const TRIMS: &[(Trim, &str)] = &[(Trim::Exact, "exact"), (Trim::Off, "off")];

#[component]
pub fn OptionsRows(job: Job, reading: Memo<Reading>, strategies: Memo<bool>) -> impl IntoView {
    let bench = expect_context::<Workbench>();
    let own = jobs::page(job).controls.map(|controls| controls(bench, reading));
    let language = job.reads_conditions().then(|| crate::conditions::language_choice(bench));
    let seconds = Setting::new(
        Box::new(move || bench.request.read().timeout),
        Box::new(move |seconds| bench.edit(|request| request.timeout = seconds)),
    );
    let time_limit =
        number_field(("Time limit", "s"), limits::DEFAULT_TIMEOUT_S.to_string(), seconds);
    let is_recordable = Memo::new(move |_| {
        let request = bench.request.read();
        request.why_unrecordable().is_none()
            && (request.condition_language().is_none() || request.records())
    });
    let record = move || {
        let record = || {
            let set = move |is_on| bench.edit(|request| request.set_recording(is_on));
            checkbox(
                "Record the steps",
                Setting::new(Box::new(move || bench.request.read().records()), Box::new(set)),
            )
        };
        is_recordable.get().then(|| {
            view! {
                <div class="record-option">{record()}</div>
            }
        })
    };
    view! {
        {own.map(|controls| view! { <div class="options row">{language} {controls}</div> })}
        <div class="options row">
            {move || strategies.get().then(|| strategy(bench, job))} {time_limit} {record}
        </div>
    }
    .into_any()
}

/// Whether a request with these texts could be run under another strategy than the default.
pub fn offers_strategies(request: &Request) -> bool {
    let has_goal = request.job() == Job::Simplify && request.text(Source::Other).is_some();
    let is_game = request.get().is_some_and(|it: &VerifyRequest| it.realizability);
    request.job().strategies().len() > 1 && !has_goal && !is_game
}

fn strategy(bench: Workbench, job: Job) -> Option<AnyView> {
    let default = job.strategies().first()?.name;
    let chosen = Memo::new(move |_| bench.request.read().strategy_name().to_string());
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
        job == Job::Verify
            && (unrolls || request.get().is_some_and(|it: &VerifyRequest| it.depth.is_some()))
    });
    let control = view! {
        <label class="labelled">
            {format::capitalised(job.about().strategy_nouns.0)}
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
        |options: &VerifyRequest| options.depth.map(|depth| depth as f64),
        |options, depth| options.depth = depth.map(|depth| depth as usize),
    );
    let meaning = "Where the search stops: rounds of each loop in C, and steps in Lustre";
    view! { <div title=meaning>{field}</div> }.into_any()
}

fn trimming(bench: Workbench) -> AnyView {
    let chosen = Memo::new(move |_| bench.option(|it: &VerifyRequest| it.trim.unwrap_or_default()));
    let choose = move |trim| {
        let trim = Some(trim).filter(|&trim| trim != Trim::default());
        bench.set_option(|it: &mut VerifyRequest| it.trim = trim);
    };
    choice("Trim", TRIMS, chosen, choose)
}
