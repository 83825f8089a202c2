//! The two switches of `explain`, and for Lustre the case that is asked.

use entail_api::{ExplainRequest, InductionCase, Language, limits};
use leptos::prelude::*;

use crate::jobs::Reading;
use crate::languages;
use crate::state::Workbench;
use crate::workbench::controls::{choice, explained, flag, number};

const CASES: &[(InductionCase, &str)] =
    &[(InductionCase::Base, "base case"), (InductionCase::Induction, "induction step")];

pub fn view(bench: Workbench, reading: Memo<Reading>) -> AnyView {
    let gauss = flag(
        "Gaussian elimination",
        |o: &ExplainRequest| !o.no_gauss,
        |options, on| options.no_gauss = !on,
    );
    let guards = flag(
        "Guarded constraints",
        |o: &ExplainRequest| !o.no_guards,
        |options, on| options.no_guards = !on,
    );
    let is_lustre = Memo::new(move |_| bench.request.read().input_language() == Language::Lustre);
    (
        explained(gauss, "Tries substitution first."),
        explained(guards, "A false variable picks no constraint."),
        move || is_lustre.get().then(|| question(bench, reading)),
    )
        .into_any()
}

/// Under the names that the server knows them by.
pub fn properties(program: &str) -> Vec<String> {
    let mut mains = languages::outline_lustre(program).unwrap_or_default();
    mains.retain(|main| !main.properties.is_empty());
    let mut names = Vec::new();
    for main in &mains {
        let prefix = if mains.len() > 1 { format!("{}: ", main.name) } else { String::new() };
        names.extend(main.properties.iter().map(|name| format!("{prefix}{name}")));
    }
    names
}

fn question(bench: Workbench, reading: Memo<Reading>) -> AnyView {
    let case = Memo::new(move |_| bench.option(|it: &ExplainRequest| it.case.unwrap_or_default()));
    let choose = move |case| {
        let case = Some(case).filter(|&case| case != InductionCase::default());
        bench.set_option(|it: &mut ExplainRequest| it.case = case);
    };
    let depth = number(
        ("Depth", ""),
        "1".into(),
        |options: &ExplainRequest| options.depth.map(|depth| depth as f64),
        |options, k| options.depth = k.map(|k| k as usize).filter(|&k| k > 0),
    );
    view! {
        <div class="row question" title=format!("The depth is at most {}.", limits::EXPLAINED_DEPTH)>
            {choice("Case", CASES, case, choose)} {depth} {property(bench, reading)}
        </div>
    }
    .into_any()
}

fn property(bench: Workbench, reading: Memo<Reading>) -> AnyView {
    let chosen = Memo::new(move |_| bench.option(|it: &ExplainRequest| it.property.clone()));
    // A name that has left the program stays on offer, so that it can be given up.
    let options = move || {
        let (mut names, chosen) = (reading.read().symbols.clone(), chosen.get());
        names.extend(chosen.clone().filter(|name| !names.contains(name)));
        let chosen = chosen.or_else(|| names.first().cloned());
        let option = |name: String| {
            let is_chosen = chosen.as_ref() == Some(&name);
            view! { <option value=name.clone() prop:selected=is_chosen>{name.clone()}</option> }
        };
        names.into_iter().map(option).collect_view()
    };
    let choose = move |event| {
        let name = Some(event_target_value(&event));
        let name = name.filter(|name| reading.read_untracked().symbols.first() != Some(name));
        bench.set_option(|it: &mut ExplainRequest| it.property = name);
    };
    view! { <label class="labelled">"Property" <select on:change=choose>{options}</select></label> }
        .into_any()
}
