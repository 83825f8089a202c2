//! Finds or installs the programs that only the tests need.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::{npm, stamp};

const PYTHON_REQUIREMENTS: &str = "xtask/requirements/test.txt";
/// It runs the tests over twice as fast as the whole browser does.
const HEADLESS_SHELL: &str = "chromium-headless-shell";
const CHROMIUM_NAMES: [&str; 4] = [HEADLESS_SHELL, "chromium", "chromium-browser", "google-chrome"];

/// Makes the Python that `.cargo/config.toml` names as `ENTAIL_TEST_PYTHON`.
pub fn python_packages(sh: &Shell) -> Result<()> {
    stamp::when_changed(sh, PYTHON_REQUIREMENTS, "target/venv/.stamp", || {
        cmd!(sh, "python3 -m venv --without-pip target/venv").run()?;
        // Debian's Python can put no pip into a venv without another package.
        let packages = "import sysconfig; print(sysconfig.get_path('platlib'))";
        let python = sh.current_dir().join("target/venv/bin/python");
        let packages = cmd!(sh, "{python} -c {packages}").read()?;
        cmd!(sh, "python3 -m pip install --quiet --disable-pip-version-check --upgrade --only-binary :all: --requirement {PYTHON_REQUIREMENTS} --target {packages}").run()?;
        Ok(())
    })
}

pub fn shellcheck(sh: &Shell) -> Result<()> {
    if on_path("shellcheck").is_some() { Ok(()) } else { apt_install(sh, "shellcheck") }
}

/// The tests start servers of their own, and look for its programs in the same two places.
pub fn postgresql(sh: &Shell) -> Result<()> {
    let versions = sh.read_dir("/usr/lib/postgresql").unwrap_or_default();
    let is_debians = versions.iter().any(|version| version.join("bin/initdb").is_file());
    if is_debians || on_path("initdb").is_some() { Ok(()) } else { apt_install(sh, "postgresql") }
}

/// Debian keeps it off an ordinary user's `PATH`. The tests make its certificates with OpenSSL.
pub fn nats_server(sh: &Shell) -> Result<PathBuf> {
    let debians = PathBuf::from("/usr/sbin/nats-server");
    if on_path("openssl").is_none() {
        apt_install(sh, "openssl")?;
    }
    if on_path("nats-server").is_none() && !debians.is_file() {
        apt_install(sh, "nats-server")?;
    }
    Ok(on_path("nats-server").unwrap_or(debians))
}

/// The tests of C compare with gcc's 32-bit programs too.
pub fn gcc_multilib(sh: &Shell) -> Result<()> {
    let links = cmd!(sh, "gcc -m32 -x c - -o target/m32").stdin("int main(void) { return 0; }");
    links.quiet().ignore_stderr().run().or_else(|_| apt_install(sh, "gcc-multilib"))
}

pub fn chromium(sh: &Shell) -> Result<PathBuf> {
    let chosen = env::var_os("ENTAIL_CHROMIUM").map(PathBuf::from);
    if let Some(path) = chosen.or_else(|| CHROMIUM_NAMES.into_iter().find_map(on_path)) {
        return Ok(path);
    }
    playwrights_chromium(sh).or_else(|error| {
        eprintln!("Playwright could not fetch Chromium: {error:#}");
        apt_install(sh, HEADLESS_SHELL)?;
        on_path(HEADLESS_SHELL).context("install Chromium, or name it in ENTAIL_CHROMIUM")
    })
}

fn playwrights_chromium(sh: &Shell) -> Result<PathBuf> {
    npm::install(sh, "e2e")?;
    let _inside = sh.push_dir("e2e");
    cmd!(sh, "npx playwright install --no-shell chromium").run()?;
    let locate = "require('@playwright/test').chromium.executablePath()";
    let path = cmd!(sh, "node --print {locate}").read()?;
    // The download does not bring the system libraries that it needs.
    cmd!(sh, "{path} --version").run()?;
    Ok(path.into())
}

fn apt_install(sh: &Shell, package: &str) -> Result<()> {
    let as_root = if cmd!(sh, "id -u").read()? == "0" { "env" } else { "sudo" };
    cmd!(sh, "{as_root} apt-get update -qq")
        .run()
        .and_then(|()| {
            cmd!(sh, "{as_root} DEBIAN_FRONTEND=noninteractive apt-get install -qq {package}").run()
        })
        .with_context(|| format!("the tests need {package}; install it and try again"))
}

fn on_path(program: &str) -> Option<PathBuf> {
    let folders = env::var_os("PATH")?;
    env::split_paths(&folders).map(|folder| folder.join(program)).find(|path| path.is_file())
}
