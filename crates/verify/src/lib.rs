//! `verify`: a verdict with checked evidence for each property of a program.

pub mod c;
pub mod doubts;
mod helping;
pub mod horn;
pub mod leaps;
pub mod lustre;
mod packing;
mod places;
mod recording;
pub mod search;
mod streams;
pub mod witness;

pub use c::{check_of as c_check_of, options as c_options, warnings as c_warnings};
use entail_api::{Answer, Failure, Language, Request, Safety, Trim, VerifyAnswer, VerifyRequest};
use entail_engines::recording::Recorder;
use entail_engines::timeline::Ending;
use entail_engines::{Settings, Strategy};
use entail_present::counted;
use entail_solver::Budget;
use entail_solver::cores::{self, Weight};
pub use helping::help;
pub use lustre::nothing_to_check;

use entail_work::Work;
pub use streams::failing_run;

/// At most, since a server runs other jobs beside this one.
const DEFAULT_THREADS: usize = 4;

pub fn run(work: &mut Work, request: &Request, options: &VerifyRequest) -> Result<Answer, Failure> {
    let settings = settings(request.strategy_name(), options, work)?;
    let (text, language) = (&request.input, request.input_language());

    if language != Language::C && options.has_c_options() {
        return Err(Failure::input("`data_model`, `checks`, `spec` and `headers` are for C alone"));
    }
    if language != Language::C && settings.engine == Strategy::Dss {
        return Err(Failure::input("the engine `dss` is for C alone"));
    }
    if language != Language::Lustre
        && (options.compositional || options.modular || options.realizability)
    {
        return Err(Failure::input(
            "`compositional`, `modular` and `realizability` are for Lustre alone",
        ));
    }
    if options.realizability && settings.engine != Strategy::Auto {
        return Err(Failure::input(
            "`realizability` has a search of its own, so it takes no `engine`",
        ));
    }
    if settings.depth.is_some() {
        refuse_idle_depth(language, settings.engine)?;
    }
    cores::ask(settings.threads);
    let _core = cores::hold(Weight::Finish);
    // These two searches are no part of any plan.
    let apart = match settings.engine {
        Strategy::Dss => Some(work.timeline.begin(settings.engine.name())),
        _ => options.realizability.then(|| work.timeline.begin("realizability")),
    };
    let mut answer = match language {
        Language::Lustre => lustre::run(work, text, options, &settings),
        Language::Smtlib => horn::run(work, text, &settings),
        Language::C => c::run(work, text, options, &settings),
        Language::Infix | Language::Python | Language::Viper => {
            Err(Failure::input("verify reads Lustre, C and Horn clauses, not infix"))
        }
    }?;
    apart.inspect(|turn| turn.end(ending_of(&answer, &work.budget)));
    if options.record && settings.engine == Strategy::Auto {
        answer.recording = Some(recording::portfolio(&work.turns()));
    }
    if let Some(tasks) = settings.helpers.tasks_done() {
        work.note(format!("Other workers did {} of this search.", counted(tasks as usize, "task")));
    }
    Ok(Answer::Verify(answer))
}

fn ending_of(answer: &VerifyAnswer, budget: &Budget) -> Ending {
    match answer.properties.iter().all(|it| it.verdict == Safety::Unknown) {
        false => Ending::Won,
        true if budget.is_spent() => Ending::OutOfTime,
        true => Ending::GaveUp(answer.properties.iter().find_map(|it| it.reason.clone())),
    }
}

/// The warnings that go with a verdict of `safe`, for one that was confirmed without this job.
pub fn warn_as_safe(work: &mut Work, request: &Request) {
    let (text, options) = (&request.input, request.get().cloned().unwrap_or_default());
    match request.input_language() {
        Language::C => c::warn_as_safe(work, text, &options),
        Language::Smtlib => _ = horn::read(work, &mut entail_logic::Pool::new(), text),
        _ => lustre::warn_as_safe(work, text),
    }
}

/// A bound that nothing would heed is more likely a mistake than a wish.
fn refuse_idle_depth(language: Language, engine: Strategy) -> Result<(), Failure> {
    match (language, engine) {
        (Language::Smtlib, _) => Err(Failure::input("`depth` is for C and Lustre alone")),
        (_, Strategy::Bmc) | (Language::C, Strategy::Auto) => Ok(()),
        _ => Err(Failure::input("`depth` needs the engine `bmc`")),
    }
}

fn settings(name: &str, options: &VerifyRequest, work: &Work) -> Result<Settings, Failure> {
    let default = Settings::default();
    let engine = Strategy::from_name(name)
        .ok_or_else(|| Failure::internal(format!("there is no engine `{name}`")))?;
    let spans_workers =
        matches!(engine, Strategy::Pdr | Strategy::Dss) && options.threads > Some(1);
    // The steps of `auto` are the turns of its engines, which run as they always do.
    let is_taped = options.record && engine != Strategy::Auto;
    Ok(Settings {
        engine,
        helpers: if spans_workers { work.helpers.clone() } else { default.helpers },
        timeline: work.timeline.clone(),
        guarded: options.guarded,
        // One worker tells a story that can be followed, and the same one each time.
        threads: options.threads.unwrap_or(if is_taped {
            1
        } else {
            cores::available().min(DEFAULT_THREADS)
        }),
        seed: options.seed.unwrap_or(default.seed),
        trims: options.trim.unwrap_or_default() == Trim::Exact,
        depth: options.depth,
        recorder: if is_taped { Recorder::on() } else { Recorder::default() },
    })
}
