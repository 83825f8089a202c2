//! Quantifiers. One over few values is spelled out, since all engines can work with that.

use entail_logic::{Interval, Op, Pool, Sort, Term, TermMap};
use num_bigint::BigInt;

use super::operators::fold;
use super::tables::selected;
use super::{Lowering, Meaning};
use crate::tree::{Binder, Id, Kind};

/// The most values for which a body that reads a table is spelled out. For others, only the size counts.
const FEW_KEYS: usize = 32;

impl Lowering<'_> {
    pub fn under_binder(
        &mut self,
        instance: usize,
        id: Id,
        binder: &Binder,
        body: Id,
    ) -> Vec<Term> {
        let types = binder.ty.scalars(&binder.name);
        let new = |(name, ty): &(String, crate::types::Scalar)| {
            self.pool.bound_variable(&super::names::symbol(name), ty.sort())
        };
        let variables =
            self.binders.entry(id).or_insert_with(|| types.iter().map(new).collect()).clone();
        let opened = variables.iter().map(|&it| self.keys.opened(self.pool, it)).collect();
        let outer = std::mem::replace(&mut self.bound[binder.level], opened);
        let scalars = self.scalars(instance, body);
        self.bound[binder.level] = outer;
        if matches!(self.main.tree[id].kind, Kind::Tabulate(..)) {
            return self.tabulate(&scalars, &self.main.tree[body].ty, &variables);
        }
        let quantified = |body, (&variable, (_, ty)): (&Term, &(String, _))| {
            let is_valid = self.is_valid(variable, ty);
            let body = self.pool.implies(is_valid, body);
            self.for_all(variable, body)
        };
        vec![variables.iter().zip(&types).rev().fold(scalars[0], quantified)]
    }

    fn for_all(&mut self, variable: Term, body: Term) -> Term {
        let pool = &mut *self.pool;
        let is_outside =
            |table| matches!(self.lowered.meanings.get(&table), Some((Meaning::Outside(_), _)));
        let reads_a_table =
            |&term: &Term| pool.op(term) == Op::Select && !is_outside(selected(pool, term).0);
        let most =
            if open_terms(pool, body).iter().any(reads_a_table) { FEW_KEYS } else { usize::MAX };
        self.expander.for_all(pool, variable, body, most)
    }
}

pub(super) struct Expander {
    /// Terms that it may still add.
    left: usize,
    /// What the system assumes of some integers.
    known: TermMap<Interval>,
}

impl Expander {
    pub fn new(known: TermMap<Interval>) -> Expander {
        Expander { left: crate::limits::SIZE, known }
    }

    /// Spelled out, if at most so many values matter.
    pub fn for_all(&mut self, pool: &mut Pool, variable: Term, body: Term, most: usize) -> Term {
        if pool.as_variable(variable).is_none_or(|it| !pool.loose_variables(body).contains(&it)) {
            return body;
        }
        let terms = open_terms(pool, body);
        let Some(values) =
            self.values_that_matter(pool, variable, body, most.min(self.left / terms.len()))
        else {
            let inner = if pool.op(body) == Op::Forall { pool.args(body) } else { &[body] };
            return pool.app(Op::Forall, &[&[variable], inner].concat());
        };
        self.left -= values.len() * terms.len();
        let instance = |value| {
            let closed = terms
                .iter()
                .flat_map(|&term| pool.args(term))
                .filter(|&&it| pool.loose_variables(it).is_empty());
            let mut images: TermMap<Term> =
                closed.map(|&it| (it, it)).chain([(variable, value)]).collect();
            pool.rebuild(body, &mut images, fold)
        };
        let instances: Vec<Term> = values.into_iter().map(instance).collect();
        if let [_, _, ..] = instances[..] {
            fold(pool, Op::And, &instances)
        } else {
            pool.and(instances)
        }
    }

    /// At all others, the body is true.
    fn values_that_matter(
        &self,
        pool: &mut Pool,
        variable: Term,
        body: Term,
        most: usize,
    ) -> Option<Vec<Term>> {
        match pool.sort(variable) {
            Sort::Bool if most >= 2 => Some(vec![Term::FALSE, Term::TRUE]),
            Sort::Int => {
                let Interval { low: Some(low), high: Some(high) } =
                    bounds(pool, variable, body, &self.known)
                else {
                    return None;
                };
                let count = usize::try_from((high - &low + 1u8).max(BigInt::ZERO))
                    .ok()
                    .filter(|&it| it <= most)?;
                Some((0..count).map(|offset| pool.int(&low + offset)).collect())
            }
            _ => None,
        }
    }
}

fn open_terms(pool: &Pool, body: Term) -> Vec<Term> {
    pool.postorder_where(&[body], |term| !pool.loose_variables(term).is_empty())
}

/// Outside these, the body is true.
fn bounds(pool: &Pool, variable: Term, body: Term, known: &TermMap<Interval>) -> Interval {
    let (mut hull, mut pending) = (None::<Interval>, vec![(body, Vec::new())]);
    let mut steps = 10_000;
    while let Some((term, mut facts)) = pending.pop() {
        steps -= 1;
        match (pool.op(term), pool.args(term)) {
            _ if steps == 0 => return Interval::default(),
            _ if term == Term::TRUE => {}
            (Op::And, parts)
                if facts.is_empty() || parts.iter().any(|&it| pool.op(it) == Op::Implies) =>
            {
                pending.extend(parts.iter().map(|&part| (part, facts.clone())));
            }
            (Op::Forall, [.., inner]) => pending.push((*inner, facts)),
            (Op::Implies, &[premise, conclusion]) => {
                facts.extend(pool.conjuncts(premise).into_iter().map(|fact| (fact, true)));
                pending.push((conclusion, facts));
            }
            _ => {
                for case in pool.flatten(Op::Or, term) {
                    match (pool.op(case), pool.args(case)) {
                        (Op::Not, &[denied]) => facts
                            .extend(pool.conjuncts(denied).into_iter().map(|fact| (fact, true))),
                        _ => facts.push((case, false)),
                    }
                }
                if !facts.contains(&(Term::FALSE, true)) {
                    let own = implied_bounds(pool, variable, &facts, known.clone());
                    hull = Some(hull.map_or(own.clone(), |hull| hull.hull(own)));
                }
            }
        }
    }
    hull.unwrap_or(Interval { low: Some(1.into()), high: Some(0.into()) })
}

/// From the comparisons among these facts, each of which has its truth value.
fn implied_bounds(
    pool: &Pool,
    variable: Term,
    facts: &[(Term, bool)],
    mut known: TermMap<Interval>,
) -> Interval {
    let order = |&(fact, truth): &(Term, bool)| {
        let op = if truth { pool.op(fact) } else { pool.op(fact).negated()? };
        match (op, pool.args(fact)) {
            (Op::Le, &[a, b]) | (Op::Ge, &[b, a]) => Some((a, b, 0)),
            (Op::Lt, &[a, b]) | (Op::Gt, &[b, a]) => Some((a, b, 1)),
            _ => None,
        }
    };
    let orders: Vec<(Term, Term, u8)> =
        facts.iter().filter_map(order).filter(|it| *pool.sort(it.0) == Sort::Int).collect();
    let plain = |known: &TermMap<Interval>, term| match pool.value(term).and_then(|it| it.as_int())
    {
        Some(number) => Interval::point(number),
        None => known.get(&term).cloned().unwrap_or_default(),
    };
    let of = |known: &TermMap<Interval>, term| match (pool.op(term), pool.args(term)) {
        (Op::Sub, &[a, b]) if !known.contains_key(&term) => {
            plain(known, a).plus(&plain(known, b).negated())
        }
        _ => plain(known, term),
    };
    for &(lesser, greater, gap) in orders.iter().cycle().take(4 * orders.len()) {
        let (mut below, mut above) = (of(&known, lesser), of(&known, greater));
        below.high = below.high.into_iter().chain(above.high.as_ref().map(|it| it - gap)).min();
        above.low = above.low.max(below.low.as_ref().map(|it| it + gap));
        known.extend([(lesser, below), (greater, above)]);
    }
    of(&known, variable)
}
