//! Fetches the tested Z3 into `target/z3`.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::stamp;

const REQUIREMENTS: &str = "xtask/requirements/z3.txt";

pub fn fetch(sh: &Shell) -> Result<()> {
    stamp::when_changed(sh, REQUIREMENTS, "target/z3/.stamp", || install(sh))
}

/// The library's file, under the name that a binary asks for.
pub fn library(sh: &Shell) -> Result<PathBuf> {
    Ok(fs::canonicalize(sh.current_dir().join("target/z3/lib/libz3.so"))?)
}

fn install(sh: &Shell) -> Result<()> {
    let home = sh.current_dir().join("target/z3");
    sh.remove_path(&home)?;
    let scratch = sh.create_dir(home.join("wheel"))?;
    cmd!(sh, "python3 -m pip download --quiet --disable-pip-version-check --no-deps --only-binary :all: --require-hashes --requirement {REQUIREMENTS} --dest {scratch}")
        .run()
        .context("could not fetch Z3, which needs Python 3 with pip, on x86-64 or Arm Linux")?;
    let wheel = sh.read_dir(&scratch)?.pop().context("pip fetched no wheel")?;
    cmd!(sh, "python3 -m zipfile --extract {wheel} {scratch}").quiet().run()?;

    let data = sh
        .read_dir(&scratch)?
        .into_iter()
        .find(|path| path.extension().is_some_and(|extension| extension == "data"))
        .context("the wheel has no z3 executable")?;
    fs::rename(data.join("data/bin"), home.join("bin"))?;
    fs::rename(scratch.join("z3/lib"), home.join("lib"))?;
    fs::rename(scratch.join("z3/include"), home.join("include"))?;
    fs::set_permissions(home.join("bin/z3"), Permissions::from_mode(0o755))?;

    // A zip has no links, so the wheel holds the library twice.
    let unversioned = home.join("lib/libz3.so");
    sh.remove_path(&unversioned)?;
    let versioned = sh.read_dir(home.join("lib"))?.pop().context("the wheel has no libz3")?;
    symlink(versioned.strip_prefix(home.join("lib"))?, unversioned)?;
    Ok(sh.remove_path(scratch)?)
}
