//! The addresses of the page, kept in step with the browser's.

use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use web_sys::UrlSearchParams;

use crate::bridge::on_server;

#[derive(Clone, Debug, PartialEq)]
pub enum Route {
    Home,
    Run(String),
    Compare(Vec<String>),
    /// One that was given a title, and so is stored.
    Comparison(String),
    Embed(String),
    /// The run that posed an exercise, or an attempt at one.
    Exercise(String),
    Lessons,
    /// A lesson's name and one of its pages, counted from 1.
    Lesson(String, usize),
}

impl Route {
    pub fn address(&self) -> String {
        on_server(&match self {
            Route::Home => "/".into(),
            Route::Run(id) => format!("/r/{id}"),
            Route::Comparison(id) => format!("/c/{id}"),
            Route::Compare(ids) => format!("/compare?runs={}", ids.join(",")),
            Route::Exercise(id) => format!("/x/{id}"),
            Route::Lessons => "/lessons".into(),
            Route::Lesson(name, 1) => format!("/lessons/{name}"),
            Route::Lesson(name, page) => format!("/lessons/{name}/{page}"),
            Route::Embed(id) => format!("/embed/{id}"),
        })
    }

    /// Home and a run's link are one page, so that running or forking leaves the editor in place.
    pub fn is_workbench(&self) -> bool {
        matches!(self, Route::Home | Route::Run(_))
    }

    /// The address with its host, for use elsewhere.
    pub fn link(&self) -> String {
        location().origin().unwrap_or_default() + &self.address()
    }

    fn current() -> Route {
        let path = location().pathname().unwrap_or_default();
        let path = path.strip_prefix(&on_server("")).unwrap_or_default();
        match path.trim_matches('/').split('/').collect::<Vec<_>>()[..] {
            ["r", id] => Route::Run(id.into()),
            ["x", id] => Route::Exercise(id.into()),
            ["embed", id] => Route::Embed(id.into()),
            ["c", id] => Route::Comparison(id.into()),
            ["lessons"] => Route::Lessons,
            ["lessons", name] => Route::Lesson(name.into(), 1),
            ["lessons", name, page] => Route::Lesson(name.into(), page.parse().unwrap_or(0)),
            ["compare"] => Route::Compare(compared_ids()),
            _ => Route::Home,
        }
    }
}

fn compared_ids() -> Vec<String> {
    let query = UrlSearchParams::new_with_str(&location().search().unwrap_or_default());
    let runs = query.ok().and_then(|query| query.get("runs")).unwrap_or_default();
    runs.split(',').map(str::trim).filter(|id| !id.is_empty()).map(String::from).collect()
}

#[derive(Clone, Copy)]
pub struct Router {
    pub route: ReadSignal<Route>,
    set_route: WriteSignal<Route>,
    moves_browser: bool,
}

impl Router {
    pub fn new() -> Router {
        let (route, set_route) = signal(Route::current());
        window_event_listener(ev::popstate, move |_| set_route.set(Route::current()));
        Router { route, set_route, moves_browser: true }
    }

    /// One that starts at home and leaves the browser's address alone.
    pub fn apart() -> Router {
        let (route, set_route) = signal(Route::Home);
        Router { route, set_route, moves_browser: false }
    }

    fn history(self) -> Option<web_sys::History> {
        window().history().ok().filter(|_| self.moves_browser)
    }

    pub fn is_at(self, route: &Route) -> bool {
        *self.route.read_untracked() == *route
    }

    /// As `go`, but Back skips the present address.
    pub fn redirect(self, route: Route) {
        if let Some(history) = self.history() {
            _ = history.replace_state_with_url(&JsValue::NULL, "", Some(&route.address()));
        }
        self.set_route.set(route);
    }

    pub fn go(self, route: Route) {
        if self.is_at(&route) {
            return;
        }
        if let Some(history) = self.history() {
            _ = history.push_state_with_url(&JsValue::NULL, "", Some(&route.address()));
        }
        self.set_route.set(route);
    }
}
