//! Titles, notes and deletion, for runs and for the comparisons that are stored.

use axum::Json;
use axum::extract::rejection::{JsonRejection, PathRejection};
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode};
use entail_api::{Caption, Comparison, limits};

use super::access::{authorize, missing};
use super::{App, AppState, Refusal};
use crate::queue::Client;
use crate::store::Kind;

/// Leaves room for JSON's escapes in the longest notes.
pub const BODY_BYTES: usize = 256 << 10;

type Id = Result<Path<String>, PathRejection>;
type Body<T> = Result<Json<T>, JsonRejection>;

/// Set a run's title and notes
#[utoipa::path(
    put,
    path = "/api/v1/runs/{id}/caption",
    params(("id" = String, Path)),
    security(("token" = [])),
    request_body = Caption,
    responses(
        (status = 200, body = Caption, description = "Both, as they are stored"),
        (status = "4XX", body = Refusal, description = "Too long, not the creator, or no such run"),
    ),
)]
pub async fn retitle_run(
    State(app): AppState,
    id: Id,
    client: Client,
    headers: HeaderMap,
    body: Body<Caption>,
) -> Result<Json<Caption>, Refusal> {
    retitle(&app, Kind::Run, &id?, client, &headers, body).await
}

/// Delete a run
#[utoipa::path(
    delete,
    path = "/api/v1/runs/{id}",
    params(("id" = String, Path)),
    security(("token" = [])),
    responses(
        (status = 204, description = "It is gone, and was cancelled if it had not ended"),
        (status = "4XX", body = Refusal, description = "Not the creator, or no such run"),
    ),
)]
pub async fn delete_run(
    State(app): AppState,
    id: Id,
    headers: HeaderMap,
) -> Result<StatusCode, Refusal> {
    let Path(id) = id?;
    authorize(&app, Kind::Run, &id, &headers, "delete").await?;
    // It leaves the line even if that cannot be stored, as on a full disk.
    let _ = app.queue.cancel(&id).await;
    delete(&app, Kind::Run, id).await
}

/// Store a comparison
#[utoipa::path(
    post,
    path = "/api/v1/comparisons",
    request_body = Comparison,
    responses(
        (status = 201, body = Comparison, description = "The comparison, with its id and token"),
        (status = "4XX", body = Refusal, description = "Malformed, too frequent, or no such run"),
    ),
)]
pub async fn create_comparison(
    State(app): AppState,
    client: Client,
    body: Body<Comparison>,
) -> Result<(StatusCode, Json<Comparison>), Refusal> {
    let Json(Comparison { runs, title, notes, .. }) = body?;
    let caption = tidied(&Caption { title, notes })?;
    if !(2..=limits::COMPARED_RUNS).contains(&runs.len()) {
        let message = format!("a comparison takes 2 to {} runs", limits::COMPARED_RUNS);
        return Err(Refusal::input(StatusCode::BAD_REQUEST, message));
    }
    app.rate_limit.admit(client.address)?;
    for id in &runs {
        if app.store.status(id).await?.is_none() {
            return Err(missing(&app, Kind::Run, id).await);
        }
    }
    Ok((
        StatusCode::CREATED,
        Json(app.store.create_comparison(client.address, runs, caption).await?),
    ))
}

/// Read a comparison
#[utoipa::path(
    get,
    path = "/api/v1/comparisons/{id}",
    params(("id" = String, Path)),
    responses(
        (status = 200, body = Comparison, description = "The comparison"),
        (status = 404, body = Refusal, description = "There is no such comparison"),
        (status = 410, body = Refusal, description = "It was deleted"),
    ),
)]
pub async fn read_comparison(State(app): AppState, id: Id) -> Result<Json<Comparison>, Refusal> {
    let Path(id) = id?;
    match app.store.comparison(&id).await? {
        Some(comparison) => Ok(Json(comparison)),
        None => Err(missing(&app, Kind::Comparison, &id).await),
    }
}

/// Set a comparison's title and notes
#[utoipa::path(
    put,
    path = "/api/v1/comparisons/{id}/caption",
    params(("id" = String, Path)),
    security(("token" = [])),
    request_body = Caption,
    responses(
        (status = 200, body = Caption, description = "Both, as they are stored"),
        (status = "4XX", body = Refusal, description = "Too long, not the creator, or not there"),
    ),
)]
pub async fn retitle_comparison(
    State(app): AppState,
    id: Id,
    client: Client,
    headers: HeaderMap,
    body: Body<Caption>,
) -> Result<Json<Caption>, Refusal> {
    retitle(&app, Kind::Comparison, &id?, client, &headers, body).await
}

/// Delete a comparison
#[utoipa::path(
    delete,
    path = "/api/v1/comparisons/{id}",
    params(("id" = String, Path)),
    security(("token" = [])),
    responses(
        (status = 204, description = "It is gone; its runs stay"),
        (status = "4XX", body = Refusal, description = "Not the creator, or not there"),
    ),
)]
pub async fn delete_comparison(
    State(app): AppState,
    id: Id,
    headers: HeaderMap,
) -> Result<StatusCode, Refusal> {
    let Path(id) = id?;
    authorize(&app, Kind::Comparison, &id, &headers, "delete").await?;
    delete(&app, Kind::Comparison, id).await
}

async fn delete(app: &App, kind: Kind, id: String) -> Result<StatusCode, Refusal> {
    // In a task of its own, so that a client that hangs up leaves nothing half done.
    let store = app.store.clone();
    let deleting = tokio::spawn(async move {
        store.delete(kind, &[id]).await?;
        // The store tries again by itself if this is not enough.
        let _ = store.purge().await;
        anyhow::Ok(())
    });
    deleting.await.map_err(anyhow::Error::from)??;
    Ok(StatusCode::NO_CONTENT)
}

async fn retitle(
    app: &App,
    kind: Kind,
    id: &str,
    client: Client,
    headers: &HeaderMap,
    body: Body<Caption>,
) -> Result<Json<Caption>, Refusal> {
    authorize(app, kind, id, headers, "retitle").await?;
    let caption = tidied(&body?.0)?;
    app.store.set_caption(client.address, kind, id, &caption).await?;
    Ok(Json(caption))
}

fn tidied(caption: &Caption) -> Result<Caption, Refusal> {
    caption.tidied().map_err(Refusal::bad_request)
}
