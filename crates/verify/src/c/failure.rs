//! A failing run as users see it: its steps with the variables, its inputs and its harness.

use entail_api::{CFailure, CGiven, CLeap, CStep, CStepKind, Step};
use entail_c::automaton::SiteKind;
use entail_c::horn::path_formula;
use entail_c::{Label, Run, StepKind, Story, quoted};
use entail_logic::{Pool, Span, smtlib};
use entail_verify_c::Counterexample;

use super::{Subject, views};

/// A trace keeps its last steps: at most so many, with at most so many values in all.
const MOST_STEPS: usize = 500;
const MOST_VALUES: usize = 30_000;
const TEXT_CHARS: usize = 80;

impl Subject<'_> {
    pub(super) fn failure(&self, found: &Counterexample) -> CFailure {
        let (story, program, mut pool) = (&found.story, &self.graph.program, Pool::new());
        let formula = (story.skipped == 0)
            .then(|| path_formula(&mut pool, &self.graph, &story.turns, found.site));
        // The harness needs no sanitizer but the one that reports this failure.
        let kind = program.sites[found.site].kind;
        let checks = entail_c::Checks {
            overflow: kind == SiteKind::Overflow,
            division: kind == SiteKind::DivisionByZero,
            bounds: kind == SiteKind::Bounds,
            memory: kind == SiteKind::Memory,
            leak: kind == SiteKind::Leak,
            null: kind == SiteKind::NullDereference,
            shift: kind == SiteKind::Shift
                || kind == SiteKind::Overflow && self.options.spec.is_some(),
        };
        let (given, stdin) = self.named_inputs(story);
        CFailure {
            inputs: inputs(&story.run).collect(),
            given,
            stdin,
            entry: story.entry().map(String::from),
            harness: Some(
                entail_c::harness(self.text, &self.options, checks, program, story)
                    .unwrap_or_default(),
            ),
            uses_indeterminate: !found.is_portable,
            steps: story.skipped + story.steps.len() as u64,
            path_formula: formula
                .flatten()
                .map(|formula| smtlib::script(&pool, formula) + "(check-sat)\n"),
            leaps: self.leaps(story),
        }
    }

    pub fn leaps(&self, story: &Story) -> Vec<CLeap> {
        let leap = |leap: &entail_c::Leap| CLeap {
            place: self.places.of(leap.span),
            rounds: leap.rounds,
            period: leap.period,
            closed_form: leap.forms.iter().map(ToString::to_string).collect(),
        };
        story.leaps.iter().map(leap).collect()
    }

    /// A failure's `given` and `stdin`.
    pub fn named_inputs(&self, story: &Story) -> (Vec<CGiven>, Option<String>) {
        let given = story.given.iter();
        let given = given.map(|(it, value)| CGiven { name: self.name(it), value: value.clone() });
        (given.collect(), story.stdin.as_deref().map(quoted))
    }

    fn source(&self, span: Span) -> String {
        views::one_line(span.of(self.text), TEXT_CHARS)
    }

    fn name(&self, subject: &entail_c::Subject) -> String {
        match subject {
            entail_c::Subject::Object(name) => name.clone(),
            entail_c::Subject::Target(span) => self.source(*span),
            entail_c::Subject::Call(span) => {
                format!("{} at line {}", self.source(*span), self.places.of(*span).line)
            }
        }
    }

    pub fn trace(&self, story: &Story) -> Vec<Step> {
        let shown = story.steps.iter().map(|step| step.values.len()).max().unwrap_or(0);
        let most = (MOST_VALUES / shown.max(1)).clamp(MOST_STEPS / 10, MOST_STEPS);
        let last = story.steps.iter().enumerate().skip(story.steps.len().saturating_sub(most));
        let step = |(number, step): (usize, &entail_c::Step)| Step {
            values: step.values.iter().cloned().collect(),
            at: Some(self.step(step, story.skipped + number as u64)),
            ..Step::default()
        };
        last.map(step).collect()
    }

    fn step(&self, step: &entail_c::Step, number: u64) -> CStep {
        let (function, source) =
            (self.graph.program.functions[step.function].name.clone(), self.source(step.span));
        let lead = step
            .lead
            .map(|lead| format!("{}; ", self.source(lead).trim_end_matches(';')))
            .unwrap_or_default();
        let (text, kind) = match &step.kind {
            StepKind::Statement => (lead + &source, None),
            StepKind::Branch(holds) => (format!("{lead}{source} is {holds}"), None),
            StepKind::Call(arguments) => {
                let arguments = views::one_line(&arguments.join(", "), TEXT_CHARS);
                (format!("call {function}({arguments})"), Some(CStepKind::Call))
            }
            StepKind::Return(Some(result)) => {
                (format!("{function} returns {result}"), Some(CStepKind::Return))
            }
            StepKind::Return(None) => (format!("{function} returns"), Some(CStepKind::Return)),
            StepKind::Leap(rounds) => (format!("{rounds} rounds in one step"), None),
        };
        CStep {
            number,
            place: self.places.of(step.span),
            function,
            text,
            kind,
            depth: step.depth as u32,
        }
    }
}

/// Without our choice of the first function, which a failure gives by its name.
pub fn inputs(run: &Run) -> impl Iterator<Item = String> {
    run.inputs
        .iter()
        .filter(|input| input.label != Label::Entry)
        .map(|input| input.scalar.show(input.word))
}
