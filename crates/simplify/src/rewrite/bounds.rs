//! Comparisons with constants, read as sets of values, and the merging of those on one subject.

use std::rc::Rc;

use entail_logic::{Bits, Linear, Op, Sort, Term, number_of};
use indexmap::IndexMap;
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

use super::{Ranges, Rewriter, atom_of};

/// Sets with more cuts are not tracked, so that many disequalities cost no quadratic time.
pub(crate) const MOST_CUTS: usize = 64;

impl Rewriter<'_> {
    /// All values of a sort. Those of a bit-vector are its unsigned ones.
    pub(crate) fn universe(sort: &Sort) -> Ranges {
        match sort.width() {
            Some(width) => arc(width, BigInt::zero(), BigInt::one() << width),
            None => Ranges::everything(),
        }
    }

    /// A literal as "this subject has one of these values".
    pub(crate) fn bound(&mut self, literal: Term) -> Option<Rc<(Term, Ranges)>> {
        if let Some(known) = self.bounds.get(&literal) {
            return known.clone();
        }
        let bound = match (self.pool.op(literal), self.pool.args(literal)) {
            (Op::Not, &[atom]) => self.bound(atom).map(|bound| {
                (
                    bound.0,
                    bound.1.complement().intersection(&Self::universe(self.pool.sort(bound.0))),
                )
            }),
            (op @ (Op::Eq | Op::Le), &[a, b]) if self.pool.sort(a).is_numeric() => {
                self.numeric_bound(op, a, b)
            }
            (op @ (Op::Eq | Op::BvUle | Op::BvSle), &[a, b]) => self.bit_vector_bound(op, a, b),
            _ => None,
        };
        self.bounds.entry(literal).or_insert(bound.map(Rc::new)).clone()
    }

    fn numeric_bound(&mut self, op: Op, a: Term, b: Term) -> Option<(Term, Ranges)> {
        let difference = Linear::difference(self.pool, a, b);
        let content = Some(difference.content()).filter(|_| !difference.multiples.is_empty())?;
        let mut subject = difference.scaled(&content.recip());
        let limit = -std::mem::take(&mut subject.constant);
        let (below, above) = match subject.sort {
            Sort::Int => {
                ((limit.ceil(), false), ((limit.floor().to_integer() + 1u8).into(), false))
            }
            _ => ((limit.clone(), false), (limit, true)),
        };
        let values = match op {
            Op::Eq => Ranges::between(below, above),
            _ if content.is_negative() => Ranges::below(below).complement(),
            _ => Ranges::below(above),
        };
        Some((subject.build(self.pool), values))
    }

    fn bit_vector_bound(&mut self, op: Op, a: Term, b: Term) -> Option<(Term, Ranges)> {
        let width = self.pool.sort(a).width()?;
        let (term, constant) = if self.is_literal(a) { (b, a) } else { (a, b) };
        let limit = self.pool.value(constant)?.as_bits()?.to_integer(op == Op::BvSle);
        let (least, greatest) = Bits::range(width, op == Op::BvSle);
        let (first, last) = match op {
            Op::Eq => (limit.clone(), limit),
            _ if term == a => (least, limit),
            _ => (limit, greatest),
        };
        let mut subject = Linear::of(self.pool, term);
        let offset = std::mem::take(&mut subject.constant).to_integer();
        let subject = if offset.is_zero() { term } else { subject.build(self.pool) };
        Some((subject, arc(width, &first - offset, last - first + 1)))
    }

    /// A constant or an equality for a bound that leaves no value, every value or one.
    pub(super) fn narrow_bound(&mut self, atom: Term) -> Option<Term> {
        let bound = self.bound(atom)?;
        let opposite = self.pool.not(atom);
        let outside = self.bound(opposite)?;
        let whole = *self.pool.sort(bound.0) != Sort::Real;
        if bound.1.is_empty() || outside.1.is_empty() {
            return Some(Term::from_bool(outside.1.is_empty()));
        }
        let inside = bound.1.single(whole);
        let value = self.constant_like(bound.0, inside.or(outside.1.single(whole))?);
        let equality = self.equal(bound.0, value);
        Some(if inside.is_some() { equality } else { self.pool.not(equality) })
    }

    pub(crate) fn constant_like(&mut self, term: Term, number: &BigRational) -> Term {
        Linear::of(self.pool, term).number(self.pool, number)
    }

    /// Replaces the bounds on each subject by fewer that say the same.
    pub(super) fn merge_bounds(&mut self, op: Op, mut operands: Vec<Term>) -> Vec<Term> {
        let mut by_subject: IndexMap<Term, Vec<usize>> = IndexMap::new();
        for (position, &operand) in operands.iter().enumerate() {
            if let Some(bound) = self.bound(operand) {
                by_subject.entry(bound.0).or_default().push(position);
            }
        }
        // A disjunction is the negated conjunction of its negated operands.
        let signed =
            |this: &mut Self, literal| if op == Op::And { literal } else { this.pool.not(literal) };
        for (subject, positions) in
            by_subject.into_iter().filter(|(_, at)| (2..=MOST_CUTS).contains(&at.len()))
        {
            let literals: Vec<Term> =
                positions.iter().map(|&position| signed(self, operands[position])).collect();
            if let Some(fewer) = self.fewer_bounds(subject, &literals) {
                for (nth, &position) in positions.iter().enumerate() {
                    operands[position] =
                        signed(self, fewer.get(nth).copied().unwrap_or(Term::TRUE));
                }
            }
        }
        operands.retain(|&operand| operand != Term::from_bool(op == Op::And));
        operands
    }

    fn values_allowed(&mut self, subject: Term, literals: &[Term]) -> Option<Ranges> {
        literals.iter().try_fold(Self::universe(self.pool.sort(subject)), |values, &literal| {
            Some(values.intersection(&self.bound(literal).filter(|bound| bound.0 == subject)?.1))
        })
    }

    /// One or two literals that allow just what these allow together.
    fn fewer_bounds(&mut self, subject: Term, literals: &[Term]) -> Option<Vec<Term>> {
        let values = self.values_allowed(subject, literals)?;
        if values.is_empty() {
            return Some(vec![Term::FALSE]);
        }
        if values.cuts.len() > 4 {
            return None;
        }
        let mut candidates = literals.to_vec();
        candidates.extend(self.bounds_at_cuts(subject, &values));
        candidates.retain(|&literal| {
            self.bound(literal).is_some_and(|bound| bound.1.intersection(&values) == values)
        });
        let singles = candidates.iter().map(|&literal| vec![literal]);
        let pairs = candidates
            .iter()
            .enumerate()
            .flat_map(|(i, &b)| candidates[..i].iter().map(move |&a| vec![a, b]));
        let mut choices = singles.chain(pairs).take_while(|choice| choice.len() < literals.len());
        choices.find(|choice| self.values_allowed(subject, choice).as_ref() == Some(&values))
    }

    /// The comparisons of the subject whose truth changes where membership in `values` does.
    fn bounds_at_cuts(&mut self, subject: Term, values: &Ranges) -> Vec<Term> {
        let sort = self.pool.sort(subject).clone();
        let orders: &[Op] = if sort.is_numeric() { &[Op::Le] } else { &[Op::BvSle, Op::BvUle] };
        let mut atoms = Vec::new();
        for (number, above) in &values.cuts {
            let at = self.constant_like(subject, number);
            atoms.push(self.pool.app(Op::Eq, &[subject, at]));
            let last_before = if sort == Sort::Real {
                at
            } else {
                self.constant_like(subject, &(number - BigRational::one()))
            };
            let sides =
                if sort == Sort::Real && !above { [at, subject] } else { [subject, last_before] };
            atoms.extend(orders.iter().map(|&order| self.pool.app(order, &sides)));
        }
        atoms.into_iter().flat_map(|atom| [atom, self.pool.not(atom)]).collect()
    }

    /// Whether a literal compares something with a constant, or is a Boolean variable.
    pub(crate) fn fixes_a_value(&self, literal: Term) -> bool {
        let args = self.pool.args(atom_of(self.pool, literal).0);
        args.is_empty()
            || args.len() == 2 && args.iter().any(|&arg| number_of(self.pool, arg).is_some())
    }
}

/// `count` consecutive bit-vectors from `first`, wrapping around.
fn arc(width: u32, first: BigInt, count: BigInt) -> Ranges {
    let cut = |number: BigInt| (number.into(), false);
    let (size, first) = (BigInt::one() << width, Bits::wrapping(width, &first).unsigned());
    let end = &first + count;
    if end <= size {
        return Ranges::between(cut(first), cut(end));
    }
    let gap = Ranges::between(cut(end - &size), cut(first));
    gap.complement().intersection(&Ranges::between(cut(BigInt::zero()), cut(size)))
}
