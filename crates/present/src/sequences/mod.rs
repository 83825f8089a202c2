//! The checks of `sequences` in words.

pub(crate) mod experiment;

use easy_ext::ext;
use entail_api::{Ending, Language, Satisfiability, SequenceCheck, SequencesAnswer, Trial};
pub use experiment::{Experiment, Pairing, Ratios, sequences_csv};

use crate::prelude::*;
use crate::{Figure, Headline, Tone, counted};

impl Present for SequencesAnswer {
    fn headline(&self) -> Headline {
        use Satisfiability::{Sat, Unknown, Unsat};
        let count = |answer| self.answers.iter().filter(|&&given| given == answer).count();
        let (proved, refuted, open) = (count(Unsat), count(Sat), count(Unknown));
        let is_viper = self.language == Language::Viper;
        let tone = match (refuted, open) {
            (1.., _) if is_viper => Tone::Fails,
            (_, 1..) => Tone::Unknown,
            _ => Tone::Holds,
        };
        let (verdict, sentence) = match (&self.answers[..], is_viper) {
            ([], _) => ("Done", "There is nothing to check."),
            ([Unsat], true) => ("Holds", "The claim holds for all sequences."),
            ([Sat], true) => ("Fails", "The claim has a counterexample."),
            ([Unsat], false) => ("Unsatisfiable", "No sequences make every assertion true."),
            ([Sat], false) => ("Satisfiable", "Some values make every assertion true."),
            ([Unknown], _) => ("Unknown", "No encoding that ran could decide it."),
            (all, _) => {
                let verdict = match tone {
                    Tone::Fails => "Fails",
                    Tone::Holds if is_viper => "Holds",
                    Tone::Holds => "Decided",
                    _ if open == all.len() => "Unknown",
                    _ => "Partly decided",
                };
                let all = counted(all.len(), if is_viper { "claim" } else { "check" });
                let sentence =
                    format!("{all}: {proved} proved, {refuted} refuted, {open} unknown.");
                return Headline::new(tone, verdict, sentence);
            }
        };
        Headline::new(tone, verdict, sentence)
    }

    fn figures(&self) -> Vec<Figure> {
        let open = self.answers.iter().filter(|&&answer| answer == Satisfiability::Unknown);
        let memory = self.encodings.iter().map(|run| run.memory_mb).fold(0.0, f64::max);
        let instantiations: u64 = self.encodings.iter().map(|run| run.instantiations).sum();
        vec![
            Figure { label: "Unknown", unit: "", value: open.count() as f64 },
            Figure { label: "Peak memory", unit: "MB", value: memory },
            Figure { label: "Instantiations", unit: "", value: instantiations as f64 },
        ]
    }

    fn text(&self) -> String {
        let line = |check: &SequenceCheck| {
            let values = check.counterexample.iter().flatten();
            let values: String = values.map(|(name, v)| format!("  {name} = {v}\n")).collect();
            format!("line {}: {}\n{values}", check.line, self.word(check.answer))
        };
        self.checks.iter().map(line).collect()
    }

    fn evidence(&self) -> Vec<&'static str> {
        vec!["The link has each encoding's answers, and any counterexamples."]
    }
}

#[ext(SequencesAnswerExt)]
pub impl SequencesAnswer {
    /// An answer in the words of the input's language.
    fn word(&self, answer: Satisfiability) -> &'static str {
        match (self.language, answer) {
            (Language::Viper, Satisfiability::Unsat) => "holds",
            (Language::Viper, Satisfiability::Sat) => "fails",
            _ => answer.name(),
        }
    }
}

#[ext(EndingExt)]
pub impl Ending {
    /// The answer, or what happened in its place.
    fn describe(self, answer: Satisfiability) -> &'static str {
        match self {
            Ending::Answered => answer.name(),
            Ending::GaveUp => "gave up",
            Ending::Stopped => "stopped",
            Ending::OutOfTime => "out of time",
        }
    }
}

#[ext(TrialExt)]
pub impl Trial {
    /// The least and the most milliseconds, over this trial and its repeats.
    fn time_spread(&self) -> (f64, f64) {
        let times = self.repeats.iter().map(|repeat| repeat.time_ms);
        times.fold((self.time_ms, self.time_ms), |(least, most), t| (least.min(t), most.max(t)))
    }

    /// Whether every repeat gave this trial's answer.
    fn is_stable(&self) -> bool {
        self.repeats.iter().all(|repeat| repeat.answer == self.answer)
    }
}
