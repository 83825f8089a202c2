//! Starts, measures and ends a worker process.

use std::fs::{self, File};
use std::io::{self, BufReader, IsTerminal};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use entail_api::Failure;
use nix::sys::signal::{Signal, kill};
use nix::sys::wait::{Id, WaitPidFlag, WaitStatus, waitid, waitpid};
use nix::time::ClockId;
use nix::unistd::{ForkResult, Pid, dup2_stderr, dup2_stdin, dup2_stdout, fork};

use super::{Host, MemoryCap, News, Relay, SUBCOMMAND, child, protocol};

/// Z3's command interpreter ends the process with this status, its `ERR_MEMOUT`.
const Z3_OUT_OF_MEMORY: i32 = 101;

/// A worker's standard error may quote a user's text, so only a developer's terminal gets it.
fn shows_standard_error() -> bool {
    cfg!(debug_assertions) && io::stderr().is_terminal()
}

/// A process that is ready for one request. It dies when this is dropped, or with the thread that
/// started it.
pub struct Worker {
    /// Reaped only on drop, so that it cannot come to mean another process.
    pid: Pid,
    pub(super) channel: BufReader<UnixStream>,
    pub inlet: Inlet,
    pub(super) memory: MemoryCap,
    pub(super) host: Host,
    /// If there is one, it stands in for the host.
    pub(super) relay: Option<Box<dyn Relay>>,
    /// The layers of the sandbox that this kernel does not offer.
    pub missing_protections: Vec<String>,
    /// Why it ended, if it died by itself and was not stopped at a limit.
    pub death: Option<Failure>,
}

/// Lets other threads write to a worker that has its order. The worker reads all the time, so
/// they do not wait long.
#[derive(Clone)]
pub struct Inlet(Arc<Mutex<UnixStream>>);

/// What all threads of a worker have used since this was made.
pub struct ProcessorTime {
    pid: Pid,
    before: Option<Duration>,
}

impl ProcessorTime {
    pub fn of(worker: &Worker) -> ProcessorTime {
        ProcessorTime { pid: worker.pid, before: processor_time(worker.pid) }
    }

    pub fn used(&self) -> Option<Duration> {
        processor_time(self.pid)?.checked_sub(self.before?)
    }
}

fn processor_time(pid: Pid) -> Option<Duration> {
    ClockId::pid_cpu_clock_id(pid).and_then(ClockId::now).ok().map(Duration::from)
}

impl Inlet {
    pub fn tell(&self, news: &News) {
        // It fails only if the worker is gone, which its supervisor hears of.
        let _ = protocol::send(&*crate::locked(&self.0), news);
    }
}

impl Worker {
    /// Starts this program afresh, so that the worker holds nothing of its parent's.
    pub fn spawn(memory: MemoryCap) -> Result<Worker, Failure> {
        // Unlike the binary's path, this is the same version after an upgrade.
        let mut command = Command::new("/proc/self/exe");
        command.arg0("entail").args([SUBCOMMAND, "--memory", &memory.mebibytes.to_string()]);
        Worker::from_command(command, memory)
    }

    pub(super) fn from_command(mut command: Command, memory: MemoryCap) -> Result<Worker, Failure> {
        let (ours, theirs) = UnixStream::pair().map_err(cannot_start)?;
        let errors = if shows_standard_error() { Stdio::inherit() } else { Stdio::null() };
        command.env_clear().stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).stderr(errors);
        let id = command.spawn().map_err(cannot_start)?.id();
        // While the command holds the child's end, the child's death would go unheard.
        drop(command);
        Worker::new(Pid::from_raw(id.cast_signed()), ours, memory)?.await_ready()
    }

    /// Copies this process, which saves loading Z3 a second time. The copy has all of our memory
    /// and environment, so this is not for a process that holds a key.
    ///
    /// # Safety
    ///
    /// The process must have only one thread.
    #[expect(unsafe_code)]
    pub unsafe fn fork(memory: MemoryCap) -> Result<Worker, Failure> {
        let (ours, theirs) = UnixStream::pair().map_err(cannot_start)?;
        // SAFETY: there is no other thread, so the child inherits no lock that is held.
        match unsafe { fork() }.map_err(cannot_start)? {
            ForkResult::Parent { child } => {
                drop(theirs);
                Worker::new(child, ours, memory)?.await_ready()
            }
            ForkResult::Child => {
                drop(ours);
                match redirect_standard_streams(theirs) {
                    Ok(()) => child::main(memory),
                    Err(_) => child::exit(1),
                }
            }
        }
    }

    fn new(pid: Pid, channel: UnixStream, memory: MemoryCap) -> Result<Worker, Failure> {
        let inlet = Inlet(Arc::new(Mutex::new(channel.try_clone().map_err(cannot_start)?)));
        let (channel, host, missing_protections) =
            (BufReader::new(channel), Host::default(), Vec::new());
        Ok(Worker {
            pid,
            channel,
            inlet,
            memory,
            host,
            relay: None,
            missing_protections,
            death: None,
        })
    }

    /// Lets this host answer the job's questions.
    pub fn with_host(mut self, host: &Host) -> Worker {
        self.host = host.clone();
        self
    }

    /// Sends the job's questions elsewhere, and lets it ask for helpers.
    pub fn with_relay(mut self, relay: impl Relay + 'static) -> Worker {
        self.relay = Some(Box::new(relay));
        self
    }

    pub fn is_alive(&self) -> bool {
        self.status(WaitPidFlag::WNOHANG) == Ok(WaitStatus::StillAlive)
    }

    /// Resident memory. A limit on address space would also count the threads' large, empty stacks.
    pub(super) fn resident_mebibytes(&self) -> Option<u64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.pid)).ok()?;
        let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
        Some(line.split_whitespace().next()?.parse::<u64>().ok()? >> 10)
    }

    pub(super) fn kill(&self) {
        // It fails only if the process is gone.
        let _ = kill(self.pid, Signal::SIGKILL);
    }

    /// How a worker that has hung up came to its end.
    pub(super) fn cause_of_death(&self) -> Failure {
        self.kill();
        let cause: String = match self.status(WaitPidFlag::empty()) {
            Ok(WaitStatus::Exited(_, Z3_OUT_OF_MEMORY)) => {
                let cap = self.memory.mebibytes;
                return Failure::limit(format!(
                    "the solver ran out of memory, of which a run has {cap} MiB"
                ));
            }
            Ok(WaitStatus::Signaled(_, Signal::SIGKILL, _)) => {
                "was killed (SIGKILL), perhaps because the machine ran out of memory".into()
            }
            Ok(WaitStatus::Signaled(_, signal, _)) => format!("crashed ({signal})"),
            Ok(WaitStatus::Exited(_, status)) => format!("exited with status {status}"),
            _ => "disappeared".into(),
        };
        Failure::internal(format!("the solver's process {cause}"))
    }

    fn status(&self, flags: WaitPidFlag) -> nix::Result<WaitStatus> {
        waitid(Id::Pid(self.pid), WaitPidFlag::WEXITED | WaitPidFlag::WNOWAIT | flags)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.kill();
        let _ = waitpid(self.pid, None);
    }
}

fn redirect_standard_streams(channel: UnixStream) -> io::Result<()> {
    let null = File::options().write(true).open("/dev/null")?;
    dup2_stdin(channel)?;
    dup2_stdout(&null)?;
    if !shows_standard_error() {
        dup2_stderr(&null)?;
    }
    Ok(())
}

pub(super) fn cannot_start(error: impl std::fmt::Display) -> Failure {
    Failure::internal(format!("could not start a worker process: {error}"))
}
