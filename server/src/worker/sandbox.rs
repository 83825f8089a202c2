//! Takes files, sockets and other processes away from a worker.
//!
//! Landlock and seccomp each suffice to keep it from files. Both bind the calling thread and the
//! threads that it starts afterwards.

use std::collections::BTreeMap;
use std::{fs, io};

use landlock::{ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetStatus};
use nix::errno::Errno;
use nix::sys::prctl;
use nix::sys::resource::{Resource, setrlimit};
use nix::sys::signal::Signal;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

/// Open descriptors, memory, threads, signal handlers, clocks and exit.
const ALLOWED_CALLS: &[libc::c_long] = &[
    libc::SYS_read,
    libc::SYS_write,
    libc::SYS_writev,
    libc::SYS_close,
    libc::SYS_brk,
    libc::SYS_mmap,
    libc::SYS_mremap,
    libc::SYS_mprotect,
    libc::SYS_madvise,
    libc::SYS_munmap,
    libc::SYS_futex,
    libc::SYS_rseq,
    libc::SYS_set_robust_list,
    libc::SYS_sched_yield,
    libc::SYS_sched_getaffinity,
    libc::SYS_getpid,
    libc::SYS_gettid,
    libc::SYS_getrandom,
    libc::SYS_rt_sigaction,
    libc::SYS_rt_sigprocmask,
    libc::SYS_rt_sigreturn,
    libc::SYS_sigaltstack,
    libc::SYS_restart_syscall,
    libc::SYS_clock_gettime,
    libc::SYS_clock_nanosleep,
    libc::SYS_nanosleep,
    libc::SYS_gettimeofday,
    libc::SYS_getrusage,
    libc::SYS_exit,
    libc::SYS_exit_group,
];

const SECCOMP: &str = "seccomp";

/// Whether workers may take runs on a kernel without seccomp. Only that layer keeps them from
/// sockets and other processes.
#[derive(Clone, Copy, clap::Args)]
pub struct Leave {
    /// Take runs from other machines even if the kernel cannot confine workers with seccomp
    #[arg(long = "allow-unsandboxed", env = "ENTAIL_ALLOW_UNSANDBOXED")]
    #[arg(value_parser = clap::builder::BoolishValueParser::new())]
    pub is_given: bool,
}

impl Leave {
    pub(super) fn check(self, missing_protections: &[String]) -> anyhow::Result<()> {
        match missing_protections.iter().find(|missing| missing.starts_with(SECCOMP)) {
            Some(missing) if !self.is_given => anyhow::bail!(
                "workers would run without {missing}, which is not safe for others' input. \
                 Serve on loopback without a proxy, or give --allow-unsandboxed"
            ),
            _ => Ok(()),
        }
    }
}

/// Call this before starting a thread or opening anything. Returns the protections that this kernel
/// does not offer.
pub fn enter() -> io::Result<Vec<String>> {
    prctl::set_name(c"entail-worker")?;
    prctl::set_pdeathsig(Signal::SIGKILL)?;
    // A core dump would put a user's text on disk.
    setrlimit(Resource::RLIMIT_CORE, 0, 0)?;
    // Only a preference: a machine that is out of memory should lose a worker, not the server.
    let _ = fs::write("/proc/self/oom_score_adj", "1000");

    let layers = [
        ("close_range", close_inherited_descriptors()),
        ("Landlock", deny_files()),
        (SECCOMP, deny_system_calls()),
    ];
    Ok(layers
        .into_iter()
        .filter_map(|(name, applied)| Some(format!("{name} ({})", applied.err()?)))
        .collect())
}

/// Whatever started Entail may have left it files or sockets that are already open.
#[expect(unsafe_code)]
fn close_inherited_descriptors() -> anyhow::Result<()> {
    // SAFETY: a worker uses no descriptor from before this call but the standard three, and it
    // exits without running the destructors of any.
    Errno::result(unsafe { libc::syscall(libc::SYS_close_range, 3, libc::c_uint::MAX, 0) })?;
    Ok(())
}

fn deny_files() -> anyhow::Result<()> {
    let status = Ruleset::default()
        .handle_access(AccessFs::from_all(ABI::V5))?
        .handle_access(AccessNet::from_all(ABI::V5))?
        .create()?
        .restrict_self()?;
    anyhow::ensure!(status.ruleset != RulesetStatus::NotEnforced, "the kernel lacks it");
    Ok(())
}

fn deny_system_calls() -> anyhow::Result<()> {
    let first_argument = |comparison, value| {
        let condition = SeccompCondition::new(0, SeccompCmpArgLen::Dword, comparison, value)?;
        SeccompRule::new(vec![condition]).map(|rule| vec![rule])
    };
    let thread = libc::CLONE_THREAD as u64;
    let mut rules: BTreeMap<_, _> = ALLOWED_CALLS.iter().map(|&call| (call, Vec::new())).collect();
    rules.extend([
        (libc::SYS_clone, first_argument(SeccompCmpOp::MaskedEq(thread), thread)?),
        (libc::SYS_prctl, first_argument(SeccompCmpOp::Eq, libc::PR_SET_NAME as u64)?),
        // `abort` signals the process itself.
        (libc::SYS_tgkill, first_argument(SeccompCmpOp::Eq, std::process::id().into())?),
    ]);
    // On ENOSYS libc falls back from `clone3`, whose flags a filter cannot see, to `clone`.
    let refuse = SeccompAction::Errno(libc::ENOSYS as u32);
    let architecture = std::env::consts::ARCH.try_into()?;
    let filter = SeccompFilter::new(rules, refuse, SeccompAction::Allow, architecture)?;
    Ok(seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?)
}

#[cfg(test)]
mod tests;
