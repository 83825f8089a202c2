//! Serves the files of the built page: embedded in a release build, from disk in a debug build.

use axum::extract::Path;
use axum::extract::rejection::PathRejection;
use axum::http::{HeaderMap, HeaderName, StatusCode, header};
use axum::response::{IntoResponse, Response};

use super::Refusal;

/// Content codings, best first, with the extensions of their files.
const CODINGS: [(&str, &str); 2] = [("br", "br"), ("gzip", "gz")];

#[derive(rust_embed::Embed)]
#[folder = "../target/site"]
#[allow_missing = true]
struct Site;

pub async fn serve(
    name: Result<Path<String>, PathRejection>,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    respond(&name?, &headers)
        .ok_or_else(|| Refusal::input(StatusCode::NOT_FOUND, "there is no such file"))
}

pub fn text(name: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&Site::get(name)?.data).into_owned())
}

fn respond(name: &str, request: &HeaderMap) -> Option<Response> {
    let plain = Site::get(name)?;
    let media_type = plain.metadata.mimetype().to_string();
    let compressed = CODINGS
        .iter()
        .filter(|(coding, _)| accepts(request, coding))
        .find_map(|(coding, extension)| Some((*coding, Site::get(&format!("{name}.{extension}"))?)))
        // A file that was rebuilt by hand is newer than its compressed copy.
        .filter(|(_, copy)| copy.metadata.last_modified() >= plain.metadata.last_modified());
    let (coding, file) = match compressed {
        Some((coding, copy)) => (Some([(header::CONTENT_ENCODING, coding)]), copy),
        None => (None, plain),
    };

    let tag = format!("\"{}\"", hex::encode(&file.metadata.sha256_hash()[..16]));
    let is_cached = items(request, header::IF_NONE_MATCH).any(|item| item.ends_with(&tag));
    let caching = [
        (header::ETAG, tag.as_str()),
        (header::CACHE_CONTROL, "no-cache"),
        (header::VARY, "accept-encoding"),
    ];
    Some(if is_cached {
        (StatusCode::NOT_MODIFIED, caching).into_response()
    } else {
        (caching, coding, [(header::CONTENT_TYPE, media_type)], file.data).into_response()
    })
}

fn accepts(request: &HeaderMap, coding: &str) -> bool {
    items(request, header::ACCEPT_ENCODING).any(|item| {
        let (name, weight) = item.split_once(';').unwrap_or((item, ""));
        name.trim() == coding && weight.trim().trim_start_matches("q=").parse() != Ok(0.0)
    })
}

/// The items of a header that is a list.
fn items(request: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    let values = request.get_all(name).into_iter().filter_map(|value| value.to_str().ok());
    values.flat_map(|value| value.split(',')).map(str::trim)
}
