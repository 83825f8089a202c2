//! The options of the strategy `llm`, or how to enable it.

use entail_api::{DEFAULT_RETRIES, LANGUAGE_MODEL, Prompt, Request, limits};
use leptos::prelude::*;

use crate::client;
use crate::state::{Task, Workbench};
use crate::widgets::prose;
use crate::workbench::controls::choice;

const PROMPTS: &[(Prompt, &str)] = &[(Prompt::Detailed, "detailed"), (Prompt::Short, "short")];
const RETRIES: &[(u8, &str); limits::RETRIES as usize + 1] =
    &[(0, "0"), (1, "1"), (2, "2"), (3, "3"), (4, "4"), (5, "5")];
const NO_MODEL: &str = "This server has no language model; the other strategies need none. To set \
    one, start it with `ENTAIL_LLM_PROVIDER` (`gemini` or `openai`), `ENTAIL_LLM_MODEL`, and \
    `ENTAIL_LLM_ENDPOINT` or `ENTAIL_LLM_KEY`.";

/// Empty under any other strategy.
pub fn controls(bench: Workbench) -> AnyView {
    let asks = Memo::new(move |_| bench.request.read().strategy_name() == LANGUAGE_MODEL);
    (move || asks.get().then(|| options(bench))).into_any()
}

fn options(bench: Workbench) -> AnyView {
    let known = RwSignal::new(None);
    Task::new().start(async move { _ = known.try_set(client::language_model().await) });
    let given =
        move || of_model(&mut bench.request.get()).map(|(prompt, retries)| (*prompt, *retries));
    let prompt = Memo::new(move |_| given().and_then(|it| it.0).unwrap_or_default());
    let retries = Memo::new(move |_| given().and_then(|it| it.1).unwrap_or(DEFAULT_RETRIES));
    let set_prompt =
        move |prompt| bench.edit(|request| _ = of_model(request).map(|it| it.0.replace(prompt)));
    let set_retries =
        move |count| bench.edit(|request| _ = of_model(request).map(|it| it.1.replace(count)));
    let note = move || {
        let text = match known.get()?.model {
            Some(name) => format!("The formula is sent to the model `{name}`."),
            None => NO_MODEL.into(),
        };
        Some(view! { <p class="muted" role="note">{prose(&text)}</p> })
    };
    view! {
        <div class="model-options row">
            {choice("Prompt", PROMPTS, prompt, set_prompt)}
            {choice("Retries", RETRIES, retries, set_retries)}
            {note}
        </div>
    }
    .into_any()
}

/// The prompt and the retries.
fn of_model(request: &mut Request) -> Option<(&mut Option<Prompt>, &mut Option<u8>)> {
    match &mut request.task {
        entail_api::Task::Simplify(it) => Some((&mut it.prompt, &mut it.retries)),
        entail_api::Task::Trim(it) => Some((&mut it.prompt, &mut it.retries)),
        _ => None,
    }
}
