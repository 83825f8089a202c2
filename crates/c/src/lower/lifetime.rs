//! Where objects in memory end: with their scope, or at `free`.

use entail_logic::Span;

use super::memory::{SPACING, address, object_number};
use super::place::{Location, Place};
use super::{Lowered, Lowering, hidden};
use crate::automaton::{Action, BinaryOp, Expr, ExprKind, Scalar, SiteKind, Variable, VariableId};

impl Lowering<'_> {
    /// Begins the lifetime of a local or a compound literal that is in memory.
    pub(super) fn begin_local(&mut self, place: &Place, span: Span) -> Lowered<()> {
        let Location::Memory { address, .. } = &place.at else { return Ok(()) };
        if self.body.unevaluated {
            return Ok(());
        }
        // A `goto` may lead through the declaration again, and it is still the same object.
        if place.length.is_none() && self.body.jumps.has_label_in_scope(self.scopes.depth()) {
            self.body.set_early.push(place.clone());
            self.body.objects.insert(0, (0, address.clone()));
            return Ok(());
        }
        self.body.objects.push((self.scopes.depth(), address.clone()));
        self.begin_lifetime(place, span)
    }

    /// For a run that leaves the scopes from `depth` inwards.
    pub(super) fn end_locals(&mut self, depth: usize) {
        let first = self.body.objects.partition_point(|object| object.0 < depth);
        let ended: Vec<Expr> = self.body.objects[first..].iter().map(|it| it.1.clone()).collect();
        ended.iter().for_each(|pointer| self.set_size(pointer, address(0)));
    }

    /// A size with its highest bit set comes from a negative number.
    pub(super) fn check_allocation(&mut self, size: &Expr, span: Span) {
        if self.options.checks.memory {
            let most = size.like(u64::MAX >> (65 - size.scalar.bits()));
            self.require(size.at_most(&most), true, SiteKind::Memory, span);
        }
    }

    pub(super) fn mark_heap(&mut self, pointer: &Expr, is_on_heap: bool) {
        if self.options.checks.memory {
            let (array, value) = (self.on_heap(), Expr::truth(is_on_heap));
            self.emit(Action::Store { array, index: object_number(pointer), value });
        }
    }

    pub(super) fn free(&mut self, pointer: &Expr, span: Span) {
        if self.options.checks.memory {
            let kind = ExprKind::Element(self.on_heap(), object_number(pointer).into());
            let is_start = offset(pointer).equals(&address(0));
            let is_valid = is_start.and(Expr { scalar: Scalar::Bool, kind });
            self.require(pointer.equals(&address(0)).or(is_valid), true, SiteKind::Memory, span);
        }
        self.mark_heap(pointer, false);
        self.set_size(pointer, address(0));
    }

    /// The end of one object may be the start of another, and a new object may lie where a dead one did.
    pub(super) fn same_address(&mut self, a: Expr, b: Expr) -> Expr {
        let is_null = |it: &Expr| it.equals(&address(0));
        let has_null = is_null(&a).or(is_null(&b));
        let checks = self.options.checks;
        if !checks.memory || !checks.bounds || has_null.as_constant() == Some(1) {
            return a.equals(&b);
        }
        let [first, second] = [(&a, &b), (&b, &a)].map(|(end, start)| {
            offset(end).equals(&self.size_at(end)).and(offset(start).equals(&address(0)))
        });
        let are_apart = object_number(&a).equals(&object_number(&b)).negated();
        let is_open = are_apart.and(has_null.negated()).and(first.or(second));
        a.equals(&b).or(is_open.and(self.arbitrary(Scalar::Bool, Action::Uninitialised)))
    }

    /// `<` and `-` are defined only within one object.
    pub(super) fn check_related(&mut self, a: &Expr, b: &Expr, span: Span) {
        if self.options.checks.memory {
            // A pointer just before its object, as at the end of a loop downwards, still counts as its.
            let [a, b] = [a, b]
                .map(|it| object_number(&it.clone().binary(BinaryOp::Add, address(SPACING / 2))));
            self.require(a.equals(&b), true, SiteKind::Memory, span);
        }
    }

    fn on_heap(&mut self) -> VariableId {
        let table = self.memory.on_heap.unwrap_or_else(|| {
            let index = Some(Scalar::ADDRESS);
            self.add_variable(Variable { index, ..hidden("is_on_heap", Scalar::Bool) })
        });
        *self.memory.on_heap.insert(table)
    }
}

fn offset(pointer: &Expr) -> Expr {
    pointer.clone().binary(BinaryOp::Remainder, address(SPACING))
}
