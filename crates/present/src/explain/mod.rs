//! The verdict of `explain`, and the names of its literals.

pub(crate) mod narration;
pub(crate) mod text;

use easy_ext::ext;
use entail_api::{
    Effort, ExplainAnswer, ExplainedCase, InductionCase, Literal, LoopVariable, Satisfiability,
    Switches,
};

use crate::evidence::{EVALUATED, carried};
use crate::prelude::*;
use crate::{Figure, Headline, Tone, counted};

impl Present for ExplainAnswer {
    fn headline(&self) -> Headline {
        let rounds = counted(self.effort.rounds, "round");
        let (verdict, is_satisfiable, plain) = match self.satisfiability {
            Satisfiability::Sat => ("Satisfiable", true, "The formula has a model."),
            Satisfiability::Unsat => ("Unsatisfiable", false, "The formula has no model."),
            Satisfiability::Unknown => {
                let reason = self.reason.as_deref().unwrap_or("no reason was given");
                let sentence = format!("No answer after {rounds}: {reason}.");
                return Headline::new(Tone::Unknown, "Unknown", sentence);
            }
        };
        let meaning = self.obligation.as_ref().map_or(plain.into(), |o| o.meaning(is_satisfiable));
        Headline::new(Tone::Holds, verdict, format!("{meaning} The loop took {rounds}."))
    }

    fn figures(&self) -> Vec<Figure> {
        let figure = |label, count: usize| Figure { label, unit: "", value: count as f64 };
        vec![
            figure("Rounds", self.effort.rounds),
            figure("Theory checks", self.effort.theory_checks),
        ]
    }

    fn text(&self) -> String {
        self.transcript()
    }

    fn evidence(&self) -> Vec<&'static str> {
        carried(self.certificate.is_some(), self.model.is_some().then_some(EVALUATED))
    }
}

#[ext(ExplainAnswerExt)]
pub impl ExplainAnswer {
    fn variable(&self, literal: Literal) -> &LoopVariable {
        &self.variables[literal.unsigned_abs() as usize - 1]
    }

    /// `p1` or `¬p1`.
    fn name(&self, literal: Literal) -> String {
        format!("{}{}", if literal < 0 { "¬" } else { "" }, self.variable(literal).name)
    }

    /// The constraint that the literal stands for, or else its name.
    fn meaning(&self, literal: Literal) -> String {
        match &self.variable(literal).constraint {
            Some(constraint) if literal > 0 => constraint.text.clone(),
            Some(constraint) => constraint.negation.clone(),
            None => self.name(literal),
        }
    }
}

#[ext(SwitchesExt)]
pub impl Switches {
    fn label(self) -> &'static str {
        match (self.gauss, self.guards) {
            (true, true) => "Elimination and guards",
            (false, true) => "Guards alone",
            (true, false) => "Elimination alone",
            (false, false) => "Neither",
        }
    }
}

#[ext(EffortExt)]
pub impl Effort {
    /// Rounds and theory checks.
    fn counts(&self) -> [String; 2] {
        let prefix = if self.finished { "" } else { "≥ " };
        [self.rounds, self.theory_checks].map(|count| format!("{prefix}{count}"))
    }
}

#[ext(ExplainedCaseExt)]
pub impl ExplainedCase {
    /// What the formula asks.
    fn question(&self) -> String {
        let ExplainedCase { property, case, depth } = self;
        match case {
            InductionCase::Base => format!("Can `{property}` be false {}?", self.within()),
            InductionCase::Induction if *depth == 1 => {
                format!("Can `{property}` be true at one step and false at the next?")
            }
            InductionCase::Induction => format!(
                "Can `{property}` be true in {depth} distinct states in a row, and false in the next?"
            ),
        }
    }

    fn within(&self) -> String {
        match self.depth {
            1 => "at the first step".into(),
            depth => format!("within the first {depth} steps"),
        }
    }

    fn meaning(&self, is_satisfiable: bool) -> String {
        let ExplainedCase { property, case, depth } = self;
        match (case, is_satisfiable) {
            (InductionCase::Base, false) => {
                format!("The base case holds: `{property}` cannot be false {}.", self.within())
            }
            (InductionCase::Base, true) => {
                format!("The base case fails: `{property}` can be false {}.", self.within())
            }
            (InductionCase::Induction, false) => {
                format!("The induction step holds for `{property}` at depth {depth}.")
            }
            (InductionCase::Induction, true) => format!(
                "The induction step fails for `{property}` at depth {depth}, from a state that may not be reachable."
            ),
        }
    }
}
