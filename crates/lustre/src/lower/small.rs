//! The runs with little data. A solver finds them more surely, and they are easier to read.

use entail_logic::{Interval, Op, Pool, Sort, Term, TermMap, Value};
use entail_systems::{Latch, TransitionSystem};

use super::Lowered;
use super::operators::reduced;
use super::quantifiers::Expander;
use super::tables::selected;

/// How little data a run has.
#[derive(Clone, Copy, Debug)]
pub struct Smallness {
    /// No open array size is above this, and a table that is chosen has no more entries.
    pub entries: usize,
    /// Beside its entries, such a table may have any one element, not just zero or false.
    pub has_any_default: bool,
}

/// A chosen table, made of scalars.
struct Spelled {
    default: Term,
    /// The keys and the element of each. A later one hides an earlier.
    entries: Vec<(Vec<Term>, Term)>,
}

impl Lowered {
    /// Whether a failing run may be one that the interpreter does not confirm, or a needlessly large one.
    pub fn has_large_runs(&self, pool: &Pool) -> bool {
        !self.system.axioms.is_empty()
            || !self.sizes.is_empty()
            || self.guesses != Term::FALSE
            || !self.chosen_tables(pool, &self.system).is_empty()
    }

    /// Each with whether it lasts.
    fn chosen_tables(&self, pool: &Pool, system: &TransitionSystem) -> Vec<(Term, bool)> {
        let inputs =
            system.inputs.iter().filter(|it| !self.described.contains(it)).map(|&it| (it, false));
        let lasting =
            system.latches.iter().filter(|it| it.next == it.variable).map(|it| (it.variable, true));
        inputs.chain(lasting).filter(|it| matches!(pool.sort(it.0), Sort::Array(_))).collect()
    }

    /// Keeps the runs that are so small, and in which no output is guessed.
    pub fn small_runs(
        &self,
        pool: &mut Pool,
        properties: &[Term],
        smallness: Smallness,
    ) -> TransitionSystem {
        let mut system =
            TransitionSystem { properties: properties.to_vec(), ..self.system.clone() };
        let limit = pool.int(smallness.entries);
        system.assumptions.extend(self.sizes.iter().map(|&size| pool.app(Op::Le, &[size, limit])));
        system.assumptions.push(pool.not(self.guesses));
        let mut system = self.needed(pool, &system);
        let (mut tables, mut definitions) = (TermMap::default(), Vec::new());
        for (array, is_lasting) in self.chosen_tables(pool, &system) {
            system.inputs.retain(|&it| it != array);
            system.latches.retain(|it| it.variable != array);
            let spelled = Spelled::new(pool, array, smallness, |variable| match is_lasting {
                true => system.latches.push(Latch { variable, next: variable }),
                false => system.inputs.push(variable),
            });
            definitions.push((array, spelled.array(pool, &pool.sort(array).clone())));
            tables.insert(array, spelled);
        }
        // Under a quantifier, Z3 does far better with cases than with arrays.
        let mut images = TermMap::default();
        let at_most = Interval { low: None, high: Some(smallness.entries.into()) };
        let mut expander =
            Expander::new(self.sizes.iter().map(|&size| (size, at_most.clone())).collect());
        let mut spell = |term: &mut Term| {
            *term = pool.rebuild(*term, &mut images, |pool, op, operands| {
                if let (Op::Forall, [variables @ .., body]) = (op, operands)
                    && !pool.op(*body).is_pattern()
                {
                    return variables.iter().rev().fold(*body, |body, &it| {
                        expander.for_all(pool, it, body, smallness.entries + 2)
                    });
                }
                let term = reduced(pool, op, operands);
                let (array, keys) = selected(pool, term);
                tables
                    .get(&array)
                    .filter(|_| !matches!(pool.sort(term), Sort::Array(_)))
                    .map_or(term, |it| it.element(pool, &keys))
            });
        };
        system
            .assumptions
            .iter_mut()
            .chain(&mut system.axioms)
            .chain(&mut system.properties)
            .for_each(&mut spell);
        system.definitions.iter_mut().for_each(|it| spell(&mut it.1));
        system.latches.iter_mut().for_each(|it| spell(&mut it.next));
        system.definitions.splice(..0, definitions);
        system
    }
}

impl Spelled {
    fn new(
        pool: &mut Pool,
        array: Term,
        smallness: Smallness,
        mut declare: impl FnMut(Term),
    ) -> Spelled {
        let (mut keys, mut element) = (Vec::new(), pool.sort(array).clone());
        while let Sort::Array(parts) = element.clone() {
            keys.push(parts.0.clone());
            element = parts.1.clone();
        }
        let blank = pool.literal(Value::default_of(&element));
        let mut new = |sort: &Sort| {
            let variable = pool.fresh_constant("small", sort.clone());
            declare(variable);
            variable
        };
        let default = if smallness.has_any_default { new(&element) } else { blank };
        let entries =
            (0..smallness.entries).map(|_| (keys.iter().map(&mut new).collect(), new(&element)));
        Spelled { default, entries: entries.collect() }
    }

    fn element(&self, pool: &mut Pool, at: &[Term]) -> Term {
        self.entries.iter().fold(self.default, |rest, (keys, element)| {
            let same: Vec<Term> = at.iter().zip(keys).map(|(&a, &b)| pool.eq(a, b)).collect();
            let is_here = pool.and(same);
            pool.ite(is_here, *element, rest)
        })
    }

    fn array(&self, pool: &mut Pool, sort: &Sort) -> Term {
        let constant = constant(pool, sort, self.default);
        self.entries
            .iter()
            .fold(constant, |array, (keys, element)| stored(pool, array, keys, *element))
    }
}

fn constant(pool: &mut Pool, sort: &Sort, element: Term) -> Term {
    let Sort::Array(parts) = sort else { return element };
    let inner = constant(pool, &parts.1, element);
    pool.const_array(sort.clone(), inner)
}

fn stored(pool: &mut Pool, array: Term, keys: &[Term], element: Term) -> Term {
    let Some((&key, rest)) = keys.split_first() else { return element };
    let inner = pool.app(Op::Select, &[array, key]);
    let inner = stored(pool, inner, rest, element);
    pool.app(Op::Store, &[array, key, inner])
}
