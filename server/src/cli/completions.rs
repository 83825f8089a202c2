//! `entail completions`: the script with which a shell completes commands and flags.

use std::process::ExitCode;

use clap_complete::Shell;
use entail_present::Tone;

use super::print;

pub fn run(shell: Shell, program: &clap::Command) -> ExitCode {
    // The generators would offer hidden commands too.
    let visible = program.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
    let mut offered =
        clap::Command::new("entail").version(env!("CARGO_PKG_VERSION")).subcommands(visible);
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut offered, "entail", &mut script);
    let written = print::to_standard_output(&String::from_utf8_lossy(&script));
    print::exit_status(Tone::Holds, written).into()
}
