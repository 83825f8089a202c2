//! The examples of `examples/`, built into the page.

use std::sync::LazyLock;

use entail_api::{Job, Request, Source};
use include_dir::{Dir, include_dir};
use serde::Deserialize;

use crate::jobs;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../examples");

/// An entry of `gallery.json`. The browser tests run each one.
#[derive(Deserialize)]
pub struct Example {
    pub job: Job,
    pub title: String,
    pub description: String,
    /// One for each of the job's fields.
    files: Vec<String>,
    #[serde(default)]
    options: serde_json::Map<String, serde_json::Value>,
}

static EXAMPLES: LazyLock<Vec<Example>> =
    LazyLock::new(|| serde_json::from_str(file("gallery.json")).unwrap_or_default());

fn file(path: &str) -> &'static str {
    FILES.get_file(path).and_then(|file| file.contents_utf8()).unwrap_or_default()
}

pub fn examples(job: Job) -> impl Iterator<Item = &'static Example> {
    EXAMPLES.iter().filter(move |example| example.job == job)
}

/// What a job shows on a first visit.
pub fn first_request(job: Job) -> Request {
    examples(job).next().map_or_else(|| jobs::blank_request(job), Example::request)
}

/// The example whose text a request starts from, unchanged.
pub fn example_of(request: &Request) -> Option<&'static Example> {
    examples(request.job())
        .find(|example| example.texts().all(|(source, text)| request.text(source) == Some(text)))
}

impl Example {
    pub fn request(&self) -> Request {
        let with_options = Request::with_options(self.job, self.options.clone());
        let mut request =
            jobs::with_fields(with_options.unwrap_or_else(|_| Request::new(self.job, "")));
        self.texts().for_each(|(source, text)| request.set_text(source, text.to_string()));
        request
    }

    fn texts(&self) -> impl Iterator<Item = (Source, &'static str)> {
        let fields = jobs::page(self.job).fields.iter();
        fields.zip(&self.files).map(|(field, path)| (field.source, file(path)))
    }
}
