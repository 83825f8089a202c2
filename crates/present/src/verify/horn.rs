//! A result for Horn clauses in words.

use easy_ext::ext;
use entail_api::{HornDetails, HornInference, HornLeap, HornPredicate, Safety, Step, VerifyAnswer};

use crate::prelude::*;
use crate::{Headline, counted};

#[ext(HornPredicateExt)]
pub impl HornPredicate {
    /// `inv(x, y) := x <= y`, if it has a definition.
    fn equation(&self) -> Option<String> {
        let definition = self.definition.as_ref()?;
        let head = match &self.parameters[..] {
            [] => self.name.clone(),
            parameters => format!("{}({})", self.name, parameters.join(", ")),
        };
        let fits = !definition.contains('\n') && head.len() + definition.len() < 60;
        let (gap, definition) = (if fits { " " } else { "\n  " }, definition.replace('\n', "\n  "));
        Some(format!("{head} :={gap}{definition}"))
    }
}

#[ext(HornLeapExt)]
pub impl HornLeap {
    fn sentence(&self) -> String {
        let HornLeap { rounds, closed_form, .. } = self;
        format!("This step stands for {rounds} rounds. After k of them, {closed_form} holds.")
    }
}

pub(super) fn headline(details: &HornDetails, answer: &VerifyAnswer) -> Headline {
    let (verdict, sentence) = match answer.verdict {
        Safety::Safe => {
            let clauses = match details.clauses.len() {
                0 | 1 => "the clause holds".to_string(),
                2 => "both clauses hold".into(),
                count => format!("all {count} clauses hold"),
            };
            let sentence = match &details.predicates[..] {
                [] => format!("There is no predicate to define, and {clauses}."),
                [only] => format!("`{}` can be defined so that {clauses}.", only.name),
                _ => format!("The predicates can be defined so that {clauses}."),
            };
            ("Safe", sentence)
        }
        Safety::Unsafe => {
            let steps = counted(answer.trace.as_ref().map_or(0, Vec::len), "step");
            let query = answer.properties.first().and_then(|property| property.place);
            let line = query.map(|place| format!(" at line {}", place.line)).unwrap_or_default();
            let inferences = answer.trace.iter().flatten().filter_map(|it| it.inference.as_ref());
            let rounds: Vec<u128> =
                inferences.filter_map(|it| Some(it.leap.as_ref()?.rounds.into())).collect();
            let leaps = match (rounds.len(), rounds.iter().sum::<u128>()) {
                (0, _) => String::new(),
                (1, all) => format!(", one of which stands for {all} rounds"),
                (count, all) => format!(", {count} of which stand for {all} rounds in all"),
            };
            ("Unsafe", format!("The clauses reach the query{line} in {steps}{leaps}."))
        }
        Safety::Unknown => {
            let reason = answer.properties.first().and_then(|it| it.reason.as_deref());
            let reason = reason.map(|reason| format!(": {reason}")).unwrap_or_default();
            ("Unknown", format!("Neither definitions nor a derivation were found{reason}."))
        }
    };
    Headline::new(answer.verdict.tone(), verdict, sentence)
}

pub(super) fn text(details: &HornDetails, answer: &VerifyAnswer) -> String {
    let mut lines: Vec<String> = details.predicates.iter().filter_map(|it| it.equation()).collect();
    let steps = answer.trace.iter().flatten().enumerate();
    lines.extend(steps.filter_map(|(index, step)| step_text(details, index, step)));
    lines.extend(details.statistics.map(|it| {
        format!(
            "pdr: {} made, {} shared, {} cancelled. {} learned, {} dropped.",
            counted(it.obligations_made as usize, "obligation"),
            it.obligations_shared,
            it.obligations_cancelled,
            counted(it.lemmas_learned as usize, "lemma"),
            it.lemmas_dropped
        )
    }));
    lines.into_iter().map(|line| line + "\n").collect()
}

fn step_text(details: &HornDetails, index: usize, step: &Step) -> Option<String> {
    let HornInference { fact, clause, premises, leap } = step.inference.as_ref()?;
    let line = details.clauses.get(*clause)?.place.line;
    let premises: Vec<String> = premises.iter().map(usize::to_string).collect();
    let from = if premises.is_empty() { "" } else { " from " };
    let leap = leap.as_ref().map(|it| format!("\n   {}", it.sentence())).unwrap_or_default();
    Some(format!("{index}: {fact}, by line {line}{from}{}{leap}", premises.join(" and ")))
}
