//! A run leaves as a file, and comes in from one.
//!
//! An import is a new run of the file's request. Only that run's result is ever served, so no file
//! can put a verdict or evidence behind a link.

use axum::Extension;
use axum::body::{Body, to_bytes};
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use entail_api::{Run, limits};

use super::runs::{self, CreateParameters};
use super::sending::Passage;
use super::uploads::HeldRoom;
use super::{AppState, Refusal, errands};
use crate::packed::Text;
use crate::queue::{Client, Submission};
use crate::run_file::RunFile;
use crate::store::Import;
use crate::worker::{Errand, Intake};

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
    client: Client,
    headers: HeaderMap,
) -> Result<impl IntoResponse, Refusal> {
    let run = runs::stored(&app, &id?).await?;
    let (_, result) = run.result.ok_or_else(Refusal::not_ended)?;
    let name = format!("{}-{:.8}.entail.json", run.job, run.facts.id);
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok());
    let server = host.unwrap_or_default().to_string() + &app.settings.base_path;
    let file = Passage::opening(&run.facts.into_cover(server))?
        .then(",\n\"request\":")
        .then(run.request)
        .then(",\n\"result\":")
        .then(result)
        .then("}\n");
    let disposition = [(header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\""))];
    Ok((disposition, file.send_as_json(&app, client).await?))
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
    Extension(room): Extension<HeldRoom>,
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
    let file = errands::in_turn(&app.gates.reading, client, move || Text::pack(&bytes));
    let file = Errand::ReadFile(file.await?);
    let Intake { request, caption, origin, recorded } = errands::run(&app, client, file).await?;
    let max_timeout_s = app.max_timeout_s;
    let submission = errands::in_turn(&app.gates.reading, client, move || {
        let _room = room;
        let mut request = runs::parse(&request.unpack().map_err(Refusal::of_errand)?)?;
        request.timeout = request.timeout.map(|asked| asked.min(max_timeout_s));
        runs::fit_to_limits(&mut request, max_timeout_s)?;
        Ok::<_, Refusal>(Submission::new(
            &request,
            Some(Import { caption, origin, recorded }),
            true,
        ))
    });
    runs::submit(&app, client, submission.await??, parameters.wait).await
}
