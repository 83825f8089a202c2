//! The cores of this process, which its threads hold in turns.
//!
//! Z3 cannot be asked to pause, and an interrupt loses its work. So a thread whose turn is over gets
//! a signal, and waits in the handler for its next one. It may hold any lock then, even the
//! allocator's. Turns go on all the same, since nothing allocates or waits under the table's lock.

use std::marker::PhantomData;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use std::sync::{Barrier, Condvar, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{ptr, thread};

use crate::STACK_BYTES;

const TURN: Duration = Duration::from_millis(3);
/// Nothing else uses it, and by default it is ignored.
const SIGNAL: libc::c_int = libc::SIGURG;
/// The table has room for so many from the start.
const MOST_THREADS: usize = 4_096;
/// Less than this is lost even on an idle machine, and a shorter run is no measure.
const NOTABLE_LOSS: f64 = 0.3;
const NOTABLE_TIME: Duration = Duration::from_millis(200);

const PROCESS: libc::clockid_t = libc::CLOCK_PROCESS_CPUTIME_ID;
const WAIT: u32 = 0;
const GO: u32 = 1;

/// How long a thread holds a core, in relation to the others that want one.
#[derive(Clone, Copy)]
pub enum Weight {
    Search = 1,
    /// A search that is sure to end with an answer.
    Decision = 5,
    /// The work on an answer that has been found. It does not wait for the end of a turn.
    Finish = 16,
}

thread_local! {
    static LIGHT: AtomicU32 = const { AtomicU32::new(GO) };
    static IS_AT_TABLE: AtomicBool = const { AtomicBool::new(false) };
}

struct Member {
    thread: libc::pthread_t,
    light: *const AtomicU32,
    /// `None` while it wants no core.
    weight: Option<Weight>,
    /// The time that it has held a core, over its weight. Who has least goes next.
    used: Duration,
}

// SAFETY: the light is atomic, and a member leaves the table before its thread ends.
unsafe impl Send for Member {}

struct Table {
    members: Vec<Member>,
    asked: usize,
    granted: usize,
    /// What the next in line has used. Nobody saves up turns by falling behind that.
    front: Duration,
    charged: Instant,
    /// The processor time that the process would have by now on an idle machine.
    deserved: Option<Duration>,
}

static TABLE: LazyLock<Mutex<Table>> = LazyLock::new(|| {
    // SAFETY: zeroes are an empty mask, and the handler uses only atomics and a system call.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = on_signal as extern "C" fn(libc::c_int) as usize;
        action.sa_flags = libc::SA_RESTART;
        libc::sigaction(SIGNAL, &action, ptr::null_mut());
    }
    // A thread allocates as it starts, so no turn may end before that.
    if thread::Builder::new().name("turns".into()).spawn(keep_turns).is_ok() {
        STARTED.wait();
    }
    let (members, charged) = (Vec::with_capacity(MOST_THREADS), Instant::now());
    let (asked, granted) = (available(), available());
    Mutex::new(Table { members, asked, granted, front: Duration::ZERO, charged, deserved: None })
});
static STARTED: Barrier = Barrier::new(2);
static CROWDED: Condvar = Condvar::new();

/// Those of the machine. The first call reads files, so it should come before a sandbox does.
pub fn available() -> usize {
    static COUNT: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, NonZeroUsize::get));
    *COUNT
}

/// The most cores that the run wants, which starts now.
pub fn ask(cores: usize) {
    let cores = cores.clamp(1, available());
    at_table(|table| (table.asked, table.deserved) = (cores, Some(processor_time(PROCESS))));
}

/// The most cores that other runs leave it.
pub fn grant(cores: usize) {
    at_table(|table| table.granted = cores.max(1));
}

/// The percentage of the cores that it asked for which went to other work, if that is much.
pub fn lost_to_load() -> Option<u8> {
    let deserved = at_table(|table| table.deserved).filter(|&time| time > NOTABLE_TIME)?;
    let lost = 1.0 - processor_time(PROCESS).div_duration_f64(deserved);
    (lost > NOTABLE_LOSS).then_some((lost * 100.0) as u8)
}

/// Until it is dropped, this thread runs only in its turns.
#[must_use]
pub struct Hold {
    /// The weight before, unless the thread had no part in the turns.
    before: Option<Option<Weight>>,
    on_one_thread: PhantomData<*const ()>,
}

pub fn hold(weight: Weight) -> Hold {
    Hold::with(Some(weight))
}

/// Leaves this thread's core to others while it waits for something.
pub fn idle<T>(wait: impl FnOnce() -> T) -> T {
    let _idle = Hold::with(None);
    wait()
}

/// Nobody waits for the thread: it ends when its budget does, and freeing a solver takes long.
/// If the system has no thread to give, the other searches go on without this one.
pub fn spawn(search: impl FnOnce() + Send + 'static) {
    spawn_after(|| (), search);
}

/// As [`spawn`], but the thread takes no turn until `wait` returns.
pub fn spawn_after(wait: impl FnOnce() + Send + 'static, search: impl FnOnce() + Send + 'static) {
    let _ = thread::Builder::new().name("engine".into()).stack_size(STACK_BYTES).spawn(move || {
        wait();
        let _core = hold(Weight::Search);
        search();
    });
}

impl Hold {
    fn with(weight: Option<Weight>) -> Hold {
        Hold { before: at_table(|table| table.seat(Some(weight))), on_one_thread: PhantomData }
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        at_table(|table| table.seat(self.before));
    }
}

impl Member {
    fn light(&self) -> &AtomicU32 {
        // SAFETY: its thread is alive, as above.
        unsafe { &*self.light }
    }

    fn is_waiting(&self) -> bool {
        self.light().load(SeqCst) == WAIT
    }

    fn show(&self, light: u32) {
        if self.light().swap(light, SeqCst) == light {
            return;
        }
        if light == GO {
            futex(self.light(), libc::FUTEX_WAKE, 1);
        } else {
            // SAFETY: its thread is alive, as above.
            unsafe { libc::pthread_kill(self.thread, SIGNAL) };
        }
    }
}

impl Table {
    fn cores(&self) -> usize {
        self.asked.min(self.granted)
    }

    fn wanting(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| member.weight.is_some())
    }

    /// Gives the calling thread this weight, or takes it off the table. Returns how it was.
    fn seat(&mut self, weight: Option<Option<Weight>>) -> Option<Option<Weight>> {
        let light = LIGHT.with(ptr::from_ref);
        let position = self.members.iter().position(|member| member.light == light);
        let old = position.map(|position| self.members.swap_remove(position));
        let (before, used) = old.map_or((None, self.front), |old| (Some(old.weight), old.used));
        match (before.flatten(), weight.flatten()) {
            (_, None) => LIGHT.with(|light| light.store(GO, SeqCst)),
            (None, Some(_)) => LIGHT.with(|light| light.store(WAIT, SeqCst)),
            (Some(_), Some(_)) => {}
        }
        // SAFETY: it has no preconditions.
        let thread = unsafe { libc::pthread_self() };
        self.members.extend(weight.map(|weight| Member { thread, light, weight, used }));
        before
    }

    fn charge(&mut self) {
        let before = std::mem::replace(&mut self.charged, Instant::now());
        let (passed, wanted) = (self.charged - before, self.wanting().count().min(self.asked));
        self.deserved = self.deserved.map(|time| time + passed * wanted as u32);
        for member in self.members.iter_mut().filter(|member| !member.is_waiting()) {
            member.used += member.weight.map_or(Duration::ZERO, |weight| passed / weight as u32);
        }
        let next = self.wanting().filter(|it| it.is_waiting()).map(|it| it.used).min();
        let front = next.or(self.wanting().map(|it| it.used).max());
        self.front = self.front.max(front.unwrap_or_default());
        let least = self.front.saturating_sub(TURN);
        self.members.iter_mut().for_each(|member| member.used = member.used.max(least));
    }

    /// Hands out the free cores, or at the end of a turn all.
    fn deal(&mut self, ends_turn: bool) {
        let is_urgent = |it: &Member| it.is_waiting() && matches!(it.weight, Some(Weight::Finish));
        let ends_turn = ends_turn || self.members.iter().any(is_urgent);
        let keeps = |member: &Member| !ends_turn && !member.is_waiting();
        self.members.sort_unstable_by_key(|it| (it.weight.is_none(), !keeps(it), it.used));
        let cores = self.cores();
        self.wanting().skip(cores).filter(|it| !keeps(it)).for_each(|member| member.show(WAIT));
        self.wanting().take(cores).for_each(|member| member.show(GO));
    }

    fn is_crowded(&self) -> bool {
        self.wanting().count() > self.cores()
    }
}

fn table() -> MutexGuard<'static, Table> {
    TABLE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn at_table<T>(change: impl FnOnce(&mut Table) -> T) -> T {
    IS_AT_TABLE.with(|it| it.store(true, SeqCst));
    let mut table = table();
    table.charge();
    let result = change(&mut table);
    table.deal(false);
    if table.is_crowded() {
        CROWDED.notify_one();
    }
    drop(table);
    IS_AT_TABLE.with(|it| it.store(false, SeqCst));
    await_turn();
    result
}

fn keep_turns() {
    STARTED.wait();
    loop {
        drop(CROWDED.wait_while(table(), |table| !table.is_crowded()));
        thread::sleep(TURN);
        let mut table = table();
        table.charge();
        table.deal(true);
    }
}

extern "C" fn on_signal(_: libc::c_int) {
    if !IS_AT_TABLE.with(|it| it.load(SeqCst)) {
        // SAFETY: each thread has an `errno`, which the interrupted code may be about to read.
        unsafe {
            let errno = *libc::__errno_location();
            await_turn();
            *libc::__errno_location() = errno;
        }
    }
}

fn await_turn() {
    LIGHT.with(|light| {
        while light.load(SeqCst) == WAIT {
            futex(light, libc::FUTEX_WAIT, WAIT);
        }
    });
}

fn futex(word: &AtomicU32, operation: libc::c_int, value: u32) {
    let (operation, no_limit) =
        (operation | libc::FUTEX_PRIVATE_FLAG, ptr::null::<libc::timespec>());
    // SAFETY: waiting and waking only read the word.
    unsafe { libc::syscall(libc::SYS_futex, word.as_ptr(), operation, value, no_limit) };
}

fn processor_time(clock: libc::clockid_t) -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it writes to `time` alone.
    unsafe { libc::clock_gettime(clock, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;

    use super::*;

    /// Each spins until the one before it has had a turn, so none ends unless turns are taken away.
    #[test]
    fn threads_that_never_wait_share_one_core_whatever_locks_they_hold() {
        const THREADS: usize = 4;
        let (baton, lock, started) = (AtomicUsize::new(0), Mutex::new(Vec::new()), Instant::now());
        let spin = |number: usize| {
            let _core = hold(Weight::Search);
            for mine in (number..24).step_by(THREADS) {
                while baton.load(SeqCst) != mine {
                    *lock.lock().unwrap() = vec![mine; 1_000];
                }
                baton.fetch_add(1, SeqCst);
            }
            processor_time(libc::CLOCK_THREAD_CPUTIME_ID)
        };
        grant(1);
        let used: Duration = thread::scope(|scope| {
            let threads: Vec<_> = (0..THREADS).map(|it| scope.spawn(move || spin(it))).collect();
            threads.into_iter().map(|thread| thread.join().unwrap()).sum()
        });
        let cores_used = used.div_duration_f64(started.elapsed());
        assert!(cores_used < 1.2, "{cores_used}");
    }
}
