//! The cycles that are none: among the elements of arrays, and those that no step takes.

use std::ops::Range;

use entail_logic::{Fault, Op, Pool, Term, TermMap, Value};
use entail_systems::TransitionSystem;
use num_bigint::BigInt;

use super::Lowered;
use super::operators::reduced;
use super::order::Cuts;
use super::tables::{Keys, selected};
use crate::limits;

/// Some equations depend on one another, but only under conditions.
#[derive(Clone, Debug)]
pub struct Cycle {
    /// Its one property says that the conditions never hold together, so that each stream gets a value.
    pub system: TransitionSystem,
    /// For when that is not proved.
    pub error: Fault,
    /// For where nothing can be proved.
    pub warning: Fault,
}

/// A [`Cycle`] in the making.
pub(super) struct Check {
    fault: Fault,
    /// Each variable has the value that it gets without its equation being assumed.
    solved: Term,
    untaken: Term,
    /// Among the assumptions.
    equations: Range<usize>,
}

impl Check {
    pub fn terms(&mut self) -> [&mut Term; 2] {
        [&mut self.solved, &mut self.untaken]
    }

    /// What the program assumes could hide a step that takes the cycle, so that is left out.
    pub fn into_cycle(self, whole: &TransitionSystem, stated: usize) -> Cycle {
        let own = whole
            .assumptions
            .iter()
            .enumerate()
            .skip(stated)
            .filter(|it| !self.equations.contains(&it.0));
        let assumptions = own.map(|it| *it.1).chain([self.solved]).collect();
        let system =
            TransitionSystem { assumptions, properties: vec![self.untaken], ..whole.clone() };
        let warning = self
            .fault
            .clone()
            .with_hint("this is accepted only if it is proved that no step takes the cycle");
        Cycle { system, error: self.fault, warning }
    }
}

/// Makes inputs of the scalars that were cut, and assumptions of their equations.
pub(super) fn assume_equations(
    pool: &mut Pool,
    lowered: &mut Lowered,
    cuts: &Cuts,
) -> Result<Option<Check>, Fault> {
    let Some(fault) = cuts.fault.clone() else { return Ok(None) };
    let unknown = |&(variable, ..): &(Term, Term, _)| {
        (variable, (pool.literal(Value::default_of(&pool.sort(variable).clone())), Term::FALSE))
    };
    let (mut found, start): (Found, _) =
        (cuts.scalars.iter().map(unknown).collect(), pool.term_count());
    // Each round finds one more of them, or else no later round finds any.
    for _ in &cuts.scalars {
        let mut round = Round { found: found.clone(), pool };
        for &(variable, value) in &lowered.system.definitions {
            let own = round.of(value).ok_or_else(|| fault.clone())?;
            round.found.insert(
                variable,
                if own == (value, Term::TRUE) { (variable, Term::TRUE) } else { own },
            );
        }
        found = cuts
            .scalars
            .iter()
            .map(|it| Some((it.0, round.of(it.1)?)))
            .collect::<Option<_>>()
            .ok_or_else(|| fault.clone())?;
        if round.found.len() * cuts.scalars.len() + pool.term_count() - start > 4 * limits::SIZE {
            return Err(fault);
        }
    }
    let untaken = pool.and(cuts.scalars.iter().map(|it| found[&it.0].1));
    let solved: Vec<Term> = cuts.scalars.iter().map(|it| pool.eq(it.0, found[&it.0].0)).collect();
    if untaken == Term::FALSE {
        return Err(fault);
    }
    let first = lowered.system.assumptions.len();
    for &(variable, value, span) in &cuts.scalars {
        lowered.system.inputs.push(variable);
        lowered.assume(pool.eq(variable, value), span);
    }
    Ok(Some(Check {
        fault,
        solved: pool.and(solved),
        untaken,
        equations: first..lowered.system.assumptions.len(),
    }))
}

/// For each term: its value, and whether that can be computed yet.
type Found = TermMap<(Term, Term)>;

struct Round<'p> {
    pool: &'p mut Pool,
    found: Found,
}

impl Round<'_> {
    /// `None` where a table or a quantifier depends on the cycle.
    fn of(&mut self, root: Term) -> Option<(Term, Term)> {
        let Round { pool, found } = self;
        for term in pool.postorder_where(&[root], |term| !found.contains_key(&term)) {
            let (op, (values, known)): (_, (Vec<Term>, Vec<Term>)) =
                (pool.op(term), pool.args(term).iter().map(|it| found[it]).unzip());
            if values == pool.args(term) && known.iter().all(|&it| it == Term::TRUE) {
                found.insert(term, (term, Term::TRUE));
                continue;
            } else if !pool.loose_variables(term).is_empty() || op == Op::Select {
                return None;
            }
            // As in the interpreter, an operand is needed only if those before it do not decide.
            let is_known = match op {
                Op::Ite => {
                    let branch = pool.ite(values[0], known[1], known[2]);
                    pool.and([known[0], branch])
                }
                Op::And | Op::Or | Op::Implies => {
                    values.iter().zip(&known).rev().fold(Term::TRUE, |later, (&value, &known)| {
                        let decides = if op == Op::Or { value } else { pool.not(value) };
                        let rest = pool.or([decides, later]);
                        pool.and([known, rest])
                    })
                }
                _ => pool.and(known),
            };
            found.insert(term, (reduced(pool, op, &values), is_known));
        }
        Some(found[&root])
    }
}

/// How far a read is from the element that it defines, by dimension. The first that is not a known
/// number ends it.
#[derive(Clone)]
struct Distance {
    known: Vec<BigInt>,
    is_whole: bool,
}

/// Whether every chain of reads from a table back to itself leads to a smaller index, or every one
/// to a greater. No read leaves an array, so then each chain ends.
pub(super) fn is_well_founded(pool: &mut Pool, keys: &mut Keys, tables: &[(Term, Term)]) -> bool {
    let mut reads = Vec::new();
    for (from, &(table, element)) in tables.iter().enumerate() {
        let own = keys.of(pool, &pool.sort(table).clone());
        for term in pool
            .postorder(&[element])
            .into_iter()
            .filter(|&it| !matches!(pool.sort(it), entail_logic::Sort::Array(_)))
        {
            let (array, at) = selected(pool, term);
            let Some(to) = tables.iter().position(|it| it.0 == array) else { continue };
            let known: Vec<BigInt> =
                at.iter().zip(&own).map_while(|(&at, &key)| offset(pool, at, key)).collect();
            reads.push((from, to, Distance { is_whole: known.len() == at.len(), known }));
        }
    }
    [1, -1].into_iter().any(|sign| all_cycles_descend(tables.len(), &reads, sign))
}

/// The `c` of `key + c`.
fn offset(pool: &Pool, index: Term, key: Term) -> Option<BigInt> {
    let number = |term| pool.value(term)?.as_int();
    match (pool.op(index), pool.args(index)) {
        _ if index == key => Some(BigInt::ZERO),
        (Op::Add, &[a, b]) if let Some(first) = number(a) => Some(first + offset(pool, b, key)?),
        (Op::Add, &[a, b]) => Some(offset(pool, a, key)? + number(b)?),
        (Op::Sub, &[a, b]) => Some(offset(pool, a, key)? - number(b)?),
        _ => None,
    }
}

/// Finds the longest way between any two tables, in the order of the dimensions.
fn all_cycles_descend(count: usize, reads: &[(usize, usize, Distance)], sign: i8) -> bool {
    // An unknown distance is longer than any that a program can write.
    let far = BigInt::from(1) << (2 * limits::NUMBER_BITS);
    let dimensions = reads.iter().map(|it| it.2.known.len()).max().unwrap_or(0) + 1;
    let mut longest: Vec<Vec<Option<Vec<BigInt>>>> = vec![vec![None; count]; count];
    for (from, to, distance) in reads {
        let rest = std::iter::repeat(if distance.is_whole { BigInt::ZERO } else { far.clone() });
        let length =
            distance.known.iter().map(|it| it * sign).chain(rest).take(dimensions).collect();
        longest[*from][*to] = longest[*from][*to].take().max(Some(length));
    }
    let zero = Some(vec![BigInt::ZERO; dimensions]);
    for through in 0..count {
        for (from, to) in (0..count).flat_map(|from| (0..count).map(move |to| (from, to))) {
            let both = longest[from][through].as_ref().zip(longest[through][to].as_ref());
            let joined = both.map(|(a, b)| a.iter().zip(b).map(|(a, b)| a + b).collect());
            longest[from][to] = longest[from][to].take().max(joined);
            if from == to && longest[from][to] >= zero {
                return false;
            }
        }
    }
    true
}
