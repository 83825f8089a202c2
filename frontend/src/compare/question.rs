//! What compared runs were asked, and what they warn of.

use leptos::prelude::*;

use super::rows::{self, Row};
use crate::format;
use crate::result::warnings;

/// Runs with the same warnings about the same texts share a list.
pub fn warnings(rows: &[Row]) -> AnyView {
    let alike = |a: &Row, b: &Row| a.warnings() == b.warnings() && a.asks_the_same(b);
    let list = |row: &Row| {
        let group: Vec<&Row> = rows.iter().filter(|other| alike(row, other)).collect();
        (group.first()?.number == row.number && !row.warnings().is_empty()).then_some(())?;
        let numbers: Vec<String> = group.iter().map(|row| row.number.to_string()).collect();
        let heading = format!(
            "Warnings of run{} {}",
            if group.len() > 1 { "s" } else { "" },
            numbers.join(", ")
        );
        let heading = (group.len() < rows.len()).then(|| view! { <h2>{heading}</h2> });
        let list = warnings::view(row.warnings(), Some(&row.run.as_ref()?.request), None);
        Some((heading, list).into_any())
    };
    rows.iter().filter_map(list).collect::<Vec<_>>().into_any()
}

/// The start of each text, if all runs have the same. Otherwise the table shows them.
pub fn shared_texts(rows: &[Row]) -> Option<AnyView> {
    let texts = rows.iter().find(|row| row.run.is_some())?.texts();
    let line = |(label, text): (&'static str, String)| {
        view! { <dt>{label}</dt> <dd><code>{format::excerpt(&text)}</code></dd> }.into_any()
    };
    let lines: Vec<AnyView> = texts.into_iter().map(line).collect();
    rows::share_input(rows).then(|| view! { <dl class="asked">{lines}</dl> }.into_any())
}
