//! Puts the routes under the operator's base path.

use std::sync::Arc;

use axum::Router;
use axum::http::header;
use axum::middleware::map_response;
use axum::response::{Redirect, Response};
use axum::routing::get;

use super::{App, no_such_route, operations};

/// The probes also stay at the root, where a container's engine looks for them.
pub fn under(app: &Arc<App>, routes: Router) -> Router {
    let base_path = &app.settings.base_path;
    if base_path.is_empty() {
        return routes;
    }
    let base = base_path.to_string();
    let relocate = map_response(move |response| std::future::ready(relocated(response, &base)));
    Router::new()
        .route("/", get(Redirect::temporary(&format!("{base_path}/"))))
        .route("/healthz", get(operations::health))
        .route("/readyz", get(operations::readiness).with_state(app.clone()))
        .nest_service(base_path, routes.layer(relocate))
        .fallback(no_such_route)
}

fn relocated(mut response: Response, base_path: &str) -> Response {
    if let Some(location) = response.headers_mut().get_mut(header::LOCATION) {
        let moved = [base_path.as_bytes(), location.as_bytes()].concat();
        *location = moved.try_into().expect("both parts are printable");
    }
    response
}
