//! The workers and the queue, as JSON and as a page that needs no script.

use axum::Json;
use axum::extract::State;
use axum::http::header::REFRESH;
use axum::response::{Html, IntoResponse};
use entail_api::Versions;
use entail_present::counted;
use html_escape::encode_text;
use serde::Serialize;
use utoipa::ToSchema;

use super::{App, AppState, operations};
use crate::cluster::{Member, Standing};

#[derive(Serialize, ToSchema)]
pub struct ServerStatus {
    versions: Versions,
    /// Whether the broker can hand out runs; null if the server has workers of its own.
    broker: Option<bool>,
    /// Why it cannot.
    #[schema(value_type = Option<String>)]
    problem: Option<&'static str>,
    /// Why a new run would be refused.
    refusal: Option<String>,
    /// Runs in the queue.
    waiting: usize,
    /// Computations that have been given to workers.
    running: usize,
    /// How many of those there can be at once, without the extra one.
    slots: usize,
    /// One of other versions than the server's gets no runs.
    workers: Vec<Member>,
}

/// Show the workers and the queue
#[utoipa::path(
    get,
    path = "/api/v1/status",
    responses((status = 200, body = ServerStatus, description = "The workers and the queue")),
)]
pub async fn read(State(app): AppState) -> Json<ServerStatus> {
    Json(ServerStatus::of(&app).await)
}

pub async fn page(State(app): AppState) -> impl IntoResponse {
    let (status, base) = (ServerStatus::of(&app).await, &app.settings.base_path);
    let html = format!(
        include_str!("status.html"),
        base = base,
        verdict = status.verdict(),
        queue = status.queue(),
        workers = status.table(),
        release = release(&status.versions),
    );
    ([(REFRESH, "5")], Html(html))
}

impl ServerStatus {
    async fn of(app: &App) -> ServerStatus {
        let (metrics, versions) = (&app.metrics, entail_jobs::versions());
        let [waiting, running, slots] =
            [&metrics.waiting, &metrics.running, &metrics.slots].map(|it| it.get() as usize);
        let own = || Member {
            name: "this server".into(),
            versions: versions.clone(),
            slots,
            running,
            helping: 0,
            draining: false,
        };
        let workers = app.roster.as_ref().map_or_else(|| vec![own()], |roster| roster.members());
        let problem = app.roster.as_ref().and_then(|roster| roster.broker_fault());
        let broker = app.roster.as_ref().map(|_| problem.is_none());
        let refusal = operations::check_room(app).await.err().map(|it| it.message().into());
        ServerStatus { versions, broker, problem, refusal, waiting, running, slots, workers }
    }

    fn verdict(&self) -> String {
        if let Some(refusal) = &self.refusal {
            return format!("New runs are refused: {}.", encode_text(refusal));
        }
        match (self.problem, self.slots) {
            (Some(problem), _) => {
                let (initial, rest) = problem.split_at(1);
                format!("{}{rest}. New runs are kept until it is back.", initial.to_uppercase())
            }
            (_, 0) => "There is no worker. New runs are kept until one comes.".into(),
            _ => "Entail is taking runs.".into(),
        }
    }

    fn queue(&self) -> String {
        let (running, slots) = (counted(self.running, "run"), counted(self.slots, "slot"));
        format!("{running} under way and {} waiting, with {slots} in all.", self.waiting)
    }

    fn table(&self) -> String {
        if self.workers.is_empty() {
            return String::new();
        }
        let rows: String = self.workers.iter().map(row).collect();
        format!(
            "<div class=\"table-frame\"><table><thead><tr><th>Worker</th><th>State</th>\
             <th class=\"number\">Slots</th><th class=\"number\">Runs</th>\
             <th class=\"number\">Helping</th></tr></thead><tbody>{rows}</tbody></table></div>"
        )
    }
}

fn row(worker: &Member) -> String {
    let Member { slots, running, helping, .. } = worker;
    let (tone, why) = match worker.standing() {
        Standing::Ready => ("holds", String::new()),
        Standing::Draining => ("unknown", String::new()),
        Standing::Refused => ("fails", format!(" It runs {}.", release(&worker.versions))),
    };
    let state = format!("<span class=\"badge {tone}\">{}</span>{why}", worker.standing().name());
    let counts = [slots, running, helping].map(|it| format!("<td class=\"number\">{it}</td>"));
    let (name, counts) = (encode_text(&worker.name), counts.concat());
    format!("<tr><td>{name}</td><td>{state}</td>{counts}</tr>")
}

fn release(versions: &Versions) -> String {
    encode_text(&versions.to_string()).into_owned()
}
