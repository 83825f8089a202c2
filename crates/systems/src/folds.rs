//! Functions that sum up a list or a tree, such as its size, of which a solution may speak.
//!
//! Each calls itself only on a field of the constructor at hand, so its equation has one solution.

use entail_logic::smtlib::{quoted, term_text};
use entail_logic::{Op, Pool, Sort, Symbol, Term};

use crate::HornSystem;

/// A datatype that nests itself with ever larger arguments has no last sort.
const MOST_SORTS: usize = 64;

/// A measure may call those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// How many constructors have a field of their own sort.
    Size,
    Height,
    /// These speak of the elements: integer fields, and the sizes of other datatypes.
    Sum,
    Last,
    Least,
    Greatest,
    Sorted,
}

const MEASURES: [(Measure, &str); 7] = [
    (Measure::Size, "size"),
    (Measure::Height, "height"),
    (Measure::Sum, "sum"),
    (Measure::Last, "last"),
    (Measure::Least, "least"),
    (Measure::Greatest, "greatest"),
    (Measure::Sorted, "sorted"),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fold {
    pub measure: Measure,
    pub sort: Sort,
    pub symbol: Symbol,
}

/// Those of a system's datatypes, each after the ones that it calls. No clause mentions one.
#[derive(Clone, Debug, Default)]
pub struct Folds(Vec<Fold>);

/// The sorts of each constructor's fields.
pub fn fields_of(sort: &Sort) -> Vec<Vec<Sort>> {
    let Some(datatype) = sort.datatype() else { return Vec::new() };
    (0..datatype.constructors().len() as u32).map(|at| datatype.field_sorts(at)).collect()
}

/// The most fields of its own sort that a constructor has.
fn branching(sort: &Sort) -> usize {
    let own = |fields: &Vec<Sort>| fields.iter().filter(|it| *it == sort).count();
    fields_of(sort).iter().map(own).max().unwrap_or(0)
}

fn datatypes(pool: &Pool, system: &HornSystem) -> Vec<Sort> {
    let parameters = system.predicates.iter().flat_map(|it| it.parameters.iter().copied());
    let mut pending: Vec<Sort> = parameters.map(|it| pool.sort(it).clone()).collect();
    let mut found = Vec::new();
    while let Some(sort) = pending.pop().filter(|_| found.len() < MOST_SORTS) {
        if sort.datatype().is_some() && !found.contains(&sort) {
            pending.extend(fields_of(&sort).concat());
            found.push(sort);
        }
    }
    found
}

impl Folds {
    pub fn of(pool: &mut Pool, system: &HornSystem) -> Folds {
        let (sorts, mut folds) = (datatypes(pool, system), Folds::default());
        let mentioned = pool.symbols(&system.terms());
        for (measure, word) in MEASURES {
            for sort in &sorts {
                let plain = sort.to_string().replace(|c: char| !c.is_ascii_alphanumeric(), " ");
                let name = [word].into_iter().chain(plain.split_whitespace());
                let mut name = name.collect::<Vec<_>>().join("_");
                let result = if measure == Measure::Sorted { Sort::Bool } else { Sort::Int };
                while folds.suits(measure, sort) && folds.find(measure, sort).is_none() {
                    let is_taken = !pool.members_named(&name).is_empty()
                        || system.predicates.iter().any(|it| it.name == name)
                        || pool.lookup(&name).is_some_and(|it| mentioned.contains(&it));
                    let sorts = std::slice::from_ref(sort);
                    if !is_taken && let Ok(symbol) = pool.declare(&name, sorts, result.clone()) {
                        folds.0.push(Fold { measure, sort: sort.clone(), symbol });
                    }
                    name.push('_');
                }
            }
        }
        folds
    }

    fn suits(&self, measure: Measure, sort: &Sort) -> bool {
        let is_element = |it: &Sort| it != sort && self.is_element(it);
        match measure {
            Measure::Size => branching(sort) > 0,
            Measure::Height => branching(sort) > 1,
            Measure::Sorted => branching(sort) == 1 && self.find(Measure::Least, sort).is_some(),
            _ => branching(sort) > 0 && fields_of(sort).concat().iter().any(is_element),
        }
    }

    fn is_element(&self, sort: &Sort) -> bool {
        *sort == Sort::Int || self.find(Measure::Size, sort).is_some()
    }

    pub fn all(&self) -> &[Fold] {
        &self.0
    }

    pub fn find(&self, measure: Measure, sort: &Sort) -> Option<&Fold> {
        self.0.iter().find(|it| it.measure == measure && it.sort == *sort)
    }

    /// Those in the formulas, and those that they call.
    pub fn used(&self, pool: &mut Pool, formulas: &[Term]) -> Vec<&Fold> {
        let (mut symbols, mut used) = (pool.symbols(formulas), Vec::new());
        for fold in self.0.iter().rev() {
            if symbols.contains(&fold.symbol) {
                let subject = pool.bound_variable("x", fold.sort.clone());
                let body = self.body(pool, fold, subject);
                symbols.extend(pool.symbols(&[body]));
                used.insert(0, fold);
            }
        }
        used
    }

    /// That the fold of this term is what its definition says.
    pub fn equation(&self, pool: &mut Pool, fold: &Fold, subject: Term) -> Term {
        let (call, body) = (fold.of(pool, subject), self.body(pool, fold, subject));
        pool.eq(call, body)
    }

    /// The `define-fun-rec` command.
    pub fn command(&self, pool: &mut Pool, fold: &Fold) -> String {
        let name = (1..).map(|n| "x".repeat(n)).find(|it| pool.members_named(it).is_empty());
        let subject = pool.bound_variable(&name.unwrap_or_default(), fold.sort.clone());
        let body = self.body(pool, fold, subject);
        let signature = pool.signature(fold.symbol);
        let (name, parameter) = (quoted(&signature.name), term_text(pool, subject));
        let (sort, result, body) = (&fold.sort, &signature.sort, term_text(pool, body));
        format!("(define-fun-rec {name} (({parameter} {sort})) {result} {body})\n")
    }

    fn body(&self, pool: &mut Pool, fold: &Fold, subject: Term) -> Term {
        let last = fields_of(&fold.sort).len() as u32 - 1;
        (0..last).rev().fold(self.case(pool, fold, subject, last), |otherwise, at| {
            let (is_built, then) =
                (pool.app(Op::Is(at), &[subject]), self.case(pool, fold, subject, at));
            pool.ite(is_built, then, otherwise)
        })
    }

    /// The fold of a term that has this constructor.
    pub fn case(&self, pool: &mut Pool, fold: &Fold, subject: Term, constructor: u32) -> Term {
        let (mut children, mut elements) = (Vec::new(), Vec::new());
        for (at, sort) in (0..).zip(&fields_of(&fold.sort)[constructor as usize]) {
            let field = pool.app(Op::Field(constructor, at), &[subject]);
            match self.find(Measure::Size, sort) {
                _ if *sort == fold.sort => children.push(field),
                Some(size) => elements.push(size.of(pool, field)),
                None => elements.extend((*sort == Sort::Int).then_some(field)),
            }
        }
        let calls: Vec<Term> = children.iter().map(|&child| fold.of(pool, child)).collect();
        let (zero, one) = (pool.int(0), pool.int(1));
        let sum = |pool: &mut Pool, terms: Vec<Term>| match terms[..] {
            [] => zero,
            [only] => only,
            _ => pool.app(Op::Add, &terms),
        };
        let better = |pool: &mut Pool, a: Term, b: Term| match fold.measure {
            Measure::Last => b,
            measure => {
                let wins =
                    pool.app(if measure == Measure::Least { Op::Le } else { Op::Ge }, &[a, b]);
                pool.ite(wins, a, b)
            }
        };
        match fold.measure {
            Measure::Size | Measure::Height if calls.is_empty() => zero,
            // With `abs`, one step shows that the result is not negative, and no induction is needed.
            Measure::Size | Measure::Height => {
                let mut parts: Vec<Term> =
                    calls.iter().map(|&it| pool.app(Op::Abs, &[it])).collect();
                if fold.measure == Measure::Height {
                    parts = Vec::from_iter(parts.into_iter().reduce(|a, b| better(pool, a, b)));
                }
                sum(pool, [vec![one], parts].concat())
            }
            Measure::Sum => sum(pool, [elements, calls].concat()),
            Measure::Last | Measure::Least | Measure::Greatest => {
                let own = elements.into_iter().reduce(|a, b| better(pool, a, b));
                let first = own.or(calls.first().copied()).unwrap_or(zero);
                children.into_iter().zip(calls).fold(first, |best, (child, call)| {
                    let (is_empty, with) = (is_empty(pool, child), better(pool, best, call));
                    pool.ite(is_empty, best, with)
                })
            }
            Measure::Sorted => {
                let mut parts = calls;
                let least = self.find(Measure::Least, &fold.sort);
                if let (Some(least), [child], [element, ..]) = (least, &children[..], &elements[..])
                {
                    let rest = least.of(pool, *child);
                    let either = [is_empty(pool, *child), pool.app(Op::Le, &[*element, rest])];
                    parts.push(pool.or(either));
                }
                pool.and(parts)
            }
        }
    }
}

/// That its constructor has no field.
fn is_empty(pool: &mut Pool, term: Term) -> Term {
    let bare = (0..).zip(fields_of(pool.sort(term))).filter(|(_, fields)| fields.is_empty());
    let tests: Vec<Term> = bare.map(|(at, _)| pool.app(Op::Is(at), &[term])).collect();
    pool.or(tests)
}

impl Fold {
    pub fn of(&self, pool: &mut Pool, subject: Term) -> Term {
        pool.app(Op::Apply(self.symbol), &[subject])
    }
}
