//! A result leaves as Markdown, LaTeX or SVG.

use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::header;
use axum::response::IntoResponse;

use super::access::missing;
use super::site::{Site, SiteParameters};
use super::{AppState, Refusal, errands, runs};
use crate::export::ExportFormat;
use crate::queue::Client;
use crate::store::{Kind, Part};
use crate::worker::Errand;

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
    client: Client,
    Site(site): Site,
) -> Result<impl IntoResponse, Refusal> {
    let Path((id, format)) = path?;
    let run = runs::stored(&app, &id).await?;
    run.result.ok_or_else(Refusal::not_ended)?;
    let name = format!("{}-{id:.8}.{}", run.job, format.extension());
    let link = format!("{site}{}/r/{id}", app.settings.base_path);
    let cover = run.facts.into_cover(String::new());
    // Its texts are loaded only in its turn.
    let _turn = app.gates.exports.enter(client).await;
    let (request, result) = (app.store.text(&id, Part::Request), app.store.text(&id, Part::Result));
    let (Some(request), Some(result)) = (request.await?, result.await?) else {
        return Err(missing(&app, Kind::Run, &id).await);
    };
    let errand = Errand::Export { cover, request, result, format, link };
    let text: String = errands::run(&app, client, errand).await?;
    let headers = [
        (header::CONTENT_TYPE, format.media_type().into()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\"")),
    ];
    Ok((headers, text))
}
