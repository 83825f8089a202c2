//! Checks clocks. `when` puts a value on a slower clock, and all that is computed from it takes only
//! that clock's steps, until `merge` or `current` brings it back.

use entail_logic::{Fault, Span};

use super::{Checked, Checker};
use crate::syntax::{Binary, Expr, Form, Name};
use crate::tree::{Clock, ClockId, Id, Kind, Role};
use crate::types::Scalar;

impl<'a> Checker<'a> {
    /// The clock and those above it, but for the node's own.
    pub fn ancestors(&self, clock: ClockId) -> impl Iterator<Item = ClockId> {
        std::iter::successors(Some(clock), |&it| (it > 0).then(|| self.node.clock(it).parent))
            .take_while(|&it| it > 0)
    }

    /// The steps at which an expression here is computed.
    pub fn clock_of(&self, value: Id) -> ClockId {
        let (sampled, around) = (self.tree[value].clock, self.local.clock);
        if sampled == 0 || self.ancestors(around).any(|it| it == sampled) {
            around
        } else {
            sampled
        }
    }

    /// A constant is on any clock.
    pub fn common_clock(&self, operands: &[Id], span: Span) -> Result<ClockId, Fault> {
        let mut clocks =
            operands.iter().map(|&it| &self.tree[it]).filter(|it| !it.constant).map(|it| it.clock);
        let first = clocks.next().unwrap_or(0);
        if clocks.all(|clock| clock == first) {
            return Ok(first);
        }
        Err(Fault::new(span, "the operands of this are on different clocks")
            .with_hint("sample each in brackets, as in (x when c), or bring one back with `current` or `merge`"))
    }

    fn clock(&mut self, parent: ClockId, condition: Id, restart: Option<Id>) -> ClockId {
        let key = format!("{} {:?}", self.spelling(condition), restart.map(|it| self.spelling(it)));
        *self.local.clocks.entry((parent, key)).or_insert_with(|| {
            self.node.clocks.push(Clock { parent, condition, restart, has_memory: false });
            self.node.clocks.len()
        })
    }

    pub fn clock_when(&mut self, condition: Id) -> ClockId {
        self.clock(self.clock_of(condition), condition, None)
    }

    pub fn on_clock<T>(&mut self, clock: ClockId, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer =
            (std::mem::replace(&mut self.local.clock, clock), std::mem::take(&mut self.guarded));
        let result = work(self);
        (self.local.clock, self.guarded) = outer;
        result
    }

    /// The same value, but on this clock.
    pub fn moved_to(&mut self, clock: ClockId, value: Id, span: Span) -> Checked {
        if self.tree[value].clock == clock {
            return Ok(value);
        }
        let moved = self.make(Kind::Part(value, 0), self.type_of(value), span)?;
        let expression = &mut self.tree.expressions[moved.0];
        (expression.clock, expression.constant, expression.is_local) = (clock, false, true);
        Ok(moved)
    }

    /// The clock that a condition makes.
    pub fn sampling(&mut self, condition: Id, span: Span) -> Result<ClockId, Fault> {
        self.needs_memory("clocks", span)?;
        self.require(condition, &Scalar::Bool.into(), span)?;
        if self.is_open(condition) {
            return Err(Fault::unsupported(
                span,
                "a clock that depends on a quantified variable or an index",
            ));
        }
        Ok(self.clock_when(condition))
    }

    pub fn when(&mut self, written: &Expr, operands: &[Id]) -> Checked {
        self.common_clock(operands, written.span)?;
        let clock = self.sampling(operands[1], written.operands[1].span)?;
        if self.known_truth(operands[1]) == Some(true) {
            Ok(operands[0])
        } else {
            self.moved_to(clock, operands[0], written.span)
        }
    }

    /// `Red(color)` as a clock.
    pub fn has_value(&mut self, name: Name<'a>, stream: Id, span: Span) -> Checked {
        let value = self.global_value(name)?;
        self.require(value, &self.type_of(stream), name.span)?;
        self.operation(Binary::Equal, stream, value, span)
    }

    pub fn current(&mut self, value: Id, span: Span) -> Checked {
        let Clock { parent, condition, .. } = match self.tree[value].clock {
            0 => return Err(Fault::new(span, "`current` needs a value that `when` has sampled")),
            _ if self.is_open(value) => {
                return Err(Fault::unsupported(
                    span,
                    "`current` of what depends on a quantified variable or an index",
                ));
            }
            clock => *self.node.clock(clock),
        };
        let (outer, offset) = (self.tree[condition].clock, self.node.streams.len());
        let text = &format!("current #{}", self.node.delays.len() + 1);
        let held =
            self.add_stream(Name { text, span }, &self.tree[value].ty.base(), Role::Ghost)?;
        let held = self.moved_to(outer, held, span)?;
        let (now, before) =
            (self.moved_to(outer, value, span)?, self.delay(parent, held, false, span)?);
        let value = self.choice_of(condition, now, before, span)?;
        self.define(offset, value, Some(span));
        if !self.holds_at_first(condition) {
            self.warn(
                Fault::new(span, "this `current` is arbitrary until its clock is first true")
                    .with_hint("use `merge` to give it a value, or a clock such as true -> c"),
            );
        }
        Ok(held)
    }

    /// As far as it is plain to see.
    fn holds_at_first(&self, condition: Id) -> bool {
        let is_arrow = |id: Id| matches!(self.tree[id].kind, Kind::Arrow(_, first, _) if self.known_truth(first) == Some(true));
        let Kind::Stream(stream) = self.tree[condition].kind else { return is_arrow(condition) };
        self.node.defined_by[stream]
            .is_some_and(|(equation, _)| is_arrow(self.node.equations[equation].value))
    }

    pub fn merge(&mut self, names: &[Name<'a>], written: &Expr, operands: &[Id]) -> Checked {
        let (selector, span) = (operands[0], written.span);
        let mut missing = match self.tree[selector].ty.scalar() {
            Some(Scalar::Bool) => vec!["true".to_string(), "false".to_string()],
            Some(Scalar::Enum(names)) => names.values.clone(),
            _ => {
                return Err(Fault::new(
                    written.operands[0].span,
                    "the clock of a `merge` is a bool or an enum",
                ));
            }
        };
        let (outer, mut cases) = (self.tree[selector].clock, Vec::new());
        for ((&name, &value), branch) in
            names.iter().zip(&operands[1..]).zip(&written.operands[1..])
        {
            let position = missing.iter().position(|it| it == name.text);
            missing.remove(position.ok_or_else(|| {
                Fault::new(name.span, format!("`{}` is no other value of the clock", name.text))
            })?);
            let condition = match name.text {
                "true" => selector,
                "false" => self.not(selector, span)?,
                _ => self.has_value(name, selector, span)?,
            };
            let clock = self.sampling(condition, span)?;
            self.require(value, &self.type_of(operands[1]), branch.span)?;
            match &self.tree[value] {
                it if it.clock == clock => {}
                it if it.clock != outer && !it.constant => {
                    return Err(Fault::new(
                        branch.span,
                        format!("this is not on the clock of the case `{}`", name.text),
                    ));
                }
                // To Kind 2, a call that is a whole branch takes only that branch's steps.
                _ => self
                    .call_of(branch, value)
                    .into_iter()
                    .for_each(|call| self.control(call, condition, None)),
            }
            cases.push((condition, self.moved_to(outer, value, span)?));
        }
        match missing.first() {
            Some(name) => Err(Fault::new(span, format!("this `merge` has no case `{name}`"))),
            None => self.cases(&cases, span),
        }
    }

    /// Which of the node's calls this is, if it is written as one.
    fn call_of(&self, written: &Expr, value: Id) -> Option<usize> {
        let is_call = match &written.form {
            Form::Call(callee) => {
                self.globals.declarations.contains_key(&(false, callee.name.text))
            }
            form => matches!(form, Form::Restart),
        };
        if let (Kind::Call(call), true) = (&self.tree[value].kind, is_call) {
            Some(*call)
        } else {
            None
        }
    }

    /// A restart counts only at the steps that the call takes.
    fn control(&mut self, call: usize, condition: Id, restart: Option<Id>) {
        let clock = self.node.calls[call].clock;
        let (parent, earlier) = match (clock > 0).then(|| self.node.clock(clock)) {
            Some(&Clock { parent, restart: Some(restart), .. }) => (parent, Some(restart)),
            _ => (clock, None),
        };
        self.node.calls[call].clock = self.clock(parent, condition, restart.or(earlier));
    }

    /// `condact`, `activate` or `restart`.
    pub fn controlled(&mut self, written: &Expr, operands: &[Id]) -> Checked {
        let span = written.span;
        let call = written.operands.get(1).and_then(|callee| self.call_of(callee, operands[1]));
        let call = call
            .ok_or_else(|| Fault::new(span, "expected condact(clock, Node(inputs), defaults)"))?;
        self.needs_memory("`condact`, `activate` or `restart`", span)?;
        let condition =
            self.require(operands[0], &Scalar::Bool.into(), written.operands[0].span)?;
        self.common_clock(&[condition, self.node.calls[call].arguments], span)?;
        if operands.iter().any(|&it| self.is_open(it)) {
            return Err(Fault::unsupported(
                span,
                "a clock that depends on a quantified variable or an index",
            ));
        } else if matches!(written.form, Form::Restart) {
            let always = self.truth(true, span)?;
            self.control(call, always, Some(condition));
            return Ok(operands[1]);
        }
        self.control(call, condition, None);
        if matches!(written.form, Form::Activate) {
            return self
                .sampling(condition, span)
                .and_then(|clock| self.moved_to(clock, operands[1], span));
        }
        let (ty, defaults) = (self.type_of(operands[1]), self.list(&operands[2..], span)?);
        if !self.tree[defaults].ty.fits(&ty) {
            let found = &self.tree[defaults].ty;
            return Err(Fault::new(span, format!("the defaults must be {ty}, but are {found}")));
        }
        self.node.calls[call].defaults = Some(defaults);
        let held = self.make(Kind::Call(call), ty, span)?;
        self.tree.expressions[held.0].clock = self.common_clock(operands, span)?;
        Ok(held)
    }
}
