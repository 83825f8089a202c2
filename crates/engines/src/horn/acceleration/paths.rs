//! Linear clauses as rules from parameters to next values, and the ways through them.

use entail_logic::{Op, Pool, Term, TermMap, TermSet};
use entail_simplify::{Rewriter, Style, eliminate_defined};
use entail_systems::{HornSystem, Move};
use rustc_hash::FxHashSet;

/// A remainder by at least this much is taken to be a number that wraps.
const WRAPPING: u32 = 256;

pub(super) struct Rule {
    pub clause: usize,
    /// `None` for a fact and for a query.
    pub from: Option<usize>,
    pub to: Option<usize>,
    /// Over the parameters of `from`, the clause's `constants`, and `next`.
    pub formula: Term,
    pub constants: Vec<Term>,
    pub next: Vec<Term>,
    pub is_cyclic: bool,
}

/// Clauses with several premises have none.
pub(super) struct Rules<'s> {
    pub system: &'s HornSystem,
    pub all: Vec<Rule>,
}

/// One way through a rule: a conjunction of literals without `ite`.
pub(super) struct Path {
    pub rule: usize,
    pub literals: Term,
}

/// Paths in a row that end where they start. Its terms are over the parameters there, and over the
/// constants that no equation defines.
pub(super) struct Cycle {
    pub predicate: usize,
    pub guards: Vec<Term>,
    pub updates: Vec<Term>,
    pub moves: Vec<Move>,
}

pub(super) fn fresh_like(pool: &mut Pool, terms: &[Term]) -> Vec<Term> {
    terms.iter().map(|&it| pool.fresh_constant("copy", pool.sort(it).clone())).collect()
}

pub(super) fn mapping(from: &[Term], to: &[Term]) -> TermMap<Term> {
    from.iter().copied().zip(to.iter().copied()).collect()
}

impl<'s> Rules<'s> {
    pub fn new(pool: &mut Pool, system: &'s HornSystem) -> Rules<'s> {
        let mut rules = Rules { system, all: Vec::new() };
        let mut successors = vec![Vec::new(); system.predicates.len()];
        for (number, clause) in system.clauses.iter().enumerate().filter(|it| it.1.body.len() <= 1)
        {
            let (from, to) = (clause.body.first().map(|it| it.predicate), clause.derives());
            from.into_iter().for_each(|from| successors[from].extend(to));
            let next = fresh_like(pool, rules.parameters(to));
            let arguments = clause.applications().flat_map(|it| &it.arguments);
            let names = rules.parameters(from).iter().chain(&next);
            let mut parts: Vec<Term> = names.zip(arguments).map(|(&a, &b)| pool.eq(a, b)).collect();
            parts.push(clause.constraint);
            let whole = pool.and(parts);
            let formula = pool.rebuild(whole, &mut TermMap::default(), with_unwrapped_case);
            let constants = pool.constants(&clause.terms());
            rules.all.push(Rule {
                clause: number,
                from,
                to,
                formula,
                constants,
                next,
                is_cyclic: false,
            });
        }
        for rule in &mut rules.all {
            let (mut pending, mut seen) = (Vec::from_iter(rule.to), FxHashSet::default());
            while let Some(predicate) = pending.pop() {
                pending.extend(successors[predicate].iter().filter(|&&it| seen.insert(it)));
            }
            rule.is_cyclic = rule.from.is_some_and(|from| seen.contains(&from));
        }
        // Queries are asked first, and a loop is entered before it is left.
        rules.all.sort_by_key(|rule| (rule.to.is_some(), !rule.is_cyclic));
        rules
    }

    pub fn parameters(&self, predicate: Option<usize>) -> &'s [Term] {
        predicate.map_or(&[], |it| &self.system.predicates[it].parameters)
    }

    pub fn cycle(&self, pool: &mut Pool, paths: &[Path]) -> Option<Cycle> {
        let predicate = self.all[paths.first()?.rule].from?;
        let (mut guards, mut moves) = (Vec::new(), Vec::new());
        let mut updates = self.parameters(Some(predicate)).to_vec();
        for path in paths {
            let rule = &self.all[path.rule];
            let parameters = self.parameters(rule.from);
            let locals = [&rule.constants[..], &rule.next].concat();
            let copies = fresh_like(pool, &locals);
            let literals = pool.substitute(path.literals, &mut mapping(&locals, &copies));
            let (rest, values) = solved(pool, literals, copies);
            let now = &mut mapping(parameters, &updates);
            let rest = pool.substitute(rest, now);
            guards.extend(pool.conjuncts(rest));
            let mut values: Vec<Term> = values.iter().map(|&it| pool.substitute(it, now)).collect();
            updates = values.split_off(rule.constants.len());
            let values = rule.constants.iter().copied().zip(values).collect();
            moves.push(Move { clause: rule.clause, values });
        }
        Some(Cycle { predicate, guards, updates, moves })
    }
}

/// So that a path can say that a number does not wrap.
fn with_unwrapped_case(pool: &mut Pool, op: Op, args: &[Term]) -> Term {
    let term = pool.app(op, args);
    let is_large =
        |it| pool.value(it).and_then(|it| it.as_int()).is_some_and(|it| *it >= WRAPPING.into());
    match (op, args) {
        (Op::Mod, &[value, size]) if is_large(size) => {
            let zero = pool.int(0);
            let bounds = [pool.app(Op::Le, &[zero, value]), pool.app(Op::Lt, &[value, size])];
            let fits = pool.and(bounds);
            pool.ite(fits, value, term)
        }
        _ => term,
    }
}

/// The conjunction without the equations that define unknowns, and what each unknown is then.
fn solved(pool: &mut Pool, mut formula: Term, mut values: Vec<Term>) -> (Term, Vec<Term>) {
    let unknowns: TermSet = values.iter().copied().collect();
    let rewriter = &mut Rewriter::new(pool, Style::default());
    loop {
        let (rest, mut images) =
            eliminate_defined(rewriter, formula, |_, it, _| unknowns.contains(&it));
        if rest == formula {
            return (formula, values);
        }
        values.iter_mut().for_each(|it| *it = rewriter.pool.substitute(*it, &mut images));
        formula = rest;
    }
}
