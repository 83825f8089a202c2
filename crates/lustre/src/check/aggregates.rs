//! Checks the expressions that build arrays, records and tuples, and those that take them apart.

use entail_logic::{Fault, Span};

use super::globals::{limited, tuple};
use super::{Checked, Checker};
use crate::syntax::{Expr, Form, Name};
use crate::tree::{Id, Kind};
use crate::types::{Scalar, Shape, Type};

impl<'a> Checker<'a> {
    pub fn aggregate(&mut self, written: &'a Expr<'a>, operands: &[Id]) -> Checked {
        let span = written.span;
        let mut types = Vec::new();
        for (&operand, written) in operands.iter().zip(&written.operands) {
            let ty = &self.tree[operand].ty;
            if ty.items().len() != 1 {
                return Err(Fault::new(
                    written.span,
                    format!("expected one value, but this is {ty}"),
                ));
            }
            types.push(ty.clone());
        }
        match &written.form {
            Form::Tuple => self.group(operands, limited(tuple(types), span)?, span),
            Form::Array => {
                for (&operand, written) in operands.iter().zip(&written.operands) {
                    self.require(operand, &types[0], written.span)?;
                }
                self.group(
                    operands,
                    limited(Shape::Array(types[0].clone(), types.len()), span)?,
                    span,
                )
            }
            Form::Repeat => {
                let shape = Shape::Array(types[0].clone(), self.array_size(&written.operands[1])?);
                self.make(Kind::Repeat(operands[0]), limited(shape, span)?, span)
            }
            Form::Record(names) => self.record(names, written, operands),
            Form::Field(name) => {
                let (offset, ty) = field(&types[0], name, span)?;
                self.part(operands[0], offset, ty, span)
            }
            Form::WithField(name) => {
                let (offset, ty) = field(&types[0], name, span)?;
                let value = self.require(operands[1], &ty, written.operands[1].span)?;
                self.make(Kind::Replace(operands[0], offset, value), types[0].clone(), span)
            }
            _ => self.element(written, operands),
        }
    }

    fn record(&mut self, names: &[Name<'a>], written: &Expr, values: &[Id]) -> Checked {
        let (ty, given) = (self.named_type(names[0])?, &names[1..]);
        let mut parts = Vec::new();
        for ((name, &value), written) in given.iter().zip(values).zip(&written.operands) {
            let (offset, wanted) = field(&ty, name.text, name.span)?;
            if parts.iter().any(|&(taken, _)| taken == offset) {
                return Err(Fault::new(name.span, format!("`{}` is given twice", name.text)));
            }
            parts.push((offset, self.require(value, &wanted, written.span)?));
        }
        if let Shape::Record(_, fields) = &*ty.shape
            && let Some((missing, _)) = fields.iter().find(|f| given.iter().all(|g| g.text != f.0))
        {
            return Err(Fault::new(written.span, format!("the field `{missing}` is missing")));
        }
        parts.sort_by_key(|&(offset, _)| offset);
        self.make(Kind::Group(parts), ty, written.span)
    }

    /// `a[i]` or `a[i := v]`.
    fn element(&mut self, written: &Expr, operands: &[Id]) -> Checked {
        let (array, ty, span) = (operands[0], self.tree[operands[0]].ty.clone(), written.span);
        let Shape::Array(element, size) = &*ty.shape else {
            let message = format!("expected an array, but this is {ty}");
            return Err(Fault::new(written.operands[0].span, message));
        };
        let index = self.require(operands[1], &Scalar::Int.into(), written.operands[1].span)?;
        let known = self.known_integer(index).and_then(|index| usize::try_from(index).ok());
        let known = known.filter(|index| index < size);
        if known.is_none() && matches!(written.operands[1].form, Form::Literal(_)) {
            let message = format!("this index is outside the array, whose last is {}", size - 1);
            return Err(Fault::new(written.operands[1].span, message));
        }
        let Some(&value) = operands.get(2) else {
            return match known {
                Some(index) => self.part(array, index * element.width, element.clone(), span),
                None => self.select(written, array, index, element),
            };
        };
        self.require(value, element, written.operands[2].span)?;
        let kind = match known {
            Some(index) => Kind::Replace(array, index * element.width, value),
            None => Kind::Store(array, index, value),
        };
        self.make(kind, ty.clone(), span)
    }

    fn select(&mut self, written: &Expr, array: Id, index: Id, element: &Type) -> Checked {
        let key = (self.tree.nodes.len(), self.identity(array));
        let next = self.tree.indexed_arrays.len();
        let (number, reads) = self.indexed_arrays.get(&key).copied().unwrap_or((next, 0));
        self.indexed_arrays.insert(key, (number, reads + 1));
        if number == next {
            self.tree.indexed_arrays.push(self.quote(written.operands[0].span));
        }
        let id = self.make(Kind::Select(array, index, number), element.clone(), written.span)?;
        // Outside the array, it has to agree with each earlier read.
        self.tree.expressions[id.0].size += reads * element.width;
        Ok(id)
    }

    /// The same for two expressions only if they are the same stream, or the same part of it.
    fn identity(&self, id: Id) -> String {
        match self.tree[id].kind {
            Kind::Stream(offset) => format!("{offset}:{}", self.tree[id].ty.depth),
            Kind::Select(_, index, array) => format!("{array}[{}]", self.identity(index)),
            Kind::Pre(delay) if self.node.delays[delay].unguarded.is_none() => {
                format!("pre {}", self.identity(self.node.delays[delay].operand))
            }
            _ => format!("#{}", id.0),
        }
    }
}

/// A field's offset and type.
fn field(record: &Type, name: &str, span: Span) -> Result<(usize, Type), Fault> {
    let mut offset = 0;
    if let Shape::Record(_, fields) = &*record.shape {
        for (field, ty) in fields {
            if field == name {
                return Ok((offset, ty.clone()));
            }
            offset += ty.width;
        }
    }
    Err(Fault::new(span, format!("{record} has no field `{name}`")))
}
