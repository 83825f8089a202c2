//! Translates pointers: an object's number, an offset, and the bounds of a member or row.

use entail_logic::Span;

use super::Translator;
use super::cells::OBJECT;
use super::linear::Linear;
use crate::DataModel;
use crate::automaton::{BinaryOp, Expr, Scalar, SiteKind};
use crate::code::{Form, ObjectId, Sort, Value};

#[derive(Clone)]
pub(super) struct Pointer {
    pub object: Expr,
    pub offset: Linear,
    /// Those that it had in a cell. They are none if the second is 0.
    stored_bounds: Option<[Expr; 2]>,
    /// Those that it has got since.
    bounds: Vec<[Linear; 2]>,
}

impl Pointer {
    fn new(object: Expr, offset: Linear) -> Pointer {
        Pointer { object, offset, stored_bounds: None, bounds: Vec::new() }
    }

    pub fn of_parts(parts: Vec<Expr>) -> Pointer {
        let stored_bounds = parts.get(2).cloned().zip(parts.get(3).cloned()).map(<[Expr; 2]>::from);
        Pointer { stored_bounds, ..Pointer::new(parts[0].clone(), parts[1].clone().into()) }
    }

    pub fn is_in(&self, number: u32) -> Expr {
        self.object.equals(&self.object.like(number.into()))
    }

    /// Whether the bytes from here to before an offset are within its members and rows.
    pub fn is_within_bounds(&self, end: &Linear) -> Expr {
        let within = |[low, high]: &[Linear; 2]| low.at_most(&self.offset).and(end.at_most(high));
        let stored = self
            .stored_bounds
            .iter()
            .map(|it| it[1].equals(&it[1].like(0)).or(within(&it.clone().map(Linear::from))));
        stored.chain(self.bounds.iter().map(within)).fold(Expr::truth(true), Expr::and)
    }
}

impl Translator<'_> {
    /// What a cell holds of a value.
    pub fn parts(&mut self, value: &Value) -> Vec<Expr> {
        if value.sort != Sort::Pointer {
            return vec![self.number(value)];
        }
        let pointer = self.pointer(value);
        self.parts_of(pointer)
    }

    pub fn parts_of(&mut self, pointer: Pointer) -> Vec<Expr> {
        // An offset that wraps must not come out as a valid one.
        let (offset, is_checked) = (pointer.offset.expr(), self.code.checks.bounds);
        let is_exact = if is_checked {
            pointer.offset.scaled_terms().is_moderate()
        } else {
            Expr::truth(true)
        };
        let mut parts = vec![pointer.object, is_exact.select(offset.clone(), offset.like(1 << 61))];
        if self.variables.has_bounds {
            let zero = Expr::constant(Scalar::WIDE, 0);
            let [mut low, mut high] = pointer.stored_bounds.unwrap_or([zero.clone(), zero.clone()]);
            for [from, to] in pointer.bounds.iter().map(|ends| ends.each_ref().map(Linear::expr)) {
                let is_first = high.equals(&zero);
                low = self.small(is_first.clone().or(low.below(&from)).select(from, low));
                high = self.small(is_first.or(to.below(&high)).select(to, high));
            }
            parts.extend([low, high]);
        }
        parts
    }

    /// The number of what an object's handle points to.
    pub fn number_of(&mut self, object: ObjectId) -> Expr {
        match self.regions.placements[object].number {
            Some(number) => Expr::constant(OBJECT, number.into()),
            None => {
                Expr::variable(self.variables.register(self.code.objects[object].handle)[0], OBJECT)
            }
        }
    }

    pub fn pointer(&mut self, value: &Value) -> Pointer {
        match &value.form {
            Form::Constant(_) => Pointer::new(Expr::constant(OBJECT, 0), Linear::default()),
            Form::Object(object) => Pointer::new(self.number_of(*object), Linear::default()),
            Form::Register(register) => {
                let cell = self.variables.register(*register);
                Pointer::of_parts(
                    cell.into_iter().map(|it| self.variables.read(it, None)).collect(),
                )
            }
            Form::Load(pointer) => Pointer::of_parts(self.load(pointer, value)),
            Form::Convert(address) => {
                let address = self.number(address);
                self.at_address(address)
            }
            Form::Select(parts) => {
                let condition = self.number(&parts[0]);
                let yes = self.guarded(condition.clone(), |this| this.parts(&parts[1]));
                let no = self.guarded(condition.clone().negated(), |this| this.parts(&parts[2]));
                Pointer::of_parts(self.select_all(&condition, yes, no))
            }
            Form::Moved(both, bytes) => {
                let pointer = self.pointer(&both[0]);
                Pointer { offset: pointer.offset.plus(self.number(&both[1]), *bytes), ..pointer }
            }
            Form::Narrowed(both, bytes) => {
                let mut pointer = self.pointer(&both[0]);
                let end = pointer.offset.clone().plus(self.number(&both[1]), *bytes);
                pointer.bounds.push([pointer.offset.clone(), end]);
                pointer
            }
            Form::Widened(pointer, bytes) => {
                let pointer = self.pointer(pointer);
                let fits = pointer.is_within_bounds(&pointer.offset.clone().offset(*bytes));
                let parts = self.parts_of(pointer.clone());
                let kept = |part: &Expr| fits.clone().select(part.clone(), part.like(0));
                let stored_bounds = parts
                    .get(2)
                    .zip(parts.get(3))
                    .map(|(low, high)| [low, high].map(|it| self.small(kept(it))));
                Pointer { stored_bounds, ..Pointer::new(pointer.object, pointer.offset) }
            }
            Form::Unary(..)
            | Form::Binary(..)
            | Form::Size(_)
            | Form::ToZero(_)
            | Form::SameObject(_) => {
                unreachable!("these are numbers")
            }
        }
    }

    pub fn select_all(&mut self, condition: &Expr, yes: Vec<Expr>, no: Vec<Expr>) -> Vec<Expr> {
        yes.into_iter()
            .zip(no)
            .map(|(yes, no)| self.small(condition.clone().select(yes, no)))
            .collect()
    }

    /// A comparison, or the difference in bytes.
    pub fn relate(&mut self, op: BinaryOp, both: &[Value; 2], span: Option<Span>) -> Expr {
        let (a, b) = (self.pointer(&both[0]), self.pointer(&both[1]));
        let (is_same, is_checked) =
            (a.object.equals(&b.object), self.code.checks.memory && op != BinaryOp::Equal);
        let span = span.filter(|_| is_checked && self.defined.is_none());
        span.into_iter().for_each(|span| self.require(is_same.clone(), SiteKind::Memory, span));
        let within = match op {
            BinaryOp::Equal => return is_same.and(a.offset.equals(&b.offset)),
            BinaryOp::Subtract => return a.offset.minus(&b.offset).expr(),
            BinaryOp::Less => a.offset.offset(1).at_most(&b.offset),
            _ => a.offset.at_most(&b.offset),
        };
        if span.is_some() { within } else { a.object.below(&b.object).or(is_same.and(within)) }
    }

    /// Unsigned.
    pub fn address(&mut self, pointer: &Pointer) -> Expr {
        let model = self.code.layouts.model;
        let (scalar, shift) = (model.long(false), model.offset_bits());
        if model == DataModel::Ilp32 {
            let biased = pointer.offset.clone().offset(model.offsets_below());
            let is_near =
                Linear::default().at_most(&biased).and(biased.at_most(&((1 << shift) - 1).into()));
            let fits = pointer.object.below(&pointer.object.like(1 << (32 - shift))).and(is_near);
            self.require(pointer.is_in(0).or(fits), SiteKind::Limit, self.span);
        }
        let start = pointer
            .object
            .clone()
            .convert(scalar)
            .binary(BinaryOp::Multiply, Expr::constant(scalar, 1 << shift));
        start.binary(BinaryOp::Add, pointer.offset.expr().convert(scalar))
    }

    pub fn at_address(&mut self, address: Expr) -> Pointer {
        let model = self.code.layouts.model;
        let (address, shift) = (address.convert(model.long(false)), model.offset_bits());
        let address =
            address.clone().binary(BinaryOp::Add, address.like(model.offsets_below() as u64));
        let object = address.clone().binary(BinaryOp::ShiftRight, address.like(shift.into()));
        let offset = address.clone().binary(BinaryOp::BitAnd, address.like((1 << shift) - 1));
        Pointer::new(
            object.convert(OBJECT),
            Linear::from(offset.convert(Scalar::WIDE)).offset(-model.offsets_below()),
        )
    }
}
