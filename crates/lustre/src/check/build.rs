//! Adds expressions to the tree, within the limits, and computes those that are constant.

use entail_logic::{Fault, Span, Value};
use num_bigint::BigInt;

use super::{Checked, Checker};
use crate::syntax::{Binary, Name};
use crate::tree::{ClaimKind, Delay, Expression, Id, Kind, Role, Statement, Stream};
use crate::types::{Scalar, Type};
use crate::{arithmetic, limits};

impl Checker<'_> {
    pub fn make(&mut self, kind: Kind, ty: Type, span: Span) -> Checked {
        let (operands, constant) = match kind {
            Kind::Literal(_) | Kind::FreeConstant(_) => (Vec::new(), true),
            Kind::Stream(offset) => (Vec::new(), self.node.streams[offset].role == Role::Constant),
            Kind::Unary(_, a) | Kind::Repeat(a) | Kind::Part(a, _) => (vec![a], true),
            Kind::Binary(_, a, b) | Kind::Replace(a, _, b) | Kind::Select(a, b, _) => {
                (vec![a, b], true)
            }
            Kind::If(a, b, c) | Kind::Store(a, b, c) => (vec![a, b, c], true),
            Kind::Group(ref parts) => (parts.iter().map(|&(_, part)| part).collect(), true),
            Kind::Arrow(a, b) => (vec![a, b], false),
            Kind::Pre(delay) => (vec![self.node.delays[delay].operand], false),
            Kind::Call(call) => {
                (self.node.calls[call].condact.iter().map(|c| c.defaults).collect(), false)
            }
        };
        let mut expression =
            Expression { kind, constant, depth: 1, size: ty.width.max(1), ty, span };
        self.size += expression.size;
        limits::size(self.size, span)?;
        for operand in operands.into_iter().map(|operand| &self.tree[operand]) {
            expression.constant &= operand.constant;
            expression.depth = expression.depth.max(operand.depth + 1);
            expression.size += operand.size;
            limits::size(expression.size, span)?;
        }
        limits::depth(expression.depth, span)?;
        self.tree.expressions.push(expression);
        Ok(Id(self.tree.expressions.len() - 1))
    }

    pub fn known(&self, id: Id) -> Option<&Value> {
        if let Kind::Literal(value) = &self.tree[id].kind { Some(value) } else { None }
    }

    pub fn known_integer(&self, id: Id) -> Option<&BigInt> {
        self.known(id)?.as_int()
    }

    pub fn literal(&mut self, value: Value, span: Span) -> Checked {
        let ty = match value {
            Value::Bool(_) => Scalar::Bool,
            Value::Int(_) => Scalar::Int,
            _ => Scalar::Real,
        };
        self.make(Kind::Literal(value), ty.into(), span)
    }

    /// The operands have the types that the operator needs.
    pub fn operation(&mut self, op: Binary, left: Id, right: Id, span: Span) -> Checked {
        let computed = self.known(left).zip(self.known(right));
        match computed.map(|(left, right)| arithmetic::binary(op, left, right)) {
            Some(Ok(value)) => return self.literal(value, span),
            Some(Err(arithmetic::NoValue::TooLarge)) => {
                let what = format!("a number of more than {} bits", limits::NUMBER_BITS);
                return Err(Fault::unsupported(span, what));
            }
            _ => {}
        }
        let ty = match self.tree[left].ty.scalar() {
            Some(number) if op.level() > Binary::Equal.level() => number.clone(),
            _ => Scalar::Bool,
        };
        self.make(Kind::Binary(op, left, right), ty.into(), span)
    }

    /// The `and` or `or` of any number of conditions.
    pub fn junction(&mut self, op: Binary, conditions: &[Id], span: Span) -> Checked {
        match conditions {
            [] => self.literal(Value::Bool(op == Binary::And), span),
            [only] => Ok(*only),
            _ => {
                let (left, right) = conditions.split_at(conditions.len() / 2);
                let (left, right) =
                    (self.junction(op, left, span)?, self.junction(op, right, span)?);
                self.operation(op, left, right, span)
            }
        }
    }

    pub fn group(&mut self, parts: &[Id], ty: Type, span: Span) -> Checked {
        let (mut placed, mut offset) = (Vec::new(), 0);
        for &part in parts.iter().filter(|&&part| self.tree[part].ty.width > 0) {
            placed.push((offset, part));
            offset += self.tree[part].ty.width;
        }
        self.make(Kind::Group(placed), ty, span)
    }

    pub fn list(&mut self, items: &[Id], span: Span) -> Checked {
        if let [only] = items {
            return Ok(*only);
        }
        let types: Vec<Type> = items.iter().map(|&item| self.tree[item].ty.clone()).collect();
        self.group(items, Type::list(&types), span)
    }

    /// Looks into the whole where it can, so that a field of a constant is a constant.
    pub fn part(&mut self, whole: Id, offset: usize, ty: Type, span: Span) -> Checked {
        let (inner, offset) = match self.tree[whole].kind {
            _ if self.tree[whole].ty.fits(&ty) => return Ok(whole),
            Kind::Stream(start) => return self.make(Kind::Stream(start + offset), ty, span),
            Kind::Repeat(element) => (element, offset % self.tree[element].ty.width),
            Kind::Group(ref parts) => {
                let (start, part) = parts[parts.partition_point(|part| part.0 <= offset) - 1];
                (part, offset - start)
            }
            _ => return self.make(Kind::Part(whole, offset), ty, span),
        };
        self.part(inner, offset, ty, span)
    }

    pub fn delay(&mut self, operand: Id, unguarded: Option<String>, span: Span) -> Checked {
        self.node.delays.push(Delay { operand, unguarded });
        self.make(Kind::Pre(self.node.delays.len() - 1), self.tree[operand].ty.clone(), span)
    }

    /// That a stream, which `kind` reads, keeps to its subrange if it has one.
    pub fn range(&mut self, kind: Kind, stream: &Stream) -> Result<Option<Statement>, Fault> {
        if !matches!(stream.ty, Scalar::Subrange(..)) {
            return Ok(None);
        }
        let value = self.make(kind, Scalar::Int.into(), stream.span)?;
        self.range_of(value, stream)
    }

    /// That each scalar of a value keeps to the subrange that `ty` declares for it, unless that is
    /// known or is stated of its stream already.
    pub fn ranges(
        &mut self,
        value: Id,
        ty: &Type,
        name: Name,
        role: Role,
    ) -> Result<Vec<Statement>, Fault> {
        let mut ranges = Vec::new();
        for (position, (text, ty)) in ty.scalars(name.text).into_iter().enumerate() {
            if !matches!(ty, Scalar::Subrange(..)) {
                continue;
            }
            let scalar = self.part(value, position, Scalar::Int.into(), name.span)?;
            let declared = match self.tree[scalar].kind {
                Kind::Stream(offset) => self.node.streams.get(offset),
                Kind::FreeConstant(offset) => self.tree.free_constants.get(offset),
                _ => None,
            };
            if declared.is_none_or(|stream| stream.ty != ty) {
                let stream = Stream { name: text, role, ty, span: name.span };
                ranges.extend(self.range_of(scalar, &stream)?);
            }
        }
        ranges.retain(|range| self.known(range.condition) != Some(&Value::Bool(true)));
        Ok(ranges)
    }

    /// That a value keeps to the subrange of the stream that stands for it.
    pub fn range_of(&mut self, value: Id, stream: &Stream) -> Result<Option<Statement>, Fault> {
        let Scalar::Subrange(low, high) = &stream.ty else { return Ok(None) };
        let (mut sides, mut bounds) = (Vec::new(), Vec::new());
        for (op, bound) in [(Binary::AtLeast, low), (Binary::AtMost, high)] {
            bounds.push(bound.as_ref().map_or("*".into(), BigInt::to_string));
            if let Some(bound) = bound {
                let bound = self.literal(Value::Int(bound.clone()), stream.span)?;
                sides.push(self.operation(op, value, bound, stream.span)?);
            }
        }
        let condition = self.junction(Binary::And, &sides, stream.span)?;
        let name = format!("{} in [{}]", stream.name, bounds.join(", "));
        let on_inputs = matches!(stream.role, Role::Input | Role::Constant);
        Ok(Some(Statement {
            on_inputs,
            ..statement(name, ClaimKind::Range, condition, stream.span)
        }))
    }
}

pub(super) fn statement(name: String, kind: ClaimKind, condition: Id, span: Span) -> Statement {
    let on_inputs = kind == ClaimKind::Assume;
    Statement { name, kind, span, condition, when_called: condition, on_inputs }
}
