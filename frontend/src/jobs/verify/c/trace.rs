//! A failing run, one step at a time: its statements on one side and its variables on the other.

use std::ops::Range;

use entail_api::{CStep, CStepKind, Place, Step};
use leptos::prelude::*;

use crate::format;
use crate::widgets::{Narration, Stepper};

/// How many steps are listed around the present one.
const LISTED: usize = 7;
const MOST_INDENTS: u32 = 6;
/// A longer value is left to the list of variables.
const NARRATED_BYTES: usize = 40;

#[derive(Clone, Copy)]
struct Trace {
    steps: StoredValue<Vec<Step>>,
    stepper: Stepper,
    /// The least depth, from which steps are indented.
    outermost: u32,
}

/// In the address, for the property at this position of the list.
pub fn name(property: usize) -> String {
    format!("trace{}", property + 1)
}

/// It starts at the failure. `lit` follows the place of the present step.
pub fn view(property: usize, steps: &[Step], total: u64, lit: RwSignal<Option<Place>>) -> AnyView {
    let count = steps.len();
    let Some(stepper) = Stepper::new(&name(property), count, count) else { return ().into_any() };
    let outermost = steps.iter().map(Step::depth).min().unwrap_or(0);
    let trace = Trace { steps: StoredValue::new(steps.to_vec()), stepper, outermost };
    Effect::new(move || lit.set(trace.at(stepper.present()).map(|at| at.place)));

    let cut = (count < total as usize).then(|| {
        let (count, total) = (format::grouped(count), format::grouped(total as usize));
        format!("It keeps {count} of the run's {total} steps.")
    });
    let sentence = Signal::derive(move || trace.sentence(stepper.present()).unwrap_or_default());
    let panels = view! {
        <div class="panels">
            <ol aria-label="Steps" tabindex="0">
                <For each=move || trace.listed() key=|&index| index children=move |index| trace.row(index) />
            </ol>
            <div class="variables" role="group" aria-label="Variables" tabindex="0">
                {move || trace.variables()}
            </div>
        </div>
    };
    stepper.view(Narration { label: "Trace", sentence, cut }, panels.into_any())
}

impl Trace {
    fn at(self, index: usize) -> Option<CStep> {
        self.steps.read_value()[index].at.clone()
    }

    /// Whether the step gave the variable a new value.
    fn changes(self, index: usize, name: &str) -> bool {
        let steps = self.steps.read_value();
        let step = &steps[index];
        step.baseline(&steps[..index]).is_none_or(|it| it.values.get(name) != step.values.get(name))
    }

    fn sentence(self, index: usize) -> Option<String> {
        let (at, steps) = (self.at(index)?, self.steps.read_value());
        let changed = steps[index].values.iter().filter(|(name, _)| self.changes(index, name));
        let outcome = match &changed.collect::<Vec<_>>()[..] {
            _ if index + 1 == steps.len() => "the run fails".into(),
            names if names.is_empty() || at.kind.is_some() => {
                return Some(format!(
                    "At line {}, in `{}`: `{}`",
                    at.place.line, at.function, at.text
                ));
            }
            [(name, value)] if value.len() > NARRATED_BYTES || value.contains('`') => {
                format!("`{name}` has a new value")
            }
            [(name, value)] => format!("`{name}` is now `{value}`"),
            names => format!("{} variables have new values", names.len()),
        };
        Some(format!("At line {}, in `{}`, {outcome}.", at.place.line, at.function))
    }

    fn listed(self) -> Range<usize> {
        let count = self.steps.read_value().len();
        let end = (self.stepper.present() + LISTED / 2 + 1).max(LISTED).min(count);
        end.saturating_sub(LISTED)..end
    }

    fn row(self, index: usize) -> AnyView {
        let Some(at) = self.at(index) else { return ().into_any() };
        let before = index.checked_sub(1).and_then(|before| self.at(before));
        let left_out = at.number.saturating_sub(before.map_or(0, |before| before.number + 1));
        let gap =
            (left_out > 0).then(|| format!("{} left out", format::grouped(left_out as usize)));
        let kind = at.kind.map(|kind| match kind {
            CStepKind::Call => "call",
            CStepKind::Return => "return",
        });
        let indent = format!("--depth: {}", (at.depth - self.outermost).min(MOST_INDENTS));
        view! {
            <li data-gap=gap>
                <div
                    title=format!("Line {}, in {}: {}", at.place.line, at.function, at.text)
                    aria-current=move || (index == self.stepper.present()).to_string()
                    on:click=move |_| self.stepper.go(index)
                >
                    <span class="muted">{at.place.line}</span>
                    <code data-kind=kind style=indent>{at.text.clone()}</code>
                </div>
            </li>
        }
        .into_any()
    }

    fn variables(self) -> AnyView {
        let (steps, present) = (self.steps.read_value(), self.stepper.present());
        let step = &steps[present];
        let variable = |(name, value): (&String, &String)| {
            let is_changed = self.changes(present, name);
            view! { <div class=is_changed.then_some("changed")><dt>{name.clone()}</dt><dd>{value.clone()}</dd></div> }
                .into_any()
        };
        let function = step.at.as_ref().map_or("", |at| &at.function);
        let caption = match step.values.is_empty() {
            true => "No variable has a value yet.".into(),
            false => format!("In {function}, after this step"),
        };
        view! { <p class="muted">{caption}</p> <dl>{step.values.iter().map(variable).collect_view()}</dl> }
            .into_any()
    }
}
