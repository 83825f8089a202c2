//! Objects that have addresses: one global array for each type of scalar, indexed by address.

use entail_logic::{Fault, Span};
use rustc_hash::FxHashMap;

use super::place::{Location, Place};
use super::types::Type;
use super::{Lowered, Lowering, Value, hidden};
use crate::Spec;
use crate::automaton::{Action, BinaryOp, Expr, ExprKind, Scalar, SiteKind, Variable, VariableId};

/// The distance between the addresses of two objects.
pub(super) const SPACING: u64 = 1 << 32;
/// String literals lie above this address, and all other objects below it.
const LITERALS: u64 = 3 << 61;
/// A constant step of at most so many bytes is not checked to stay near its object.
const SHORT_STRIDE: u64 = 4096;
/// More scalars than this are set to zero by a loop.
const UNROLLED_CELLS: u64 = 64;

#[derive(Default)]
pub(super) struct Memory {
    arrays: Vec<VariableId>,
    /// How many objects have a constant address.
    fixed: u64,
    /// The address of the object that was made last.
    newest: Option<VariableId>,
    /// The size of each object by its number, if bounds are checked.
    sizes: Option<VariableId>,
    /// By an object's number: whether `free` may be given it, if that is checked.
    pub on_heap: Option<VariableId>,
    /// As in gcc, equal string literals are one object.
    pub literals: FxHashMap<Vec<u8>, Expr>,
    /// The types that pointers had before they became `void *`, and after.
    pub erased: Vec<Type>,
    pub recovered: Vec<(Type, Span)>,
}

pub(super) fn address(value: u64) -> Expr {
    Expr::constant(Scalar::ADDRESS, value)
}

pub(super) fn object_number(pointer: &Expr) -> Expr {
    pointer.clone().binary(BinaryOp::Divide, address(SPACING))
}

impl Lowering<'_> {
    pub(super) fn memory_array(&mut self, ty: &Type) -> VariableId {
        let (name, scalar) = match *ty {
            Type::Arithmetic(Scalar::Int { bits, .. }) => {
                (format!("memory_int{bits}"), Scalar::Int { bits, signed: true })
            }
            Type::Arithmetic(other) => (format!("memory_{other:?}").to_lowercase(), other),
            _ => ("memory_pointer".to_string(), Scalar::ADDRESS),
        };
        let known =
            self.memory.arrays.iter().find(|&&array| self.variables[array].scalar == scalar);
        known.copied().unwrap_or_else(|| {
            let (index, pointer) = (Some(Scalar::ADDRESS), ty.is_pointer());
            let array = self.add_variable(Variable { index, pointer, ..hidden(&name, scalar) });
            self.memory.arrays.push(array);
            array
        })
    }

    pub(super) fn start_memory(&mut self) {
        for array in self.memory.arrays.clone() {
            self.emit(Action::Uninitialised(array));
        }
        if let Some(newest) = self.memory.newest {
            self.emit(Action::Assign(newest, address(self.memory.fixed * SPACING)));
        }
        for table in [self.memory.sizes, self.memory.on_heap].into_iter().flatten() {
            self.emit(Action::Fill(table, 0));
        }
    }

    /// The address of an object that is made once at most.
    pub(super) fn fixed_address(&mut self) -> Expr {
        self.memory.fixed += 1;
        address(self.memory.fixed * SPACING)
    }

    pub(super) fn next_literal_address(&self) -> Expr {
        address(LITERALS + (self.memory.literals.len() as u64 + 1) * SPACING)
    }

    /// Only characters are ever in a literal.
    pub(super) fn check_write(&mut self, place: &Place, span: Span) {
        if let Location::Memory { address: pointer, may_be_null: true } = &place.at
            && self.options.checks.memory
            && place.ty.scalar().is_some_and(|scalar| scalar.bits() == 8)
        {
            self.require(pointer.below(&address(LITERALS)), true, SiteKind::Memory, span);
        }
    }

    pub(super) fn size_at(&mut self, pointer: &Expr) -> Expr {
        Expr {
            scalar: Scalar::ADDRESS,
            kind: ExprKind::Element(self.sizes(), object_number(pointer).into()),
        }
    }

    /// Makes the object at `pointer`, a constant or a variable. No address is used twice, so its
    /// contents are arbitrary.
    pub(super) fn allocate(&mut self, pointer: &Expr, size: Expr) {
        if let ExprKind::Variable(pointer) = pointer.kind {
            let newest = self.memory.newest.unwrap_or_else(|| {
                self.add_variable(Variable {
                    pointer: true,
                    ..hidden("newest_object", Scalar::ADDRESS)
                })
            });
            self.memory.newest = Some(newest);
            self.emit(Action::Assume(self.read(newest).below(&address(1 << 62))));
            self.emit(Action::Assign(
                newest,
                self.read(newest).binary(BinaryOp::Add, address(SPACING)),
            ));
            self.emit(Action::Assign(pointer, self.read(newest)));
        }
        self.set_size(pointer, size);
    }

    /// For an object that may end before the program does. Its end goes unnoticed.
    pub(super) fn check_lifetimes(&self, span: Span) -> Lowered<()> {
        if self.options.spec != Some(Spec::ValidMemsafety) {
            return Ok(());
        }
        Err(Fault::unsupported(span, "`valid-memsafety` of pointers to the heap or to locals"))
    }

    pub(super) fn pointer_temporary(&mut self) -> Expr {
        let pointer = self.temporary(Scalar::ADDRESS);
        self.variables[pointer].pointer = true;
        self.read(pointer)
    }

    fn sizes(&mut self) -> VariableId {
        let sizes = self.memory.sizes.unwrap_or_else(|| {
            let index = Some(Scalar::ADDRESS);
            self.add_variable(Variable { index, ..hidden("object_size", Scalar::ADDRESS) })
        });
        *self.memory.sizes.insert(sizes)
    }

    pub(super) fn set_size(&mut self, pointer: &Expr, size: Expr) {
        if self.options.checks.bounds {
            let array = self.sizes();
            self.emit(Action::Store { array, index: object_number(pointer), value: size });
        }
    }

    /// The size of so many elements.
    pub(super) fn bytes(&self, count: Expr, element: &Type, span: Span) -> Lowered<Expr> {
        let size = address(self.extent(element, span)?.size);
        Ok(count.convert(Scalar::ADDRESS).binary(BinaryOp::Multiply, size))
    }

    /// Adds or subtracts a number of elements.
    pub(super) fn advance(
        &mut self,
        pointer: Expr,
        op: BinaryOp,
        count: Expr,
        element: &Type,
        span: Span,
    ) -> Lowered<Expr> {
        // An index as wide as a pointer wraps with it, so `p + (size_t)-1` is `p - 1`.
        let count = count.convert(self.options.data_model.long(true));
        let bytes = self.bytes(count.clone(), element, span)?;
        let moved = pointer.clone().binary(op, bytes.clone());
        if self.options.checks.bounds {
            // A longer stride could land in another object, where the access would seem valid.
            let most = count.like((SPACING / 2 - 1) / self.extent(element, span)?.size);
            let least = most.like(0).binary(BinaryOp::Subtract, most.clone());
            let mut stays = least.at_most(&count).and(count.at_most(&most));
            if bytes.as_constant().is_some_and(|it| (it as i64).unsigned_abs() > SHORT_STRIDE) {
                let [from, to] = [pointer, moved.clone()]
                    .map(|it| it.binary(BinaryOp::Add, address(SPACING / 2)));
                stays = stays.and(object_number(&from).equals(&object_number(&to)));
            }
            self.require(stays, true, SiteKind::Bounds, span);
        }
        Ok(moved)
    }

    pub(super) fn check_access(&mut self, place: &Place, span: Span) -> Lowered<()> {
        let Location::Memory { address: pointer, may_be_null } = &place.at else { return Ok(()) };
        let checks = self.options.checks;
        // Unchecked, it reaches arbitrary memory. To end the run would hide the failures after it.
        if *may_be_null && checks.null {
            let valid = address(SPACING / 2).at_most(pointer);
            self.require(valid, true, SiteKind::NullDereference, span);
        }
        if checks.bounds && *may_be_null {
            let offset = pointer.clone().binary(BinaryOp::Remainder, address(SPACING));
            let end = offset.binary(BinaryOp::Add, address(self.extent(&place.ty, span)?.size));
            let within = end.at_most(&self.size_at(pointer));
            self.require(within, true, SiteKind::Bounds, span);
        }
        Ok(())
    }

    /// Sets `count` objects in a row to zero.
    pub(super) fn zero_memory(
        &mut self,
        start: &Expr,
        ty: &Type,
        count: Expr,
        span: Span,
    ) -> Lowered<()> {
        let cells = self.extent(ty, span)?.cells;
        let nth = |this: &mut Self, index: Expr| -> Lowered<()> {
            let pointer = start.clone().binary(BinaryOp::Add, this.bytes(index, ty, span)?);
            this.zero(&Place::in_memory(ty.clone(), pointer), span)
        };
        if let Some(count) = count.as_constant().filter(|count| *count <= UNROLLED_CELLS / cells) {
            return (0..count).try_for_each(|index| nth(self, address(index)));
        }
        let counter = self.temporary(Scalar::ADDRESS);
        let [head, body, end] = [(); 3].map(|()| self.body.node());
        self.emit(Action::Assign(counter, address(0)));
        self.enter(head);
        self.fork(self.read(counter).below(&count), body, end, None);
        self.body.at = body;
        nth(self, self.read(counter))?;
        self.emit(Action::Assign(counter, self.read(counter).binary(BinaryOp::Add, address(1))));
        self.jump(head);
        self.body.at = end;
        Ok(())
    }

    /// Sets a whole object, or a part of one in memory, to zero.
    pub(super) fn zero(&mut self, place: &Place, span: Span) -> Lowered<()> {
        match (&place.at, &place.ty) {
            (Location::Variables { .. }, _) => {
                for leaf in self.leaves(place, span)? {
                    self.emit(match self.variables[leaf].index {
                        Some(_) => Action::Fill(leaf, 0),
                        None => Action::Assign(leaf, self.read(leaf).like(0)),
                    });
                }
                Ok(())
            }
            (Location::Memory { address: start, .. }, Type::Array(element, length)) => {
                let count = place.length.clone().unwrap_or(address(length.unwrap_or(0)));
                self.zero_memory(start, element, count.convert(Scalar::ADDRESS), span)
            }
            (_, Type::Struct(id)) => {
                let fields = self.layouts[*id].fields.clone();
                fields.iter().try_for_each(|field| self.zero(&place.field(field), span))
            }
            (_, ty) => self.store(place, Value::new(ty.clone(), address(0)), span),
        }
    }
}
