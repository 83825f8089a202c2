//! Solver-free rewriting: rebuilds a term from the leaves up, with local rules at each operator.
//!
//! The result is in a normal form in which equal things tend to be identical: no `=>`, `distinct`
//! or binary `xor`, and of the orders only `<=`, possibly negated. `polish` undoes that for people.

mod arrays;
mod bits;
mod bounds;
mod compare;
mod factor;
mod ite;
mod junction;
mod linear;
mod ranges;
mod slices;

use std::rc::Rc;

pub(crate) use bounds::MOST_CUTS;
use entail_logic::{Op, Pool, Sort, Term, TermMap, TermSet, Value, apply_to_values};

pub(crate) use ranges::Ranges;
use rustc_hash::FxHashMap;

/// Rules that help some formulas and hurt others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    /// `ite(c, x = a, x = b)` becomes `x = ite(c, a, b)`.
    pub merge_equalities: bool,
    /// `ite(c, 1, t) = 2` becomes `!c && t = 2`.
    pub split_ites: bool,
    /// All logic on one-bit vectors becomes Boolean, not only that on conditions.
    pub lift_bits: bool,
}

pub struct Rewriter<'p> {
    pub pool: &'p mut Pool,
    pub style: Style,
    bounds: TermMap<Option<Rc<(Term, Ranges)>>>,
    slices: TermMap<Rc<[slices::Slice]>>,
    split_comparisons: FxHashMap<(Op, Term, Term), Term>,
}

/// How often each term is an operand of one of these.
pub(crate) fn count_uses(pool: &Pool, terms: &[Term]) -> TermMap<usize> {
    let mut uses = TermMap::default();
    for &operand in terms.iter().flat_map(|&term| pool.args(term)) {
        *uses.entry(operand).or_default() += 1;
    }
    uses
}

/// A formula without its negation, and whether it had none.
pub(crate) fn atom_of(pool: &Pool, literal: Term) -> (Term, bool) {
    if pool.op(literal) == Op::Not { (pool.args(literal)[0], false) } else { (literal, true) }
}

/// Whether it is an equality, a disequality or an order.
pub(crate) fn compares(op: Op) -> bool {
    matches!(op, Op::Eq | Op::Distinct) || op.negated().is_some()
}

pub(crate) fn dual(junction: Op) -> Op {
    if junction == Op::And { Op::Or } else { Op::And }
}

impl<'p> Rewriter<'p> {
    pub fn new(pool: &'p mut Pool, style: Style) -> Rewriter<'p> {
        let (bounds, slices, split_comparisons) = Default::default();
        Rewriter { pool, style, bounds, slices, split_comparisons }
    }

    pub fn rewrite(&mut self, root: Term) -> Term {
        self.substitute(root, &mut TermMap::default())
    }

    /// Rewrites with the keys of `images` replaced. The map also remembers the terms in between.
    pub fn substitute(&mut self, root: Term, images: &mut TermMap<Term>) -> Term {
        let order = self.pool.postorder_where(&[root], |term| !images.contains_key(&term));
        let uses = count_uses(self.pool, &order);
        // Flattening a shared operand would copy it into each of its users.
        let is_private = |term: Term| uses[&term] == 1 && !images.contains_key(&term);
        let mut absorbed = TermSet::default();
        let mut plans = Vec::new();
        for &term in order.iter().rev() {
            if !absorbed.contains(&term) {
                plans.push((term, flattened(self.pool, term, is_private, &mut absorbed)));
            }
        }
        for (term, (op, operands)) in plans.into_iter().rev() {
            let signed = |(operand, positive)| {
                if positive { images[&operand] } else { self.pool.not(images[&operand]) }
            };
            let args: Vec<Term> = operands.into_iter().map(signed).collect();
            images.insert(term, if args.is_empty() { term } else { self.make(op, &args) });
        }
        images[&root]
    }

    /// The normal form of an operator on operands that are in normal form.
    pub fn make(&mut self, op: Op, args: &[Term]) -> Term {
        use Op::*;
        if let Some(value) = self.fold(op, args) {
            return value;
        }
        match (op, args) {
            (Not, &[operand]) => self.pool.not(operand),
            (And | Or, _) => self.junction(op, args),
            (Implies, &[premise, conclusion]) => {
                let negated = self.pool.not(premise);
                self.junction(Or, &[negated, conclusion])
            }
            (Xor | Distinct, &[a, b]) => {
                let equal = self.equal(a, b);
                self.pool.not(equal)
            }
            (Xor, [first, rest @ ..]) => rest.iter().fold(*first, |a, &b| self.make(Xor, &[a, b])),
            (Eq, &[a, b]) => self.equal(a, b),
            (Ite, &[condition, then, otherwise]) => self.ite(condition, then, otherwise),
            (_, &[a, b]) if op.negated().is_some() => self.order(op, a, b),
            (Add | Sub | Neg | Mul | RealDiv, _) => self.arithmetic(op, args),
            (Div | Mod, &[dividend, divisor]) => self.division(op, dividend, divisor),
            (Select, &[array, index]) => self.select(array, index),
            (Store, &[array, index, element]) => self.store(array, index, element),
            (Forall | Exists, [variables @ .., body]) => {
                let used = |v: &Term| {
                    self.pool
                        .as_variable(*v)
                        .is_some_and(|s| self.pool.loose_variables(*body).contains(&s))
                };
                let args: Vec<Term> =
                    variables.iter().copied().filter(used).chain([*body]).collect();
                if args.len() == 1 { *body } else { self.pool.app(op, &args) }
            }
            (Pattern | NoPattern, [body, ..]) => *body,
            (Field(at, field), &[built]) if matches!(self.pool.op(built), Construct(_, own) if own == at) => {
                self.pool.args(built)[field as usize]
            }
            (Is(at), &[built]) if let Construct(_, own) = self.pool.op(built) => {
                Term::from_bool(own == at)
            }
            (
                Apply(_) | Distinct | Float(_) | ConstArray(_) | Construct(..) | Unit | Text(_),
                _,
            ) => self.pool.app(op, args),
            _ if self.pool.sort(args[0]).width().is_some() => self.bit_vector(op, args),
            _ => self.pool.app(op, args),
        }
    }

    fn fold(&mut self, op: Op, args: &[Term]) -> Option<Term> {
        if args.iter().any(|&arg| self.pool.value(arg).is_none()) {
            return None;
        }
        let term = self.pool.try_app(op, args).ok()?;
        let values: Vec<&Value> = args.iter().filter_map(|&arg| self.pool.value(arg)).collect();
        let sort = Some(self.pool.sort(term)).filter(|sort| !matches!(sort, Sort::Array(_)))?;
        let value = apply_to_values(op, &values, sort)?;
        Some(self.pool.literal(value))
    }

    fn is_literal(&self, term: Term) -> bool {
        self.pool.value(term).is_some()
    }
}

/// The operator and signed operands of `root`, with negations pushed through private connectives
/// and private operands of the same associative operator spliced in. Those go into `absorbed`.
fn flattened(
    pool: &Pool,
    root: Term,
    is_private: impl Fn(Term) -> bool,
    absorbed: &mut TermSet,
) -> (Op, Vec<(Term, bool)>) {
    let effective = |term: Term, positive: bool| match pool.op(term) {
        Op::And | Op::Or | Op::Implies => {
            let op = if pool.op(term) == Op::And { Op::And } else { Op::Or };
            Some(if positive { op } else { dual(op) })
        }
        op => (positive && op.is_associative()).then_some(op),
    };
    let signed_operands = |term: Term, positive: bool| {
        let is_premise = move |position| position == 0 && pool.op(term) == Op::Implies;
        pool.args(term).iter().enumerate().map(move |(i, &arg)| (arg, positive != is_premise(i)))
    };
    let (top, positive) = match atom_of(pool, root) {
        (inner, false) if is_private(inner) && effective(inner, false).is_some() => (inner, false),
        _ => (root, true),
    };
    let Some(op) = effective(top, positive) else {
        return (pool.op(root), signed_operands(root, true).collect());
    };
    absorbed.extend((top != root).then_some(top));
    let mut operands = Vec::new();
    let mut pending: Vec<(Term, bool)> = signed_operands(top, positive).rev().collect();
    while let Some((term, positive)) = pending.pop() {
        let (inner, is_plain) = atom_of(pool, term);
        if !is_plain
            && is_private(term)
            && is_private(inner)
            && effective(inner, !positive) == Some(op)
            && op != Op::Xor
        {
            pending.push((inner, !positive));
        } else if is_private(term) && effective(term, positive) == Some(op) {
            pending.extend(signed_operands(term, positive).rev());
        } else {
            operands.push((term, positive));
            continue;
        }
        absorbed.insert(term);
    }
    (op, operands)
}
