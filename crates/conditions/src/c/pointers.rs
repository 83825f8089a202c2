//! Arithmetic on pointers.

use entail_c::automaton::BinaryOp;
use entail_c::syntax::{Expression, Form};
use entail_logic::{Fault, Op};

use super::types::{LONG, SIZE, Type};
use super::{Lowering, Read, Value};
use crate::Danger;

impl Lowering<'_, '_> {
    /// Where the size of the elements is unknown, addresses count elements, so nothing else may count bytes.
    pub(super) fn pointer_arithmetic(
        &mut self,
        op: BinaryOp,
        [a, b]: [Value; 2],
        whole: &Expression,
    ) -> Read<Value> {
        let (pointer, other) =
            if a.ty.target().is_none() && op == BinaryOp::Add { (b, a) } else { (a, b) };
        let from = self.scalar_of(&other, whole)?;
        let is_difference = other.ty.target().is_some();
        let is_allowed = op == BinaryOp::Subtract || op == BinaryOp::Add && !is_difference;
        let Some(target) = pointer.ty.target().filter(|_| is_allowed && !from.is_float()) else {
            return Err(Fault::new(whole.span, "this operator does not take a pointer")
                .with_hint("cast the pointer to uintptr_t"));
        };
        let counts_bytes = self.guesses.casts_pointers || self.guesses.scales_pointers;
        if target.bytes().is_none() && counts_bytes && !self.is_on_void(whole) {
            return Err(Fault::unsupported(whole.span, "arithmetic on this pointer")
                .with_hint("the size of what it points to matters: declare it, as in `char *p;`"));
        }
        let size = target.bytes().filter(|&it| it > 1).map(|it| self.constant(SIZE, it).term);
        if is_difference {
            let bytes = self.out.app(Op::BvSub, &[pointer.term, other.term]);
            return Ok(Value::number(
                size.map_or(bytes, |it| self.out.app(Op::BvSdiv, &[bytes, it])),
                LONG,
            ));
        }
        let count = self.convert(other.term, from, LONG);
        let offset = size.map_or(count, |it| self.out.app(Op::BvMul, &[count, it]));
        let (step, order) =
            if op == BinaryOp::Add { (Op::BvAdd, Op::BvUlt) } else { (Op::BvSub, Op::BvUgt) };
        let (moved, zero) =
            (self.out.app(step, &[pointer.term, offset]), self.constant(LONG, 0).term);
        let (went_back, is_negative) =
            (self.out.app(order, &[moved, pointer.term]), self.out.app(Op::BvSlt, &[offset, zero]));
        let stays = self.out.equal(went_back, is_negative);
        self.out.require(Danger::Overflow, stays, &self.site(whole));
        Ok(Value { term: moved, ty: Type::pointer_to(target.clone()) })
    }

    /// For gcc, what is declared or cast as `void *` counts bytes.
    fn is_on_void(&self, sum: &Expression) -> bool {
        match &sum.form {
            Form::Binary(_, left, right) => self.is_on_void(left) || self.is_on_void(right),
            _ => self.declared.type_of(sum) == Some(Type::pointer_to(Type::Unknown)),
        }
    }
}
