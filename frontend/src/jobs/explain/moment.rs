//! The state of the loop at one step, rebuilt from the steps of its round.

use entail_api::{ExplainAnswer, Literal, LoopStep};

/// The parts of a round, in order.
pub const PHASES: [&str; 6] = ["Clauses", "SAT model", "Pick", "Check", "Shrink", "Learn"];

#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Picked,
    /// Elimination found a conflict that does not involve it.
    Aside,
    Suspect,
    Dropped,
    Needed,
    Consistent,
}

/// A picked constraint.
#[derive(Clone, PartialEq)]
pub struct Row {
    pub literal: Literal,
    pub standing: Standing,
    /// What substitutions have made of it, and from which constraints.
    pub derived: Option<(String, Vec<Literal>)>,
    /// The step is about this one.
    pub is_present: bool,
}

pub fn phase(step: &LoopStep) -> usize {
    match step {
        LoopStep::Clauses | LoopStep::Variables => 0,
        LoopStep::Model { .. } | LoopStep::Exhausted { .. } => 1,
        LoopStep::Pick { .. } => 2,
        LoopStep::Filter { .. } => 4,
        LoopStep::Learn { .. } => 5,
        _ => 3,
    }
}

/// The step that opens the round of this one. Before the first round, the step itself.
pub fn round_start(answer: &ExplainAnswer, step: usize) -> usize {
    answer.steps[..=step].iter().rposition(|step| phase(step) <= 1).unwrap_or(step)
}

/// Empty where there is no SAT model.
pub fn assignment(answer: &ExplainAnswer, start: usize) -> Vec<bool> {
    let LoopStep::Model { true_variables, .. } = &answer.steps[start] else { return Vec::new() };
    let mut values = vec![false; answer.variables.len()];
    true_variables.iter().for_each(|&variable| values[variable as usize - 1] = true);
    values
}

pub fn learned(answer: &ExplainAnswer, step: usize) -> impl Iterator<Item = &[Literal]> {
    answer.steps[..=step].iter().filter_map(|step| match step {
        LoopStep::Learn { clause } => Some(&clause[..]),
        _ => None,
    })
}

pub fn rows(answer: &ExplainAnswer, present: usize) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    for step in &answer.steps[round_start(answer, present)..=present] {
        if let LoopStep::Pick { picked } = step {
            let standing = Standing::Picked;
            let row = |&literal| Row { literal, standing, derived: None, is_present: false };
            rows = picked.iter().map(row).collect();
        }
        rows.iter_mut().for_each(|row| row.follow(step));
    }
    rows
}

impl Row {
    fn follow(&mut self, step: &LoopStep) {
        self.is_present = false;
        match step {
            LoopStep::Substitute { by, solved, .. } if *by == self.literal => {
                let origins = self.derived.take().map_or(vec![*by], |(_, origins)| origins);
                (self.derived, self.is_present) = (Some((solved.clone(), origins)), true);
            }
            LoopStep::Substitute { into, result, origins, .. } if *into == self.literal => {
                (self.derived, self.is_present) = (Some((result.clone(), origins.clone())), true);
            }
            LoopStep::Clash { rows, origins, .. } => {
                let is_involved = origins.contains(&self.literal);
                self.standing = if is_involved { Standing::Suspect } else { Standing::Aside };
                self.is_present = rows.contains(&self.literal);
            }
            LoopStep::Theory { consistent } => {
                self.standing = if *consistent { Standing::Consistent } else { Standing::Suspect };
                self.derived = None;
            }
            LoopStep::Filter { tried, needed } => {
                // Filtering works on the constraints as they were picked.
                self.derived = None;
                if *tried == self.literal {
                    self.standing = if *needed { Standing::Needed } else { Standing::Dropped };
                    self.is_present = true;
                }
            }
            _ => {}
        }
    }
}
