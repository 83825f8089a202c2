//! Checks arrays. A small one is a row of scalars; one that is large, or whose size is left open, is
//! kept whole as a table.

use entail_logic::{Fault, Span};
use num_traits::{Signed, Zero};

use super::context::Enclosing;
use super::typing::limited;
use super::{Checked, Checker};
use crate::syntax::{Binary, Expr, Form};
use crate::tree::{ChoiceKind, Id, Kind};
use crate::types::{Scalar, Shape, Size, Table, TableKind, Type};

/// An array is small if it has no more elements, and no more scalars, than these.
const SMALL: (usize, usize) = (32, 1_000);

impl Checker<'_> {
    /// `size` is an integer.
    pub fn array_type(&mut self, element: Type, size: Id, span: Span) -> Result<Type, Fault> {
        let written = match self.known_integer(size) {
            None if !self.is_constant(size) => {
                return Err(Fault::new(span, "an array size must be a constant"));
            }
            None if self.tree.reads_zero_outside => {
                return Err(Fault::unsupported(
                    span,
                    "in JKind's notation, an array size whose value is left open",
                )
                .with_hint("write array types as `int^n`"));
            }
            None => {
                self.node.open_sizes.push(size);
                self.quote(span)
            }
            Some(number) if !number.is_positive() => {
                return Err(Fault::new(span, format!("an array cannot have {number} elements")));
            }
            Some(number) => {
                let (written, count) =
                    (number.to_string(), number.try_into().unwrap_or(usize::MAX));
                let is_small = count <= SMALL.0 && count * element.width <= SMALL.1;
                if is_small || !self.options.whole_arrays {
                    return limited(Type::new(Shape::Array(element, count)), span);
                }
                self.tree.has_optional_tables = true;
                self.tree.longest_array = self.tree.longest_array.max(count);
                written
            }
        };
        let size = Size { value: size, normal_form: self.normal_form(size), written };
        limited(Type::table(TableKind::Array(size), Scalar::Int.into(), element), span)
    }

    pub fn is_array(&self, id: Id) -> bool {
        element_type(&self.tree[id].ty).is_some()
    }

    /// The type of an array's elements, and its size.
    fn dimension(&mut self, array: Id, span: Span) -> Result<(Type, Id), Fault> {
        match &*self.type_of(array).shape {
            Shape::Array(element, size) => Ok((element.clone(), self.integer(*size, span)?)),
            Shape::Table(Table { kind: TableKind::Array(size), element, .. }) => {
                Ok((element.clone(), size.value))
            }
            _ => Err(Fault::new(
                span,
                format!("expected an array, but this is {}", self.tree[array].ty),
            )),
        }
    }

    pub fn is_inside(&mut self, index: Id, size: Id, span: Span) -> Checked {
        let zero = self.integer(0, span)?;
        let sides = [
            self.operation(Binary::AtMost, zero, index, span)?,
            self.operation(Binary::Less, index, size, span)?,
        ];
        self.junction(Binary::And, &sides, span)
    }

    /// The array of this type that has the element that `work` gives for each index.
    pub fn array_of(
        &mut self,
        ty: &Type,
        span: Span,
        work: &mut dyn FnMut(&mut Self, Id) -> Checked,
    ) -> Checked {
        if let Shape::Array(_, size) = *ty.shape {
            let elements =
                (0..size).map(|at| self.integer(at, span).and_then(|index| work(self, index)));
            return elements
                .collect::<Result<Vec<Id>, Fault>>()
                .and_then(|it| self.group(&it, ty.clone(), span));
        }
        self.tabulate(ty, span, |this, index| {
            let inside = this.is_key(ty.as_table().expect("it is tabulated"), index, span)?;
            let level = this.tree[index].loose;
            this.local.indices |= level;
            this.under_guard(inside, |this| work(this, index))
                .inspect(|_| this.local.indices &= !level)
        })
    }

    pub fn array(&mut self, written: &Expr, elements: &[Id]) -> Checked {
        let (span, element) = (written.span, self.single(elements[0], written.operands[0].span)?);
        for (&value, written) in elements.iter().zip(&written.operands) {
            self.require(value, &element, written.span)?;
        }
        let size = self.integer(elements.len(), span)?;
        let ty = self.array_type(element.clone(), size, span)?;
        let row = self.group(
            elements,
            limited(Type::new(Shape::Array(element, elements.len())), span)?,
            span,
        )?;
        match ty.as_table() {
            None => Ok(row),
            Some(_) => {
                self.array_of(&ty, span, &mut |this, index| this.element_inside(row, index, span))
            }
        }
    }

    pub fn repeat(&mut self, written: &Expr, operands: &[Id]) -> Checked {
        let element = self.single(operands[0], written.operands[0].span)?;
        let size = self.require(operands[1], &Scalar::Int.into(), written.operands[1].span)?;
        let ty = self.array_type(element, size, written.operands[1].span)?;
        match ty.as_table() {
            None => self.make(Kind::Repeat(operands[0]), ty, written.span),
            Some(_) => self.tabulate(&ty, written.span, |_, _| Ok(operands[0])),
        }
    }

    pub fn concatenation(&mut self, written: &Expr, operands: &[Id]) -> Checked {
        let span = written.span;
        let (element, first) = self.dimension(operands[0], written.operands[0].span)?;
        let (other, second) = self.dimension(operands[1], written.operands[1].span)?;
        if !other.fits(&element) {
            return Err(Fault::new(
                span,
                format!("these arrays have different elements: {element} and {other}"),
            ));
        }
        // A size that is left open may be negative, and then the array has no element.
        let zero = self.integer(0, span)?;
        let size = self.operation(Binary::Plus, first, second, span)?;
        let is_negative = self.operation(Binary::Less, first, zero, span)?;
        let first = self.choice_of(is_negative, zero, first, span)?;
        let ty = self.array_type(element, size, span)?;
        self.array_of(&ty, span, &mut |this, index| {
            let (is_early, later) = (
                this.operation(Binary::Less, index, first, span)?,
                this.operation(Binary::Minus, index, first, span)?,
            );
            let sides = [
                this.element_inside(operands[0], index, span)?,
                this.element_inside(operands[1], later, span)?,
            ];
            this.choice_of(is_early, sides[0], sides[1], span)
        })
    }

    pub fn slice(&mut self, written: &Expr, operands: &[Id]) -> Checked {
        let (array, first, last, span) = (operands[0], operands[1], operands[2], written.span);
        let (element, size) = self.dimension(array, written.operands[0].span)?;
        for (position, (&bound, written)) in
            operands.iter().zip(&written.operands).enumerate().skip(1)
        {
            self.require(bound, &Scalar::Int.into(), written.span)?;
            let inside = self.is_inside(bound, size, span)?;
            if !self.is_constant(bound)
                || position == 3 && self.known_integer(bound).is_none_or(Zero::is_zero)
            {
                return Err(Fault::new(
                    written.span,
                    "a slice needs constant bounds, and a known step other than 0",
                ));
            } else if position < 3 && self.known_truth(inside) == Some(false) {
                return Err(Fault::new(written.span, "this index is outside the array"));
            }
        }
        let distance = self.operation(Binary::Minus, last, first, span)?;
        let is_backwards = self.known_integer(distance).is_some_and(Signed::is_negative);
        let step = operands
            .get(3)
            .copied()
            .map_or_else(|| self.integer(if is_backwards { -1 } else { 1 }, span), Ok)?;
        let (one, stride) =
            (self.integer(1, span)?, self.known_integer(step).cloned().unwrap_or_default());
        let mut steps = if stride.is_negative() {
            self.operation(Binary::Minus, first, last, span)?
        } else {
            distance
        };
        if stride.abs() > 1.into() {
            steps = self
                .integer(stride.abs(), span)
                .and_then(|it| self.operation(Binary::Div, steps, it, span))?;
        }
        let size = self.operation(Binary::Plus, steps, one, span)?;
        let ty = self.array_type(element, size, span)?;
        self.array_of(&ty, span, &mut |this, index| {
            let offset = if stride == 1.into() {
                index
            } else {
                this.operation(Binary::Times, step, index, span)?
            };
            let index = this.operation(Binary::Plus, first, offset, span)?;
            this.element(array, index, written.operands[0].span, span)
        })
    }

    /// Checks the first two operands of `a[i]` or `a[i := v]`, and gives the elements' type.
    pub fn array_index(&mut self, written: &Expr, array: Id, index: Id) -> Result<Type, Fault> {
        let (element, size) = self.dimension(array, written.operands[0].span)?;
        let place = &written.operands[1];
        self.require(index, &Scalar::Int.into(), place.span)?;
        match (&place.form, self.known_integer(index), self.known_integer(size)) {
            (Form::Literal(_), Some(index), Some(size)) if index >= size => Err(Fault::new(
                place.span,
                format!("this index is outside the array, whose last is {}", size - 1),
            )),
            _ => Ok(element),
        }
    }

    /// The offset of a row's element, if the index is known and inside.
    fn known_offset(&self, array: Id, index: Id) -> Option<usize> {
        let Shape::Array(element, size) = &*self.tree[array].ty.shape else { return None };
        let index = usize::try_from(self.known_integer(index)?).ok().filter(|it| it < size)?;
        Some(index * element.width)
    }

    /// What it gives outside the array must not matter.
    fn element_inside(&mut self, array: Id, index: Id, span: Span) -> Checked {
        let ty = self.type_of(array);
        match (&*ty.shape, self.known_offset(array, index)) {
            (Shape::Array(element, _), Some(offset)) => {
                self.part(array, offset, element.clone(), span)
            }
            (Shape::Array(element, _), None) => {
                self.make(Kind::Select(array, index, None), element.clone(), span)
            }
            _ => self.lookup(array, index, span),
        }
    }

    /// `named` is where the array is written.
    pub fn element(&mut self, array: Id, index: Id, named: Span, span: Span) -> Checked {
        if self.known_offset(array, index).is_some() {
            return self.element_inside(array, index, span);
        }
        let (element, size) = self.dimension(array, named)?;
        let ty = self.type_of(array);
        // A quantifier can speak of all that lies outside, so there that has to be a table.
        let needs_table = self.file.dialect.has_quantifier
            || self.is_open(index)
            || self.is_open(array)
            || ty.keys > 0;
        if !needs_table {
            return self.select([array; 2], index, element, named, span);
        }
        let (inside, found) =
            (self.is_inside(index, size, span)?, self.element_inside(array, index, span)?);
        let is_own_index = |it: &Enclosing| matches!(it, Enclosing::Guard(guard) if self.spelling(*guard) == self.spelling(inside));
        let value = if self.known_truth(inside) == Some(true)
            || self.local.context.iter().any(is_own_index)
        {
            found
        } else {
            let outside = self.outside(array, index, &element, named, span)?;
            self.choice_of(inside, found, outside, span)?
        };
        self.local.reads.insert(value, (array, index));
        Ok(value)
    }

    fn outside(
        &mut self,
        array: Id,
        index: Id,
        element: &Type,
        named: Span,
        span: Span,
    ) -> Checked {
        if self.tree.reads_zero_outside {
            let nearest = |this: &mut Self, ty: Scalar| {
                this.make(Kind::Literal(ty.default_value()), ty.into(), span)
            };
            let zeros: Vec<Id> = element
                .leaves()
                .into_iter()
                .map(|ty| nearest(self, ty))
                .collect::<Result<_, _>>()?;
            let row = self.group(&zeros, Type::new(Shape::Array(element.clone(), 1)), span)?;
            // A read outside a row is noticed, so that a proof that rests on its zero gets a warning.
            return match self.is_open(index) || self.is_open(array) || element.keys > 0 {
                true => self.make(Kind::Part(row, 0), element.clone(), span),
                false => self.select([array, row], index, element.clone(), named, span),
            };
        }
        let (identity, mut keys) = self.path(array);
        keys.push(index);
        let kind =
            if self.local.in_constant { ChoiceKind::Lasting } else { ChoiceKind::OutsideArray };
        let name = format!("outside {} #{}", self.quote(named), self.tree.choices.len() + 1);
        let meaning = format!("outside {identity} of {} {kind:?}", self.tree.nodes.len());
        self.shared_function(meaning, name, kind, &keys, element, span)
    }

    /// Reads `row`, which is `array` or stands for it.
    fn select(
        &mut self,
        [array, row]: [Id; 2],
        index: Id,
        element: Type,
        named: Span,
        span: Span,
    ) -> Checked {
        let (key, next) = (self.identity(array), self.tree.indexed_arrays.len());
        let (number, reads) = self.local.indexed_arrays.get(&key).copied().unwrap_or((next, 0));
        self.local.indexed_arrays.insert(key, (number, reads + 1));
        if number == next {
            self.tree.indexed_arrays.push(self.quote(named));
        }
        let width = element.width;
        let id = self.make(Kind::Select(row, index, Some(number)), element, span)?;
        // Outside the array, it has to agree with each earlier read.
        self.tree.expressions[id.0].size += reads * width;
        Ok(id)
    }

    /// `a[i := v]`
    pub fn with_element(&mut self, written: &Expr, array: Id, index: Id, value: Id) -> Checked {
        let (element, ty) = (self.array_index(written, array, index)?, self.type_of(array));
        self.require(value, &element, written.operands[2].span)?;
        match self.known_offset(array, index) {
            Some(offset) => self.make(Kind::Replace(array, offset, value), ty, written.span),
            None if ty.as_table().is_some() => self.store(array, index, value, written.span),
            None => self.make(Kind::Store(array, index, value), ty, written.span),
        }
    }
}

pub(super) fn element_type(array: &Type) -> Option<&Type> {
    match &*array.shape {
        Shape::Array(element, _)
        | Shape::Table(Table { kind: TableKind::Array(_), element, .. }) => Some(element),
        _ => None,
    }
}
