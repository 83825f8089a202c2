//! Takes one step: computes each stream when it is needed, then remembers what `pre` will need.

use std::collections::BTreeMap;

use entail_logic::Value;
use rustc_hash::FxHashSet;

use super::{Choice, Run, RunError, Site, World};
use crate::arithmetic::{self, NoValue};
use crate::limits;
use crate::syntax::Binary;
use crate::tree::{Id, Kind, Role};
use crate::types::Scalar;
use crate::unfold::Main;

/// An instance, and one of its streams.
type Place = (usize, usize);

/// Why an expression has no value yet.
enum Stop {
    /// Chains of streams can be long, so they are followed by a loop and not by recursion.
    Needs(Place),
    Error(Box<RunError>),
}

/// What an instance keeps of the last step that it took.
#[derive(Clone)]
struct Memory {
    delayed: Vec<Vec<Value>>,
    outputs: Vec<Value>,
    /// By call: the defaults of a `condact` that was idle at the instance's first step.
    defaults: Vec<Vec<Value>>,
}

pub(super) struct Machine<'a> {
    main: &'a Main,
    world: World<'a>,
    step: usize,
    now: Vec<Vec<Option<Value>>>,
    /// None until the instance has taken a step.
    memories: Vec<Option<Memory>>,
    /// The streams as the last step came to them, which is most likely right for this one too.
    order: Vec<Place>,
    choices: BTreeMap<String, String>,
}

impl<'a> Machine<'a> {
    pub fn new(main: &'a Main, world: World<'a>) -> Machine<'a> {
        let now: Vec<_> = main.instances.iter().map(|i| vec![None; i.streams.len()]).collect();
        let places =
            now.iter().enumerate().flat_map(|(i, streams)| (0..streams.len()).map(move |s| (i, s)));
        let (order, memories) = (places.collect(), vec![None; now.len()]);
        Machine { main, world, step: 0, now, memories, order, choices: BTreeMap::new() }
    }

    pub fn step(&mut self, run: &mut Run) -> Result<(), RunError> {
        self.compute_streams().and_then(|()| self.finish_step(run)).map_err(|stop| match stop {
            Stop::Error(error) => *error,
            Stop::Needs(_) => unreachable!("all streams are computed first"),
        })
    }

    fn fail(&self, message: String) -> Stop {
        Stop::Error(Box::new(RunError::new(self.step, message)))
    }

    fn compute_streams(&mut self) -> Result<(), Stop> {
        let mut waiting = FxHashSet::default();
        for place in std::mem::take(&mut self.order) {
            let mut pending = vec![place];
            while let Some(&(instance, stream)) =
                pending.last().filter(|&&(i, s)| self.now[i][s].is_none())
            {
                match self.stream(instance, stream) {
                    Ok(value) => {
                        self.now[instance][stream] = Some(value);
                        self.order.extend(pending.pop());
                    }
                    Err(Stop::Needs(needed)) if waiting.insert(needed) => pending.push(needed),
                    Err(Stop::Needs((instance, stream))) => {
                        let instance = &self.main.instances[instance];
                        let name = instance.qualify(&instance.streams[stream].name);
                        return Err(self.fail(format!("`{name}` depends on itself")));
                    }
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(())
    }

    fn stream(&mut self, instance: usize, stream: usize) -> Result<Value, Stop> {
        let node = self.main.node(instance);
        match (node.defined_by.get(stream), self.main.caller(instance)) {
            (Some(&Some((equation, position))), _) => {
                self.value(instance, node.equations[equation].value, position)
            }
            (_, Some((caller, call))) => self.value(caller, call.arguments, stream),
            _ => {
                let input = &self.main.instances[0].streams[stream];
                self.choose(&Choice::Input(stream), input.name.clone(), &input.ty)
            }
        }
    }

    fn finish_step(&mut self, run: &mut Run) -> Result<(), Stop> {
        let (main, mut active) = (self.main, Vec::<bool>::new());
        for instance in 0..main.instances.len() {
            active.push(match main.caller(instance) {
                Some((caller, _)) if !active[caller] => false,
                Some((caller, call)) if let Some(condact) = call.condact => {
                    self.truth(caller, condact.clock)?
                }
                _ => true,
            });
        }
        let properties = main.properties.iter().zip(&mut run.properties);
        for (claim, truths) in properties.chain(main.assumptions.iter().zip(&mut run.assumptions)) {
            truths.push(!active[claim.instance] || self.truth(claim.instance, claim.condition)?);
        }
        let mut memories = Vec::new();
        for instance in (0..active.len()).filter(|&instance| active[instance]) {
            let node = main.node(instance);
            let delayed = node.delays.iter().map(|delay| self.values(instance, delay.operand));
            let delayed = delayed.collect::<Result<_, _>>()?;
            let outputs =
                self.now[instance][node.outputs.clone()].iter().flatten().cloned().collect();
            let defaults = self.first_defaults(instance)?;
            memories.push((instance, Memory { delayed, outputs, defaults }));
        }
        memories.into_iter().for_each(|(instance, memory)| self.memories[instance] = Some(memory));
        for (index, instance) in main.instances.iter().enumerate() {
            for (slot, stream) in instance.streams.iter().enumerate() {
                let value = &mut self.now[index][slot];
                let shown =
                    value.as_ref().filter(|_| active[index]).map(|value| stream.ty.text(value));
                run.values[index][slot].push(shown.unwrap_or_default());
                value.take_if(|_| stream.role != Role::Constant);
            }
        }
        run.stimulus.push(std::mem::take(&mut self.choices));
        self.step += 1;
        Ok(())
    }

    fn first_defaults(&mut self, instance: usize) -> Result<Vec<Vec<Value>>, Stop> {
        if let Some(memory) = &self.memories[instance] {
            return Ok(memory.defaults.clone());
        }
        let calls = self.main.node(instance).calls.iter();
        let defaults = calls.map(|call| match call.condact {
            Some(condact) if !self.truth(instance, condact.clock)? => {
                self.values(instance, condact.defaults)
            }
            _ => Ok(Vec::new()),
        });
        defaults.collect()
    }

    fn choose(&mut self, choice: &Choice, name: String, ty: &Scalar) -> Result<Value, Stop> {
        let value = (self.world)(self.step, choice, &name, ty).map_err(|message| {
            Stop::Error(Box::new(RunError { message, step: self.step, input: Some(name.clone()) }))
        })?;
        self.choices.insert(name, ty.text(&value));
        Ok(value)
    }

    fn read(&self, instance: usize, stream: usize) -> Result<Value, Stop> {
        self.now[instance][stream].clone().ok_or(Stop::Needs((instance, stream)))
    }

    fn truth(&mut self, instance: usize, id: Id) -> Result<bool, Stop> {
        self.value(instance, id, 0).map(|value| value == Value::Bool(true))
    }

    fn values(&mut self, instance: usize, id: Id) -> Result<Vec<Value>, Stop> {
        let mut values = Vec::new();
        for position in 0..self.main.tree[id].ty.width {
            values.push(self.value(instance, id, position)?);
        }
        Ok(values)
    }

    fn index(&mut self, instance: usize, id: Id) -> Result<Option<usize>, Stop> {
        self.value(instance, id, 0).map(|index| index.as_int()?.try_into().ok())
    }

    /// One scalar of an expression. Most forms only pass the question on to an operand.
    fn value(&mut self, instance: usize, mut id: Id, mut position: usize) -> Result<Value, Stop> {
        let (main, tree) = (self.main, &*self.main.tree);
        let width = |id: Id| tree[id].ty.width;
        loop {
            (id, position) = match tree[id].kind {
                Kind::Literal(ref value) => return Ok(value.clone()),
                Kind::Stream(offset) => return self.read(instance, offset + position),
                Kind::FreeConstant(offset) => {
                    return self.read(0, main.node(0).streams.len() + offset + position);
                }
                Kind::Unary(op, a) => {
                    return self.value(instance, a, 0).map(|a| arithmetic::unary(op, a));
                }
                Kind::Binary(op, a, b) => {
                    return self.binary(Site { instance, id, position }, op, a, b);
                }
                Kind::Pre(delay) => return self.previous(instance, delay, position),
                Kind::If(condition, a, b) => {
                    (if self.truth(instance, condition)? { a } else { b }, position)
                }
                Kind::Arrow(a, b) => {
                    (if self.memories[instance].is_none() { a } else { b }, position)
                }
                Kind::Group(ref parts) => {
                    let (start, part) = parts[parts.partition_point(|part| part.0 <= position) - 1];
                    (part, position - start)
                }
                Kind::Repeat(element) => (element, position % width(element)),
                Kind::Part(whole, offset) => (whole, offset + position),
                Kind::Replace(_, offset, part)
                    if (offset..offset + width(part)).contains(&position) =>
                {
                    (part, position - offset)
                }
                Kind::Replace(whole, ..) => (whole, position),
                Kind::Select(array, index, number) => {
                    let index = self.value(instance, index, 0)?;
                    match index.as_int().and_then(|index| usize::try_from(index).ok()) {
                        Some(index) if index < width(array) / width(id) => {
                            (array, index * width(id) + position)
                        }
                        _ => return self.outside(Site { instance, id, position }, number, &index),
                    }
                }
                Kind::Store(array, index, element) => match self.index(instance, index)? {
                    Some(index) if index == position / width(element) => {
                        (element, position % width(element))
                    }
                    _ => (array, position),
                },
                Kind::Call(call) => {
                    let callee = main.instances[instance].first_child + call;
                    match main.node(instance).calls[call].condact {
                        Some(condact) if !self.truth(instance, condact.clock)? => {
                            match (&self.memories[callee], &self.memories[instance]) {
                                (Some(last), _) => return Ok(last.outputs[position].clone()),
                                (_, Some(own)) => return Ok(own.defaults[call][position].clone()),
                                _ => (condact.defaults, position),
                            }
                        }
                        _ => return self.read(callee, main.node(callee).outputs.start + position),
                    }
                }
            };
        }
    }

    fn previous(&mut self, instance: usize, delay: usize, position: usize) -> Result<Value, Stop> {
        if let Some(memory) = &self.memories[instance] {
            return Ok(memory.delayed[delay][position].clone());
        }
        let written = &self.main.node(instance).delays[delay];
        let name =
            self.main.instances[instance].qualify(written.unguarded.as_deref().unwrap_or("pre"));
        let (name, ty) = self.main.tree[written.operand].ty.scalar_at(name, position);
        self.choose(&Choice::FirstValue { instance, delay, position }, name, ty)
    }

    fn outside(&mut self, site: Site, array: usize, index: &Value) -> Result<Value, Stop> {
        let tree = &*self.main.tree;
        let element = format!("{}[{}]", tree.indexed_arrays[array], Scalar::Int.text(index));
        let (name, ty) = tree[site.id].ty.scalar_at(element, site.position);
        if tree.reads_zero_outside {
            let zero = (self.world)(self.step, &Choice::ZeroOutsideArray(site), &name, ty);
            return zero.map_err(|message| self.fail(message));
        }
        let name = format!("{} #{}", self.main.instances[site.instance].qualify(&name), array + 1);
        self.choose(&Choice::OutsideArray(site), name, ty)
    }

    fn binary(&mut self, site: Site, op: Binary, left: Id, right: Id) -> Result<Value, Stop> {
        let (left, right) = (self.values(site.instance, left)?, self.values(site.instance, right)?);
        match (&left[..], &right[..]) {
            ([left], [right]) => self.operate(site, op, left, right),
            _ => Ok(Value::Bool((left == right) == (op == Binary::Equal))),
        }
    }

    fn operate(
        &mut self,
        site: Site,
        op: Binary,
        left: &Value,
        right: &Value,
    ) -> Result<Value, Stop> {
        match arithmetic::binary(op, left, right) {
            Ok(value) => Ok(value),
            Err(NoValue::TooLarge) => {
                Err(self.fail(format!("a number has more than {} bits", limits::NUMBER_BITS)))
            }
            Err(NoValue::DivisionByZero) => {
                let ty = if op == Binary::Divide { Scalar::Real } else { Scalar::Int };
                let name = format!("{} {} {}", ty.text(left), op.text(), ty.text(right));
                self.choose(&Choice::DivisionByZero(site, op, [left, right]), name, &ty)
            }
        }
    }
}
