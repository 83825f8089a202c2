//! A result in which properties would repeat much says each thing once. This is the way back.

use serde::{Deserialize, Serialize};

use super::{CGiven, NamedValues, Place, Property, Step, VerifyAnswer};

/// About how much memory putting the parts together may take. In a forged file, a few bytes could
/// stand for gigabytes.
const MOST_BYTES: usize = 256 << 20;
/// What a text, a step or a place takes besides its characters.
const ITEM_BYTES: usize = 48;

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

/// Why the parts cannot be put together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misfit {
    /// A part points outside its list.
    Outside,
    TooLarge,
}

/// Puts one property after another together.
struct Unpacker<'a> {
    answer: &'a VerifyAnswer,
    bytes_left: usize,
    /// The harness and the path formula of the last failure.
    before: [Option<String>; 2],
}

impl VerifyAnswer {
    /// In the plain form.
    pub fn unpacked(&self) -> Result<VerifyAnswer, Misfit> {
        let mut unpacker = Unpacker::new(self);
        let properties = self.properties.iter().map(|property| unpacker.whole(property));
        Ok(VerifyAnswer {
            properties: properties.collect::<Result<_, _>>()?,
            common: None,
            ..self.clone()
        })
    }

    /// One at a time, since together they may be far larger than the result. One whose parts do
    /// not fit comes without them.
    pub fn whole_properties(&self) -> impl Iterator<Item = Property> {
        let mut unpacker = Unpacker::new(self);
        self.properties.iter().map(move |property| {
            unpacker.bytes_left = MOST_BYTES;
            unpacker.whole(property).unwrap_or_else(|_| property.clone())
        })
    }
}

impl<'a> Unpacker<'a> {
    fn new(answer: &'a VerifyAnswer) -> Unpacker<'a> {
        Unpacker { answer, bytes_left: MOST_BYTES, before: [None, None] }
    }

    fn whole(&mut self, property: &Property) -> Result<Property, Misfit> {
        let mut property = property.clone();
        if let Some(parts) = property.parts.take() {
            self.gather(&mut property, &parts)?;
            if let Some(failure) = &mut property.failure {
                let [harness, formula] = std::mem::take(&mut self.before);
                self.assemble(&mut failure.harness, &parts.harness, harness)?;
                self.assemble(&mut failure.path_formula, &parts.path_formula, formula)?;
            }
        }
        if let Some(failure) = &property.failure {
            self.before = [failure.harness.clone(), failure.path_formula.clone()];
        }
        Ok(property)
    }

    fn gather(&mut self, property: &mut Property, parts: &Parts) -> Result<(), Misfit> {
        let common = self.answer.common.as_ref().ok_or(Misfit::Outside)?;
        if !parts.trace.is_empty() {
            let first = self.answer.trace.as_deref().unwrap_or_default();
            let step = |at: usize| first.get(at).or_else(|| common.steps.get(at - first.len()));
            let trace = property.trace.insert(self.picked(&parts.trace, step, bytes_of_step)?);
            self.fill_in(trace)?;
            for (index, at) in (0..).zip(trace.iter_mut().filter_map(|step| step.at.as_mut())) {
                let number = parts.first_number.and_then(|first| first.checked_add(index));
                at.number = number.ok_or(Misfit::Outside)?;
            }
        }
        if !parts.invariants.is_empty() {
            let all =
                self.picked(&parts.invariants, |at| common.invariants.get(at), String::len)?;
            property.proof.as_mut().ok_or(Misfit::Outside)?.invariants = Some(all);
        }
        if !parts.core.is_empty() {
            let all = self.picked(&parts.core, |at| common.places.get(at), |_| 0)?;
            property.proof.as_mut().ok_or(Misfit::Outside)?.core = Some(all);
        }
        if !parts.given.is_empty() {
            let bytes = |it: &CGiven| it.name.len() + it.value.len();
            let all = self.picked(&parts.given, |at| common.given.get(at), bytes)?;
            property.failure.as_mut().ok_or(Misfit::Outside)?.given = all;
        }
        Ok(())
    }

    fn picked<T: Clone + 'a>(
        &mut self,
        stretches: &[Stretch],
        item: impl Fn(usize) -> Option<&'a T>,
        bytes: fn(&T) -> usize,
    ) -> Result<Vec<T>, Misfit> {
        let items = || stretches.iter().flat_map(|&[from, to]| from..to).map(&item);
        items().try_for_each(|it| self.spend(ITEM_BYTES + bytes(it.ok_or(Misfit::Outside)?)))?;
        Ok(items().flatten().cloned().collect())
    }

    /// Gives each step the variables that it left alone.
    fn fill_in(&mut self, trace: &mut [Step]) -> Result<(), Misfit> {
        for index in 0..trace.len() {
            let (earlier, rest) = trace.split_at_mut(index);
            if let Some(gone) = rest[0].without.take() {
                let mut values = rest[0].baseline(earlier).ok_or(Misfit::Outside)?.values.clone();
                self.spend(bytes_of_values(&values))?;
                values.retain(|name, _| !gone.contains(name));
                values.extend(std::mem::take(&mut rest[0].values));
                rest[0].values = values;
            }
        }
        Ok(())
    }

    fn assemble(
        &mut self,
        field: &mut Option<String>,
        pieces: &[Piece],
        before: Option<String>,
    ) -> Result<(), Misfit> {
        for Piece { from, to, then } in pieces {
            let same = before.as_ref().and_then(|it| it.get(*from..*to)).ok_or(Misfit::Outside)?;
            self.spend(same.len())?;
            field.get_or_insert_default().extend([same, then]);
        }
        Ok(())
    }

    fn spend(&mut self, bytes: usize) -> Result<(), Misfit> {
        self.bytes_left = self.bytes_left.checked_sub(bytes).ok_or(Misfit::TooLarge)?;
        Ok(())
    }
}

pub fn length(stretches: &[Stretch]) -> usize {
    stretches.iter().fold(0, |sum, [from, to]| sum.saturating_add(to.saturating_sub(*from)))
}

fn bytes_of_step(step: &Step) -> usize {
    let at = step.at.as_ref().map_or(0, |at| at.function.len() + at.text.len());
    let gone: usize = step.without.iter().flatten().map(|name| ITEM_BYTES + name.len()).sum();
    let inference = step.inference.iter().map(|it| it.fact.len() + 8 * it.premises.len());
    let values = bytes_of_values(&step.values) + bytes_of_values(&step.choices);
    size_of::<Step>() + at + gone + inference.sum::<usize>() + values
}

fn bytes_of_values(values: &NamedValues) -> usize {
    values.iter().map(|(name, value)| 2 * ITEM_BYTES + name.len() + value.len()).sum()
}
