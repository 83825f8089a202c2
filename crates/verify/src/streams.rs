//! The runs of a Lustre node as steps. A large one keeps to the streams that matter.

use std::collections::{BTreeMap, HashSet};

use entail_api::{NamedValues, Step};
use entail_check::{Checked, recorded_streams};
use entail_logic::{Pool, Term, TermMap};
use entail_lustre::{Lowered, Main, Role, Run, Scalar};

/// Values that the runs of one main node show between them before they are abridged.
const SHOWN_VALUES: usize = 4_000;
/// Streams that a trace may show in full, however long it is and however many there are.
const FEWEST_STREAMS: usize = 8;

/// A stream with more scalars shows only the elements that a failure depends on.
const WIDE: usize = 32;

/// How many streams each of so many traces may show in full.
pub(super) fn room(traces: usize, steps: usize) -> usize {
    (SHOWN_VALUES / (traces * steps).max(1)).max(FEWEST_STREAMS)
}

pub(super) struct Streams<'a> {
    pub main: &'a Main,
    pub lowered: &'a Lowered,
    pub pool: &'a Pool,
}

impl Streams<'_> {
    /// A replayed run that breaks the property, one of so many `traces`, and whether it is abridged.
    pub fn counterexample(&self, run: &Run, property: usize, traces: usize) -> (Vec<Step>, bool) {
        let plain = self.without_outside_tables(run, property);
        let run = plain.as_ref().unwrap_or(run);
        let room = room(traces, run.steps);
        let fits = run.values[0].len() <= room
            && run.stimulus.iter().all(|it| it.len() <= room)
            && !self.in_wide_arrays().contains(&true);
        match if fits { None } else { self.abridged(run, property, room) } {
            Some(steps) => (steps, true),
            None => (self.steps(run, |instance, _| instance == 0), false),
        }
    }

    /// Steps that start in any state, one of so many `runs` that are about these properties. They
    /// cannot be replayed from the inputs, so they have the called nodes' streams too.
    pub fn fragment(&self, run: &Run, properties: &[Term], runs: usize) -> Vec<Step> {
        let streams: usize = run.values.iter().map(Vec::len).sum();
        if streams * run.steps * runs <= SHOWN_VALUES {
            return self.steps(run, |_, _| true);
        }
        let cone = self.distances(&[properties, self.assumptions()].concat());
        self.steps(run, |instance, slot| cone.contains_key(&self.lowered.streams[instance][slot]))
    }

    /// A quantifier may glance outside an array, but its failure seldom rests on what lies there.
    fn without_outside_tables(&self, run: &Run, property: usize) -> Option<Run> {
        let (mut stimulus, mut is_plainer) = (run.stimulus.clone(), false);
        for step in &mut stimulus {
            is_plainer |= step
                .extract_if(.., |name, value| value.starts_with('{') && name.contains("outside "))
                .count()
                > 0;
        }
        is_plainer.then(|| {
            recorded_streams(self.main, &stimulus, property).ok().map(Checked::into_witness)
        })?
    }

    /// Gives the inputs that do not matter their default, and has the interpreter confirm that.
    fn abridged(&self, run: &Run, property: usize, room: usize) -> Option<Vec<Step>> {
        let claim = [self.lowered.system.properties[property]];
        let (own, variables) = (self.distances(&claim), &self.lowered.streams[0]);
        let assumed = self.distances(&[&claim[..], self.assumptions()].concat());
        // A cone ends at an input that an axiom explains.
        let has_axioms = !self.lowered.system.axioms.is_empty();
        let (is_wide, needed) =
            (self.in_wide_arrays(), self.main.needed_for(&run.stimulus, property).ok()?);
        let is_idle = |slot: usize| is_wide[slot] && !needed[slot];
        let attempts = [
            (&own, false, true),
            (&own, true, true),
            (&assumed, true, true),
            (&assumed, true, false),
        ];
        let (given, run) = attempts.into_iter().find_map(|(cone, with_choices, only_needed)| {
            let matters = |slot: usize| {
                (cone.contains_key(&variables[slot]) || has_axioms)
                    && !(only_needed && is_idle(slot))
            };
            let given = self.stimulus(run, matters, with_choices);
            let run = failing_run(self.main, property, &given).ok()?;
            Some((given, run.into_witness()))
        })?;

        let distance = |(slot, variable): (usize, &Term)| {
            let is_unseen = has_axioms
                && (needed[slot]
                    || matches!(self.main.instances[0].streams[slot].ty, Scalar::Table(_)));
            Some((
                own.get(variable)
                    .copied()
                    .or(is_unseen.then_some(usize::MAX))
                    .filter(|_| !is_idle(slot))?,
                slot,
            ))
        };
        let mut nearest: Vec<_> = variables.iter().enumerate().filter_map(distance).collect();
        nearest.sort_unstable();
        let mut is_near = vec![false; variables.len()];
        nearest.iter().take(room).for_each(|&(_, slot)| is_near[slot] = true);
        let step = |(step, (given, mut choices)): (usize, (Step, NamedValues))| {
            let rows = self.main.instances[0].streams.iter().zip(&run.values[0]).zip(&is_near);
            let rows = rows.filter(|((it, _), near)| **near || given.values.contains_key(&it.name));
            let values = rows.map(|((it, row), _)| (it.name.clone(), row[step].clone())).collect();
            if choices.len() > room {
                choices.retain(|name, _| given.choices.contains_key(name));
            }
            Step { values, choices, ..Step::default() }
        };
        Some(given.into_iter().zip(self.choices(&run)).enumerate().map(step).collect())
    }

    /// The inputs that matter, where they change, and the choices that are not the default.
    fn stimulus(
        &self,
        run: &Run,
        matters: impl Fn(usize) -> bool,
        with_choices: bool,
    ) -> Vec<Step> {
        let mut steps = vec![Step::default(); run.steps];
        for (slot, stream) in self.main.instances[0].streams.iter().enumerate() {
            if matches!(stream.role, Role::Input | Role::Constant) && matters(slot) {
                let default = stream.ty.text(&stream.ty.default_value());
                let mut held = &default;
                for (step, value) in steps.iter_mut().zip(&run.values[0][slot]) {
                    if value != std::mem::replace(&mut held, value) {
                        step.values.insert(stream.name.clone(), value.clone());
                    }
                }
            }
        }
        if with_choices {
            for (step, mut choices) in steps.iter_mut().zip(self.choices(run)) {
                choices.retain(|_, value| !matches!(value.as_str(), "0" | "0.0" | "false"));
                step.choices = choices;
            }
        }
        steps
    }

    /// With the streams that are shown, by instance and position.
    fn steps(&self, run: &Run, is_shown: impl Fn(usize, usize) -> bool) -> Vec<Step> {
        let mut steps = vec![Step::default(); run.steps];
        for (index, (instance, rows)) in self.main.instances.iter().zip(&run.values).enumerate() {
            let dot = if instance.path.is_empty() { "" } else { "." };
            let rows = instance.streams.iter().zip(rows).enumerate();
            for (_, (stream, row)) in rows.filter(|(slot, _)| is_shown(index, *slot)) {
                let name = [&instance.path, dot, &stream.name].concat();
                for (step, value) in steps.iter_mut().zip(row) {
                    step.values.insert(name.clone(), value.clone());
                }
            }
        }
        steps.iter_mut().zip(self.choices(run)).for_each(|(step, choices)| step.choices = choices);
        steps
    }

    /// By step: what the run was given besides the main node's inputs.
    fn choices(&self, run: &Run) -> Vec<NamedValues> {
        let streams: HashSet<_> =
            self.main.instances[0].streams.iter().map(|it| &it.name).collect();
        let choices = |given: &BTreeMap<String, String>| {
            let choices =
                given.iter().filter(|(name, value)| !streams.contains(name) && *value != "{}");
            choices.map(|(name, value)| (name.clone(), value.clone())).collect()
        };
        run.stimulus.iter().map(choices).collect()
    }

    /// For each of the main node's scalars, whether it is in an array with too many elements to show.
    fn in_wide_arrays(&self) -> Vec<bool> {
        let declared = self.main.instances[0].streams.chunk_by(|a, b| a.span == b.span);
        declared
            .flat_map(|all| all.iter().map(|it| all.len() > WIDE && it.name.contains('[')))
            .collect()
    }

    /// What the roots depend on, each with its rank from the nearest on.
    fn distances(&self, roots: &[Term]) -> TermMap<usize> {
        self.lowered.system.cone(self.pool, roots).into_iter().zip(0..).collect()
    }

    /// Those that the program states.
    fn assumptions(&self) -> &[Term] {
        &self.lowered.system.assumptions[..self.main.assumptions.len()]
    }
}

/// The run on the trace's inputs and choices, if it keeps the assumptions and breaks the property.
/// An input that a step lacks keeps its value.
pub fn failing_run(main: &Main, property: usize, trace: &[Step]) -> Result<Checked<Run>, String> {
    let mut held = BTreeMap::new();
    let given = |step: &Step| {
        held.extend(step.values.clone());
        held.clone().into_iter().chain(step.choices.clone()).collect()
    };
    let stimulus: Vec<BTreeMap<String, String>> = trace.iter().map(given).collect();
    recorded_streams(main, &stimulus, property)
}
