//! Unpacks the release that it carries, once, and then becomes its binary.
//!
//! `cargo install` installs executables alone, and Entail needs the solvers' libraries beside it.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{self, Command, ExitCode, Stdio};
use std::{env, fs};

static TARBALL: &[u8] = include_bytes!(env!("TARBALL"));
const BINARY: &str = "bin/entail";

fn main() -> ExitCode {
    eprintln!("error: {}", launch());
    ExitCode::from(2)
}

/// Returns only if it fails.
fn launch() -> String {
    let Some(data) = data_folder() else { return "set HOME or XDG_DATA_HOME".into() };
    let release = data.join("entail/releases").join(env!("TARBALL_HASH"));
    let error = match unpack(TARBALL, &release) {
        Ok(()) => Command::new(release.join(BINARY)).args(env::args_os().skip(1)).exec(),
        Err(error) => error,
    };
    format!(
        "cannot set Entail up in {}: {error}; XDG_DATA_HOME chooses the folder",
        release.display()
    )
}

/// Not the cache, which may be emptied under a server that has yet to start more workers.
fn data_folder() -> Option<PathBuf> {
    let chosen = env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    chosen.or_else(|| Some(env::home_dir()?.join(".local/share")))
}

/// The folder appears whole or not at all, however many launchers start together.
fn unpack(tarball: &[u8], release: &Path) -> io::Result<()> {
    if release.join(BINARY).exists() {
        return Ok(());
    }
    let scratch = release.with_extension(process::id().to_string());
    fs::create_dir_all(&scratch)?;
    let unpacked = extract(tarball, &scratch).and_then(|()| fs::rename(&scratch, release));
    let _ = fs::remove_dir_all(&scratch);
    if release.join(BINARY).exists() { Ok(()) } else { unpacked }
}

fn extract(tarball: &[u8], folder: &Path) -> io::Result<()> {
    let mut tar = Command::new("tar")
        .args(["-xzf", "-", "--strip-components=1", "-C"])
        .arg(folder)
        .stdin(Stdio::piped())
        .spawn()
        .map_err(|error| io::Error::other(format!("cannot run tar: {error}")))?;
    let written = tar.stdin.take().map_or(Ok(()), |mut input| input.write_all(tarball));
    if tar.wait()?.success() { written } else { Err(io::Error::other("tar failed")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_release_is_unpacked_whole_and_once() {
        let folder = env::temp_dir().join(format!("entail-install-{}", process::id()));
        fs::create_dir_all(folder.join("top/bin")).unwrap();
        fs::write(folder.join("top").join(BINARY), "program").unwrap();
        let tar = Command::new("tar").args(["-cz", "top"]).current_dir(&folder).output();
        let (tarball, releases) = (tar.unwrap().stdout, folder.join("releases"));
        let release = releases.join("one");

        assert!(unpack(&tarball[..tarball.len() - 4], &release).is_err());
        assert_eq!(fs::read_dir(&releases).unwrap().count(), 0);
        unpack(&tarball, &release).unwrap();
        unpack(b"not read again", &release).unwrap();
        assert_eq!(fs::read_to_string(release.join(BINARY)).unwrap(), "program");
        assert_eq!(fs::read_dir(&releases).unwrap().count(), 1);
        fs::remove_dir_all(folder).unwrap();
    }
}
