//! `entail verify`: its flags, and the evidence that it saves.

use std::path::PathBuf;
use std::process::ExitCode;

use entail_api::{
    Answer, CCheck, CSpec, DataModel, Failure, Job, Options, Source, Trim, VerifyAnswer,
};

use super::jobs::{CommonFlags, by_name, strategies};
use super::many::save;
use super::{files, headers};

#[derive(clap::Args)]
pub struct Verify {
    /// The program; - reads standard input
    file: PathBuf,
    /// How to search [default: auto]
    #[arg(long, value_parser = strategies(Job::Verify))]
    engine: Option<String>,
    /// Where bmc stops: after N rounds of each loop and N nested calls in C, or N steps in Lustre
    #[arg(long, value_name = "N")]
    depth: Option<usize>,
    /// How many engines may run at once
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Fixes the random choices
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// Encode `if` as two guarded equations, in place of `ite`
    #[arg(long)]
    guarded: bool,
    /// Record the steps of pdr, k-induction or invariants
    #[arg(long)]
    record: bool,
    /// For C: ilp32 or lp64 [default: lp64]
    #[arg(long, value_name = "MODEL", value_parser = by_name::<DataModel>)]
    data_model: Option<DataModel>,
    /// For C, what to check besides the assertions: none, or some of bounds, null, memory,
    /// division, overflow, shift, leak and unreachable [default: all but the last two]
    #[arg(long, value_name = "CHECK,...", value_delimiter = ',', value_parser = by_name::<CCheck>)]
    checks: Option<Vec<CCheck>>,
    /// For C, one property of SV-COMP and nothing else: unreach-call, no-overflow, valid-memsafety
    /// or a .prp file
    #[arg(long, value_name = "PROPERTY", value_parser = spec)]
    spec: Option<CSpec>,
    /// For C: a header file, found by its file name. Those that the program includes from its own
    /// folder are read without this
    #[arg(long = "header", value_name = "FILE")]
    headers: Vec<PathBuf>,
    /// For unsafe C: save a program that gcc compiles to the first failing run
    #[arg(long, value_name = "FILE")]
    harness: Option<PathBuf>,
    /// For dss: off, or exact to simplify each summary before it is sent [default: exact]
    #[arg(long, value_name = "MODE", value_parser = by_name::<Trim>)]
    trim: Option<Trim>,
    /// For dss: save the recorded messages as JSON Lines, which `entail trim` reads
    #[arg(long, value_name = "FILE")]
    messages: Option<PathBuf>,
    #[command(flatten)]
    flags: CommonFlags,
}

impl Verify {
    pub fn run(self) -> ExitCode {
        let misuse = self.misuse();
        let Verify { engine, threads, seed, guarded, data_model, checks, spec, trim, .. } = self;
        let options = Options {
            engine,
            threads,
            seed,
            guarded,
            data_model,
            checks,
            spec,
            trim,
            depth: self.depth,
            record: self.record,
            ..Options::default()
        };
        let (flags, sources) = (self.flags, [(Source::Input, self.file)]);
        let mut request = flags.request(Job::Verify, &sources, options);
        let outcome = match (misuse, headers::given(&self.headers)) {
            (Some(why), _) => Failure::input(why).into(),
            (None, Err(failure)) => failure.into(),
            (None, Ok(headers)) => {
                request.options.headers = headers;
                flags.ask_once(&mut request, &sources)
            }
        };
        let mut status = flags.print(&outcome, &request, &sources);
        let Some(Answer::Verify(answer)) = outcome.report().map(|report| &report.answer) else {
            return status.into();
        };
        if let Some((path, text)) = self.harness.zip(first_harness(answer)) {
            status = status.max(save(&path, text));
        }
        if let Some((path, dss)) = self.messages.zip(answer.dss()) {
            status = status.max(save(&path, &dss.json_lines()));
        }
        status.into()
    }

    fn misuse(&self) -> Option<&'static str> {
        let is_program = |path: &Option<PathBuf>| {
            let mut parts = self.headers.iter().chain([&self.file]);
            path.as_ref().is_some_and(|it| parts.any(|part| files::are_same(it, part)))
        };
        if is_program(&self.harness) {
            Some("the harness would overwrite the program")
        } else if is_program(&self.messages) {
            Some("the messages would overwrite the program")
        } else if self.messages.is_some() && self.engine.as_deref() != Some("dss") {
            Some("`--messages` needs the engine `dss`")
        } else {
            None
        }
    }
}

fn spec(given: &str) -> Result<CSpec, String> {
    if !given.ends_with(".prp") {
        return by_name(given).map_err(|error| error.to_string());
    }
    let text = std::fs::read_to_string(given).map_err(|error| error.to_string())?;
    CSpec::of_file(&text).ok_or_else(|| {
        "it states none of unreach-call, no-overflow, valid-memsafety and termination for `main`".into()
    })
}

fn first_harness(answer: &VerifyAnswer) -> Option<&str> {
    answer.properties.iter().find_map(|property| property.failure.as_ref()?.harness.as_deref())
}
