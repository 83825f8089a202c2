//! The pages. All but the status are one HTML file, and the script in it reads the address.

use std::sync::Arc;

use axum::Router;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use entail_api::Failure;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::access::missing;
use super::preview::Preview;
use super::{App, AppState, Refusal, assets, policy, status};
use crate::store::Kind;

const HTML: &str = "text/html";

type Id = Result<Path<String>, PathRejection>;

pub fn router() -> Router<Arc<App>> {
    Router::new()
        .route("/", get(page))
        .route("/compare", get(unsaved_comparison_page))
        .route("/lessons", get(lessons_page))
        .route("/lessons/{*place}", get(lesson_page))
        .route("/c/{id}", get(comparison_page))
        .route("/r/{id}", get(run_page))
        .route("/x/{id}", get(run_page))
        .route("/status", get(status::page))
        .layer(policy::for_pages("'none'"))
        .route("/embed/{id}", get(run_page).layer(policy::for_pages("*")))
}

async fn page(State(app): AppState) -> Result<impl IntoResponse, Refusal> {
    Ok(([(header::CACHE_CONTROL, "no-cache"), (header::CONTENT_TYPE, HTML)], index(&app)?))
}

fn index(app: &App) -> Result<String, Refusal> {
    let html = assets::text("index.html").ok_or_else(no_page)?;
    Ok(html.replace("\"/assets/", &format!("\"{}/assets/", app.settings.base_path)))
}

fn no_page() -> Refusal {
    let error = Failure::internal("this build has no page; `cargo xtask build` includes it");
    Refusal::new(StatusCode::SERVICE_UNAVAILABLE, error)
}

fn page_with(app: &App, status: StatusCode, preview: &Preview) -> Result<Response, Refusal> {
    let html = preview.put_into(&index(app)?);
    Ok((status, [(header::CONTENT_TYPE, HTML)], html).into_response())
}

/// The page's script tells the reader why there is nothing to show.
async fn missing_page(app: &App, kind: Kind, id: &str) -> Result<Response, Refusal> {
    let refusal = missing(app, kind, id).await;
    let title = if refusal.status() == StatusCode::GONE { "Deleted" } else { "Not found" };
    page_with(app, refusal.status(), &Preview::plain(title, refusal.message()))
}

async fn run_page(State(app): AppState, id: Id) -> Result<Response, Refusal> {
    let Path(id) = id?;
    let Some(run) = app.store.run(&id).await? else {
        return missing_page(&app, Kind::Run, &id).await;
    };
    page_with(&app, StatusCode::OK, &Preview::of_run(&run))
}

async fn comparison_page(State(app): AppState, id: Id) -> Result<Response, Refusal> {
    let Path(id) = id?;
    match app.store.comparison(&id).await? {
        Some(comparison) => page_with(&app, StatusCode::OK, &Preview::of_comparison(&comparison)),
        None => missing_page(&app, Kind::Comparison, &id).await,
    }
}

async fn unsaved_comparison_page(State(app): AppState) -> Result<Response, Refusal> {
    page_with(&app, StatusCode::OK, &Preview::plain("Comparison", "Several runs, side by side."))
}

async fn lessons_page(State(app): AppState) -> Result<Response, Refusal> {
    page_with(
        &app,
        StatusCode::OK,
        &Preview::plain("Lessons", "Guided lessons on SMT and model checking."),
    )
}

/// `place` is a lesson's name, and perhaps the number of a page.
async fn lesson_page(State(app): AppState, place: Id) -> Result<Response, Refusal> {
    #[derive(Deserialize)]
    struct Lesson {
        name: String,
        title: String,
        summary: String,
        pages: Vec<IgnoredAny>,
    }
    let Path(place) = place?;
    let (name, number) = place.trim_end_matches('/').split_once('/').unwrap_or((&place, "1"));
    let (name, number) = (name.trim_end_matches('/'), number.parse().unwrap_or(0));
    let lessons = assets::text("lessons.json").ok_or_else(no_page)?;
    let lessons: Vec<Lesson> = serde_json::from_str(&lessons).map_err(anyhow::Error::from)?;
    match lessons.iter().find(|it| it.name == name && (1..=it.pages.len()).contains(&number)) {
        Some(lesson) => {
            page_with(&app, StatusCode::OK, &Preview::plain(&lesson.title, &lesson.summary))
        }
        None => {
            page_with(&app, StatusCode::NOT_FOUND, &Preview::plain("Not found", "No such lesson."))
        }
    }
}
