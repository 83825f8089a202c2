//! Summaries as scripts in single-assignment form, and back as terms.

use entail_logic::smtlib::script;
use entail_logic::{Pool, Term, TermMap, read_formula};
use rustc_hash::FxHashMap;

use super::messages::{Condition, Summary};

/// A symbol's name without its index, or what made it fresh.
pub(super) fn stem(pool: &Pool, constant: Term) -> &str {
    let name = pool.as_variable(constant).map_or("", |symbol| pool.name(symbol));
    name.split(['@', '!']).next().unwrap_or(name)
}

/// The variables of a place, by name, and the terms that stand for them.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub names: &'a [String],
    pub terms: &'a [Term],
}

impl Scope<'_> {
    /// The terms must be distinct constants. Each gets the highest index of its name, and indices
    /// start at 1, so that the same formula gives the same text.
    pub fn write(self, pool: &Pool, formula: Term) -> Option<Summary> {
        let names: TermMap<&String> = self.terms.iter().copied().zip(self.names).collect();
        let mut constants = pool.constants(&[formula]);
        constants.sort_by_key(|constant| (names.contains_key(constant), *constant));
        let (mut copy, mut copies, mut live) = (Pool::new(), TermMap::default(), Vec::new());
        let mut indices: FxHashMap<&str, usize> = FxHashMap::default();
        for constant in constants {
            let stem = names.get(&constant).map_or_else(|| stem(pool, constant), |it| it.as_str());
            let index = indices.entry(stem).or_default();
            *index += 1;
            let name = format!("{stem}@{index}");
            copies.insert(constant, copy.fresh_constant(&name, pool.sort(constant).clone()));
            live.extend(names.contains_key(&constant).then_some(name));
        }
        let formula = copy.import(pool, formula, &mut copies)?;
        Some(Summary { script: script(&copy, formula), live })
    }

    /// Intermediate values become new constants. `None` if the summary is not about this place.
    pub fn read(self, pool: &mut Pool, summary: &Summary) -> Option<Term> {
        let (mut source, mut copies) = (Pool::new(), TermMap::default());
        let formula = read_formula(&mut source, &summary.script).ok()?.term;
        for constant in source.constants(&[formula]) {
            let (name, sort) = (source.name(source.as_variable(constant)?), source.sort(constant));
            let stem = stem(&source, constant);
            let copy = if summary.live.iter().any(|live| live == name) {
                *self.terms.get(self.names.iter().position(|known| known == stem)?)?
            } else {
                pool.fresh_constant(stem, sort.clone())
            };
            (pool.sort(copy) == sort).then_some(())?;
            copies.insert(constant, copy);
        }
        pool.import(&source, formula, &mut copies)
    }

    pub fn read_condition(self, pool: &mut Pool, condition: &Condition) -> Option<Term> {
        let mut parts = Vec::new();
        for cases in condition {
            let cases: Vec<_> =
                cases.iter().map(|it| self.read(pool, it)).collect::<Option<_>>()?;
            parts.push(pool.or(cases));
        }
        Some(pool.and(parts))
    }

    /// A distinct constant for each term, and the equations that define those which are new.
    pub fn assigned(self, pool: &mut Pool) -> (Vec<Term>, Term) {
        let (mut constants, mut equations) = (Vec::new(), Vec::new());
        for (name, &term) in self.names.iter().zip(self.terms) {
            if pool.as_variable(term).is_some() && !constants.contains(&term) {
                constants.push(term);
            } else {
                let constant = pool.fresh_constant(name, pool.sort(term).clone());
                constants.push(constant);
                equations.push(pool.eq(constant, term));
            }
        }
        (constants, pool.and(equations))
    }
}
