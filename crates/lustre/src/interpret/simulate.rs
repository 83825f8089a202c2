//! Runs a program on inputs that a user has typed.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use entail_logic::Value;
use rustc_hash::FxHashMap;

use super::machine::Machine;
use super::{Choice, Run, RunError};
use crate::types::Scalar;

use crate::unfold::Main;

impl Main {
    /// Takes a step for each map, from names to values. What is missing or blank is false, or the
    /// value nearest to zero; a division by zero has the value that any step gives it. A false
    /// assumption does not end the run.
    pub fn simulate(&self, stimulus: &[BTreeMap<String, String>]) -> Result<Run, RunError> {
        self.run(stimulus.len(), None, &mut given(stimulus))
    }

    /// As [`Main::simulate`], of a run that is meant to break this property at its end.
    pub fn simulate_failure(
        &self,
        stimulus: &[BTreeMap<String, String>],
        property: usize,
    ) -> Result<Run, RunError> {
        self.run(stimulus.len(), Some(property), &mut given(stimulus))
    }

    /// For each of the main node's scalars, whether the property's value at the end of this run
    /// depends on it.
    pub fn needed_for(
        &self,
        stimulus: &[BTreeMap<String, String>],
        property: usize,
    ) -> Result<Vec<bool>, RunError> {
        Machine::new(self, &mut given(stimulus))
            .needed_for(&self.properties[property], stimulus.len())
    }
}

fn given(
    stimulus: &[BTreeMap<String, String>],
) -> impl FnMut(usize, &Choice, &str, &Scalar) -> Result<Value, String> {
    let first_given = LazyCell::new(|| {
        let all = stimulus.iter().rev().flatten().filter(|(_, text)| !text.trim().is_empty());
        all.map(|(name, text)| (name.as_str(), text.trim())).collect::<FxHashMap<_, _>>()
    });
    let mut quotients = FxHashMap::default();
    move |step, choice, name, ty| {
        let read = |text: Option<&str>| match text {
            None => Ok(ty.default_value()),
            Some(text) => ty
                .parse(text)
                .ok_or_else(|| format!("`{name}` must be {}, not `{text}`", ty.wanted())),
        };
        let given = stimulus[step].get(name).map(|it| it.trim()).filter(|it| !it.is_empty());
        match choice {
            Choice::ZeroOutsideArray(_) => read(None),
            Choice::DivisionByZero(..) => {
                let value = read(given.or_else(|| first_given.get(name).copied()))?;
                let first = quotients.entry(name.to_string()).or_insert_with(|| value.clone());
                if *first != value {
                    return Err(format!("`{name}` is {} at an earlier step", ty.text(first)));
                }
                Ok(value)
            }
            _ => read(given),
        }
    }
}
