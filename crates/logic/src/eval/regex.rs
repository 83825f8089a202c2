//! Whether a string matches a regular expression.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::{Op, Pool, Term, TextOp, Value};

/// Beyond these, a match has no known truth.
const STEPS: usize = 1 << 20;
const DEPTH: usize = 200;

type Positions = BTreeSet<usize>;

struct Matcher<'a, F> {
    pool: &'a Pool,
    text: &'a [u32],
    /// The values of the strings within the expression.
    value: F,
    known: FxHashMap<(Term, usize), Positions>,
    steps_left: usize,
}

pub(super) fn matches<'a>(
    pool: &'a Pool,
    text: &'a Value,
    regex: Term,
    value: impl Fn(Term) -> Option<&'a Value>,
) -> Option<bool> {
    let Value::String(text) = text else { return None };
    (pool.depth(regex) <= DEPTH).then_some(())?;
    let mut matcher = Matcher { pool, text, value, known: FxHashMap::default(), steps_left: STEPS };
    Some(matcher.ends(regex, 0)?.contains(&text.len()))
}

impl<'a, F: Fn(Term) -> Option<&'a Value>> Matcher<'a, F> {
    /// Where the matches that begin at `start` end.
    fn ends(&mut self, regex: Term, start: usize) -> Option<Positions> {
        let ends = match self.known.get(&(regex, start)) {
            Some(known) => known.clone(),
            None => self.search(regex, start)?,
        };
        self.steps_left = self.steps_left.checked_sub(1 + ends.len())?;
        Some(self.known.entry((regex, start)).or_insert(ends).clone())
    }

    fn after(&mut self, regex: Term, starts: &Positions) -> Option<Positions> {
        let all = starts.iter().map(|&start| self.ends(regex, start));
        Some(all.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
    }

    fn search(&mut self, regex: Term, start: usize) -> Option<Positions> {
        use TextOp as T;
        let (Op::Text(op), args) = (self.pool.op(regex), self.pool.args(regex)) else {
            return None;
        };
        let (rest, anywhere) = (&self.text[start..], start..=self.text.len());
        let string = |at: usize| super::lists::codes((self.value)(args[at])?);
        let over = |length, fits: bool| Some(fits.then_some(start + length).into_iter().collect());
        let (least, most) = match op {
            T::ToRegex => return string(0).and_then(|it| over(it.len(), rest.starts_with(it))),
            T::Range => {
                let ends = (string(0)?, rest, string(1)?);
                return over(
                    1,
                    matches!(ends, ([low], [it, ..], [high]) if low <= it && it <= high),
                );
            }
            T::AnyCharacter => return over(1, !rest.is_empty()),
            T::None => return over(0, false),
            T::All => return Some(anywhere.collect()),
            T::Complement => return Some(&anywhere.collect() - &self.ends(args[0], start)?),
            T::Concat => {
                return args.iter().try_fold([start].into(), |at, &it| self.after(it, &at));
            }
            T::Union | T::Intersection | T::Difference => {
                let combine = |a: Positions, b: Positions| match op {
                    T::Union => &a | &b,
                    T::Intersection => &a & &b,
                    _ => &a - &b,
                };
                return args
                    .iter()
                    .map(|&it| self.ends(it, start))
                    .reduce(|a, b| Some(combine(a?, b?)))?;
            }
            T::Star => (0, usize::MAX),
            T::Plus => (1, usize::MAX),
            T::Optional => (0, 1),
            T::Loop(least, most) => (least.into(), most.into()),
            _ => return None,
        };
        let (mut ends, mut reached) = (Positions::new(), Positions::from([start]));
        for count in 0..=most {
            if count >= least {
                reached.retain(|&end| ends.insert(end));
            }
            if reached.is_empty() {
                break;
            }
            reached = self.after(args[0], &reached)?;
        }
        Some(ends)
    }
}
