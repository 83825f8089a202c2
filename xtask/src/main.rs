//! Sets up, builds, tests and measures Entail: `cargo xtask`.

mod bench;
mod cluster;
mod dist;
mod fixture;
mod frontend;
mod fuzz;
mod licences;
mod npm;
mod server;
mod solvers;
mod stamp;
mod test;
mod tools;

use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, bail};
use xshell::Shell;

use crate::dist::build;
use crate::frontend::Profile;

const USAGE: &str = "usage: cargo xtask TASK

  run [FLAGS]       build, then `entail serve FLAGS`
  build             leave a release build, page included, at target/release/entail
  dist              build, then pack a tarball into target/dist
  fmt               format the code, with the modules that `cargo fmt` does not find
  licences          check the licences of the dependencies that ship
  test [STAGES]     run every check, or some of: lint, rust, browser
  bench NAME        build, then measure; docs/development.md lists the names and their arguments
  fuzz [TARGETS] [--minutes N]
                    fuzz every reader, or the named ones, for ten minutes each
  fixture           build, then store this release's database for later ones to open
  screenshots       build, then take the README's screenshots anew
  setup             fetch Z3 and cvc5, which plain cargo commands need
  frontend [--dev]  build the page into target/site";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match run(&arguments.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &[&str]) -> Result<()> {
    let sh = Shell::new()?;
    sh.change_dir(Path::new(env!("CARGO_MANIFEST_DIR")).parent().context("no workspace")?);
    match arguments {
        ["run", flags @ ..] => {
            Err(Command::new(build(&sh)?).arg("serve").args(flags).exec().into())
        }
        ["build"] => build(&sh).map(drop),
        ["dist"] => dist::pack(&sh, &bench::binary(&sh)?),
        ["fmt"] => test::format(&sh, &[]),
        ["licences"] => licences::check(&sh),
        ["test", stages @ ..] => test::run(&sh, stages),
        ["bench", arguments @ ..] => bench::run(&sh, arguments),
        ["fuzz", arguments @ ..] => fuzz::run(&sh, arguments),
        ["fixture"] => fixture::add(&sh, &bench::binary(&sh)?),
        ["screenshots"] => npm::in_browser(&sh, &bench::binary(&sh)?, "screenshots"),
        ["setup"] => solvers::fetch(&sh),
        ["frontend"] => frontend::build(&sh, Profile::Release),
        ["frontend", "--dev"] => frontend::build(&sh, Profile::Dev),
        ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => bail!("no such task\n\n{USAGE}"),
    }
}
