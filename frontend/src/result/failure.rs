//! Where a failed run went wrong, and what to do about it.

use entail_api::{Failure, Request, Source};
use leptos::prelude::*;

use crate::widgets::prose;
use crate::{format, jobs};

/// Characters of the line that are shown on each side of the place.
const CONTEXT: usize = 40;

pub fn view(request: &Request, failure: &Failure) -> AnyView {
    let source = failure.source.unwrap_or(Source::Input);
    let field = jobs::page(request.job()).fields.iter().find(|field| field.source == source);
    located(field.map(|field| field.label).zip(request.text(source)), failure)
}

/// For a text that is none of the request's own.
pub fn in_text(label: &str, text: &str, failure: &Failure) -> AnyView {
    located(Some((label, text)), failure)
}

fn located(text: Option<(&str, &str)>, failure: &Failure) -> AnyView {
    let hint =
        failure.hint.as_ref().map(|hint| view! { <p>{prose(&format::capitalised(hint))}</p> });
    (text.and_then(|(label, text)| excerpt(label, text, failure)), hint).into_any()
}

fn excerpt(label: &str, text: &str, failure: &Failure) -> Option<AnyView> {
    let (line, column) = (failure.line?, failure.column?);
    let text = text.trim_start_matches('\u{feff}');
    let row = text.lines().nth(line.checked_sub(1)?).unwrap_or_default();

    let start = column.saturating_sub(1);
    let skipped = start.saturating_sub(CONTEXT);
    let mut rest = row.chars().skip(skipped);
    let mut take = |count: usize| rest.by_ref().take(count).collect::<String>();
    let before = take(start - skipped);
    let blamed = take(failure.length.unwrap_or(1).clamp(1, CONTEXT));
    let after = take(CONTEXT);
    let (opening, closing) = ((skipped > 0).then_some("…"), rest.next().map(|_| "…"));
    let excerpt = view! {
        <div class="card stack tight">
            <span class="muted">{format!("{label}, line {line}, column {column}")}</span>
            <code class="excerpt">{opening}{before}<mark>{blamed}</mark>{after}{closing}</code>
        </div>
    };
    Some(excerpt.into_any())
}
