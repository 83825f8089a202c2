//! Runs a program on inputs that a user has typed.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Choice, Run, RunError};
use crate::types::Scalar;
use crate::unfold::Main;

impl Main {
    /// Takes a step for each map, from names to values. What is missing or blank is false, or the
    /// value nearest to zero; a division by zero has the value that any step gives it. A false
    /// assumption does not end the run.
    pub fn simulate(&self, stimulus: &[BTreeMap<String, String>]) -> Result<Run, RunError> {
        let given = |step: usize, name: &str| {
            stimulus[step].get(name).map(|text| text.trim()).filter(|text| !text.is_empty())
        };
        let mut quotients = FxHashMap::default();
        self.real_run(stimulus.len(), &mut |step, choice, name, ty| {
            let text = match choice {
                Choice::ZeroOutsideArray(_) => None,
                Choice::DivisionByZero(..) => given(step, name).or_else(|| {
                    let anywhere = || (0..stimulus.len()).find_map(|step| given(step, name));
                    *quotients.entry(name.to_string()).or_insert_with(anywhere)
                }),
                _ => given(step, name),
            };
            match text {
                None => Ok(ty.default_value()),
                Some(text) => ty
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
