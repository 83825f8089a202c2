//! A request under other strategies and options, to choose from or to compare.

use entail_api::{Job, LANGUAGE_MODEL, Language, Request, Strategy, Trim, counted, limits};

use crate::jobs;

/// The engine that reads only C, and alone takes `trim`.
pub const DSS: &str = "dss";

/// The engine for which the page offers `depth`.
pub const BMC: &str = "bmc";

const COMPARED_THREADS: [usize; 3] = [1, 2, 4];

/// A request, and the words that tell it from the others.
pub type Variant = (String, Request);

pub fn suits(strategy: &Strategy, request: &Request) -> bool {
    strategy.name != DSS || jobs::language(request) == Some(Language::C)
}

/// The options of another strategy have no control on the page, so they must not stay in force.
pub fn choose_strategy(request: &mut Request, name: Option<&str>) {
    request.set_strategy(name.map(String::from));
    let options = &mut request.options;
    if name != Some(DSS) {
        options.trim = None;
    }
    if request.job == Job::Verify && name != Some(BMC) {
        options.depth = None;
    }
    if name != Some(LANGUAGE_MODEL) {
        (options.prompt, options.retries) = (None, None);
        options.weaken_violations &= options.weaken;
    }
    drop_recording(request);
}

/// A request keeps recording for as long as it can be recorded.
pub fn drop_recording(request: &mut Request) {
    request.options.record = request.options.record && request.why_unrecordable().is_none();
}

fn under(request: &Request, strategy: &str) -> Request {
    let mut variant = request.clone();
    choose_strategy(&mut variant, Some(strategy));
    variant
}

pub fn by_strategy(request: &Request) -> Vec<Request> {
    let suitable = request.job.compared_strategies().filter(|strategy| suits(strategy, request));
    suitable.take(limits::COMPARED_RUNS).map(|strategy| under(request, strategy.name)).collect()
}

/// By `dss` if that is chosen, and else by `pdr`.
pub fn by_threads(request: &Request) -> Vec<Variant> {
    let engine = if request.options.strategy_name() == DSS { DSS } else { "pdr" };
    let variant = |threads| {
        let mut variant = under(request, engine);
        variant.options.threads = Some(threads);
        (format!("{engine} on {}", counted(threads, "thread")), variant)
    };
    COMPARED_THREADS.map(variant).into()
}

pub fn by_trimming(request: &Request) -> Vec<Variant> {
    let variant = |(trim, words)| {
        let mut variant = under(request, DSS);
        variant.options.trim = Some(trim);
        (format!("{DSS} {words} trimming"), variant)
    };
    [(Trim::Exact, "with"), (Trim::Off, "without")].map(variant).into()
}
