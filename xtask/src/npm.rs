//! Runs the scripts of the npm packages `static` and `e2e`.

use std::path::Path;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::{stamp, tools};

/// Installs the locked dependencies, unless they are there.
pub fn install(sh: &Shell, package: &str) -> Result<()> {
    let lock = format!("{package}/package-lock.json");
    stamp::when_changed(sh, &lock, &format!("{package}/node_modules/.stamp"), || {
        let _inside = sh.push_dir(package);
        cmd!(sh, "npm ci --no-audit --no-fund").run().context("the page needs Node.js 20 or later")
    })
}

/// A script of `e2e`, with the server to start and the browser to drive.
pub fn in_browser(sh: &Shell, binary: &Path, script: &str) -> Result<()> {
    let _chromium = sh.push_env("ENTAIL_CHROMIUM", tools::chromium(sh)?);
    let _binary = sh.push_env("ENTAIL_BINARY", sh.current_dir().join(binary));
    run(sh, "e2e", script)
}

pub fn run(sh: &Shell, package: &str, script: &str) -> Result<()> {
    install(sh, package)?;
    let _inside = sh.push_dir(package);
    Ok(cmd!(sh, "npm run {script}").run()?)
}
