//! Follows one run to its end, through lost connections.

use std::sync::Arc;

use entail_api::{Event, Progress, Report, Run, Status};
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;

use crate::client::{self, Events, Trouble};

const WAITING: &str = "Waiting for a free worker";
const RETRY_MS: u32 = 1000;
const POLL_MS: u32 = 300;
/// Runs to follow at once. Browsers open six connections to a server, and Cancel needs one of them.
pub const STREAMS: usize = 3;

#[derive(Clone, Copy, Default)]
pub struct Watch {
    pub run: RwSignal<Option<Arc<Run>>>,
    /// What the run is doing, in a few words.
    pub stage: RwSignal<String>,
    /// The best answer so far.
    pub partial: RwSignal<Option<Arc<Report>>>,
    pub trouble: RwSignal<Option<Trouble>>,
}

impl Watch {
    pub fn reset(self, run: Option<Run>) {
        self.stage.set("Starting".into());
        self.partial.set(None);
        self.trouble.set(None);
        self.run.set(run.map(Arc::new));
    }

    pub fn is_waiting(self) -> bool {
        self.stage.read().starts_with(WAITING)
    }

    pub fn ended(self) -> Option<Arc<Run>> {
        self.run.get().filter(|run| run.status.has_ended())
    }

    /// Fetches the run, trying again for as long as that may help.
    pub async fn load(self, id: &str) {
        loop {
            match client::fetch(id).await {
                Ok(run) => {
                    self.trouble.set(None);
                    return self.run.set(Some(Arc::new(run)));
                }
                Err(trouble) => {
                    let passing = trouble.passing;
                    self.trouble.set(Some(trouble));
                    if !passing {
                        return self.run.set(None);
                    }
                }
            }
            TimeoutFuture::new(RETRY_MS).await;
        }
    }

    /// Returns when the run has ended, or cannot be had.
    pub async fn follow(self) {
        while let Some(run) = self.run.get_untracked().filter(|run| !run.status.has_ended()) {
            if !self.hear_the_end(&run.id).await {
                TimeoutFuture::new(RETRY_MS).await;
            }
            self.load(&run.id).await;
        }
    }

    /// As `follow`, without progress. It holds no connection open.
    pub async fn poll(self) {
        while let Some(run) = self.run.get_untracked().filter(|run| !run.status.has_ended()) {
            TimeoutFuture::new(POLL_MS).await;
            self.load(&run.id).await;
        }
    }

    /// False if the stream broke first.
    async fn hear_the_end(self, id: &str) -> bool {
        let Some(mut events) = Events::open(id) else { return false };
        let (mut place, mut wait_s) = (None, None);
        while let Some(event) = events.next().await {
            match event {
                Event::Status(Status::Queued) => {
                    self.partial.set(None);
                    (place, wait_s) = (None, None);
                    self.stage.set(WAITING.into());
                }
                Event::Place(number) => {
                    place = Some(number);
                    self.stage.set(waiting(place, wait_s));
                }
                Event::WaitS(seconds) => {
                    wait_s = Some(seconds);
                    self.stage.set(waiting(place, wait_s));
                }
                Event::Status(Status::Running) => self.stage.set("Working".into()),
                Event::Status(_) => return true,
                Event::Progress(Progress::Stage(stage)) => {
                    wait_s = None;
                    self.stage.set(stage);
                }
                Event::Progress(Progress::Partial(report)) => {
                    self.partial.set(Some(report.into()));
                }
            }
        }
        false
    }
}

fn waiting(place: Option<usize>, wait_s: Option<u32>) -> String {
    let place = match place {
        Some(number @ 2..) => format!("number {number} in line"),
        _ => "next in line".into(),
    };
    match wait_s {
        None => format!("{WAITING}: {place}"),
        Some(seconds @ ..=90) => format!("{WAITING}: {place}, about {seconds} s"),
        Some(seconds) => format!("{WAITING}: {place}, about {} min", seconds.div_ceil(60)),
    }
}
