//! A request, or several variants of it, run on many files, as many at a time as the server has slots.

use std::cell::RefCell;
use std::sync::Arc;

use entail_api::{Failure, FailureKind, Job, Outcome, Request, Source};
use entail_present::prelude::*;
use futures::future::join_all;
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::File;

use super::watch::STREAMS;
use super::{Task, Watch};
use crate::{client, files, jobs};

const MOST_LANES: usize = 64;

/// A file that has been dealt with under one variant.
#[derive(Clone)]
pub struct FileRun {
    /// The file's position, since names may repeat.
    pub file: usize,
    pub name: String,
    /// Absent if the file never reached the server.
    pub id: Option<String>,
    pub outcome: Arc<Outcome>,
}

impl FileRun {
    /// Why it has no answer.
    pub fn problem(&self) -> String {
        match &*self.outcome {
            Outcome::Failed { error: Failure { line: Some(line), message, .. } } => {
                format!("line {line}: {message}")
            }
            outcome => outcome.headline().sentence,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Batch {
    /// Absent until the first batch starts.
    pub job: RwSignal<Option<Job>>,
    /// A place for each variant of each file, filled when its run has ended.
    pub files: RwSignal<Vec<Option<FileRun>>>,
    /// How many runs each file has.
    pub variants: StoredValue<usize>,
    /// Each follows one run after another.
    pub lanes: [Watch; MOST_LANES],
    /// The id and token of each run under way.
    live: StoredValue<Vec<(String, String)>>,
    cancelled: StoredValue<bool>,
    task: Task,
}

impl Batch {
    pub fn new() -> Batch {
        Batch {
            job: RwSignal::default(),
            files: RwSignal::default(),
            variants: StoredValue::new(1),
            lanes: std::array::from_fn(|_| Watch::default()),
            live: StoredValue::default(),
            cancelled: StoredValue::default(),
            task: Task::new(),
        }
    }

    /// Runs the job's variants of `request` with each file as its input, in place of any earlier batch.
    pub fn start(self, request: Request, files: Vec<File>) {
        self.cancel();
        self.cancelled.set_value(false);
        self.job.set(Some(request.job()));
        let Some(many) = jobs::page(request.job()).many_files else { return };
        let variants = (many.variants)(request);
        self.variants.set_value(variants.len());
        let count = files.len() * variants.len();
        self.files.set(vec![None; count]);
        self.task.start(async move {
            let waiting = RefCell::new(0..count);
            let next = || waiting.borrow_mut().next();
            let work = async |number: usize| {
                while let Some(index) = next() {
                    let (position, variant) = (index / variants.len(), index % variants.len());
                    let file = &files[position];
                    let (id, outcome) =
                        match self.run(number, variants[variant].clone(), file).await {
                            Ok((id, outcome)) => (Some(id), outcome),
                            Err(failure) => (None, failure.into()),
                        };
                    self.lanes[number].reset(None);
                    let ended = FileRun {
                        file: position,
                        name: file.name(),
                        id,
                        outcome: Arc::new(outcome),
                    };
                    self.files.write()[index] = Some(ended);
                }
            };
            let lanes = client::slots().await.unwrap_or(0).clamp(STREAMS, MOST_LANES);
            join_all((0..lanes).map(&work)).await;
        });
    }

    /// Stops the runs under way, and starts no more.
    pub fn cancel(self) {
        self.cancelled.set_value(true);
        for (id, token) in self.live.write_value().drain(..) {
            // A run that cannot be reached ends at its time limit.
            spawn_local(async move { _ = client::cancel(&id, &token).await });
        }
    }

    async fn run(
        self,
        number: usize,
        mut request: Request,
        file: &File,
    ) -> Result<(String, Outcome), Failure> {
        let lane = self.lanes[number];
        jobs::set_text(
            &mut request,
            Source::Input,
            files::read(file).await.map_err(Failure::input)?,
        );
        let run = loop {
            if self.cancelled.get_value() {
                return Err(Failure::new(FailureKind::Cancelled, "this file was not run"));
            }
            let trouble = match client::create_fresh(&request).await {
                Ok(run) => break run,
                Err(trouble) if trouble.passing => trouble,
                Err(trouble) => return Err(Failure::input(trouble.message)),
            };
            let seconds = trouble.wait_s.unwrap_or(1);
            lane.trouble.set(Some(trouble));
            for _ in (0..seconds).take_while(|_| !self.cancelled.get_value()) {
                TimeoutFuture::new(1000).await;
            }
        };
        let id = run.id.clone();
        self.live.write_value().extend(run.token.clone().map(|token| (id.clone(), token)));
        if self.cancelled.get_value() {
            self.cancel();
        }
        lane.reset(Some(run));
        if number < STREAMS {
            lane.follow().await
        } else {
            lane.poll().await
        }
        self.live.write_value().retain(|(other, _)| *other != id);
        let outcome = lane.run.get_untracked().and_then(|run| run.result.clone());
        Ok((id, outcome.ok_or_else(|| Failure::internal("the server has lost this run"))?))
    }
}
