//! One thread that interrupts Z3 calls whose budget is spent. Z3's own timeouts cannot be
//! cancelled from outside, and setting one costs more than a small query does.

use std::sync::{Condvar, Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use z3_sys::{Z3_context, Z3_interrupt, Z3_solver, Z3_solver_interrupt};

use crate::Budget;

/// An interrupt is lost if Z3 has not begun yet, so it is repeated.
const REPEAT: Duration = Duration::from_millis(1);

pub(crate) struct Target {
    pub context: Z3_context,
    /// Without a solver the whole context is interrupted, and stays so until it is reset.
    pub solver: Option<Z3_solver>,
}

// SAFETY: the watchdog calls only Z3's two interrupt functions, which are made for other threads.
unsafe impl Send for Target {}

struct Watched {
    /// At most one call per context runs at a time.
    calls: Vec<(Target, Budget)>,
    next_look: Option<Instant>,
}

static WATCHED: Mutex<Watched> = Mutex::new(Watched { calls: Vec::new(), next_look: None });
static CHANGED: Condvar = Condvar::new();

fn watched() -> MutexGuard<'static, Watched> {
    WATCHED.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn wake() {
    let _held = watched();
    CHANGED.notify_one();
}

/// The budget of the oldest call that is still meant to go on.
pub(crate) fn longest_running() -> Option<Budget> {
    watched().calls.iter().map(|(_, budget)| budget).find(|it| !it.is_spent()).cloned()
}

/// Runs a Z3 call on the target, which must outlive it.
pub(crate) fn guard<T>(target: Target, budget: &Budget, call: impl FnOnce() -> T) -> T {
    static START: Once = Once::new();
    START.call_once(|| drop(std::thread::spawn(watch)));
    let _registration = Registration(target.context);
    {
        let mut watched = watched();
        watched.calls.push((target, budget.clone()));
        if watched.next_look.is_none_or(|look| Instant::now() + budget.remaining() + REPEAT < look)
        {
            CHANGED.notify_one();
        }
    }
    call()
}

struct Registration(Z3_context);

impl Drop for Registration {
    fn drop(&mut self) {
        watched().calls.retain(|(target, _)| target.context != self.0);
    }
}

fn watch() {
    let mut watched = watched();
    loop {
        for (target, _) in watched.calls.iter().filter(|(_, budget)| budget.is_spent()) {
            // SAFETY: a target is alive while it is registered, and the lock keeps it registered.
            unsafe {
                match target.solver {
                    Some(solver) => Z3_solver_interrupt(target.context, solver),
                    None => Z3_interrupt(target.context),
                }
            }
        }
        let pause = watched.calls.iter().map(|(_, budget)| budget.remaining().max(REPEAT)).min();
        watched.next_look = pause.map(|pause| Instant::now() + pause);
        watched = match pause {
            Some(pause) => {
                CHANGED.wait_timeout(watched, pause).unwrap_or_else(PoisonError::into_inner).0
            }
            None => CHANGED.wait(watched).unwrap_or_else(PoisonError::into_inner),
        };
    }
}
