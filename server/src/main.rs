//! The `entail` binary: command line, server and worker process.

mod cli;
mod export;
mod http;
mod logging;
mod metrics;
mod queue;
mod run_file;
mod serve;
mod stopping;
mod store;
mod trim;
mod worker;

fn main() -> std::process::ExitCode {
    cli::main()
}
