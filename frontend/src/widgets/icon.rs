//! Line icons on a grid of 16 by 16.

use leptos::prelude::*;

#[derive(Clone, Copy)]
pub enum Glyph {
    Back,
    Check,
    Clock,
    Close,
    Copy,
    Download,
    First,
    Last,
    Link,
    Next,
    Open,
    Pause,
    Play,
    Question,
    Screen,
    Share,
    Theme,
    Warning,
}

impl Glyph {
    fn path(self) -> &'static str {
        match self {
            Glyph::Back => "M10 3.5L5.5 8l4.5 4.5",
            Glyph::Check => "M3.5 8.5l3 3 6-7",
            Glyph::Clock => "M8 2.5a5.5 5.5 0 100 11 5.5 5.5 0 000-11M8 5v3l2 1.5",
            Glyph::Close => "M4 4l8 8M12 4l-8 8",
            Glyph::Copy => "M5.5 5.5h8v8h-8zM2.5 10.5v-8h8",
            Glyph::Download => "M8 2.5v8M4.5 7.5L8 11l3.5-3.5M3 13.5h10",
            Glyph::First => "M12 3.5L7.5 8l4.5 4.5M4 3.5v9",
            Glyph::Last => "M4 3.5L8.5 8 4 12.5M12 3.5v9",
            Glyph::Link => "M6 10l4-4M7 4l1-1a3.5 3.5 0 015 5l-1 1M9 12l-1 1a3.5 3.5 0 01-5-5l1-1",
            Glyph::Next => "M6 3.5L10.5 8 6 12.5",
            Glyph::Open => "M2 3.5h4l1.5 2H14v7H2z",
            Glyph::Pause => "M4.5 3.5H6v9H4.5zM10 3.5h1.5v9H10z",
            Glyph::Play => "M5 3.5l7.5 4.5L5 12.5z",
            Glyph::Question => "M5.5 5.5a2.5 2.5 0 114 2C8.5 8.2 8 8.6 8 10M8 12.8v.2",
            Glyph::Screen => "M1.5 2.5h13M2.5 2.5v8h11v-8M8 10.5V12l-2.5 2M8 12l2.5 2",
            Glyph::Share => "M8 10V2M5 5l3-3 3 3M3 8.5v5h10v-5",
            Glyph::Theme => "M8 2a6 6 0 100 12A6 6 0 008 2v12M8 5h4.5M8 8h6M8 11h4.5",
            Glyph::Warning => "M8 2l6.5 11.5h-13zM8 6.5V9M8 11.3v.1",
        }
    }
}

#[component]
pub fn Icon(glyph: Glyph) -> impl IntoView {
    view! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=glyph.path() /></svg> }
        .into_any()
}
