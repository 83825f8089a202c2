//! Presentation mode: large type, and only what an audience needs. The styles do the rest.

use leptos::ev::{self, KeyboardEvent};
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use web_sys::{Element, UrlSearchParams};

use crate::state::Router;
use crate::widgets::{Glyph, Icon};

/// In the address's query, so that a link can open in this mode.
pub const FLAG: &str = "present";

#[derive(Clone, Copy)]
pub struct Presenting {
    is_on: RwSignal<bool>,
    hides_input: RwSignal<bool>,
}

impl Presenting {
    pub fn new(router: Router) -> Presenting {
        let is_on = RwSignal::new(query().is_some_and(|query| query.has(FLAG)));
        let presenting = Presenting { is_on, hides_input: RwSignal::new(false) };
        Effect::new(move || {
            // A new address comes without the flag.
            router.route.track();
            write_flag(is_on.get());
        });
        Effect::new(move || {
            let Some(root) = document().document_element() else { return };
            _ = match (is_on.get(), presenting.hides_input.get()) {
                (false, _) => root.remove_attribute("data-presenting"),
                (true, false) => root.set_attribute("data-presenting", "all"),
                (true, true) => root.set_attribute("data-presenting", "result"),
            };
        });
        window_event_listener(ev::keydown, move |key| presenting.press(&key));
        presenting
    }

    pub fn show_input(self) {
        self.hides_input.set(false);
    }

    fn press(self, key: &KeyboardEvent) {
        let is_in =
            |selector| matches!(event_target::<Element>(key).closest(selector), Ok(Some(_)));
        let has_modifier = key.alt_key() || key.ctrl_key() || key.meta_key();
        let has_dialog = crate::dialogs::is_any_open();
        match key.key().as_str() {
            _ if has_modifier || has_dialog || key.repeat() || key.default_prevented() => {}
            "Escape" => self.is_on.set(false),
            "p" | "P" if !is_in("input:not([type=range]), textarea, select, .editor") => {
                self.is_on.update(|is_on| *is_on = !*is_on);
            }
            _ => {}
        }
    }
}

pub fn query() -> Option<UrlSearchParams> {
    UrlSearchParams::new_with_str(&location().search().ok()?).ok()
}

/// Adds no entry to the browser's history.
fn write_flag(is_on: bool) -> Option<()> {
    let query = query().filter(|query| query.has(FLAG) != is_on)?;
    if is_on {
        query.set(FLAG, "1")
    } else {
        query.delete(FLAG)
    }
    let address = format!("{}?{}", location().pathname().ok()?, String::from(query.to_string()));
    let address = Some(address.trim_end_matches('?'));
    window().history().ok()?.replace_state_with_url(&JsValue::NULL, "", address).ok()
}

/// For the header. One button enters and leaves, so that it keeps the focus.
pub fn controls() -> AnyView {
    let Presenting { is_on, hides_input } = expect_context();
    view! {
        <div class="presenter">
            <button class="quiet input-switch" on:click=move |_| hides_input.set(!hides_input.get())>
                {move || if hides_input.get() { "Show input" } else { "Hide input" }}
            </button>
            <button
                class="quiet"
                aria-label=move || if is_on.get() { "Stop presenting" } else { "Present" }
                title=move || if is_on.get() { "Stop presenting (Esc)" } else { "Present in large type (P)" }
                on:click=move |_| is_on.set(!is_on.get())
            >
                <Icon glyph=Glyph::Screen />
                <span>"Stop presenting"</span>
            </button>
        </div>
    }
    .into_any()
}
