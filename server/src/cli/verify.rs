//! `entail verify`: its flags, and the evidence that it saves.

use std::path::PathBuf;
use std::process::ExitCode;

use entail_api::{Answer, CSpec, Failure, Source, VerifyAnswer, VerifyRequest, by_name};
use entail_present::prelude::*;

use super::jobs::CommonFlags;
use super::many::save;
use super::{files, headers};

#[derive(clap::Args)]
pub struct Verify {
    /// The program; - reads standard input
    file: PathBuf,
    #[command(flatten)]
    options: VerifyRequest,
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
    /// For dss: save the recorded messages as JSON Lines, which `entail trim` reads
    #[arg(long, value_name = "FILE")]
    messages: Option<PathBuf>,
    #[command(flatten)]
    flags: CommonFlags,
}

impl Verify {
    pub fn run(self) -> ExitCode {
        let misuse = self.misuse();
        let options = VerifyRequest { spec: self.spec, ..self.options };
        let (flags, sources) = (self.flags, [(Source::Input, self.file)]);
        let mut request = flags.request(options.clone(), &sources);
        let outcome = match (misuse, headers::given(&self.headers)) {
            (Some(why), _) => Failure::input(why).into(),
            (None, Err(failure)) => failure.into(),
            (None, Ok(headers)) => {
                request.task = VerifyRequest { headers, ..options }.into();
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
        } else if self.messages.is_some() && self.options.engine.as_deref() != Some("dss") {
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
