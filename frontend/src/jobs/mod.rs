//! What the page knows of each job. Its module here has a `PAGE` and a `view` of its answer.

mod reading;

use std::sync::Arc;

use entail_api::{Answer, Job, Language, MpaAnswer, Report, Request, Source};
use leptos::prelude::{AnyView, Memo, RwSignal};
pub use reading::Reading;

use crate::languages;
use crate::state::{FileRun, Workbench};

/// Longer input is left to the server, since reading it at each pause would slow typing.
const CHECKED_BYTES: usize = 1 << 20;

pub struct JobPage {
    /// On the job's tab.
    pub title: &'static str,
    /// On the button that runs it.
    pub action: &'static str,
    /// What the job does, said where its result will appear.
    pub welcome: &'static str,
    pub fields: &'static [Field],
    /// Whether the answer is the input formula in another form.
    pub rewrites_formula: bool,
    /// Reads the texts at each pause in typing.
    read: fn(&Request) -> Reading,
    /// The job's own options. Strategy and time limit come without asking.
    pub controls: Option<fn(Workbench, Memo<Reading>) -> AnyView>,
    /// For a job that can be run on many files in one go.
    pub many_files: Option<ManyFiles>,
}

#[derive(Clone, Copy)]
pub struct ManyFiles {
    /// From the editor's request to those that each file is run under.
    pub variants: fn(Request) -> Vec<Request>,
    /// Of the runs that have ended so far.
    pub view: fn(Arc<[FileRun]>) -> AnyView,
}

/// One editor.
pub struct Field {
    pub source: Source,
    pub label: &'static str,
    pub placeholder: &'static str,
    /// Shown only once one of the job's controls has given the request this text.
    pub is_optional: bool,
}

impl Field {
    const fn new(source: Source, label: &'static str, placeholder: &'static str) -> Field {
        Field { source, label, placeholder, is_optional: false }
    }

    const fn optional(self) -> Field {
        Field { is_optional: true, ..self }
    }
}

macro_rules! pages {
    ($($module:ident: $job:ident($request:ident) -> $answer:ident,)*) => {
        $(mod $module;)*

        pub fn page(job: Job) -> &'static JobPage {
            match job {
                $(Job::$job => &$module::PAGE,)*
            }
        }

        /// All that stands between a run's verdict and its statistics.
        pub fn answer_view(request: &Request, answer: &Answer) -> AnyView {
            match answer {
                $(Answer::$job(answer) => $module::view(&request.unwrapped(), answer),)*
            }
        }
    };
}

entail_api::with_jobs!(pages);

/// Those that start from an editor. An exercise starts from a run or a lesson.
pub fn offered() -> impl Iterator<Item = Job> {
    Job::ALL.iter().copied().filter(|&job| job != Job::Exercise)
}

/// What a job shows of its best answer so far, beyond a sentence.
pub fn partial_view(job: Job, report: RwSignal<Option<Arc<Report>>>) -> Option<AnyView> {
    match job {
        Job::Mpa => Some(mpa::partial_view(report)),
        Job::Verify => Some(verify::arriving(report)),
        _ => None,
    }
}

/// A job's own comparison of answers to one input.
pub fn comparison(reports: &[&Report]) -> Option<AnyView> {
    match &mpa_answers(reports)[..] {
        [] => sequences::comparison(reports).or_else(|| solve::comparison(reports)),
        answers => Some(mpa::comparison(answers)),
    }
}

/// Where answers to one input contradict each other, though their headlines may not.
pub fn disagreement(reports: &[&Report]) -> Option<String> {
    mpa::disagreement(&mpa_answers(reports))
        .or_else(|| sequences::disagreement(reports))
        .or_else(|| solve::disagreement(reports))
}

fn mpa_answers<'r>(reports: &[&'r Report]) -> Vec<&'r MpaAnswer> {
    let answer = |report: &&'r Report| match &report.answer {
        Answer::Mpa(answer) => Some(answer),
        _ => None,
    };
    reports.iter().filter_map(answer).collect()
}

/// That of a program. Formulas share their colours, so they need none.
pub fn language(request: &Request) -> Option<Language> {
    let is_program = |language: &Language| {
        matches!(request.job(), Job::Verify | Job::Sequences)
            || request.job().about().programs.contains(language)
    };
    Some(request.input_language()).filter(is_program)
}

pub fn set_text(request: &mut Request, source: Source, text: String) {
    match source {
        Source::Input if request.job() == Job::Verify => return verify::set_program(request, text),
        Source::Input if request.job() == Job::Explain => return explain::set_input(request, text),
        _ => request.set_text(source, text),
    }
    // The language of a run made elsewhere need not be that of the new text.
    request.language = request.condition_language();
}

/// All that a request asks about, each text with its label.
pub fn texts(request: &Request) -> Vec<(&'static str, String)> {
    let written = |field: &Field| {
        let text = request.text(field.source).filter(|text| !text.trim().is_empty())?;
        Some((field.label, text.to_string()))
    };
    let mut texts: Vec<_> = page(request.job()).fields.iter().filter_map(written).collect();
    let headers =
        Some(entail_api::CHeader::listing(request.task.headers())).filter(|text| !text.is_empty());
    texts.extend(headers.map(|text| ("Header files", text)));
    let answers = request.exercise().filter(|exercise| !exercise.answers.is_empty());
    texts.extend(answers.map(|exercise| ("Answer", exercise.answers.join("\n"))));
    texts
}

pub fn blank_request(job: Job) -> Request {
    with_fields(Request::new(job, ""))
}

/// With an empty text for each editor that is always there.
pub fn with_fields(mut request: Request) -> Request {
    for field in page(request.job()).fields.iter().filter(|field| !field.is_optional) {
        request.set_text(field.source, String::new());
    }
    request
}

/// Fetches what reading the request takes. If that fails, the reading says so.
pub async fn prepare(job: Job) {
    if matches!(job, Job::Verify | Job::Sequences | Job::Explain) {
        languages::load().await;
    }
}

/// Whether the job can make something of a formula from another job. It is no program or message.
pub fn takes_over(request: &Request) -> bool {
    !matches!(request.job(), Job::Verify | Job::Sequences | Job::Trim)
        && read(request).problem.is_none()
}

pub fn read(request: &Request) -> Reading {
    if request.bytes() > CHECKED_BYTES {
        return Reading::default();
    }
    match request.readable() {
        // Their readers are large, so conditions are read by the server alone.
        Ok(request) if request.condition_language().is_some() => Reading::default(),
        Ok(request) => (page(request.job()).read)(&request),
        Err(failure) => Reading { problem: Some(failure), ..Reading::default() },
    }
}
