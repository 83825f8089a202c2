//! Tells the page whether the strategy `llm` can be used.

use axum::Json;
use axum::extract::State;
use entail_api::LanguageModel;

use super::AppState;

/// Name the language model
#[utoipa::path(
    get,
    path = "/api/v1/llm",
    responses((status = 200, body = LanguageModel, description = "The model's name, or null")),
)]
pub async fn name(State(app): AppState) -> Json<LanguageModel> {
    Json(LanguageModel { model: app.host.model_name().map(String::from) })
}
