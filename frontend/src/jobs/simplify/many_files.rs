//! Many files simplified: the spread of their ratios, and the lengths of each.

use std::sync::Arc;

use entail_present::batch::{self, Row, Shortening};
use entail_present::counted;
use entail_present::prelude::*;
use leptos::prelude::*;

use crate::format;
use crate::state::FileRun;
use crate::widgets::{Badge, Column, DownloadButton, box_plot, prose, table};
use crate::workbench::file_link;

const COLUMNS: &[Column] = &[
    Column::Text("File"),
    Column::Text("Result"),
    Column::Number("Before"),
    Column::Number("After"),
    Column::Number("Ratio"),
    Column::Number("Time"),
];

pub fn view(files: Arc<[FileRun]>) -> AnyView {
    let rows: Arc<[Row]> = files.iter().map(|file| Row::new(&file.name, &file.outcome)).collect();
    let (ratios, csv) = (batch::ratios(&rows), batch::csv(&rows));
    let sentence = match batch::geometric_mean(&ratios) {
        None => "No file was simplified.".to_string(),
        Some(mean) => format!(
            "Simplified {} of {}: {} {} in the geometric mean.",
            ratios.len(),
            counted(rows.len(), "file"),
            format::percent((1.0 - mean).abs()),
            if mean > 1.0 { "longer" } else { "shorter" }
        ),
    };
    let lengths = table("Files", COLUMNS, rows.len(), move |i| cells(&files[i], &rows[i]));
    view! {
        <p class="sentence">{sentence}</p>
        {box_plot("Length after over length before", &ratios, 1.0, format::percent)}
        <div class="row">
            <h2>"Lengths in characters of infix"</h2>
            <span class="buttons end">
                <DownloadButton name="lengths.csv" label="Download CSV" text=csv />
            </span>
        </div>
        {lengths}
    }
    .into_any()
}

fn cells(file: &FileRun, row: &Row) -> Vec<AnyView> {
    let verdict = view! { <Badge tone=row.tone word=row.verdict.clone() /> };
    let mut cells = vec![file_link(file), verdict.into_any()];
    match &row.result {
        Ok(Shortening { shown, time_ms, .. }) => cells.extend(
            [
                format::grouped(shown.before),
                format::grouped(shown.after),
                format::percent(shown.ratio()),
                format!("{} ms", format::grouped(time_ms.round() as usize)),
            ]
            .map(IntoAny::into_any),
        ),
        Err(why) => cells.push(prose(&format::sentence(why))),
    }
    cells
}
