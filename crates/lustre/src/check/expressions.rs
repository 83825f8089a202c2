//! Checks expressions. The operands of most forms are checked first, by one small recursive
//! function, to spare the stack.

use entail_logic::{Fault, Span};

use super::{Checked, Checker};
use crate::limits;
use crate::syntax::{Binary, Expr, Form, Name};
use crate::tree::Id;
use crate::types::{Scalar, Type};

impl<'a> Checker<'a> {
    pub fn typed(&mut self, written: &'a Expr<'a>, ty: &Type) -> Checked {
        let id = self.expression(written)?;
        self.require(id, ty, written.span)
    }

    pub fn boolean(&mut self, written: &'a Expr<'a>) -> Checked {
        self.typed(written, &Scalar::Bool.into())
    }

    pub fn require(&self, id: Id, wanted: &Type, span: Span) -> Checked {
        let found = &self.tree[id].ty;
        if found.fits(wanted) {
            return Ok(id);
        }
        let fault = Fault::new(span, format!("expected {wanted}, but this is {found}"));
        Err(match (wanted.scalar(), found.scalar()) {
            (Some(Scalar::Real), Some(Scalar::Int)) => {
                fault.with_hint("write a real with a point, as 1.0, or convert with real(...)")
            }
            (Some(Scalar::Int), Some(Scalar::Real)) => fault.with_hint("convert with floor(...)"),
            (Some(Scalar::Machine(_)), _) | (_, Some(Scalar::Machine(_))) => {
                fault.with_hint("convert each operand in brackets, as in (uint8 1) + (uint8 x)")
            }
            _ => fault,
        })
    }

    /// The type of what has to be one value.
    pub fn single(&self, id: Id, span: Span) -> Result<Type, Fault> {
        match self.type_of(id) {
            ty if ty.items().len() == 1 => Ok(ty),
            ty => Err(Fault::new(span, format!("expected one value, but this is {ty}"))),
        }
    }

    pub fn expression(&mut self, written: &'a Expr<'a>) -> Checked {
        if let Some(check) = Self::own_order(&written.form) {
            return self.deeper(written.span, |this| check(this, written));
        }
        self.nesting += 1;
        limits::depth(self.nesting, written.span)?;
        let (guarded, mut operands) = (self.guarded, Vec::new());
        for (position, operand) in written.operands.iter().enumerate() {
            self.guarded = match written.form {
                Form::Arrow => guarded || position == 1,
                // These can keep what they are given at the first step.
                Form::Pre | Form::Call(_) | Form::Condact | Form::Restart | Form::Activate => false,
                // These have operands whose first step may come later.
                Form::Current | Form::Merge(_) => false,
                _ => guarded,
            };
            operands.push(self.expression(operand)?);
        }
        self.guarded = guarded;
        self.apply(written, &operands).inspect(|_| self.nesting -= 1)
    }

    /// For the forms whose operands are checked under new names, under a guard, or not at all.
    fn own_order(form: &Form) -> Option<fn(&mut Self, &'a Expr<'a>) -> Checked> {
        Some(match form {
            Form::Lazy(_) => Self::lazy_operation,
            Form::LazyIf => Self::lazy_conditional,
            Form::ForAll(_) | Form::Exists(_) => Self::quantifier,
            Form::Match(_) => Self::matching,
            Form::WithIndex => Self::update,
            _ => return None,
        })
    }

    fn apply(&mut self, written: &'a Expr<'a>, operands: &[Id]) -> Checked {
        let span = written.span;
        match &written.form {
            Form::Literal(value) => self.literal((**value).clone(), span),
            Form::Name(text) => self.named(Name { text, span }),
            Form::Mode(path) => (self.local_value(&format!("::{path}")))
                .ok_or_else(|| Fault::new(span, format!("there is no mode `{path}` here"))),
            Form::Unary(op) => self.unary(*op, operands[0], span),
            Form::Binary(op) => self.binary(*op, written, operands[0], operands[1]),
            Form::If => self.conditional(written, operands),
            Form::AtMostOne => self.at_most_one(written, operands),
            Form::Pre | Form::Arrow => self.temporal(written, operands),
            Form::Last(name) => self.last(*name),
            Form::List => self.list(operands, span),
            Form::Tuple => self.tuple(written, operands),
            Form::Record(record) => self.record(&record.0, &record.1, written, operands),
            Form::Field(name) => self.field(written, operands[0], name),
            Form::WithField(name) => self.with_field(operands[0], name, operands[1], written),
            Form::Array => self.array(written, operands),
            Form::Repeat => self.repeat(written, operands),
            Form::Slice => self.slice(written, operands),
            Form::Concatenation => self.concatenation(written, operands),
            Form::Index => self.index(written, operands[0], operands[1]),
            Form::Braces(ty) => self.braces(ty.as_ref(), written, operands),
            Form::Map(ty) => self.map(ty.as_ref(), written, operands),
            Form::Member => self.member(written, operands[0], operands[1]),
            Form::Constructor(name) => self.construct(name.name, &name.types, &[], span),
            Form::Is(name) => self.tester(*name, operands, span),
            Form::Any(ty) => self.any(ty, span),
            Form::Choose(ty) => self.choose(ty, "choose", span),
            Form::Ascription(ty) => self.ascription(ty, written, operands[0]),
            Form::Call(name) => self.call(name, written, operands),
            Form::Condact | Form::Activate | Form::Restart => self.controlled(written, operands),
            Form::When => self.when(written, operands),
            Form::Current => self.current(operands[0], span),
            Form::Merge(cases) => self.merge(cases, written, operands),
            Form::Lazy(_)
            | Form::LazyIf
            | Form::ForAll(_)
            | Form::Exists(_)
            | Form::Match(_)
            | Form::WithIndex => {
                unreachable!("these have their own order")
            }
        }
    }

    fn conditional(&mut self, written: &Expr, operands: &[Id]) -> Checked {
        let condition =
            self.require(operands[0], &Scalar::Bool.into(), written.operands[0].span)?;
        let otherwise =
            self.require(operands[2], &self.type_of(operands[1]), written.operands[2].span)?;
        self.choice_of(condition, operands[1], otherwise, written.span)
    }

    fn lazy_conditional(&mut self, written: &'a Expr<'a>) -> Checked {
        let condition = self.boolean(&written.operands[0])?;
        let then = self.only_if(condition, |this| this.expression(&written.operands[1]))?;
        let negation = self.not(condition, written.span)?;
        let otherwise = self.only_if(negation, |this| this.expression(&written.operands[2]))?;
        self.conditional(written, &[condition, then, otherwise])
    }

    fn lazy_operation(&mut self, written: &'a Expr<'a>) -> Checked {
        let Form::Lazy(op) = written.form else { unreachable!("it is called for this form") };
        let left = self.boolean(&written.operands[0])?;
        let guard = if op == Binary::Or { self.not(left, written.span)? } else { left };
        let right = self.only_if(guard, |this| this.boolean(&written.operands[1]))?;
        self.operation(op, left, right, written.span)
    }

    /// `x[i]` of an array, a tuple or a map.
    fn index(&mut self, written: &Expr, whole: Id, index: Id) -> Checked {
        if let Some(field) = self.tuple_position(whole, index) {
            self.field(written, whole, &field)
        } else if self.is_map(whole) {
            self.map_value(whole, index, written.operands[1].span)
        } else {
            self.array_index(written, whole, index)?;
            self.element(whole, index, written.operands[0].span, written.span)
        }
    }

    /// `x[i := v]` of an array, a tuple, a record or a map.
    fn update(&mut self, written: &'a Expr<'a>) -> Checked {
        let (whole, value) = (self.expression(&written.operands[0])?, &written.operands[2]);
        if let (Form::Name(field), true) = (&written.operands[1].form, self.is_record(whole)) {
            return self
                .expression(value)
                .and_then(|it| self.with_field(whole, field, it, written));
        }
        let (index, value) = (self.expression(&written.operands[1])?, self.expression(value)?);
        if let Some(field) = self.tuple_position(whole, index) {
            self.with_field(whole, &field, value, written)
        } else if self.is_map(whole) {
            self.insert(whole, &[index, value], &written.operands[1..], written.span)
        } else {
            self.with_element(written, whole, index, value)
        }
    }
}
