//! A sentence for each recorded step of a search.

mod abstraction;
mod portfolio;

use entail_api::{Language, SearchAction, SearchMethod, SearchRecording, SearchStep, Statement};
use entail_engines::Strategy;
use entail_engines::recording::{self, Action, Run, Step, Tape};
use entail_present::counted;
pub use portfolio::portfolio;

/// A longer formula is cut off in a sentence, and stands whole beside it.
const QUOTED_CHARS: usize = 120;
const NAMES_LISTED: usize = 3;

pub(super) struct Narrator {
    method: SearchMethod,
    language: Language,
    /// Horn clauses have none.
    properties: Vec<String>,
}

impl Narrator {
    pub fn new(engine: Strategy, language: Language, properties: Vec<String>) -> Narrator {
        let method = match engine {
            Strategy::Pdr => SearchMethod::Pdr,
            Strategy::Cegar => SearchMethod::Cegar,
            _ => SearchMethod::Induction,
        };
        Narrator { method, language, properties }
    }

    /// The tape has been spelled.
    pub fn tell(&self, tape: Tape) -> SearchRecording {
        let step = |step: Step| {
            let (action, sentence) = self.describe(&step);
            let states =
                if let Some(Run::Spelled(states)) = step.run { states } else { Vec::new() };
            SearchStep {
                action,
                sentence,
                depth: step.depth,
                stays: step.goal.filter(|_| action == SearchAction::Stays).map(statement),
                lemmas: step.lemmas.into_iter().map(statement).collect(),
                dropped: step.dropped,
                opened: step.opened.into_iter().map(statement).collect(),
                closed: step.closed,
                fact: step.fact.map(statement),
                invariants: step.invariants,
                from: step.from,
                path: step.path,
                focus: step.focus,
                states: states.into_iter().map(|state| state.into_iter().collect()).collect(),
            }
        };
        let steps = tape.steps.into_iter().map(step).collect();
        SearchRecording { method: self.method, steps, left_out: tape.left_out }
    }

    fn describe(&self, step: &Step) -> (SearchAction, String) {
        let (k, claims) = (step.depth, self.claims(&step.properties));
        let (steps, invariants) = (counted(k, "step"), step.invariants.len());
        let goal = step.goal.as_ref();
        let frame = goal.and_then(|goal| goal.level).unwrap_or_default();
        let is_failure = goal.is_some_and(|goal| goal.predicate.is_none());
        match step.action {
            Action::Begin => (SearchAction::Begin, self.beginning(step, &claims)),
            Action::Abstraction(what) => abstraction::describe(what, step),
            Action::Round => (
                SearchAction::Round,
                format!(
                    "Round {k} opens with one obligation: can a failure follow from frame {}?",
                    k.saturating_sub(1)
                ),
            ),
            Action::Needs => (SearchAction::Needs, needs(step)),
            Action::Blocked => (SearchAction::Blocked, blocked(step, frame, is_failure)),
            Action::Reached if is_failure => (
                SearchAction::Reached,
                "A failure follows from what is reachable. The search ends, and the way there goes to its check.".into(),
            ),
            Action::Reached => (
                SearchAction::Reached,
                format!(
                    "The obligation {} cannot be blocked: {} is reachable.",
                    values(goal),
                    values(step.fact.as_ref().or(goal))
                ),
            ),
            Action::Pushed => (
                SearchAction::Pushed,
                format!(
                    "Pushing: {} still holds one step after frame {frame}, so it moves up to {}.",
                    lemma(goal),
                    step.lemmas.last().map_or(format!("frame {}", frame + 1), frame_of)
                ),
            ),
            Action::Stays => (
                SearchAction::Stays,
                format!(
                    "Pushing: {} was not shown to hold one step after frame {frame}, so it stays there.",
                    lemma(goal)
                ),
            ),
            Action::Minimised => (
                SearchAction::Minimised,
                format!("PDR drops {} that the others imply.", counted(step.dropped.len(), "lemma")),
            ),
            Action::Fixpoint => (
                SearchAction::Fixpoint,
                "A fixpoint: one frame has no lemma of its own, so it equals the next. Its lemmas are inductive, and hold in every frame.".into(),
            ),
            Action::Solved => (
                SearchAction::Solved,
                "The inductive lemmas rule out a failure. The search ends, and they go to the check as an invariant.".into(),
            ),
            Action::BaseHolds => (
                SearchAction::BaseHolds,
                format!("Base case, k = {k}: no run of {steps} from the start breaks {claims}."),
            ),
            Action::BaseFails => (
                SearchAction::BaseFails,
                format!("Base case, k = {k}: this run of {steps} from the start breaks {claims}. It goes to its check."),
            ),
            Action::Repeats => (
                SearchAction::Repeats,
                format!("Induction step, k = {k}: the solver's path visits a state twice. A shortest run never does, so the two must differ from now on."),
            ),
            Action::StepHolds => (
                SearchAction::StepHolds,
                format!("Induction step, k = {k}: after any {steps} without a failure, the next cannot break {claims}. With the base case, that goes to the check."),
            ),
            Action::StepFails => (
                SearchAction::StepFails,
                format!("Induction step, k = {k}: after {steps} without a failure, the next can break {claims}. This path starts in any state, perhaps an unreachable one, so it refutes nothing."),
            ),
            Action::Guessed => {
                let found = counted(invariants, "formula");
                let rest = match step.properties.len() {
                    0 => "Later steps may assume them.".into(),
                    _ => format!("They include {claims}."),
                };
                (
                    SearchAction::Guessed,
                    format!("Guesses from random runs were weakened until they were {k}-inductive together, which left {found}. {rest}"),
                )
            }
            Action::Simulated => (
                SearchAction::Simulated,
                format!("A random run of {steps} breaks {claims}. It goes to its check."),
            ),
            Action::Checked => {
                let help = match invariants {
                    0 => String::new(),
                    count => format!(", with the help of {}", counted(count, "invariant")),
                };
                (
                    SearchAction::Checked,
                    format!("A fresh solver has checked the induction for {claims}, with k = {k}{help}."),
                )
            }
        }
    }

    fn beginning(&self, step: &Step, claims: &str) -> String {
        let encoding = step.encoding.map(|name| format!(", with numbers as {name}"));
        let encoding = encoding.unwrap_or_default();
        let idea = match (self.method, self.language) {
            (SearchMethod::Pdr, Language::Lustre) => {
                "The lemmas of frame n hold at the first n steps of every run, up to its first failure. Frame 0 is empty. In `a -> b`, `a` is about the first step and `b` about the others."
            }
            (SearchMethod::Pdr, _) => {
                "The lemmas of frame n hold of all that is derived in up to n steps, each of which uses a simplified clause. Frame 0 is empty."
            }
            (SearchMethod::Cegar, _) => abstraction::IDEA,
            (_, Language::Lustre) => {
                "For k = 1, 2 and so on, the base case looks at runs from the start, and the induction step at paths from any state."
            }
            _ => {
                "The base case looks at runs from the start, and the induction step at paths from any state. Each step of these uses a simplified clause."
            }
        };
        let method = match self.method {
            SearchMethod::Pdr => "PDR",
            SearchMethod::Cegar => "Predicate abstraction",
            _ => "k-induction",
        };
        format!("{method} starts on {claims}{encoding}. {idea}")
    }

    fn claims(&self, properties: &[usize]) -> String {
        let named = properties.iter().filter_map(|&property| self.properties.get(property));
        let names = listed(named.map(|name| quoted(name)));
        if names.is_empty() { "the query".into() } else { names }
    }
}

/// The first few, and how many more there are.
fn listed(mut items: impl Iterator<Item = String>) -> String {
    let mut names: Vec<String> = items.by_ref().take(NAMES_LISTED).collect();
    names.extend(Some(items.count()).filter(|&rest| rest > 0).map(|rest| format!("{rest} more")));
    match names.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

fn needs(step: &Step) -> String {
    let cause = step.opened.last();
    let frame = cause.and_then(|cause| cause.level).unwrap_or_default();
    let effect = match &step.goal {
        Some(goal) if goal.predicate.is_some() => format!("The obligation {}", values(Some(goal))),
        _ => "A failure".into(),
    };
    format!(
        "{effect} could follow from {}, which frame {frame} still allows. Whether that is reachable is a new obligation.",
        values(cause)
    )
}

fn blocked(step: &Step, frame: usize, is_failure: bool) -> String {
    let below = frame.saturating_sub(1);
    if is_failure {
        return format!(
            "No failure follows from frame {below}, so the round's obligation is blocked."
        );
    }
    let learned = match &step.lemmas[..] {
        [] => "The lemmas already say so".into(),
        [only] => format!("Generalised, that gives {} for {}", lemma(Some(only)), frame_of(only)),
        several => format!("Generalised, that gives {} lemmas", several.len()),
    };
    format!(
        "The obligation {} is blocked: neither the start nor a step from frame {below} leads into it. {learned}.",
        values(step.goal.as_ref())
    )
}

fn frame_of(lemma: &recording::Statement) -> String {
    lemma.level.map_or("every frame".into(), |level| format!("frame {level}"))
}

fn lemma(lemma: Option<&recording::Statement>) -> String {
    match lemma {
        Some(lemma) if lemma.predicate.is_some() => format!("the lemma {}", values(Some(lemma))),
        _ => "the lemma that nothing fails".into(),
    }
}

fn values(statement: Option<&recording::Statement>) -> String {
    let Some(statement) = statement else { return "a state".into() };
    match statement.predicate.as_deref().unwrap_or_default() {
        "" => quoted(&statement.formula),
        place => format!("{} at {}", quoted(&statement.formula), place.replace('`', "")),
    }
}

fn quoted(text: &str) -> String {
    let kept: String = text.chars().filter(|&c| c != '`').take(QUOTED_CHARS).collect();
    let ellipsis = if text.chars().count() > QUOTED_CHARS { "…" } else { "" };
    format!("`{kept}{ellipsis}`")
}

fn statement(statement: recording::Statement) -> Statement {
    let recording::Statement { number, predicate, formula, level } = statement;
    Statement { number, place: predicate, formula, level }
}
