//! Entail's page: a leptos app that runs in the browser. `docs/page.md` has a map of it.

mod app;
mod bridge;
mod client;
mod compare;
mod conditions;
mod dialogs;
mod embed;
mod exercise;
mod files;
mod format;
mod formulas;
mod gallery;
mod jobs;
mod languages;
mod lessons;
mod masthead;
mod outdated;
mod presenting;
mod records;
mod result;
mod state;
mod widgets;
mod workbench;

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(start)]
pub fn start() {
    leptos::mount::mount_to_body(app::App);
}
