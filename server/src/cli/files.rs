//! Reads the files that a command names into its request.

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use entail_api::{Failure, Language, Request, Source, limits};

use super::headers;

/// The file that each of a request's texts comes from.
pub type Files = [(Source, PathBuf)];

pub fn read_into(request: &mut Request, files: &Files) -> Result<(), Failure> {
    if files.iter().filter(|(_, path)| is_standard_input(path)).count() > 1 {
        return Err(Failure::input("only one file can be standard input"));
    }
    for (source, path) in files {
        request.set_text(*source, read(path)?);
        if *source == Source::Input {
            headers::add_included(request, path)?;
        }
    }
    Ok(())
}

/// The language that the extensions of all the files agree on.
pub fn language(files: &Files) -> Option<Language> {
    let mut languages = files.iter().map(|(_, path)| language_of(path));
    let first = languages.next()?;
    first.filter(|_| languages.all(|language| language == first))
}

pub fn language_of(path: &Path) -> Option<Language> {
    match path.extension()?.to_str()? {
        "smt2" | "smt" => Some(Language::Smtlib),
        "c" | "i" => Some(Language::C),
        "py" => Some(Language::Python),
        "lus" => Some(Language::Lustre),
        "vpr" | "sil" => Some(Language::Viper),
        _ => None,
    }
}

pub fn are_same(a: &Path, b: &Path) -> bool {
    let identity = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
    identity(a).is_some_and(|known| Some(known) == identity(b))
}

pub fn name(path: &Path) -> String {
    if is_standard_input(path) { "<stdin>".into() } else { path.display().to_string() }
}

pub fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn read(path: &Path) -> Result<String, Failure> {
    decoded(path).map_err(|error| Failure::input(format!("cannot read {}: {error}", name(path))))
}

fn decoded(path: &Path) -> io::Result<String> {
    let reader: Box<dyn Read> =
        if is_standard_input(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    // Enough for a longer text to be refused, even at two bytes to a character.
    let mut bytes = Vec::new();
    reader.take(2 * limits::INPUT_BYTES as u64 + 4).read_to_end(&mut bytes)?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}
