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
}
