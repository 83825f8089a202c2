//! Skips work whose inputs have not changed.

use std::fmt::Write;

use anyhow::Result;
use walkdir::WalkDir;
use xshell::Shell;

/// Runs `install` unless `stamp` is a copy of `list`, and then makes it one.
pub fn when_changed(
    sh: &Shell,
    list: &str,
    stamp: &str,
    install: impl FnOnce() -> Result<()>,
) -> Result<()> {
    unless_stamped(sh, &sh.read_file(list)?, stamp, install)
}

/// Runs `make` unless the files under `inputs` have the sizes and times that `stamp` recorded.
pub fn when_modified(
    sh: &Shell,
    inputs: &[&str],
    stamp: &str,
    make: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let mut listing = String::new();
    for input in inputs {
        let entries = WalkDir::new(sh.current_dir().join(input)).sort_by_file_name().into_iter();
        for entry in entries.filter_entry(|entry| entry.file_name() != "node_modules") {
            let entry = entry?;
            let (path, file) = (entry.path().display(), entry.metadata()?);
            if file.is_file() {
                writeln!(listing, "{path} {} {:?}", file.len(), file.modified()?)?;
            }
        }
    }
    unless_stamped(sh, &listing, stamp, make)
}

fn unless_stamped(
    sh: &Shell,
    wanted: &str,
    stamp: &str,
    work: impl FnOnce() -> Result<()>,
) -> Result<()> {
    if sh.read_file(stamp).is_ok_and(|done| done == wanted) {
        return Ok(());
    }
    // Work that is cut short must not pass for the work before it.
    sh.remove_path(stamp)?;
    work()?;
    Ok(sh.write_file(stamp, wanted)?)
}
