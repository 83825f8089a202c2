//! What the stepper shows: the phase, the clauses under the SAT model, and the picked constraints.
//!
//! Each list draws a bounded number of rows, so a step takes the same time in a long recording.

use std::sync::Arc;

use entail_api::{ExplainAnswer, Literal, LoopStep};
use entail_present::counted;
use entail_present::prelude::*;
use leptos::html::Section;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::moment::{self, PHASES, Row, Standing};
use crate::widgets::{Stepper, paged};

/// Learned clauses and picked constraints that are drawn at once.
const WINDOW: usize = 40;

#[derive(Clone, Copy)]
struct Board {
    answer: StoredValue<Arc<ExplainAnswer>>,
    stepper: Stepper,
    /// Whether the constraints have their variables yet.
    is_abstracted: Memo<bool>,
    assignment: Memo<Vec<bool>>,
}

pub fn view(answer: Arc<ExplainAnswer>, stepper: Stepper) -> AnyView {
    let answer = StoredValue::new(answer);
    let start = Memo::new(move |_| moment::round_start(&answer.read_value(), stepper.present()));
    let board = Board {
        answer,
        stepper,
        is_abstracted: Memo::new(move |_| stepper.present() > 0),
        assignment: Memo::new(move |_| moment::assignment(&answer.read_value(), start.get())),
    };
    view! {
        <div class="phases">{move || board.phases(start.get())}</div>
        <div class="board">
            {board.panel("Clauses", board.clauses())}
            {board.panel("Constraints", board.constraints())}
            {board.panel("Theory", (move || board.theory()).into_any())}
        </div>
    }
    .into_any()
}

fn aside(text: String) -> AnyView {
    view! { <p class="muted">{text}</p> }.into_any()
}

/// Scrolls the panel, and never the page, to the row that the step is about.
fn reveal(panel: &HtmlElement) -> Option<()> {
    let row = panel.query_selector(".new, [aria-current]").ok()??.dyn_into::<HtmlElement>().ok()?;
    let room = panel.client_height() - row.offset_height();
    if !(0..=room).contains(&(row.offset_top() - panel.scroll_top())) {
        panel.set_scroll_top(row.offset_top() - room / 2);
    }
    Some(())
}

impl Board {
    fn panel(self, title: &'static str, content: AnyView) -> AnyView {
        let panel = NodeRef::<Section>::new();
        Effect::new(move || {
            self.stepper.present();
            if let Some(panel) = panel.get() {
                request_animation_frame(move || _ = reveal(&panel));
            }
        });
        view! { <section aria-label=title tabindex="0" node_ref=panel><h2>{title}</h2> {content}</section> }
            .into_any()
    }

    /// Each leads to its first step in this round, if the round has it.
    fn phases(self, start: usize) -> AnyView {
        let answer = self.answer.get_value();
        let round = match answer.steps[start] {
            LoopStep::Model { round, .. } | LoopStep::Exhausted { round } => round,
            _ => 0,
        };
        let opening = if round == 0 { 2 } else { start };
        let first_of = |phase: usize| {
            let steps = answer.steps.iter().map(moment::phase).enumerate().skip(opening);
            let mut own = steps.take_while(|&(step, phase)| step == opening || phase > 1);
            if phase == 0 {
                Some(0)
            } else {
                own.find(|&(_, of)| of == phase).map(|(step, _)| step)
            }
        };
        let button = |(phase, name): (usize, &'static str)| {
            let target = first_of(phase);
            let is_present = move || {
                let present =
                    moment::phase(&self.answer.read_value().steps[self.stepper.present()]);
                (present == phase).then_some("step")
            };
            let go = move |_| target.into_iter().for_each(|step| self.stepper.go(step));
            let is_absent = target.is_none().to_string();
            view! { <button aria-current=is_present aria-disabled=is_absent on:click=go>{name}</button> }
                .into_any()
        };
        let buttons: Vec<AnyView> = PHASES.into_iter().enumerate().map(button).collect();
        let count = (round > 0).then(|| format!("Round {round} of {}", answer.effort.rounds));
        view! { {buttons} <strong>{count}</strong> }.into_any()
    }

    fn clauses(self) -> AnyView {
        let (clauses, more) = paged(self.answer.read_value().clauses.len(), move |index| {
            (move || self.clause(&self.answer.get_value().clauses[index], "clause")).into_any()
        });
        let learned = Memo::new(move |_| {
            let answer = self.answer.get_value();
            let step = self.stepper.present();
            (moment::learned(&answer, step).count(), moment::phase(&answer.steps[step]) == 5)
        });
        let learned = move || {
            let (answer, (count, is_new)) = (self.answer.get_value(), learned.get());
            let all: Vec<_> =
                moment::learned(&answer, answer.steps.len() - 1).take(count).collect();
            let clause = |(age, clause): (usize, &&[Literal])| {
                self.clause(clause, if age == 0 && is_new { "clause new" } else { "clause" })
            };
            let latest: Vec<AnyView> =
                all.iter().rev().take(WINDOW).enumerate().map(clause).collect();
            let older = (count > WINDOW).then(|| aside(format!("and {} older", count - WINDOW)));
            (count > 0).then(|| {
                view! { <h3>"Learned"</h3> <ul aria-label="Learned clauses">{latest}</ul> {older} }
            })
        };
        view! { <ul aria-label="Clauses of the formula">{clauses}</ul> {more} {learned} }.into_any()
    }

    fn clause(self, literals: &[Literal], class: &'static str) -> AnyView {
        let answer = self.answer.get_value();
        let literal = |&literal: &Literal| {
            let meaning = answer.meaning(literal);
            let text =
                if self.is_abstracted.get() { answer.name(literal) } else { meaning.clone() };
            self.chip(literal, text, meaning)
        };
        let literals: Vec<AnyView> = literals.iter().map(literal).collect();
        view! { <li class=class>{literals}</li> }.into_any()
    }

    /// A literal, told true or false by colour, shape and a hidden word.
    fn chip(self, literal: Literal, text: String, title: String) -> AnyView {
        let value = self.assignment.read().get(literal.unsigned_abs() as usize - 1).copied();
        let (class, word) = match value.map(|value| value == (literal > 0)) {
            Some(true) => ("literal true", " is true"),
            Some(false) => ("literal false", " is false"),
            None => ("literal", ""),
        };
        view! { <code class=class title=title>{text}<span class="unseen">{word}</span></code> }
            .into_any()
    }

    fn constraints(self) -> AnyView {
        let answer = self.answer.get_value();
        let all = 1..=answer.variables.len() as Literal;
        let listed: Arc<[Literal]> =
            all.filter(|&v| answer.variable(v).constraint.is_some()).collect();
        if listed.is_empty() {
            return aside("The formula has no arithmetic.".into());
        }
        let (rows, more) = paged(listed.len(), move |index| {
            let (variable, meaning) = (listed[index], answer.meaning(listed[index]));
            let name = answer.name(variable);
            let chip = move || {
                let text = if self.is_abstracted.get() { name.clone() } else { "?".into() };
                self.chip(variable, text, String::new())
            };
            view! { <li class="constraint">{chip} <code>{meaning}</code></li> }.into_any()
        });
        view! { <ul>{rows}</ul> {more} }.into_any()
    }

    fn theory(self) -> AnyView {
        let (answer, step) = (self.answer.get_value(), self.stepper.present());
        let rows = moment::rows(&answer, step);
        if rows.is_empty() {
            let why = match answer.steps[step] {
                LoopStep::Exhausted { .. } => "No SAT model is left to check.",
                LoopStep::Pick { .. } | LoopStep::Theory { .. } => "No constraint is picked.",
                _ => "The constraints that a SAT model picks are checked here.",
            };
            return aside(why.into());
        }
        let focus = rows.iter().rposition(|row| row.is_present).unwrap_or(0);
        let first = focus / WINDOW * WINDOW;
        let is_shown =
            |&(at, row): &(usize, &Row)| row.is_present || (first..first + WINDOW).contains(&at);
        let shown = rows.iter().enumerate().filter(is_shown);
        let shown: Vec<AnyView> = shown.map(|(_, row)| picked(&answer, row)).collect();
        let hidden = rows.len() - shown.len();
        let rest = (hidden > 0).then(|| aside(format!("and {}", counted(hidden, "other"))));
        view! { <ul>{shown}</ul> {rest} }.into_any()
    }
}

fn picked(answer: &ExplainAnswer, row: &Row) -> AnyView {
    let distance = answer.variable(row.literal).constraint.as_ref().and_then(|c| c.distance);
    let (class, note) = match row.standing {
        Standing::Picked => ("", String::new()),
        Standing::Aside => ("out", "not involved".into()),
        Standing::Suspect => {
            ("suspect", distance.map_or("unrelated".into(), |d| format!("distance {d}")))
        }
        Standing::Dropped => ("out", "dropped".into()),
        Standing::Needed => ("needed", "needed".into()),
        Standing::Consistent => ("consistent", "holds".into()),
    };
    let original = answer.meaning(row.literal);
    let derived = row.derived.clone().filter(|(text, _)| *text != original).map(|(text, origins)| {
        let others = origins.into_iter().filter(|&origin| origin != row.literal);
        let names: Vec<String> = others.map(|origin| answer.name(origin)).collect();
        let by = (!names.is_empty()).then(|| format!(" by {}", names.join(", ")));
        view! { <span class="derived"><code>{text}</code> <span class="muted">{by}</span></span> }
            .into_any()
    });
    view! {
        <li class=format!("picked {class}") aria-current=row.is_present.then_some("true")>
            <code class="name">{answer.name(row.literal)}</code>
            <code class="text">{original}</code>
            <span class="note">{note}</span>
            {derived}
        </li>
    }
    .into_any()
}
