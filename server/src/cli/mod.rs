//! The command line: reads the arguments and does what they ask.

mod asking;
mod batch;
mod completions;
mod excerpt;
mod exercise;
pub mod files;
mod headers;
pub mod jobs;
mod many;
mod mpa;
mod plain;
pub mod print;
mod replay;
mod sequences;
mod simplified;
mod simplify;
mod statistics;
mod upkeep;
mod verify;

use std::process::ExitCode;
use std::sync::LazyLock;

use clap::{CommandFactory, Parser};
use entail_api::{Failure, Versions};
use entail_present::Tone;

use crate::worker::{self, MemoryCap};
use crate::{cluster, serve};

static VERSIONS: LazyLock<String> = LazyLock::new(|| {
    let Versions { entail, z3 } = entail_jobs::versions();
    format!("{entail}\nZ3 {z3}\ncvc5 {}", entail_jobs::CVC5_VERSION)
});

#[derive(Parser)]
#[command(name = "entail", version, long_version = VERSIONS.as_str(), about)]
#[command(after_help = "Exit status: 0 answered, and the claim holds; 1 the claim fails; \
    2 bad input or usage; 3 no answer within the limits.")]
enum Command {
    /// Serve the playground and its HTTP interface
    Serve(serve::Settings),
    /// Work on the runs that servers put on a NATS broker
    Worker(cluster::worker::Settings),
    #[command(flatten)]
    Job(jobs::JobCommand),
    #[command(flatten)]
    Plain(plain::Command),

    /// Check a downloaded run again, offline
    Replay(replay::Command),
    /// Copy a server's database into one file, even while it runs
    Backup(upkeep::Backup),
    /// Delete runs or comparisons from a server's database, even while it runs
    Remove(upkeep::Remove),
    /// Show what a server's database holds, and what takes its room
    Stats(statistics::Command),
    /// Print the script with which a shell completes commands and flags
    Completions { shell: clap_complete::Shell },
    #[command(name = worker::SUBCOMMAND, hide = true)]
    SandboxedWorker(MemoryCap),
}

pub fn main() -> ExitCode {
    match Command::try_parse() {
        Ok(Command::Job(command)) => command.run(),
        Ok(Command::Plain(command)) => command.run(),

        Ok(Command::Replay(command)) => command.run(),
        Ok(Command::Completions { shell }) => completions::run(shell, &Command::command()),
        Ok(Command::SandboxedWorker(memory)) => worker::child::main(memory),
        Ok(Command::Serve(settings)) => exit_code(serve::run(settings)),
        Ok(Command::Worker(settings)) => exit_code(cluster::worker::run(settings)),
        Ok(Command::Backup(command)) => exit_code(command.run()),
        Ok(Command::Remove(command)) => exit_code(command.run()),
        Ok(Command::Stats(command)) => exit_code(command.run()),
        Err(error) if error.use_stderr() && std::env::args_os().any(|word| word == "--json") => {
            print::json(&usage_failure(&error).into()).into()
        }
        Err(error) => error.exit(),
    }
}

fn exit_code(ended: anyhow::Result<()>) -> ExitCode {
    let Err(error) = ended else { return ExitCode::SUCCESS };
    print::to_standard_error(&format!("error: {error:#}\n"));
    Tone::BadInput.exit_status().into()
}

/// Clap's first paragraph, on one line; usage and tips follow it.
fn usage_failure(error: &clap::Error) -> Failure {
    let text = error.to_string();
    let lines = text.trim_start_matches("error: ").lines().take_while(|line| !line.is_empty());
    Failure::input(lines.map(str::trim).collect::<Vec<_>>().join(" "))
}
