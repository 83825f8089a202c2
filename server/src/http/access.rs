//! Who may change a run or a comparison, and what is said of one that is not there.

use axum::http::{HeaderMap, StatusCode, header};

use super::{App, Refusal};
use crate::store::Kind;

fn noun(kind: Kind) -> &'static str {
    match kind {
        Kind::Run => "run",
        Kind::Comparison => "comparison",
    }
}

/// Refuses all but the creator, who wants to `act` on it.
pub async fn authorize(
    app: &App,
    kind: Kind,
    id: &str,
    headers: &HeaderMap,
    act: &str,
) -> Result<(), Refusal> {
    let noun = noun(kind);
    let token = bearer_token(headers).ok_or_else(|| {
        let message = format!("to {act} a {noun}, send its token as `Authorization: Bearer TOKEN`");
        Refusal::input(StatusCode::UNAUTHORIZED, message)
    })?;
    match app.store.has_token(kind, id, token).await? {
        Some(true) => Ok(()),
        Some(false) => Err(Refusal::input(
            StatusCode::FORBIDDEN,
            format!("only a {noun}'s creator can {act} it"),
        )),
        None => Err(missing(app, kind, id).await),
    }
}

/// 410 if it was deleted, and else 404.
pub async fn missing(app: &App, kind: Kind, id: &str) -> Refusal {
    let noun = noun(kind);
    match app.store.was_deleted(id).await {
        Ok(true) => Refusal::input(StatusCode::GONE, format!("this {noun} has been deleted")),
        Ok(false) => {
            Refusal::input(StatusCode::NOT_FOUND, format!("there is no {noun} with this id"))
        }
        Err(error) => error.into(),
    }
}

fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}
