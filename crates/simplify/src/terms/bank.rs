//! Small terms, listed by size and known by their values at a few points. It finds what no rule
//! would: `(p | q) + (p & q)` has the values of `p + q`.

use entail_logic::{Op, Pool, Sort, Term};
use rustc_hash::FxHashMap;

pub(super) const POINTS: usize = 24;
const MOST_TERMS: usize = 6_000;
/// Of the terms that might be one side of an `&` or an `|`, so many are paired.
const MOST_PAIRED: usize = 200;

/// A bit-vector's are signed.
pub(super) type Values = [i64; POINTS];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operation {
    Plain(Op),
    /// The operand that stands in this order to the other.
    Extremum(Op),
}

#[derive(Clone, Copy)]
enum Made {
    Given(Term),
    Unary(Op, usize),
    Binary(Operation, usize, usize),
}

pub(super) struct Bank {
    sort: Sort,
    operations: Vec<Operation>,
    /// Each with its tokens.
    terms: Vec<(Values, usize, Made)>,
    positions: FxHashMap<Values, usize>,
}

impl Bank {
    /// Of terms over these leaves that are at most this long.
    pub fn new(
        sort: Sort,
        leaves: &[(Term, Values)],
        operations: Vec<Operation>,
        most_tokens: usize,
    ) -> Bank {
        let mut bank =
            Bank { sort, operations, terms: Vec::new(), positions: FxHashMap::default() };
        leaves.iter().for_each(|&(leaf, values)| bank.add(leaf, values, 1));
        let mut levels = vec![0..0, 0..bank.terms.len()];
        for tokens in 2..=most_tokens {
            let start = bank.terms.len();
            for operation in bank.operations.clone() {
                if let Operation::Plain(op @ (Op::Neg | Op::Abs | Op::BvNeg | Op::BvNot)) =
                    operation
                {
                    levels[tokens - 1]
                        .clone()
                        .for_each(|it| bank.offer(tokens, Made::Unary(op, it)));
                    continue;
                }
                for left in (1..tokens - 1).flat_map(|it| levels[it].clone()) {
                    for right in levels[tokens - 1 - bank.terms[left].1].clone() {
                        let is_repeat = is_commutative(operation) && left > right;
                        if !is_repeat && bank.terms.len() < MOST_TERMS {
                            bank.offer(tokens, Made::Binary(operation, left, right));
                        }
                    }
                }
            }
            levels.push(start..bank.terms.len());
        }
        bank
    }

    pub fn add(&mut self, term: Term, values: Values, tokens: usize) {
        self.keep(values, tokens, Made::Given(term));
    }

    fn offer(&mut self, tokens: usize, made: Made) {
        if let Some(values) = self.values(made) {
            self.keep(values, tokens, made);
        }
    }

    fn keep(&mut self, values: Values, tokens: usize, made: Made) {
        if self.positions.get(&values).is_none_or(|&known| tokens < self.terms[known].1) {
            self.positions.insert(values, self.terms.len());
            self.terms.push((values, tokens, made));
        }
    }

    fn values(&self, made: Made) -> Option<Values> {
        match made {
            Made::Given(_) => None,
            Made::Unary(op, at) => {
                self.apply(Operation::Plain(op), &self.terms[at].0, &[0; POINTS])
            }
            Made::Binary(operation, a, b) => {
                self.apply(operation, &self.terms[a].0, &self.terms[b].0)
            }
        }
    }

    fn apply(&self, operation: Operation, a: &Values, b: &Values) -> Option<Values> {
        let unused = i64::BITS - self.sort.width().unwrap_or(i64::BITS);
        let mut values = [0; POINTS];
        for (value, (&a, &b)) in values.iter_mut().zip(a.iter().zip(b)) {
            *value = applied(operation, a, b, unused)? << unused >> unused;
        }
        Some(values)
    }

    /// The shortest term with these values that is one operator away from the bank's, or in it, if
    /// it has fewer tokens than `longest`.
    pub fn find(&self, pool: &mut Pool, goal: &Values, longest: usize) -> Option<Term> {
        use Op::*;
        let mut best = self.positions.get(goal).map(|&at| (self.terms[at].1, self.terms[at].2));
        let mut consider = |made: Made, operands: &[usize]| {
            let tokens = 1 + operands.iter().map(|&at| self.terms[at].1).sum::<usize>();
            if best.is_none_or(|(best, _)| tokens < best) && self.values(made) == Some(*goal) {
                best = Some((tokens, made));
            }
        };
        let at = |op, a: &Values, b: &Values| {
            self.positions.get(&self.apply(Operation::Plain(op), a, b)?).copied()
        };
        let (subtract, add) = if self.sort.width().is_some() { (BvSub, BvAdd) } else { (Sub, Add) };
        let short = || (0..self.terms.len()).filter(|&it| self.terms[it].1 + 2 < longest);
        for &operation in &self.operations {
            let binary = |a, b| Made::Binary(operation, a, b);
            match operation {
                Operation::Plain(op @ (Neg | BvNeg | BvNot)) => {
                    at(op, goal, goal)
                        .into_iter()
                        .for_each(|it| consider(Made::Unary(op, it), &[it]));
                }
                Operation::Plain(Abs) => {
                    short().for_each(|it| consider(Made::Unary(Abs, it), &[it]))
                }
                Operation::Plain(op @ (Add | BvAdd | Sub | BvSub | BvXor)) => {
                    let inverse = if op == add {
                        subtract
                    } else if op == subtract {
                        add
                    } else {
                        op
                    };
                    for known in short().filter(|&it| 2 * self.terms[it].1 < longest) {
                        let values = &self.terms[known].0;
                        let pairs = [
                            at(inverse, goal, values).map(|it| (it, known)),
                            at(op, values, goal).map(|it| (known, it)),
                        ];
                        pairs
                            .into_iter()
                            .flatten()
                            .for_each(|(a, b)| consider(binary(a, b), &[a, b]));
                    }
                }
                Operation::Plain(BvAnd | BvOr) | Operation::Extremum(_) => {
                    let absorbs =
                        |&it: &usize| self.apply(operation, &self.terms[it].0, goal) == Some(*goal);
                    let sides: Vec<usize> = short().filter(absorbs).take(MOST_PAIRED).collect();
                    for (position, &b) in sides.iter().enumerate() {
                        sides[..position].iter().for_each(|&a| consider(binary(a, b), &[a, b]));
                    }
                }
                Operation::Plain(_) => {
                    let leaves = || short().filter(|&it| self.terms[it].1 == 1);
                    for a in short().filter(|&it| self.terms[it].1 > 3) {
                        leaves().for_each(|b| consider(binary(a, b), &[a, b]));
                    }
                }
            }
        }
        best.filter(|&(tokens, _)| tokens < longest).map(|(_, made)| self.term(pool, made))
    }

    fn term(&self, pool: &mut Pool, made: Made) -> Term {
        let mut operand = |at: usize| self.term(pool, self.terms[at].2);
        match made {
            Made::Given(term) => term,
            Made::Unary(op, inner) => {
                let inner = operand(inner);
                pool.app(op, &[inner])
            }
            Made::Binary(operation, a, b) => {
                let mut pair = [operand(a), operand(b)];
                // `2 * x`, but `x + 2`.
                let leads = matches!(operation, Operation::Plain(Op::Mul | Op::BvMul));
                if is_commutative(operation) {
                    pair.sort_by_key(|&it| pool.value(it).is_some() != leads);
                }
                match operation {
                    Operation::Plain(op) => pool.app(op, &pair),
                    Operation::Extremum(order) => {
                        let stays = pool.app(order, &pair);
                        pool.ite(stays, pair[0], pair[1])
                    }
                }
            }
        }
    }
}

fn is_commutative(operation: Operation) -> bool {
    match operation {
        Operation::Plain(op) => op.is_associative(),
        Operation::Extremum(_) => true,
    }
}

/// On the low bits of the operands, all but `unused`. It only guides the search, which is proved.
fn applied(operation: Operation, a: i64, b: i64, unused: u32) -> Option<i64> {
    use Op::*;
    let unsigned = |it: i64| (it << unused) as u64 >> unused;
    let distance = unsigned(b).min(64) as u32;
    Some(match operation {
        Operation::Extremum(Le | BvSle) => a.min(b),
        Operation::Extremum(_) => a.max(b),
        Operation::Plain(op) => match op {
            Add | BvAdd => a.wrapping_add(b),
            Sub | BvSub => a.wrapping_sub(b),
            Mul | BvMul => a.wrapping_mul(b),
            Neg | BvNeg => a.wrapping_neg(),
            Abs => a.wrapping_abs(),
            Div => a.checked_div_euclid(b)?,
            Mod => a.checked_rem_euclid(b)?,
            BvNot => !a,
            BvAnd => a & b,
            BvOr => a | b,
            BvXor => a ^ b,
            BvShl => a.unbounded_shl(distance),
            BvAshr => a.unbounded_shr(distance),
            BvLshr => unsigned(a).unbounded_shr(distance) as i64,
            BvUdiv => unsigned(a).checked_div(unsigned(b))? as i64,
            BvUrem => unsigned(a).checked_rem(unsigned(b))? as i64,
            BvSdiv => a.checked_div(b)?,
            BvSrem => a.checked_rem(b)?,
            _ => return None,
        },
    })
}
