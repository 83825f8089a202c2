//! The QR code of a link to one of this server's pages.

use axum::extract::Query;
use axum::extract::rejection::QueryRejection;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use qrcodegen::{QrCode, QrCodeEcc};
use serde::Deserialize;

use super::Refusal;
use super::site::{Site, SiteParameters};

/// Enough for a comparison of twelve runs.
const PAGE_BYTES: usize = 512;
/// The light border that the standard asks for, in modules.
const QUIET_ZONE: i32 = 4;

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct QrParameters {
    /// A path with its query, such as `/r/ID?pdr=3`.
    page: String,
}

/// Draw a page's link as a QR code
#[utoipa::path(
    get,
    path = "/api/v1/qr.svg",
    params(QrParameters, SiteParameters),
    responses(
        (status = 200, body = String, content_type = "image/svg+xml", description = "The code"),
        (status = 400, body = Refusal, description = "The link would not lead to this server"),
    ),
)]
pub async fn draw(
    parameters: Result<Query<QrParameters>, QueryRejection>,
    Site(site): Site,
) -> Result<impl IntoResponse, Refusal> {
    let Query(QrParameters { page }) = parameters?;
    let is_path = page.starts_with('/')
        && page.len() <= PAGE_BYTES
        && page.chars().all(|c| c.is_ascii_alphanumeric() || "/?&=,%-_.+*".contains(c));
    let code = is_path.then(|| QrCode::encode_text(&(site + &page), QrCodeEcc::Medium).ok());
    let code = code.flatten().ok_or_else(|| {
        let message =
            format!("`page` must be a path on this server, of at most {PAGE_BYTES} bytes");
        Refusal::input(StatusCode::BAD_REQUEST, message)
    })?;
    Ok(([(header::CONTENT_TYPE, "image/svg+xml")], picture(&code)))
}

/// Black on white in either theme, which is what scanners expect.
fn picture(code: &QrCode) -> String {
    let modules = (0..code.size()).flat_map(|y| (0..code.size()).map(move |x| (x, y)));
    let square = |(x, y)| format!("M{} {}h1v1h-1z", x + QUIET_ZONE, y + QUIET_ZONE);
    let dark: String = modules.filter(|&(x, y)| code.get_module(x, y)).map(square).collect();
    let side = code.size() + 2 * QUIET_ZONE;
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {side} {side}" shape-rendering="crispEdges"><rect width="{side}" height="{side}" fill="#fff"/><path d="{dark}"/></svg>"##
    )
}
