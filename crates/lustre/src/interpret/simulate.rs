//! Runs a program on inputs that a user has typed.

use std::collections::BTreeMap;

use super::{Choice, Run, RunError};
use crate::types::Scalar;
use crate::unfold::Main;

impl Main {
    /// Takes a step for each map, from names to values. What is missing or blank is false, or the
    /// value nearest to zero. A false assumption does not end the run.
    pub fn simulate(&self, stimulus: &[BTreeMap<String, String>]) -> Result<Run, RunError> {
        self.run(stimulus.len(), &mut |step, choice, name, ty| {
            let given =
                stimulus[step].get(name).filter(|_| !matches!(choice, Choice::ZeroOutsideArray(_)));
            match given.map_or("", |text| text.trim()) {
                "" => Ok(ty.default_value()),
                text => ty
                    .parse(text)
                    .ok_or_else(|| format!("`{name}` must be {}, not `{text}`", wanted(ty))),
            }
        })
    }
}

fn wanted(ty: &Scalar) -> String {
    match ty {
        Scalar::Bool => "true or false".into(),
        Scalar::Real => "a number such as 2.5 or 1/3".into(),
        Scalar::Enum(names) => format!("one of {}", names.values.join(", ")),
        Scalar::Int | Scalar::Subrange(..) => "a whole number".into(),
    }
}
