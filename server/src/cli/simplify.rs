//! `entail simplify`: its flags, and what it does with one file and with many.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use entail_api::{Answer, Failure, Job, LANGUAGE_MODEL, Outcome, Request, SimplifyRequest, Source};
use entail_present::batch::{self, Row};

use super::batch::{Table, summary};
use super::jobs::CommonFlags;
use super::many::{Paths, Rows, save};
use super::{files, simplified};
use crate::worker::Host;

#[derive(clap::Args)]
pub struct Simplify {
    /// The formula; - reads standard input. Several files give a table of lengths
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    options: SimplifyRequest,
    /// Find a short formula between the input and this one, which it must imply
    #[arg(long, value_name = "FILE")]
    goal: Option<PathBuf>,
    /// Save the proof, an SMT-LIB script in which every check answers unsat
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    /// Save the table of lengths
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    flags: CommonFlags,
    #[command(flatten)]
    llm: entail_llm::Settings,
}

impl Simplify {
    pub fn run(self) -> ExitCode {
        let host = match self.prepare() {
            Ok(host) => host,
            Err(failure) => {
                let request = Request::new(Job::Simplify, "");
                return self.flags.print(&failure.into(), &request, &[]).into();
            }
        };
        let (rows, status) = match &self.files[..] {
            [file] => self.one(file, &host),
            _ => self.many(&host),
        };
        let saved = self.csv.as_ref().map_or(0, |path| save(path, &batch::csv(&rows)));
        status.max(saved).into()
    }

    /// Finds the mistakes that every file would meet.
    fn prepare(&self) -> Result<Host, Failure> {
        let goal = self.goal.as_ref().map(|_| String::new());
        let request = self.flags.request(SimplifyRequest { goal, ..self.options.clone() }, &[]);
        request.validate()?;
        self.paths().validate()?;
        if request.strategy_name() != LANGUAGE_MODEL {
            return Ok(Host::default());
        }
        let host = Host::for_command_line(&self.llm)?;
        host.admit(&request).map(|()| host)
    }

    fn paths(&self) -> Paths<'_> {
        let (shared, proof, csv) = (self.goal.as_ref(), self.proof.as_ref(), self.csv.as_ref());
        Paths { inputs: &self.files, shared, proof, csv }
    }

    fn sources(&self, file: &Path) -> Vec<(Source, PathBuf)> {
        let goal = self.goal.clone().map(|goal| (Source::Other, goal));
        [(Source::Input, file.to_path_buf())].into_iter().chain(goal).collect()
    }

    fn one(&self, file: &Path, host: &Host) -> (Vec<Row>, u8) {
        let sources = self.sources(file);
        let mut request = self.flags.request(self.options.clone(), &sources);
        let outcome = match host.model_name() {
            Some(_) => (self.flags.asker(host))
                .map_or_else(Outcome::from, |asker| asker.ask(&mut request, &sources)),
            None => self.flags.ask_once(&mut request, &sources),
        };
        let mut status = self.flags.print(&outcome, &request, &sources);
        if let Some((path, report)) = self.proof.as_ref().zip(outcome.report())
            && let Answer::Simplify(answer) = &report.answer
        {
            status = status.max(save(path, &answer.certificate));
        }
        (
            vec![Row::in_notation(files::name(file), &outcome, simplified::notation(&request))],
            status,
        )
    }

    fn many(&self, host: &Host) -> (Vec<Row>, u8) {
        let table = Table::new(self.files.iter().map(|file| files::name(file)));
        let mut lengths = Lengths { table, rows: Vec::new() };
        let status = self.paths().run_all(&self.flags, host, &mut lengths, |file| {
            let sources = self.sources(file);
            (self.flags.request(self.options.clone(), &sources), sources)
        });
        (lengths.rows, status)
    }
}

struct Lengths {
    table: Table,
    rows: Vec<Row>,
}

impl Rows for Lengths {
    fn header(&self) -> String {
        self.table.header()
    }

    fn add(&mut self, file: String, request: &Request, outcome: &Outcome) -> String {
        let row = Row::in_notation(file, outcome, simplified::notation(request));
        self.table.row(self.rows.push_mut(row))
    }

    fn summary(&self) -> String {
        summary(&self.rows)
    }
}
