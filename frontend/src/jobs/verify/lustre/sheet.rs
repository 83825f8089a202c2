//! A run as a table of streams by step or as a timing diagram, unfolding into the called nodes.

use std::ops::Range;

use entail_api::languages::Role;
use leptos::prelude::*;

use super::cells::{self, Editing};
use super::simulation::{Simulation, Track, claim_track, is_given};
use super::waves;
use crate::format;
use crate::widgets::{DownloadButton, paged, prose};

/// A longer run is shown a window at a time.
const WINDOW: usize = 30;

#[derive(Clone, Copy)]
struct Sheet {
    simulation: Simulation,
    window: Memo<Range<usize>>,
    is_diagram: RwSignal<bool>,
}

struct Row {
    name: String,
    /// Its role, which also names its style.
    note: &'static str,
    track: Track,
    editing: Option<Editing>,
}

pub fn view(label: &'static str, simulation: Simulation) -> AnyView {
    let steps = Memo::new(move |_| simulation.run.read().steps);
    // Counted from the end, where a counterexample fails and a new step appears.
    let hidden_after = RwSignal::new(0_usize);
    let window = Memo::new(move |_| {
        let end = steps.get().saturating_sub(hidden_after.get()).max(WINDOW.min(steps.get()));
        end.saturating_sub(WINDOW)..end
    });
    let sheet = Sheet { simulation, window, is_diagram: RwSignal::new(false) };
    let mode = move |(is_diagram, text): (bool, &'static str)| {
        let pressed = move || (sheet.is_diagram.get() == is_diagram).to_string();
        view! { <button aria-pressed=pressed on:click=move |_| sheet.is_diagram.set(is_diagram)>{text}</button> }
    };
    let paging = move || {
        let earlier = move || hidden_after.set(steps.get() - window.get().start);
        let later =
            move || hidden_after.set((steps.get() - window.get().end).saturating_sub(WINDOW));
        (steps.get() > WINDOW).then(|| {
            (
                button("Earlier", move || window.get().start > 0, earlier),
                button("Later", move || window.get().end < steps.get(), later),
            )
        })
    };
    // The values are then those of earlier inputs.
    let is_uncomputed = Signal::derive(move || simulation.error.read().is_some());
    let numbers =
        move || window.get().map(|step| view! { <th scope="col">{step}</th> }).collect_view();
    view! {
        <div class="sheet stack tight" class:uncomputed=is_uncomputed role="group" aria-label=label>
            <div class="row">
                <div class="switch" role="group" aria-label="View">
                    {[(false, "Table"), (true, "Diagram")].map(mode)}
                </div>
                <span class="buttons end">
                    {paging}
                    <DownloadButton name="trace.csv" label="Download CSV" text=Signal::derive(move || simulation.csv()) disabled=is_uncomputed />
                </span>
            </div>
            <div class="table-frame" tabindex="0">
                <table aria-label="Streams by step">
                    <thead><tr><th scope="col">"Step"</th>{numbers}</tr></thead>
                    <tbody>{sheet.streams(0, 0)}{sheet.claims()}{sheet.calls(0, 0)}</tbody>
                </table>
            </div>
            {simulation.is_editable().then(|| footer(simulation, steps))}
        </div>
    }
    .into_any()
}

fn footer(simulation: Simulation, steps: Memo<usize>) -> AnyView {
    let is_computed = move || simulation.error.read().is_none();
    let status = move || match &*simulation.error.read() {
        Some(error) => {
            view! { <span class="complaint">{prose(&format::sentence(&error.message))}</span> }
                .into_any()
        }
        None => prose(&simulation.finding()),
    };
    view! {
        <div class="row">
            <p class="muted" aria-live="polite">{status}</p>
            <span class="buttons end">
                {button("Add step", is_computed, move || simulation.add_step())}
                {button("Remove step", move || is_computed() && steps.get() > 1, move || simulation.remove_step())}
                {button("Clear", || true, move || simulation.clear())}
                {button("Reset", move || simulation.is_edited(), move || simulation.reset())}
            </span>
        </div>
    }
    .into_any()
}

fn button(
    label: &'static str,
    enabled: impl Fn() -> bool + Send + Sync + 'static,
    press: impl Fn() + 'static,
) -> AnyView {
    let (enabled, press): (_, Box<dyn Fn()>) = (Signal::derive(enabled), Box::new(press));
    view! { <button class="quiet" disabled=move || !enabled.get() on:click=move |_| press()>{label}</button> }
        .into_any()
}

impl Sheet {
    fn streams(self, instance: usize, depth: usize) -> AnyView {
        let count = self.simulation.main.read_value().instances[instance].streams.len();
        self.rows(count, move |index| {
            let main = self.simulation.main.read_value();
            let stream = &main.instances[instance].streams[index];
            let role = match stream.role {
                Role::Input => "input",
                Role::Constant => "constant",
                Role::Output => "output",
                Role::Local => "local",
                Role::Contract => "contract",
            };
            let is_editable = instance == 0 && is_given(stream) && self.simulation.is_editable();
            let row = Row {
                name: stream.name.clone(),
                note: role,
                track: Track::Stream { instance, stream: index },
                editing: is_editable.then(|| Editing::stream(stream)),
            };
            self.row(row, depth)
        })
    }

    /// Properties, assumptions and open choices, which only an interpreted run has.
    fn claims(self) -> AnyView {
        if !self.simulation.is_editable() {
            return ().into_any();
        }
        let row = move |claim: &String, note: &'static str, track| {
            self.row(Row { name: claim.clone(), note, track, editing: None }, 0)
        };
        let main = self.simulation.main;
        let assumptions = self.rows(main.read_value().assumptions.len(), move |index| {
            row(&main.read_value().assumptions[index], "assumed", Track::Assumption(index))
        });
        let properties = self.rows(main.read_value().properties.len(), move |index| {
            let (note, track) = claim_track(&main.read_value(), index);
            row(&main.read_value().properties[index], note, track)
        });
        let choice = move |name: String| {
            let (track, editing) = (Track::Choice(name.clone()), Some(Editing::choice(&name)));
            self.row(Row { name, note: "open", track, editing }, 0)
        };
        let choices = view! { <For each=move || self.simulation.choices() key=String::clone children=choice /> };
        (choices, assumptions, properties).into_any()
    }

    fn calls(self, parent: usize, depth: usize) -> AnyView {
        let main = self.simulation.main.read_value();
        let called =
            (0..main.instances.len()).filter(|&i| main.instances[i].parent == Some(parent));
        let called: Vec<usize> = called.collect();
        // Where the main node only passes values on, the state that tells is in its one call.
        let starts_open = depth == 0 && called.len() == 1 && !self.simulation.is_editable();
        self.rows(called.len(), move |index| self.call(called[index], depth, starts_open))
    }

    fn call(self, instance: usize, depth: usize, starts_open: bool) -> AnyView {
        let path = self.simulation.main.read_value().instances[instance].path.clone();
        let name = path.rsplit('.').next().unwrap_or_default().to_string();
        let open = RwSignal::new(starts_open);
        let inside = move || {
            open.get().then(|| (self.streams(instance, depth + 1), self.calls(instance, depth + 1)))
        };
        view! {
            <tr class="call">
                <th scope="row" style:--depth=depth.to_string()>
                    <button aria-expanded=move || open.get().to_string() on:click=move |_| open.set(!open.get())>
                        <code>{name}</code>
                    </button>
                </th>
                <td colspan=move || self.window.get().len() />
            </tr>
            {inside}
        }
        .into_any()
    }

    fn rows(
        self,
        count: usize,
        row: impl Fn(usize) -> AnyView + Clone + Send + 'static,
    ) -> AnyView {
        let (rows, more) = paged(count, row);
        view! { {rows} <tr class="more"><td colspan=move || self.window.get().len() + 1>{more}</td></tr> }.into_any()
    }

    fn row(self, Row { name, note, track, editing }: Row, depth: usize) -> AnyView {
        let Sheet { simulation, window, is_diagram } = self;
        let cells = move || match is_diagram.get() {
            true => waves::view(simulation, &track, window.get()),
            false => {
                let cell = |step| cells::view(simulation, track.clone(), editing.as_ref(), step);
                window.get().map(cell).collect_view().into_any()
            }
        };
        view! {
            <tr class=format!("track-{note}")>
                <th scope="row" style:--depth=depth.to_string()>
                    <div><code title=name.clone()>{name.clone()}</code> <small>{note}</small></div>
                </th>
                {cells}
            </tr>
        }
        .into_any()
    }
}
