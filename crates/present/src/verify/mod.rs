//! The verdict of `verify` in a sentence.

pub(crate) mod c;
mod c_headline;
mod c_text;
mod call_tree;
pub(crate) mod dss;
pub(crate) mod horn;
pub(crate) mod text;
pub(crate) mod turns;

pub use call_tree::{CallRow, call_rows};
use easy_ext::ext;
use entail_api::{DssDetails, Property, PropertyQuestion, Safety, VerifyAnswer};
pub use turns::{EngineRow, duration, engine_rows, race_summary};

use crate::evidence::carried;
use crate::prelude::*;
use crate::{Figure, Headline, Tone, counted};

impl Present for VerifyAnswer {
    fn headline(&self) -> Headline {
        if let Some(details) = &self.horn {
            return horn::headline(details, self);
        }
        if let Some(c) = &self.c {
            return c_headline::headline(c, self);
        }
        if let Some(headline) = of_contracts(self).or_else(|| of_goals(self)) {
            return headline;
        }
        let total = self.properties.len();
        let [proved, failed, open] =
            [Safety::Safe, Safety::Unsafe, Safety::Unknown].map(|verdict| self.count(verdict));
        let goals = asking(self, PropertyQuestion::Reachability);
        let (verdict, sentence) = match (self.verdict, &self.trace) {
            (Safety::Safe, _) if goals > 0 => {
                let hold = each(total - goals, ["property holds", "properties hold"]);
                let reached = each(goals, ["goal is", "goals are"]).to_lowercase();
                ("Safe", format!("{hold} in every run, and {reached} reachable"))
            }
            (Safety::Safe, _) if total == 1 => ("Safe", "The property holds in every run".into()),
            (Safety::Safe, _) if total == 2 => ("Safe", "Both properties hold in every run".into()),
            (Safety::Safe, _) => ("Safe", format!("All {total} properties hold in every run")),
            (Safety::Unsafe, Some(trace)) if total == 1 => (
                "Unsafe",
                format!("The property fails in a run of {}", counted(trace.len(), "step")),
            ),
            (Safety::Unsafe, _) => {
                let verb = if failed == 1 { "fails" } else { "fail" };
                let rest = match (proved, open) {
                    (0, 0) => String::new(),
                    (_, 0) => format!(", and {} proved", are(proved)),
                    (0, _) => format!(", and {} undecided", are(open)),
                    _ => format!(", {} proved and {} undecided", are(proved), are(open)),
                };
                ("Unsafe", format!("{failed} of {total} properties {verb}{rest}"))
            }
            _ if total == 1 => ("Unknown", "The property was neither proved nor refuted".into()),
            _ => (
                "Unknown",
                format!(
                    "Of {total} properties, {} proved and {} undecided",
                    are(proved),
                    are(open)
                ),
            ),
        };
        let is_vacuous = self.properties.iter().any(|property| property.vacuous_after.is_some());
        let caveat = if is_vacuous { ", but the assumptions cut every run short" } else { "" };
        Headline::new(self.verdict.tone(), verdict, format!("{sentence}{caveat}."))
    }

    fn figures(&self) -> Vec<Figure> {
        let open =
            Figure { label: "Undecided", unit: "", value: self.count(Safety::Unknown) as f64 };
        [open].into_iter().chain(self.dss().into_iter().flat_map(DssDetails::figures)).collect()
    }

    fn text(&self) -> String {
        text::text(self)
    }

    fn evidence(&self) -> Vec<&'static str> {
        let replayed = "Each counterexample was replayed, step by step.";
        let has_trace = |it: &Property| it.verdict == Safety::Unsafe && it.proof.is_none();
        carried(
            self.certificate.is_some(),
            self.properties.iter().any(has_trace).then_some(replayed),
        )
    }
}

fn asking(answer: &VerifyAnswer, question: PropertyQuestion) -> usize {
    answer.properties.iter().filter(|property| property.question() == question).count()
}

fn of_contracts(answer: &VerifyAnswer) -> Option<Headline> {
    let verdicts = ["Realizable", "Unrealizable"];
    of_one_kind(answer, PropertyQuestion::Realizability, verdicts, "contract", "be implemented")
}

fn of_goals(answer: &VerifyAnswer) -> Option<Headline> {
    let verdicts = ["Reachable", "Unreachable"];
    of_one_kind(answer, PropertyQuestion::Reachability, verdicts, "goal", "be reached")
}

/// If all the properties ask this question.
fn of_one_kind(
    answer: &VerifyAnswer,
    question: PropertyQuestion,
    [yes, no]: [&'static str; 2],
    noun: &str,
    verb: &str,
) -> Option<Headline> {
    let total =
        Some(asking(answer, question)).filter(|&all| all > 0 && all == answer.properties.len())?;
    let some = |verdict| match total {
        1 => format!("The {noun}"),
        _ => format!("{} of {total} {noun}s", answer.count(verdict)),
    };
    let (verdict, sentence) = match answer.verdict {
        Safety::Safe => (yes, format!("{} can {verb}.", each(total, [noun, &format!("{noun}s")]))),
        Safety::Unsafe => (no, format!("{} cannot {verb}.", some(Safety::Unsafe))),
        Safety::Unknown => ("Unknown", format!("{} could not be decided.", some(Safety::Unknown))),
    };
    Some(Headline::new(answer.verdict.tone(), verdict, sentence))
}

fn each(count: usize, [one, many]: [&str; 2]) -> String {
    match count {
        1 => format!("The {one}"),
        2 => format!("Both {many}"),
        _ => format!("All {count} {many}"),
    }
}

#[ext(VerifyAnswerExt)]
pub impl VerifyAnswer {
    fn count(&self, verdict: Safety) -> usize {
        self.properties.iter().filter(|property| property.verdict == verdict).count()
    }
}

#[ext(SafetyExt)]
pub impl Safety {
    fn tone(self) -> Tone {
        match self {
            Safety::Safe => Tone::Holds,
            Safety::Unsafe => Tone::Fails,
            Safety::Unknown => Tone::Unknown,
        }
    }
}

fn are(count: usize) -> String {
    match count {
        0 => "none is".into(),
        1 => "1 is".into(),
        _ => format!("{count} are"),
    }
}
