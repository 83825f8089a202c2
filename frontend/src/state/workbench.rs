//! The request being edited, the run shown beside it, and all that the user can do to them.
//!
//! At `/` the editor holds the job's draft; at `/r/{id}`, that run's request. An edit there forks:
//! the text becomes the draft and the address goes back to `/`, while the run stays as it is.

use entail_api::{Job, JobRequest, Request, Run, Source, Warning};
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::File;

use super::variants::{self, Variant};
use super::{Batch, Drafts, History, Notice, Remark, Route, Router, Task, Watch};
use crate::{client, format, formulas, gallery, jobs};

#[derive(Clone, Copy)]
pub struct Workbench {
    pub request: RwSignal<Request>,
    pub job: Memo<Job>,
    pub watch: Watch,
    /// Shown while there is no run to show.
    pub batch: Batch,
    /// Whether a request is on its way to the server.
    pub sending: RwSignal<bool>,
    /// Why the last attempt to run started nothing.
    pub refusal: RwSignal<Option<String>>,
    /// About the input of the run that is shown.
    pub remarks: RwSignal<Vec<Remark>>,
    /// The editors move their cursor to it.
    pub pointed: RwSignal<Option<Warning>>,
    following: Task,
    router: Router,
    drafts: Drafts,
    history: History,
    notice: Notice,
}

impl Workbench {
    pub fn new(router: Router, drafts: Drafts, history: History, notice: Notice) -> Workbench {
        let request = RwSignal::new(draft_or_example(drafts, Drafts::last_job()));
        let bench = Workbench {
            request,
            job: Memo::new(move |_| request.read().job()),
            watch: Watch::default(),
            batch: Batch::new(),
            sending: RwSignal::new(false),
            refusal: RwSignal::new(None),
            remarks: RwSignal::default(),
            pointed: RwSignal::default(),
            following: Task::new(),
            router,
            drafts,
            history,
            notice,
        };
        history.record_from(bench.watch);
        Effect::watch(move || router.route.get(), move |route, _, _| bench.arrive(route), true);
        bench
    }

    /// One within another page. It keeps that page's address and the user's drafts as they are.
    pub fn apart(request: Request) -> Workbench {
        let (outer, notice) = (expect_context::<Router>(), expect_context());
        let router = Router::apart();
        let bench = Workbench::new(router, Drafts::apart(notice), expect_context(), notice);
        bench.replace(request, false);
        Effect::new(move || {
            let route = router.route.get();
            if !route.is_workbench() {
                outer.go(route);
            }
        });
        bench
    }

    /// Whether the request of the run in the address has yet to arrive.
    pub fn is_opening(self) -> bool {
        matches!(self.router.route.get(), Route::Run(_))
            && self.watch.run.read().is_none()
            && self.watch.trouble.read().is_none()
    }

    /// Whether the run shown was made from another request than the editor now holds.
    pub fn is_stale(self) -> bool {
        self.watch.run.read().as_ref().is_some_and(|run| run.request != *self.request.read())
    }

    /// An option of the job whose request is a `T`. Its controls can outlive that by a moment.
    pub fn option<T: JobRequest, V: Default>(self, get: impl FnOnce(&T) -> V) -> V {
        self.request.read().get().map(get).unwrap_or_default()
    }

    pub fn set_option<T: JobRequest>(self, change: impl FnOnce(&mut T)) {
        self.edit(|request| _ = request.get_mut().map(change));
    }

    pub fn edit(self, change: impl FnOnce(&mut Request)) {
        let mut edited = self.request.get_untracked();
        change(&mut edited);
        self.adopt(edited);
    }

    /// Apart from `edit`, of which each caller gets a copy.
    fn adopt(self, mut edited: Request) {
        let original = self.request.get_untracked();
        variants::drop_recording(&mut edited);
        self.drafts.revise(&original, edited.clone());
        self.request.set(edited);
        self.router.go(Route::Home);
    }

    /// Starts afresh from `request`. `unsent` says that its text exists nowhere else.
    pub fn replace(self, request: Request, unsent: bool) {
        self.drafts.replace(request.clone(), unsent);
        self.present(request);
    }

    /// Goes to the job's draft. A job without one takes over the user's formula, if it reads it.
    pub fn switch_to(self, job: Job) {
        let present = self.request.get_untracked();
        if present.job() == job && self.router.route.read_untracked().is_workbench() {
            return;
        }
        Drafts::remember_job(job);
        let mut carried = jobs::blank_request(job);
        jobs::set_text(&mut carried, Source::Input, formulas::standalone(&present, Source::Input));
        carried.language = present.condition_language();
        let carries = (carried.language.is_none() || job.reads_conditions())
            && self.drafts.get(job).is_none()
            && !present.input.trim().is_empty()
            && gallery::example_of(&present).is_none()
            && jobs::takes_over(&carried);
        if carries {
            self.replace(carried, false);
        } else {
            self.present(draft_or_example(self.drafts, job));
        }
    }

    pub fn run(self) {
        let under_way = self.watch.run.get_untracked().is_some_and(|run| {
            !run.status.has_ended() && run.request == *self.request.read_untracked()
        });
        let Some(request) = (!under_way).then(|| self.begin_sending()).flatten() else { return };
        let route = self.router.route.get_untracked();
        spawn_local(async move {
            let run = self.accept(&request, client::create(&request).await);
            self.sending.set(false);
            // Someone who has moved on meanwhile finds the run in the history.
            let Some(run) = run.filter(|_| self.job.get_untracked() == request.job()) else {
                return;
            };
            let unchanged = *self.request.read_untracked() == request;
            if unchanged && self.router.is_at(&route) {
                self.router.go(Route::Run(run.id.clone()));
            } else if !self.router.is_at(&Route::Home) {
                return;
            }
            self.watch.reset(Some(run));
            self.following.start(self.watch.follow());
        });
    }

    /// Runs the request under each of the job's strategies, and opens the comparison.
    pub fn compare_strategies(self) {
        let Some(request) = self.begin_sending() else { return };
        spawn_local(async move {
            let mut ids = Vec::new();
            for variant in variants::by_strategy(&request) {
                let created = client::create_fresh(&variant).await;
                let Some(run) = self.accept(&variant, created) else { break };
                ids.push(run.id);
            }
            self.sending.set(false);
            if ids.len() >= 2 && !self.is_gone() {
                if let Some(refusal) = self.refusal.get_untracked() {
                    self.notice.show(format!("Not every strategy was started. {refusal}"));
                }
                self.drafts.mark_sent(&request);
                self.router.go(Route::Compare(ids));
            }
        });
    }

    /// Runs the request's variants, and opens the comparison. Each run waits for the one before,
    /// or they would take each other's cores.
    pub fn compare_in_turn(self, variants: fn(&Request) -> Vec<Variant>) {
        let Some(request) = self.begin_sending() else { return };
        let (watch, route) = (Watch::default(), self.router.route.get_untracked());
        spawn_local(async move {
            let mut ids = Vec::new();
            for (words, variant) in variants(&request) {
                self.notice.show(format!("Running {words}…"));
                let created = client::create_fresh(&variant).await;
                let Some(run) = self.accept(&variant, created) else { break };
                ids.push(run.id.clone());
                watch.reset(Some(run));
                watch.follow().await;
            }
            self.sending.set(false);
            // Someone who has moved on meanwhile finds the runs in the history.
            if ids.len() >= 2 && !self.is_gone() && self.router.is_at(&route) {
                self.drafts.mark_sent(&request);
                self.notice.show(format!("The {} runs were made one after the other.", ids.len()));
                self.router.go(Route::Compare(ids));
            }
        });
    }

    /// Runs the request with each file in place of its input.
    pub fn run_files(self, files: Vec<File>) {
        let Some(request) = self.begin_sending() else { return };
        self.sending.set(false);
        self.batch.start(request, files);
        self.close_run();
    }

    /// Takes the run out of sight, and leaves the editor as it is.
    pub fn close_run(self) {
        self.edit(|_| ());
        self.clear_run();
    }

    fn begin_sending(self) -> Option<Request> {
        if self.sending.get_untracked() || untrack(|| self.is_opening()) {
            return None;
        }
        let request = self.request.get_untracked();
        let refusal = request.validate().err().map(|failure| format::sentence(&failure.message));
        let valid = refusal.is_none();
        self.refusal.set(refusal);
        self.sending.set(valid);
        valid.then_some(request)
    }

    fn accept(self, request: &Request, created: Result<Run, client::Trouble>) -> Option<Run> {
        let run = created.map_err(|trouble| self.refusal.set(Some(trouble.message))).ok()?;
        self.history.record(&run);
        if self.is_gone() {
            return None;
        }
        self.drafts.mark_sent(request);
        Some(run)
    }

    /// One that stands apart can go with its page while a request is on its way.
    fn is_gone(self) -> bool {
        self.request.is_disposed()
    }

    fn present(self, request: Request) {
        self.clear_run();
        self.request.set(request);
        self.router.go(Route::Home);
    }

    fn clear_run(self) {
        self.following.stop();
        self.watch.reset(None);
        self.refusal.set(None);
    }

    /// Brings the editor and the run in line with a new address.
    fn arrive(self, route: &Route) {
        let shown = self.watch.run.get_untracked();
        match (route, shown) {
            (Route::Run(id), Some(run)) if run.id == *id => self.request.set(run.request.clone()),
            (Route::Run(id), _) => self.open(id.clone()),
            (_, shown) => {
                self.request.set(draft_or_example(self.drafts, self.job.get_untracked()));
                if shown.is_none() || *route != Route::Home {
                    self.clear_run();
                }
            }
        }
    }

    fn open(self, id: String) {
        self.clear_run();
        self.following.start(async move {
            self.watch.load(&id).await;
            if let Some(run) = self.watch.run.get_untracked() {
                if run.request.job() == Job::Exercise {
                    return self.router.redirect(Route::Exercise(id));
                }
                self.request.set(run.request.clone());
            }
            self.watch.follow().await;
        });
    }
}

fn draft_or_example(drafts: Drafts, job: Job) -> Request {
    drafts.get(job).unwrap_or_else(|| gallery::first_request(job))
}
