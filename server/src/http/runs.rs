//! Creates, reads and cancels runs. No route lists them: a run's id is its key.

use std::net::SocketAddr;
use std::time::Duration;

use axum::Json;
use axum::extract::rejection::{JsonRejection, PathRejection, QueryRejection};
use axum::extract::{ConnectInfo, Path, Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use entail_api::{Request, Run, limits};
use serde::Deserialize;

use super::access::{authorize, missing};
use super::{App, AppState, Refusal};
use crate::store::{Import, Kind, StoredRun};

/// Leaves room for JSON's escapes in an input of the largest size.
pub const BODY_BYTES: usize = 3 * limits::INPUT_BYTES;
const FULL_QUEUE_WAIT: Duration = Duration::from_secs(4);

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct CreateParameters {
    /// Answer only when the run has ended.
    #[serde(default)]
    wait: bool,
}

/// Start a run
#[utoipa::path(
    post,
    path = "/api/v1/runs",
    params(CreateParameters),
    request_body = Request,
    responses(
        (status = 200, body = Run, description = "With `wait=true`: the run, which has ended"),
        (status = 202, body = Run, description = "The run, which is stored and queued"),
        (status = 400, body = Refusal, description = "The request is malformed"),
        (status = 413, body = Refusal, description = "The input is too large"),
        (status = 429, body = Refusal, description = "Too many runs from this address"),
        (status = 503, body = Refusal, description = "The queue is full, or the database fails"),
    ),
)]
pub async fn create(
    State(app): AppState,
    ConnectInfo(client): ConnectInfo<SocketAddr>,
    parameters: Result<Query<CreateParameters>, QueryRejection>,
    // `Json` insists on its content type, which another site cannot make a browser send.
    body: Result<Json<Request>, JsonRejection>,
) -> Result<impl IntoResponse, Refusal> {
    let (Query(parameters), Json(mut request)) = (parameters?, body?);
    fit_to_limits(&mut request, app.max_timeout_s)?;
    app.host.admit(&request).map_err(Refusal::bad_request)?;
    app.rate_limit.admit(client.ip())?;
    submit(&app, request, None, parameters).await
}

/// Stores and queues a request that has passed the limits.
pub(super) async fn submit(
    app: &App,
    request: Request,
    import: Option<Import>,
    parameters: CreateParameters,
) -> Result<impl IntoResponse + use<>, Refusal> {
    let place = app.queue.reserve().ok_or_else(|| {
        Refusal::for_now(StatusCode::SERVICE_UNAVAILABLE, "the queue is full", FULL_QUEUE_WAIT)
    })?;
    let (mut run, ticket) = app.queue.submit(place, request, import).await?;
    let location = [(header::LOCATION, format!("/api/v1/runs/{}", run.id))];
    if !parameters.wait {
        return Ok((StatusCode::ACCEPTED, location, Json(run)));
    }
    let token = run.token.take();
    // A waiting client should not keep its input in memory.
    drop(run);
    ticket.ended().await;
    let mut run = ended_run(app, &ticket.id).await?;
    run.token = token;
    Ok((StatusCode::OK, location, Json(run)))
}

/// Read a run
#[utoipa::path(
    get,
    path = "/api/v1/runs/{id}",
    params(("id" = String, Path)),
    responses(
        (status = 200, body = Run, description = "The run"),
        (status = 404, body = Refusal, description = "There is no such run"),
        (status = 410, body = Refusal, description = "It was deleted"),
    ),
)]
pub async fn read(
    State(app): AppState,
    id: Result<Path<String>, PathRejection>,
) -> Result<Json<StoredRun>, Refusal> {
    stored(&app, &id?).await.map(Json)
}

pub(super) async fn stored(app: &App, id: &str) -> Result<StoredRun, Refusal> {
    match app.store.run(id).await? {
        Some(run) => Ok(run),
        None => Err(missing(app, Kind::Run, id).await),
    }
}

/// Cancel a run
#[utoipa::path(
    post,
    path = "/api/v1/runs/{id}/cancel",
    params(("id" = String, Path)),
    security(("token" = [])),
    responses(
        (status = 200, body = Run, description = "The run; unchanged if it had ended before"),
        (status = 401, body = Refusal, description = "The token is missing"),
        (status = 403, body = Refusal, description = "The token is not this run's"),
        (status = 404, body = Refusal, description = "There is no such run"),
    ),
)]
pub async fn cancel(
    State(app): AppState,
    id: Result<Path<String>, PathRejection>,
    headers: HeaderMap,
) -> Result<Json<StoredRun>, Refusal> {
    let Path(id) = id?;
    authorize(&app, Kind::Run, &id, &headers, "cancel").await?;
    app.queue.cancel(&id).await;
    ended_run(&app, &id).await.map(Json)
}

pub(super) fn fit_to_limits(request: &mut Request, max_timeout_s: f64) -> Result<(), Refusal> {
    if request.bytes() > limits::INPUT_BYTES {
        return Err(Refusal::too_large());
    }
    match request.options.timeout {
        Some(asked) if asked > max_timeout_s => {
            let message = format!("this server allows a timeout of at most {max_timeout_s} s");
            return Err(Refusal::input(StatusCode::BAD_REQUEST, message));
        }
        None if limits::DEFAULT_TIMEOUT_S > max_timeout_s => {
            request.options.timeout = Some(max_timeout_s);
        }
        _ => {}
    }
    request.validate().map_err(Refusal::bad_request)
}

/// Reads a run that the queue is done with.
async fn ended_run(app: &App, id: &str) -> Result<StoredRun, Refusal> {
    let run = app.store.run(id).await?.filter(|run| run.status.has_ended());
    Ok(run.ok_or_else(|| anyhow::anyhow!("a result was not stored"))?)
}
