//! A verdict told by word, shape and colour.

use entail_present::Tone;
use leptos::prelude::*;

use super::{Glyph, Icon};
use crate::state::Shown;

/// Without a tone, the verdict is still to come. Within a run, none is plain green that the
/// run's warnings qualify.
#[component]
pub fn Badge(
    #[prop(into)] tone: Option<Tone>,
    #[prop(into)] word: String,
    /// That of the claim which it is about.
    #[prop(optional_no_strip)]
    line: Option<usize>,
) -> impl IntoView {
    let (class, glyph) = match tone {
        Some(Tone::Holds) if !Shown::is_doubted(line) => ("badge holds", Glyph::Check),
        Some(Tone::Holds | Tone::Warned) => ("badge warned", Glyph::Warning),
        Some(Tone::Fails) => ("badge fails", Glyph::Close),
        Some(Tone::Unknown) => ("badge unknown", Glyph::Question),
        Some(Tone::BadInput) => ("badge bad-input", Glyph::Warning),
        None => ("badge", Glyph::Clock),
    };
    view! { <span class=class><Icon glyph /><span>{word}</span></span> }.into_any()
}
