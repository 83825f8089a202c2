//! Workers in other processes, to which a search's threads pass their tasks.
//!
//! A thread whose helper is lost, or never came, does the work itself and keeps asking for another.
//! So helpers cost time at worst.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, TryRecvError};
use std::time::{Duration, Instant};

use entail_solver::{Budget, cores};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// How soon a helper learns that its task is no longer wanted.
const LOOK_AT_BUDGET: Duration = Duration::from_millis(4);
/// Also bounds how often a search pays for briefing a helper that is soon called away.
const ASK_AGAIN_AFTER: Duration = Duration::from_secs(1);
/// Opens a conversation. The helper returns it when it is ready.
const GREETING: &str = "hello";

type Hire = Arc<dyn Fn() -> Channel + Send + Sync>;

/// One end of a conversation. Lines come once and in order, until either end is dropped or lost.
pub struct Channel {
    pub send: Box<dyn Fn(String) + Send>,
    pub lines: Receiver<String>,
}

/// The default has none to offer.
#[derive(Clone, Default)]
pub struct Helpers {
    hire: Option<Hire>,
    pause: Duration,
    tasks_done: Arc<AtomicU64>,
}

/// One thread's place for a helper, which several may fill in turn.
pub struct Helper {
    hire: Hire,
    pause: Duration,
    tasks_done: Arc<AtomicU64>,
    state: State,
}

enum State {
    /// The first one is waited for, or a short search would end before it came.
    Awaited(Channel),
    Asked(Channel),
    Briefed(Channel),
    Vacant {
        since: Instant,
    },
}

#[derive(Serialize, Deserialize)]
enum Call<T> {
    Perform { task: T, time: Duration },
    Interrupt,
}

#[derive(Serialize, Deserialize)]
struct Performed<R> {
    reply: R,
    solver_calls: u64,
}

impl Channel {
    fn say(&self, message: &impl Serialize) {
        (self.send)(json(message));
    }

    fn call<R: DeserializeOwned>(
        &self,
        task: &impl Serialize,
        budget: &Budget,
    ) -> Option<Performed<R>> {
        self.say(&Call::Perform { task, time: budget.remaining() });
        let line = loop {
            match self.lines.recv_timeout(LOOK_AT_BUDGET) {
                Err(RecvTimeoutError::Timeout) if budget.is_spent() => {
                    self.say(&Call::<()>::Interrupt);
                    break self.lines.recv().ok()?;
                }
                Err(RecvTimeoutError::Timeout) => {}
                line => break line.ok()?,
            }
        };
        serde_json::from_str(&line).ok()
    }

    /// The helper's side: what it must know before its first task.
    pub fn briefing<B: DeserializeOwned>(&self) -> Option<B> {
        (self.send)(self.lines.recv().ok()?);
        serde_json::from_str(&self.lines.recv().ok()?).ok()
    }

    /// The helper's side: performs tasks until the other side hangs up.
    pub fn serve<T: DeserializeOwned + Send + 'static, R: Serialize>(
        self,
        mut perform: impl FnMut(T, &Budget) -> R,
    ) {
        let (Channel { send, lines }, (pass_on, tasks)) = (self, mpsc::channel());
        let _ = std::thread::Builder::new().name("calls".into()).spawn(move || {
            let mut latest = Budget::new(Duration::ZERO);
            for call in lines.iter().map_while(|line| serde_json::from_str(&line).ok()) {
                match call {
                    Call::Interrupt => latest.cancel(),
                    Call::Perform { task, time } => {
                        latest = Budget::new(time);
                        let _ = pass_on.send((task, latest.clone()));
                    }
                }
            }
            latest.cancel();
        });
        for (task, budget) in tasks {
            let reply = perform(task, &budget);
            send(json(&Performed { reply, solver_calls: budget.calls() }));
        }
    }
}

impl Helpers {
    /// `hire` must not wait. If nobody comes, its channel ends.
    pub fn new(hire: impl Fn() -> Channel + Send + Sync + 'static) -> Helpers {
        Helpers { hire: Some(Arc::new(hire)), pause: ASK_AGAIN_AFTER, tasks_done: Arc::default() }
    }

    /// How long a thread without a helper works alone before it asks again.
    pub fn asking_again_after(self, pause: Duration) -> Helpers {
        Helpers { pause, ..self }
    }

    /// `None` if there are no helpers to ask.
    pub fn tasks_done(&self) -> Option<u64> {
        self.hire.as_ref().map(|_| self.tasks_done.load(Relaxed))
    }

    /// The first thread of a search always works by itself, since its core is there anyway.
    pub fn hire_for(&self, thread: usize) -> Option<Helper> {
        let hire = self.hire.clone().filter(|_| thread > 0)?;
        let state = State::Awaited(ask(&hire));
        Some(Helper { hire, pause: self.pause, tasks_done: self.tasks_done.clone(), state })
    }
}

impl fmt::Debug for Helpers {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Helpers").field("tasks_done", &self.tasks_done()).finish()
    }
}

impl Helper {
    /// Whether there is one for the next task. One that is new gets the briefing.
    pub fn is_there<B: Serialize>(&mut self, briefing: impl FnOnce() -> B) -> bool {
        let welcome = |channel: Channel| {
            channel.say(&briefing());
            State::Briefed(channel)
        };
        self.state = match std::mem::replace(&mut self.state, State::vacant()) {
            State::Awaited(channel) => match cores::idle(|| channel.lines.recv()) {
                Ok(_) => welcome(channel),
                Err(_) => State::vacant(),
            },
            State::Asked(channel) => match channel.lines.try_recv() {
                Ok(_) => welcome(channel),
                Err(TryRecvError::Empty) => State::Asked(channel),
                Err(TryRecvError::Disconnected) => State::vacant(),
            },
            State::Vacant { since } if since.elapsed() >= self.pause => {
                State::Asked(ask(&self.hire))
            }
            unchanged => unchanged,
        };
        matches!(self.state, State::Briefed(_))
    }

    /// `None` if the helper is lost. The next one knows nothing of earlier tasks.
    pub fn perform<R: DeserializeOwned>(
        &mut self,
        task: &impl Serialize,
        budget: &Budget,
    ) -> Option<R> {
        let State::Briefed(channel) = &self.state else { return None };
        let Some(Performed { reply, solver_calls }) = cores::idle(|| channel.call(task, budget))
        else {
            self.state = State::vacant();
            return None;
        };
        budget.count_calls(solver_calls);
        self.tasks_done.fetch_add(1, Relaxed);
        Some(reply)
    }
}

impl State {
    fn vacant() -> State {
        State::Vacant { since: Instant::now() }
    }
}

fn ask(hire: &Hire) -> Channel {
    let channel = hire();
    (channel.send)(GREETING.into());
    channel
}

fn json(message: &impl Serialize) -> String {
    serde_json::to_string(message).expect("messages have no maps")
}
