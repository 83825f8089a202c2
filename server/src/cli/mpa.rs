//! `entail mpa`: its flags, and what it does with one file and with many.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use entail_api::Satisfiability::{Sat, Unknown, Unsat};
use entail_api::{Answer, MpaAnswer, MpaRequest, Outcome, Request, Source, Warning};
use entail_present::counted;
use entail_present::prelude::*;
use entail_present::table::{self, Cell};

use super::files;
use super::jobs::CommonFlags;
use super::many::{Paths, Rows, save};
use crate::worker::Host;

const COLUMNS: [&str; 10] = [
    "file",
    "predicates",
    "sat",
    "unsat",
    "unknown",
    "calls",
    "search_ms",
    "time_ms",
    "error",
    "warnings",
];
const NOTHING_TO_PROVE: &str = "; No predicate was found unsatisfiable, so nothing needs proof.\n";

#[derive(clap::Args)]
pub struct Mpa {
    /// The context, or a script of checks; - reads standard input. Several files give a table
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The predicates, one per line [default: the script's checks]
    #[arg(long, value_name = "FILE")]
    predicates: Option<PathBuf>,
    #[command(flatten)]
    options: MpaRequest,
    /// Save the proof, an SMT-LIB script in which every check answers unsat
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    /// Save the table of counts and times, with a row for each file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    flags: CommonFlags,
}

impl Mpa {
    pub fn run(self) -> ExitCode {
        let paths = Paths {
            inputs: &self.files,
            shared: self.predicates.as_ref(),
            proof: self.proof.as_ref(),
            csv: self.csv.as_ref(),
        };
        let request = self.request(&[]);
        if let Err(failure) = request.validate().and_then(|()| paths.validate()) {
            return self.flags.print(&failure.into(), &request, &[]).into();
        }
        let mut tally = Tally::new(&self.files);
        let status = match &self.files[..] {
            [file] => self.one(file, &mut tally),
            _ => paths.run_all(&self.flags, &Host::default(), &mut tally, |file| {
                let sources = self.sources(file);
                (self.request(&sources), sources)
            }),
        };
        let saved = paths.csv.map_or(0, |path| save(path, &table::csv(&COLUMNS, tally.rows)));
        status.max(saved).into()
    }

    fn request(&self, sources: &files::Files) -> Request {
        self.flags.request(self.options.clone(), sources)
    }

    fn sources(&self, file: &Path) -> Vec<(Source, PathBuf)> {
        let predicates = self.predicates.clone().map(|path| (Source::Predicates, path));
        [(Source::Input, file.to_path_buf())].into_iter().chain(predicates).collect()
    }

    fn one(&self, file: &Path, tally: &mut Tally) -> u8 {
        let sources = self.sources(file);
        let mut request = self.request(&sources);
        let outcome = self.flags.ask_once(&mut request, &sources);
        let status = self.flags.print(&outcome, &request, &sources);
        tally.add(files::name(file), &request, &outcome);
        let proof = self.proof.as_ref().zip(answer(&outcome)).map(|(path, (answer, _))| {
            save(path, answer.certificate.as_deref().unwrap_or(NOTHING_TO_PROVE))
        });
        status.max(proof.unwrap_or(0))
    }
}

/// With its time in milliseconds.
fn answer(outcome: &Outcome) -> Option<(&MpaAnswer, f64)> {
    let report = outcome.report()?;
    if let Answer::Mpa(answer) = &report.answer { Some((answer, report.time_ms)) } else { None }
}

struct Tally {
    name_width: usize,
    rows: Vec<Vec<Cell>>,
    /// Files in which every predicate got a verdict.
    decided: usize,
}

impl Tally {
    fn new(files: &[PathBuf]) -> Tally {
        let widths = files.iter().map(|file| files::name(file).chars().count());
        Tally {
            name_width: widths.fold(COLUMNS[0].len(), usize::max),
            rows: Vec::new(),
            decided: 0,
        }
    }

    fn line(&self, file: &str, rest: String) -> String {
        format!("{file:<0$}{rest}", self.name_width).replace(char::is_control, " ") + "\n"
    }
}

impl Rows for Tally {
    fn header(&self) -> String {
        self.line(COLUMNS[0], COLUMNS[1..8].iter().map(|name| format!(" {name:>10}")).collect())
    }

    fn add(&mut self, file: String, _: &Request, outcome: &Outcome) -> String {
        let mut cells = vec![Cell::from(file.as_str())];
        let rest = if let Some((answer, time_ms)) = answer(outcome) {
            let [sat, unsat, unknown] = [Sat, Unsat, Unknown].map(|verdict| answer.count(verdict));
            let counts = [answer.predicates.len(), sat, unsat, unknown, answer.calls];
            let times = [answer.search_ms, time_ms];
            self.decided += usize::from(unknown == 0);
            cells.extend(counts.map(Cell::from));
            cells.extend(times.map(|time| Cell::rounded(time, 1)).into_iter().chain([Cell::Empty]));
            counts.map(|count| format!(" {count:>10}")).concat()
                + &times.map(|time| format!(" {time:>10.1}")).concat()
        } else {
            let why =
                entail_present::batch::Row::new(&file, outcome).result.err().unwrap_or_default();
            cells.resize(COLUMNS.len() - 2, Cell::Empty);
            cells.push(why.as_str().into());
            format!("  {}: {why}", outcome.headline().verdict)
        };
        cells.push(Warning::cell(outcome.warnings()));
        self.rows.push(cells);
        self.line(&file, rest)
    }

    fn summary(&self) -> String {
        format!("\n{} of {} decided in full.\n", self.decided, counted(self.rows.len(), "file"))
    }
}
