//! What the commands that take many files share: their checks, their loop and their saved files.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use entail_api::{Failure, Outcome, Request, Source};
use entail_present::Tone;
use entail_present::prelude::*;
use serde::Serialize;

use super::asking::Asker;
use super::jobs::CommonFlags;
use super::{excerpt, files, print};
use crate::worker::Host;

type Question = (Request, Vec<(Source, PathBuf)>);

/// The files that a command reads and writes.
pub struct Paths<'a> {
    pub inputs: &'a [PathBuf],
    /// Read along with each input.
    pub shared: Option<&'a PathBuf>,
    pub proof: Option<&'a PathBuf>,
    pub csv: Option<&'a PathBuf>,
}

/// A table for people, printed row by row.
pub trait Rows {
    fn header(&self) -> String;
    fn add(&mut self, file: String, request: &Request, outcome: &Outcome) -> String;
    fn summary(&self) -> String;
}

/// What `--json` prints for each of many files.
#[derive(Serialize)]
struct Named<'a> {
    file: &'a str,
    #[serde(flatten)]
    outcome: &'a Outcome,
}

impl Paths<'_> {
    /// Mistakes that would otherwise fail every file, or cost the user one.
    pub fn validate(&self) -> Result<(), Failure> {
        let is_piped = |path: &&PathBuf| files::is_standard_input(path);
        let shared_reads = self.shared.filter(is_piped).map_or(0, |_| self.inputs.len());
        if shared_reads + self.inputs.iter().filter(is_piped).count() > 1 {
            return Err(Failure::input("standard input can be read only once"));
        }
        if self.proof.is_some() && self.inputs.len() > 1 {
            return Err(Failure::input(
                "--proof takes one formula; --json gives the proofs of many",
            ));
        }
        // `--csv *.smt2` would take the first formula for the table's file.
        if let Some(path) = self.csv.filter(|path| files::language_of(path).is_some()) {
            return Err(Failure::input(format!("--csv would write a table to {}", path.display())));
        }
        for output in self.proof.into_iter().chain(self.csv) {
            if self.inputs.iter().chain(self.shared).any(|input| files::are_same(input, output)) {
                return Err(Failure::input(format!("{} is also an input", output.display())));
            }
        }
        Ok(())
    }

    /// Asks about each input, and gives the exit status. `prepare` gives a request that is still
    /// without its texts, and their files.
    pub fn run_all(
        &self,
        flags: &CommonFlags,
        host: &Host,
        rows: &mut impl Rows,
        prepare: impl Fn(&Path) -> Question,
    ) -> u8 {
        let questions: Vec<_> = self.inputs.iter().map(|input| prepare(input)).collect();
        let mut outcomes = match flags.asker(host) {
            Ok(asker) => in_order(asker, questions),
            Err(failure) => return flags.print(&failure.into(), &questions[0].0, &[]),
        };
        let json = flags.json;
        let for_people = |text: String| print::to_standard_output(if json { "" } else { &text });
        let mut written = for_people(rows.header());
        let mut worst = Tone::Holds;
        for input in self.inputs {
            if written.is_err() && self.csv.is_none() {
                break;
            }
            let ((request, sources), outcome) = &outcomes.next().expect("each has one");
            let file = files::name(input);
            let mut row = rows.add(file.clone(), request, outcome);
            row.extend(outcome.warnings().iter().map(|it| excerpt::warning_line(it, sources)));
            written = written.and_then(|()| {
                if json {
                    print::json_line(&Named { file: &file, outcome })
                } else {
                    for_people(row)
                }
            });
            worst = std::cmp::max_by_key(worst, outcome.headline().tone, |tone| tone.exit_status());
        }
        print::exit_status(worst, written.and_then(|()| for_people(rows.summary())))
    }
}

fn in_order(
    asker: Asker,
    questions: Vec<Question>,
) -> Box<dyn Iterator<Item = (Question, Outcome)>> {
    let lanes = asker.lanes().min(questions.len().try_into().unwrap_or(NonZeroUsize::MIN));
    let is_alone = lanes == NonZeroUsize::MIN;
    let asker = Asker { shows_progress: asker.shows_progress && is_alone, ..asker };
    let ask = move |(mut request, files): Question| {
        let outcome = asker.ask(&mut request, &files);
        ((request, files), outcome)
    };
    if is_alone {
        Box::new(questions.into_iter().map(ask))
    } else {
        Box::new(crate::in_order::map(questions.into_iter(), lanes, ask))
    }
}

/// Gives the exit status.
pub fn save(path: &Path, text: &str) -> u8 {
    let Err(error) = std::fs::write(path, text) else { return 0 };
    print::to_standard_error(&format!("error: cannot write {}: {error}\n", path.display()));
    Tone::BadInput.exit_status()
}
