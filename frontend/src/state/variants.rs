//! A request under other strategies and options, to choose from or to compare.

use entail_api::{JobRequest, Language, Request, Strategy, Trim, VerifyRequest, limits};
use entail_present::counted;

use crate::jobs;

/// The engine that reads only C, and alone takes `trim`.
pub const DSS: &str = "dss";

/// The engine for which the page offers `depth`.
pub const BMC: &str = "bmc";

const COMPARED_THREADS: [usize; 3] = [1, 2, 4];

/// A request, and the words that tell it from the others.
pub type Variant = (String, Request);

pub fn suits(strategy: &Strategy, request: &Request) -> bool {
    match strategy.name {
        DSS => jobs::language(request) == Some(Language::C),
        entail_api::LANGUAGE_MODEL => request.condition_language().is_none(),
        _ => true,
    }
}

/// The options of another strategy have no control on the page, so they must not stay in force.
pub fn choose_strategy(request: &mut Request, name: Option<&str>) {
    request.task.set_strategy(name.map(String::from));
    drop_recording(request);
}

/// A request keeps recording for as long as it can be recorded.
pub fn drop_recording(request: &mut Request) {
    request.set_recording(request.records());
}

/// One of another job stays as it is.
pub fn changed<T: JobRequest>(request: &Request, change: impl FnOnce(&mut T)) -> Request {
    let mut variant = request.clone();
    variant.get_mut().map(change);
    variant
}

fn under(request: &Request, strategy: &str) -> Request {
    let mut variant = request.clone();
    choose_strategy(&mut variant, Some(strategy));
    variant
}

pub fn by_strategy(request: &Request) -> Vec<Request> {
    let suitable = request.job().compared_strategies().filter(|strategy| suits(strategy, request));
    suitable.take(limits::COMPARED_RUNS).map(|strategy| under(request, strategy.name)).collect()
}

/// By `dss` if that is chosen, and else by `pdr`.
pub fn by_threads(request: &Request) -> Vec<Variant> {
    let engine = if request.strategy_name() == DSS { DSS } else { "pdr" };
    let variant = |threads| {
        let variant =
            changed(&under(request, engine), |it: &mut VerifyRequest| it.threads = Some(threads));
        (format!("{engine} on {}", counted(threads, "thread")), variant)
    };
    COMPARED_THREADS.map(variant).into()
}

pub fn by_trimming(request: &Request) -> Vec<Variant> {
    let variant = |(trim, words)| {
        let variant = changed(&under(request, DSS), |it: &mut VerifyRequest| it.trim = Some(trim));
        (format!("{DSS} {words} trimming"), variant)
    };
    [(Trim::Exact, "with"), (Trim::Off, "without")].map(variant).into()
}
