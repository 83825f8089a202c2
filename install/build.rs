//! Runs `cargo xtask dist` on a copy of the repository, and hands the tarball to the launcher.

use std::error::Error;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const NOT_SOURCE: [&str; 4] = [".git", "entail-data", "node_modules", "target"];
const FOR_THIS_SCRIPT: [&str; 8] = [
    "CARGO_ENCODED_RUSTFLAGS",
    "CARGO_MAKEFLAGS",
    "DEBUG",
    "HOST",
    "OPT_LEVEL",
    "OUT_DIR",
    "PROFILE",
    "TARGET",
];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed=ENTAIL_TARBALL");
    let tarball = match env::var_os("ENTAIL_TARBALL") {
        Some(path) => path.into(),
        None => build(&Path::new(&env::var("OUT_DIR")?).join("source"))?,
    };
    let mut hasher = DefaultHasher::new();
    hasher.write(&fs::read(&tarball)?);
    println!("cargo::rerun-if-changed={}", tarball.display());
    println!("cargo::rustc-env=TARBALL={}", tarball.display());
    println!("cargo::rustc-env=TARBALL_HASH={:016x}", hasher.finish());
    Ok(())
}

/// A build in cargo's checkout would leave gigabytes there for good.
fn build(copy: &Path) -> Result<PathBuf, Box<dyn Error>> {
    mirror(Path::new(".."), copy)?;
    let mut cargo = Command::new(env::var("CARGO")?);
    // What the outer cargo tells this script would mislead the inner one and its build scripts.
    for (name, _) in env::vars_os() {
        if name.to_string_lossy().starts_with("CARGO_CFG_")
            || FOR_THIS_SCRIPT.iter().any(|known| name == *known)
        {
            cargo.env_remove(name);
        }
    }
    cargo.env("CARGO_BUILD_JOBS", env::var("NUM_JOBS")?);
    // The outer cargo holds the lock of any folder that the user has configured.
    cargo.env("CARGO_TARGET_DIR", "target").env("CARGO_BUILD_BUILD_DIR", "target");
    if !cargo.args(["xtask", "dist"]).current_dir(copy).stdout(io::stderr()).status()?.success() {
        return Err("`cargo xtask dist` failed; the README lists what it needs".into());
    }
    let mut made = fs::read_dir(copy.join("target/dist"))?.flatten().map(|entry| entry.path());
    Ok(made.find(|path| path.is_file()).ok_or("`cargo xtask dist` made no tarball")?)
}

/// Leaves equal files untouched, so that a kept target folder spares their compilation.
fn mirror(source: &Path, copy: &Path) -> io::Result<()> {
    if source.is_file() {
        println!("cargo::rerun-if-changed={}", source.display());
        if fs::read(copy).ok() != Some(fs::read(source)?) {
            fs::copy(source, copy)?;
        }
        return Ok(());
    }
    fs::create_dir_all(copy)?;
    for old in sources_in(copy)?.filter(|old| !source.join(old.file_name()).exists()) {
        if old.file_type()?.is_dir() {
            fs::remove_dir_all(old.path())?;
        } else {
            fs::remove_file(old.path())?;
        }
    }
    sources_in(source)?.try_for_each(|entry| mirror(&entry.path(), &copy.join(entry.file_name())))
}

fn sources_in(folder: &Path) -> io::Result<impl Iterator<Item = fs::DirEntry> + use<>> {
    let entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    Ok(entries.into_iter().filter(|entry| NOT_SOURCE.iter().all(|name| entry.file_name() != *name)))
}
