//! `trim`: the trimmed messages, and their statistics.

use entail_api::{Request, Source, TrimAnswer};
use leptos::prelude::*;

use super::{Field, JobPage, Reading};

pub const PAGE: JobPage = JobPage {
    title: "Trim",
    action: "Trim messages",
    welcome: "Entail shortens the formula in each message, and changes nothing else.",
    fields: &[Field::new(Source::Input, "Messages", "Paste JSON or JSON Lines, or drop a file")],
    rewrites_formula: false,
    read: |_| Reading::default(),
    controls: None,
    many_files: None,
};

pub fn view(_: &Request, answer: &TrimAnswer) -> AnyView {
    answer.output.clone().into_any()
}
