//! The page's second wasm module: the readers of programs, fetched only when one is needed.
//!
//! Each function answers with the JSON of a type in `entail_api::languages`.
//! `frontend/src/languages.rs` is the other side.

mod lustre;

use entail_api::languages::{Findings, Refusal};
use entail_api::{Failure, Source};
use entail_c::{DataModel, Options};
use entail_logic::{Diagnostic, Fault, Pool};
use serde::Serialize;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(js_name = checkC)]
pub fn check_c(program: &str, is_ilp32: bool) -> String {
    let data_model = if is_ilp32 { DataModel::Ilp32 } else { DataModel::Lp64 };
    let fault = entail_c::first_error(program, &Options { data_model, ..Options::default() });
    json(&Findings { error: fault.map(|it| failure(it.locate(program))), warnings: Vec::new() })
}

#[wasm_bindgen(js_name = checkHorn)]
pub fn check_horn(script: &str) -> String {
    let read = entail_systems::read_horn(&mut Pool::new(), script);
    findings(script, read.map(|source| source.warnings))
}

#[wasm_bindgen(js_name = checkLustre)]
pub fn check_lustre(program: &str) -> String {
    let report = entail_lustre::check(program);
    let warnings = report.warnings.iter().map(placed).collect();
    json(&Findings { error: report.error.map(failure), warnings })
}

#[wasm_bindgen(js_name = checkSequences)]
pub fn check_sequences(text: &str, is_viper: bool) -> String {
    let read = if is_viper { entail_viper::read_claims } else { entail_viper::read_script };
    findings(text, read(text).map(|script| script.warnings).map_err(|fault| fault.locate(text)))
}

#[wasm_bindgen(js_name = outlineLustre)]
pub fn outline_lustre(program: &str) -> String {
    json(&lustre::outlines(program))
}

#[wasm_bindgen(js_name = outlineNode)]
pub fn outline_node(program: &str, node: &str, is_contract: bool) -> String {
    json(&lustre::outline_of(program, node, is_contract))
}

#[wasm_bindgen(js_name = simulateLustre)]
pub fn simulate_lustre(program: &str, node: &str, stimulus_json: &str) -> String {
    let stimulus = serde_json::from_str(stimulus_json).map_err(|why| Refusal::new(why.to_string()));
    json(&stimulus.and_then(|stimulus| lustre::simulate(program, node, &stimulus)))
}

fn findings(text: &str, read: Result<Vec<Fault>, Diagnostic>) -> String {
    let warnings = read.iter().flatten().map(|it| placed(&it.clone().locate(text))).collect();
    json(&Findings { error: read.err().map(failure), warnings })
}

fn json(answer: &impl Serialize) -> String {
    serde_json::to_string(answer).expect("the answers' maps have texts as keys")
}

fn failure(diagnostic: Diagnostic) -> Failure {
    Failure::at(Source::Input, diagnostic)
}

fn placed(diagnostic: &Diagnostic) -> String {
    format!("Line {}: {}.", diagnostic.line, diagnostic.message)
}
