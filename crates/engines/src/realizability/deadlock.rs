//! Plays the environment's winning moves against one implementation, until that has no answer.

use entail_check::{Game, PinnedRun, Trap};
use entail_logic::{Evaluator, Op, Pool, Term};
use entail_solver::{Budget, Context, SolverModel};

use super::model_of;
use crate::Stop;
use crate::horn::needed::core;

const LOST: Stop = Stop::Incomplete("no run to a deadlock could be computed");

pub struct Deadlock {
    pub run: PinnedRun,
    /// Positions among the system's assumptions: promises that cannot all be kept at the last step.
    pub conflict: Vec<usize>,
}

pub(super) fn play(
    context: &Context,
    pool: &mut Pool,
    game: &Game,
    traps: &[Trap],
    budget: &Budget,
) -> Result<Deadlock, Stop> {
    let system = game.system();
    let latches: Vec<Term> = system.latch_variables().collect();
    let (mut state, mut steps) = (system.init, Vec::new());
    for trap in traps.iter().rev() {
        // The traps share no state, and each move leads to an earlier one.
        let here = pool.and([state, trap.moves]);
        let Some(mut model) = model_of(context, pool, here, budget)? else { continue };
        state = pins(pool, &mut model, &latches, &latches)?;
        let inputs = pins(pool, &mut model, game.inputs(), game.inputs())?;
        let given = if steps.is_empty() { pool.and([state, inputs]) } else { inputs };
        let (asked, answer) = (pool.and([state, inputs]), game.answers_into(pool, Term::TRUE));
        let answered = pool.and([asked, answer]);
        let Some(mut model) = model_of(context, pool, answered, budget)? else {
            steps.push(given);
            let conflict = conflict(context, pool, game, asked, budget).ok_or(LOST)?;
            return Ok(Deadlock { run: PinnedRun { steps }, conflict });
        };
        let outputs = pins(pool, &mut model, game.outputs(), game.outputs())?;
        steps.push(pool.and([given, outputs]));
        let next: Vec<Term> = latches.iter().map(|&latch| game.after(pool, latch)).collect();
        state = pins(pool, &mut model, &latches, &next)?;
    }
    Err(LOST)
}

/// Gives each variable the value that its term has in the model.
fn pins(
    pool: &mut Pool,
    model: &mut SolverModel,
    variables: &[Term],
    terms: &[Term],
) -> Result<Term, Stop> {
    let values = crate::cube::values(pool, &mut Evaluator::new(model), terms).ok_or(LOST)?;
    let pin = |(&variable, value)| {
        let value = pool.literal(value);
        pool.app(Op::Eq, &[variable, value])
    };
    let pins: Vec<Term> = variables.iter().zip(values).map(pin).collect();
    Ok(pool.and(pins))
}

fn conflict(
    context: &Context,
    pool: &mut Pool,
    game: &Game,
    asked: Term,
    budget: &Budget,
) -> Option<Vec<usize>> {
    let mut solver = context.incremental_solver();
    solver.assert(pool, asked);
    let mut switches = Vec::new();
    for &(_, promise) in game.promises() {
        let switch = pool.fresh_constant("promise", entail_logic::Sort::Bool);
        let guarded = pool.implies(switch, promise);
        solver.assert(pool, guarded);
        switches.push(switch);
    }
    let needed = core(&mut solver, pool, &switches, usize::MAX, [budget; 2])?;
    let promises = game.promises().iter().zip(switches);
    Some(promises.filter(|(_, switch)| needed.contains(switch)).map(|(it, _)| it.0).collect())
}
