//! The words for C's checks, properties and inputs.

use easy_ext::ext;
use entail_api::{CCheck, CFailure, CSpec};

#[ext(CCheckExt)]
pub impl CCheck {
    /// As in "line 7 can overflow".
    fn fault(self) -> &'static str {
        match self {
            CCheck::Overflow => "overflow",
            CCheck::Division => "divide by zero",
            CCheck::Bounds => "access memory out of bounds",
            CCheck::Memory => "misuse memory",
            CCheck::Leak => "leak memory",
            CCheck::Null => "dereference a null pointer",
            CCheck::Shift => "make a shift that C leaves undefined",
            CCheck::Unreachable | CCheck::Termination | CCheck::None => "fail",
        }
    }
}

#[ext(CSpecExt)]
pub impl CSpec {
    /// What it says of a program that has it.
    fn sentence(self) -> &'static str {
        match self {
            CSpec::UnreachCall => "No run calls `reach_error`.",
            CSpec::NoOverflow => "No run has a signed overflow.",
            CSpec::ValidMemsafety => "Every run uses its memory validly.",
            CSpec::Termination => "Every run ends.",
        }
    }
}

#[ext(CFailureExt)]
pub impl CFailure {
    /// What people are shown of the inputs, besides `stdin`: `n = 0`, or without names just `0`.
    fn shown_inputs(&self) -> Vec<String> {
        if self.given.is_empty() && self.stdin.is_none() {
            return self.inputs.clone();
        }
        self.given.iter().map(|it| format!("{} = {}", it.name, it.value)).collect()
    }

    /// A sentence for each step that stands for many rounds.
    fn shown_leaps(&self) -> Vec<String> {
        let sentence = |leap: &entail_api::CLeap| {
            let (rounds, line) = (leap.rounds, leap.place.line);
            let step = format!("One step stands for {rounds} rounds of the loop at line {line}.");
            match (leap.closed_form.join(", "), leap.period) {
                (forms, _) if forms.is_empty() => step,
                (forms, 1) => format!("{step} After k of them, {forms}."),
                (forms, period) => format!("{step} After {period}*k of them, {forms}."),
            }
        };
        self.leaps.iter().map(sentence).collect()
    }
}
