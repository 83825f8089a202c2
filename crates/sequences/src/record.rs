//! All that is known of each check, and the answer that follows from it.

use entail_api::Satisfiability::{self, Sat, Unknown, Unsat};
use entail_api::{
    EncodingRun, Ending, Evidence, MatchClass, SequenceCheck, SequenceEncoding, SequencesAnswer,
    Trial,
};
use entail_logic::Span;
use entail_viper::{CommandKind, Script};

use crate::Settings;
use crate::lane::{Attempt, unreached};

const TEXT_CHARS: usize = 160;
const DISPUTED: &str = "one run found a proof and another a counterexample, so neither is shown";

pub(crate) struct Record {
    /// Its `answer`, `evidence`, `reason` and `class` are still open.
    pub check: SequenceCheck,
    /// What a fresh solver said of a proof.
    pub second_opinion: Satisfiability,
}

/// One for each check, with nothing known yet.
pub(crate) fn records(script: &Script, text: &str, settings: &Settings) -> Vec<Record> {
    let (mut records, mut assertion) = (Vec::new(), None);
    let (mut line, mut column, mut counted_to) = (1, 1, 0);
    for command in &script.commands {
        match &command.kind {
            CommandKind::Assert(_) => assertion = Some(command.span),
            CommandKind::Pop(_) => assertion = None,
            CommandKind::Check(assumptions) => {
                let since = &text[counted_to..command.span.start];
                let (lines, columns) = Span::new(since.len(), since.len()).position(since);
                (line, counted_to) = (line + lines - 1, command.span.start);
                column = if lines == 1 { column + columns - 1 } else { columns };
                let shown = assertion.take().filter(|_| assumptions.is_empty());
                let check = SequenceCheck {
                    line,
                    column,
                    text: excerpt(shown.unwrap_or(command.span).of(text)),
                    answer: Unknown,
                    decided_by: None,
                    evidence: Evidence::Unchecked,
                    counterexample: None,
                    reason: None,
                    class: None,
                    trials: settings.encodings.iter().copied().map(unreached).collect(),
                };
                records.push(Record { check, second_opinion: Unknown });
            }
            _ => {}
        }
    }
    records
}

fn excerpt(text: &str) -> String {
    let mut spaced = text.split_whitespace().flat_map(|word| " ".chars().chain(word.chars()));
    let start: String = spaced.by_ref().skip(1).take(TEXT_CHARS).collect();
    start + if spaced.next().is_some() { "…" } else { "" }
}

impl Record {
    pub fn add(&mut self, lane: usize, attempt: Attempt) {
        if attempt.trial.answer != Unknown && self.check.decided_by.is_none() {
            self.check.decided_by = Some(attempt.trial.encoding);
            self.check.counterexample = attempt.counterexample;
        }
        let earlier = std::mem::replace(&mut self.check.trials[lane], attempt.trial);
        if self.check.trials[lane].answer == Unknown {
            self.check.trials[lane].most_instantiated = earlier.most_instantiated;
        }
    }

    /// How many runs gave this answer.
    pub fn votes(&self, answer: Satisfiability) -> usize {
        let trials = self.check.trials.iter();
        let repeats = trials.clone().flat_map(|trial| &trial.repeats).map(|repeat| repeat.answer);
        let all = trials.map(|trial| trial.answer).chain(repeats).chain([self.second_opinion]);
        all.filter(|&given| given == answer).count()
    }

    fn verdict(&self) -> SequenceCheck {
        let mut check = self.check.clone();
        if self.votes(Sat) > 0 && self.votes(Unsat) > 0 {
            check.trials.iter_mut().for_each(withhold);
            (check.decided_by, check.counterexample) = (None, None);
            check.reason = Some(DISPUTED.into());
            return check;
        }
        let is_reached = |trial: &Trial| trial.ending != Ending::OutOfTime || trial.time_ms > 0.0;
        check.class = MatchClass::of(&check.trials).filter(|_| check.trials.iter().all(is_reached));
        let ran_out = |trial: &Trial| trial.reason.as_deref().is_some_and(is_about_memory);
        if check.class.is_some() && check.trials.iter().any(ran_out) {
            check.class = Some(MatchClass::NotTerminating);
        }
        let mut answers = check.trials.iter().map(|trial| trial.answer);
        check.answer = answers.find(|&answer| answer != Unknown).unwrap_or(Unknown);
        match check.answer {
            Sat => check.evidence = Evidence::Evaluated,
            Unsat if self.votes(Unsat) > 1 => check.evidence = Evidence::SolvedTwice,
            Unsat => check.reason = Some("a second solver could not decide it in time".into()),
            Unknown => check.reason = Some(reasons(&check.trials)),
        }
        check
    }
}

/// Z3 has two wordings for it.
pub(crate) fn is_about_memory(reason: &str) -> bool {
    reason.contains("out of memory") || reason.contains("memory exceeded")
}

fn withhold(trial: &mut Trial) {
    if trial.answer != Unknown {
        (trial.answer, trial.ending) = (Unknown, Ending::GaveUp);
        trial.reason = Some(DISPUTED.into());
    }
    for repeat in trial.repeats.iter_mut().filter(|repeat| repeat.answer != Unknown) {
        (repeat.answer, repeat.ending) = (Unknown, Ending::GaveUp);
    }
}

fn reasons(trials: &[Trial]) -> String {
    let mut reasons: Vec<_> = trials.iter().filter_map(|trial| trial.reason.as_deref()).collect();
    reasons.dedup();
    reasons.join("; ")
}

/// Still without the generated scripts.
pub(crate) fn answer(records: &[Record], settings: &Settings) -> SequencesAnswer {
    let checks: Vec<_> = records.iter().map(Record::verdict).collect();
    let run = |(lane, &name): (usize, &SequenceEncoding)| {
        let trials = checks.iter().map(|check| &check.trials[lane]);
        let time_ms = trials.clone().fold(0.0, |sum, trial| sum + trial.time_ms);
        EncodingRun {
            name,
            answers: trials.clone().map(|trial| trial.answer).collect(),
            time_ms: (time_ms * 1000.0).round() / 1000.0,
            memory_mb: trials.clone().map(|trial| trial.memory_mb).fold(0.0, f64::max),
            instantiations: trials.map(|trial| trial.instantiations).sum(),
            script: String::new(),
        }
    };
    SequencesAnswer {
        answers: checks.iter().map(|check| check.answer).collect(),
        encodings: settings.encodings.iter().enumerate().map(run).collect(),
        checks,
        language: settings.language,
        memory_is_shared: settings.encodings.len() > 1 && !settings.measure,
    }
}

#[cfg(test)]
mod tests {
    use entail_api::Language;

    use super::*;

    fn verdict(answers: [Satisfiability; 2], second_opinion: Satisfiability) -> SequenceCheck {
        let text = "(check-sat)";
        let encodings = SequenceEncoding::ALL.to_vec();
        let settings =
            Settings { language: Language::Smtlib, encodings, measure: true, repeats: 0 };
        let script = entail_viper::read_script(text).unwrap();
        let mut record = records(&script, text, &settings).remove(0);
        for (lane, answer) in answers.into_iter().enumerate().filter(|&(_, it)| it != Unknown) {
            let blank = unreached(settings.encodings[lane]);
            let trial = Trial { answer, ending: Ending::Answered, reason: None, ..blank };
            let counterexample = (answer == Sat).then(Default::default);
            record.add(lane, Attempt { trial, counterexample });
        }
        record.second_opinion = second_opinion;
        record.verdict()
    }

    #[test]
    fn a_disputed_answer_shows_nowhere() {
        for check in [verdict([Unsat, Sat], Unknown), verdict([Unknown, Unsat], Sat)] {
            assert_eq!((check.answer, check.decided_by, check.class), (Unknown, None, None));
            assert!(check.trials.iter().all(|trial| trial.answer == Unknown));
            assert_eq!((check.counterexample, check.reason.as_deref()), (None, Some(DISPUTED)));
        }
    }

    #[test]
    fn a_proof_counts_as_checked_only_when_two_solvers_found_it() {
        assert_eq!(verdict([Unsat, Unsat], Unknown).evidence, Evidence::SolvedTwice);
        assert_eq!(verdict([Unsat, Unknown], Unsat).evidence, Evidence::SolvedTwice);
        assert_eq!(verdict([Unsat, Unknown], Unknown).evidence, Evidence::Unchecked);
    }
}
