//! Workers in other processes, to which a search's threads pass their tasks.
//!
//! A thread whose helper is lost, or never came, does the work itself. So helpers cost time at worst.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use entail_solver::Budget;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::threads;

/// How soon a helper learns that its task is no longer wanted.
const LOOK_AT_BUDGET: Duration = Duration::from_millis(4);

/// One end of a conversation. Lines come once and in order, until either end is dropped or lost.
pub struct Channel {
    pub send: Box<dyn Fn(String) + Send>,
    pub lines: Receiver<String>,
}

/// The default has none to offer.
#[derive(Clone, Default)]
pub struct Helpers {
    hire: Option<Arc<dyn Fn() -> Channel + Send + Sync>>,
    tasks_done: Arc<AtomicU64>,
}

pub(crate) struct Helper {
    channel: Channel,
    tasks_done: Arc<AtomicU64>,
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

    pub(crate) fn briefing<B: DeserializeOwned>(&self) -> Option<B> {
        serde_json::from_str(&self.lines.recv().ok()?).ok()
    }

    /// The helper's side: performs tasks until the other side hangs up.
    pub(crate) fn serve<T: DeserializeOwned + Send + 'static, R: Serialize>(
        self,
        mut perform: impl FnMut(T, &Budget) -> R,
    ) {
        let (Channel { send, lines }, (pass_on, tasks)) = (self, mpsc::channel());
        threads::detach(move || {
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
        Helpers { hire: Some(Arc::new(hire)), tasks_done: Arc::default() }
    }

    /// `None` if there are no helpers to ask.
    pub fn tasks_done(&self) -> Option<u64> {
        self.hire.as_ref().map(|_| self.tasks_done.load(Relaxed))
    }

    /// The first thread of a search always works by itself, since its core is there anyway.
    pub(crate) fn hire_for(&self, thread: usize) -> Option<Helper> {
        let hire = self.hire.as_ref().filter(|_| thread > 0)?;
        Some(Helper { channel: hire(), tasks_done: self.tasks_done.clone() })
    }
}

impl fmt::Debug for Helpers {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Helpers").field("tasks_done", &self.tasks_done()).finish()
    }
}

impl Helper {
    /// What the helper must know before its first task.
    pub fn brief(&self, briefing: &impl Serialize) {
        self.channel.say(briefing);
    }

    /// `None` if the helper is lost. It must then be dropped.
    pub fn perform<R: DeserializeOwned>(
        &self,
        task: &impl Serialize,
        budget: &Budget,
    ) -> Option<R> {
        self.channel.say(&Call::Perform { task, time: budget.remaining() });
        let line = loop {
            match self.channel.lines.recv_timeout(LOOK_AT_BUDGET) {
                Err(RecvTimeoutError::Timeout) if budget.is_spent() => {
                    self.channel.say(&Call::<()>::Interrupt);
                    break self.channel.lines.recv().ok()?;
                }
                Err(RecvTimeoutError::Timeout) => {}
                line => break line.ok()?,
            }
        };
        let Performed { reply, solver_calls } = serde_json::from_str(&line).ok()?;
        budget.count_calls(solver_calls);
        self.tasks_done.fetch_add(1, Relaxed);
        Some(reply)
    }
}

fn json(message: &impl Serialize) -> String {
    serde_json::to_string(message).expect("messages have no maps")
}
