//! A verdict told by word, shape and colour.

use entail_api::Tone;
use leptos::prelude::*;

use super::{Glyph, Icon};

/// Without a tone, the verdict is still to come.
#[component]
pub fn Badge(#[prop(into)] tone: Option<Tone>, #[prop(into)] word: String) -> impl IntoView {
    let (class, glyph) = match tone {
        Some(Tone::Holds) => ("badge holds", Glyph::Check),
        Some(Tone::Warned) => ("badge warned", Glyph::Warning),
        Some(Tone::Fails) => ("badge fails", Glyph::Close),
        Some(Tone::Unknown) => ("badge unknown", Glyph::Question),
        Some(Tone::BadInput) => ("badge bad-input", Glyph::Warning),
        None => ("badge", Glyph::Clock),
    };
    view! { <span class=class><Icon glyph /><span>{word}</span></span> }.into_any()
}
