//! Conditions in C and Python: the choice of language, and answers in that language.

use std::sync::Arc;

use entail_api::{Binding, Code, Language, Request, Source};
use leptos::prelude::*;

use crate::format;
use crate::state::Workbench;
use crate::widgets::{Bar, Column, Pane, table};
use crate::workbench::controls::choice;

const LANGUAGES: &[(Option<Language>, &str)] = &[
    (None, "infix or SMT-LIB"),
    (Some(Language::C), "C condition"),
    (Some(Language::Python), "Python condition"),
];

pub fn language_choice(bench: Workbench) -> AnyView {
    let chosen = Memo::new(move |_| bench.request.read().condition_language());
    choice("Language", LANGUAGES, chosen, move |language| choose(bench, language))
}

pub fn choose(bench: Workbench, language: Option<Language>) {
    bench.edit(|request| {
        request.language = language;
        if language.is_some() && request.strategy_name() == entail_api::LANGUAGE_MODEL {
            request.task.set_strategy(None);
        }
    });
}

/// The page has no reader for conditions, so their names are those that the last run found.
pub fn symbols(bench: Workbench) -> Vec<String> {
    let run = bench.watch.ended().filter(|run| run.request.condition_language().is_some());
    let report = run.as_ref().and_then(|run| run.result.as_ref()?.report());
    let texts = report.into_iter().flat_map(|it| &it.read).filter(|it| it.source == Source::Input);
    texts.flat_map(|it| &it.symbols).map(|it| it.name.clone()).collect()
}

pub fn pane(title: &'static str, text: &str, language: Language) -> AnyView {
    view! { <Pane title text=text.to_string() language=Some(language) /> }.into_any()
}

pub fn before_and_after(request: &Request, code: &Code) -> AnyView {
    let most = code.chars.before.max(code.chars.after) as f64;
    let side = |title, text: &str, chars: usize, strong| {
        let caption = format!("{} characters", format::grouped(chars));
        let gauge = view! { <Bar value=chars as f64 most strong /> }.into_any();
        view! { <Pane title text=text.to_string() caption gauge=Some(gauge) language=Some(code.language) /> }
    };
    view! {
        <div class="stack tight">
            <div class="pair">
                {side("Before", request.input.trim(), code.chars.before, false)}
                {side("After", &code.text, code.chars.after, true)}
            </div>
            <p class="muted">
                "You can paste it in place of your condition: it is defined wherever yours is."
            </p>
        </div>
    }
    .into_any()
}

pub fn values(bindings: &[Binding]) -> AnyView {
    const COLUMNS: &[Column] = &[Column::Text("Expression"), Column::Text("Value")];
    let bindings: Arc<[Binding]> = bindings.into();
    let rows = table("Countermodel", COLUMNS, bindings.len(), move |index| {
        let Binding { name, value } = bindings[index].clone();
        [name, value].map(|text| view! { <code>{text}</code> }.into_any()).into()
    });
    view! { <div class="values">{rows}</div> }.into_any()
}
