//! A run leaves as a file, and comes in from one.
//!
//! An import is a new run of the file's request. Only that run's result is ever served, so no file
//! can put a verdict or evidence behind a link.

use axum::body::{Body, to_bytes};
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use entail_api::{Failure, Origin, Request, Run, limits};
use entail_jobs::replay::request_to_repeat;
use tokio::task::spawn_blocking;

use super::runs::{self, CreateParameters};
use super::{AppState, Refusal};
use crate::queue::Client;
use crate::run_file::{Header, RunFile};
use crate::store::{Import, StoredRun};

const JSON: &str = "application/json";

/// Download a run
#[utoipa::path(
    get,
    path = "/api/v1/runs/{id}/file",
    params(("id" = String, Path)),
    responses(
        (status = 200, body = RunFile, description = "For `entail replay`, or to import elsewhere"),
        (status = 404, body = Refusal, description = "There is no such run"),
        (status = 409, body = Refusal, description = "The run has not ended"),
        (status = 410, body = Refusal, description = "It was deleted"),
    ),
)]
pub async fn download(
    State(app): AppState,
    id: Result<Path<String>, PathRejection>,
    headers: HeaderMap,
) -> Result<impl IntoResponse, Refusal> {
    let run = runs::stored(&app, &id?).await?;
    if !run.status.has_ended() {
        return Err(Refusal::input(StatusCode::CONFLICT, "the run has not ended"));
    }
    let name = format!("{}-{:.8}.entail.json", run.request.job.name(), run.id);
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok());
    let server = host.unwrap_or_default().to_string() + &app.settings.base_path;
    let text = spawn_blocking(|| file_of(run, server)).await.map_err(anyhow::Error::from)??;
    let disposition = format!("attachment; filename=\"{name}\"");
    Ok(([(header::CONTENT_TYPE, JSON.into()), (header::CONTENT_DISPOSITION, disposition)], text))
}

fn file_of(run: StoredRun, server: String) -> anyhow::Result<String> {
    let result = run.outcome()?.ok_or_else(|| anyhow::anyhow!("a result was not stored"))?;
    let StoredRun { title, notes, created_ms, versions, request, .. } = run;
    let header = Header::current();
    let file = RunFile { header, title, notes, server, created_ms, versions, request, result };
    Ok(serde_json::to_string_pretty(&file)? + "\n")
}

/// Import a run file
#[utoipa::path(
    post,
    path = "/api/v1/imports",
    params(CreateParameters),
    request_body = RunFile,
    responses(
        (status = 200, body = Run, description = "With `wait=true`: the new run, which has ended"),
        (status = 202, body = Run, description = "The new run, which is stored and queued"),
        (status = 400, body = Refusal, description = "This is not a run file that can be read"),
        (status = 413, body = Refusal, description = "The file or its input is too large"),
        (status = 429, body = Refusal, description = "Too many runs from this address"),
        (status = 503, body = Refusal, description = "The queue is full, or the database fails"),
    ),
)]
pub async fn import(
    State(app): AppState,
    client: Client,
    parameters: Result<Query<CreateParameters>, QueryRejection>,
    headers: HeaderMap,
    body: Body,
) -> Result<impl IntoResponse, Refusal> {
    let Query(parameters) = parameters?;
    // Another site cannot make a browser send this type.
    if !headers
        .get(header::CONTENT_TYPE)
        .is_some_and(|it| it.as_bytes().starts_with(JSON.as_bytes()))
    {
        return Err(Refusal::input(StatusCode::BAD_REQUEST, format!("send the file as `{JSON}`")));
    }
    app.rate_limit.admit(client.address)?;
    let bytes = to_bytes(body, limits::RUN_FILE_BYTES).await;
    let bytes =
        bytes.map_err(|_| Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, RunFile::too_large()))?;
    let read = spawn_blocking(move || import_of(&bytes)).await.map_err(anyhow::Error::from)?;
    let (mut request, import) = read.map_err(Refusal::bad_request)?;
    request.options.timeout = request.options.timeout.map(|asked| asked.min(app.max_timeout_s));
    runs::fit_to_limits(&mut request, app.max_timeout_s)?;
    runs::submit(&app, client, request, Some(import), parameters).await
}

fn import_of(bytes: &[u8]) -> Result<(Request, Import), Failure> {
    let file = RunFile::read(bytes)?;
    let (caption, request) = (file.caption(), request_to_repeat(&file.request, &file.result));
    let RunFile { server, created_ms, versions, result, .. } = file;
    let recorded = serde_json::to_string(&result).map_err(|it| Failure::input(it.to_string()))?;
    let origin = Origin { server, created_ms, versions, standing: None, reason: None };
    Ok((request, Import { caption, origin, recorded }))
}
