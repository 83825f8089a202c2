//! The value of an expression, one scalar at a time.
//!
//! Under a quantifier, a variable may stand for a whole range, so a value may be known only in part.

use entail_logic::{Estimate, Interval, Op, Value};
use num_bigint::BigInt;

use super::machine::{At, Computed, Machine};
use super::tables::element;
use super::{Choice, Site};
use crate::arithmetic::{self, NoValue};
use crate::limits;
use crate::syntax::{Binary, Unary};
use crate::tree::{Binder, ChoiceKind, Id, Kind};
use crate::types::Scalar;

/// The most values that are remembered as likely keys.
const SEEN: usize = 4_096;

/// One scalar of an expression.
type Part = (At, Id, usize);

enum Next {
    Found(Estimate),
    Ask(Part),
}

impl Machine<'_> {
    pub fn truth(&mut self, at: At, id: Id) -> Computed<Option<bool>> {
        self.value(at, id, 0, &[]).map(|value| value.truth())
    }

    fn values(&mut self, at: At, id: Id) -> Computed<Vec<Estimate>> {
        let mut values = Vec::new();
        for position in 0..self.main.tree[id].ty.width {
            values.push(self.value(at, id, position, &[])?);
        }
        Ok(values)
    }

    /// Of a table, the element at these keys. Most forms only pass the question on to an operand.
    pub fn value(
        &mut self,
        mut at: At,
        mut id: Id,
        mut position: usize,
        keys: &[Estimate],
    ) -> Computed {
        let (main, tree) = (self.main, &*self.main.tree);
        let width = |id: Id| tree[id].ty.width;
        loop {
            let next = match tree[id].kind {
                Kind::Literal(ref value) => return Ok(Estimate::Exact(value.clone())),
                Kind::Stream(offset) => return self.read(at, offset + position, keys),
                Kind::FreeConstant(offset) => {
                    return self.read(
                        At { instance: 0, ..at },
                        main.node(0).streams.len() + offset + position,
                        keys,
                    );
                }
                Kind::Choice(number) => return self.open(at, number, position, keys),
                Kind::Bound(level) => return Ok(element(&self.bound[level][position], keys)),
                Kind::Unary(op, a) => return self.unary(at, op, a),
                Kind::Binary(op, a, b) => return self.binary(at, id, op, a, b),
                Kind::Lookup(table, key) | Kind::Entry(table, key) => {
                    return self.lookup((at, id, position), table, key, keys);
                }
                Kind::Tabulate(ref binder, body) => {
                    return self.tabulated((at, body, position), binder, keys);
                }
                Kind::ForAll(ref binder, body) => return self.for_all(at, binder, body),
                Kind::If(condition, a, b) => self
                    .truth(at, condition)
                    .and_then(|it| self.either(it, (at, a, position), (at, b, position), keys)),
                Kind::Arrow(clock, a, b) => self
                    .past(at, clock)
                    .map(|past| Next::Ask((at, if past.is_none() { a } else { b }, position))),
                Kind::Pre(delay) => self.previous(at, delay, position, keys),
                Kind::Group(ref parts) => {
                    let (start, part) = parts[parts.partition_point(|part| part.0 <= position) - 1];
                    Ok(Next::Ask((at, part, position - start)))
                }
                Kind::Repeat(element) => Ok(Next::Ask((at, element, position % width(element)))),
                Kind::Part(whole, offset) => Ok(Next::Ask((at, whole, offset + position))),
                Kind::Replace(_, offset, part)
                    if (offset..offset + width(part)).contains(&position) =>
                {
                    Ok(Next::Ask((at, part, position - offset)))
                }
                Kind::Replace(whole, ..) => Ok(Next::Ask((at, whole, position))),
                Kind::Select(array, index, number) => self
                    .value(at, index, 0, &[])
                    .and_then(|it| self.select((at, id, position), array, it, number)),
                Kind::Store(array, index, element) => {
                    self.stored((at, array, position), index, element, keys)
                }
                Kind::Call(call) => self.output(at, call, position, keys),
            };
            (at, id, position) = match next? {
                Next::Found(value) => return Ok(value),
                Next::Ask(part) => part,
            };
        }
    }

    fn either(
        &mut self,
        is_first: Option<bool>,
        a: Part,
        b: Part,
        keys: &[Estimate],
    ) -> Computed<Next> {
        match is_first {
            Some(is_first) => Ok(Next::Ask(if is_first { a } else { b })),
            None => Ok(Next::Found(
                self.value(a.0, a.1, a.2, keys)?.or(self.value(b.0, b.1, b.2, keys)?),
            )),
        }
    }

    fn stored(
        &mut self,
        old @ (at, _, position): Part,
        index: Id,
        element: Id,
        keys: &[Estimate],
    ) -> Computed<Next> {
        let width = self.main.tree[element].ty.width;
        let is_here = self
            .value(at, index, 0, &[])?
            .equals(&Estimate::Exact(Value::Int((position / width).into())));
        self.either(is_here, (at, element, position % width), old, keys)
    }

    fn select(
        &mut self,
        (at, id, position): Part,
        array: Id,
        index: Estimate,
        number: Option<usize>,
    ) -> Computed<Next> {
        let tree = &*self.main.tree;
        let (Some(index), width) = (index.exact(), tree[id].ty.width) else {
            return Ok(Next::Found(Estimate::Unknown));
        };
        let inside = index
            .as_int()
            .and_then(|it| usize::try_from(it).ok())
            .filter(|&it| it < tree[array].ty.width / width);
        let (None, Some(number)) = (inside, number) else {
            return Ok(Next::Ask((at, array, inside.unwrap_or(0) * width + position)));
        };
        let site = Site { instance: at.instance, id, position };
        let (name, ty) = tree[id].ty.scalar_at(
            format!("{}[{}]", tree.indexed_arrays[number], Scalar::Int.text(index)),
            position,
        );
        let value = match tree.reads_zero_outside {
            true => self.ask(at, &Choice::ZeroOutsideArray(site), &name, &ty)?,
            false => {
                let name =
                    format!("{} #{}", self.main.instances[at.instance].qualify(&name), number + 1);
                self.choose(at, &Choice::OutsideArray(site), name, &ty)?
            }
        };
        self.valid(at, Estimate::Exact(value), &ty).map(Next::Found)
    }

    fn output(
        &mut self,
        at: At,
        number: usize,
        position: usize,
        keys: &[Estimate],
    ) -> Computed<Next> {
        let (node, callee) =
            (self.main.node(at.instance), self.main.instances[at.instance].first_child + number);
        let (call, mut step) = (&node.calls[number], at.step);
        if let Some(defaults) = call.defaults
            && !self.decided(at, node.clock(call.clock).condition)?
        {
            let Some(past) = self.past(at, call.clock)? else {
                let step =
                    self.past(at, node.clock(call.clock).parent)?.map_or(step, |it| it.first);
                return Ok(Next::Ask((At { step, ..at }, defaults, position)));
            };
            step = past.last;
        }
        self.read(
            At { step, instance: callee },
            self.main.node(callee).outputs.start + position,
            keys,
        )
        .map(Next::Found)
    }

    fn previous(
        &mut self,
        at: At,
        delay: usize,
        position: usize,
        keys: &[Estimate],
    ) -> Computed<Next> {
        let written = &self.main.node(at.instance).delays[delay];
        if let Some(past) = self.past(at, written.clock)? {
            return Ok(Next::Ask((At { step: past.last, ..at }, written.operand, position)));
        }
        let name = self.main.instances[at.instance].qualify(&written.name);
        let (name, ty) = self.main.tree[written.operand].ty.scalar_at(name, position);
        let value = self.choose(
            at,
            &Choice::FirstValue { instance: at.instance, delay, position },
            name,
            &ty,
        )?;
        self.valid(at, element(&Estimate::Exact(value), keys), &ty).map(Next::Found)
    }

    pub fn open(&mut self, at: At, number: usize, position: usize, keys: &[Estimate]) -> Computed {
        let choice = &self.main.tree.choices[number];
        let at = if choice.kind == ChoiceKind::Lasting { At { step: 0, instance: 0 } } else { at };
        let (name, ty) =
            choice.ty.scalar_at(self.main.instances[at.instance].qualify(&choice.name), position);
        let value =
            self.choose(at, &Choice::Open { instance: at.instance, number, position }, name, &ty)?;
        self.valid(at, element(&Estimate::Exact(value), keys), &ty)
    }

    /// The values of an enum or an abstract type.
    pub fn domain(&mut self, at: At, ty: &Scalar) -> Computed<Option<Interval>> {
        let count = match ty {
            Scalar::Enum(names) => Some(BigInt::from(names.values.len())),
            Scalar::Abstract(ty) => {
                self.open(at, ty.size, 0, &[])?.exact().and_then(Value::as_int).cloned()
            }
            _ => return Ok(None),
        };
        Ok(Some(Interval {
            low: Some(BigInt::ZERO),
            high: count.filter(|it| *it > BigInt::ZERO).map(|it| it - 1),
        }))
    }

    /// An integer that is none of those stands for the first.
    pub fn valid(&mut self, at: At, value: Estimate, ty: &Scalar) -> Computed {
        let Some(domain) = self.domain(at, ty)? else { return Ok(value) };
        Ok(match value.interval() {
            Some(own) if own.clone().hull(domain.clone()) == domain => value,
            _ if value.exact().is_some() => Estimate::Exact(Value::Int(BigInt::ZERO)),
            _ => domain.into(),
        })
    }

    fn lookup(
        &mut self,
        (at, id, position): Part,
        table: Id,
        key: Id,
        keys: &[Estimate],
    ) -> Computed {
        let mut all = self.values(at, key)?;
        all.extend_from_slice(keys);
        let (value, expression) = (self.value(at, table, position, &all)?, &self.main.tree[id]);
        if matches!(expression.kind, Kind::Lookup(..)) {
            self.valid(at, value, &expression.ty.leaf(position))
        } else {
            Ok(value)
        }
    }

    fn tabulated(
        &mut self,
        (at, body, position): Part,
        binder: &Binder,
        keys: &[Estimate],
    ) -> Computed {
        let (own, rest) = keys.split_at(binder.ty.width);
        self.with_bound(binder, own.to_vec(), |this| this.value(at, body, position, rest))
    }

    pub fn with_bound<T>(
        &mut self,
        binder: &Binder,
        value: Vec<Estimate>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.bound[binder.level], value);
        let result = work(self);
        self.bound[binder.level] = outer;
        result
    }

    fn is_signed(&self, id: Id) -> bool {
        self.main.tree[id].ty.scalar().is_some_and(Scalar::is_signed)
    }

    fn unary(&mut self, at: At, op: Unary, operand: Id) -> Computed {
        Ok(match self.value(at, operand, 0, &[])? {
            Estimate::Exact(value) => {
                Estimate::Exact(arithmetic::unary(op, value, self.is_signed(operand)))
            }
            vague if op == Unary::Minus => Estimate::of_operation(Op::Neg, &[vague]),
            _ => Estimate::Unknown,
        })
    }

    fn binary(&mut self, at: At, id: Id, op: Binary, left: Id, right: Id) -> Computed {
        if matches!(op, Binary::And | Binary::Or | Binary::Implies) {
            return self.connective(at, op, left, right);
        }
        let (lefts, rights) = (self.values(at, left)?, self.values(at, right)?);
        self.operate(
            Site { instance: at.instance, id, position: 0 },
            at,
            op,
            (lefts, rights),
            self.is_signed(left),
        )
    }

    /// The right operand is computed only if it is needed, so that a cycle through it may be none.
    fn connective(&mut self, at: At, op: Binary, left: Id, right: Id) -> Computed {
        let decisive = op != Binary::And;
        let first = self.truth(at, left)?.map(|truth| truth != (op == Binary::Implies));
        if first == Some(decisive) {
            return Ok(first.into());
        }
        Ok(self.truth(at, right)?.filter(|&second| second == decisive || first.is_some()).into())
    }

    fn operate(
        &mut self,
        site: Site,
        at: At,
        op: Binary,
        (lefts, rights): (Vec<Estimate>, Vec<Estimate>),
        signed: bool,
    ) -> Computed {
        for (a, b) in
            lefts.iter().zip(&rights).filter(|(a, b)| a.exact().is_some() != b.exact().is_some())
        {
            self.seen.extend(a.exact().or(b.exact()).cloned().filter(|_| self.seen.len() < SEEN));
        }
        let (left, right) = match (&lefts[..], &rights[..]) {
            ([Estimate::Exact(left)], [Estimate::Exact(right)]) => (left, right),
            _ => return Ok(vaguely(op, lefts, rights)),
        };
        match arithmetic::binary(op, left, right, signed) {
            Ok(value) => Ok(Estimate::Exact(value)),
            Err(NoValue::TooLarge) => {
                Err(self.fail(at, format!("a number has more than {} bits", limits::NUMBER_BITS)))
            }
            Err(NoValue::DivisionByZero) => {
                let ty = if op == Binary::Divide { Scalar::Real } else { Scalar::Int };
                let name = format!("{} {} {}", ty.text(left), op.text(), ty.text(right));
                self.choose(at, &Choice::DivisionByZero(site, op, [left, right]), name, &ty)
                    .map(Estimate::Exact)
            }
        }
    }

    pub fn see_keys(&mut self, table: &Value) {
        let Value::Array(table) = table else { return };
        for (key, element) in table.entries() {
            self.seen.extend((self.seen.len() < SEEN).then(|| key.clone()));
            self.see_keys(element);
        }
        self.see_keys(table.default());
    }
}

/// On rows of scalars, or on what is known only in part.
fn vaguely(op: Binary, lefts: Vec<Estimate>, rights: Vec<Estimate>) -> Estimate {
    let op = match op {
        Binary::Equal | Binary::Unequal => {
            let each: Vec<Option<bool>> =
                lefts.iter().zip(&rights).map(|(a, b)| a.equals(b)).collect();
            let same = if each.contains(&Some(false)) {
                Some(false)
            } else {
                (!each.contains(&None)).then_some(true)
            };
            return same.map(|same| same == (op == Binary::Equal)).into();
        }
        Binary::Less => Op::Lt,
        Binary::AtMost => Op::Le,
        Binary::Greater => Op::Gt,
        Binary::AtLeast => Op::Ge,
        Binary::Plus => Op::Add,
        Binary::Minus => Op::Sub,
        Binary::Times => Op::Mul,
        _ => return Estimate::Unknown,
    };
    Estimate::of_operation(op, &[lefts, rights].concat())
}
