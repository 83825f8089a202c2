//! Calls into the wasm module of `frontend/languages`, which is fetched when it is first needed.

use entail_api::DataModel;
use entail_api::languages::{Findings, Outline, Refusal, Simulated, Stimulus};
use entail_logic::pasted::unwrapped;
use leptos::prelude::*;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use crate::state::Task;

#[wasm_bindgen(js_namespace = entail)]
extern "C" {
    type Module;

    #[wasm_bindgen(catch, js_name = loadLanguages)]
    async fn load_languages() -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = loadedLanguages)]
    fn loaded_languages() -> Option<Module>;

    #[wasm_bindgen(method, js_name = checkC)]
    fn check_c(this: &Module, program: &str, is_ilp32: bool) -> String;
    #[wasm_bindgen(method, js_name = checkHorn)]
    fn check_horn(this: &Module, script: &str) -> String;
    #[wasm_bindgen(method, js_name = checkLustre)]
    fn check_lustre(this: &Module, program: &str) -> String;
    #[wasm_bindgen(method, js_name = checkSequences)]
    fn check_sequences(this: &Module, text: &str, is_viper: bool) -> String;
    #[wasm_bindgen(method, js_name = outlineLustre)]
    fn outline_lustre(this: &Module, program: &str) -> String;
    #[wasm_bindgen(method, js_name = outlineNode)]
    fn outline_node(this: &Module, program: &str, node: &str, is_contract: bool) -> String;
    #[wasm_bindgen(method, js_name = simulateLustre)]
    fn simulate_lustre(this: &Module, program: &str, node: &str, stimulus_json: &str) -> String;
}

const MISSING: &str = "The part of the page that reads programs could not be fetched.";

/// Says whether the module is there. After a failure, the next call tries again.
pub async fn load() -> bool {
    load_languages().await.is_ok()
}

/// A view that is built once the module is there.
pub fn when_loaded(view: impl Fn() -> AnyView + Send + 'static) -> AnyView {
    let (is_loaded, task) = (RwSignal::new(loaded_languages().map(|_| true)), Task::new());
    let fetch = move || task.start(async move { is_loaded.set(Some(load().await)) });
    if is_loaded.get_untracked().is_none() {
        fetch();
    }
    let content = move || match is_loaded.get() {
        Some(true) => untrack(&view),
        Some(false) => view! {
            <p class="banner" role="alert">
                {MISSING} " " <button class="link" on:click=move |_| fetch()>"Try again"</button>
            </p>
        }
        .into_any(),
        None => view! { <p class="muted">"Loading…"</p> }.into_any(),
    };
    content.into_any()
}

pub fn check_c(program: &str, data_model: DataModel) -> Findings {
    findings(|module| module.check_c(program, data_model == DataModel::Ilp32))
}

pub fn check_horn(script: &str) -> Findings {
    findings(|module| module.check_horn(script))
}

pub fn check_lustre(program: &str) -> Findings {
    findings(|module| module.check_lustre(program))
}

pub fn check_sequences(text: &str, is_viper: bool) -> Findings {
    findings(|module| module.check_sequences(text, is_viper))
}

pub fn outline_lustre(program: &str) -> Result<Vec<Outline>, Refusal> {
    ask(|module| module.outline_lustre(&unwrapped(program)))?
}

pub fn outline_node(program: &str, node: &str, is_contract: bool) -> Result<Outline, Refusal> {
    ask(|module| module.outline_node(&unwrapped(program), node, is_contract))?
}

pub fn simulate_lustre(
    program: &str,
    node: &str,
    stimulus: &Stimulus,
) -> Result<Simulated, Refusal> {
    let stimulus = serde_json::to_string(stimulus).unwrap_or_default();
    ask(|module| module.simulate_lustre(&unwrapped(program), node, &stimulus))?
}

fn findings(call: impl FnOnce(&Module) -> String) -> Findings {
    ask(call).unwrap_or_else(|why| Findings { error: None, warnings: vec![why.message] })
}

fn ask<T: DeserializeOwned>(call: impl FnOnce(&Module) -> String) -> Result<T, Refusal> {
    let module = loaded_languages().ok_or_else(|| Refusal::new(MISSING.into()))?;
    // A tab that has outlived an upgrade of the server fetches the newer module.
    serde_json::from_str(&call(&module))
        .map_err(|_| Refusal::new("This page is out of date. Reload it.".into()))
}
