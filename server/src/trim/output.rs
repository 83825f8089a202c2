//! A file that is replaced whole or not at all.

use std::fs::{File, Permissions};
use std::io::{self, Seek, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use entail_api::Failure;

pub struct OutputFile {
    path: PathBuf,
    /// Has no name, so a run that is killed leaves nothing behind.
    draft: File,
}

impl OutputFile {
    /// Fails before the work is done if the place cannot be written.
    pub fn new(path: &Path) -> Result<OutputFile, Failure> {
        let target = path.canonicalize().unwrap_or_else(|_| path.into());
        let draft = match target.metadata() {
            Ok(existing) if existing.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            Ok(existing) if !existing.is_file() => tempfile::tempfile(),
            _ => tempfile::tempfile_in(folder_of(&target)),
        };
        Ok(OutputFile { draft: draft.map_err(|error| cannot_write(path, error))?, path: target })
    }

    pub fn write(&self, bytes: &[u8]) -> Result<(), Failure> {
        (&self.draft).write_all(bytes).map_err(|error| cannot_write(&self.path, error))
    }

    pub fn commit(&self) -> Result<(), Failure> {
        self.replace().map_err(|error| cannot_write(&self.path, error))
    }

    fn replace(&self) -> io::Result<()> {
        let mut draft = &self.draft;
        draft.rewind()?;
        let permissions = match self.path.metadata() {
            // A device or a pipe is written to, not replaced.
            Ok(existing) if !existing.is_file() => {
                return io::copy(&mut draft, &mut File::create(&self.path)?).map(drop);
            }
            Ok(existing) => existing.permissions(),
            Err(_) => Permissions::from_mode(0o666),
        };
        let folder = folder_of(&self.path);
        let mut named = tempfile::Builder::new().permissions(permissions).tempfile_in(folder)?;
        io::copy(&mut draft, named.as_file_mut())?;
        named.as_file().sync_all()?;
        Ok(named.persist(&self.path).map(drop)?)
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

fn cannot_write(path: &Path, error: io::Error) -> Failure {
    Failure::input(format!("cannot write {}: {error}", path.display()))
}
