//! The shortest way to write a shape: where its negations go, and which connectives it takes.

use entail_logic::{Form, Op, Pool, Reading, Term};

use super::literals::{Literal, Spelled};
use super::shape::{Shape, members};
use crate::measure::{TOKEN, reluctance};

pub(super) struct Speller<'a> {
    pub pool: &'a mut Pool,
    pub literals: &'a [Literal],
    pub reading: Reading,
    pub form: Option<Form>,
}

/// The negation, then the formula itself.
type Both = [Spelled; 2];

impl Speller<'_> {
    pub fn spelled(&mut self, shape: &Shape) -> Spelled {
        self.both(shape)[1]
    }

    /// For a part that may end up with either sign.
    pub fn price(&mut self, shape: &Shape) -> usize {
        self.both(shape).iter().map(|it| it.price).sum()
    }

    fn both(&mut self, shape: &Shape) -> Both {
        let parts = match shape {
            Shape::Atom(atom) => return [false, true].map(|it| self.literals[*atom].spelled(it)),
            Shape::Not(inner) => {
                let [negation, itself] = self.both(inner);
                return [itself, negation];
            }
            Shape::All(parts) | Shape::Odd(parts) => parts,
        };
        // In the input's order.
        let mut parts: Vec<&Shape> = parts.iter().collect();
        parts.sort_by_cached_key(|part| {
            let mut places: Vec<_> =
                members(part.atoms()).map(|it| self.literals[it].place).collect();
            places.sort_unstable();
            places
        });
        let parts: Vec<Both> = parts.into_iter().map(|part| self.both(part)).collect();
        match shape {
            Shape::Odd(_) if self.form.is_some() => self.without_xor(&parts),
            Shape::Odd(_) => self.sum(&parts),
            _ => self.conjunction(&parts),
        }
    }

    fn conjunction(&mut self, parts: &[Both]) -> Both {
        let signed = |parts: &[Both], sign: bool| -> Vec<Spelled> {
            parts.iter().map(|part| part[usize::from(sign)]).collect()
        };
        let mut itself = vec![self.apply(Op::And, &signed(parts, true))];
        let mut negation = vec![self.apply(Op::Or, &signed(parts, false))];
        let (denied, others): (Vec<Both>, Vec<Both>) =
            parts.iter().partition(|[negation, itself]| negation.price < itself.price);
        if self.form.is_none() && denied.len() > 1 {
            let any = self.apply(Op::Or, &signed(&denied, false));
            let none = self.apply(Op::Not, &[any]);
            itself.push(self.apply(Op::And, &[signed(&others, true), vec![none]].concat()));
        }
        let (mut premises, mut conclusions): (Vec<Both>, Vec<Both>) =
            parts.iter().partition(|[negation, itself]| itself.price < negation.price);
        if self.form.is_none() && !premises.is_empty() {
            let all = self.apply(Op::And, &signed(&premises, true));
            let not_all = self.apply(Op::Not, &[all]);
            negation
                .push(self.apply(Op::Or, &[vec![not_all], signed(&conclusions, false)].concat()));
            if conclusions.is_empty() {
                conclusions.extend(premises.pop());
            }
            let premise = self.apply(Op::And, &signed(&premises, true));
            let conclusion = self.apply(Op::Or, &signed(&conclusions, false));
            negation.push(self.apply(Op::Implies, &[premise, conclusion]));
        }
        let [mut negation, mut itself] = [negation, itself].map(cheapest);
        if self.form.is_none() {
            let [denial, double] = [itself, negation].map(|it| self.apply(Op::Not, &[it]));
            (negation, itself) = (cheapest([negation, denial]), cheapest([itself, double]));
        }
        [negation, itself]
    }

    /// Each summand takes its shorter sign, and the last `xor` or `=` makes up for that.
    fn sum(&mut self, parts: &[Both]) -> Both {
        let turned =
            parts.iter().filter(|[negation, itself]| negation.price < itself.price).count();
        let mut summands: Vec<Spelled> = parts.iter().map(|&[a, b]| cheapest([b, a])).collect();
        let odd = self.apply(Op::Xor, &summands);
        let last = summands.pop().expect("a sum has two summands");
        let others = self.apply(Op::Xor, &summands);
        let even = self.apply(Op::Eq, &[others, last]);
        if turned % 2 == 0 { [even, odd] } else { [odd, even] }
    }

    fn without_xor(&mut self, parts: &[Both]) -> Both {
        parts[1..].iter().fold(parts[0], |[no, yes], &[not_next, next]| {
            [[[yes, next], [no, not_next]], [[yes, not_next], [no, next]]].map(|cases| {
                let cases = cases.map(|case| self.apply(Op::And, &case));
                self.apply(Op::Or, &cases)
            })
        })
    }

    fn apply(&mut self, op: Op, operands: &[Spelled]) -> Spelled {
        let (pool, reading) = (&mut *self.pool, self.reading);
        let signs = match operands {
            [] => return Spelled { term: Term::from_bool(op == Op::And), price: TOKEN },
            [only] if op != Op::Not => return *only,
            _ if reading.writes_once(op) => 1,
            _ => operands.len().max(2) - 1,
        };
        let terms: Vec<Term> = operands.iter().map(|it| it.term).collect();
        let merged =
            terms.iter().filter(|&&it| reading.writes_once(op) && pool.op(it) == op).count();
        let term = pool.app(op, &terms);
        let inside: usize = operands.iter().map(|it| it.price).sum();
        let price = inside + TOKEN * signs + reluctance(pool, reading, term) - TOKEN * merged;
        Spelled { term, price }
    }
}

fn cheapest(spellings: impl IntoIterator<Item = Spelled>) -> Spelled {
    spellings.into_iter().min_by_key(|it| it.price).expect("there is a plain spelling")
}
