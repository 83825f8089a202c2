//! Decides whether a contract can be implemented, by a greatest fixpoint (Katis et al., TACAS 2018).
//!
//! All states count as viable at first. Each round takes away a trap: the states in which some
//! allowed input has no answer that stays viable. It ends when there is none, or a first state is lost.

mod deadlock;
mod eliminate;

pub use deadlock::Deadlock;
use entail_check::{Game, Trap, Viable};
use entail_logic::{Pool, Term};
use entail_solver::{Answer, Budget, Context, SolverModel};

use self::eliminate::eliminate;
use crate::Stop;

const MOST_TRAPS: usize = 300;

/// A proposal, for the checker.
pub enum Winner {
    Implementation(Viable),
    Environment(Vec<Trap>, Deadlock),
}

pub fn solve(
    context: &Context,
    pool: &mut Pool,
    game: &Game,
    budget: &Budget,
) -> Result<Winner, Stop> {
    let (mut traps, mut viable) = (Vec::new(), Term::TRUE);
    while traps.len() < MOST_TRAPS {
        let (asked, answer) = (pool.and([viable, game.assumed()]), game.answers_into(pool, viable));
        let answerable = eliminate(context, pool, game.outputs(), answer, asked, budget)?;
        let unanswerable = pool.not(answerable);
        let moves = pool.and([asked, unanswerable]);
        if model_of(context, pool, moves, budget)?.is_none() {
            return Ok(Winner::Implementation(Viable(viable)));
        }
        let states = eliminate(context, pool, game.inputs(), moves, Term::TRUE, budget)?;
        traps.push(Trap { states, moves });
        let lost_at_once = pool.and([game.system().init, states]);
        if model_of(context, pool, lost_at_once, budget)?.is_some() {
            let deadlock = deadlock::play(context, pool, game, &traps, budget)?;
            return Ok(Winner::Environment(traps, deadlock));
        }
        let outside = pool.not(states);
        viable = pool.and([viable, outside]);
    }
    Err(Stop::Bound(format!("the viable states were not settled in {MOST_TRAPS} rounds")))
}

fn model_of(
    context: &Context,
    pool: &Pool,
    formula: Term,
    budget: &Budget,
) -> Result<Option<SolverModel>, Stop> {
    let mut solver = context.incremental_solver();
    solver.assert(pool, formula);
    match solver.check(budget) {
        Answer::Sat => solver.model().map(Some).ok_or(Stop::Incomplete("Z3 gave no model")),
        Answer::Unsat => Ok(None),
        Answer::Unknown(reason) => Err(Stop::of_solver(reason)),
    }
}
