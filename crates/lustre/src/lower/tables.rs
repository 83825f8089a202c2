//! Tables. While a program is lowered, a table is the term for its element at a placeholder key, so
//! that each operation on it is one on scalars. Then each table stream gives way to its equation, and
//! only what is remembered from step to step becomes an array of the system.

use entail_logic::{Op, Pool, Sort, Term, TermMap};
use rustc_hash::FxHashMap;

use super::cycles::Check;
use super::operators::reduced;
use super::{Lowered, Lowering};
use crate::types::Type;

/// An equation with more terms stays a variable, so that a chain of them cannot explode.
const INLINED_TERMS: usize = 2_000;
/// Cases that are told apart to write one table with stores.
const CASES: usize = 200;

/// The placeholders, by sort and by how many keys come after them.
#[derive(Default)]
pub(super) struct Keys(FxHashMap<(usize, Sort), Term>);

/// An array's key sorts, the outermost first.
fn key_sorts(mut sort: &Sort) -> Vec<Sort> {
    let mut keys = Vec::new();
    while let Sort::Array(parts) = sort {
        keys.push(parts.0.clone());
        sort = &parts.1;
    }
    keys
}

/// The array under a run of selects, and their keys, the outermost first.
pub(super) fn selected(pool: &Pool, mut term: Term) -> (Term, Vec<Term>) {
    let mut keys = Vec::new();
    while let (Op::Select, &[array, key]) = (pool.op(term), pool.args(term)) {
        keys.insert(0, key);
        term = array;
    }
    (term, keys)
}

impl Keys {
    fn placeholder(&mut self, pool: &mut Pool, after: usize, sort: Sort) -> Term {
        *self
            .0
            .entry((after, sort.clone()))
            .or_insert_with(|| pool.bound_variable(&format!("key{after}"), sort))
    }

    /// For these keys of a table that takes `after` more.
    pub fn placeholders(&mut self, pool: &mut Pool, sorts: Vec<Sort>, after: usize) -> Vec<Term> {
        let levels = (after..after + sorts.len()).rev();
        sorts
            .into_iter()
            .zip(levels)
            .map(|(sort, level)| self.placeholder(pool, level, sort))
            .collect()
    }

    pub fn of(&mut self, pool: &mut Pool, array: &Sort) -> Vec<Term> {
        self.placeholders(pool, key_sorts(array), 0)
    }

    /// An array's element at the placeholders. Any other term stays as it is.
    pub fn opened(&mut self, pool: &mut Pool, array: Term) -> Term {
        let keys = self.of(pool, &pool.sort(array).clone());
        keys.into_iter().fold(array, |array, key| pool.app(Op::Select, &[array, key]))
    }

    /// The array of this sort that gives the element when it is opened.
    pub fn table_read_by(&mut self, pool: &mut Pool, element: Term, sort: &Sort) -> Option<Term> {
        let own = self.of(pool, sort);
        let array = own.iter().rev().try_fold(element, |term, &key| {
            match (pool.op(term), pool.args(term)) {
                (Op::Select, &[array, at]) if at == key => Some(array),
                _ => None,
            }
        })?;
        pool.loose_variables(array).is_empty().then_some(array)
    }
}

fn instantiate(pool: &mut Pool, term: Term, variables: &[Term], values: &[Term]) -> Term {
    pool.rebuild(
        term,
        &mut variables.iter().copied().zip(values.iter().copied()).collect(),
        reduced,
    )
}

impl Lowering<'_> {
    /// Rebuilds each scalar of an element, with its images for the keys before its own.
    fn rekeyed(
        &mut self,
        scalars: &[Term],
        element: &Type,
        keys: &[Term],
        to_placeholders: bool,
    ) -> Vec<Term> {
        let sorts: Vec<Sort> = keys.iter().map(|&key| self.pool.sort(key).clone()).collect();
        let mut images = FxHashMap::<usize, TermMap<Term>>::default();
        let rebuilt = |(position, &term): (usize, &Term)| {
            let after =
                if element.keys == 0 { 0 } else { key_sorts(&element.leaf(position).sort()).len() };
            let images = images.entry(after).or_insert_with(|| {
                let pairs = self
                    .keys
                    .placeholders(self.pool, sorts.clone(), after)
                    .into_iter()
                    .zip(keys.iter().copied());
                pairs
                    .map(
                        |(placeholder, key)| {
                            if to_placeholders { (key, placeholder) } else { (placeholder, key) }
                        },
                    )
                    .collect()
            });
            self.pool.rebuild(term, images, super::operators::fold)
        };
        scalars.iter().enumerate().map(rebuilt).collect()
    }

    pub fn tabulate(&mut self, element: &[Term], ty: &Type, variables: &[Term]) -> Vec<Term> {
        self.rekeyed(element, ty, variables, true)
    }

    pub fn lookup(
        &mut self,
        table: &[Term],
        key: &[Term],
        element: &Type,
        is_checked: bool,
    ) -> Vec<Term> {
        let mut found = self.rekeyed(table, element, key, false);
        for (term, ty) in found.iter_mut().zip(element.leaves()).filter(|_| is_checked) {
            let (is_valid, first) = (self.is_valid(*term, &ty), self.pool.int(0));
            *term =
                if is_valid == Term::TRUE { *term } else { self.pool.ite(is_valid, *term, first) };
        }
        found
    }
}

struct Resolver<'r> {
    pool: &'r mut Pool,
    keys: &'r mut Keys,
    /// Of the table streams that give way to them.
    equations: TermMap<Term>,
    images: TermMap<Term>,
    /// New inputs, each with its element at the placeholders.
    described: Vec<(Term, Term)>,
    cases_left: usize,
}

impl Resolver<'_> {
    fn inlined(&mut self, term: Term) -> Term {
        let Resolver { pool, keys, equations, images, .. } = self;
        pool.rebuild(term, images, |pool, op, operands| {
            let term = reduced(pool, op, operands);
            let (array, at) = if op == Op::Select { selected(pool, term) } else { return term };
            match equations.get(&array) {
                Some(&element) if !matches!(pool.sort(term), Sort::Array(_)) => {
                    let own = keys.of(pool, &pool.sort(array).clone());
                    instantiate(pool, element, &own, &at)
                }
                _ => term,
            }
        })
    }

    fn array(&mut self, element: Term, sort: &Sort) -> Term {
        self.cases_left = CASES;
        if self.pool.sort(element) == sort { element } else { self.stores(element, sort) }
    }

    /// The array with this element: of stores where that can be done, since they need no quantifier.
    fn stores(&mut self, element: Term, sort: &Sort) -> Term {
        let Sort::Array(parts) = sort else { return element };
        if let Some(array) = self.keys.table_read_by(self.pool, element, sort) {
            return array;
        } else if self.pool.value(element).is_some() {
            let inner = self.stores(element, &parts.1);
            return self.pool.const_array(sort.clone(), inner);
        }
        self.cases_left = self.cases_left.saturating_sub(1);
        let key = self.keys.of(self.pool, sort)[0];
        match (self.pool.op(element), self.pool.args(element)) {
            _ if self.cases_left == 0 => {}
            (Op::Ite, &[condition, then, otherwise])
                if self.pool.loose_variables(condition).is_empty() =>
            {
                let (then, otherwise) = (self.stores(then, sort), self.stores(otherwise, sort));
                return self.pool.ite(condition, then, otherwise);
            }
            _ if let Some((test, at)) = self.key_test(element, key) => {
                let (there, elsewhere) = (
                    instantiate(self.pool, element, &[key], &[at]),
                    instantiate(self.pool, element, &[test], &[Term::FALSE]),
                );
                let (there, elsewhere) =
                    (self.stores(there, &parts.1), self.stores(elsewhere, sort));
                return self.pool.app(Op::Store, &[elsewhere, at, there]);
            }
            _ => {}
        }
        let array = self.pool.fresh_constant("table", sort.clone());
        self.described.push((array, element));
        array
    }

    /// A subterm `key = t`, and `t`.
    fn key_test(&self, element: Term, key: Term) -> Option<(Term, Term)> {
        let is_closed = |term| self.pool.loose_variables(term).is_empty();
        let open = self.pool.postorder_where(&[element], |term| !is_closed(term));
        open.into_iter().find_map(|term| match (self.pool.op(term), self.pool.args(term)) {
            (Op::Eq, &[a, b]) => [(a, b), (b, a)]
                .into_iter()
                .find(|&(a, b)| a == key && is_closed(b))
                .map(|it| (term, it.1)),
            _ => None,
        })
    }
}

/// `recursive` has the table streams that read themselves, which are inputs by now.
pub(super) fn resolve(
    pool: &mut Pool,
    lowered: &mut Lowered,
    keys: &mut Keys,
    recursive: &[(Term, Term)],
    check: Option<&mut Check>,
) {
    if keys.0.is_empty() {
        return;
    }
    let mut resolver = Resolver {
        pool,
        keys,
        equations: TermMap::default(),
        images: TermMap::default(),
        described: Vec::new(),
        cases_left: 0,
    };
    let definitions = std::mem::take(&mut lowered.system.definitions);
    for ((variable, value), span) in
        definitions.into_iter().zip(std::mem::take(&mut lowered.definition_spans))
    {
        let (value, sort) = (resolver.inlined(value), resolver.pool.sort(variable).clone());
        if matches!(sort, Sort::Array(_)) && resolver.pool.size(value) <= INLINED_TERMS {
            resolver.equations.insert(variable, value);
            lowered.inlined.insert(variable);
        } else {
            lowered.system.definitions.push((variable, resolver.array(value, &sort)));
            lowered.definition_spans.push(span);
        }
    }
    lowered.system.assumptions.iter_mut().for_each(|term| *term = resolver.inlined(*term));
    lowered
        .other_terms()
        .chain(check.into_iter().flat_map(Check::terms))
        .for_each(|term| *term = resolver.inlined(*term));
    for latch in &mut lowered.system.latches {
        latch.next = resolver.array(latch.next, &resolver.pool.sort(latch.variable).clone());
    }
    let mut described: Vec<(Term, Term)> =
        recursive.iter().map(|&(array, element)| (array, resolver.inlined(element))).collect();
    described.append(&mut resolver.described);
    for (array, element) in described {
        let (mut operands, own) =
            (keys.of(pool, &pool.sort(array).clone()), keys.opened(pool, array));
        // The axiom is used where the array is read, and never the other way round.
        let same = pool.eq(own, element);
        operands.push(pool.app(Op::Pattern, &[same, own]));
        lowered.system.inputs.push(array);
        lowered.described.push(array);
        lowered.assume(pool.app(Op::Forall, &operands), None);
    }
}
