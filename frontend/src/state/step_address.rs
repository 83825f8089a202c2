//! The step that a stepper shows, kept in the address as `?NAME=STEP`. Steps count from 1 there.

use leptos::prelude::*;
use wasm_bindgen::JsValue;
use web_sys::UrlSearchParams;

use super::{Route, Router, Workbench};

#[derive(Clone)]
pub struct StepAddress {
    name: String,
    /// That of the run whose steps these are. An edit leaves the run in sight under another.
    route: Route,
    router: Router,
}

impl StepAddress {
    /// For a stepper of the run that is shown. No two of them may share a name.
    pub fn new(name: &str) -> StepAddress {
        let router = expect_context::<Router>();
        let run = use_context::<Workbench>().and_then(|bench| bench.watch.run.get_untracked());
        let route = run.map_or(router.route.get_untracked(), |run| Route::Run(run.id.clone()));
        StepAddress { name: name.into(), route, router }
    }

    pub fn read(&self) -> Option<usize> {
        self.query()?.get(&self.name)?.parse::<usize>().ok()?.checked_sub(1)
    }

    /// Adds no entry to the browser's history.
    pub fn write(&self, step: Option<usize>) {
        let (Some(query), Ok(history)) = (self.query(), window().history()) else { return };
        match step {
            Some(step) => query.set(&self.name, &(step + 1).to_string()),
            None => query.delete(&self.name),
        }
        let address = format!("{}?{}", self.route.address(), String::from(query.to_string()));
        _ = history.replace_state_with_url(&JsValue::NULL, "", Some(address.trim_end_matches('?')));
    }

    pub fn link(&self, step: usize) -> String {
        format!("{}?{}={}", self.route.link(), self.name, step + 1)
    }

    fn query(&self) -> Option<UrlSearchParams> {
        self.router.is_at(&self.route).then_some(())?;
        UrlSearchParams::new_with_str(&location().search().ok()?).ok()
    }
}
