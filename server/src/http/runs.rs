//! Creates, reads and cancels runs. No route lists them: a run's id is its key.

use axum::extract::rejection::{JsonRejection, PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use entail_api::{Request, Run, limits};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::access::{authorize, missing};
use super::sending::Passage;
use super::uploads::{HeldRoom, OWN_BYTES};
use super::{App, AppState, Refusal, errands};
use crate::queue::{Client, Delay, Submission};
use crate::store::{Kind, RunFacts, StoredRun};

/// Leaves room for JSON's escapes in an input of the largest size.
pub const BODY_BYTES: usize = 3 * limits::INPUT_BYTES;
const VALUES: usize = 100_000;

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct CreateParameters {
    /// Answer only when the run has ended.
    #[serde(default)]
    pub(super) wait: bool,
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
        (status = 429, body = Refusal, description = "Too many runs or bytes from this address"),
        (status = 503, body = Refusal, description = "The queue is full, or the database fails"),
    ),
)]
pub async fn create(
    State(app): AppState,
    client: Client,
    parameters: Result<Query<CreateParameters>, QueryRejection>,
    Extension(room): Extension<HeldRoom>,
    // `Json` insists on its content type, which another site cannot make a browser send.
    body: Result<Json<Box<RawValue>>, JsonRejection>,
) -> Result<Response, Refusal> {
    let body = body.map_err(|rejection| match rejection.status() {
        StatusCode::PAYLOAD_TOO_LARGE => Refusal::too_large(),
        _ => rejection.into(),
    });
    let (Query(parameters), Json(body)) = (parameters?, body?);
    let (is_small, server) = (body.get().len() <= OWN_BYTES, app.clone());
    let read = move || {
        let mut request = parse(body.get().as_bytes())?;
        drop((body, room));
        fit_to_limits(&mut request, server.max_timeout_s)?;
        server.host.admit(&request).map_err(Refusal::bad_request)?;
        server.rate_limit.admit(client.address)?;
        Ok::<_, Refusal>(Submission::new(&request, None, parameters.fresh))
    };
    let submission = match is_small {
        true => read()?,
        false => errands::in_turn(&app.gates.reading, client, read).await??,
    };
    submit(&app, client, submission, parameters.wait).await
}

/// Stores and queues a request that has passed the limits.
pub(super) async fn submit(
    app: &App,
    client: Client,
    submission: Submission,
    wait: bool,
) -> Result<Response, Refusal> {
    let (mut facts, ticket) = app.queue.submit(app.queue.reserve(client)?, submission).await?;
    let location = [(header::LOCATION, format!("/api/v1/runs/{}", facts.id))];
    if !wait {
        // It is answered as it was accepted, even if it has ended by now.
        add_outlook(app, &mut facts);
        let run = StoredRun { result: None, ..stored(app, &facts.id).await? };
        let run = send(app, client, StoredRun { facts, ..run }).await?;
        return Ok((StatusCode::ACCEPTED, location, run).into_response());
    }
    let status = match ticket.ended().await {
        Ok(()) => StatusCode::OK,
        Err(Delay::Stopping) => StatusCode::ACCEPTED,
        Err(delay) => return Err(delay.into()),
    };
    let mut run = stored(app, &facts.id).await?;
    run.facts.token = facts.token;
    Ok((status, location, send(app, client, run).await?).into_response())
}

async fn send(app: &App, client: Client, run: StoredRun) -> Result<Response, Refusal> {
    let result = run.result.map(|(_, text)| text.into());
    Passage::of_run(&run.facts, run.request.into(), result)?.send_as_json(app, client).await
}

fn add_outlook(app: &App, run: &mut RunFacts) {
    if let Some(outlook) = app.queue.outlook(&run.id) {
        (run.place, run.wait_s) = (Some(outlook.place), outlook.wait_s);
    }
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
    client: Client,
    id: Result<Path<String>, PathRejection>,
) -> Result<Response, Refusal> {
    send(&app, client, stored(&app, &id?).await?).await
}

pub(super) async fn stored(app: &App, id: &str) -> Result<StoredRun, Refusal> {
    let Some(mut run) = app.store.run(id).await? else {
        return Err(missing(app, Kind::Run, id).await);
    };
    // Only the queue knows of a run that has joined a computation.
    let live = app.queue.ticket(id).map(|ticket| ticket.status());
    if let Some(status) = live.filter(|status| !status.has_ended() && run.result.is_none()) {
        run.facts.status = status;
        add_outlook(app, &mut run.facts);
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
    client: Client,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    let Path(id) = id?;
    authorize(&app, Kind::Run, &id, &headers, "cancel").await?;
    app.queue.cancel(&id).await?;
    send(&app, client, stored(&app, &id).await?).await
}

/// A short value takes many times its size once it is parsed, so they are counted first.
pub(super) fn parse(json: &[u8]) -> Result<Request, Refusal> {
    if json.len() > BODY_BYTES {
        return Err(Refusal::too_large());
    }
    let (mut values, mut is_quoted, mut bytes) = (1, false, json.iter());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => is_quoted = !is_quoted,
            b',' | b'[' | b'{' if !is_quoted => values += 1,
            _ => {}
        }
    }
    if values > VALUES {
        let message = format!("a request has at most {VALUES} values in its lists");
        return Err(Refusal::input(StatusCode::PAYLOAD_TOO_LARGE, message));
    }
    Ok(Json::from_bytes(json)?.0)
}

pub(super) fn fit_to_limits(request: &mut Request, max_timeout_s: f64) -> Result<(), Refusal> {
    if request.bytes() > limits::INPUT_BYTES {
        return Err(Refusal::too_large());
    }
    match request.timeout {
        Some(asked) if asked > max_timeout_s => {
            let message = format!("this server allows a timeout of at most {max_timeout_s} s");
            return Err(Refusal::input(StatusCode::BAD_REQUEST, message));
        }
        None if limits::DEFAULT_TIMEOUT_S > max_timeout_s => {
            request.timeout = Some(max_timeout_s);
        }
        _ => {}
    }
    request.validate().map_err(Refusal::bad_request)
}
