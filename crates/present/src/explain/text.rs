//! The whole recording as plain text.

use easy_ext::ext;
use entail_api::{ExplainAnswer, Literal, LoopStep};

use crate::prelude::*;

#[ext(Transcript)]
pub impl ExplainAnswer {
    fn transcript(&self) -> String {
        let mut text = String::new();
        for (index, step) in self.steps.iter().enumerate() {
            use LoopStep::{Clauses, Exhausted, Model, Variables};
            let opens = matches!(step, Clauses | Variables | Model { .. } | Exhausted { .. });
            text += if opens { "\n" } else { "  " };
            text += &format!("{}\n", self.sentence(index));
            text.extend(self.listing(step).iter().map(|line| format!("    {line}\n")));
        }
        if let Some(omission) = self.omission() {
            text += &format!("\nThe recording was cut. {omission}\n");
        }
        if let Some(model) = self.model.as_ref().filter(|model| !model.is_empty()) {
            text += "\nModel:\n";
            text.extend(model.iter().map(|(name, value)| format!("    {name} = {value}\n")));
        }
        text
    }

    /// Apart from the rest, since a count that ran out of time differs from run to run.
    fn settings_text(&self) -> String {
        let mut text = format!("\n{:<24}{:>8}{:>15}\n", "Setting", "Rounds", "Theory checks");
        for effort in &self.settings {
            let (label, [rounds, checks]) = (effort.switches.label(), effort.counts());
            let mark = if effort.switches == self.effort.switches { "  (this run)" } else { "" };
            text += &format!("{label:<24}{rounds:>8}{checks:>15}{mark}\n");
        }
        text
    }

    /// What stands under a step's sentence.
    fn listing(&self, step: &LoopStep) -> Vec<String> {
        let row = |literal| format!("{:>5}  {}", self.name(literal), self.meaning(literal));
        let spelled = |clause: &Vec<Literal>| {
            let parts: Vec<String> = clause.iter().map(|&literal| self.meaning(literal)).collect();
            format!("{{{}}}", parts.join(", "))
        };
        match step {
            LoopStep::Clauses => self.clauses.iter().map(spelled).collect(),
            LoopStep::Variables => {
                let all = 1..=self.variables.len() as Literal;
                let rows = all.filter(|&each| self.variable(each).constraint.is_some()).map(row);
                rows.chain(self.clauses.iter().map(|clause| self.clause(clause))).collect()
            }
            LoopStep::Pick { picked } => picked.iter().copied().map(row).collect(),
            _ => Vec::new(),
        }
    }
}
