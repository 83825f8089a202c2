//! Runs the engines of a plan side by side. They share the run's [`cores`] in turns.

use std::cell::LazyCell;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};

use entail_solver::cores::{self, Hold, Weight};
use entail_solver::{Budget, Context, Crowding};

use crate::plans::share::{LATEST_START, SEARCHING};
use crate::timeline::{Ending, Entry, Label, Timeline};
use crate::{Stop, locked};

/// How long engines whose time is up get to say how far they came.
const GRACE: Duration = Duration::from_millis(100);
const MEMORY_LOOK: Duration = Duration::from_millis(40);
/// Freeing a context takes a core, which the check of a witness needs first.
const BEFORE_FREEING: Duration = Duration::from_millis(100);
/// A new race ends that wait, or the contexts of many short races would pile up.
static NEW_RACE: (Mutex<()>, Condvar) = (Mutex::new(()), Condvar::new());

/// A way to search for the answer to a task. It starts no other engine.
pub trait Engine<Task>: Copy + Send + 'static {
    type Found: Send + 'static;

    fn label(self, task: &Task) -> Label;

    /// Tells the lane what it finds. An error says why that is not all, and the lane's next turn follows.
    fn search(self, task: &Task, lane: &Lane<Self::Found>) -> Result<(), Stop>;
}

/// A row of a plan.
#[derive(Clone, Copy)]
pub struct Turn<E> {
    pub engine: E,
    /// When it starts on a new lane. `None` is when the turn in the row above has ended.
    pub start: Option<Duration>,
    /// Of the time that is then left.
    pub share: f64,
}

impl<E: Copy> Turn<E> {
    pub const fn at(milliseconds: u64, engine: E) -> Turn<E> {
        Turn { engine, start: Some(Duration::from_millis(milliseconds)), share: 1.0 }
    }

    pub const fn then(engine: E) -> Turn<E> {
        Turn { engine, start: None, share: 1.0 }
    }

    pub const fn share(self, share: f64) -> Turn<E> {
        Turn { share, ..self }
    }
}

/// What an engine has for its turn.
pub struct Lane<'a, F> {
    pub context: &'a LazyCell<Context>,
    pub budget: Budget,
    /// Of the whole race, for the work on what has been found.
    pub finishing: &'a Budget,
    /// The turns before this one. An engine that comes again should take another way.
    pub turns: u32,
    pub tell: &'a dyn Fn(F),
}

/// What an engine has told.
pub struct Heard<E, F> {
    pub engine: E,
    pub found: F,
    /// For the referee to [`Entry::judge`].
    pub turn: Entry,
}

type News<E, F> = Result<Heard<E, F>, Stop>;

/// The turns of one race.
#[derive(Clone)]
struct Log {
    timeline: Timeline,
    /// `None` once the search is over.
    begun: Arc<Mutex<Option<Vec<Entry>>>>,
}

impl Log {
    fn begin(&self, label: Label) -> Option<Entry> {
        let mut begun = locked(&self.begun);
        let begun = begun.as_mut()?;
        begun.push(self.timeline.begin(label));
        begun.last().cloned()
    }

    fn close(&self, ending: Ending) {
        let begun = locked(&self.begun).take();
        begun.iter().flatten().for_each(|turn| turn.end(ending.clone()));
    }
}

/// The engines stop when it is dropped.
pub struct Race<E, F> {
    news: Receiver<News<E, F>>,
    whole: Budget,
    searching: Budget,
    stop: Stop,
    log: Log,
    /// One or two searches may use all the memory.
    crowding: Option<Crowding>,
    _core: Hold,
    /// Dropping them ends the lanes that still wait for their start. Each thread that lingers
    /// would keep a heap of its own, and many short races would fill them all.
    _gates: Vec<Sender<()>>,
}

impl<E: Copy + Send + 'static, F: Send + 'static> Race<E, F> {
    pub fn start<Task>(
        plan: &[Turn<E>],
        task: Arc<Task>,
        timeline: &Timeline,
        budget: &Budget,
    ) -> Race<E, F>
    where
        Task: Send + Sync + 'static,
        E: Engine<Task, Found = F>,
    {
        let (whole, (sender, news)) = (budget.part(), mpsc::channel());
        let searching = whole.share(SEARCHING);
        NEW_RACE.1.notify_all();
        let mut gates = Vec::new();
        let log = Log { timeline: timeline.clone(), begun: Arc::new(Mutex::new(Some(Vec::new()))) };
        for turns in plan.chunk_by(|_, next| next.start.is_none()) {
            let delay =
                whole.remaining().mul_f64(LATEST_START).min(turns[0].start.unwrap_or_default());
            let (turns, task, sender) = (turns.to_vec(), task.clone(), sender.clone());
            let (log, searching, whole) = (log.clone(), searching.clone(), whole.clone());
            let (gate, closed) = mpsc::channel();
            gates.push(gate);
            cores::spawn_after(
                move || _ = closed.recv_timeout(delay),
                move || run_lane(&turns, &*task, sender, &log, &searching, &whole),
            );
        }
        let _core = cores::hold(Weight::Finish);
        let crowding = (gates.len() > 2).then(Crowding::default);
        Race { news, whole, searching, stop: Stop::OutOfTime, log, crowding, _core, _gates: gates }
    }

    /// The next thing found, unless all have stopped or `patience` ends first.
    pub fn hear(&mut self, patience: Option<Instant>) -> Option<Heard<E, F>> {
        let end = Instant::now() + self.whole.remaining().max(self.searching.remaining() + GRACE);
        let end = patience.map_or(end, |patience| patience.min(end));
        loop {
            let time = end.saturating_duration_since(Instant::now());
            match cores::idle(|| self.news.recv_timeout(time.min(MEMORY_LOOK))) {
                Ok(Ok(found)) => return Some(found),
                Ok(Err(stop)) => self.note(stop),
                Err(RecvTimeoutError::Timeout) if time > MEMORY_LOOK => {
                    if self.crowding.as_mut().is_some_and(Crowding::relieve) {
                        self.note(Stop::Bound(
                            "an engine was stopped for its use of memory".into(),
                        ));
                    }
                }
                Err(_) => return None,
            }
        }
    }

    /// One more reason why there may be no answer.
    pub fn note(&mut self, stop: Stop) {
        self.stop = stop.max(self.stop.clone());
    }

    pub fn why_no_answer(&self) -> Stop {
        let is_late = self.searching.is_spent() && !matches!(self.stop, Stop::Unconfirmed(_));
        if is_late { Stop::late() } else { self.stop.clone() }
    }
}

impl<E, F> Race<E, F> {
    /// Leaves the cores to the check of what has been told already.
    pub fn stop_searching(&self) {
        self.log.close(if self.searching.is_spent() { Ending::OutOfTime } else { Ending::Stopped });
        self.searching.cancel();
    }
}

impl<E, F> Drop for Race<E, F> {
    fn drop(&mut self) {
        self.stop_searching();
        self.whole.cancel();
    }
}

fn run_lane<Task, E: Engine<Task>>(
    turns: &[Turn<E>],
    task: &Task,
    news: Sender<News<E, E::Found>>,
    log: &Log,
    searching: &Budget,
    finishing: &Budget,
) {
    let mut context: LazyCell<Context> = LazyCell::new(Context::new);
    for (turns, &Turn { engine, share, .. }) in (0..).zip(turns) {
        if searching.is_spent() {
            break;
        }
        let Some(turn) = log.begin(engine.label(task)) else { break };
        context = LazyCell::new(Context::new);
        // Nobody listens once the race is over.
        let tell = &|found| drop(news.send(Ok(Heard { engine, found, turn: turn.clone() })));
        let lane =
            Lane { context: &context, budget: searching.share(share), finishing, turns, tell };
        let ended = engine.search(task, &lane);
        turn.end(match &ended {
            Ok(()) => Ending::Stopped,
            Err(stop) => Ending::without_answer(stop, lane.budget.is_spent()),
        });
        match ended {
            Err(Stop::Unconfirmed(_)) if lane.budget.is_spent() => {}
            Err(stop) => drop(news.send(Err(stop))),
            Ok(()) => break,
        }
    }
    drop(news);
    cores::idle(|| drop(NEW_RACE.1.wait_timeout(locked(&NEW_RACE.0), BEFORE_FREEING)));
    drop(context);
}
