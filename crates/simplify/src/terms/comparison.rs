//! The shortest way to write a comparison: which summands go on which side, strict or not, and
//! without divisions that a multiplication can undo.

use entail_logic::{Op, Pool, Reading, Sort, Term, number_of};
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

use super::factoring::Writer;
use super::polynomial::{Monomial, Polynomial};
use crate::measure::weight;

const MOST_READINGS: usize = 8;
const MOST_ISOLATED: usize = 3;
const MOST_CUT: usize = 8;

/// `difference op 0`, where `op` is `<=`, `<`, `=` or `distinct`.
#[derive(Clone, PartialEq)]
struct Relation {
    op: Op,
    difference: Polynomial,
}

/// The atom itself, unless another way to write it is better. One of a higher degree is left alone.
pub(crate) fn shortest_comparison(
    pool: &mut Pool,
    reading: Reading,
    atom: Term,
    degree: usize,
) -> Term {
    let relation = (reading.tokens(pool, atom) > 3).then(|| Relation::of(pool, atom)).flatten();
    let Some(relation) = relation.filter(|it| it.difference.degree() <= degree) else {
        return atom;
    };
    let mut relations = vec![relation.reduced()];
    for position in 0..MOST_READINGS {
        let Some(relation) = relations.get(position).cloned() else { break };
        let others = relation.without_division(pool).into_iter().map(Relation::reduced);
        relations.extend(others.filter(|it| !relations.contains(it)).collect::<Vec<_>>());
    }
    let mut writer = Writer::new(pool, reading);
    let mut ways = vec![atom];
    for relation in relations.iter().flat_map(Relation::either_strictness) {
        ways.extend(relation.written(&mut writer));
    }
    let negatives = |way: Term| {
        let is_negative = |&term: &Term| {
            matches!(pool.op(term), Op::Neg | Op::BvNeg)
                || pool.args(term).len() > 1
                    && term != way
                    && pool
                        .args(term)
                        .iter()
                        .any(|&it| number_of(pool, it).is_some_and(|it| it.is_negative()))
        };
        pool.postorder(&[way]).into_iter().filter(is_negative).count()
    };
    let divisions =
        |way| pool.postorder(&[way]).into_iter().filter(|&it| pool.op(it) == Op::Div).count();
    ways.into_iter()
        .min_by_key(|&way| (weight(pool, reading, way), divisions(way), negatives(way)))
        .unwrap_or(atom)
}

impl Relation {
    fn of(pool: &Pool, atom: Term) -> Option<Relation> {
        let (op, sides) = match (pool.op(atom), pool.args(atom)) {
            (op @ (Op::Le | Op::Lt | Op::Eq | Op::Distinct), &[a, b]) => (op, [a, b]),
            (op @ (Op::Ge | Op::Gt), &[a, b]) => (op.mirrored()?, [b, a]),
            _ => return None,
        };
        matches!(pool.sort(sides[0]), Sort::Int | Sort::Real | Sort::BitVec(2..)).then_some(())?;
        let [left, right] = sides.map(|side| Polynomial::of(pool, side));
        Some(Relation { op, difference: left?.minus(&right?) })
    }

    fn shifted(&self, op: Op, by: i32) -> Relation {
        let by = Polynomial::number(&self.difference.sort, BigRational::from_integer(by.into()));
        Relation { op, difference: self.difference.plus(&by) }
    }

    /// Divided by what the coefficients share. An order on integers is no longer strict.
    fn reduced(self) -> Relation {
        let sort = self.difference.sort.clone();
        if sort == Sort::Int && self.op == Op::Lt {
            return self.shifted(Op::Le, 1).reduced();
        }
        let [varying, _] = self.difference.parted(|monomial, _| !monomial.variables().is_empty());
        let divisor = match sort {
            Sort::Int => varying.content(),
            Sort::Real if varying.len() == 1 => varying.content(),
            Sort::Real => self.difference.content(),
            _ => return self,
        };
        let mut constant = self.difference.constant() / &divisor;
        match self.op {
            _ if sort == Sort::Real || constant.is_integer() => {}
            Op::Le => constant = constant.ceil(),
            op => {
                return Relation { op, difference: Polynomial::number(&sort, BigRational::one()) };
            }
        }
        let difference =
            varying.scaled(&divisor.recip()).plus(&Polynomial::number(&sort, constant));
        Relation { difference, ..self }
    }

    fn either_strictness(&self) -> Vec<Relation> {
        let has_other = self.op == Op::Le && self.difference.sort == Sort::Int;
        [self.clone()].into_iter().chain(has_other.then(|| self.shifted(Op::Lt, -1))).collect()
    }

    /// The same relation, with one `div` undone or one `mod` made plainer.
    fn without_division(&self, pool: &mut Pool) -> Vec<Relation> {
        let (mut found, int) = (Vec::new(), &Sort::Int);
        for (monomial, factor) in self.difference.summands() {
            let &[division] = monomial.variables() else { continue };
            let (op @ (Op::Div | Op::Mod), &[dividend, divisor]) =
                (pool.op(division), pool.args(division))
            else {
                continue;
            };
            let Some((by, whole)) = number_of(pool, divisor)
                .filter(Signed::is_positive)
                .zip(Polynomial::of(pool, dividend))
            else {
                continue;
            };
            let [_, rest] = self.difference.parted(|it, _| *it == monomial);
            let mut add = |difference| found.push(Relation { op: self.op, difference });
            if op == Op::Mod {
                let tested = -rest.constant() / &factor;
                let is_test = rest.degree() == 0 && self.op != Op::Le && tested.is_integer();
                if is_test && !tested.is_negative() && tested < by {
                    add(congruence(
                        pool,
                        &whole.minus(&Polynomial::number(int, tested)),
                        divisor,
                        &by,
                    ));
                }
                continue;
            }
            if self.op == Op::Le && factor.abs().is_one() {
                // `t div k <= s` is `t <= k * s + k - 1`, and `t div k >= s` is `t >= k * s`.
                let slack =
                    if factor.is_positive() { BigRational::one() - &by } else { Zero::zero() };
                add(whole
                    .scaled(&factor)
                    .plus(&rest.scaled(&by))
                    .plus(&Polynomial::number(int, slack)));
            } else if (&factor / &by).is_integer() {
                let remainder = Polynomial::variable(int, pool.app(Op::Mod, &[dividend, divisor]));
                add(rest.plus(&whole.minus(&remainder).scaled(&(factor / by))));
            }
        }
        found
    }

    fn written(&self, writer: &mut Writer) -> Vec<Term> {
        let Relation { op, difference } = self;
        if difference.degree() == 0 {
            let constant = difference.constant();
            return vec![Term::from_bool(match op {
                Op::Le => !constant.is_positive(),
                Op::Lt => constant.is_negative(),
                _ => constant.is_zero() == (*op == Op::Eq),
            })];
        }
        let is_constant = |monomial: &Monomial| monomial.variables().is_empty();
        let [positive, _] = difference.parted(|_, it| it.is_positive());
        let [varying, constant] = difference.parted(|it, _| !is_constant(it));
        let [rising, falling] = varying.parted(|_, it| it.is_positive());
        let entangled = difference.parted(|it, _| it.variables().len() > 1)[0].variables();
        let is_loose = |it: &Monomial| matches!(it.variables(), [only] if !entangled.is_empty() && !entangled.contains(only));
        // Each is what stays on the left.
        let mut lefts = Vec::from_iter((rising.len() == 0).then(|| constant.clone()));
        lefts.extend((falling.len() == 0).then(|| varying.clone()));
        lefts.extend([
            positive,
            rising.clone(),
            rising.plus(&constant),
            varying,
            constant,
            difference.clone(),
        ]);
        lefts.push(difference.minus(difference));
        for summand in difference.summands().filter(|(it, _)| is_loose(it)).take(MOST_ISOLATED) {
            let alone = Polynomial::new(&difference.sort, [summand]);
            lefts.extend([difference.minus(&alone), alone]);
        }
        // Sides cut by sign break up the factors of a long polynomial, and take long to try.
        lefts.retain(|left| {
            entangled.is_empty()
                || difference.len() <= MOST_CUT
                || left.len().min(left.minus(difference).len()) <= 1
        });
        let comparison = |left: Polynomial| {
            let right = left.minus(difference);
            let is_turned =
                left.degree() == 0 || right.len() == 1 && right.degree() == 1 && left.degree() > 1;
            let [a, b] = [left, right].map(|side| writer.term(&side));
            match is_turned {
                true => writer.pool.app(op.mirrored().unwrap_or(*op), &[b, a]),
                false => writer.pool.app(*op, &[a, b]),
            }
        };
        lefts.into_iter().map(comparison).collect()
    }
}

/// A difference that is zero just when the modulus divides this polynomial.
fn congruence(
    pool: &mut Pool,
    multiple: &Polynomial,
    modulus: Term,
    by: &BigRational,
) -> Polynomial {
    let int = &Sort::Int;
    let rest = |it: &BigRational| BigRational::from(it.numer().mod_floor(by.numer()));
    let nearest =
        |it: BigRational| Some(rest(&it)).filter(|it| it + it <= *by).unwrap_or(rest(&it) - by);
    let reduced =
        Polynomial::new(int, multiple.summands().map(|(it, factor)| (it, nearest(factor))));
    let is_negative =
        reduced.summands().all(|(it, factor)| it.variables().is_empty() || factor.is_negative());
    let reduced = if is_negative { reduced.negated() } else { reduced };
    let [varying, _] = reduced.parted(|monomial, _| !monomial.variables().is_empty());
    let wanted = Polynomial::number(int, rest(&-reduced.constant()));
    if varying.len() == 0 {
        return wanted;
    }
    let dividend = Writer::new(pool, Reading::Infix).term(&varying);
    Polynomial::variable(int, pool.app(Op::Mod, &[dividend, modulus])).minus(&wanted)
}
