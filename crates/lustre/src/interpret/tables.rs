//! Reads the tables that are given, and shows those that are computed.
//!
//! A set, a map or a short array is shown whole. Of a long array, only the elements that the run's
//! scalars and claims have read are shown.

use std::collections::BTreeMap;

use entail_logic::{Estimate, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::RunError;
use super::machine::{At, Cell, Machine, text};
use super::quantifiers::Search;
use crate::types::{Scalar, Table, TableKind, Type};

/// Elements that are shown of a long array, and the most that a short one has.
const SHOWN: usize = 16;
/// Elements that are computed just to be shown: of one stream at one step, and in one run.
const EFFORT: (usize, usize) = (2_000, 200_000);
/// A range of keys with more entries is not looked into.
const ENTRIES: usize = 16;

/// What a given table has at these keys. With no keys, it is any value.
pub(super) fn element(whole: &Estimate, keys: &[Estimate]) -> Estimate {
    match whole {
        _ if keys.is_empty() => whole.clone(),
        Estimate::Exact(table) => element_of(table, keys),
        _ => Estimate::Unknown,
    }
}

fn element_of(table: &Value, keys: &[Estimate]) -> Estimate {
    let (Value::Array(table), [key, rest @ ..]) = (table, keys) else {
        return Estimate::Exact(table.clone());
    };
    let entries: Vec<&Value> = match key {
        Estimate::Exact(key) => return element_of(table.select(key), rest),
        Estimate::Between(range) => {
            let [low, high] = [&range.low, &range.high].map(|it| {
                it.clone().map_or(std::ops::Bound::Unbounded, |it| {
                    std::ops::Bound::Included(Value::Int(it))
                })
            });
            table.entries().range((low, high)).map(|it| it.1).take(ENTRIES + 1).collect()
        }
        Estimate::Unknown => table.entries().values().take(ENTRIES + 1).collect(),
    };
    if entries.len() > ENTRIES {
        return Estimate::Unknown;
    }
    entries
        .into_iter()
        .fold(element_of(table.default(), rest), |all, entry| all.or(element_of(entry, rest)))
}

type Entries = BTreeMap<Vec<Value>, Estimate>;

#[derive(Default)]
pub(super) struct Shown {
    entries: FxHashMap<(At, usize), Entries>,
    /// The streams that have more than is shown.
    partial: FxHashSet<(At, usize)>,
    effort_left: usize,
}

impl Shown {
    /// Of an element that is read.
    pub fn note(&mut self, cell: &Cell, value: &Estimate, search: &Search) -> Estimate {
        if !search.is_trying
            && !search.is_aside
            && let Some(keys) = cell.keys.iter().map(|key| key.exact().cloned()).collect()
        {
            let entries = self.entries.entry((cell.at, cell.stream)).or_default();
            if entries.len() < SHOWN {
                entries.insert(keys, value.clone());
            }
        }
        value.clone()
    }

    pub fn text(&self, at: At, stream: usize, ty: &Scalar) -> String {
        let is_partial = self.partial.contains(&(at, stream));
        let entries = self.entries.get(&(at, stream)).into_iter().flatten();
        let entries = entries.filter(|it| is_partial || it.1.truth() != Some(false));
        let text = nested(ty, &entries.map(|(keys, value)| (&keys[..], value)).collect::<Vec<_>>());
        match text.strip_suffix('}').filter(|_| is_partial) {
            Some("{") => "{…}".into(),
            Some(start) => format!("{start}, …}}"),
            None => text,
        }
    }
}

/// In the notation of [`Scalar::text`].
fn nested(ty: &Scalar, entries: &[(&[Value], &Estimate)]) -> String {
    let Scalar::Table(table) = ty else { return text(ty, entries[0].1) };
    let entry = |same: &[(&[Value], &Estimate)]| {
        let (key, inner) = (table.0.text(&same[0].0[0]), same.iter().map(|it| (&it.0[1..], it.1)));
        match nested(&table.1, &inner.collect::<Vec<_>>()) {
            value if value == "true" && table.1 == Scalar::Bool => key,
            value => format!("{key}: {value}"),
        }
    };
    format!(
        "{{{}}}",
        entries.chunk_by(|a, b| a.0[0] == b.0[0]).map(entry).collect::<Vec<_>>().join(", ")
    )
}

impl Machine<'_> {
    pub fn show_tables(&mut self, steps: usize) -> Result<(), RunError> {
        let (main, mut left) = (self.main, EFFORT.1);
        self.search.is_trying = true;
        for at in (0..steps)
            .flat_map(|step| (0..main.instances.len()).map(move |instance| At { step, instance }))
        {
            let node = main.node(at.instance);
            for (offset, ty) in
                node.tables.iter().filter(|it| at.instance > 0 || it.0 >= node.outputs.start)
            {
                if self.clocks.was_active(at, node.clock_of_stream(*offset)) {
                    self.shown.effort_left = EFFORT.0.min(left);
                    left -= self.shown.effort_left;
                    self.show(at, ty, *offset, &[])?;
                    left += self.shown.effort_left;
                }
            }
        }
        Ok(())
    }

    fn probe(&mut self, at: At, stream: usize, keys: &[Estimate]) -> Result<Estimate, RunError> {
        self.shown.effort_left = self.shown.effort_left.saturating_sub(1);
        self.settled(|this| this.read(at, stream, keys))
    }

    /// Notes the elements of a value of this type, which lies at `keys` in the streams from `offset` on.
    fn show(
        &mut self,
        at: At,
        ty: &Type,
        offset: usize,
        keys: &[Estimate],
    ) -> Result<(), RunError> {
        let is_whole = match ty.as_table() {
            _ if self.shown.effort_left == 0 => false,
            Some(Table { kind: TableKind::Array(size), element, .. }) => {
                let size = self.settled(|this| this.value(at, size.value, 0, &[]))?;
                let size = size
                    .exact()
                    .and_then(Value::as_int)
                    .map(|it| usize::try_from(it.max(&0.into())).unwrap_or(usize::MAX));
                let size = size.filter(|&size| size <= SHOWN);
                for index in 0..size.unwrap_or(0) {
                    self.show(
                        at,
                        element,
                        offset,
                        &[keys, &[Estimate::Exact(Value::Int(index.into()))]].concat(),
                    )?;
                }
                size.is_some()
            }
            Some(table) => self.show_members(at, table, offset, keys, &table.key.leaves())?,
            None if ty.scalar().is_some() && !keys.is_empty() => {
                let value = self.probe(at, offset, keys)?;
                let keys = keys.iter().filter_map(|key| key.exact().cloned()).collect();
                self.shown.entries.entry((at, offset)).or_default().insert(keys, value);
                true
            }
            None => ty
                .placed_parts()
                .into_iter()
                .try_for_each(|(start, part)| self.show(at, part, offset + start, keys))
                .map(|()| true)?,
        };
        self.shown
            .partial
            .extend((offset..offset + ty.width).filter(|_| !is_whole).map(|stream| (at, stream)));
        Ok(())
    }

    /// Tries each value that the run has met for each of the key's `missing` scalars. False if the set
    /// or map may have other members.
    fn show_members(
        &mut self,
        at: At,
        table: &Table,
        offset: usize,
        keys: &[Estimate],
        missing: &[Scalar],
    ) -> Result<bool, RunError> {
        let padded = [keys, &vec![Estimate::Unknown; missing.len()]].concat();
        match (self.probe(at, offset, &padded)?.truth(), missing) {
            (Some(false), _) => Ok(true),
            (_, []) => self.show(at, &table.element, offset, keys).map(|()| true),
            (_, [ty, rest @ ..]) => {
                let (values, other) = self.candidates(at, ty)?;
                let mut is_whole = true;
                for value in values {
                    is_whole &= self.shown.effort_left > 0
                        && self.show_members(
                            at,
                            table,
                            offset,
                            &[keys, &[Estimate::Exact(value)]].concat(),
                            rest,
                        )?;
                }
                let Some(other) = other else { return Ok(is_whole) };
                let elsewhere =
                    [keys, &[Estimate::Exact(other)], &padded[keys.len() + 1..]].concat();
                Ok(is_whole && self.probe(at, offset, &elsewhere)?.truth() == Some(false))
            }
        }
    }

    /// The values of the type that the run has met, and another one if there is one.
    fn candidates(&mut self, at: At, ty: &Scalar) -> Result<(Vec<Value>, Option<Value>), RunError> {
        let (sort, domain) = (ty.sort(), self.settled(|this| this.domain(at, ty))?);
        if let Some(last) =
            domain.and_then(|it| usize::try_from(it.high?).ok()).filter(|&it| it < EFFORT.0)
        {
            return Ok(((0..=last).map(|it| Value::Int(it.into())).collect(), None));
        }
        let met: Vec<Value> = Value::all_of(&sort, SHOWN as u64)
            .unwrap_or_else(|| self.seen.iter().filter(|it| it.sort() == sort).cloned().collect());
        let other = (0..=met.len())
            .filter_map(|number| ty.parse(&number.to_string()))
            .find(|it| met.binary_search(it).is_err());
        Ok((met, other))
    }
}
