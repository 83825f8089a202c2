//! Clauses without datatypes. What is left of a list or a tree is its views: folds, tests and fields.

use entail_logic::{Op, Pool, Sort, Term, TermMap, TermSet};
use entail_simplify::{Rewriter, Style};
use entail_systems::{
    Application, Clause, Folds, HornSystem, Measure, Predicate, Solution, fields_of,
};

use crate::horn::passes::{map_terms, tidy};

/// Of one term. Records may nest without end in breadth.
const MOST_VIEWS: usize = 24;
const DEEPEST: usize = 4;
/// The terms of one clause that get facts. Datatypes that hold each other would go on for ever.
const MOST_SUBJECTS: usize = 200;

pub(super) struct Abstraction {
    /// Each derivation of the given system is one of this too.
    pub system: HornSystem,
    /// For each parameter, what it stands for.
    pub views: Vec<Vec<Term>>,
}

struct Viewer<'a> {
    folds: &'a Folds,
    measures: &'a [Measure],
    sees_fields: bool,
}

fn is_data(pool: &Pool, term: Term) -> bool {
    pool.sort(term).datatype().is_some()
}

impl Viewer<'_> {
    /// Adds the term's views, and says whether they tell all its values apart.
    fn views(&self, pool: &mut Pool, term: Term, depth: usize, views: &mut Vec<Term>) -> bool {
        let (sort, constructors) = (pool.sort(term).clone(), fields_of(pool.sort(term)));
        if depth > DEEPEST || views.len() >= MOST_VIEWS {
            return false;
        } else if constructors.is_empty() {
            views.push(term);
            return true;
        }
        let folds = self.measures.iter().filter_map(|&it| self.folds.find(it, &sort));
        views.extend(folds.map(|fold| fold.of(pool, term)));
        let is_recursive = self.folds.find(Measure::Size, &sort).is_some();
        // The size tells a list's two constructors apart.
        if !is_recursive || constructors.len() > 2 {
            views.extend((1..constructors.len() as u32).map(|at| pool.app(Op::Is(at), &[term])));
        }
        let is_number = constructors.len() == 2 && constructors.concat() == [sort.clone()];
        let mut is_whole = !is_recursive || is_number;
        for (at, fields) in (0..).zip(&constructors).filter(|_| !is_recursive || self.sees_fields) {
            for (field, _) in (0..).zip(fields).filter(|(_, own)| **own != sort) {
                let part = pool.app(Op::Field(at, field), &[term]);
                is_whole &= self.views(pool, part, depth + 1, views);
            }
        }
        is_whole
    }

    fn of(&self, pool: &mut Pool, term: Term) -> (Vec<Term>, bool) {
        let mut views = Vec::new();
        let is_whole = self.views(pool, term, 0, &mut views);
        (views, is_whole)
    }

    /// What a comparison or a choice of datatypes says of their views.
    fn links(&self, pool: &mut Pool, term: Term) -> Vec<Term> {
        let same = |pool: &mut Pool, a: Term, b: Term| {
            let ((a, is_whole), (b, _)) = (self.of(pool, a), self.of(pool, b));
            let each: Vec<Term> = a.into_iter().zip(b).map(|(a, b)| pool.eq(a, b)).collect();
            (pool.and(each), is_whole)
        };
        match (pool.op(term), &pool.args(term).to_vec()[..]) {
            (Op::Eq, &[a, b]) if is_data(pool, a) => match same(pool, a, b) {
                (same, true) => vec![pool.eq(term, same)],
                (same, false) => {
                    // A constructor without fields has one value.
                    let bare = (0..).zip(fields_of(pool.sort(a))).filter(|it| it.1.is_empty());
                    let both = |(at, _)| {
                        let tests = [a, b].map(|it| pool.app(Op::Is(at), &[it]));
                        pool.and(tests)
                    };
                    let cases: Vec<Term> = bare.map(both).collect();
                    let is_same = pool.or(cases);
                    vec![pool.implies(term, same), pool.implies(is_same, term)]
                }
            },
            (Op::Ite, &[condition, a, b]) if is_data(pool, a) => {
                let [a, b] = [a, b].map(|it| same(pool, term, it).0);
                vec![pool.ite(condition, a, b)]
            }
            _ => Vec::new(),
        }
    }

    /// What the definitions say of a term's views. That is all of them if its fields matter.
    fn facts(&self, pool: &mut Pool, term: Term, is_opened: bool) -> Vec<Term> {
        let (sort, constructors) = (pool.sort(term).clone(), fields_of(pool.sort(term)));
        let tests: Vec<Term> =
            (0..constructors.len() as u32).map(|at| pool.app(Op::Is(at), &[term])).collect();
        let mut facts = vec![pool.or(tests.clone())];
        for (at, &test) in tests.iter().enumerate() {
            for &other in &tests[..at] {
                let both = pool.and([test, other]);
                facts.push(pool.not(both));
            }
        }
        for fold in self.measures.iter().filter_map(|&it| self.folds.find(it, &sort)) {
            let (call, zero) = (fold.of(pool, term), pool.int(0));
            let counts = matches!(fold.measure, Measure::Size | Measure::Height);
            facts.extend(counts.then(|| pool.app(Op::Ge, &[call, zero])));
            for ((at, fields), &test) in (0..).zip(&constructors).zip(&tests) {
                let fact = if is_opened || !fields.contains(&sort) {
                    let value = self.folds.case(pool, fold, term, at);
                    // The fields' own facts say that their sizes are not negative.
                    let value =
                        pool.rebuild(value, &mut TermMap::default(), |pool, op, args| match args {
                            &[call] if op == Op::Abs && pool.op(call) == Op::Apply(fold.symbol) => {
                                call
                            }
                            _ => pool.app(op, args),
                        });
                    pool.eq(call, value)
                } else if counts {
                    pool.app(Op::Gt, &[call, zero])
                } else {
                    continue;
                };
                facts.push(pool.implies(test, fact));
            }
        }
        facts
    }

    fn clause(&self, pool: &mut Pool, mut clause: Clause) -> Option<Clause> {
        let given = pool.postorder(&clause.terms());
        let is_field = |pool: &Pool, it: Term| matches!(pool.op(it), Op::Field(..));
        let opened: TermSet =
            given.iter().filter(|&&it| is_field(pool, it)).map(|&it| pool.args(it)[0]).collect();
        for Application { arguments, .. } in clause.body.iter_mut().chain(&mut clause.head) {
            *arguments = arguments.iter().flat_map(|&it| self.of(pool, it).0).collect();
        }
        let mut parts = vec![clause.constraint];
        parts.extend(given.into_iter().flat_map(|term| self.links(pool, term)));
        // A fact may mention fields, which get facts in turn.
        let mut seen = TermSet::default();
        loop {
            clause.constraint = pool.and(parts);
            let mut rewriter = Rewriter::new(pool, Style::default());
            map_terms(&mut clause, |term| rewriter.rewrite(term));
            let mut new = pool.postorder(&clause.terms());
            new.retain(|&it| is_data(pool, it) && seen.insert(it));
            if new.is_empty() || seen.len() > MOST_SUBJECTS {
                break;
            }
            parts = vec![clause.constraint];
            for term in new {
                let is_built = matches!(pool.op(term), Op::Construct(..));
                parts.extend(self.facts(pool, term, is_built || opened.contains(&term)));
            }
        }
        let mut variables = TermMap::default();
        for term in pool.postorder(&clause.terms()) {
            if !is_data(pool, term) && pool.args(term).iter().any(|&it| is_data(pool, it)) {
                variables.insert(term, pool.fresh_constant("view", pool.sort(term).clone()));
            }
        }
        map_terms(&mut clause, |term| pool.substitute(term, &mut variables));
        tidy(pool, clause)
    }
}

impl Abstraction {
    pub fn new(
        pool: &mut Pool,
        given: &HornSystem,
        folds: &Folds,
        measures: &[Measure],
        sees_fields: bool,
    ) -> Abstraction {
        let (viewer, mut system, mut views) =
            (Viewer { folds, measures, sees_fields }, HornSystem::default(), Vec::new());
        for Predicate { name, parameters } in &given.predicates {
            let own: Vec<Term> = parameters.iter().flat_map(|&it| viewer.of(pool, it).0).collect();
            let sorts: Vec<Sort> = own.iter().map(|&it| pool.sort(it).clone()).collect();
            let parameters = sorts.into_iter().map(|it| pool.fresh_constant("view", it)).collect();
            system.predicates.push(Predicate { name: name.clone(), parameters });
            views.push(own);
        }
        for clause in &given.clauses {
            system
                .clauses
                .extend(tidy(pool, clause.clone()).and_then(|it| viewer.clause(pool, it)));
        }
        Abstraction { system, views }
    }

    pub fn given_solution(&self, pool: &mut Pool, solution: &Solution) -> Solution {
        let meaning = |((predicate, views), &formula): ((&Predicate, &Vec<Term>), &Term)| {
            let parameters = predicate.parameters.iter().copied();
            pool.substitute(formula, &mut parameters.zip(views.iter().copied()).collect())
        };
        Solution(
            self.system.predicates.iter().zip(&self.views).zip(&solution.0).map(meaning).collect(),
        )
    }
}
