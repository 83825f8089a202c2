//! The runs that this browser has started or opened. The server keeps no such list.

use std::collections::HashSet;

use entail_api::{Job, Outcome, Request, Run, Source};
use entail_present::Tone;
use entail_present::prelude::*;
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Watch, storage};
use crate::format;

const KEY: &str = "history";
/// Together these leave most of the browser's storage to drafts.
const ENTRIES: usize = 300;
const WORD_BYTES: usize = 2000;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub id: String,
    pub job: Job,
    pub strategy: Option<String>,
    pub created_ms: i64,
    pub excerpt: String,
    #[serde(default)]
    pub title: String,
    /// Absent until this browser has seen the run end.
    pub verdict: Option<(Tone, String)>,
    /// The distinct words of the input, so that a name deep in a long formula can be found.
    words: String,
    /// Lets this browser cancel, retitle and delete the run.
    token: Option<String>,
}

impl Entry {
    fn new(run: &Run) -> Entry {
        let headline = run.result.as_ref().map(Outcome::headline);
        Entry {
            id: run.id.clone(),
            job: run.request.job(),
            strategy: format::strategy(&run.request).map(String::from),
            created_ms: run.created_ms,
            excerpt: format::request_excerpt(&run.request),
            title: run.title.clone(),
            verdict: headline.map(|headline| (headline.tone, headline.verdict)),
            words: distinct_words(&run.request),
            token: run.token.clone(),
        }
    }

    /// All that a search looks through.
    pub fn searchable(&self) -> String {
        let verdict = self.verdict.as_ref().map_or("", |(_, verdict)| verdict);
        let warned = if matches!(self.verdict, Some((Tone::Warned, _))) { "warning" } else { "" };
        let strategy = self.strategy.as_deref().unwrap_or_default();
        [self.job.name(), strategy, verdict, warned, &self.title, &self.excerpt, &self.words]
            .join(" ")
    }
}

fn distinct_words(request: &Request) -> String {
    let texts = Source::ALL.iter().filter_map(|&source| request.text(source));
    let parts = texts.flat_map(|text| text.split(|c: char| c.is_whitespace() || "()|".contains(c)));
    let (mut seen, mut words) = (HashSet::new(), String::new());
    for word in parts {
        if words.len() + word.len() < WORD_BYTES && seen.insert(word) {
            words.extend([word, " "]);
        }
    }
    words
}

#[derive(Clone, Copy)]
pub struct History {
    /// The newest comes first.
    pub entries: RwSignal<Vec<Entry>>,
}

impl History {
    pub fn new() -> History {
        History { entries: RwSignal::new(storage::load(KEY).unwrap_or_default()) }
    }

    /// Takes in what other tabs have added.
    pub fn refresh(self) {
        if let Some(entries) = storage::load(KEY) {
            self.entries.set(entries);
        }
    }

    pub fn record(self, run: &Run) {
        let new = Entry::new(run);
        self.change(|entries| match entries.iter_mut().find(|entry| entry.id == new.id) {
            Some(entry) => (entry.verdict, entry.title) = (new.verdict, new.title),
            None => {
                entries.insert(0, new);
                entries.truncate(ENTRIES);
            }
        });
    }

    /// Records each run that `watch` comes to show, and then its verdict.
    pub fn record_from(self, watch: Watch) {
        Effect::new(move || {
            if let Some(run) = watch.run.get() {
                self.record(&run);
            }
        });
    }

    pub fn forget(self, id: &str) {
        self.change(|entries| entries.retain(|entry| entry.id != id));
    }

    /// Only the browser that started a run has its token.
    pub fn token(self, run: &Run) -> Option<String> {
        let entries = self.entries.read_untracked();
        let stored = || entries.iter().find(|entry| entry.id == run.id)?.token.clone();
        run.token.clone().or_else(stored)
    }

    fn change(self, change: impl FnOnce(&mut Vec<Entry>)) {
        self.refresh();
        self.entries.update(|entries| {
            change(entries);
            storage::save(KEY, entries);
        });
    }
}
