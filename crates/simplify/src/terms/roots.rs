//! Linear factors of a polynomial. As the other variables move, a root in one variable that belongs
//! to such a factor moves along a line, so a few rational roots give the factor's coefficients.

use std::collections::{BTreeMap, BTreeSet};

use entail_logic::{Sort, Term};
use num_rational::BigRational;
use num_traits::ToPrimitive;

use super::polynomial::{Monomial, Polynomial};

/// Larger numbers take too long to factor.
const LARGEST_FACTORED: u64 = 1 << 26;
const MOST_TRIALS: usize = 32;
const MOST_VARIABLES: usize = 8;

type Point = BTreeMap<Term, BigRational>;

/// A factor of degree one and what is left, if the polynomial has a higher degree.
pub(super) fn linear_factor(polynomial: &Polynomial) -> Option<[Polynomial; 2]> {
    let variables = polynomial.variables();
    (polynomial.degree() > 1 && variables.len() <= MOST_VARIABLES).then_some(())?;
    let base: Point =
        variables.iter().copied().zip([2, -3, 5, -7, 11, -13, 17, -19].map(whole)).collect();
    let trials = variables.iter().flat_map(|&variable| trials(polynomial, variable, &base));
    trials.into_iter().find_map(|factor| {
        let factor = Polynomial::new(&polynomial.sort, factor.primitive().summands());
        let [quotient, rest] = polynomial.divided(&factor);
        (rest.len() == 0 && factor.degree() == 1).then_some([factor, quotient])
    })
}

fn whole(number: i64) -> BigRational {
    BigRational::from_integer(number.into())
}

fn trials(polynomial: &Polynomial, main: Term, base: &Point) -> Vec<Polynomial> {
    let exact = &Sort::Real;
    let moved = |other: Term, by: i64| {
        let mut point = base.clone();
        point.entry(other).and_modify(|it| *it += whole(by));
        roots(polynomial, main, &point)
    };
    let starts = roots(polynomial, main, base);
    let others = base.keys().filter(|&&other| other != main && !starts.is_empty());
    let moves: Vec<_> = others.map(|&it| (it, moved(it, 1), moved(it, 2))).collect();
    let lines = |root: BigRational| {
        let start =
            Polynomial::variable(exact, main).minus(&Polynomial::number(exact, root.clone()));
        moves.iter().fold(vec![start], |lines, (other, once, twice)| {
            let offset = Polynomial::variable(exact, *other)
                .minus(&Polynomial::number(exact, base[other].clone()));
            let slopes =
                once.iter().map(|it| it - &root).filter(|it| twice.contains(&(&root + it + it)));
            let tilted =
                |slope| lines.iter().map(|it| it.minus(&offset.scaled(&slope))).collect::<Vec<_>>();
            slopes.flat_map(tilted).take(MOST_TRIALS).collect()
        })
    };
    starts.into_iter().flat_map(lines).collect()
}

/// The rational ones in `main`, with the other variables as at the point.
fn roots(polynomial: &Polynomial, main: Term, point: &Point) -> Vec<BigRational> {
    let summands = polynomial.summands().map(|(monomial, coefficient)| {
        let (powers, others): (Vec<Term>, _) =
            monomial.variables().iter().partition(|&&it| it == main);
        (Monomial::new(powers), others.iter().fold(coefficient, |all, it| all * &point[it]))
    });
    let single = Polynomial::new(&Sort::Real, summands).primitive();
    let whole_summands =
        single.summands().map(|(power, it)| Some((power.variables().len() as u32, it.to_i64()?)));
    let summands: Vec<(u32, i64)> = whole_summands.collect::<Option<_>>().unwrap_or_default();
    let (Some(&(_, lowest)), Some(&(degree, highest))) = (summands.first(), summands.last()) else {
        return Vec::new();
    };
    // A false root, from wrapping round, fails the division later.
    let is_root = |&(above, below): &(i64, i64)| {
        let value = |&(power, coefficient): &(u32, i64)| {
            coefficient
                .wrapping_mul(above.wrapping_pow(power))
                .wrapping_mul(below.wrapping_pow(degree - power))
        };
        summands.iter().map(value).fold(0, i64::wrapping_add) == 0
    };
    let denominators = divisors(highest);
    let numerators = divisors(lowest).into_iter().flat_map(|it| [it, -it]).chain([0]);
    let ratios = numerators.flat_map(|above| denominators.iter().map(move |&below| (above, below)));
    let roots: BTreeSet<BigRational> =
        ratios.filter(is_root).map(|(a, b)| whole(a) / whole(b)).collect();
    roots.into_iter().collect()
}

fn divisors(number: i64) -> Vec<i64> {
    let Some(number) = Some(number.unsigned_abs()).filter(|&it| it <= LARGEST_FACTORED) else {
        return vec![1];
    };
    let small = (1..=number.isqrt()).filter(|it| number % it == 0);
    small.flat_map(|it| [it as i64, (number / it) as i64]).collect()
}
