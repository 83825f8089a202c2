//! Takes the steps. Each scalar stream is computed at each step, and an element of a table when it
//! is asked for. All steps are kept, so that `pre` can look back.

use std::collections::{BTreeMap, BTreeSet};

use entail_logic::{Estimate, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::clocks::Clocks;
use super::quantifiers::Search;
use super::tables::Shown;
use super::{Choice, Run, RunError, World};
use crate::limits;
use crate::tree::Role;
use crate::types::Scalar;
use crate::unfold::{Claim, Main};

/// Elements of tables in one run. Further ones are unknown.
const CELLS: usize = 1_000_000;

/// One instance at one step.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct At {
    pub step: usize,
    pub instance: usize,
}

/// A scalar stream, or an element of a table stream. Its keys may be known only in part.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Cell {
    pub at: At,
    pub stream: usize,
    pub keys: Vec<Estimate>,
}

/// Why an expression has no value yet.
pub(super) enum Stop {
    /// Chains of streams can be long, so they are followed by a loop and not by recursion.
    Needs(Box<Cell>),
    Error(Box<RunError>),
}

pub(super) type Computed<T = Estimate> = Result<T, Stop>;

pub(super) struct Machine<'a> {
    pub main: &'a Main,
    world: World<'a>,
    /// By step, instance and stream. Of the tables, it has the main node's inputs.
    scalars: Vec<Vec<Vec<Option<Estimate>>>>,
    cells: FxHashMap<Cell, Estimate>,
    waiting: FxHashSet<Cell>,
    /// The tables of which one of those is known only in part.
    waiting_vaguely: FxHashSet<(At, usize)>,
    /// The streams as the last step came to them, which is most likely right for this one too.
    order: Vec<(usize, usize)>,
    choices: Vec<BTreeMap<String, String>>,
    /// By step and name, so that a table is read once.
    chosen: FxHashMap<(usize, String), Value>,
    pub clocks: Clocks,
    /// The variable of the binder at each level.
    pub bound: Vec<Vec<Estimate>>,
    /// The keys of the chosen tables, and what bound variables were compared with.
    pub seen: BTreeSet<Value>,
    pub search: Search,
    pub shown: Shown,
}

impl Cell {
    fn is_vague(&self) -> bool {
        self.keys.iter().any(|key| key.exact().is_none())
    }
}

impl<'a> Machine<'a> {
    pub fn new(main: &'a Main, world: World<'a>) -> Machine<'a> {
        let places = main
            .instances
            .iter()
            .enumerate()
            .flat_map(|(at, it)| (0..it.streams.len()).map(move |stream| (at, stream)));
        Machine {
            main,
            world,
            scalars: Vec::new(),
            cells: FxHashMap::default(),
            waiting: FxHashSet::default(),
            waiting_vaguely: FxHashSet::default(),
            order: places
                .filter(|&(instance, stream)| !is_computed_table(main, instance, stream))
                .collect(),
            choices: Vec::new(),
            chosen: FxHashMap::default(),
            clocks: Clocks::new(main),
            bound: vec![Vec::new(); limits::BINDERS],
            seen: BTreeSet::new(),
            search: Search::default(),
            shown: Shown::default(),
        }
    }

    fn begin_step(&mut self) -> usize {
        self.scalars
            .push(self.main.instances.iter().map(|it| vec![None; it.streams.len()]).collect());
        self.choices.push(BTreeMap::new());
        self.scalars.len() - 1
    }

    /// Computes no more than the claim needs at the last of so many steps, and tells of each of the
    /// main node's scalars whether that needed it.
    pub fn needed_for(mut self, claim: &Claim, steps: usize) -> Result<Vec<bool>, RunError> {
        self.search.has_focus = true;
        for _ in 0..steps {
            let step = self.begin_step();
            self.take_step(step)?;
        }
        if let Some(step) = steps.checked_sub(1) {
            self.settled(|this| {
                this.truth(At { step, instance: claim.instance }, claim.condition)
            })?;
        }
        let is_needed = |stream: usize| self.scalars.iter().any(|step| step[0][stream].is_some());
        Ok((0..self.main.instances[0].streams.len()).map(is_needed).collect())
    }

    /// `focus` is the property that is meant to fail at this step.
    pub fn step(&mut self, run: &mut Run, focus: Option<usize>) -> Result<(), RunError> {
        let (main, step) = (self.main, self.begin_step());
        for (instance, stream) in std::mem::take(&mut self.order) {
            self.resolve(Cell { at: At { step, instance }, stream, keys: Vec::new() })?;
        }
        self.take_step(step)?;
        let claims = main
            .properties
            .iter()
            .zip(&mut run.properties)
            .chain(main.assumptions.iter().zip(&mut run.assumptions));
        for (position, (&Claim { instance, clock, condition, .. }, truths)) in claims.enumerate() {
            let at = At { step, instance };
            self.search.is_aside = self.search.has_focus
                && position < main.properties.len()
                && Some(position) != focus;
            truths.push(if self.clocks.was_active(at, clock) {
                self.settled(|this| this.truth(at, condition))?
            } else {
                Some(true)
            });
        }
        self.search.is_aside = false;
        let is_guessed = |&instance: &usize| {
            main.node(instance).is_guessed && self.clocks.was_active(At { step, instance }, 0)
        };
        run.guessed = run
            .guessed
            .take()
            .or((1..main.instances.len()).find(is_guessed).map(|it| main.node(it).name.clone()));
        Ok(())
    }

    /// Writes the values and the choices of all steps.
    pub fn finish(mut self, mut run: Run) -> Result<Run, RunError> {
        self.show_tables(self.scalars.len())?;
        for (step, instances) in std::mem::take(&mut self.scalars).into_iter().enumerate() {
            for (instance, values) in instances.into_iter().enumerate() {
                let at = At { step, instance };
                for (slot, (stream, value)) in
                    self.main.instances[instance].streams.iter().zip(values).enumerate()
                {
                    run.values[instance][slot].push(match value {
                        _ if !self
                            .clocks
                            .was_active(at, self.main.node(instance).clock_of_stream(slot)) =>
                        {
                            String::new()
                        }
                        Some(value) => text(&stream.ty, &value),
                        None => self.shown.text(at, slot, &stream.ty),
                    });
                }
            }
        }
        Ok(Run { stimulus: self.choices, ..run })
    }

    pub fn fail(&self, at: At, message: String) -> Stop {
        Stop::Error(Box::new(RunError::new(at.step, message)))
    }

    /// Repeats the work until it has all that it needs.
    pub fn settled<T>(&mut self, work: impl Fn(&mut Self) -> Computed<T>) -> Result<T, RunError> {
        loop {
            match work(self) {
                Ok(result) => return Ok(result),
                Err(Stop::Needs(cell)) => self.resolve(*cell)?,
                Err(Stop::Error(error)) => return Err(*error),
            }
        }
    }

    fn known(&self, cell: &Cell) -> Option<&Estimate> {
        match cell.keys[..] {
            [] => self.scalars[cell.at.step][cell.at.instance][cell.stream].as_ref(),
            _ => self.cells.get(cell),
        }
    }

    fn resolve(&mut self, cell: Cell) -> Result<(), RunError> {
        let mut pending = vec![cell];
        while let Some(cell) = pending.pop() {
            let found =
                if self.known(&cell).is_some() { Ok(None) } else { self.compute(&cell).map(Some) };
            match found {
                Ok(value) => self.keep(cell, value),
                Err(Stop::Needs(needed)) => {
                    self.waiting_vaguely.extend(cell.is_vague().then_some((cell.at, cell.stream)));
                    self.waiting.insert(cell.clone());
                    if *needed == cell && cell.is_vague() {
                        pending.push(cell);
                        continue;
                    } else if self.waiting.contains(&needed) {
                        let instance = &self.main.instances[needed.at.instance];
                        let name = instance.qualify(&instance.streams[needed.stream].name);
                        return Err(RunError::new(
                            needed.at.step,
                            format!("`{name}` depends on itself"),
                        ));
                    }
                    pending.extend([cell, *needed]);
                }
                Err(Stop::Error(error)) => return Err(*error),
            }
        }
        Ok(())
    }

    fn keep(&mut self, cell: Cell, value: Option<Estimate>) {
        if !self.waiting.is_empty() && self.waiting.remove(&cell) && cell.is_vague() {
            self.waiting_vaguely.remove(&(cell.at, cell.stream));
        }
        match value {
            Some(value) if cell.keys.is_empty() => {
                self.scalars[cell.at.step][cell.at.instance][cell.stream] = Some(value);
                self.order.push((cell.at.instance, cell.stream));
            }
            Some(value) => drop(self.cells.insert(cell, value)),
            None => {}
        }
    }

    fn compute(&mut self, &Cell { at, stream, ref keys }: &Cell) -> Computed {
        let (main, node) = (self.main, self.main.node(at.instance));
        match (node.defined_by.get(stream), main.caller(at.instance)) {
            (Some(&Some((equation, position))), _) => {
                self.value(at, main.equation(at.instance, equation), position, keys)
            }
            (_, Some((instance, call))) => {
                self.value(At { instance, ..at }, call.arguments, stream, keys)
            }
            _ => match &main.instances[0].streams[stream] {
                it if it.role == Role::Constant && at.step > 0 => {
                    self.read(At { step: 0, ..at }, stream, &[])
                }
                it => self
                    .choose(at, &Choice::Input(stream), it.name.clone(), &it.ty)
                    .and_then(|value| self.valid(at, Estimate::Exact(value), &it.ty)),
            },
        }
    }

    pub fn read(&mut self, at: At, stream: usize, keys: &[Estimate]) -> Computed {
        let needs =
            |keys: &[Estimate]| Stop::Needs(Box::new(Cell { at, stream, keys: keys.to_vec() }));
        if let Some(whole) = &self.scalars[at.step][at.instance][stream] {
            return Ok(super::tables::element(whole, keys));
        } else if !is_computed_table(self.main, at.instance, stream) {
            return Err(needs(&[]));
        }
        let cell = Cell { at, stream, keys: keys.to_vec() };
        match self.cells.get(&cell) {
            Some(known) => Ok(self.shown.note(&cell, known, &self.search)),
            // The elements in a range may read those in a range that overlaps it.
            None if cell.is_vague()
                && (self.waiting_vaguely.contains(&(at, stream))
                    || self.waiting.contains(&cell)) =>
            {
                Ok(Estimate::Unknown)
            }
            None if self.cells.len() + self.waiting.len() > CELLS => Ok(Estimate::Unknown),
            None => Err(needs(keys)),
        }
    }

    pub fn ask(&mut self, at: At, choice: &Choice, name: &str, ty: &Scalar) -> Computed<Value> {
        let error = |message| {
            Stop::Error(Box::new(RunError {
                message,
                step: at.step,
                input: Some(name.to_string()),
            }))
        };
        (self.world)(at.step, choice, name, ty).map_err(error)
    }

    /// Asks, and writes the answer down.
    pub fn choose(
        &mut self,
        at: At,
        choice: &Choice,
        name: String,
        ty: &Scalar,
    ) -> Computed<Value> {
        if ty.is_table()
            && let Some(known) = self.chosen.get(&(at.step, name.clone()))
        {
            return Ok(known.clone());
        }
        let value = self.ask(at, choice, &name, ty)?;
        if ty.is_table() {
            self.see_keys(&value);
            self.chosen.insert((at.step, name.clone()), value.clone());
        }
        self.choices[at.step].insert(name, ty.text(&value));
        Ok(value)
    }
}

pub(super) fn text(ty: &Scalar, value: &Estimate) -> String {
    value.exact().map_or("?".into(), |value| ty.text(value))
}

fn is_computed_table(main: &Main, instance: usize, stream: usize) -> bool {
    let it = &main.instances[instance].streams[stream];
    it.ty.is_table() && (instance > 0 || !matches!(it.role, Role::Input | Role::Constant))
}
