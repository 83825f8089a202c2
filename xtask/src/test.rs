//! Runs the linters and the tests, after getting what each needs.

use anyhow::{Result, bail};
use xshell::{Shell, cmd};

use crate::frontend::{self, PACKAGES, Profile, TARGET};
use crate::{licences, npm, solvers, tools};

const STAGES: [&str; 3] = ["lint", "rust", "browser"];
/// The page is compiled for wasm only.
const NATIVE_PACKAGES: [&str; 3] =
    ["--workspace", "--exclude=entail-frontend", "--exclude=entail-languages"];

/// No stages means all.
pub fn run(sh: &Shell, stages: &[&str]) -> Result<()> {
    if let Some(unknown) = stages.iter().find(|stage| !STAGES.contains(stage)) {
        bail!("no stage is called `{unknown}`; choose from {}", STAGES.join(", "));
    }
    let wants = |stage| stages.is_empty() || stages.contains(&stage);
    solvers::fetch(sh)?;
    if wants("lint") {
        lint(sh)?;
    }
    if wants("rust") || wants("browser") {
        tools::nats_server(sh)?;
        // The page that ships; the debug server reads it from disk.
        frontend::build(sh, Profile::Release)?;
        // This builds the `entail` binary too, since the server's tests run it.
        cmd!(sh, "cargo test --locked --no-run {NATIVE_PACKAGES...} --exclude=xtask").run()?;
    }
    if wants("rust") {
        tools::python_packages(sh)?;
        tools::postgresql(sh)?;
        tools::gcc_multilib(sh)?;
        cmd!(sh, "cargo test --locked --package=xtask").run()?;
        launcher(sh, &["test"], &[])?;
        cmd!(sh, "cargo test --locked --no-fail-fast {NATIVE_PACKAGES...} --exclude=xtask")
            .run()?;
    }
    if wants("browser") {
        npm::in_browser(sh, "target/debug/entail".as_ref(), "test")?;
    }
    Ok(())
}

/// `cargo fmt` does not find the modules that the table of jobs declares.
pub fn format(sh: &Shell, flags: &[&str]) -> Result<()> {
    cmd!(sh, "cargo fmt --all {flags...}").run()?;
    let views = cmd!(sh, "git ls-files --cached --others --exclude-standard crates/present/*.rs frontend/src/jobs/*.rs").read()?;
    let views = views.lines();
    Ok(cmd!(sh, "rustfmt --edition 2024 {flags...} {views...}").run()?)
}

fn lint(sh: &Shell) -> Result<()> {
    format(sh, &["--check"])?;
    tools::shellcheck(sh)?;
    let scripts = cmd!(sh, "git ls-files --cached --others --exclude-standard *.sh").read()?;
    let scripts = scripts.lines();
    cmd!(sh, "shellcheck --external-sources .ci/run {scripts...}").run()?;
    licences::check(sh)?;
    cmd!(sh, "cargo fmt --check --manifest-path install/Cargo.toml").run()?;
    launcher(sh, &["clippy", "--all-targets"], &["-D", "warnings"])?;
    npm::run(sh, "static", "check")?;
    npm::run(sh, "e2e", "check")?;
    cmd!(sh, "cargo clippy --locked {NATIVE_PACKAGES...} --all-targets -- -D warnings").run()?;
    cmd!(sh, "cargo fmt --check --manifest-path fuzz/Cargo.toml").run()?;
    // The variable keeps libFuzzer from being compiled, since nothing is linked.
    cmd!(
        sh,
        "cargo clippy --locked --manifest-path fuzz/Cargo.toml --target-dir target -- -D warnings"
    )
    .env("CUSTOM_LIBFUZZER_PATH", "target/libFuzzer.a")
    .run()?;
    frontend::add_target(sh)?;
    // The profile of the page's build, so that the two share their procedural macros.
    cmd!(sh, "cargo clippy --locked {PACKAGES...} --target {TARGET} --profile wasm -- -D warnings")
        .run()?;
    Ok(())
}

/// Runs cargo on the package `entail-install`, without the release build that it would carry.
fn launcher(sh: &Shell, command: &[&str], flags: &[&str]) -> Result<()> {
    cmd!(sh, "cargo {command...} --locked --manifest-path install/Cargo.toml --target-dir target/install -- {flags...}")
        .env("ENTAIL_TARBALL", "/dev/null")
        .run()?;
    Ok(())
}
