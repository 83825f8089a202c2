//! Atoms that the formula lacks, but that may say it in fewer words.

use std::collections::{BTreeMap, BTreeSet};

use entail_logic::{Op, Pool, Sort, Term, TermMap, Value, number_of};
use indexmap::{IndexMap, IndexSet};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::samples::Samples;
use crate::{Rewriter, Style};

/// Of more terms than this, not every pair is compared.
const MOST_COMPARED: usize = 5;
/// Of more variables than this, no sums and differences are bounded.
const MOST_COMBINED: usize = 3;
const MOST_BOUNDED: usize = 8;
/// Points beyond a bound before we believe in it.
const LEAST_BEYOND: usize = 3;
/// Places where a formula of one variable may change its truth, for each to get a bound.
const MOST_CUTS: usize = 8;
const LARGEST_MODULUS: i64 = 64;

/// The orders that suit a sort: on bit-vectors, those that the formula uses.
fn orders(pool: &Pool, atoms: &[Term], sort: &Sort) -> Vec<Op> {
    use Op::*;
    let uses = |ops: [Op; 4]| atoms.iter().any(|&atom| ops.contains(&pool.op(atom)));
    match (sort, uses([BvUle, BvUlt, BvUge, BvUgt]), uses([BvSle, BvSlt, BvSge, BvSgt])) {
        (Sort::Int | Sort::Real, ..) => vec![Le],
        (Sort::BitVec(2..), true, true) => vec![BvSle, BvUle],
        (Sort::BitVec(2..), true, false) => vec![BvUle],
        (Sort::BitVec(2..), ..) => vec![BvSle],
        _ => Vec::new(),
    }
}

/// What is akin to these atoms, which are in the rewriter's normal form.
pub(super) fn relatives(pool: &mut Pool, atoms: &[Term]) -> Vec<Term> {
    let (mut found, mut sides) = (Vec::new(), IndexSet::new());
    for &atom in atoms {
        found.extend(cases(pool, atom));
        match (pool.op(atom), pool.args(atom)) {
            (Op::Eq, &[a, b]) => {
                sides.extend([a, b].into_iter().filter(|&it| !pool.sort(it).is_numeric()));
                for order in orders(pool, atoms, pool.sort(a)) {
                    found.extend([pool.app(order, &[a, b]), pool.app(order, &[b, a])]);
                }
                found.extend(other_values(pool, a));
            }
            (order @ (Op::Le | Op::BvSle | Op::BvUle), &[a, b]) => {
                found.push(pool.eq(a, b));
                if pool.value(b).is_none() || *pool.sort(a) == Sort::Real {
                    found.push(pool.app(order, &[b, a]));
                }
            }
            (Op::Is(_), &[tested]) => found.extend(other_values(pool, tested)),
            _ => {}
        }
    }
    sides.retain(|&side| pool.sort(side).width().is_none());
    sides.extend(pool.constants(atoms).into_iter().filter(|&it| !pool.is_bool(it)));
    let sides = Vec::from_iter(sides);
    for (a, b) in pairs(&sides).filter(|_| sides.len() <= MOST_COMPARED) {
        if pool.sort(a) == pool.sort(b) && *pool.sort(a) != Sort::Regex {
            found.push(pool.eq(a, b));
            for order in orders(pool, atoms, pool.sort(a)) {
                found.extend([pool.app(order, &[a, b]), pool.app(order, &[b, a])]);
            }
        }
    }
    found
}

/// For tests of one term against masks, the tests of two or all of those masks at once.
pub(super) fn joined_masks(pool: &mut Pool, atoms: &[Term]) -> Vec<Term> {
    let mut tests: IndexMap<Term, Vec<[Term; 2]>> = IndexMap::new();
    for &atom in atoms {
        if let (Op::Eq | Op::Distinct, &[masked, bits]) = (pool.op(atom), pool.args(atom))
            && let (Op::BvAnd, &[subject, mask]) = (pool.op(masked), pool.args(masked))
            && [mask, bits].iter().all(|&it| pool.value(it).is_some())
        {
            tests.entry(subject).or_default().push([mask, bits]);
        }
    }
    let mut found = Vec::new();
    for (subject, tests) in
        tests.into_iter().filter(|(_, it)| (2..=MOST_COMPARED).contains(&it.len()))
    {
        for group in pairs(&tests).map(|(a, b)| vec![a, b]).chain([tests.clone()]) {
            let [mask, bits] = [0, 1].map(|side| {
                let union =
                    pool.app(Op::BvOr, &Vec::from_iter(group.iter().map(|test| test[side])));
                Rewriter::new(pool, Style::default()).rewrite(union)
            });
            let masked = pool.app(Op::BvAnd, &[subject, mask]);
            found.extend([pool.eq(masked, bits), pool.eq(masked, mask)]);
        }
    }
    found
}

fn pairs<T: Copy>(terms: &[T]) -> impl Iterator<Item = (T, T)> {
    (0..terms.len()).flat_map(move |later| terms[..later].iter().map(move |&it| (it, terms[later])))
}

/// A test for each constructor of the term's datatype.
fn other_values(pool: &mut Pool, term: Term) -> Vec<Term> {
    let sort = pool.sort(term).clone();
    let count = sort.datatype().map_or(0, |it| it.constructors().len().min(MOST_CUTS) as u32);
    let test = |at| match pool.construct(&sort, at, &[]) {
        Ok(value) => pool.eq(term, value),
        Err(_) => pool.app(Op::Is(at), &[term]),
    };
    (0..count).map(test).collect()
}

/// The conditions of the choices within an atom, and the atom for each way that they go.
fn cases(pool: &mut Pool, atom: Term) -> Vec<Term> {
    let (mut found, mut pending) = (Vec::new(), vec![atom]);
    while let Some(atom) = pending.pop().filter(|_| found.len() < 4 * MOST_CUTS) {
        let is_choice = |&term: &Term| matches!(pool.op(term), Op::Ite | Op::Abs);
        let Some(choice) = pool.postorder(&[atom]).into_iter().rfind(is_choice) else {
            found.push(atom);
            continue;
        };
        let [condition, then, otherwise] = match *pool.args(choice) {
            [inner] => {
                let zero = pool.number(&pool.sort(inner).clone(), 0);
                [pool.app(Op::Ge, &[inner, zero]), inner, pool.app(Op::Neg, &[inner])]
            }
            ref parts => [parts[0], parts[1], parts[2]],
        };
        found.extend(pool.atoms(&[condition]));
        let instance = |branch| pool.substitute(atom, &mut TermMap::from_iter([(choice, branch)]));
        pending.extend([then, otherwise].map(instance));
    }
    found
}

/// Bounds, values and remainders that the samples suggest.
pub(super) fn observed(pool: &mut Pool, atoms: &[Term], samples: &mut Samples) -> Vec<Term> {
    let mut subjects = pool.constants(atoms);
    let is_alone = subjects.len() == 1;
    subjects.retain(|&it| matches!(pool.sort(it), Sort::Int | Sort::BitVec(2..)));
    subjects.truncate(MOST_BOUNDED);
    let mut integers = subjects.clone();
    integers.retain(|&it| *pool.sort(it) == Sort::Int && subjects.len() <= MOST_COMBINED);
    for (a, b) in pairs(&integers) {
        subjects.extend([Op::Add, Op::Sub].map(|op| pool.app(op, &[a, b])));
    }
    let divisions =
        pool.postorder(atoms).into_iter().filter(|&it| matches!(pool.op(it), Op::Div | Op::Mod));
    let moduli = divisions.filter_map(|it| number_of(pool, pool.args(it)[1])?.to_i64());
    let mut moduli: Vec<i64> = moduli.filter(|&it| it > 0).collect();
    let lcm = moduli.iter().try_fold(1, |all: i64, it| (all / all.gcd(it)).checked_mul(*it));
    moduli.extend(lcm);
    let divisors = |modulus: i64| (2..=LARGEST_MODULUS).filter(move |it| modulus % it == 0);
    let moduli: BTreeSet<i64> = moduli.into_iter().flat_map(divisors).collect();

    let mut found = Vec::new();
    for subject in subjects {
        let sort = pool.sort(subject).clone();
        for order in orders(pool, atoms, &sort) {
            let truths = truths_by_value(pool, samples, subject, order != Op::BvUle);
            let (bounds, values) = landmarks(&truths, is_alone, !moduli.is_empty());
            for (op, numbers) in [(order, bounds), (Op::Eq, values)] {
                let literals: Vec<Term> =
                    numbers.into_iter().map(|it| pool.number(&sort, it)).collect();
                found.extend(literals.into_iter().map(|it| pool.app(op, &[subject, it])));
            }
            for (&modulus, truth) in moduli.iter().flat_map(|it| [(it, 1), (it, 0)]) {
                let values = truths.iter().filter(|(_, truths)| truths[truth]);
                let rests: BTreeSet<BigInt> =
                    values.map(|(it, _)| it.mod_floor(&modulus.into())).collect();
                if let (1, Some(rest), Sort::Int) = (rests.len(), rests.first(), &sort) {
                    // Odd is best said as not even.
                    let rest = if modulus == 2 { BigInt::ZERO } else { rest.clone() };
                    let [modulus, rest] = [modulus.into(), rest].map(|it| pool.int(it));
                    let remainder = pool.app(Op::Mod, &[subject, modulus]);
                    found.push(pool.eq(remainder, rest));
                }
            }
        }
    }
    found
}

/// For each value of a term, whether the formula was false there, and whether true.
type Truths = BTreeMap<BigInt, [bool; 2]>;

fn truths_by_value(pool: &Pool, samples: &mut Samples, subject: Term, signed: bool) -> Truths {
    let mut truths = Truths::new();
    for point in &mut samples.points {
        let value = match point.values.value(pool, subject) {
            Some(Value::Bits(bits)) => bits.to_integer(signed),
            Some(Value::Int(value)) => value.clone(),
            _ => continue,
        };
        truths.entry(value).or_default()[usize::from(point.truth)] = true;
    }
    truths
}

/// The numbers after which the truth changes for good, and those at which alone it is met.
/// `has_gaps` says that remainders count, so that a bound has no near neighbours to show it.
fn landmarks(truths: &Truths, is_alone: bool, has_gaps: bool) -> (Vec<BigInt>, Vec<BigInt>) {
    let (mut bounds, mut values) = (Vec::new(), Vec::new());
    for truth in [1, 0] {
        let met: Vec<&BigInt> =
            truths.iter().filter(|(_, it)| it[truth]).map(|(it, _)| it).collect();
        let (Some(&least), Some(&greatest)) = (met.first(), met.last()) else { continue };
        let (below, above): (BigInt, BigInt) = (least - 1, greatest + 1);
        if (has_gaps || truths.contains_key(&below))
            && truths.range(..least).count() >= LEAST_BEYOND
        {
            bounds.push(below);
        }
        if (has_gaps || truths.contains_key(&above))
            && truths.range(&above..).count() >= LEAST_BEYOND
        {
            bounds.push(greatest.clone());
        }
        if met.len() <= 3 && truths.len() >= met.len() + 2 * LEAST_BEYOND {
            values.extend(met.into_iter().cloned());
        }
    }
    let turns = |(value, here): &(&BigInt, &[bool; 2])| {
        truths.get(&(*value + 1)).is_some_and(|it| it != *here)
    };
    let cuts: Vec<BigInt> = truths.iter().filter(turns).map(|(value, _)| value.clone()).collect();
    if is_alone && cuts.len() <= MOST_CUTS {
        values.extend(cuts.iter().filter(|&cut| cuts.contains(&(cut - 1))).cloned());
        bounds.extend(cuts);
    }
    (bounds, values)
}
