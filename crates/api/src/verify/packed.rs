//! A result in which properties would repeat much says each thing once. This is the way back.

use serde::{Deserialize, Serialize};

use super::{CGiven, Place, Property, Step, VerifyAnswer};
use crate::limits;

/// Positions in a list, from the first up to but without the second.
pub type Stretch = [usize; 2];

/// The lists that the `parts` of the properties point into.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct Common {
    /// They are numbered on from the end of the result's `trace`.
    pub steps: Vec<Step>,
    pub invariants: Vec<String>,
    pub places: Vec<Place>,
    pub given: Vec<CGiven>,
}

/// Each stands for the absent field of that name in the property, its `proof` or its `failure`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct Parts {
    /// Stretches `[from, to]` of the result's `trace` followed by `common.steps`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Vec<usize>>))]
    pub trace: Vec<Stretch>,
    /// C: the `number` of the trace's first step. The others count on, whatever they say themselves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_number: Option<u64>,
    /// Stretches of `common.invariants`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Vec<usize>>))]
    pub invariants: Vec<Stretch>,
    /// Stretches of `common.places`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Vec<usize>>))]
    pub core: Vec<Stretch>,
    /// Stretches of `common.given`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Vec<usize>>))]
    pub given: Vec<Stretch>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub harness: Vec<Piece>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub path_formula: Vec<Piece>,
}

/// The bytes `from..to` of the same text of the failure before, and `then` some more.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Piece {
    pub from: usize,
    pub to: usize,
    pub then: String,
}

impl VerifyAnswer {
    /// In the plain form. `None` if a part points outside its list.
    pub fn unpacked(&self) -> Option<VerifyAnswer> {
        let properties = self.whole_properties().collect::<Option<_>>()?;
        let mut whole = VerifyAnswer { properties, common: None, ..self.clone() };
        whole.trace.as_deref_mut().map_or(Some(()), fill_in)?;
        Some(whole)
    }

    /// One at a time, since together they may be far larger than the result.
    pub(super) fn whole_properties(&self) -> impl Iterator<Item = Option<Property>> {
        let mut before = None;
        self.properties.iter().map(move |property| {
            let mut property = property.clone();
            if let Some(parts) = property.parts.take() {
                self.gather(&mut property, &parts)?;
                if let Some(failure) = &mut property.failure {
                    let (harness, formula) = before.take().unwrap_or((None, None));
                    assemble(&mut failure.harness, &parts.harness, harness)?;
                    assemble(&mut failure.path_formula, &parts.path_formula, formula)?;
                }
            }
            if let Some(failure) = &property.failure {
                before = Some((failure.harness.clone(), failure.path_formula.clone()));
            }
            Some(property)
        })
    }

    fn gather(&self, property: &mut Property, parts: &Parts) -> Option<()> {
        let common = self.common.as_ref()?;
        if !parts.trace.is_empty() {
            let first = self.trace.as_deref().unwrap_or_default();
            let step = |at: usize| first.get(at).or_else(|| common.steps.get(at - first.len()));
            let trace = property.trace.insert(picked(&parts.trace, step)?);
            fill_in(trace)?;
            for (index, at) in (0..).zip(trace.iter_mut().filter_map(|step| step.at.as_mut())) {
                at.number = parts.first_number?.checked_add(index)?;
            }
        }
        if !parts.invariants.is_empty() {
            let invariants = picked(&parts.invariants, |at| common.invariants.get(at))?;
            property.proof.as_mut()?.invariants = Some(invariants);
        }
        if !parts.core.is_empty() {
            property.proof.as_mut()?.core = Some(picked(&parts.core, |at| common.places.get(at))?);
        }
        if !parts.given.is_empty() {
            property.failure.as_mut()?.given = picked(&parts.given, |at| common.given.get(at))?;
        }
        Some(())
    }
}

pub(super) fn length(stretches: &[Stretch]) -> usize {
    stretches.iter().fold(0, |sum, [from, to]| sum.saturating_add(to.saturating_sub(*from)))
}

fn picked<'a, T: Clone + 'a>(
    stretches: &[Stretch],
    item: impl Fn(usize) -> Option<&'a T>,
) -> Option<Vec<T>> {
    let mut items = Vec::new();
    for &[from, to] in stretches {
        for at in from..to {
            items.push(item(at)?.clone());
        }
    }
    Some(items)
}

/// Gives each step the variables that it left alone.
fn fill_in(trace: &mut [Step]) -> Option<()> {
    for index in 0..trace.len() {
        let (earlier, rest) = trace.split_at_mut(index);
        if let Some(gone) = rest[0].without.take() {
            let mut values = rest[0].baseline(earlier)?.values.clone();
            values.retain(|name, _| !gone.contains(name));
            values.extend(std::mem::take(&mut rest[0].values));
            rest[0].values = values;
        }
    }
    Some(())
}

fn assemble(field: &mut Option<String>, pieces: &[Piece], before: Option<String>) -> Option<()> {
    for Piece { from, to, then } in pieces {
        let text = field.get_or_insert_default();
        text.push_str(before.as_ref()?.get(*from..*to)?);
        text.push_str(then);
        // In a forged file each text could be twice the one before.
        if text.len() > limits::RUN_FILE_BYTES {
            return None;
        }
    }
    Some(())
}
