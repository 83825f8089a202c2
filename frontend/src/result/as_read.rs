//! The formulas that a verdict is about, as they were read, and their sorts.

use entail_api::{AsRead, Run};
use entail_present::prelude::*;
use leptos::prelude::*;

/// Longer than this, a formula would push the result out of sight.
const SHOWN_LINES: usize = 3;
const SHOWN_CHARS: usize = 200;

pub fn view(run: &Run) -> Option<AnyView> {
    let rows = AsRead::rows(&run.result.as_ref()?.report()?.read, run.request.job());
    let row = |(label, text): &(&'static str, String)| {
        let is_long = text.lines().count() > SHOWN_LINES || text.chars().count() > SHOWN_CHARS;
        let whole = view! { <code>{text.clone()}</code> };
        let text = if is_long {
            let start = view! { <code>{crate::format::excerpt(text)}</code> };
            view! { <details><summary>{start}</summary>{whole}</details> }.into_any()
        } else {
            whole.into_any()
        };
        view! { <dt>{*label}</dt><dd>{text}</dd> }
    };
    let list = || view! { <dl class="as-read muted">{rows.iter().map(row).collect_view()}</dl> };
    (!rows.is_empty()).then(|| list().into_any())
}
