//! Random values that are likely to matter: the formula's own literals, and numbers near them.

use std::rc::Rc;

use entail_logic::{Bits, Interpretation, Op, Pool, Sort, Term, Value};
use fastrand::Rng;
use num_bigint::BigInt;
use num_rational::BigRational;

#[derive(Clone)]
pub(crate) struct Guess {
    literals: Rc<[Value]>,
    pub rng: Rng,
}

/// A bit-vector counts as signed.
pub(crate) fn number(value: &Value) -> Option<BigRational> {
    value.as_bits().map(|bits| bits.signed().into()).or_else(|| value.to_rational())
}

/// Rounded down or wrapped to fit the sort.
pub(crate) fn value_of(sort: &Sort, number: &BigRational) -> Option<Value> {
    match *sort {
        Sort::Int => Some(Value::Int(number.floor().to_integer())),
        Sort::Real => Some(Value::Real(number.clone())),
        Sort::BitVec(width) => {
            Some(Value::Bits(Bits::wrapping(width, &number.floor().to_integer())))
        }
        _ => None,
    }
}

impl Guess {
    /// The same formula always gets the same guesses.
    pub fn new(pool: &Pool, formulas: &[Term]) -> Guess {
        let terms = pool.postorder(formulas).into_iter();
        let literals = terms.filter_map(|term| pool.value(term).cloned()).collect();
        Guess { literals, rng: Rng::with_seed(1) }
    }

    pub fn fork(&mut self) -> Guess {
        Guess { literals: self.literals.clone(), rng: self.rng.fork() }
    }

    pub fn of(&mut self, sort: &Sort) -> Value {
        let known: Vec<&Value> = self.literals.iter().filter(|it| it.sort() == *sort).collect();
        let rng = &mut self.rng;
        if !sort.is_numeric() && sort.width().is_none() {
            return match (sort, Value::all_of(sort, 16)) {
                (_, Some(mut all)) => all.swap_remove(rng.usize(..all.len())),
                (Sort::Declared(name), _) => Value::Element(name.clone(), rng.u32(..4)),
                _ => {
                    let chosen = known.get(rng.usize(..=known.len()));
                    chosen.map_or_else(|| Value::default_of(sort), |&it| it.clone())
                }
            };
        }
        let whole = |it: i64| BigRational::from(BigInt::from(it));
        let mut landmark = || rng.choice(&known).and_then(|it| number(it)).unwrap_or_default();
        let (a, b) = (landmark(), landmark());
        let number = match rng.u8(..10) {
            0..=3 => a + whole(rng.i64(-1..=1)),
            4 => a - b + whole(rng.i64(-1..=1)),
            5 => (a + b + whole(rng.i64(-1..=1))) / whole(2),
            6 | 7 if sort.width().is_some() => whole(rng.i64(..)),
            6 => a * whole(rng.i64(-2..=2)) + whole(rng.i64(-20..=20)),
            _ => whole(rng.i64(-4..=4)),
        };
        value_of(sort, &number).expect("the sort is one of numbers")
    }
}

impl Interpretation for Guess {
    fn value(&mut self, _: &Pool, _: Op, _: &[&Value], sort: &Sort) -> Option<Value> {
        Some(self.of(sort))
    }
}
