//! The steps of a loop, up to a cap. Past it they are only counted, and never built.

use entail_api::LoopStep;

use crate::limits;

#[derive(Default)]
pub(crate) struct Recording {
    pub steps: Vec<LoopStep>,
    pub omitted: usize,
    /// In literals and characters.
    room: usize,
}

impl Recording {
    pub fn on() -> Recording {
        Recording { room: limits::RECORDED_SIZE, ..Recording::default() }
    }

    pub fn off() -> Recording {
        Recording::default()
    }

    pub fn add(&mut self, step: impl FnOnce() -> LoopStep) {
        if self.room == 0 || self.steps.len() == limits::STEPS {
            self.omitted += 1;
        } else {
            let step = step();
            self.room = self.room.saturating_sub(size(&step));
            self.steps.push(step);
        }
    }
}

fn size(step: &LoopStep) -> usize {
    match step {
        LoopStep::Model { true_variables: literals, .. }
        | LoopStep::Pick { picked: literals }
        | LoopStep::Clash { origins: literals, .. }
        | LoopStep::Learn { clause: literals } => literals.len(),
        LoopStep::Substitute { solved, substituted, result, origins, .. } => {
            solved.len() + substituted.len() + result.len() + origins.len()
        }
        _ => 0,
    }
}
