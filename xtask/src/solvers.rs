//! Fetches the tested Z3 into `target/z3`, and cvc5 into `target/cvc5`.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::stamp;

const Z3: &str = "xtask/requirements/z3.txt";
const CVC5: &str = "xtask/requirements/cvc5.txt";

pub fn fetch(sh: &Shell) -> Result<()> {
    stamp::when_changed(sh, Z3, "target/z3/.stamp", || install_z3(sh))?;
    stamp::when_changed(sh, CVC5, "target/cvc5/.stamp", || install_cvc5(sh))
}

/// The library's file, under the name that a binary asks for.
pub fn z3_library(sh: &Shell) -> Result<PathBuf> {
    Ok(fs::canonicalize(sh.current_dir().join("target/z3/lib/libz3.so"))?)
}

/// Empties `home`, and returns a folder in it that holds the wheel's files.
fn unpack(sh: &Shell, requirements: &str, flags: &[&str], home: &Path) -> Result<PathBuf> {
    sh.remove_path(home)?;
    let scratch = sh.create_dir(home.join("wheel"))?;
    cmd!(sh, "python3 -m pip download --quiet --disable-pip-version-check --no-deps --only-binary :all: {flags...} --require-hashes --requirement {requirements} --dest {scratch}")
        .run()
        .context("could not fetch a solver, which needs Python 3 with pip, on x86-64 or Arm Linux")?;
    let wheel = sh.read_dir(&scratch)?.pop().context("pip fetched no wheel")?;
    cmd!(sh, "python3 -m zipfile --extract {wheel} {scratch}").quiet().run()?;
    Ok(scratch)
}

fn entry(sh: &Shell, folder: &Path, part_of_name: &str) -> Result<PathBuf> {
    let is_it = |path: &PathBuf| {
        path.file_name().is_some_and(|name| name.to_string_lossy().contains(part_of_name))
    };
    let found = sh.read_dir(folder)?.into_iter().find(is_it);
    found.with_context(|| format!("the wheel has no {part_of_name}"))
}

fn install_cvc5(sh: &Shell) -> Result<()> {
    let home = sh.current_dir().join("target/cvc5");
    // There is a wheel for each Python. Only the libraries are used, so one serves all machines.
    let platform = format!("manylinux2014_{}", std::env::consts::ARCH);
    let scratch = unpack(sh, CVC5, &["--python-version", "3.11", "--platform", &platform], &home)?;
    let libraries = home.join("lib");
    fs::rename(scratch.join("cvc5.libs"), &libraries)?;
    fs::rename(entry(sh, &scratch, ".dist-info")?.join("licenses"), home.join("licenses"))?;
    // The names hold hashes that differ by machine. Entail opens this one, and it finds the others.
    fs::rename(entry(sh, &libraries, "libcvc5parser")?, libraries.join("libcvc5parser-1.4.2.so"))?;
    Ok(sh.remove_path(scratch)?)
}

fn install_z3(sh: &Shell) -> Result<()> {
    let home = sh.current_dir().join("target/z3");
    let scratch = unpack(sh, Z3, &[], &home)?;
    let data = entry(sh, &scratch, ".data")?;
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
