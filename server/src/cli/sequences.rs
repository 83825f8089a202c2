//! `entail sequences`: its flags, and its tables for one file and for many.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use entail_api::Satisfiability::{Sat, Unknown, Unsat};
use entail_api::{
    Answer, Failure, MatchClass, Outcome, Request, SequenceCheck, SequencesAnswer,
    SequencesRequest, Source, Trial, Warning,
};
use entail_present::prelude::*;
use entail_present::{counted, sequences::Experiment, sequences::Ratios, sequences::sequences_csv};

use super::files;
use super::jobs::CommonFlags;
use super::many::{Paths, Rows, save};
use crate::worker::Host;

/// Points of a sorted-ratio curve, from its least ratio to its greatest.
const CURVE_POINTS: usize = 9;

#[derive(clap::Args)]
pub struct Sequences {
    /// An SMT-LIB script, a Silicon log or Viper claims; - reads standard input. Several files give
    /// a table
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    options: SequencesRequest,
    /// Save the generated script of the one encoding that --encoding names
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Save a table with a row for each file, check and encoding
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    flags: CommonFlags,
}

impl Sequences {
    pub fn run(self) -> ExitCode {
        let (proof, csv) = (self.script.as_ref(), self.csv.as_ref());
        let paths = Paths { inputs: &self.files, shared: None, proof, csv };
        let request = self.request(&[]);
        let valid = request.validate().and_then(|()| self.validate(&request));
        if let Err(failure) = valid.and_then(|()| paths.validate()) {
            return self.flags.print(&failure.into(), &request, &[]).into();
        }
        let mut tally = Tally::new(&self.files);
        let status = match &self.files[..] {
            [file] => self.one(file, &mut tally),
            _ => paths.run_all(&self.flags, &Host::default(), &mut tally, |file| {
                let sources = vec![(Source::Input, file.to_path_buf())];
                (self.request(&sources), sources)
            }),
        };
        let answers = tally
            .answers
            .iter()
            .map(|(file, answer, warnings)| (file.as_str(), answer, &warnings[..]));
        status.max(csv.map_or(0, |path| save(path, &sequences_csv(answers)))).into()
    }

    fn validate(&self, request: &Request) -> Result<(), Failure> {
        let is_one_script = self.files.len() == 1 && request.strategy_name() != "auto";
        if self.script.is_some() && !is_one_script {
            return Err(Failure::input("--script takes one file, and --encoding axioms or native"));
        }
        Ok(())
    }

    fn request(&self, sources: &files::Files) -> Request {
        self.flags.request(self.options.clone(), sources)
    }

    fn one(&self, file: &Path, tally: &mut Tally) -> u8 {
        let sources = [(Source::Input, file.to_path_buf())];
        let mut request = self.request(&sources);
        let outcome = self.flags.ask_once(&mut request, &sources);
        let status = self.flags.print(&outcome, &request, &sources);
        tally.add(files::name(file), &request, &outcome);
        let run = answer(&outcome).and_then(|answer| answer.encodings.first());
        status.max(self.script.as_ref().zip(run).map_or(0, |(path, run)| save(path, &run.script)))
    }
}

fn answer(outcome: &Outcome) -> Option<&SequencesAnswer> {
    if let Answer::Sequences(answer) = &outcome.report()?.answer { Some(answer) } else { None }
}

/// Each check with its trials, for people.
pub fn details(answer: &SequencesAnswer) -> String {
    let lines = answer.checks.iter().flat_map(|check| check_lines(answer, check));
    let mut text: String = lines.map(|line| line.replace(char::is_control, " ") + "\n").collect();
    if answer.checks.len() > 1 {
        text += &comparison(&Experiment::of(&answer.pairings()));
    }
    if answer.memory_is_shared && !answer.checks.is_empty() {
        text += "The memory is that of both encodings; --measure tells them apart.\n";
    }
    text
}

fn check_lines(answer: &SequencesAnswer, check: &SequenceCheck) -> Vec<String> {
    let class = check.class.map(|class| format!(" ({})", class.name())).unwrap_or_default();
    let mut lines = vec![format!("line {}: {}{class}", check.line, answer.word(check.answer))];
    let values = check.counterexample.iter().flatten();
    lines.extend(values.map(|(name, value)| format!("  {name} = {value}")));
    lines.extend(check.reason.iter().map(|reason| format!("  {reason}")));
    lines.extend(check.trials.iter().flat_map(trial_lines));
    lines
}

fn trial_lines(trial: &Trial) -> Vec<String> {
    let Trial { time_ms, memory_mb, instantiations, .. } = trial;
    let (name, result) = (trial.encoding.name(), trial.ending.describe(trial.answer));
    let mut lines = vec![format!(
        "  {name}  {result:<11} {time_ms:>8.1} ms {memory_mb:>7.1} MB {instantiations:>8} instantiations"
    )];
    let busiest = trial.most_instantiated.iter();
    lines.extend(busiest.map(|it| format!("    {:>8} of {}", it.count, it.name)));
    if !trial.repeats.is_empty() {
        let (least, most) = trial.time_spread();
        let results = trial.repeats.iter().map(|repeat| repeat.ending.describe(repeat.answer));
        let results = results.collect::<Vec<_>>().join(", ");
        lines.push(format!("    repeats: {results}; {least:.1} to {most:.1} ms"));
    }
    lines
}

/// Empty where nothing ran to its end under both encodings.
fn comparison(experiment: &Experiment) -> String {
    let class = |class: MatchClass| {
        let (count, share) = (experiment.classes[class as usize], experiment.share(class)?);
        Some(format!("{count} {} ({:.1}%)", class.name(), share * 100.0))
    };
    let Some(mut classes) = MatchClass::ALL.into_iter().map(class).collect::<Option<Vec<_>>>()
    else {
        return String::new();
    };
    if experiment.unclassed > 0 {
        classes.push(format!("{} without a class", experiment.unclassed));
    }
    let curves = [curve("time", &experiment.time), curve("memory", &experiment.memory)];
    format!("\n{}.\n", classes.join(", ")) + &curves.into_iter().flatten().collect::<String>()
}

fn curve(figure: &str, ratios: &Ratios) -> Option<String> {
    let (mean, values) = (ratios.geometric_mean()? * 100.0, ratios.values());
    let points = CURVE_POINTS.min(values.len());
    let point = |step| values[step * (values.len() - 1) / (points - 1).max(1)] * 100.0;
    let sorted: String = (0..points).map(|step| format!(" {:.0}%", point(step))).collect();
    Some(format!("Native over axioms, {figure}: geometric mean {mean:.0}%, sorted{sorted}\n"))
}

struct Tally {
    name_width: usize,
    files: usize,
    answers: Vec<(String, SequencesAnswer, Vec<Warning>)>,
}

impl Tally {
    fn new(files: &[PathBuf]) -> Tally {
        let widths = files.iter().map(|file| files::name(file).chars().count());
        let name_width = widths.fold("file".len(), usize::max);
        Tally { name_width, files: files.len(), answers: Vec::new() }
    }

    fn line(&self, file: &str, cells: &[String], last: &str) -> String {
        let cells: String = cells.iter().map(|cell| format!(" {cell:>9}")).collect();
        let line = format!("{file:<0$}{cells}  {last}", self.name_width);
        line.replace(char::is_control, " ").trim_end().to_string() + "\n"
    }
}

impl Rows for Tally {
    fn header(&self) -> String {
        let cells = ["proved", "refuted", "unknown", "axioms ms", "native ms"];
        self.line("file", &cells.map(String::from), "class")
    }

    fn add(&mut self, file: String, _: &Request, outcome: &Outcome) -> String {
        let Some(answer) = answer(outcome) else {
            let why =
                entail_present::batch::Row::new(&file, outcome).result.err().unwrap_or_default();
            return self.line(&file, &[], &format!("{}: {why}", outcome.headline().verdict));
        };
        let count = |kind| answer.answers.iter().filter(|&&it| it == kind).count().to_string();
        let time = |encoding| {
            let run = answer.encodings.iter().find(|run| run.name == encoding);
            run.map_or("-".into(), |run| format!("{:.1}", run.time_ms))
        };
        let times = entail_api::SequenceEncoding::ALL.map(time);
        let cells = [&[Unsat, Sat, Unknown].map(count)[..], &times].concat();
        let class = answer.pairing(&file).and_then(|pairing| pairing.class);
        let line = self.line(&file, &cells, class.map_or("-", MatchClass::name));
        let mut kept = answer.clone();
        kept.encodings.iter_mut().for_each(|run| run.script = String::new());
        self.answers.push((file, kept, outcome.warnings().to_vec()));
        line
    }

    fn summary(&self) -> String {
        let answers = self.answers.iter();
        let decided = answers.clone().filter(|(_, it, _)| !it.answers.contains(&Unknown)).count();
        let pairings: Vec<_> =
            answers.filter_map(|(file, answer, _)| answer.pairing(file)).collect();
        format!("\n{decided} of {} decided in full.\n", counted(self.files, "file"))
            + comparison(&Experiment::of(&pairings)).trim_start()
    }
}
