//! Viper's operations in Z3's theory of sequences.

use entail_logic::{ListOp, Op, Pool, Sort, Term, Value};

use super::theory::{Spelling, Usage};
use crate::Operation::{self, *};

/// Z3's function, where it means the same on the same arguments. `sort` is the result's.
pub(super) fn counterpart(
    pool: &mut Pool,
    operation: Operation,
    sort: &Sort,
    args: &[Term],
) -> Option<Term> {
    let op = match operation {
        Length => Op::Sequence(ListOp::Length),
        Empty => return Some(pool.literal(Value::default_of(sort))),
        Singleton => Op::Unit,
        Append => Op::Sequence(ListOp::Concat),
        Index => Op::Nth,
        Equal => Op::Eq,
        Build | Take | Drop | Update | Contains | Range | SameUntil => return None,
    };
    Some(pool.app(op, args))
}

/// `seq.extract` yields nothing from a negative offset or for a negative count, and stops at the end.
#[rustfmt::skip]
const DEFINITIONS: &[(Operation, &str)] = &[
    (Build, "(define-fun Seq_build ((s $S) (x $E)) $S
    (seq.++ s (seq.unit x)))"),
    (Take, "(define-fun Seq_take ((s $S) (n Int)) $S
    (seq.extract s 0 n))"),
    (Drop, "(define-fun Seq_drop ((s $S) (n Int)) $S
    (ite (<= n 0) s (seq.extract s n (- (seq.len s) n))))"),
    (Update, "(define-fun Seq_update ((s $S) (i Int) (x $E)) $S
    (ite (and (<= 0 i) (< i (seq.len s)))
         (seq.++ (seq.extract s 0 i) (seq.unit x) (seq.extract s (+ i 1) (- (seq.len s) i 1)))
         s))"),
    (Contains, "(define-fun Seq_contains ((s $S) (x $E)) Bool
    (seq.contains s (seq.unit x)))"),
    (SameUntil, "(define-fun Seq_sameuntil ((s $S) (t $S) (n Int)) Bool
    (= (seq.extract s 0 n) (seq.extract t 0 n)))"),
    (Range, "(define-fun-rec Seq_range ((m Int) (n Int)) $S
    (ite (< m n) (seq.++ (seq.unit m) (Seq_range (+ m 1) n)) (as seq.empty $S)))"),
];

/// A range is recursive, and Z3 does no induction. These answer from its bounds instead.
#[rustfmt::skip]
const ON_RANGES: &[(Operation, &str)] = &[
    (Length, "(define-fun Seq_range.length ((m Int) (n Int)) Int
    (ite (< m n) (- n m) 0))"),
    (Contains, "(define-fun Seq_range.contains ((m Int) (n Int) (x Int)) Bool
    (and (<= m x) (< x n)))"),
    (Index, "(define-fun Seq_range.index ((m Int) (n Int) (i Int)) Int
    (ite (and (<= 0 i) (< (+ m i) n)) (+ m i) (seq.nth (Seq_range m n) i)))"),
];

pub(super) fn works_on_bounds(operation: Operation) -> bool {
    ON_RANGES.iter().any(|(known, _)| *known == operation)
}

pub(super) fn definitions(usage: &Usage, spelling: &Spelling) -> Vec<String> {
    let is_used = |operation: &Operation| {
        usage.operations.contains(operation)
            || *operation == Range && usage.on_ranges.contains(&Index)
    };
    let general = DEFINITIONS.iter().filter(|(operation, _)| is_used(operation));
    let on_ranges = ON_RANGES.iter().filter(|(operation, _)| usage.on_ranges.contains(operation));
    general.chain(on_ranges).map(|(_, template)| spelling.fill(template)).collect()
}
