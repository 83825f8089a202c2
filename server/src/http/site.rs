//! The address under which a client reaches this server, for links that are to be used elsewhere.

use axum::extract::{FromRequestParts, Query};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use serde::Deserialize;

use super::Refusal;

/// A name of 253 characters, and a port.
const HOST_BYTES: usize = 259;

/// Such as `https://example.org`. It holds nothing that markup would need escaped.
pub struct Site(pub String);

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct SiteParameters {
    /// `https://HOST` behind a proxy that ends TLS; `http://HOST` when absent. `HOST` must be the
    /// request's `Host`.
    origin: Option<String>,
}

impl<S: Send + Sync> FromRequestParts<S> for Site {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Site, Refusal> {
        let refuse = |message| Refusal::input(StatusCode::BAD_REQUEST, message);
        let is_host = |host: &&str| {
            (1..=HOST_BYTES).contains(&host.len())
                && host.chars().all(|c| c.is_ascii_alphanumeric() || ".-_:[]".contains(c))
        };
        let host = parts.headers.get(header::HOST).and_then(|host| host.to_str().ok());
        let host = host.filter(is_host).ok_or_else(|| refuse("`Host` names no host"))?;
        let Query(SiteParameters { origin }) = Query::try_from_uri(&parts.uri)?;
        let origin = origin.unwrap_or_else(|| format!("http://{host}"));
        match origin.split_once("://") {
            Some(("http" | "https", named)) if named == host => Ok(Site(origin)),
            _ => Err(refuse("`origin` is not this server; a proxy must pass the `Host` header on")),
        }
    }
}
