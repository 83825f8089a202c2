//! Adds expressions to the tree, within the limits, and computes those that are constant.

use entail_logic::{Fault, Span, Value};
use num_bigint::BigInt;

use super::{Checked, Checker};
use crate::syntax::{Binary, Unary};
use crate::tree::{ChoiceKind, Expression, Id, Kind, Role};
use crate::types::{Machine, Scalar, Shape, Type};
use crate::{arithmetic, limits};

impl Checker<'_> {
    pub fn make(&mut self, kind: Kind, ty: Type, span: Span) -> Checked {
        let (constant, is_local) = match kind {
            Kind::Stream(offset) => {
                (self.node.streams.get(offset).is_none_or(|it| it.role == Role::Constant), true)
            }
            Kind::Choice(choice) if self.tree.choices[choice].kind == ChoiceKind::Lasting => {
                (true, false)
            }
            Kind::Choice(_) | Kind::Arrow(..) | Kind::Pre(_) | Kind::Call(_) => (false, true),
            _ => (true, false),
        };
        let loose = if let Kind::Bound(level) = kind { 1 << level } else { 0 };
        let (operands, size) = (self.node.operands(&kind), ty.width.max(1));
        let clock = self.common_clock(&operands, span)?;
        let mut expression =
            Expression { kind, constant, is_local, loose, clock, depth: 1, size, ty, span };
        self.size += size;
        limits::size(self.size, span)?;
        for operand in operands.into_iter().map(|operand| &self.tree[operand]) {
            expression.constant &= operand.constant;
            expression.is_local |= operand.is_local;
            expression.loose |= operand.loose;
            expression.depth = expression.depth.max(operand.depth + 1);
            expression.size += operand.size;
            limits::size(expression.size, span)?;
        }
        if let Kind::Tabulate(binder, _) | Kind::ForAll(binder, _) = &expression.kind {
            expression.loose &= !(1 << binder.level);
        }
        limits::depth(expression.depth, span)?;
        self.tree.expressions.push(expression);
        Ok(Id(self.tree.expressions.len() - 1))
    }

    pub fn type_of(&self, id: Id) -> Type {
        self.tree[id].ty.clone()
    }

    /// It reads the variable of a quantifier, or the index of an array that is kept whole.
    pub fn is_open(&self, id: Id) -> bool {
        self.tree[id].loose != 0
    }

    pub fn is_constant(&self, id: Id) -> bool {
        self.tree[id].constant && !self.is_open(id)
    }

    pub fn known(&self, id: Id) -> Option<&Value> {
        if let Kind::Literal(value) = &self.tree[id].kind { Some(value) } else { None }
    }

    pub fn known_integer(&self, id: Id) -> Option<&BigInt> {
        self.known(id)?.as_int()
    }

    pub fn known_truth(&self, id: Id) -> Option<bool> {
        self.known(id)?.as_bool()
    }

    /// Not of a machine integer.
    pub fn literal(&mut self, value: Value, span: Span) -> Checked {
        let ty = match value {
            Value::Bool(_) => Scalar::Bool,
            Value::Int(_) => Scalar::Int,
            _ => Scalar::Real,
        };
        self.make(Kind::Literal(value), ty.into(), span)
    }

    pub fn truth(&mut self, truth: bool, span: Span) -> Checked {
        self.literal(Value::Bool(truth), span)
    }

    pub fn integer(&mut self, number: impl Into<BigInt>, span: Span) -> Checked {
        self.literal(Value::Int(number.into()), span)
    }

    fn is_signed(&self, id: Id) -> bool {
        self.tree[id].ty.scalar().is_some_and(Scalar::is_signed)
    }

    /// The operand has a type that the operator takes.
    pub fn applied(&mut self, op: Unary, operand: Id, ty: Scalar, span: Span) -> Checked {
        let kind = match self.known(operand) {
            Some(value) => {
                Kind::Literal(arithmetic::unary(op, value.clone(), self.is_signed(operand)))
            }
            None => Kind::Unary(op, operand),
        };
        self.make(kind, ty.into(), span)
    }

    pub fn not(&mut self, condition: Id, span: Span) -> Checked {
        self.applied(Unary::Not, condition, Scalar::Bool, span)
    }

    /// The operands have the types that the operator needs.
    pub fn operation(&mut self, op: Binary, left: Id, right: Id, span: Span) -> Checked {
        let ty = match (self.tree[left].ty.scalar(), self.tree[right].ty.scalar()) {
            (Some(&Scalar::Machine(high)), Some(Scalar::Machine(low)))
                if op == Binary::BitConcat =>
            {
                limits::bits(high.width + low.width, span)?;
                Scalar::Machine(Machine { width: high.width + low.width, ..high })
            }
            (Some(number), _) if op.level() > Binary::Equal.level() => number.clone(),
            _ => Scalar::Bool,
        };
        let (computed, signed) = (self.known(left).zip(self.known(right)), self.is_signed(left));
        let kind = match computed.map(|(left, right)| arithmetic::binary(op, left, right, signed)) {
            Some(Ok(value)) => Kind::Literal(value),
            Some(Err(arithmetic::NoValue::TooLarge)) => {
                let what = format!("a number of more than {} bits", limits::NUMBER_BITS);
                return Err(Fault::unsupported(span, what));
            }
            _ => Kind::Binary(op, left, right),
        };
        self.make(kind, ty.into(), span)
    }

    pub fn implication(&mut self, premise: Id, conclusion: Id, span: Span) -> Checked {
        if self.known_truth(premise) == Some(true) || self.known_truth(conclusion) == Some(true) {
            return Ok(conclusion);
        }
        self.operation(Binary::Implies, premise, conclusion, span)
    }

    /// The `and` or `or` of any number of conditions.
    pub fn junction(&mut self, op: Binary, conditions: &[Id], span: Span) -> Checked {
        match conditions {
            [] => self.truth(op == Binary::And, span),
            [only] => Ok(*only),
            _ => {
                let (left, right) = conditions.split_at(conditions.len() / 2);
                let (left, right) =
                    (self.junction(op, left, span)?, self.junction(op, right, span)?);
                self.operation(op, left, right, span)
            }
        }
    }

    /// The branches have one type.
    pub fn choice_of(&mut self, condition: Id, then: Id, otherwise: Id, span: Span) -> Checked {
        match self.known_truth(condition) {
            Some(truth) => Ok(if truth { then } else { otherwise }),
            None => self.make(Kind::If(condition, then, otherwise), self.type_of(then), span),
        }
    }

    /// The value of the first case that holds, or else of the last.
    pub fn cases(&mut self, cases: &[(Id, Id)], span: Span) -> Checked {
        let (&(_, last), earlier) = cases.split_last().expect("the parser demands a case");
        earlier
            .iter()
            .rev()
            .try_fold(last, |rest, &(holds, value)| self.choice_of(holds, value, rest, span))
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
        let types: Vec<Type> = items.iter().map(|&item| self.type_of(item)).collect();
        self.group(items, Type::list(&types), span)
    }

    /// Looks into the whole where it can, so that a field of a constant is a constant.
    pub fn part(&mut self, whole: Id, offset: usize, ty: Type, span: Span) -> Checked {
        let (inner, offset) = match self.tree[whole].kind {
            _ if self.tree[whole].ty.fits(&ty) => return Ok(whole),
            Kind::Stream(start) if self.tree[whole].clock == 0 => {
                return self.make(Kind::Stream(start + offset), ty, span);
            }
            Kind::Repeat(element) => (element, offset % self.tree[element].ty.width),
            Kind::Group(ref parts) => {
                let (start, part) = parts[parts.partition_point(|part| part.0 <= offset) - 1];
                (part, offset - start)
            }
            _ => return self.make(Kind::Part(whole, offset), ty, span),
        };
        self.part(inner, offset, ty, span)
    }

    /// The same value, but with the subranges and refinements that its name is declared with.
    pub fn as_declared(&mut self, value: Id, ty: Type) -> Checked {
        let kind = match &self.tree[value].kind {
            _ if !ty.is_constrained => return Ok(value),
            literal @ Kind::Literal(_) => literal.clone(),
            _ => Kind::Part(value, 0),
        };
        self.make(kind, ty, self.tree[value].span)
    }

    /// Each part of a value of this type, which is no table.
    pub fn parts(&mut self, whole: Id, ty: &Type, span: Span) -> Result<Vec<Id>, Fault> {
        ty.placed_parts()
            .into_iter()
            .map(|(offset, ty)| self.part(whole, offset, ty.clone(), span))
            .collect()
    }

    /// Zero or false throughout.
    pub fn blank(&mut self, ty: &Type, span: Span) -> Checked {
        match &*ty.shape {
            Shape::Scalar(scalar) => {
                self.make(Kind::Literal(Value::default_of(&scalar.sort())), ty.clone(), span)
            }
            Shape::Table(table) => {
                self.tabulate(ty, span, |this, _| this.blank(&table.element, span))
            }
            Shape::Array(element, _) => self
                .blank(element, span)
                .and_then(|it| self.make(Kind::Repeat(it), ty.clone(), span)),
            shape => {
                let parts = shape.parts().into_iter().map(|part| self.blank(part, span));
                parts
                    .collect::<Result<Vec<Id>, Fault>>()
                    .and_then(|it| self.group(&it, ty.clone(), span))
            }
        }
    }
}
