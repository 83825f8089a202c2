//! Counts and logs requests, by their route's pattern: an address may hold an id or a user's text.

use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::http::Method;
use axum::middleware::Next;
use axum::response::Response;

use super::AppState;

/// A client may make up others.
const METHODS: [Method; 5] = [Method::GET, Method::HEAD, Method::POST, Method::PUT, Method::DELETE];

pub async fn record(State(app): AppState, request: Request, next: Next) -> Response {
    let method = METHODS.into_iter().find(|known| known == request.method());
    let route = request.extensions().get::<MatchedPath>().cloned();
    let started = Instant::now();
    let response = next.run(request).await;
    let status = response.status().as_u16();
    if status >= 400 {
        app.metrics.refused.get_or_create(&[("code", status)]).inc();
    }
    tracing::debug!(
        method = method.as_ref().map(Method::as_str),
        route = route.as_ref().map(MatchedPath::as_str),
        status,
        ms = started.elapsed().as_micros() as f64 / 1000.0,
        "answered"
    );
    response
}
