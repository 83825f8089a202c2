//! The server's HTTP routes, as the page uses them.

use entail_api::{Caption, Comparison, Event, LanguageModel, Outcome, Request, Run};
use futures::StreamExt;
use futures::channel::mpsc;
use gloo_net::http;
use js_sys::encode_uri_component;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::{EventSource, MessageEvent};

use crate::bridge::on_server;
use crate::format;
use crate::state::storage;

const RUNS: &str = "/api/v1/runs";
const COMPARISONS: &str = "/api/v1/comparisons";

thread_local! {
    /// Gives this browser a turn of its own among all that share its address.
    static NAME: String = storage::load("client").unwrap_or_else(|| {
        let name = ((js_sys::Math::random() * 1e15) as u64).to_string();
        storage::save("client", &name);
        name
    });
}

/// Why a request came to nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Trouble {
    pub message: String,
    /// Whether the same request may succeed later.
    pub passing: bool,
    /// How long the server asks to be left alone.
    pub wait_s: Option<u16>,
}

impl From<gloo_net::Error> for Trouble {
    fn from(_: gloo_net::Error) -> Trouble {
        Trouble { message: "The server cannot be reached.".into(), passing: true, wait_s: None }
    }
}

pub async fn create(request: &Request) -> Result<Run, Trouble> {
    start(RUNS, serde_json::to_string(request).unwrap_or_default()).await
}

/// For a run whose time is compared with others. It shares no other run's computation.
pub async fn create_fresh(request: &Request) -> Result<Run, Trouble> {
    start(&format!("{RUNS}?fresh=true"), serde_json::to_string(request).unwrap_or_default()).await
}

async fn start(route: &str, body: String) -> Result<Run, Trouble> {
    let request = post(&on_server(route)).header("entail-client", &NAME.with(String::clone));
    read(&send(request.body(body)?).await?)
}

pub async fn fetch(id: &str) -> Result<Run, Trouble> {
    read(&send(http::Request::get(&address(id)).build()?).await?)
}

pub async fn cancel(id: &str, token: &str) -> Result<(), Trouble> {
    let request = post(&format!("{}/cancel", address(id)))
        .header("authorization", &format!("Bearer {token}"));
    send(request.body("{}")?).await.map(drop)
}

/// `address` is that of a run or of a comparison, here and in `delete`.
pub async fn retitle(address: &str, token: &str, caption: &Caption) -> Result<Caption, Trouble> {
    let request = http::Request::put(&format!("{address}/caption"))
        .header("content-type", "application/json")
        .header("authorization", &format!("Bearer {token}"));
    read(&send(request.body(serde_json::to_string(caption).unwrap_or_default())?).await?)
}

pub async fn delete(address: &str, token: &str) -> Result<(), Trouble> {
    let request =
        http::Request::delete(address).header("authorization", &format!("Bearer {token}"));
    send(request.build()?).await.map(drop)
}

pub async fn import(file: String) -> Result<Run, Trouble> {
    start("/api/v1/imports", file).await
}

pub async fn store_comparison(comparison: &Comparison) -> Result<Comparison, Trouble> {
    let body = serde_json::to_string(comparison).unwrap_or_default();
    read(&send(post(&on_server(COMPARISONS)).body(body)?).await?)
}

pub async fn fetch_comparison(id: &str) -> Result<Comparison, Trouble> {
    read(&send(http::Request::get(&comparison_address(id)).build()?).await?)
}

pub fn comparison_address(id: &str) -> String {
    on_server(&format!("{COMPARISONS}/{}", String::from(encode_uri_component(id))))
}

/// A JSON file of the built page.
pub async fn asset<T: DeserializeOwned>(name: &str) -> Result<T, Trouble> {
    read(&send(http::Request::get(&on_server(&format!("/assets/{name}"))).build()?).await?)
}

/// `None` if the server does not tell.
pub async fn language_model() -> Option<LanguageModel> {
    let body = send(http::Request::get(&on_server("/api/v1/llm")).build().ok()?).await.ok()?;
    serde_json::from_str(&body).ok()
}

/// How many runs the server works on at once. `None` if it does not tell.
pub async fn slots() -> Option<usize> {
    #[derive(serde::Deserialize)]
    struct Status {
        slots: usize,
    }
    let body = send(http::Request::get(&on_server("/api/v1/status")).build().ok()?).await.ok()?;
    Some(serde_json::from_str::<Status>(&body).ok()?.slots)
}

pub fn address(id: &str) -> String {
    on_server(&format!("{RUNS}/{}", String::from(encode_uri_component(id))))
}

fn post(address: &str) -> http::RequestBuilder {
    http::Request::post(address).header("content-type", "application/json")
}

async fn send(request: http::Request) -> Result<String, Trouble> {
    let response = request.send().await?;
    let (status, body) = (response.status(), response.text().await?);
    if response.ok() {
        return Ok(body);
    }
    let wait_s = response.headers().get("retry-after").and_then(|seconds| seconds.parse().ok());
    // A proxy refuses in words of its own.
    let message = match (serde_json::from_str(&body), wait_s) {
        (Ok(Outcome::Failed { error }), _) => format::sentence(&error.message),
        (_, Some(seconds)) => format!("The server is busy; try again in {seconds} s."),
        _ => format!("The server answered with status {status}."),
    };
    Err(Trouble { message, passing: status == 429 || status >= 500, wait_s })
}

fn read<T: DeserializeOwned>(body: &str) -> Result<T, Trouble> {
    serde_json::from_str(body).map_err(|_| Trouble {
        message: "This page cannot read the server's answer. Reload it to get a newer one.".into(),
        passing: false,
        wait_s: None,
    })
}

/// A run's events. Dropping this closes the connection.
pub struct Events {
    source: EventSource,
    received: mpsc::UnboundedReceiver<Event>,
}

impl Events {
    pub fn open(id: &str) -> Option<Events> {
        let source = EventSource::new(&format!("{}/events", address(id))).ok()?;
        let (sender, received) = mpsc::unbounded();
        let closer = sender.clone();
        let on_message = Closure::<dyn Fn(MessageEvent)>::new(move |message: MessageEvent| {
            let data = message.data().as_string().unwrap_or_default();
            if let Ok(event) = serde_json::from_str(&data) {
                _ = sender.unbounded_send(event);
            }
        });
        let on_error = Closure::<dyn Fn()>::new(move || closer.close_channel());
        source.set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
        source.set_onerror(Some(on_error.into_js_value().unchecked_ref()));
        Some(Events { source, received })
    }

    /// `None` once the stream has closed or broken.
    pub async fn next(&mut self) -> Option<Event> {
        self.received.next().await
    }
}

impl Drop for Events {
    fn drop(&mut self) {
        self.source.close();
    }
}
