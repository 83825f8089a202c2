//! A derivation with steps that stand for many rounds.
//!
//! A leap gives each variable of its clauses as a term over the number `k` of the round. Evaluation
//! shows that round 0 starts at the step's premise, and that the last round ends at its fact. The
//! solvers prove that each round keeps its clauses and ends where the next starts. By induction on
//! `k`, the fact is derivable.

use entail_logic::{Evaluator, Op, Pool, Sort, Term, TermMap};
use entail_systems::{Application, Clause, HornSystem, Leap, LongDerivation, Move};

use crate::certificate::Claims;
use crate::derivation::{Constants, evaluated};
use crate::{Checked, Checker, Derived, Tuple, Unproved, require};

impl Checker<'_> {
    pub fn long_derivation(
        &self,
        pool: &mut Pool,
        system: &HornSystem,
        long: LongDerivation,
    ) -> Result<Checked<Derived>, Unproved> {
        let derived = evaluated(pool, system, long).map_err(Unproved::Refuted)?;
        let mut claims = Claims::default();
        for (&step, leap) in &derived.leaps {
            let rounds = is_cycle(pool, system, leap).then(|| rounds(pool, system, leap)).flatten();
            let malformed =
                || Unproved::Refuted(format!("Step {step} repeats a cycle of clauses."));
            let (claim, ends) = rounds.ok_or_else(malformed)?;
            require(
                joins(pool, system, &derived, step, &ends).is_some(),
                &format!("The rounds of step {step} lead from its premise to its fact."),
            )?;
            // The claim has no other constant, and a later check is to give the same script.
            let sort = pool.sort(leap.counter).clone();
            let named = pool.declare(&format!("round of step {step}"), &[], sort);
            let counter = named.map_or(leap.counter, |it| pool.variable(it));
            let claim = pool.substitute(claim, &mut TermMap::from_iter([(leap.counter, counter)]));
            let subject = format!("Each of the {} rounds of step {step}", leap.rounds);
            claims.claim(
                format!("{subject} keeps its clauses, and ends where the next starts."),
                claim,
            );
        }
        if derived.leaps.is_empty() {
            Ok(Checked::bare(derived))
        } else {
            self.prove(pool, claims, derived)
        }
    }
}

/// Whether each move continues the one before it, with terms of the right sorts over the counter alone.
fn is_cycle(pool: &Pool, system: &HornSystem, leap: &Leap) -> bool {
    let clause = |each: &Move| system.clauses.get(each.clause);
    let continues = |(each, next): (&Move, &Move)| {
        matches!((clause(each), clause(next).map(|it| &it.body[..])),
            (Some(each), Some([premise])) if each.derives() == Some(premise.predicate))
    };
    let is_value = |&(constant, term): &(Term, Term)| {
        pool.constants(&[constant]) == [constant]
            && pool.sort(constant) == pool.sort(term)
            && pool.loose_variables(term).is_empty()
            && pool
                .symbols(&[term])
                .into_iter()
                .all(|it| Some(it) == pool.as_variable(leap.counter))
    };
    let can_count = match *pool.sort(leap.counter) {
        Sort::BitVec(width) => leap.rounds.checked_shr(width).unwrap_or(0) == 0,
        ref sort => *sort == Sort::Int,
    };
    can_count
        && leap.rounds > 0
        && pool.constants(&[leap.counter]) == [leap.counter]
        && leap.cycle.iter().zip(leap.cycle.iter().cycle().skip(1)).all(continues)
        && leap.cycle.iter().flat_map(|each| &each.values).all(is_value)
}

/// The move's clause in the round that the counter names. `None` if a constant has no value.
fn instance(pool: &mut Pool, system: &HornSystem, each: &Move) -> Option<Clause> {
    let mut clause = system.clauses[each.clause].clone();
    let mut images: TermMap<Term> = each.values.iter().copied().collect();
    pool.constants(&clause.terms()).iter().all(|it| images.contains_key(it)).then_some(())?;
    let arguments = clause.body.iter_mut().chain(&mut clause.head).flat_map(|it| &mut it.arguments);
    for term in arguments.chain([&mut clause.constraint]) {
        *term = pool.substitute(*term, &mut images);
    }
    Some(clause)
}

/// What must be valid, and the facts that the first round starts at and the last one ends at.
fn rounds(pool: &mut Pool, system: &HornSystem, leap: &Leap) -> Option<(Term, [Application; 2])> {
    let moves: Vec<Clause> =
        leap.cycle.iter().map(|each| instance(pool, system, each)).collect::<Option<_>>()?;
    let (start, end) = (&moves.first()?.body[0], moves.last()?.head.as_ref()?);
    let (counter, sort) = (leap.counter, pool.sort(leap.counter).clone());
    let [zero, one, last] = [0, 1, leap.rounds - 1].map(|it| pool.number(&sort, it));
    let (at_most, add) = if sort == Sort::Int { (Op::Le, Op::Add) } else { (Op::BvUle, Op::BvAdd) };
    let at = |pool: &mut Pool, fact: &Application, round: Term| {
        let mut images = TermMap::from_iter([(counter, round)]);
        let arguments = fact.arguments.iter().map(|&it| pool.substitute(it, &mut images)).collect();
        Application { predicate: fact.predicate, arguments }
    };
    let next = pool.app(add, &[counter, one]);
    let starts = moves[1..].iter().map(|it| it.body[0].clone()).chain([at(pool, start, next)]);
    let mut parts = Vec::new();
    for (each, next) in moves.iter().zip(starts) {
        parts.push(each.constraint);
        let pairs = each.head.as_ref()?.arguments.iter().zip(next.arguments);
        parts.extend(pairs.map(|(&derived, needed)| pool.eq(derived, needed)));
    }
    let bounds = [[zero, counter], [counter, last]].map(|pair| pool.app(at_most, &pair));
    let (is_round, holds) = (pool.and(bounds), pool.and(parts));
    Some((pool.app(Op::Implies, &[is_round, holds]), [at(pool, start, zero), at(pool, end, last)]))
}

/// Whether these are the facts of the step's premise and of the step.
fn joins(
    pool: &Pool,
    system: &HornSystem,
    derived: &Derived,
    step: usize,
    ends: &[Application; 2],
) -> Option<()> {
    let (steps, nothing) = (&derived.derivation.0, Default::default());
    let &[premise] = &steps.get(step)?.premises[..] else { return None };
    (premise < step).then_some(())?;
    let mut evaluator = Evaluator::new(Constants(&nothing));
    [premise, step].into_iter().zip(ends).try_for_each(|(step, fact)| {
        let values = fact.arguments.iter().map(|&it| evaluator.value(pool, it).cloned());
        let is_same = system.clauses[steps[step].clause].derives() == Some(fact.predicate)
            && values.collect::<Option<Tuple>>()? == derived.tuples[step];
        is_same.then_some(())
    })
}
