//! What is kept beside runs: titles and notes, stored comparisons, and imports.

pub mod comparisons;
mod controls;
mod import;
mod run;

pub use import::{import, import_button, is_run_file};
pub use run::{document_title, heading};

use leptos::prelude::*;

pub fn notes_view(notes: String) -> Option<AnyView> {
    (!notes.is_empty())
        .then(|| view! { <p class="caption-notes" dir="auto">{notes}</p> }.into_any())
}
