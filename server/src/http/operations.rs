//! The routes that an operator's monitoring calls.

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use entail_api::Failure;

use super::{App, AppState, Refusal};

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// Tell whether the server is alive
#[utoipa::path(
    get,
    path = "/healthz",
    responses((status = 200, body = String, description = "`ok`")),
)]
pub async fn health() -> &'static str {
    "ok\n"
}

/// Tell whether a new run would be taken and started
#[utoipa::path(
    get,
    path = "/readyz",
    responses(
        (status = 200, body = String, description = "`ok`"),
        (status = 503, body = Refusal, description = "Why not; stored runs may still open"),
    ),
)]
pub async fn readiness(State(app): AppState) -> Result<&'static str, Refusal> {
    check_room(&app).await?;
    match app.roster.as_ref().and_then(|roster| roster.broker_fault()) {
        Some(fault) => Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, Failure::internal(fault))),
        None => Ok("ok\n"),
    }
}

pub(super) async fn check_room(app: &App) -> Result<(), Refusal> {
    app.queue.has_room()?;
    Ok(app.store.check_room().await?)
}

/// Read the metrics
#[utoipa::path(
    get,
    path = "/metrics",
    responses((status = 200, body = String, description = "Metrics for Prometheus")),
)]
pub async fn metrics(
    State(app): AppState,
    headers: HeaderMap,
) -> Result<impl IntoResponse, Refusal> {
    // A proxy is the public's way in.
    if headers.contains_key("x-forwarded-for") || headers.contains_key(header::FORWARDED) {
        return Err(Refusal::input(
            StatusCode::NOT_FOUND,
            "metrics are not served through a proxy",
        ));
    }
    let text = app.metrics.text().map_err(|error| {
        Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, Failure::internal(error.to_string()))
    })?;
    Ok(([(header::CONTENT_TYPE, OPEN_METRICS)], text))
}
