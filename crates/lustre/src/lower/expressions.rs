//! An expression as one term for each of its scalars.
//!
//! Only what is made of values is folded here, so that no dependency is lost before cycles are
//! looked for.

use std::sync::Arc;

use entail_logic::{Op, Pool, Term, Value, apply_to_values};
use entail_systems::Latch;

use super::{Clock, Lowering, Meaning};
use crate::syntax::{Binary, Unary};
use crate::tree::{Id, Kind};
use crate::types::{Scalar, Type};

pub(super) fn fold(pool: &mut Pool, op: Op, operands: &[Term]) -> Term {
    if let (Op::Ite, &[condition, then, otherwise]) = (op, operands)
        && let Some(truth) = condition.as_bool()
    {
        return if truth { then } else { otherwise };
    }
    let term = pool.app(op, operands);
    let values: Option<Vec<&Value>> = operands.iter().map(|&operand| pool.value(operand)).collect();
    let value = values.and_then(|values| apply_to_values(op, &values, pool.sort(term)));
    value.map_or(term, |value| pool.literal(value))
}

impl Lowering<'_> {
    pub fn scalars(&mut self, instance: usize, id: Id) -> Vec<Term> {
        let tree = &*self.main.tree;
        let operands: Vec<Id> = match tree[id].kind {
            Kind::Literal(_) | Kind::Stream(_) | Kind::FreeConstant(_) => Vec::new(),
            Kind::Unary(_, a) | Kind::Repeat(a) | Kind::Part(a, _) => vec![a],
            Kind::Binary(_, a, b)
            | Kind::Arrow(a, b)
            | Kind::Replace(a, _, b)
            | Kind::Select(a, b, _) => vec![a, b],
            Kind::If(a, b, c) | Kind::Store(a, b, c) => vec![a, b, c],
            Kind::Group(ref parts) => parts.iter().map(|&(_, part)| part).collect(),
            Kind::Pre(delay) => vec![self.main.node(instance).delays[delay].operand],
            Kind::Call(call) => {
                self.main.node(instance).calls[call].condact.iter().map(|c| c.defaults).collect()
            }
        };
        let mut lowered = Vec::new();
        for operand in operands {
            lowered.push(self.scalars(instance, operand));
        }
        self.combine(instance, id, lowered)
    }

    fn combine(&mut self, instance: usize, id: Id, mut operands: Vec<Vec<Term>>) -> Vec<Term> {
        let expression = &self.main.tree[id];
        let width = expression.ty.width;
        match expression.kind {
            Kind::Literal(ref value) => vec![self.pool.literal(value.clone())],
            Kind::Stream(offset) => self.frames[instance].reads[offset..][..width].to_vec(),
            Kind::FreeConstant(offset) => {
                self.frames[0].reads[self.main.node(0).streams.len() + offset..][..width].to_vec()
            }
            Kind::Unary(op, _) => {
                let op = match op {
                    Unary::Not => Op::Not,
                    Unary::Minus => Op::Neg,
                    Unary::ToReal => Op::ToReal,
                    Unary::Floor => Op::ToInt,
                };
                vec![fold(self.pool, op, &operands[0])]
            }
            Kind::Binary(op, ..) if op.divides() && self.opens_gaps => {
                let result = self.binary(op, &operands[0], &operands[1]);
                vec![self.opened_division(instance, id, result, operands[1][0])]
            }
            Kind::Binary(op, ..) => vec![self.binary(op, &operands[0], &operands[1])],
            Kind::If(..) => self.choose(operands[0][0], &operands[1], &operands[2]),
            Kind::Arrow(..) => {
                self.choose(self.frames[instance].clock.first, &operands[0], &operands[1])
            }
            Kind::Pre(delay) => self.pre(instance, delay, &operands[0], &expression.ty),
            Kind::Group(_) => operands.concat(),
            Kind::Repeat(_) => operands[0].repeat(width / operands[0].len()),
            Kind::Part(_, offset) => operands[0][offset..][..width].to_vec(),
            Kind::Replace(_, offset, _) => {
                let mut whole = operands.remove(0);
                whole[offset..][..operands[0].len()].copy_from_slice(&operands[0]);
                whole
            }
            Kind::Select(_, _, array) => {
                let length = operands[0].len() / width;
                let mut found = self.outside(instance, id, array, operands[1][0], length);
                for (position, element) in operands[0].chunks(width).enumerate().rev() {
                    let here = self.is_at(operands[1][0], position);
                    found = self.choose(here, element, &found);
                }
                found
            }
            Kind::Store(..) => {
                let mut stored = Vec::new();
                for (position, element) in operands[0].chunks(operands[2].len()).enumerate() {
                    let here = self.is_at(operands[1][0], position);
                    stored.extend(self.choose(here, &operands[2], element));
                }
                stored
            }
            Kind::Call(call) => self.call(instance, call, operands.first()),
        }
    }

    fn is_at(&mut self, index: Term, position: usize) -> Term {
        let position = self.pool.int(position);
        fold(self.pool, Op::Eq, &[index, position])
    }

    fn choose(&mut self, condition: Term, then: &[Term], otherwise: &[Term]) -> Vec<Term> {
        then.iter()
            .zip(otherwise)
            .map(|(&a, &b)| fold(self.pool, Op::Ite, &[condition, a, b]))
            .collect()
    }

    fn binary(&mut self, op: Binary, left: &[Term], right: &[Term]) -> Term {
        let smtlib = match op {
            Binary::Equal | Binary::Unequal => Op::Eq,
            Binary::Implies => Op::Implies,
            Binary::Or => Op::Or,
            Binary::Xor => Op::Xor,
            Binary::And => Op::And,
            Binary::Less => Op::Lt,
            Binary::AtMost => Op::Le,
            Binary::Greater => Op::Gt,
            Binary::AtLeast => Op::Ge,
            Binary::Plus => Op::Add,
            Binary::Minus => Op::Sub,
            Binary::Times => Op::Mul,
            Binary::Divide => Op::RealDiv,
            Binary::Div => Op::Div,
            Binary::Mod => Op::Mod,
        };
        let each: Vec<Term> =
            left.iter().zip(right).map(|(&a, &b)| fold(self.pool, smtlib, &[a, b])).collect();
        let all = match each[..] {
            [] => Term::TRUE,
            [only] => only,
            _ => fold(self.pool, Op::And, &each),
        };
        if op == Binary::Unequal { fold(self.pool, Op::Not, &[all]) } else { all }
    }

    /// The latch for a term's last value. With `claim`, also whether its initial value was still
    /// free to stand for the first value of an unguarded `pre`; it no longer is.
    fn latch(&mut self, clock: Clock, term: Term, ty: &Scalar, claim: bool) -> (Term, bool) {
        // An enum's latch is limited, so it cannot stand for an integer's.
        let names = if let Scalar::Enum(names) = ty { Arc::as_ptr(names).addr() } else { 0 };
        let key = (clock.active, term, names);
        if let Some((variable, claimed)) = self.delayed.get_mut(&key) {
            let free = !*claimed;
            *claimed |= claim;
            return (*variable, free);
        }
        let name = match self.pool.as_variable(term) {
            Some(symbol) => format!("pre.{}", self.pool.name(symbol)),
            None => format!("pre.{}", self.lowered.system.latches.len()),
        };
        let variable =
            self.variable(&name, ty, Meaning::Previous { of: term, clock: clock.active });
        let next = self.pool.ite(clock.active, term, variable);
        self.lowered.system.latches.push(Latch { variable, next });
        self.limit(variable, ty);
        self.delayed.insert(key, (variable, claim));
        (variable, true)
    }

    fn pre(&mut self, instance: usize, delay: usize, operand: &[Term], ty: &Type) -> Vec<Term> {
        let clock = self.frames[instance].clock;
        let unguarded = self.main.node(instance).delays[delay].unguarded.as_deref();
        let known = self.lowered.first_values.get(&(instance, delay)).cloned();
        let (mut values, mut first_values) = (Vec::new(), Vec::new());
        for (&term, (name, ty)) in operand.iter().zip(ty.scalars(unguarded.unwrap_or_default())) {
            let (latch, free) = self.latch(clock, term, &ty, unguarded.is_some());
            let first_value = match &known {
                Some(known) => known[values.len()],
                None if free || unguarded.is_none() => latch,
                // Each occurrence has a first value of its own, but needs no latch for that.
                None => {
                    let symbol = format!("first.value.{}", self.lowered.system.inputs.len());
                    let name = self.main.instances[instance].qualify(&name);
                    let input = self.variable(&symbol, &ty, Meaning::Named(format!("({name})")));
                    self.lowered.system.inputs.push(input);
                    self.limit(input, &ty);
                    input
                }
            };
            first_values.push(first_value);
            values.push(self.pool.ite(clock.first, first_value, latch));
        }
        if unguarded.is_some() {
            self.lowered.first_values.insert((instance, delay), first_values);
        }
        values
    }

    /// The outputs. A `condact` that is not active holds its last value, or the defaults' first.
    fn call(&mut self, caller: usize, call: usize, defaults: Option<&Vec<Term>>) -> Vec<Term> {
        let child = self.main.instances[caller].first_child + call;
        let node = self.main.node(child);
        let outputs = self.lowered.streams[child][node.outputs.clone()].to_vec();
        let (clock, condition) = (self.frames[child].clock, self.frames[child].condition);
        let Some(defaults) = defaults.filter(|_| condition != Term::TRUE) else { return outputs };
        let streams = outputs.iter().zip(&node.streams[node.outputs.clone()]);
        let held: Vec<Term> = streams
            .map(|(&output, stream)| self.latch(clock, output, &stream.ty, false).0)
            .collect();
        let defaults: Vec<Term> = (defaults.iter().zip(&node.streams[node.outputs.clone()]))
            .map(|(&default, stream)| self.frozen(caller, default, &stream.ty))
            .collect();
        let idle = self.choose(clock.first, &defaults, &held);
        self.choose(condition, &outputs, &idle)
    }

    /// The value that a term had at the instance's first step.
    fn frozen(&mut self, instance: usize, term: Term, ty: &Scalar) -> Term {
        if self.pool.value(term).is_some() {
            return term;
        }
        let first = self.frames[instance].clock.first;
        let (kept, _) = self.latch(Clock { active: first, first }, term, ty, false);
        self.pool.ite(first, term, kept)
    }
}
