//! What a browser may do with our answers, and what other sites may ask for through it.

use axum::Router;
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use tower_http::csrf::{CsrfLayer, ProtectionError};
use tower_http::set_header::SetResponseHeaderLayer;

use super::Refusal;

/// For all that is not a page. Even an SVG that is opened by itself can then run and load nothing.
const NOTHING: &str =
    "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// CodeMirror writes inline styles, and draws its underlines with `data:` images.
const PAGE: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'; \
    style-src 'self' 'unsafe-inline'; img-src 'self' data:; base-uri 'none'; form-action 'none'";

const BY_DEFAULT: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, NOTHING),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    // A run's address is all that guards it. Under `no-referrer`, our own `Origin` may be `null`.
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

pub fn for_pages(frame_ancestors: &'static str) -> SetResponseHeaderLayer<HeaderValue> {
    let policy = HeaderValue::try_from(format!("{PAGE}; frame-ancestors {frame_ancestors}"));
    let policy = policy.expect("the policy is printable ASCII");
    SetResponseHeaderLayer::overriding(header::CONTENT_SECURITY_POLICY, policy)
}

/// Refuses all but reading when a browser says that another origin asks.
pub fn own_site_only() -> CsrfLayer<fn(ProtectionError) -> Response> {
    CsrfLayer::new().with_rejection_response(|_| {
        let message = "this request came from another site, or through a proxy that changes `Host`";
        Refusal::input(StatusCode::FORBIDDEN, message).into_response()
    })
}

pub fn with_headers(routes: Router) -> Router {
    BY_DEFAULT.into_iter().fold(routes, |routes, (name, value)| {
        routes.layer(SetResponseHeaderLayer::if_not_present(name, HeaderValue::from_static(value)))
    })
}
