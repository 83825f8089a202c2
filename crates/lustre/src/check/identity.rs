//! Tells when two expressions of a node are the same: two clocks, two sizes, or two arrays.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_traits::{One, Zero};

use super::Checker;
use crate::syntax::{Binary, Unary};
use crate::tree::{Id, Kind};

/// A larger expression is the same only as itself.
const SPELLED_SIZE: usize = 200;

impl Checker<'_> {
    /// The same for two expressions only if they have the same value at each step.
    pub fn spelling(&self, id: Id) -> String {
        let expression = &self.tree[id];
        let width = expression.ty.width;
        match expression.kind {
            Kind::Literal(ref value) => value.to_string(),
            Kind::Stream(offset) => format!("s{offset}+{width}"),
            Kind::FreeConstant(offset) => format!("c{offset}+{width}"),
            _ if expression.size > SPELLED_SIZE => format!("#{}", id.0),
            Kind::Part(whole, 0) if self.tree[whole].ty.width == width => self.spelling(whole),
            Kind::Part(whole, offset) => format!("{}.{offset}+{width}", self.spelling(whole)),
            Kind::Unary(op, a) => format!("({op:?} {})", self.spelling(a)),
            Kind::Binary(op, a, b) => format!("({} {op:?} {})", self.spelling(a), self.spelling(b)),
            _ => format!("#{}", id.0),
        }
    }

    /// The same for `n + 1` and `2 + n - 1`.
    pub fn normal_form(&self, number: Id) -> String {
        let (mut sum, mut pending) =
            (BTreeMap::<String, BigInt>::new(), vec![(number, BigInt::one())]);
        while let Some((id, factor)) = pending.pop() {
            let known = |id| self.known_integer(id);
            match self.tree[id].kind {
                _ if let Some(value) = known(id) => {
                    *sum.entry(String::new()).or_default() += factor * value
                }
                Kind::Part(a, 0) if self.tree[a].ty.scalar().is_some() => pending.push((a, factor)),
                Kind::Unary(Unary::Minus, a) => pending.push((a, -factor)),
                Kind::Binary(Binary::Plus, a, b) => {
                    pending.extend([(a, factor.clone()), (b, factor)])
                }
                Kind::Binary(Binary::Minus, a, b) => {
                    pending.extend([(a, factor.clone()), (b, -factor)])
                }
                Kind::Binary(Binary::Times, a, b) if let Some(value) = known(a) => {
                    pending.push((b, factor * value))
                }
                Kind::Binary(Binary::Times, a, b) if let Some(value) = known(b) => {
                    pending.push((a, factor * value))
                }
                _ => *sum.entry(self.spelling(id)).or_default() += factor,
            }
        }
        sum.retain(|_, factor| !factor.is_zero());
        format!("{sum:?}")
    }

    /// The same for two arrays only if they are the same stream, or the same part of it.
    pub fn identity(&self, id: Id) -> String {
        match self.tree[id].kind {
            Kind::Stream(offset) => format!("{offset}:{}", self.tree[id].ty.depth),
            Kind::Select(_, index, Some(array)) => format!("{array}[{}]", self.identity(index)),
            Kind::Pre(delay) if self.node.delays[delay].is_guarded => {
                let delay = &self.node.delays[delay];
                format!("pre{} {}", delay.clock, self.identity(delay.operand))
            }
            _ => format!("#{}", id.0),
        }
    }

    /// The identity of the value that an array is part of, and the keys that lead to it there.
    pub fn path(&self, array: Id) -> (String, Vec<Id>) {
        let (whole, step, key) = match self.tree[array].kind {
            _ if let Some(&(whole, index)) = self.local.reads.get(&array) => {
                (whole, "[]".into(), Some(index))
            }
            Kind::Lookup(whole, key) => (whole, "[]".into(), Some(key)),
            Kind::Part(whole, offset) => (whole, format!(".{offset}"), None),
            _ => return (self.identity(array), self.bound_variables(self.tree[array].loose)),
        };
        let (identity, mut keys) = self.path(whole);
        keys.extend(key);
        (identity + &step, keys)
    }
}
