//! The routes, and what all their answers have in common.

mod access;
mod assets;
mod events;
mod exports;
mod files;
mod model;
mod operations;
mod pages;
mod preview;
mod qr;
mod rate_limit;
mod records;
mod refusal;
mod runs;
mod site;

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::Response;
use axum::routing::get;
use axum::{Json, Router, middleware};
use tower_http::CompressionLevel;
use tower_http::compression::CompressionLayer;
use tower_http::compression::predicate::{DefaultPredicate, Predicate, SizeAbove};
use tower_http::set_header::SetResponseHeaderLayer;
use tower_http::timeout::RequestBodyTimeoutLayer;
use utoipa::OpenApi;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub use self::rate_limit::RateLimit;
use self::refusal::Refusal;
use crate::metrics::Metrics;
use crate::queue::Queue;
use crate::store::Store;
use crate::worker::Host;

/// How long a client may fall silent in the middle of its request's body.
const BODY_SILENCE: Duration = Duration::from_secs(30);

pub struct App {
    pub store: Arc<Store>,
    pub queue: Arc<Queue>,
    pub metrics: Arc<Metrics>,
    pub host: Host,
    pub rate_limit: RateLimit,
    pub max_timeout_s: f64,
}

type AppState = State<Arc<App>>;

#[derive(OpenApi)]
#[openapi(info(title = "Entail"))]
struct Schema;

pub fn router(app: App) -> Router {
    let app = Arc::new(app);
    let (api, mut schema) = OpenApiRouter::with_openapi(Schema::openapi())
        .routes(routes!(runs::create))
        .routes(routes!(runs::read, records::delete_run))
        .routes(routes!(runs::cancel))
        .routes(routes!(records::retitle_run))
        .routes(routes!(records::create_comparison))
        .routes(routes!(records::read_comparison, records::delete_comparison))
        .routes(routes!(records::retitle_comparison))
        .routes(routes!(files::download))
        .routes(routes!(files::import))
        .routes(routes!(exports::export))
        .routes(routes!(qr::draw))
        .routes(routes!(events::follow))
        .routes(routes!(model::name))
        .routes(routes!(operations::health))
        .routes(routes!(operations::metrics))
        .split_for_parts();
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    schema.components.get_or_insert_default().add_security_scheme("token", bearer);

    let compression = CompressionLayer::new()
        .quality(CompressionLevel::Fastest)
        .compress_when(DefaultPredicate::new().and(SizeAbove::new(4096)));
    let by_default =
        |name, value| SetResponseHeaderLayer::if_not_present(name, HeaderValue::from_static(value));
    api.route("/api/v1/openapi.json", get(Json(schema)))
        .layer(compression)
        .merge(pages::router())
        .route("/assets/{*name}", get(assets::serve))
        .fallback(async || Refusal::input(StatusCode::NOT_FOUND, "there is no such route"))
        .method_not_allowed_fallback(async || {
            Refusal::input(StatusCode::METHOD_NOT_ALLOWED, "the route does not take this method")
        })
        .layer(DefaultBodyLimit::max(runs::BODY_BYTES))
        .layer(RequestBodyTimeoutLayer::new(BODY_SILENCE))
        .layer(SetResponseHeaderLayer::if_not_present(
            header::CONTENT_SECURITY_POLICY,
            pages::content_security_policy("'none'"),
        ))
        .layer(by_default(header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
        // A run's address is all that guards it.
        .layer(by_default(header::REFERRER_POLICY, "no-referrer"))
        .layer(by_default(header::CACHE_CONTROL, "no-store"))
        .layer(middleware::map_response_with_state(app.clone(), count_refusal))
        .with_state(app)
}

async fn count_refusal(State(app): AppState, response: Response) -> Response {
    let code = response.status().as_u16();
    if code >= 400 {
        app.metrics.refused.get_or_create(&[("code", code)]).inc();
    }
    response
}
