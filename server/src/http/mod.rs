//! The routes, and what all their answers have in common.

mod access;
mod assets;
mod client;
mod connections;
mod errands;
mod events;
mod exports;
mod files;
mod gate;
mod hosts;
mod model;
mod mount;
mod operations;
mod pages;
mod policy;
mod preview;
mod qr;
mod rate_limit;
mod records;
mod refusal;
mod runs;
mod sending;
mod settings;
mod site;
mod status;
mod uploads;
mod watching;

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, State};
use axum::http::StatusCode;
use axum::middleware::from_fn_with_state;
use axum::routing::get;
use axum::{Json, Router};
use tower_http::CompressionLevel;
use tower_http::compression::CompressionLayer;
use tower_http::compression::predicate::{DefaultPredicate, Predicate, SizeAbove};
use utoipa::OpenApi;
use utoipa::openapi::Server;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub use self::client::Proxies;
pub use self::connections::serve;
pub use self::gate::Gates;
pub use self::hosts::LocalNames;
pub use self::rate_limit::RateLimit;
use self::refusal::Refusal;
pub use self::settings::Settings;
use self::uploads::Uploads;
use crate::cluster::Roster;
use crate::metrics::Metrics;
use crate::queue::Queue;
use crate::store::Store;
use crate::worker::{Host, MemoryCap};

pub struct App {
    pub store: Arc<Store>,
    pub queue: Arc<Queue>,
    pub metrics: Arc<Metrics>,
    /// `None` if the server has workers of its own.
    pub roster: Option<Arc<Roster>>,
    pub host: Host,
    pub memory: MemoryCap,
    pub gates: Gates,
    pub rate_limit: RateLimit,
    pub max_timeout_s: f64,
    pub proxies: Proxies,
    /// If the server is for this machine alone.
    pub local_names: Option<LocalNames>,
    pub settings: Settings,
}

type AppState = State<Arc<App>>;

#[derive(OpenApi)]
#[openapi(info(title = "Entail"))]
struct Schema;

fn router(app: App) -> Router {
    let app = Arc::new(app);
    let (api, mut schema) = OpenApiRouter::with_openapi(Schema::openapi())
        .routes(routes!(runs::create))
        .layer(DefaultBodyLimit::max(runs::BODY_BYTES))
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
        .routes(routes!(status::read))
        .routes(routes!(operations::health))
        .routes(routes!(operations::readiness))
        .routes(routes!(operations::metrics))
        .split_for_parts();
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    schema.components.get_or_insert_default().add_security_scheme("token", bearer);
    let base_path = &app.settings.base_path;
    schema.servers = (!base_path.is_empty()).then(|| vec![Server::new(base_path)]);

    let compression = CompressionLayer::new()
        .quality(CompressionLevel::Fastest)
        .compress_when(DefaultPredicate::new().and(SizeAbove::new(4096)));
    let routes = api
        .route("/api/v1/openapi.json", get(Json(schema)))
        .layer(compression)
        .merge(pages::router())
        .route("/assets/{*name}", get(assets::serve))
        .fallback(no_such_route)
        .method_not_allowed_fallback(async || {
            Refusal::input(StatusCode::METHOD_NOT_ALLOWED, "the route does not take this method")
        })
        .layer(DefaultBodyLimit::max(records::BODY_BYTES))
        .layer(from_fn_with_state(Uploads::new(app.settings.body_timeout()), uploads::watch))
        .layer(policy::own_site_only())
        .layer(from_fn_with_state(app.clone(), watching::record))
        .with_state(app.clone());
    let routes = mount::under(&app, routes);
    policy::with_headers(match app.local_names.clone() {
        Some(names) => routes.layer(from_fn_with_state(names, hosts::check)),
        None => routes,
    })
}

async fn no_such_route() -> Refusal {
    Refusal::input(StatusCode::NOT_FOUND, "there is no such route")
}
