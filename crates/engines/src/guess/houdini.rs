//! Weakens guesses until no rule leads out of them (Flanagan and Leino's Houdini, FME 2001).

use std::collections::BTreeSet;

use entail_logic::{Evaluator, Model, Pool, Term};

pub(crate) trait Candidates {
    fn facts(&mut self, pool: &mut Pool) -> Vec<Term>;
    /// Makes room for the states of a [`Reply`]. False if the first breaks none of the `facts`.
    fn refute(&mut self, pool: &Pool, states: &[Model], facts: &[Term]) -> bool;
}

impl Candidates for Vec<Term> {
    fn facts(&mut self, _: &mut Pool) -> Vec<Term> {
        self.clone()
    }

    fn refute(&mut self, pool: &Pool, states: &[Model], facts: &[Term]) -> bool {
        let mut state = Evaluator::new(&states[0]);
        self.retain(|&fact| state.truth(pool, fact) == Some(true));
        self.len() < facts.len()
    }
}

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
    mut guesses: Vec<impl Candidates>,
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
            guesses[head].refute(pool, &states, &facts[head]).then_some(())?;
            facts[head] = guesses[head].facts(pool);
            pending.extend(&users[head]);
        }
        pending.remove(&position);
    }
    Some(facts)
}
