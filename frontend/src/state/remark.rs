//! What a result says about a part of the input, for the editor to mark.

use entail_api::Place;
use leptos::prelude::*;
use serde::Serialize;

use super::Workbench;

#[derive(Clone, PartialEq, Serialize)]
pub struct Remark {
    pub place: Place,
    /// Names its style in `static/styles/programs.css`.
    pub kind: &'static str,
    pub title: String,
}

/// Has the editor show what `all` gives, for as long as the present view lasts.
pub fn keep_remarks(all: impl Fn() -> Vec<Remark> + 'static) {
    // An embed has no editor.
    let Some(Workbench { remarks, .. }) = use_context() else { return };
    let all: Box<dyn Fn() -> Vec<Remark>> = Box::new(all);
    Effect::new(move || remarks.set(all()));
    on_cleanup(move || _ = remarks.try_set(Vec::new()));
}
