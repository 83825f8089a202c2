//! The grade of an exercise in words.

use easy_ext::ext;
use entail_api::{
    ConditionKind, Exercise, ExerciseAnswer, ExerciseBlank, ExerciseGrade, ExerciseKind, Failure,
    ImpliesVerdict,
};

use crate::evidence::carried;
use crate::prelude::*;
use crate::{Headline, Tone, counted};

impl Present for ExerciseAnswer {
    fn headline(&self) -> Headline {
        let first = |verdict| self.conditions.iter().find(|it| it.verdict == verdict);
        let length = counted(self.length.unwrap_or_default(), "character");
        let (tone, verdict, sentence) = match (self.grade, self.shorter_than) {
            (ExerciseGrade::Posed, _) => {
                (Tone::Holds, "Exercise", "Entail has checked that this can be solved.".into())
            }
            (ExerciseGrade::Correct, None) => {
                let sentence = "Your invariant is inductive, and proves the program safe.";
                (Tone::Holds, "Correct", sentence.into())
            }
            (ExerciseGrade::Correct, Some(_)) => {
                (Tone::Holds, "Correct", format!("Your formula is equivalent, and has {length}."))
            }
            (ExerciseGrade::TooLong, limit) => {
                let limit = limit.unwrap_or_default();
                let sentence =
                    format!("Your formula is equivalent, but has {length}: get below {limit}.");
                (Tone::Fails, "Too long", sentence)
            }
            (ExerciseGrade::Unreadable, _) => {
                let error = self.blanks.iter().find_map(|blank| blank.error.as_ref());
                let message = error.map(|it| it.message.clone()).unwrap_or_default();
                (Tone::BadInput, "Not understood", message)
            }
            (ExerciseGrade::Wrong | ExerciseGrade::Unknown, _) => {
                let (failed, open) = (first(ImpliesVerdict::Fails), first(ImpliesVerdict::Unknown));
                let (tone, verdict) = match failed.map(|it| it.kind) {
                    Some(ConditionKind::Initiation) => (Tone::Fails, "Initiation fails"),
                    Some(ConditionKind::Consecution) => (Tone::Fails, "Consecution fails"),
                    Some(ConditionKind::Safety) => (Tone::Fails, "Safety fails"),
                    Some(_) => (Tone::Fails, "Not equivalent"),
                    None => (Tone::Unknown, "Unknown"),
                };
                (tone, verdict, failed.or(open).map(|it| it.sentence.clone()).unwrap_or_default())
            }
        };
        Headline::new(tone, verdict, sentence)
    }

    fn text(&self) -> String {
        let mut text = String::new();
        for ExerciseBlank { label, names, error } in &self.blanks {
            if let Some(Failure { message, line, column, .. }) = error {
                let (line, column) = (line.unwrap_or(1), column.unwrap_or(1));
                text += &format!("{label}: {line}:{column}: {message}\n");
            } else if self.grade == ExerciseGrade::Posed {
                text += &format!("{label}, over: {}\n", names.join(", "));
            }
        }
        for condition in &self.conditions {
            text += &format!("{}: {}\n", condition.kind.title(), condition.verdict.name());
            if condition.verdict != ImpliesVerdict::Holds {
                text += &format!("  {}\n", condition.sentence);
            }
            for state in &condition.states {
                let values = state.values.iter().map(|(name, value)| format!("{name} = {value}"));
                text += &format!("  {}: {}\n", state.label, values.collect::<Vec<_>>().join(", "));
            }
            for (name, value) in condition.model.iter().flatten() {
                text += &format!("  {name} = {value}\n");
            }
        }
        text
    }

    fn evidence(&self) -> Vec<&'static str> {
        carried(self.certificate.is_some(), None)
    }
}

#[ext(ExerciseExt)]
pub impl Exercise {
    fn heading(&self) -> &str {
        match self.kind {
            _ if !self.title.trim().is_empty() => &self.title,
            ExerciseKind::Invariant => "Find the invariant",
            ExerciseKind::Shorter => "Write it shorter",
        }
    }
}

#[ext(ConditionKindExt)]
pub impl ConditionKind {
    fn title(self) -> &'static str {
        match self {
            ConditionKind::Initiation => "Initiation",
            ConditionKind::Consecution => "Consecution",
            ConditionKind::Safety => "Safety",
            ConditionKind::NotStronger => "The formula implies your answer",
            ConditionKind::NotWeaker => "Your answer implies the formula",
        }
    }
}
