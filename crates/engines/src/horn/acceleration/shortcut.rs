//! Any number of rounds of a cycle as one formula. What the cycle leaves open is the same in each.

use entail_logic::{Op, Pool, Sort, Term};
use entail_systems::Move;

use super::closed_form::{Polynomial, Recurrences, cast};
use super::paths::{Cycle, Rules};

/// Its terms are over the predicate's parameters, `rounds`, and the other `locals`.
pub(super) struct Shortcut {
    pub predicate: usize,
    pub rounds: Term,
    pub locals: Vec<Term>,
    /// It implies that so many rounds are possible. It holds for none.
    pub guard: Term,
    /// The arguments after them.
    pub updates: Vec<Term>,
    /// Those of a round that starts at the parameters.
    pub moves: Vec<Move>,
}

/// A guard that holds in all rounds if it does in the first and the last, and nothing turns or wraps
/// between them.
struct Comparison(Op, [Polynomial; 2]);

impl Shortcut {
    pub fn new(pool: &mut Pool, rules: &Rules, cycle: Cycle) -> Option<Shortcut> {
        let Cycle { predicate, guards, updates, moves } = cycle;
        let parameters = rules.parameters(Some(predicate));
        let recurrences = &mut Recurrences::new(pool, parameters, &updates);
        let forms: Vec<Polynomial> =
            parameters.iter().map(|&it| recurrences.solve(pool, it)).collect::<Option<_>>()?;
        let mut comparisons = Vec::new();
        for &guard in &guards {
            comparisons.extend(Comparison::of(pool, recurrences, guard)?);
        }
        let sort = counter_sort(&recurrences.changing)?;
        let (rounds, zero, one) = (
            pool.fresh_constant("rounds", sort.clone()),
            pool.number(&sort, 0),
            pool.number(&sort, 1),
        );
        let last = pool.app(if sort == Sort::Int { Op::Sub } else { Op::BvSub }, &[rounds, one]);
        let mut parts =
            [&guards[..], &recurrences.conditions, &[at_least(pool, rounds, 1)]].concat();
        parts.extend(comparisons.iter().map(|it| it.holds_until(pool, last)));
        let cases = [pool.eq(rounds, zero), pool.and(parts)];
        let guard = pool.or(cases);
        let updates: Vec<Term> = forms.iter().map(|it| it.after(pool, rounds)).collect();
        let values = moves.iter().flat_map(|each| &each.values).map(|it| it.1);
        let mut locals =
            pool.constants(&[&updates[..], &[guard], &Vec::from_iter(values)].concat());
        locals.retain(|it| *it != rounds && !parameters.contains(it));
        Some(Shortcut { predicate, rounds, locals, guard, updates, moves })
    }

    /// That some rounds lead from the parameters to these arguments.
    pub fn leading_to(&self, pool: &mut Pool, next: &[Term]) -> Term {
        let equations: Vec<Term> =
            next.iter().zip(&self.updates).map(|(&a, &b)| pool.eq(a, b)).collect();
        pool.and(equations.into_iter().chain([self.guard]))
    }
}

/// That a count of rounds is so high.
pub(super) fn at_least(pool: &mut Pool, count: Term, least: u64) -> Term {
    let sort = pool.sort(count).clone();
    let bound = pool.number(&sort, least);
    match sort.width() {
        None => pool.app(Op::Le, &[bound, count]),
        Some(width) if least.checked_shr(width).is_some_and(|high| high > 0) => Term::FALSE,
        Some(_) => pool.app(Op::BvUle, &[bound, count]),
    }
}

/// `None` if nothing changes, or if both numbers and bit-vectors do.
fn counter_sort(changing: &[Sort]) -> Option<Sort> {
    if !changing.is_empty() && changing.iter().all(Sort::is_numeric) {
        return Some(Sort::Int);
    }
    let widths: Vec<u32> = changing.iter().map(Sort::width).collect::<Option<_>>()?;
    widths.into_iter().max().map(Sort::BitVec)
}

impl Comparison {
    /// `Some(None)` for a guard that never changes.
    fn of(
        pool: &mut Pool,
        recurrences: &mut Recurrences,
        guard: Term,
    ) -> Option<Option<Comparison>> {
        let (op, sides) = match (pool.op(guard), pool.args(guard)) {
            (op @ (Op::Eq | Op::Le | Op::Lt | Op::Ge | Op::Gt), &[a, b])
                if pool.sort(a).is_numeric() =>
            {
                (op, [pool.app(Op::Sub, &[a, b]), pool.number(&pool.sort(a).clone(), 0)])
            }
            (Op::Eq, &[a, b]) if pool.sort(a).width().is_some() => {
                let difference = pool.app(Op::BvSub, &[a, b]);
                return (recurrences.solve(pool, difference)?.degree() == 0).then_some(None);
            }
            (op @ (Op::BvUle | Op::BvUlt | Op::BvUge | Op::BvUgt), &[a, b])
            | (op @ (Op::BvSle | Op::BvSlt | Op::BvSge | Op::BvSgt), &[a, b]) => (op, [a, b]),
            _ => return recurrences.solve(pool, guard).map(|_| None),
        };
        let forms = [recurrences.solve(pool, sides[0])?, recurrences.solve(pool, sides[1])?];
        match forms[0].degree().max(forms[1].degree()) {
            0 => Some(None),
            2 if pool.sort(sides[0]).width().is_some() => None,
            _ => Some(Some(Comparison(op, forms))),
        }
    }

    fn holds_until(&self, pool: &mut Pool, last: Term) -> Term {
        let Comparison(op, sides) = self;
        let ends = sides.each_ref().map(|side| side.after(pool, last));
        let mut parts = vec![pool.app(*op, &ends)];
        for (side, end) in sides.iter().zip(ends) {
            match (&side.0[..], pool.sort(end).width().zip(pool.sort(last).width())) {
                (&[start, step], Some((width, counted))) => {
                    let more = counted + 2;
                    let is_signed = matches!(op, Op::BvSle | Op::BvSlt | Op::BvSge | Op::BvSgt);
                    let extend =
                        if is_signed { Op::SignExtend(more) } else { Op::ZeroExtend(more) };
                    let wide =
                        vec![pool.app(extend, &[start]), pool.app(Op::SignExtend(more), &[step])];
                    let last = cast(pool, last, &Sort::BitVec(width + more));
                    let (exact, end) =
                        (Polynomial(wide).after(pool, last), pool.app(extend, &[end]));
                    parts.push(pool.eq(exact, end));
                }
                (&[_, step, bend], None) => {
                    let slopes = [step, Polynomial(vec![step, bend]).after(pool, last)];
                    let zero = pool.number(&pool.sort(step).clone(), 0);
                    let ways = [Op::Le, Op::Ge].map(|order| {
                        let both = slopes.map(|slope| pool.app(order, &[slope, zero]));
                        pool.and(both)
                    });
                    parts.push(pool.or(ways));
                }
                _ => {}
            }
        }
        pool.and(parts)
    }
}
