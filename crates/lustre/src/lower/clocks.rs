//! Clocks, and what is remembered between their steps.

use entail_logic::Term;
use entail_systems::Latch;

use super::{Lowering, Meaning};
use crate::tree;
use crate::types::{Scalar, Type};

#[derive(Clone, Copy)]
pub(super) struct Clock {
    pub active: Term,
    /// It has taken no step since the start, or since it last started again.
    pub first: Term,
    restarts: Term,
    /// What it adds to its parent.
    condition: Term,
}

impl Lowering<'_> {
    pub fn base_clock(&mut self) -> Clock {
        let first = self.first_step(Term::TRUE, Term::FALSE);
        Clock { active: Term::TRUE, first, restarts: Term::FALSE, condition: Term::TRUE }
    }

    pub fn add_clock(&mut self, instance: usize, clock: &tree::Clock) {
        let (parent, condition) = (
            self.frames[instance].clocks[clock.parent],
            self.scalars(instance, clock.condition)[0],
        );
        let active = self.pool.and([parent.active, condition]);
        let own = clock.restart.map_or(Term::FALSE, |restart| self.scalars(instance, restart)[0]);
        let own = self.pool.and([active, own]);
        let restarts = self.pool.or([parent.restarts, own]);
        let first = if clock.has_memory { self.first_step(active, restarts) } else { Term::FALSE };
        self.frames[instance].clocks.push(Clock { active, first, restarts, condition });
    }

    fn first_step(&mut self, active: Term, restarts: Term) -> Term {
        if let Some(&latch) = self.firsts.get(&(active, restarts)) {
            return self.pool.or([latch, restarts]);
        }
        let variable = self.variable("first.step", &Scalar::Bool, Meaning::First { clock: active });
        let (first, idle) = (self.pool.or([variable, restarts]), self.pool.not(active));
        let next = self.pool.and([first, idle]);
        self.lowered.system.latches.push(Latch { variable, next });
        self.firsts.insert((active, restarts), variable);
        first
    }

    /// The latch for a term's value at the last active step. With `claim`, also whether its initial
    /// value was still free to stand for the first value of an unguarded `pre`; it no longer is.
    fn latch(&mut self, active: Term, term: Term, ty: &Scalar, claim: bool) -> (Term, bool) {
        // An enum's latch is limited, so it cannot stand for an integer's.
        let key = (
            active,
            term,
            if matches!(ty, Scalar::Subrange(..)) { Scalar::Int } else { ty.clone() },
        );
        if let Some((variable, claimed)) = self.delayed.get_mut(&key) {
            let free = !*claimed;
            *claimed |= claim;
            return (*variable, free);
        }
        let of = self.keys.table_read_by(self.pool, term, &ty.sort()).unwrap_or(term);
        let name = match self.pool.as_variable(of) {
            Some(symbol) => format!("pre.{}", self.pool.name(symbol)),
            None => format!("pre.{}", self.lowered.system.latches.len()),
        };
        let variable = self.variable(&name, ty, Meaning::Previous { of, clock: active });
        let held = self.keys.opened(self.pool, variable);
        let next = self.pool.ite(active, term, held);
        self.lowered.system.latches.push(Latch { variable, next });
        self.limit(variable, ty);
        self.delayed.insert(key, (variable, claim));
        (variable, true)
    }

    fn held(&mut self, active: Term, term: Term, ty: &Scalar) -> Term {
        let (latch, _) = self.latch(active, term, ty, false);
        self.keys.opened(self.pool, latch)
    }

    pub fn pre(
        &mut self,
        instance: usize,
        number: usize,
        operand: &[Term],
        ty: &Type,
    ) -> Vec<Term> {
        let delay = &self.main.node(instance).delays[number];
        let clock = self.frames[instance].clocks[delay.clock];
        let known = self.lowered.first_values.get(&(instance, number)).cloned();
        let (mut values, mut first_values) = (Vec::new(), Vec::new());
        // After a restart, a latch is no longer arbitrary.
        let may_claim = !delay.is_guarded && clock.restarts == Term::FALSE;
        for (&term, (name, ty)) in operand.iter().zip(ty.scalars(&delay.name)) {
            let (latch, free) = self.latch(clock.active, term, &ty, may_claim);
            let first_value = match &known {
                Some(known) => known[values.len()],
                None if free && may_claim || delay.is_guarded => latch,
                // Each occurrence has a first value of its own, but needs no latch for that.
                None => {
                    let symbol = format!("first.value.{}", self.lowered.system.inputs.len());
                    let name = self.main.instances[instance].qualify(&name);
                    let input = self.variable(&symbol, &ty, Meaning::Named(format!("({name})")));
                    self.leave_open(input, &ty, false);
                    input
                }
            };
            first_values.push(first_value);
            let [first_value, latch] =
                [first_value, latch].map(|it| self.keys.opened(self.pool, it));
            values.push(self.pool.ite(clock.first, first_value, latch));
        }
        self.lowered.first_values.insert((instance, number), first_values);
        values
    }

    /// The outputs. A `condact` that is not active holds its last value, or the defaults' first.
    pub fn call(&mut self, caller: usize, call: usize, defaults: Option<&Vec<Term>>) -> Vec<Term> {
        let child = self.main.instances[caller].first_child + call;
        let (node, own) = (self.main.node(child), self.main.node(caller).calls[call].clock);
        let outputs = self.frames[child].reads[node.outputs.clone()].to_vec();
        let Some(defaults) = defaults else { return outputs };
        let clock = self.frames[caller].clocks[own];
        if clock.condition == Term::TRUE {
            return outputs;
        }
        let types = || node.streams[node.outputs.clone()].iter().map(|stream| &stream.ty);
        let held: Vec<Term> =
            outputs.iter().zip(types()).map(|(&it, ty)| self.held(clock.active, it, ty)).collect();
        let first = self.frames[caller].clocks[self.main.node(caller).clock(own).parent].first;
        let defaults: Vec<Term> =
            defaults.iter().zip(types()).map(|(&it, ty)| self.frozen(first, it, ty)).collect();
        let idle = self.choose(clock.first, &defaults, &held);
        self.choose(clock.condition, &outputs, &idle)
    }

    /// The value that a term had at a clock's first step.
    fn frozen(&mut self, first: Term, term: Term, ty: &Scalar) -> Term {
        if self.pool.value(term).is_some() {
            return term;
        }
        let kept = self.held(first, term, ty);
        self.pool.ite(first, term, kept)
    }
}
