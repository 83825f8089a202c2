//! One encoding's walk through a script, on a solver of its own.

use std::time::Duration;

use entail_api::{Ending, Instantiated, ModelValues, Satisfiability, SequenceEncoding, Trial};
use entail_logic::Fault;
use entail_solver::{Answer, Budget, Checked, OUT_OF_TIME, Replay, ReplayMode};
use entail_viper::{Encoded, EncodedCommand, Encoding, Purpose, Script, encode};

use crate::counterexample;

/// The least that a script's own `:timeout` grants. Silicon's 10 ms would make answers depend on
/// the machine's load.
const LEAST_OWN_LIMIT: Duration = Duration::from_millis(100);
/// With more checks than this, a fresh solver for each would spend its time on taking in the context.
const FRESH_SOLVERS: usize = 100;
const NAMED_QUANTIFIERS: usize = 5;

pub(crate) struct Lane<'s> {
    script: &'s Script,
    pub encoding: SequenceEncoding,
    pub encoded: Encoded,
}

/// One check on one lane.
#[derive(Clone)]
pub(crate) struct Attempt {
    pub trial: Trial,
    pub counterexample: Option<ModelValues>,
}

/// Says how long each check may take, and hears how it went.
pub(crate) trait Marshal {
    /// `None` skips the check.
    fn start(&mut self, check: usize) -> Option<Budget>;
    fn finish(&mut self, check: usize, attempt: Attempt);
}

impl<'s> Lane<'s> {
    pub fn new(script: &'s Script, encoding: SequenceEncoding, seed: Option<u32>) -> Lane<'s> {
        let target = match encoding {
            SequenceEncoding::Axioms => Encoding::Axioms,
            SequenceEncoding::Native => Encoding::Native,
        };
        Lane { script, encoding, encoded: encode(script, target, seed) }
    }

    /// Goes through the first `checks` checks. `profile` names the busiest quantifiers of each.
    pub fn walk(
        &self,
        checks: usize,
        profile: bool,
        budget: &Budget,
        marshal: &mut impl Marshal,
    ) -> Result<(), Fault> {
        let Some(first) = self.encoded.commands.first() else { return Ok(()) };
        let is_log = !self.script.preamble.is_empty();
        let incremental = is_log || self.script.checks().count() > FRESH_SOLVERS;
        let mode = ReplayMode { incremental, profile };
        let mut replay = Replay::new(mode).map_err(|error| self.fault(first, error))?;
        let (mut check, mut own_limit) = (0, None);
        for command in &self.encoded.commands {
            if check == checks || budget.is_spent() {
                break;
            }
            if let Some(milliseconds) = timeout(command) {
                let limit = Duration::from_millis(milliseconds).max(LEAST_OWN_LIMIT);
                own_limit = (milliseconds > 0).then_some(limit);
                continue;
            }
            if command.purpose != Purpose::Check {
                replay.run(&command.text).map_err(|error| self.fault(command, error))?;
                continue;
            }
            if let Some(slice) = marshal.start(check) {
                let attempt = self.attempt(&mut replay, check, command, own_limit, &slice)?;
                marshal.finish(check, attempt);
            }
            check += 1;
        }
        Ok(())
    }

    fn attempt(
        &self,
        replay: &mut Replay,
        check: usize,
        command: &EncodedCommand,
        own_limit: Option<Duration>,
        slice: &Budget,
    ) -> Result<Attempt, Fault> {
        let limited = own_limit.map_or(slice.clone(), |limit| slice.within(limit));
        let Checked { answer: said, time, instantiations, instances } =
            replay.check(&command.text, &limited).map_err(|it| self.fault(command, it))?;
        let is_slice_spent = slice.is_spent();
        let busiest = instances.into_iter().take(NAMED_QUANTIFIERS);
        let mut trial = Trial {
            time_ms: time.as_micros() as f64 / 1000.0,
            instantiations,
            most_instantiated: busiest.map(|(name, count)| Instantiated { name, count }).collect(),
            ..unreached(self.encoding)
        };
        let is_native = self.encoding == SequenceEncoding::Native;
        let answer = match said {
            Answer::Unsat => Ok((Satisfiability::Unsat, None)),
            Answer::Sat if is_native => {
                counterexample::confirmed(self.script, check, &self.encoded, replay)
                    .map(|values| (Satisfiability::Sat, Some(values)))
            }
            Answer::Unknown(reason) if reason == OUT_OF_TIME => {
                if is_slice_spent {
                    return Ok(Attempt { trial, counterexample: None });
                }
                Err("the script's own time limit was reached".into())
            }
            Answer::Unknown(reason) if is_native || !reason.contains("incomplete") => Err(reason),
            _ => Err("the axioms gave no proof, and they cannot refute".into()),
        };
        let mut counterexample = None;
        match answer {
            Ok((answer, values)) => {
                (trial.answer, trial.ending, trial.reason) = (answer, Ending::Answered, None);
                counterexample = values;
            }
            Err(reason) => (trial.ending, trial.reason) = (Ending::GaveUp, Some(reason)),
        }
        Ok(Attempt { trial, counterexample })
    }

    fn fault(&self, command: &EncodedCommand, error: entail_solver::Error) -> Fault {
        let encoding = self.encoding.name();
        Fault::new(command.origin, format!("Z3 refused this under `{encoding}`: {error}"))
    }
}

/// A check for which no time was left.
pub(crate) fn unreached(encoding: SequenceEncoding) -> Trial {
    Trial {
        encoding,
        answer: Satisfiability::Unknown,
        ending: Ending::OutOfTime,
        reason: Some(OUT_OF_TIME.into()),
        time_ms: 0.0,
        memory_mb: 0.0,
        instantiations: 0,
        most_instantiated: Vec::new(),
        repeats: Vec::new(),
    }
}

/// In milliseconds, where 0 is none.
fn timeout(command: &EncodedCommand) -> Option<u64> {
    let value = command.text.strip_prefix("(set-option :timeout ")?.trim_end_matches(')');
    Some(value.parse::<u32>().map_or(0, u64::from))
}
