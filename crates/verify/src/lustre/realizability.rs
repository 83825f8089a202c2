//! Whether any implementation can meet a contract, in the program's words.

use std::collections::HashSet;

use entail_api::{
    Answer, Conflicting, Language, Property, Safety, Step, VerifyAnswer, Witness, WitnessMethod,
};
use entail_check::{
    Certificate, Checker, Game, PinnedRun, Script, Trap, Unproved, Viable, failing_streams,
    read_stored,
};
use entail_engines::Stop;
use entail_engines::realizability::{Deadlock, Winner, solve};
use entail_logic::{Evaluator, Fault, Model, Pool, Term};
use entail_lustre::{Claim, Lowered, Main, Modules, Role};
use entail_solver::Context;
use entail_systems::{Trace, TransitionSystem};
use entail_work::Work;

use super::goals::steps_of;
use crate::places::Places;
use crate::witness;

/// Of a contract's time. The rest is for the check.
const SEARCH_SHARE: f64 = 0.6;

const NEEDS_MEMORY: &str = "a node could meet the contract, but it speaks of other steps, which a function cannot remember";
const NEEDS_FORESIGHT: &str =
    "the outputs that were found need to know an open value that depends on them";

pub struct Contract {
    main: Main,
    lowered: Lowered,
    /// Or why the contract is no game.
    game: Result<Game, String>,
    /// One for each of the main node's assumptions.
    stated: Vec<Conflicting>,
    /// Without a verdict.
    pub property: Property,
}

pub(super) fn run(
    work: &mut Work,
    text: &str,
    modules: &Modules,
    nodes: &[usize],
) -> Result<VerifyAnswer, Fault> {
    let contracts = Contract::all(text, modules, nodes)?;
    let reason = Some("the run ended before this contract was checked".to_string());
    let waiting =
        |(it, _): &(Contract, Pool)| Property { reason: reason.clone(), ..it.property.clone() };
    let mut answer =
        VerifyAnswer::new(Language::Lustre, contracts.iter().map(waiting).collect(), None);
    let mut script: Option<Script> = None;
    for (at, (contract, mut pool)) in contracts.into_iter().enumerate() {
        work.stage(format!("Checking the contract of {}", contract.main.name));
        let (context, budget) =
            (Context::new(), work.budget.share(1.0 / (nodes.len() - at) as f64));
        let (pool, mut properties, mut witnesses) =
            (&mut pool, answer.properties, answer.witnesses);
        let decided = contract.game.clone().and_then(|game| {
            let winner = solve(&context, pool, &game, &budget.share(SEARCH_SHARE));
            let winner = winner.map_err(|why| why.to_string())?;
            let stored = stored(pool, &winner, at);
            let confirmed = contract.confirm(Checker::new(&context, &budget), pool, winner);
            Ok((confirmed.map_err(|why| Stop::unproved(why).to_string())?, stored))
        });
        match decided {
            Ok(((property, certificate), stored)) => {
                properties[at] = property;
                witnesses.extend(stored);
                script = Script::joined(script.iter().chain([&certificate.script(pool)]));
            }
            Err(why) => properties[at].reason = Some(why),
        }
        let certificate = script.as_ref().map(|script| work.showing(script));
        answer = VerifyAnswer {
            witnesses,
            ..VerifyAnswer::new(Language::Lustre, properties, certificate)
        };
        work.offer(Answer::Verify(answer.clone()));
    }
    Ok(answer)
}

fn stored(pool: &Pool, winner: &Winner, at: usize) -> Vec<Witness> {
    let witness = |method, formulas: &[Term]| witness::of_formulas(pool, method, at, formulas);
    match winner {
        Winner::Implementation(Viable(states)) => vec![witness(WitnessMethod::Viable, &[*states])],
        Winner::Environment(traps, deadlock) => {
            let traps: Vec<Term> = traps.iter().flat_map(|it| [it.states, it.moves]).collect();
            vec![
                witness(WitnessMethod::Traps, &traps),
                witness(WitnessMethod::Run, &deadlock.run.steps),
            ]
        }
    }
}

impl Contract {
    /// Each with the pool of its terms.
    pub fn all(
        text: &str,
        modules: &Modules,
        nodes: &[usize],
    ) -> Result<Vec<(Contract, Pool)>, Fault> {
        let places = Places::new(text);
        let contract = |&node: &usize| {
            let (main, mut pool) = (modules.contract(node)?, Pool::new());
            let lowered = main.lower(&mut pool)?;
            let property = Property {
                name: main.name.clone(),
                kind: Property::REALIZABILITY.into(),
                node: Some(main.name.clone()),
                place: Some(places.of(modules.nodes[node].span)),
                ..Property::default()
            };
            let named =
                |it: &Claim| Conflicting { name: it.name.clone(), place: places.of(it.span) };
            let (game, stated) =
                (game(&mut pool, &main, &lowered), main.assumptions.iter().map(named).collect());
            Ok((Contract { main, lowered, game, stated, property }, pool))
        };
        nodes.iter().map(contract).collect()
    }

    /// Has the checker confirm who wins, and says that as a property.
    pub fn confirm(
        &self,
        checker: Checker,
        pool: &mut Pool,
        winner: Winner,
    ) -> Result<(Property, Certificate), Unproved> {
        let (game, open) = (self.game()?, self.property.clone());
        match winner {
            Winner::Implementation(viable) => {
                if self.main.is_function() && needs_memory(pool, game, viable) {
                    return Err(Unproved::Unknown(NEEDS_MEMORY.into()));
                }
                let checked = checker.realizable(pool, game, viable).map_err(|why| match why {
                    Unproved::Refuted(_) if !game.responses().is_empty() => {
                        Unproved::Unknown(NEEDS_FORESIGHT.into())
                    }
                    why => why,
                })?;
                let viable = Some(self.lowered.print(pool, checked.0));
                Ok((
                    Property { verdict: Safety::Safe, viable, ..open },
                    checked.certificate().clone(),
                ))
            }
            Winner::Environment(traps, Deadlock { run, conflict }) => {
                let mut certificate =
                    checker.unrealizable(pool, game, traps)?.certificate().clone();
                let mut named: Vec<Conflicting> =
                    conflict.iter().filter_map(|&at| self.stated.get(at)).cloned().collect();
                named.dedup();
                let conflict = self.positions(game, &named);
                let run = checker.deadlock(pool, game, run, &conflict)?;
                certificate.append(run.certificate());
                let trace = self.interpreted(pool, &run, &conflict).ok_or_else(|| {
                    Unproved::Unknown(
                        "the interpreter did not confirm the run to a deadlock".into(),
                    )
                })?;
                let (verdict, trace) = (Safety::Unsafe, Some(trace));
                Ok((Property { verdict, trace, conflict: named, ..open }, certificate))
            }
        }
    }

    /// From what a result has stored of this contract.
    pub fn winner(
        &self,
        pool: &mut Pool,
        witnesses: &[&Witness],
        conflict: &[Conflicting],
    ) -> Result<Winner, Unproved> {
        let mut read = |witness: &Witness| -> Result<Vec<Term>, Unproved> {
            witness.formulas.iter().map(|text| read_stored(pool, text)).collect()
        };
        match *witnesses {
            [viable] if viable.method == WitnessMethod::Viable && viable.formulas.len() == 1 => {
                Ok(Winner::Implementation(Viable(read(viable)?[0])))
            }
            [traps, run]
                if (traps.method, run.method) == (WitnessMethod::Traps, WitnessMethod::Run) =>
            {
                let (traps, run) = (read(traps)?, PinnedRun { steps: read(run)? });
                let traps =
                    traps.as_chunks().0.iter().map(|&[states, moves]| Trap { states, moves });
                let conflict = self.positions(self.game()?, conflict);
                Ok(Winner::Environment(traps.collect(), Deadlock { run, conflict }))
            }
            _ => Err(Unproved::Unknown("it has no witness".into())),
        }
    }

    fn game(&self) -> Result<&Game, Unproved> {
        self.game.as_ref().map_err(|why| Unproved::Unknown(why.clone()))
    }

    /// Of the named promises, and of those that the outputs' types make without a word.
    fn positions(&self, game: &Game, named: &[Conflicting]) -> Vec<usize> {
        let promised = game.promises().iter().map(|&(at, _)| at);
        promised.filter(|&at| self.stated.get(at).is_none_or(|it| named.contains(it))).collect()
    }

    /// The interpreter's steps. The last has only inputs, since no outputs would do.
    fn interpreted(&self, pool: &Pool, run: &PinnedRun, conflict: &[usize]) -> Option<Vec<Step>> {
        let (system, last) = (&self.lowered.system, run.steps.len() - 1);
        let trace = followed(pool, system, run)?;
        let claims = self.main.assumptions.iter().cloned();
        let mut main = self.main.clone();
        (main.properties, main.assumptions) = claims.partition(|it| it.is_promise);
        let stated = conflict.iter().filter(|&&at| at < self.stated.len());
        let broken =
            stated.copied().find(|&at| !trace.holds(pool, last, system.assumptions[at]))?;
        let broken = self.main.assumptions[..broken].iter().filter(|it| it.is_promise).count();
        let run = failing_streams(pool, (&main, &self.lowered), &trace, broken).ok()?;
        run.properties.iter().all(|row| !row[..last].contains(&Some(false))).then_some(())?;
        let mut steps = steps_of(&main, &run);
        for stream in &main.instances[0].streams {
            if !matches!(stream.role, Role::Input | Role::Constant) {
                steps[last].values.shift_remove(&stream.name);
            }
        }
        // The interpreter is given each output as a choice, which would show it twice.
        let outputs = main.instances[0].streams.iter().filter(|it| it.role == Role::Output);
        let chosen: HashSet<String> = outputs.map(|it| format!("any {}", it.name)).collect();
        steps.iter_mut().for_each(|step| step.choices.retain(|name, _| !chosen.contains(name)));
        Some(steps)
    }
}

fn game(pool: &mut Pool, main: &Main, lowered: &Lowered) -> Result<Game, String> {
    // A function's own contract would stand in for it, and the environment would pick its results.
    if let Some(function) = main.rests_on.iter().find(|_| main.instances.len() > 1) {
        return Err(format!("the contract depends on the recursive function `{function}`"));
    }
    let (system, outputs) = (&lowered.system, &lowered.chosen_outputs);
    let is_promised = |&at: &usize| match main.assumptions.get(at) {
        Some(claim) => claim.is_promise,
        // The lowering keeps an enumeration to its values.
        None => {
            let read = pool.constants(&[system.assumptions[at]]);
            !read.is_empty() && read.iter().all(|it| outputs.contains(it))
        }
    };
    let promised: Vec<usize> = (0..system.assumptions.len()).filter(is_promised).collect();
    let game = Game::new(pool, system, outputs, &promised);
    game.map(|game| game.with_responses(main.responses(pool, lowered))).map_err(|at| {
        match main.assumptions.get(at) {
            Some(claim) => format!(
                "`{}` is assumed of an output of the same step, which the environment cannot know",
                claim.name
            ),
            None => {
                "the contract leaves a value open that depends on an output of the same step".into()
            }
        }
    })
}

/// Whether the right outputs may depend on more than the inputs and the constants.
fn needs_memory(pool: &Pool, game: &Game, Viable(viable): Viable) -> bool {
    let demands: Vec<Term> = game.promises().iter().map(|it| it.1).chain([viable]).collect();
    let read: HashSet<Term> = pool.constants(&demands).into_iter().collect();
    game.system().latches.iter().any(|it| it.next != it.variable && read.contains(&it.variable))
}

/// The steps that the run's values lead to, whether or not they keep the contract.
fn followed(pool: &Pool, system: &TransitionSystem, run: &PinnedRun) -> Option<Trace> {
    let (blank, mut choices) = (Model::default(), Vec::new());
    for step in 0..run.steps.len() {
        let mut model = Model::default();
        for (variable, value) in run.pins(pool, step)? {
            model.set(
                pool.as_variable(variable)?,
                Evaluator::new(&blank).value(pool, value)?.clone(),
            );
        }
        choices.push(model);
    }
    TransitionSystem { assumptions: Vec::new(), ..system.clone() }.follow(pool, &choices)
}
