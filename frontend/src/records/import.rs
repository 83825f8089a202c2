//! Sends a run file to the server, and opens the run that it becomes.

use entail_api::limits;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::File;

use crate::state::{History, Notice, Route, Router};
use crate::workbench::picker;
use crate::{bridge, client, files};

/// Enough for the first field.
const HEAD_BYTES: i32 = 200;

/// By its text, since browsers rename what they download twice.
pub async fn is_run_file(file: &File) -> bool {
    let Ok(head) = file.slice_with_i32_and_i32(0, HEAD_BYTES) else { return false };
    let head = bridge::read_text(wasm_bindgen::JsCast::unchecked_ref(&head)).await;
    let head = head.ok().and_then(|text| text.as_string()).unwrap_or_default();
    let is_json = head.trim_start().starts_with('{');
    is_json && (head.contains("\"entail-run\"") || file.name().ends_with(".entail.json"))
}

pub async fn import(file: File, router: Router, history: History, notice: Notice) {
    let imported = match files::read_up_to(&file, limits::RUN_FILE_BYTES).await {
        Ok(text) => client::import(text).await.map_err(|trouble| trouble.message),
        Err(why) => Err(why),
    };
    match imported {
        Ok(run) => {
            history.record(&run);
            router.go(Route::Run(run.id));
        }
        Err(why) => notice.show(format!("Nothing was imported. {why}")),
    }
}

/// For a dialog, which it closes.
pub fn import_button(open: RwSignal<bool>) -> AnyView {
    let (router, history, notice) = (expect_context(), expect_context(), expect_context());
    picker("Import a run", false, move |mut files| {
        open.set(false);
        spawn_local(import(files.remove(0), router, history, notice));
    })
}
