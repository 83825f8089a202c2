//! Objects and their parts: reading and writing them, whether split into variables or in memory.

use std::sync::Arc;

use entail_logic::{Fault, Span};

use super::memory::address;
use super::types::{Field, Type};
use super::{Lowered, Lowering, Origin, Value};
use crate::automaton::{Action, BinaryOp, Expr, ExprKind, Scalar, SiteKind, VariableId};
use crate::{arithmetic, limits};

#[derive(Clone)]
pub(super) struct Place {
    pub ty: Type,
    pub at: Location,
    /// The length of an array for which it is not a constant.
    pub length: Option<Expr>,
}

#[derive(Clone)]
pub(super) enum Location {
    /// Consecutive variables, one for each scalar field. Within arrays, they are arrays too.
    Variables {
        first: VariableId,
        index: Option<Expr>,
        origin: Option<Origin>,
    },
    Memory {
        address: Expr,
        may_be_null: bool,
    },
}

/// How far an index may go.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    Element,
    /// One past the last element, as under `&`.
    End,
}

impl Place {
    pub fn in_memory(ty: Type, address: Expr) -> Place {
        Place { ty, at: Location::Memory { address, may_be_null: false }, length: None }
    }

    pub fn field(&self, field: &Field) -> Place {
        let mut at = self.at.clone();
        match &mut at {
            Location::Variables { first, .. } => *first += field.first_leaf,
            Location::Memory { address: base, .. } => {
                *base = base.clone().binary(BinaryOp::Add, address(field.offset));
            }
        }
        Place { ty: field.ty.clone(), at, length: None }
    }
}

impl Lowering<'_> {
    /// An element of an array, with no check of the index.
    pub(super) fn element(&self, array: &Place, position: Expr, span: Span) -> Lowered<Place> {
        let Type::Array(element, length) = &array.ty else {
            return Err(Fault::new(span, "this is not an array"));
        };
        let mut at = array.at.clone();
        match &mut at {
            Location::Variables { index, .. } => {
                let row = index.take().unwrap_or(Expr::constant(Scalar::INT, 0));
                let width = row.like(length.unwrap_or(0));
                let start = row.binary(BinaryOp::Multiply, width);
                *index = Some(start.binary(BinaryOp::Add, position.convert(Scalar::INT)));
            }
            Location::Memory { address, .. } => {
                *address =
                    address.clone().binary(BinaryOp::Add, self.bytes(position, element, span)?);
            }
        }
        Ok(Place { ty: Type::clone(element), at, length: None })
    }

    pub(super) fn checked_element(
        &mut self,
        array: &Place,
        index: Expr,
        reach: Reach,
        span: Span,
    ) -> Lowered<Place> {
        if self.options.checks.bounds {
            let length = match array.ty {
                Type::Array(_, Some(length)) => Some(Expr::constant(Scalar::INT, length)),
                _ => array.length.clone(),
            };
            if let Some(length) = length {
                let scalar = arithmetic::common(index.scalar, length.scalar);
                let [index_wide, length] = [index.clone(), length].map(|it| it.convert(scalar));
                let op = if reach == Reach::End { BinaryOp::LessOrEqual } else { BinaryOp::Less };
                let within = index.like(0).at_most(&index).and(index_wide.binary(op, length));
                self.require(within, true, SiteKind::Bounds, span);
            }
            if let Location::Memory { address, .. } = &array.at
                && let Type::Array(element, _) = &array.ty
            {
                let moved = self.advance(address.clone(), BinaryOp::Add, index, element, span)?;
                let at = Location::Memory { address: moved, may_be_null: true };
                return Ok(Place { ty: Type::clone(element), at, length: None });
            }
        }
        self.element(array, index, span)
    }

    /// The scalars of an object, in order.
    pub(super) fn cells(&self, place: &Place, span: Span) -> Lowered<Vec<Place>> {
        if self.extent(&place.ty, span)?.cells > limits::STRUCT_SCALARS as u64 {
            let what = "this struct has too many scalars to copy";
            return Err(limits::exceeded(span, what, limits::STRUCT_SCALARS));
        }
        let mut cells = Vec::new();
        match place.ty {
            Type::Struct(id) => {
                for field in &self.layouts[id].fields {
                    cells.extend(self.cells(&place.field(field), span)?);
                }
            }
            Type::Array(_, length) => {
                for index in 0..length.unwrap_or(0) {
                    let element = self.element(place, Expr::constant(Scalar::INT, index), span)?;
                    cells.extend(self.cells(&element, span)?);
                }
            }
            _ => cells.push(place.clone()),
        }
        Ok(cells)
    }

    /// The same object, whatever is assigned later in the same expression.
    pub(super) fn keep_place(&mut self, mut place: Place) -> Place {
        if let Location::Variables { index: Some(expr), .. }
        | Location::Memory { address: expr, .. } = &mut place.at
        {
            *expr = self.keep(expr.clone());
        }
        place
    }

    pub(super) fn address_of(&mut self, place: &Place, span: Span) -> Lowered<Expr> {
        match &place.at {
            Location::Memory { address, .. } => Ok(address.clone()),
            Location::Variables { first, origin: Some(origin), .. } => {
                // This pass is thrown away. In the next, the object is in memory.
                self.escaped.insert(*origin);
                if self.variables.get(*first).is_none_or(|it| it.owner.is_some()) {
                    self.check_lifetimes(span)?;
                }
                Ok(address(1))
            }
            Location::Variables { .. } => {
                Err(Fault::unsupported(span, "the address of a temporary"))
            }
        }
    }

    /// The value of an object. That of an array is the address of its first element.
    pub(super) fn load(&mut self, place: &Place, span: Span) -> Lowered<Value> {
        if let Type::Array(element, _) = &place.ty {
            return Ok(Value::new(Type::Pointer(element.clone()), self.address_of(place, span)?));
        }
        self.check_access(place, span)?;
        let mut cells = Vec::new();
        for cell in self.cells(place, span)? {
            let (variable, index) = self.slot(&cell);
            let mut stored = self.read(variable);
            if let Some(index) = index {
                stored.kind = ExprKind::Element(variable, Arc::new(index));
            }
            cells.extend(cell.ty.scalar().map(|scalar| stored.convert(scalar)));
        }
        self.operands += cells.len();
        Ok(Value { ty: place.ty.clone(), cells })
    }

    /// The value must have the object's type.
    pub(super) fn store(&mut self, place: &Place, mut value: Value, span: Span) -> Lowered<()> {
        let mut place = place.clone();
        if value.cells.len() > 1 {
            // Writing one field must change neither the others' values nor their places.
            (value, place) = (self.keep_value(value), self.keep_place(place));
        }
        for (cell, value) in self.cells(&place, span)?.iter().zip(value.cells) {
            let (variable, index) = self.slot(cell);
            let value = value.convert(self.variables[variable].scalar);
            self.emit(match index {
                Some(index) => Action::Store { array: variable, index, value },
                None => Action::Assign(variable, value),
            });
        }
        self.check_size(span)
    }

    /// The variable that holds a scalar, and where in it.
    fn slot(&mut self, cell: &Place) -> (VariableId, Option<Expr>) {
        match &cell.at {
            Location::Variables { first, index, .. } => (*first, index.clone()),
            Location::Memory { address, .. } => {
                (self.memory_array(&cell.ty), Some(address.clone()))
            }
        }
    }
}
