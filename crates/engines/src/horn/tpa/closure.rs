//! A proof from the lemmas of the powers: those that no further step breaks.
//!
//! Every lemma relates each state to itself. If some of them survive a step at the end of a path from
//! an initial state, they describe all reachable states. If some survive a step before a path to a
//! bad state, they describe all doomed ones.

use entail_logic::Term;

use crate::horn::steps::{Job, copies, renamed};
use crate::{Stop, cube};

/// A projection that needs more may never end.
const MOST_CUBES: usize = 200;

pub(super) fn invariant(job: &mut Job, step: Term, lemmas: &[Term]) -> Result<Option<Term>, Stop> {
    let (steps, middle) = (job.steps, &copies(job.pool, &job.steps.state)[..]);
    let (first, last) = (&steps.state[..], &steps.next[..]);
    let bad = steps.instance(job.pool, steps.bad, &[last]);
    let (early, late) = ([first, middle], [middle, last]);
    for (is_forward, anchor, path, further) in
        [(true, steps.initial, early, late), (false, bad, late, early)]
    {
        let further = steps.instance(job.pool, step, &further);
        let shorter = renamed(job.pool, lemmas, &[first, last].concat(), &path.concat());
        let context = job.pool.and([anchor, further]);
        let closed = surviving(job, context, shorter.into_iter().zip(lemmas.to_vec()).collect())?;
        let mut solver = job.solver();
        if job.is_possible(&mut solver, &[steps.initial, closed, bad])? {
            continue;
        }
        let (related, kept) =
            (job.pool.and([anchor, closed]), if is_forward { last } else { first });
        if let Some(cubes) =
            cube::enumerate(&mut solver, job.pool, related, kept, MOST_CUBES, &job.budget)
        {
            let states = job.pool.or(cubes);
            let states = renamed(job.pool, &[states], kept, first)[0];
            return Ok(Some(if is_forward { states } else { job.pool.not(states) }));
        }
    }
    Ok(None)
}

/// Of pairs of a premise and a conclusion, the conclusions of the largest set that implies its own.
fn surviving(job: &mut Job, context: Term, mut pairs: Vec<(Term, Term)>) -> Result<Term, Stop> {
    let mut solver = job.solver_of(context);
    loop {
        let conclusions = job.pool.and(pairs.iter().map(|pair| pair.1));
        let broken = job.pool.not(conclusions);
        let question = job.pool.and(pairs.iter().map(|pair| pair.0).chain([broken]));
        let Some(mut model) = job.model_with(&mut solver, question)? else {
            return Ok(conclusions);
        };
        pairs.retain(|pair| model.truth(job.pool, pair.1) == Some(true));
    }
}
