//! What is in each job's editor, saved at every change.
//!
//! Text that was typed and never run exists nowhere else. When something would take its place (an
//! example, a file, a fork, typing in another tab), it moves to a shelf that the history lists.

use entail_api::{Job, Request, Source};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Notice, storage};

const SHELF: &str = "shelf";
const LAST_JOB: &str = "job";
const SHELVED: usize = 20;

#[derive(Clone, Serialize, Deserialize)]
struct Draft {
    request: Request,
    /// Whether this is the only copy of the text.
    unsent: bool,
}

#[derive(Clone, Copy)]
pub struct Drafts {
    /// This tab's own drafts, which last even where storage fails.
    current: StoredValue<Vec<Draft>>,
    /// The newest comes first.
    pub shelf: RwSignal<Vec<Request>>,
    saving: StoredValue<bool>,
    is_stored: bool,
    notice: Notice,
}

fn key(job: Job) -> String {
    format!("draft.{}", job.name())
}

fn same_texts(first: &Request, second: &Request) -> bool {
    Source::ALL.iter().all(|&source| first.text(source) == second.text(source))
        && first.task.headers() == second.task.headers()
}

fn is_blank(request: &Request) -> bool {
    Source::ALL.iter().filter_map(|&source| request.text(source)).all(|t| t.trim().is_empty())
        && written_headers(request) == 0
}

fn written_headers(request: &Request) -> usize {
    request.task.headers().iter().filter(|header| !header.text.trim().is_empty()).count()
}

impl Drafts {
    pub fn new(notice: Notice) -> Drafts {
        let shelf = RwSignal::new(storage::load(SHELF).unwrap_or_default());
        Drafts { shelf, is_stored: true, ..Drafts::apart(notice) }
    }

    /// Drafts that go with their view, and touch none of the stored ones.
    pub fn apart(notice: Notice) -> Drafts {
        let (current, shelf) = Default::default();
        Drafts { current, shelf, saving: StoredValue::new(true), is_stored: false, notice }
    }

    pub fn last_job() -> Job {
        storage::load(LAST_JOB).unwrap_or(Job::ALL[0])
    }

    pub fn remember_job(job: Job) {
        storage::save(LAST_JOB, &job);
    }

    pub fn get(self, job: Job) -> Option<Request> {
        self.latest(job).map(|draft| draft.request)
    }

    /// Saves `edited`, which the user made out of `original`.
    pub fn revise(self, original: &Request, edited: Request) {
        let continued = self.latest(edited.job());
        let was_unsent = continued.is_some_and(|d| d.unsent && same_texts(&d.request, original));
        let unsent = was_unsent || !same_texts(original, &edited);
        // An option can take a whole editor away, and its text does not live on then.
        let is_dropped = |&source: &Source| {
            let was_written = original.text(source).is_some_and(|text| !text.trim().is_empty());
            was_written && edited.text(source).is_none()
        };
        let loses_header = edited.task.headers().len() < original.task.headers().len()
            && written_headers(&edited) < written_headers(original);
        let parent = (!Source::ALL.iter().any(is_dropped) && !loses_header).then_some(original);
        self.put(Draft { request: edited, unsent }, parent);
    }

    /// Saves a request that does not descend from the present draft.
    pub fn replace(self, request: Request, unsent: bool) {
        self.put(Draft { request, unsent }, None);
    }

    /// Notes that the server now has this text.
    pub fn mark_sent(self, request: &Request) {
        if self.get(request.job()).as_ref() == Some(request) {
            self.put(Draft { request: request.clone(), unsent: false }, Some(request));
        }
    }

    pub fn unshelve(self, request: &Request) {
        self.change_shelf(|shelf| shelf.retain(|shelved| shelved != request));
    }

    fn own(self, job: Job) -> Option<Draft> {
        self.current.read_value().iter().find(|draft| draft.request.job() == job).cloned()
    }

    fn latest(self, job: Job) -> Option<Draft> {
        self.own(job).or_else(|| self.is_stored.then(|| storage::load(&key(job)))?)
    }

    fn put(self, draft: Draft, parent: Option<&Request>) {
        if self.is_stored {
            self.store(&draft, parent);
        }
        self.current.update_value(|drafts| {
            drafts.retain(|other| other.request.job() != draft.request.job());
            drafts.push(draft);
        });
    }

    fn store(self, draft: &Draft, parent: Option<&Request>) {
        let job = draft.request.job();
        // After a failed save, what is stored is only an earlier state of this tab's draft.
        let stored = self.saving.get_value().then(|| storage::load(&key(job))).flatten();
        for Draft { request, unsent } in [self.own(job), stored].into_iter().flatten() {
            let lives_on =
                parent.into_iter().chain([&draft.request]).any(|r| same_texts(r, &request));
            if unsent && !is_blank(&request) && !lives_on {
                self.shelve(request);
            }
        }
        Drafts::remember_job(job);
        self.report(storage::save(&key(job), draft));
    }

    fn shelve(self, request: Request) {
        self.change_shelf(|shelf| {
            shelf.retain(|shelved| !same_texts(shelved, &request));
            shelf.insert(0, request);
            shelf.truncate(SHELVED);
        });
    }

    fn change_shelf(self, change: impl FnOnce(&mut Vec<Request>)) {
        self.shelf.update(|shelf| {
            // Other tabs may have added to it.
            let stored: Vec<Request> = storage::load(SHELF).unwrap_or_default();
            let added: Vec<Request> = stored.into_iter().filter(|r| !shelf.contains(r)).collect();
            shelf.splice(0..0, added);
            change(shelf);
            if !storage::save(SHELF, shelf) {
                self.notice.show("Your earlier draft is under History until this tab closes.");
            }
        });
    }

    /// Warns once when saving stops working, not at each key.
    fn report(self, saved: bool) {
        if self.saving.get_value() && !saved {
            self.notice.show("This browser cannot store the draft. Run it or copy it to keep it.");
        }
        self.saving.set_value(saved);
    }
}
