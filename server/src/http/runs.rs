//! Creates, reads and cancels runs. No route lists them: a run's id is its key.

use axum::Json;
use axum::extract::rejection::{JsonRejection, PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use entail_api::{Request, Run, limits};
use serde::Deserialize;

use super::access::{authorize, missing};
use super::{App, AppState, Refusal};
use crate::queue::{Client, Delay, Submission};
use crate::store::{Import, Kind, StoredRun};

/// Leaves room for JSON's escapes in an input of the largest size.
pub const BODY_BYTES: usize = 3 * limits::INPUT_BYTES;

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct CreateParameters {
    /// Answer only when the run has ended.
    #[serde(default)]
    wait: bool,
    /// Compute it anew, as for a timing, even if an identical request has a result to share.
    #[serde(default)]
    fresh: bool,
}

/// Start a run
#[utoipa::path(
    post,
    path = "/api/v1/runs",
    params(
        CreateParameters,
        ("Entail-Client" = Option<String>, Header, description = "Any name, for a turn of its own"),
    ),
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
    client: Client,
    parameters: Result<Query<CreateParameters>, QueryRejection>,
    // `Json` insists on its content type, which another site cannot make a browser send.
    body: Result<Json<Request>, JsonRejection>,
) -> Result<impl IntoResponse, Refusal> {
    let (Query(parameters), Json(mut request)) = (parameters?, body?);
    fit_to_limits(&mut request, app.max_timeout_s)?;
    app.host.admit(&request).map_err(Refusal::bad_request)?;
    app.rate_limit.admit(client.address)?;
    submit(&app, client, request, None, parameters).await
}

/// Stores and queues a request that has passed the limits.
pub(super) async fn submit(
    app: &App,
    client: Client,
    request: Request,
    import: Option<Import>,
    CreateParameters { wait, fresh }: CreateParameters,
) -> Result<impl IntoResponse + use<>, Refusal> {
    let permit = app.queue.reserve(client)?;
    let (mut run, ticket) = app.queue.submit(permit, Submission { request, import, fresh }).await?;
    let location = [(header::LOCATION, format!("/api/v1/runs/{}", run.id))];
    if !wait {
        run.place = app.queue.place(&run.id);
        return Ok((StatusCode::ACCEPTED, location, Json(run)));
    }
    let token = run.token.take();
    // A waiting client should not keep its input in memory.
    drop(run);
    let status = match ticket.ended().await {
        Ok(()) => StatusCode::OK,
        Err(Delay::Stopping) => StatusCode::ACCEPTED,
        Err(delay) => return Err(delay.into()),
    };
    let mut run = stored(app, &ticket.id).await?;
    run.token = token;
    Ok((status, location, Json(run)))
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
    let Some(mut run) = app.store.run(id).await? else {
        return Err(missing(app, Kind::Run, id).await);
    };
    // Only the queue knows of a run that has joined a computation.
    let live = app.queue.ticket(id).map(|ticket| ticket.status());
    if let Some(status) = live.filter(|status| !status.has_ended() && !run.status.has_ended()) {
        (run.status, run.place) = (status, app.queue.place(id));
    }
    Ok(run)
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
    app.queue.cancel(&id).await?;
    stored(&app, &id).await.map(Json)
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
