//! A contract as a game. At each step the environment chooses inputs that keep the assumptions, and
//! then the implementation chooses outputs, which must keep the promises.
//!
//! The contract is realizable if the implementation can always answer (Gacek et al., NFM 2015).

use entail_logic::{Op, Pool, Term, TermMap, TermSet};
use entail_systems::TransitionSystem;

use crate::certificate::Claims;
use crate::pinned::leads_to;
use crate::{Checked, Checker, PinnedRun, Stipulated, Unproved, require};

/// Its formulas speak of latches, inputs and outputs alone: the definitions are put in.
#[derive(Clone, Debug)]
pub struct Game {
    system: TransitionSystem,
    inputs: Vec<Term>,
    outputs: Vec<Term>,
    /// Inputs that the implementation cannot see, since they respond to its outputs.
    responses: Vec<Term>,
    assumed: Term,
    /// Each with its position among the system's assumptions.
    promises: Vec<(usize, Term)>,
    next: TermMap<Term>,
}

/// States from which the implementation can go on for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Viable(pub Term);

/// States from which the environment wins, if it does from those of the traps before this one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trap {
    /// Over the latches.
    pub states: Term,
    /// Over latches and inputs: the environment's winning moves.
    pub moves: Term,
}

impl Game {
    /// `outputs` are among the system's inputs, and `promised` are positions of its assumptions.
    /// Fails with the position of another assumption that reads an output of its own step, which the
    /// environment cannot know.
    pub fn new(
        pool: &mut Pool,
        system: &TransitionSystem,
        outputs: &[Term],
        promised: &[usize],
    ) -> Result<Game, usize> {
        let mut values = TermMap::default();
        for &(variable, definition) in &system.definitions {
            let value = pool.substitute(definition, &mut values);
            values.insert(variable, value);
        }
        let is_output: TermSet = outputs.iter().copied().collect();
        let (mut assumed, mut promises) = (Vec::new(), Vec::new());
        for (position, &stated) in system.assumptions.iter().enumerate() {
            let formula = pool.substitute(stated, &mut values);
            if promised.contains(&position) {
                promises.push((position, formula));
            } else if pool.constants(&[formula]).iter().any(|it| is_output.contains(it)) {
                return Err(position);
            } else {
                assumed.push(formula);
            }
        }
        let next =
            system.latches.iter().map(|it| (it.variable, pool.substitute(it.next, &mut values)));
        Ok(Game {
            next: next.collect(),
            system: system.clone(),
            inputs: system.inputs.iter().copied().filter(|it| !is_output.contains(it)).collect(),
            outputs: outputs.to_vec(),
            responses: Vec::new(),
            assumed: pool.and(assumed),
            promises,
        })
    }

    /// An answer then has to do for all allowed values of these inputs. The environment's traps
    /// still choose them first, which only makes winning harder for it.
    pub fn with_responses(self, responses: Vec<Term>) -> Game {
        Game { responses, ..self }
    }

    pub fn responses(&self) -> &[Term] {
        &self.responses
    }

    pub fn system(&self) -> &TransitionSystem {
        &self.system
    }

    pub fn inputs(&self) -> &[Term] {
        &self.inputs
    }

    pub fn outputs(&self) -> &[Term] {
        &self.outputs
    }

    pub fn assumed(&self) -> Term {
        self.assumed
    }

    pub fn promises(&self) -> &[(usize, Term)] {
        &self.promises
    }

    /// What a term over the latches is at the next step.
    pub fn after(&self, pool: &mut Pool, term: Term) -> Term {
        pool.substitute(term, &mut self.next.clone())
    }

    /// The outputs keep the promises, and lead to one of the states.
    pub fn answers_into(&self, pool: &mut Pool, states: Term) -> Term {
        let after = self.after(pool, states);
        pool.and(self.promises.iter().map(|&(_, promise)| promise).chain([after]))
    }

    fn is_over(&self, pool: &Pool, formula: Term, inputs: &[Term]) -> bool {
        let is_known = |it: &Term| self.next.contains_key(it) || inputs.contains(it);
        pool.is_bool(formula)
            && pool.loose_variables(formula).is_empty()
            && pool.constants(&[formula]).iter().all(is_known)
    }
}

/// Over those of the constants that the body has.
fn exists(pool: &mut Pool, constants: &[Term], body: Term) -> Term {
    let mut used = pool.constants(&[body]);
    used.retain(|it| constants.contains(it));
    pool.quantify(Op::Exists, &used, body)
}

impl Checker<'_> {
    /// An implementation that always picks such an answer meets the contract.
    pub fn realizable(
        &self,
        pool: &mut Pool,
        game: &Game,
        Viable(viable): Viable,
    ) -> Result<Checked<Viable>, Unproved> {
        require(game.is_over(pool, viable, &[]), "The viable states speak of the state alone.")?;
        let mut claims = Claims::default();
        claims.define("viable", viable);
        claims.claim(
            "Each first state is viable.",
            pool.app(Op::Implies, &[game.system.init, viable]),
        );
        let mut answer = game.answers_into(pool, viable);
        if !game.responses.is_empty() {
            let fails = pool.not(answer);
            let spoils = pool.and([game.assumed, fails]);
            let can_spoil = exists(pool, &game.responses, spoils);
            answer = pool.not(can_spoil);
        }
        let sides = [pool.and([viable, game.assumed]), exists(pool, &game.outputs, answer)];
        claims.claim(
            "In a viable state, any allowed input has outputs that keep the guarantees and lead to a viable state.",
            pool.app(Op::Implies, &sides),
        );
        self.prove(pool, claims, Viable(viable))
    }

    /// From a first state the environment then gets into ever earlier traps, whatever the outputs,
    /// and in the first of them no output keeps the promises.
    pub fn unrealizable(
        &self,
        pool: &mut Pool,
        game: &Game,
        traps: Vec<Trap>,
    ) -> Result<Checked<Vec<Trap>>, Unproved> {
        let (mut claims, mut lost) = (Claims::default(), Term::FALSE);
        for (number, &Trap { states, moves }) in (1..).zip(&traps) {
            require(
                game.is_over(pool, states, &[]) && game.is_over(pool, moves, &game.inputs),
                "A trap speaks of the state, and its moves of the state and the inputs.",
            )?;
            claims.define(&format!("trap{number}"), states);
            let has_move = exists(pool, &game.inputs, moves);
            claims.claim(
                format!("In each state of trap {number}, the environment has a move."),
                pool.app(Op::Implies, &[states, has_move]),
            );
            let outside = pool.not(lost);
            let escapes = game.answers_into(pool, outside);
            let caught = pool.not(escapes);
            let wins = pool.and([game.assumed, caught]);
            claims.claim(
                "Each such move is allowed, and all outputs break a guarantee or lead to an earlier trap.",
                pool.app(Op::Implies, &[moves, wins]),
            );
            lost = pool.or([lost, states]);
        }
        let (latches, start) =
            (Vec::from_iter(game.system.latch_variables()), pool.and([game.system.init, lost]));
        claims.claim("Some first state is in a trap.", exists(pool, &latches, start));
        self.prove(pool, claims, traps)
    }

    /// The run keeps the contract up to its last step. There its inputs are allowed, but no outputs
    /// keep the promises at the positions in `conflict` together.
    pub fn deadlock(
        &self,
        pool: &mut Pool,
        game: &Game,
        run: PinnedRun,
        conflict: &[usize],
    ) -> Result<Checked<PinnedRun>, Unproved> {
        let last = run.steps.len().checked_sub(1).and_then(|last| run.pins(pool, last));
        require(
            last.is_some_and(|pins| pins.iter().all(|pin| !game.outputs.contains(&pin.0))),
            "The last step leaves the outputs open.",
        )?;
        let is_promise = |at: &usize| game.promises.iter().any(|promise| promise.0 == *at);
        require(conflict.iter().all(is_promise), "The conflict is among the guarantees.")?;
        let stated = &game.system.assumptions;
        let waived: Vec<Term> = game.promises.iter().map(|&(at, _)| stated[at]).collect();
        let together = pool.and(conflict.iter().map(|&at| stated[at]));
        let fails = pool.not(together);
        // An assumption is due even where the same formula is also promised.
        let goal = pool.and([game.assumed, fails]);
        let mut claims = Claims::default();
        claims.claim(
            "This run keeps the contract until its last step, where no outputs keep the guarantees in conflict.",
            leads_to(pool, (&game.system, &Stipulated::default()), &run, &waived, goal)?,
        );
        self.prove(pool, claims, run)
    }
}
