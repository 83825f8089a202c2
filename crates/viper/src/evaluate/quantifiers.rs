//! Decides a quantifier by cases.
//!
//! The body is first evaluated with nothing known of the variables. Where that does not decide it,
//! one variable is split: an integer's interval into two, another into its values. So a guard such
//! as `0 <= i < |s|` or `x in s` disposes of all other integers at once, however it is written.

use std::collections::VecDeque;

use super::Value;
use super::interval::Interval;
use super::machine::{Machine, Scope};
use crate::{Quantifier, Sort};

/// How often one variable is split. This reaches every integer of 32 bits.
const SPLITS: u8 = 66;

/// For each variable, what is known of it and how often it was split.
type Case = Vec<(Value, u8)>;

impl<'m> Machine<'m> {
    pub(super) fn quantified(
        &mut self,
        quantifier: &'m Quantifier,
        scope: &mut Scope<'m>,
    ) -> Option<bool> {
        let Quantifier { universal, variables, body, .. } = quantifier;
        let anything = |sort: &Sort| match sort {
            Sort::Int => Value::Between(Interval::default()),
            _ => Value::Unknown,
        };
        let whole: Case = variables.iter().map(|(_, sort)| (anything(sort), 0)).collect();
        let (mut cases, mut covered) = (VecDeque::from([whole]), true);
        while let Some(case) = cases.pop_front() {
            let bound = variables.iter().zip(&case).map(|(v, known)| (&*v.0, known.0.clone()));
            match self.value_under(bound.collect(), body, scope).truth() {
                Some(truth) if truth == *universal => continue,
                Some(truth) => return Some(truth),
                None => {}
            }
            let vague = (0..case.len()).filter(|&i| !case[i].0.is_concrete() && case[i].1 < SPLITS);
            let Some(chosen) = vague.min_by_key(|&i| case[i].1) else {
                covered = false;
                continue;
            };
            let sort = &variables[chosen].1;
            let parts = match &case[chosen].0 {
                Value::Between(interval) => interval.halves().map(Value::from).into(),
                _ => self.sorts.all_of(sort).unwrap_or_else(|| {
                    covered = false;
                    self.sorts.samples(sort)
                }),
            };
            self.steps_left = self.steps_left.checked_sub(1 + parts.len() * case.len())?;
            cases.extend(parts.into_iter().map(|part| {
                let mut case = case.clone();
                case[chosen] = (part, case[chosen].1 + 1);
                case
            }));
        }
        covered.then_some(*universal)
    }
}
