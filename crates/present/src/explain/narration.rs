//! A sentence for each step of the loop. Parts in `backticks` are code.

use easy_ext::ext;
use entail_api::{ExplainAnswer, Literal, LoopStep};

use crate::counted;
use crate::prelude::*;

/// Literals that a sentence lists.
const LISTED: usize = 12;

#[ext(LoopNarration)]
pub impl ExplainAnswer {
    fn sentence(&self, step: usize) -> String {
        match &self.steps[step] {
            LoopStep::Clauses => {
                let question = self.obligation.as_ref().map(|case| case.question() + " ");
                format!(
                    "{}The formula becomes {}. A model must make one part of each true.",
                    question.unwrap_or_default(),
                    counted(self.clauses.len(), "clause")
                )
            }
            LoopStep::Variables => {
                match self.variables.iter().filter(|v| v.constraint.is_some()).count() {
                    0 => "There is no arithmetic here, so the SAT solver can decide alone.".into(),
                    count => format!(
                        "Each constraint is replaced by a Boolean variable, {count} in all, so that a SAT solver can read the clauses."
                    ),
                }
            }
            LoopStep::Model { round, true_variables } => format!(
                "Round {round}: the SAT solver satisfies every clause, {}.",
                match true_variables.len() {
                    0 => "with all variables false".into(),
                    count if count == self.variables.len() => "with all variables true".into(),
                    _ => format!("with {} true and the rest false", self.list(true_variables)),
                }
            ),
            LoopStep::Pick { picked } => format!(
                "The model picks {}: {}.",
                counted(picked.len(), "constraint"),
                match self.effort.switches.guards {
                    true => "a constraint counts only while its variable, its guard, is true",
                    false => "a true variable picks its constraint, and a false one the negation",
                }
            ),
            LoopStep::Substitute { by, solved, into, substituted, result, .. } => format!(
                "Substituting `{solved}` from `{}` into `{}` gives `{substituted}`{}.",
                self.name(*by),
                self.name(*into),
                if result == substituted { String::new() } else { format!(", that is `{result}`") }
            ),
            LoopStep::Clash { texts, origins, .. } => format!(
                "Elimination finds a conflict without the theory solver: `{}` {}. It comes from {}.",
                texts.join("` and `"),
                if texts.len() == 1 { "is false" } else { "cannot both hold" },
                self.list(origins)
            ),
            LoopStep::NoClash => {
                "Elimination finds no conflict. It can miss one, so the theory solver must decide."
                    .into()
            }
            LoopStep::Theory { consistent: true } => {
                "The theory solver finds values for all picked constraints. With the SAT model, they satisfy the formula.".into()
            }
            LoopStep::Theory { consistent: false } => {
                "The theory solver finds the picked constraints inconsistent. Each is now left out in turn, the farthest from the property first.".into()
            }
            LoopStep::Filter { tried, needed } => format!(
                "Without `{}` (`{}`) the rest {}.",
                self.name(*tried),
                self.meaning(*tried),
                if *needed { "can hold, so it is needed" } else { "still conflict, so it is dropped" }
            ),
            LoopStep::Learn { clause } => format!(
                "What is left is a minimal inconsistent subset. The SAT solver learns `{}`, so no later model picks them all.",
                self.clause(clause)
            ),
            LoopStep::Exhausted { round } => format!(
                "Round {round}: the SAT solver finds no model of the clauses, so the formula is unsatisfiable."
            ),
        }
    }

    /// `{¬p1, p2}`.
    fn clause(&self, literals: &[Literal]) -> String {
        let names: Vec<String> = literals.iter().map(|&literal| self.name(literal)).collect();
        format!("{{{}}}", names.join(", "))
    }

    /// What the recording lacks, if it was cut.
    fn omission(&self) -> Option<String> {
        let omitted = counted(self.omitted_steps, "more step");
        (self.omitted_steps > 0).then(|| format!("The loop went on for {omitted}."))
    }

    fn list(&self, literals: &[Literal]) -> String {
        let names: Vec<String> = literals.iter().take(LISTED).map(|&l| self.name(l)).collect();
        match literals.len() - names.len() {
            0 => format!("`{}`", names.join(", ")),
            rest => format!("`{}` and {rest} more", names.join(", ")),
        }
    }
}
