//! Says what a path does at its own index of any index (after Fedyukovich and others, CAV 2019).

use entail_logic::{Linear, Op, Pool, Sort, Term, TermMap};
use entail_systems::{Application, Clause};
use indexmap::IndexSet;
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::abstraction::Knowledge;
use super::paths::{accesses, literals};
use super::words::{Scope, Words, base};
use crate::cube::Inequality;

/// A loop that skips more elements gets no guess for each remainder.
const LONGEST_STRIDE: u32 = 4;
/// Of one path.
const MOST_INDICES: usize = 8;

pub(super) struct Miner<'k> {
    knowledge: &'k Knowledge<'k>,
    /// The parameters that a loop counts with, and by how much.
    steps: TermMap<BigRational>,
}

/// An index of a path, seen as a function of one variable.
struct Sweep {
    index: Term,
    variable: Term,
    /// Of the variable in the index.
    factor: BigRational,
    /// By how much the index moves in a round, if that is known.
    step: Option<BigRational>,
    /// From the path's terms to those at the arbitrary index.
    images: TermMap<Term>,
}

impl Sweep {
    fn anywhere(&self, pool: &mut Pool, term: Term) -> Term {
        pool.substitute(term, &mut self.images.clone())
    }
}

fn reads(pool: &Pool, term: Term) -> bool {
    !accesses(pool, &[term]).is_empty()
}

fn plus(pool: &mut Pool, term: Term, offset: i32) -> Term {
    let offset = pool.int(offset);
    pool.app(Op::Add, &[term, offset])
}

/// The value of the atom at which the sum is zero, if its factor is 1 or -1.
fn solved(pool: &mut Pool, mut sum: Linear, atom: Term) -> Option<Term> {
    let factor = sum.multiples.remove(&atom).filter(|it| it.abs().is_one())?;
    Some(sum.scaled(&-factor).build(pool))
}

/// The weak orders between the sides of a comparison, and their equation.
fn relatives(pool: &mut Pool, literal: Term) -> Vec<Term> {
    let atom = if pool.op(literal) == Op::Not { pool.args(literal)[0] } else { literal };
    match (pool.op(atom), pool.args(atom)) {
        (Op::Eq | Op::Le | Op::Lt | Op::Ge | Op::Gt, &[a, b]) if pool.sort(a).is_numeric() => {
            [Op::Le, Op::Ge, Op::Eq].map(|op| pool.app(op, &[a, b])).into()
        }
        _ => Vec::new(),
    }
}

impl<'k> Miner<'k> {
    pub fn new(pool: &Pool, knowledge: &'k Knowledge<'k>, paths: &[Clause]) -> Miner<'k> {
        let mut steps = TermMap::default();
        for (premise, head) in paths.iter().filter_map(|it| it.body.first().zip(it.head.as_ref())) {
            let parameters = &knowledge.system.predicates[head.predicate].parameters;
            let changes = premise.arguments.iter().zip(&head.arguments).zip(parameters);
            for ((&old, &new), &parameter) in
                changes.filter(|_| premise.predicate == head.predicate)
            {
                if *pool.sort(old) == Sort::Int {
                    let step = Linear::difference(pool, new, old);
                    if step.multiples.is_empty() && !step.constant.is_zero() {
                        steps.insert(parameter, step.constant);
                    }
                }
            }
        }
        Miner { knowledge, steps }
    }

    /// The variables that count, with their steps.
    fn counters(&self, application: &Application) -> Vec<(Term, &BigRational)> {
        let parameters = &self.knowledge.system.predicates[application.predicate].parameters;
        let pairs = application.arguments.iter().zip(parameters);
        pairs.filter_map(|(&argument, it)| Some((argument, self.steps.get(it)?))).collect()
    }

    /// What a path needs of the variables that do not count, such as a flag for `found`.
    pub fn flags(&self, pool: &mut Pool, path: &Clause) -> Term {
        let counters: Vec<_> = path.body.iter().flat_map(|it| self.counters(it)).collect();
        let mut flags = literals(pool, path.constraint);
        flags.retain(|&it| {
            let constants = pool.constants(&[it]);
            !reads(pool, it) && counters.iter().all(|counter| !constants.contains(&counter.0))
        });
        pool.and(flags)
    }

    pub fn mine(&self, pool: &mut Pool, path: &Clause, all: &mut [Words]) {
        let (accesses, literals) = (accesses(pool, &path.terms()), literals(pool, path.constraint));
        let counters: Vec<_> = path.body.iter().flat_map(|it| self.counters(it)).collect();
        let mut indices: IndexSet<Term> = accesses.iter().map(|&it| pool.args(it)[1]).collect();
        indices.truncate(MOST_INDICES);
        let mut found = Words::default();
        for &access in &accesses {
            let (array, index) = (base(pool, pool.args(access)[0]), pool.args(access)[1]);
            let element = pool.app(Op::Select, &[array, index]);
            let moves = |it: &Term| counters.iter().any(|counter| counter.0 == *it);
            if !pool.constants(&[index]).iter().any(moves) {
                found.elements.insert(element);
            }
        }
        for index in indices {
            for sweep in self.sweeps(pool, path, &counters, index) {
                cuts(pool, &sweep, &literals, &mut found);
                self.properties(pool, path, &sweep, (&accesses, &literals), &mut found);
            }
        }
        let is_new =
            |head: &&Application| path.body.iter().all(|it| it.predicate != head.predicate);
        for application in path.body.iter().chain(path.head.iter().filter(is_new)) {
            let (scope, words) =
                (Scope::new(pool, self.knowledge, application), &mut all[application.predicate]);
            let kinds = [
                (&found.goals, &mut words.goals),
                (&found.properties, &mut words.properties),
                (&found.variants, &mut words.variants),
                (&found.cuts, &mut words.cuts),
                (&found.elements, &mut words.elements),
            ];
            for (found, own) in kinds {
                own.extend(found.iter().filter_map(|&it| scope.express(pool, it)));
            }
            for &goal in &found.goals {
                words
                    .goals
                    .extend(scope.express(pool, goal).map(|it| pool.implies(scope.pinned, it)));
            }
            for &(element, value) in &found.writes {
                words.writes.extend(scope.express(pool, element).zip(scope.express(pool, value)));
            }
        }
    }

    fn sweeps(
        &self,
        pool: &mut Pool,
        path: &Clause,
        counters: &[(Term, &BigRational)],
        index: Term,
    ) -> Vec<Sweep> {
        let (sum, cell) = (Linear::whole(pool, index), self.knowledge.index);
        let step = |variable: Term| counters.iter().find(|it| it.0 == variable).map(|it| it.1);
        let mut variables: Vec<Term> = sum.multiples.keys().copied().collect();
        variables.retain(|&it| pool.as_variable(it).is_some());
        if variables.iter().any(|&it| step(it).is_some()) {
            variables.retain(|&it| step(it).is_some());
        }
        let sweep = |variable: Term| {
            let mut rest = sum.clone();
            let factor = rest.multiples.remove(&variable).unwrap_or_else(One::one);
            let multiple = Linear::atom(Sort::Int, cell).minus(&rest).scaled(&factor.signum());
            let (multiple, divisor) = (multiple.build(pool), pool.int(factor.abs().to_integer()));
            let value = if factor.abs().is_one() {
                multiple
            } else {
                pool.app(Op::Div, &[multiple, divisor])
            };
            let mut images = TermMap::from_iter([(variable, value), (index, cell)]);
            for &(other, _) in counters.iter().filter(|it| it.0 != variable) {
                if let Some(value) = self.in_terms_of(pool, path, other, variable) {
                    let value = pool.substitute(value, &mut images.clone());
                    images.insert(other, value);
                }
            }
            Sweep { index, variable, step: step(variable).map(|it| it * &factor), factor, images }
        };
        variables.into_iter().take(2).map(sweep).collect()
    }

    /// One counter by another, from a known equation.
    fn in_terms_of(&self, pool: &mut Pool, path: &Clause, wanted: Term, by: Term) -> Option<Term> {
        let premise = path.body.first()?;
        self.knowledge.facts[premise.predicate].iter().find_map(|&fact| {
            (pool.op(fact) == Op::Eq && *pool.sort(pool.args(fact)[0]) == Sort::Int)
                .then_some(())?;
            let fact = self.knowledge.system.instance(pool, premise, fact);
            let sum = Linear::difference(pool, pool.args(fact)[0], pool.args(fact)[1]);
            sum.multiples.contains_key(&by).then(|| solved(pool, sum, wanted))?
        })
    }

    fn properties(
        &self,
        pool: &mut Pool,
        path: &Clause,
        sweep: &Sweep,
        (accesses, literals): (&[Term], &[Term]),
        found: &mut Words,
    ) {
        let is_here = |pool: &Pool, it: Term| pool.args(it)[1] == sweep.index;
        let (mut tests, mut conditions) = (Vec::new(), Vec::new());
        for &literal in literals {
            let is_about = pool.constants(&[literal]).contains(&sweep.variable);
            if is_about && reads(pool, literal) {
                tests.push(literal);
            } else if is_about && bounds(pool, literal, sweep.variable).is_empty() {
                conditions.push(literal);
            }
        }
        let guard = pool.and(tests.iter().chain(&conditions).copied());
        let mut new = Words::default();
        if path.head.is_none() && !tests.is_empty() {
            let failure = pool.and(tests.iter().copied());
            new.goals.extend([pool.not(failure), pool.not(guard)]);
            let flags = self.flags(pool, path);
            let flagged = pool.and([flags, guard]);
            new.goals.insert(pool.not(flagged));
            // Where nothing counts, the query says itself of which indices it speaks.
            let whole = pool.not(path.constraint);
            new.goals.extend(sweep.step.is_none().then_some(whole));
        }
        for &test in &tests {
            if self::accesses(pool, &[test]).into_iter().any(|it| is_here(pool, it)) {
                let mut relatives = relatives(pool, test);
                new.variants.extend(relatives.pop());
                new.properties.extend([test, pool.not(test)].into_iter().chain(relatives));
            }
        }
        for &access in accesses.iter().filter(|&&it| pool.op(it) == Op::Store).collect::<Vec<_>>() {
            let (true, &[array, index, value]) = (is_here(pool, access), pool.args(access)) else {
                continue;
            };
            let element = pool.app(Op::Select, &[base(pool, array), index]);
            let stored = pool.eq(element, value);
            new.properties.extend([stored, pool.implies(guard, stored)]);
            new.variants.extend(relatives(pool, stored));
            // What was tested of the value holds of the element.
            for &literal in
                literals.iter().filter(|_| pool.value(value).is_none()).collect::<Vec<_>>()
            {
                let moved = pool.substitute(literal, &mut TermMap::from_iter([(value, element)]));
                new.properties.extend((moved != literal).then_some(moved));
            }
            found.writes.insert((sweep.anywhere(pool, element), sweep.anywhere(pool, value)));
        }
        let remainders = self.remainders(pool, sweep);
        for (new, own) in [(new.goals, &mut found.goals), (new.properties, &mut found.properties)] {
            for property in new {
                let property = sweep.anywhere(pool, property);
                own.extend(remainders.iter().map(|&it| pool.implies(it, property)));
            }
        }
        found.variants.extend(new.variants.into_iter().map(|it| sweep.anywhere(pool, it)));
    }

    /// `true`, and each class of indices that a loop with strides may keep to.
    fn remainders(&self, pool: &mut Pool, sweep: &Sweep) -> Vec<Term> {
        let stride = sweep.step.as_ref().unwrap_or(&sweep.factor).abs().to_u32();
        let stride = stride.filter(|it| (2..=LONGEST_STRIDE).contains(it)).unwrap_or(0);
        let class = |remainder: u32| {
            let [stride, remainder] = [stride, remainder].map(|it| pool.int(it));
            let own = pool.app(Op::Mod, &[self.knowledge.index, stride]);
            pool.eq(own, remainder)
        };
        [Term::TRUE].into_iter().chain((0..stride).map(class)).collect()
    }
}

/// The values `t` for which the literal tells `variable < t` from `variable >= t`.
fn bounds(pool: &mut Pool, literal: Term, variable: Term) -> Vec<Term> {
    let atom = if pool.op(literal) == Op::Not { pool.args(literal)[0] } else { literal };
    let is_comparison = pool.args(atom).len() == 2;
    let all = is_comparison.then(|| Inequality::all_of(pool, atom)).flatten().unwrap_or_default();
    let bound = |it: Inequality| {
        let is_upper = it.multiples.get(&variable)? > &BigInt::zero();
        let multiples = it.multiples.into_iter().map(|(term, it)| (term, it.into())).collect();
        let sum = Linear { multiples, constant: -it.limit, ..Linear::zero(Sort::Int) };
        let last = solved(pool, sum, variable)?;
        Some(plus(pool, last, is_upper.into()))
    };
    all.into_iter().filter_map(bound).collect()
}

/// The index as it is now, and as it is where the path's conditions on its variable change.
fn cuts(pool: &mut Pool, sweep: &Sweep, literals: &[Term], found: &mut Words) {
    let offsets = match &sweep.step {
        Some(step) => vec![step.is_negative().into()],
        None => vec![0, 1],
    };
    found.cuts.extend(offsets.into_iter().map(|offset| plus(pool, sweep.index, offset)));
    for &literal in literals {
        for bound in
            if reads(pool, literal) { Vec::new() } else { bounds(pool, literal, sweep.variable) }
        {
            let cut =
                pool.substitute(sweep.index, &mut TermMap::from_iter([(sweep.variable, bound)]));
            found.cuts.insert(plus(pool, cut, sweep.factor.is_negative().into()));
        }
    }
}
