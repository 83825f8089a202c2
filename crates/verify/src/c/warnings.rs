//! What qualifies a verdict on a C program: claims that go unchecked, and proofs that are empty.

use entail_api::{Source, limits};
use entail_c::horn::Graph;
use entail_c::{Landmark, Options};
use entail_logic::{Fault, Span};
use entail_verify_c::{Reach, reach};

use entail_work::Work;

/// The share of the time limit for finding out whether runs reach the assertions.
const FOR_REACH: f64 = 0.25;

/// Those that need no search.
pub fn of_reading(work: &mut Work, text: &str, graph: &Graph) {
    let caveats = &graph.program.caveats;
    let matters = |it: &&entail_c::StateUse| {
        it.variables.is_empty() || it.variables.iter().any(|&global| graph.reads_initial(global))
    };
    let state = caveats.state.iter().filter(matters).map(|it| {
        let message = format!(
            "there is no `main`, so each function is checked for one call, with `{}` at its initial value",
            it.name
        );
        Fault::new(it.span, message).with_hint("write a `main` that makes the calls that you mean")
    });
    give(work, text, caveats.warnings.iter().cloned().chain(state));
}

/// Warns of the landmarks that no run gets to, and returns the assertions among them.
pub fn of_empty_proofs(
    work: &mut Work,
    text: &str,
    options: &Options,
    landmarks: &[Landmark],
) -> Vec<Span> {
    let probes: Vec<Span> = landmarks.iter().map(|it| it.probe).collect();
    let probed = |at: &[Span]| entail_c::read_with_probes(text, options, at).ok().map(Graph::new);
    let budget = work.budget.within(work.time_limit.mul_f64(FOR_REACH));
    let found = reach(&probes, &probed, &budget);
    let with =
        |wanted| landmarks.iter().zip(&found).filter(move |it| *it.1 == wanted).map(|it| it.0);
    let warning = |it: &Landmark| match it.is_assumption {
        true => Fault::new(
            it.claim,
            "no run gets past this assumption, so what follows it is never run",
        ),
        false => {
            Fault::new(it.claim, "no run reaches this assertion, so it holds whatever it says")
        }
    };
    give(work, text, with(Reach::Never).map(warning));
    if let Some(first) = with(Reach::Unknown).find(|it| !it.is_assumption) {
        let line = first.claim.position(text).0;
        work.note(format!(
            "It was not decided whether any run reaches the assertion at line {line}."
        ));
    }
    with(Reach::Never).filter(|it| !it.is_assumption).map(|it| it.claim).collect()
}

fn give(work: &mut Work, text: &str, warnings: impl Iterator<Item = Fault>) {
    // One more than a result lists, so that it says that there are more.
    for warning in warnings.take(limits::WARNINGS + 1) {
        work.warn(Source::Input, warning.locate(text));
    }
}
