//! Weakens guesses until no rule leads out of them (Flanagan and Leino's Houdini, FME 2001).

use std::collections::BTreeSet;

use entail_logic::{Evaluator, Model, Pool, Term};

use super::Guess;

/// Says that the guess `head` holds after states in which those of the `premises` do.
#[derive(Clone)]
pub(crate) struct Rule {
    pub premises: Vec<usize>,
    pub head: usize,
}

pub(crate) enum Reply {
    Holds,
    /// A state that breaks the head's facts, and then any that follow from it.
    Breaks(Vec<Model>),
}

/// The facts that are left of each guess. `ask` gets a rule's position and the facts so far, and
/// gets the same rule until it holds. `None` if it has no reply.
pub(crate) fn weaken(
    pool: &mut Pool,
    mut guesses: Vec<Guess>,
    rules: &[Rule],
    mut ask: impl FnMut(&mut Pool, usize, &[Vec<Term>]) -> Option<Reply>,
) -> Option<Vec<Vec<Term>>> {
    let mut facts: Vec<Vec<Term>> = guesses.iter_mut().map(|guess| guess.facts(pool)).collect();
    let mut users = vec![Vec::new(); facts.len()];
    for (position, rule) in rules.iter().enumerate() {
        rule.premises.iter().for_each(|&premise| users[premise].push(position));
    }
    let mut pending: BTreeSet<usize> = (0..rules.len()).collect();
    while let Some(&position) = pending.first() {
        let head = rules[position].head;
        while let Reply::Breaks(states) = ask(pool, position, &facts)? {
            let (guess, (first, later)) = (&mut guesses[head], states.split_first()?);
            guess.refute(pool, &mut Evaluator::new(first), &facts[head]).then_some(())?;
            later.iter().for_each(|state| guess.admit(pool, &mut Evaluator::new(state), false));
            facts[head] = guess.facts(pool);
            pending.extend(&users[head]);
        }
        pending.remove(&position);
    }
    Some(facts)
}
