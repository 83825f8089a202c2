//! Offers to run again what 0.1.0 stored, where today's verdict may differ or have a warning.
//!
//! A link runs no solver. So this goes by the run and by what today's readers say of its texts, and
//! offers where only a search could tell.

mod formulas;
mod programs;

use std::sync::Arc;

use entail_api::{
    ExerciseRequest, FailureKind, ImpliesRequest, Job, LANGUAGE_MODEL, Language, Outcome, Report,
    Request, Run,
};
use entail_present::Tone;
use entail_present::prelude::*;
pub use formulas::is_read_otherwise;
use leptos::prelude::*;

use crate::jobs;
use crate::state::Task;
use crate::widgets::prose;

const RELEASE: &str = "0.1.0";

/// What today's Entail does otherwise, to follow its name in a sentence.
type Change = &'static str;

/// `again` runs what the editors hold, so it is of use only while they hold this run's request.
pub fn offer(run: Arc<Run>, again: Option<Callback<()>>, is_stale: Signal<bool>) -> AnyView {
    if run.versions.entail != RELEASE {
        return ().into_any();
    }
    let found = RwSignal::new(None);
    Task::new().start(async move {
        let request = as_asked(&run.request);
        jobs::prepare(request.job()).await;
        found.set(change(&run, &request));
    });
    let button = move |again: Callback<()>| {
        view! { <button disabled=is_stale on:click=move |_| again.run(())>"Run it again"</button> }
    };
    let banner = move |change: Change| {
        let text = format!("Entail {RELEASE} gave this result. Today's Entail {change}.");
        view! {
            <div class="banner outdated" role="status">
                <p>{prose(&text)}</p>
                {again.map(button)}
            </div>
        }
    };
    (move || found.get().map(banner)).into_any()
}

/// An exercise's texts are read as those of another job.
fn as_asked(request: &Request) -> Request {
    let Some(task) = request.get::<ExerciseRequest>() else { return request.clone() };
    let task = match jobs::language(request) {
        Some(_) => task.program().into(),
        None => {
            let other = task.exercise.answers.first().cloned().unwrap_or_default();
            ImpliesRequest { other, interpolate: false }.into()
        }
    };
    Request { task, ..request.clone() }
}

fn change(run: &Run, request: &Request) -> Option<Change> {
    let reading = jobs::read(request);
    let report = match run.result.as_ref()? {
        Outcome::Answered(report) => report,
        Outcome::Failed { error } => {
            let was_refused = error.kind == FailureKind::Input && error.line.is_some();
            let is_read = reading.problem.is_none() && reads_more(request, &error.message);
            return (was_refused && is_read).then_some("can read this input");
        }
    };
    if reading.problem.is_some() {
        // An answer that could not be read is a grade, and no failure.
        let was_read = report.headline().tone != Tone::BadInput;
        was_read.then_some("refuses this input, and says why")
    } else if is_read_otherwise(run) {
        Some("reads this input differently")
    } else if !reading.warnings.is_empty() {
        Some("has a warning about this input")
    } else {
        change_of_method(request, report)
    }
}

/// Whether the page's reader is all that could have refused the request, or the cause has gone.
fn reads_more(request: &Request, refusal: &str) -> bool {
    match request.job() {
        Job::Solve => refusal.contains("List"),
        _ if jobs::language(request).is_none() => request.job() != Job::Trim,
        _ => request.input.contains("```") || !request.input.is_ascii(),
    }
}

fn change_of_method(request: &Request, report: &Report) -> Option<Change> {
    let weakens = request.options().contains_key("weaken");
    match (request.job(), jobs::language(request)) {
        (Job::Solve, _) => formulas::has_command(&request.input, &["apply", "simplify"])
            .then_some("checks whether `apply` and `simplify` keep the meaning"),
        (Job::Verify, Some(Language::C)) => programs::c(request, report),
        (Job::Verify, Some(Language::Lustre)) => programs::lustre(&request.input, report),
        (Job::Sequences, Some(Language::Viper)) => programs::viper(&request.input, report),
        _ => (request.strategy_name() == LANGUAGE_MODEL && !weakens)
            .then_some("takes a weaker formula from a language model only if you ask for one"),
    }
}
