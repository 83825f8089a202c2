//! Where an operation has no value of its own: outside an array, and in a division by zero.

use entail_logic::{Op, Term};
use num_traits::Zero;

use super::operators::fold;
use super::{Lowering, Meaning};
use crate::tree::Id;
use crate::types::Scalar;

/// A read of an array at an index that may be outside it.
pub(super) struct Read {
    index: Term,
    values: Vec<Term>,
}

impl Lowering<'_> {
    /// What a read of one of the indexed arrays gives outside its `length` elements.
    pub fn outside(
        &mut self,
        instance: usize,
        id: Id,
        array: usize,
        index: Term,
        length: usize,
    ) -> Vec<Term> {
        let tree = &*self.main.tree;
        let bounds = [(Op::Lt, self.pool.int(0)), (Op::Ge, self.pool.int(length))];
        let sides = bounds.map(|(op, bound)| fold(self.pool, op, &[index, bound]));
        let is_outside = self.pool.or(sides);
        if is_outside == Term::FALSE || (tree.reads_zero_outside && !self.opens_gaps) {
            let scalars = tree[id].ty.scalars("").into_iter();
            return scalars.map(|(_, ty)| self.pool.literal(ty.default_value())).collect();
        }
        let mut reads = self.reads.remove(&(instance, array)).unwrap_or_default();
        let known = reads.iter().find(|read| read.index == index).map(|read| read.values.clone());
        let values = known.unwrap_or_else(|| {
            let name = format!("outside {}", tree.indexed_arrays[array]);
            let values = self.any_values(instance, id, &name);
            // An `if` in place of each constraint would make one read depend on another's index.
            for earlier in &reads {
                let same_index = fold(self.pool, Op::Eq, &[earlier.index, index]);
                let pairs = earlier.values.iter().zip(&values);
                let same: Vec<Term> = pairs.map(|(&a, &b)| self.pool.eq(a, b)).collect();
                let (meet, agree) = (self.pool.and([is_outside, same_index]), self.pool.and(same));
                self.constraints.push(self.pool.implies(meet, agree));
            }
            self.lowered.outside_values.extend(values.iter().map(|&value| (value, index)));
            reads.push(Read { index, values: values.clone() });
            values
        });
        self.reads.insert((instance, array), reads);
        self.lowered.gap_values.insert((instance, id), values.clone());
        values
    }

    /// The quotient or remainder, with a value of this occurrence's own if the divisor is zero.
    pub fn opened_division(
        &mut self,
        instance: usize,
        id: Id,
        result: Term,
        divisor: Term,
    ) -> Term {
        let known = self.pool.value(divisor).and_then(|value| value.to_rational());
        if known.is_some_and(|number| !number.is_zero()) {
            return result;
        }
        let values = self.lowered.gap_values.get(&(instance, id)).cloned();
        let values = values.unwrap_or_else(|| self.any_values(instance, id, "by zero"));
        let zero = self.pool.literal(self.main.tree[id].ty.leaf(0).default_value());
        let is_zero = fold(self.pool, Op::Eq, &[divisor, zero]);
        let opened = fold(self.pool, Op::Ite, &[is_zero, values[0], result]);
        self.lowered.gap_values.insert((instance, id), values);
        opened
    }

    /// A new input for each scalar of an expression.
    fn any_values(&mut self, instance: usize, id: Id, name: &str) -> Vec<Term> {
        let main = self.main;
        let input = |(name, ty): (String, Scalar)| {
            let symbol = format!("any.value.{}", self.lowered.system.inputs.len());
            let name = format!("({})", main.instances[instance].qualify(&name));
            let input = self.variable(&symbol, &ty, Meaning::Named(name));
            self.leave_open(input, &ty, false);
            input
        };
        main.tree[id].ty.scalars(name).into_iter().map(input).collect()
    }
}
