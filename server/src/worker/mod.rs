//! Runs one request in a sandboxed child process, which may crash, hang or fill its memory.
//!
//! `child`, `parent` and `sandbox` run in the child, and the rest in its parent. None of it is
//! asynchronous, so the command line uses it without a runtime.

pub mod child;
mod cores;
mod errand;
mod host;
mod parent;
mod process;
mod protocol;
mod sandbox;
mod station;
mod supervise;

pub use errand::{Errand, Intake};
pub use host::{Host, Relay};
pub use process::{Inlet, ProcessorTime, Worker};
pub use protocol::{Letter, News, Progress};
pub use sandbox::Leave;
pub use station::{Attempt, Station, Task};
pub use supervise::cancelled;

/// The hidden subcommand that makes a process a worker.
pub const SUBCOMMAND: &str = "sandboxed-worker";

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct MemoryCap {
    /// The memory that one run may use, in MiB
    #[arg(long = "memory", env = "ENTAIL_MEMORY", value_name = "MIB", default_value_t = 2048)]
    #[arg(value_parser = clap::value_parser!(u32).range(64..))]
    pub mebibytes: u32,
}
