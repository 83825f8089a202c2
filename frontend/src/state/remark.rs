//! What a result says about a part of the input, for the editor to mark.

use entail_api::{Outcome, Place, Request, Run, Source, Warning};
use leptos::prelude::*;
use serde::Serialize;

use super::{Shown, Workbench};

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
    let qualified = |remark: Remark| match remark.kind {
        "safe" if Shown::is_doubted(Some(remark.place.line)) => Remark { kind: "warned", ..remark },
        _ => remark,
    };
    Effect::new(move || remarks.set(all().into_iter().map(qualified).collect()));
    on_cleanup(move || _ = remarks.try_set(Vec::new()));
}

/// The run's warnings about one text, while `edited` still has that text.
pub fn warning_remarks(run: &Run, edited: &Request, source: Source) -> Vec<Remark> {
    let remark = |warning: &Warning| {
        let Warning { line, column, length, .. } = *warning;
        let place = Place { line, column, end_line: line, end_column: column + length };
        Remark { place, kind: "warning", title: warning.message.replace('`', "") }
    };
    let is_unchanged = run.request.text(source) == edited.text(source);
    let warnings =
        run.result.iter().filter_map(Outcome::report).flat_map(|report| &report.warnings);
    warnings.filter(|warning| is_unchanged && warning.source == source).map(remark).collect()
}
