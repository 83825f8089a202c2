//! A result leaves as Markdown, LaTeX or SVG.

use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use tokio::task::spawn_blocking;

use super::site::{Site, SiteParameters};
use super::{AppState, Refusal, runs};
use crate::export::ExportFormat;

/// Export a run's result
#[utoipa::path(
    get,
    path = "/api/v1/runs/{id}/export.{format}",
    params(("id" = String, Path), ("format" = inline(ExportFormat), Path), SiteParameters),
    responses(
        (status = 200, body = String, description = "Markdown, LaTeX or SVG"),
        (status = 400, body = Refusal, description = "No such format, or another server's origin"),
        (status = 404, body = Refusal, description = "There is no such run"),
        (status = 409, body = Refusal, description = "The run has not ended"),
        (status = 410, body = Refusal, description = "It was deleted"),
    ),
)]
pub async fn export(
    State(app): AppState,
    path: Result<Path<(String, ExportFormat)>, PathRejection>,
    Site(site): Site,
) -> Result<impl IntoResponse, Refusal> {
    let Path((id, format)) = path?;
    let run = runs::stored(&app, &id).await?;
    let name = format!("{}-{:.8}.{}", run.request.job.name(), run.id, format.extension());
    let link = format!("{site}{}/r/{}", app.settings.base_path, run.id);
    let write =
        move || anyhow::Ok(run.outcome()?.map(|outcome| format.write(&run, &outcome, link)));
    let text = spawn_blocking(write).await.map_err(anyhow::Error::from)??;
    let text = text.ok_or_else(|| Refusal::input(StatusCode::CONFLICT, "the run has not ended"))?;
    let headers = [
        (header::CONTENT_TYPE, format.media_type().into()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\"")),
    ];
    Ok((headers, text))
}
