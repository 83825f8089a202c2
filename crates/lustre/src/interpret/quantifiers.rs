//! Decides a quantifier by cases. Its body is first computed with nothing known of the variable.
//! Where that does not decide it, an integer's range is halved, and another scalar is given values.
//! So a guard such as `0 <= i and i < n` disposes of all other integers at once.

use std::collections::VecDeque;

use entail_logic::{Bits, Estimate, Interval, Value};
use num_rational::BigRational;

use super::machine::{At, Computed, Machine, Stop};
use crate::tree::{Binder, Id};
use crate::types::Scalar;

/// Cases for one quantifier with those inside it: at least, and beside those for large arrays.
const CASES: (usize, usize) = (2_000, 20_000);
/// After so many in one run, each quantifier gets the least.
const RUN_CASES: usize = 2_000_000;
/// For a quantifier inside one whose variable is still a range.
const VAGUE_CASES: usize = 24;
/// How often one range is halved. This reaches every integer of 64 bits.
const SPLITS: u8 = 130;
/// A type with more values is only sampled.
const LISTED_VALUES: u64 = 1 << 12;
/// Quantifiers that wait for one another on the stack.
const DEPTH: usize = 8;

#[derive(Default)]
pub(super) struct Search {
    depth: usize,
    cases_left: usize,
    spent: usize,
    /// Cases are being tried, of which most will not matter.
    pub is_trying: bool,
    /// The run is about one property.
    pub has_focus: bool,
    /// Another is being computed.
    pub is_aside: bool,
}

/// For each scalar of the variable: what is known of it, and how often it was split.
type Case = Vec<(Estimate, u8)>;

impl Machine<'_> {
    pub fn for_all(&mut self, at: At, binder: &Binder, body: Id) -> Computed {
        let for_arrays = if self.search.has_focus {
            self.main.tree.longest_array.saturating_mul(4).min(RUN_CASES / 2)
        } else {
            0
        };
        if self.search.depth == 0 {
            self.search.cases_left = if self.search.is_aside {
                VAGUE_CASES
            } else if self.search.spent > RUN_CASES {
                CASES.0
            } else {
                CASES.1 + for_arrays
            };
        }
        let is_vague = |level: usize| {
            self.main.tree[body].loose >> level & 1 == 1
                && self.bound[level].iter().any(|it| it.exact().is_none())
        };
        let most = match self.search.depth {
            0 => usize::MAX,
            _ if (0..binder.level).any(is_vague) => VAGUE_CASES,
            _ => CASES.0 + for_arrays,
        };
        let was_trying = std::mem::replace(&mut self.search.is_trying, true);
        self.search.depth += 1;
        let found = self.counterexample(at, binder, body, most);
        self.search.depth -= 1;
        self.search.is_trying = was_trying;
        match found? {
            // Once more, so that the trace shows the elements that this case reads.
            Ok(case) if !was_trying => {
                self.truth_in(at, binder, body, &case).map(|_| Some(false).into())
            }
            Ok(_) => Ok(Some(false).into()),
            Err(is_covered) => Ok(is_covered.then_some(true).into()),
        }
    }

    /// For what the whole run depends on, wherever it is first asked for.
    pub fn with_full_effort<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let Search { cases_left, is_aside, .. } = self.search;
        (self.search.cases_left, self.search.is_aside) = (CASES.1, false);
        let result = work(self);
        (self.search.cases_left, self.search.is_aside) = (cases_left, is_aside);
        result
    }

    /// Or else whether the cases that were decided cover all values.
    fn counterexample(
        &mut self,
        at: At,
        binder: &Binder,
        body: Id,
        mut most: usize,
    ) -> Computed<Result<Case, bool>> {
        let (types, mut anything) = (binder.ty.leaves(), Case::new());
        for ty in &types {
            let integers = (ty.sort() == entail_logic::Sort::Int).then(Interval::default);
            anything.push((
                self.domain(at, ty)?.or(integers).map_or(Estimate::Unknown, Estimate::from),
                0,
            ));
        }
        let (mut open, mut is_covered) = (VecDeque::from([anything]), true);
        while let Some(case) = open.pop_front() {
            if most == 0 || self.search.cases_left == 0 {
                return Ok(Err(false));
            }
            (most, self.search.cases_left, self.search.spent) =
                (most - 1, self.search.cases_left - 1, self.search.spent + 1);
            match self.truth_in(at, binder, body, &case)? {
                Some(true) => continue,
                Some(false) => return Ok(Ok(case)),
                None => {}
            }
            // A tag comes first, since it tells which other scalars matter.
            let turn = |&at: &usize| {
                if matches!(types[at], Scalar::Bool | Scalar::Enum(_)) { 0 } else { 1 + case[at].1 }
            };
            let vague =
                (0..case.len()).filter(|&at| case[at].0.exact().is_none() && case[at].1 < SPLITS);
            let Some(chosen) = vague.min_by_key(turn) else {
                is_covered = false;
                continue;
            };
            let parts: Vec<Estimate> = match &case[chosen].0 {
                Estimate::Between(range) => range.halves().map(Estimate::from).into(),
                _ => {
                    let all = Value::all_of(&types[chosen].sort(), LISTED_VALUES);
                    is_covered &= all.is_some();
                    all.unwrap_or_else(|| self.samples(&types[chosen]))
                        .into_iter()
                        .map(Estimate::Exact)
                        .collect()
                }
            };
            for part in
                parts.into_iter().take(self.search.cases_left.saturating_sub(open.len()) + 1)
            {
                let mut smaller = case.clone();
                smaller[chosen] = (part, case[chosen].1 + 1);
                open.push_back(smaller);
            }
            is_covered &= open.len() <= self.search.cases_left;
        }
        Ok(Err(is_covered))
    }

    /// What a case needs is computed here, so that the earlier cases are not tried again.
    fn truth_in(
        &mut self,
        at: At,
        binder: &Binder,
        body: Id,
        case: &Case,
    ) -> Computed<Option<bool>> {
        let truth = |this: &mut Self| {
            this.with_bound(binder, case.iter().map(|it| it.0.clone()).collect(), |this| {
                this.truth(at, body)
            })
        };
        if self.search.depth > DEPTH {
            truth(self)
        } else {
            self.settled(truth).map_err(|error| Stop::Error(Box::new(error)))
        }
    }

    /// Values at and beside those that the run has met.
    fn samples(&self, ty: &Scalar) -> Vec<Value> {
        let (sort, zero) = (ty.sort(), ty.default_value());
        let met: Vec<&Value> = [&zero]
            .into_iter()
            .chain(self.seen.iter().filter(|it| it.sort() == sort).take(64))
            .collect();
        let beside = |value: &Value| match value {
            Value::Bits(bits) => {
                let (number, middle) = (bits.unsigned(), Bits::range(bits.width(), true).1);
                [&number - 1, &number + 1, &middle + 1, middle]
                    .map(|it| Value::Bits(Bits::wrapping(bits.width(), &it)))
                    .into()
            }
            Value::Real(number) => {
                [-1, 1].map(|it| Value::Real(number + BigRational::from_integer(it.into()))).into()
            }
            _ => Vec::new(),
        };
        let mut all: Vec<Value> =
            met.iter().flat_map(|&it| beside(it).into_iter().chain([it.clone()])).collect();
        all.sort();
        all.dedup();
        let between = all.array_windows().filter_map(|[a, b]| {
            Some(Value::Real(
                (a.to_rational()? + b.to_rational()?) / BigRational::from_integer(2.into()),
            ))
        });
        [between.collect(), all].concat()
    }
}
