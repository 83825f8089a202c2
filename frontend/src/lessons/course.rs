//! The lessons as `static/lessons.js` builds them, and which of their pages have been done here.

use std::sync::Arc;

use entail_api::Request;
use leptos::prelude::*;
use serde::Deserialize;

use crate::client::{self, Trouble};
use crate::state::{Route, Task, storage};

const DONE: &str = "lessons";

#[derive(Deserialize)]
pub struct Lesson {
    pub name: String,
    pub title: String,
    pub summary: String,
    pub pages: Vec<Page>,
}

#[derive(Deserialize)]
pub struct Page {
    pub title: String,
    pub html: String,
    pub request: Request,
    pub tries: Vec<Try>,
}

/// A variation of a page's request, and what it shows.
#[derive(Clone, Deserialize)]
pub struct Try {
    pub label: String,
    pub html: String,
    pub request: Request,
}

impl Lesson {
    pub fn route(&self, number: usize) -> Route {
        Route::Lesson(self.name.clone(), number)
    }
}

#[derive(Clone, Copy)]
pub struct Course {
    lessons: RwSignal<Option<Result<Arc<Vec<Lesson>>, Trouble>>>,
    /// The addresses of pages that were run, or whose exercise was solved.
    done: RwSignal<Vec<String>>,
}

impl Default for Course {
    fn default() -> Course {
        let done = RwSignal::new(storage::load(DONE).unwrap_or_default());
        Course { lessons: RwSignal::new(None), done }
    }
}

impl Course {
    /// Fetches the lessons at their first use.
    pub fn show(self, view: impl Fn(&[Lesson]) -> AnyView + Send + 'static) -> AnyView {
        let fetching = Task::new();
        let fetch = move || {
            self.lessons.set(None);
            fetching.start(async move {
                self.lessons.set(Some(client::asset("lessons.json").await.map(Arc::new)));
            });
        };
        if !matches!(*self.lessons.read_untracked(), Some(Ok(_))) {
            fetch();
        }
        let body = move || match self.lessons.get() {
            Some(Ok(lessons)) => untrack(|| view(&lessons)),
            Some(Err(trouble)) => view! {
                <main class="lessons stack">
                    <h1>"Lessons"</h1>
                    <p class="banner" role="alert">{trouble.message}</p>
                    <div><button on:click=move |_| fetch()>"Try again"</button></div>
                </main>
            }
            .into_any(),
            None => view! { <main><p id="loading">"Loading the lessons…"</p></main> }.into_any(),
        };
        body.into_any()
    }

    pub fn is_done(self, page: &Route) -> bool {
        self.done.read().contains(&page.address())
    }

    pub fn mark_done(self, page: &Route) {
        // Another tab may have added to them.
        let mut done: Vec<String> = storage::load(DONE).unwrap_or(self.done.get_untracked());
        done.retain(|address| *address != page.address());
        done.push(page.address());
        storage::save(DONE, &done);
        self.done.set(done);
    }
}
