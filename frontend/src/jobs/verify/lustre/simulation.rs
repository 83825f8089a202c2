//! A run of a main node, computed again whenever an input changes. Nothing here draws.

use std::collections::{BTreeMap, BTreeSet};

use entail_api::Step;
use entail_api::languages::{Instance, Outline, Refusal, Role, Simulated, Stimulus, Stream};
use entail_present::table::{self, Cell};
use leptos::prelude::*;

use crate::languages::simulate_lustre;
use crate::state::kept;

#[derive(Clone, Copy)]
pub struct Simulation {
    program: StoredValue<String>,
    pub main: StoredValue<Outline>,
    /// The last that could be computed.
    pub run: RwSignal<Simulated>,
    /// Why the present inputs have no run.
    pub error: RwSignal<Option<Refusal>>,
    stimulus: RwSignal<Stimulus>,
    /// Empty where the steps cannot be edited.
    original: StoredValue<Stimulus>,
}

/// Where the values of one row come from.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Track {
    Stream {
        instance: usize,
        stream: usize,
    },
    Property(usize),
    /// The negation of the property at this position.
    Goal(usize),
    Assumption(usize),
    Choice(String),
}

pub fn is_given(stream: &Stream) -> bool {
    matches!(stream.role, Role::Input | Role::Constant)
}

pub fn full_name(instance: &Instance, stream: &Stream) -> String {
    let dot = if instance.path.is_empty() { "" } else { "." };
    [&instance.path, dot, &stream.name].concat()
}

/// A property's row, and the word for it.
pub fn claim_track(main: &Outline, index: usize) -> (&'static str, Track) {
    if main.is_goal[index] {
        ("goal", Track::Goal(index))
    } else {
        ("property", Track::Property(index))
    }
}

impl Simulation {
    pub fn start(program: &str, main: Outline, stimulus: Stimulus) -> Result<Simulation, Refusal> {
        let run = simulate_lustre(program, &main.name, &stimulus)?;
        Ok(Simulation::new(program, main, run, stimulus))
    }

    pub fn of_trace(program: &str, main: Outline, trace: &[Step]) -> Option<Simulation> {
        // In an abridged trace, an input keeps its value until a step gives another.
        let mut held = BTreeMap::new();
        let given = |step: &Step| {
            let inputs = main.instances[0].streams.iter().filter(|stream| is_given(stream));
            let inputs = inputs.filter_map(|input| step.values.get_key_value(&input.name));
            held.extend(inputs.map(|(key, value)| (key.clone(), value.clone())));
            let given = held.iter().chain(&step.choices);
            given.map(|(key, value)| (key.clone(), value.clone())).collect()
        };
        let stimulus = trace.iter().map(given).collect();
        Simulation::start(program, main, stimulus).ok()
    }

    pub fn fixed(program: &str, main: Outline, steps: &[Step]) -> Simulation {
        let rows = |instance: &Instance| {
            let row = |stream| {
                let name = full_name(instance, stream);
                steps
                    .iter()
                    .map(|step| step.values.get(&name).cloned().unwrap_or_default())
                    .collect()
            };
            instance.streams.iter().map(row).collect()
        };
        let values = main.instances.iter().map(rows).collect();
        let run = Simulated { steps: steps.len(), values, ..Simulated::default() };
        Simulation::new(program, main, run, Vec::new())
    }

    fn new(program: &str, main: Outline, run: Simulated, stimulus: Stimulus) -> Simulation {
        Simulation {
            program: StoredValue::new(program.into()),
            main: StoredValue::new(main),
            run: RwSignal::new(run),
            error: RwSignal::new(None),
            stimulus: RwSignal::new(stimulus.clone()),
            original: StoredValue::new(stimulus),
        }
    }

    /// Goes on from the edits that were last made under this key.
    pub fn keeping_edits(self, key: &str) -> Simulation {
        let stimulus = kept(&["stimulus", key], self.original.get_value());
        let simulation = Simulation { stimulus, ..self };
        if untrack(|| simulation.is_edited()) {
            simulation.compute();
        }
        simulation
    }

    pub fn is_editable(self) -> bool {
        !self.original.read_value().is_empty()
    }

    pub fn is_edited(self) -> bool {
        *self.stimulus.read() != *self.original.read_value()
    }

    /// As Lustre text; empty where there is none.
    pub fn value(self, track: &Track, step: usize) -> String {
        let run = self.run.read();
        let truth = |rows: &[Vec<Option<bool>>], row: usize| {
            Some(rows.get(row)?.get(step)?.map_or("?".into(), |it| it.to_string()))
        };
        match track {
            Track::Stream { instance, stream } => run.values[*instance][*stream].get(step).cloned(),
            Track::Goal(index) => run.properties[*index]
                .get(step)
                .map(|it| it.map_or("?".into(), |it| (!it).to_string())),
            Track::Property(index) => truth(&run.properties, *index),
            Track::Assumption(index) => truth(&run.assumptions, *index),
            Track::Choice(key) => run.stimulus.get(step).and_then(|given| given.get(key)).cloned(),
        }
        .unwrap_or_default()
    }

    /// As it was typed, right or wrong.
    pub fn given(self, key: &str, step: usize) -> Option<String> {
        self.stimulus.read().get(step)?.get(key).cloned()
    }

    /// The open choices that the run makes, such as a `pre` at the first step.
    pub fn choices(self) -> Vec<String> {
        let (main, run) = (self.main.read_value(), self.run.read());
        let mut keys: BTreeSet<&String> = run.stimulus.iter().flat_map(BTreeMap::keys).collect();
        main.instances[0].streams.iter().for_each(|stream| _ = keys.remove(&stream.name));
        keys.into_iter().cloned().collect()
    }

    pub fn set(self, key: &str, step: usize, text: String) {
        self.edit(|stimulus| {
            _ = stimulus.get_mut(step).map(|given| given.insert(key.into(), text))
        });
    }

    /// The new step repeats the inputs of the last.
    pub fn add_step(self) {
        self.edit(|stimulus| stimulus.extend(stimulus.last().cloned()));
    }

    pub fn remove_step(self) {
        self.edit(|stimulus| stimulus.truncate(stimulus.len().max(2) - 1));
    }

    pub fn clear(self) {
        self.edit(|stimulus| stimulus.iter_mut().for_each(BTreeMap::clear));
    }

    pub fn reset(self) {
        self.edit(|stimulus| *stimulus = self.original.get_value());
    }

    fn edit(self, change: impl FnOnce(&mut Stimulus)) {
        self.stimulus.update(change);
        self.compute();
    }

    fn compute(self) {
        let (program, main) = (self.program.read_value(), self.main.read_value());
        let outcome = simulate_lustre(&program, &main.name, &self.stimulus.read_untracked());
        self.error.set(outcome.map(|run| self.run.set(run)).err());
    }

    /// The first step at which the property is false, with every assumption kept so far.
    pub fn breaks(self, property: &str) -> Option<usize> {
        let (main, run) = (self.main.read_value(), self.run.read());
        let first_false =
            |row: &Vec<Option<bool>>| row.iter().position(|held| *held == Some(false));
        let excluded = run.assumptions.iter().filter_map(first_false).min().unwrap_or(run.steps);
        let rows = main.properties.iter().zip(&run.properties).filter(|(it, _)| *it == property);
        rows.filter_map(|(_, row)| first_false(row)).min().filter(|&step| step < excluded)
    }

    /// What the run shows: the first assumption that it breaks, or else the first property.
    pub fn finding(self) -> String {
        let (main, run) = (self.main.read_value(), self.run.read());
        let first_false = |rows: &[Vec<Option<bool>>], counts: &dyn Fn(usize) -> bool| {
            let falls = |(index, row): (usize, &Vec<Option<bool>>)| {
                Some((row.iter().position(|held| *held == Some(false))?, index))
            };
            rows.iter().enumerate().filter(|it| counts(it.0)).filter_map(falls).min()
        };
        let excluded = first_false(&run.assumptions, &|_| true);
        let failed = first_false(&run.properties, &|index| !main.is_goal[index]);
        match (excluded, failed) {
            (Some((step, index)), _) if failed.is_none_or(|(failure, _)| step <= failure) => {
                format!(
                    "The assumption `{}` is false at step {step}, so the run does not count from there on.",
                    main.assumptions[index]
                )
            }
            (_, Some((step, index))) => {
                format!("`{}` is false at step {step}.", main.properties[index])
            }
            _ if main.is_goal.iter().all(|&is_goal| is_goal) => String::new(),
            _ => "No property fails in these steps.".into(),
        }
    }

    /// A row for each step, and a column for each row of the table.
    pub fn csv(self) -> String {
        let main = self.main.read_value();
        let mut tracks = Vec::new();
        for (instance, node) in main.instances.iter().enumerate() {
            let track = |(stream, it)| (full_name(node, it), Track::Stream { instance, stream });
            tracks.extend(node.streams.iter().enumerate().map(track));
        }
        if self.is_editable() {
            tracks.extend(self.choices().into_iter().map(|it| (it.clone(), Track::Choice(it))));
            for (index, name) in main.assumptions.iter().enumerate() {
                tracks.push((format!("assumed {name}"), Track::Assumption(index)));
            }
            for (index, name) in main.properties.iter().enumerate() {
                let (word, track) = claim_track(&main, index);
                tracks.push((format!("{word} {name}"), track));
            }
        }
        let names = tracks.iter().map(|(name, _)| name.as_str());
        let columns: Vec<&str> = ["step"].into_iter().chain(names).collect();
        let row = |step: usize| {
            let values = tracks.iter().map(|(_, track)| Cell::value(&self.value(track, step)));
            [Cell::from(step)].into_iter().chain(values).collect()
        };
        table::csv(&columns, (0..self.run.read().steps).map(row))
    }
}
