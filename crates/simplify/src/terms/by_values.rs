//! Replaces a term, and each part of it, by a shorter one with the same values at sampled points.
//! A countermodel becomes a point of the next attempt.

use std::time::Duration;

use entail_logic::{
    Bits, Evaluator, Model, Op, Pool, Reading, Recorder, Sort, Term, TermMap, Value,
};
use entail_solver::{Answer, Budget, Context};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::ToPrimitive;

use super::bank::{Bank, Operation, POINTS, Values};
use super::factoring::Writer;
use super::polynomial::{Monomial, Polynomial};
use crate::measure::lightest;
use crate::resynthesis::Guess;

const MOST_VARIABLES: usize = 6;
const MOST_LITERALS: usize = 4;
const MOST_ATTEMPTS: usize = 8;
const TIME_PER_TRIAL: Duration = Duration::from_millis(50);
const LISTED_TOKENS: usize = 6;

/// Operators that a new term uses only if the old one does.
const SPARING: [Op; 11] = {
    use Op::*;
    [Div, Mod, BvMul, BvShl, BvLshr, BvAshr, BvUdiv, BvUrem, BvSdiv, BvSrem, Abs]
};

/// What becomes of each part. The term's leaves are constants and literals. With `dares`, a term that the solver neither
/// confirms nor refutes at once is proposed all the same.
pub(super) fn shortened(
    context: &Context,
    dares: bool,
    pool: &mut Pool,
    reading: Reading,
    root: Term,
    budget: &Budget,
) -> Option<TermMap<Term>> {
    let variables = pool.constants(&[root]);
    let fits = pool.sort(root).width().is_none_or(|width| (2..=i64::BITS).contains(&width));
    (fits && variables.len() <= MOST_VARIABLES).then_some(())?;
    let mut guess = Guess::new(pool, &[root]);
    let mut point = |at: usize| {
        let mut recorder = Recorder::new(guess.fork());
        for &variable in &variables {
            let sort = pool.sort(variable);
            let value = match (sort.width(), guess.of(sort)) {
                (Some(width), _) if at.is_multiple_of(2) => {
                    Value::Bits(Bits::new(width, guess.rng.u64(..).into()))
                }
                (_, Value::Real(number)) => Value::Real(number.floor()),
                (_, value) => value,
            };
            recorder.model.set_point(pool.op(variable), Vec::new(), value);
        }
        recorder.model
    };
    let mut points: Vec<Model> = (0..POINTS).map(&mut point).collect();
    for attempt in (0..MOST_ATTEMPTS).take_while(|_| !budget.is_spent()) {
        let candidate =
            Some(candidate(pool, reading, root, &points)).filter(|it| it[&root] != root)?;
        let differs = pool.app(Op::Distinct, &[root, candidate[&root]]);
        let mut solver = context.incremental_solver();
        solver.assert(pool, differs);
        match solver.check(&budget.within(TIME_PER_TRIAL)) {
            Answer::Unsat => return Some(candidate),
            Answer::Sat => points[attempt] = solver.model_of(pool, &[differs])?,
            Answer::Unknown(_) => return dares.then_some(candidate),
        }
    }
    None
}

fn candidate(pool: &mut Pool, reading: Reading, root: Term, points: &[Model]) -> TermMap<Term> {
    let sort = pool.sort(root).clone();
    let mut points: Vec<_> = points.iter().map(Evaluator::new).collect();
    let mut values = |pool: &Pool, term: Term| -> Option<Values> {
        let whole = |value: &Value| match value.as_bits() {
            Some(bits) => bits.signed().to_i64(),
            None => value.to_rational().filter(BigRational::is_integer)?.numer().to_i64(),
        };
        let values = points.iter_mut().map(|point| whole(point.value(pool, term)?));
        values.collect::<Option<Vec<i64>>>()?.try_into().ok()
    };
    let parts = pool.postorder(&[root]);
    let own = || parts.iter().copied().filter(|&it| *pool.sort(it) == sort);
    let mut leaves: Vec<Term> = own().filter(|&it| pool.as_variable(it).is_some()).collect();
    leaves.extend(own().filter(|&it| pool.value(it).is_some()).take(MOST_LITERALS));
    leaves.extend([0, 1, 2].map(|it| pool.number(&sort, it)));
    let leaves: Vec<(Term, Values)> =
        leaves.into_iter().filter_map(|it| Some((it, values(pool, it)?))).collect();
    let most = LISTED_TOKENS.min(reading.tokens(pool, root) - 1);
    let mut bank = Bank::new(sort.clone(), &leaves, operations(pool, reading, &sort, &parts), most);

    let mut images = TermMap::default();
    for part in parts {
        let operands: Vec<Term> = pool.args(part).iter().map(|it| images[it]).collect();
        let mut image = pool.app(pool.op(part), &operands);
        if *pool.sort(part) == sort
            && !operands.is_empty()
            && let Some(goal) = values(pool, part)
        {
            let mut rivals = Vec::from_iter(bank.find(pool, &goal, reading.tokens(pool, image)));
            rivals.extend(constant(pool, &sort, &goal));
            if part == root {
                rivals.extend(
                    by_bits(pool, reading, root).filter(|&it| values(pool, it) == Some(goal)),
                );
            }
            image = lightest(pool, reading, image, rivals);
            bank.add(image, goal, reading.tokens(pool, image));
        }
        images.insert(part, image);
    }
    images
}

fn constant(pool: &mut Pool, sort: &Sort, values: &Values) -> Option<Term> {
    values.iter().all(|&it| it == values[0]).then(|| pool.number(sort, values[0]))
}

fn operations(pool: &Pool, reading: Reading, sort: &Sort, parts: &[Term]) -> Vec<Operation> {
    use Op::*;
    let uses = |op| parts.iter().any(|&part| pool.op(part) == op && pool.sort(part) == sort);
    let is_bits = sort.width().is_some();
    let mut ops = match is_bits {
        true => vec![BvAdd, BvSub, BvAnd, BvOr, BvXor, BvNot, BvNeg],
        false => vec![Add, Sub, Neg, Mul],
    };
    let chooses = uses(Ite) || uses(Abs);
    // SMT-LIB has no `abs` of reals.
    let takes_abs = chooses && (*sort == Sort::Int || !is_bits && reading != Reading::SmtLib);
    ops.extend(SPARING.into_iter().filter(|&op| uses(op) || op == Abs && takes_abs));
    let orders = if is_bits { [BvSle, BvSge] } else { [Le, Ge] };
    let extrema = orders.into_iter().filter(|_| chooses).map(Operation::Extremum);
    extrema.chain(ops.into_iter().map(Operation::Plain)).collect()
}

/// A sum of bitwise terms is fixed by its values where each variable is 0 or 1 (Reichenwallner and
/// Meerwald-Stadler, 2022). This is that sum, over conjunctions of the variables.
fn by_bits(pool: &mut Pool, reading: Reading, root: Term) -> Option<Term> {
    let (sort, variables) = (pool.sort(root).clone(), pool.constants(&[root]));
    let width = sort.width().filter(|_| variables.iter().all(|&it| *pool.sort(it) == sort))?;
    let value_at = |ones: usize| {
        let mut model = Model::default();
        for (position, &variable) in variables.iter().enumerate() {
            let bit = Bits::new(width, (ones >> position & 1).into());
            model.set_point(pool.op(variable), Vec::new(), Value::Bits(bit));
        }
        Some(Evaluator::new(model).value(pool, root)?.as_bits()?.signed())
    };
    let mut factors: Vec<BigInt> =
        (0..1 << variables.len()).map(value_at).collect::<Option<_>>()?;
    for bit in (0..variables.len()).map(|position| 1 << position) {
        for ones in (0..factors.len()).filter(|ones| ones & bit != 0) {
            factors[ones] = &factors[ones] - &factors[ones ^ bit];
        }
    }
    let summands = factors.into_iter().enumerate().map(|(ones, factor)| {
        let chosen = variables.iter().enumerate().filter(|(at, _)| ones >> at & 1 == 1);
        let all = chosen.map(|(_, &it)| it).reduce(|a, b| pool.app(Op::BvAnd, &[a, b]));
        (Monomial::new(Vec::from_iter(all)), factor.into())
    });
    let sum = Polynomial::new(&sort, summands.collect::<Vec<_>>());
    Some(Writer::new(pool, reading).term(&sum))
}
