//! The terms over each predicate's parameters that invariants are guessed over.

use entail_logic::{Op, Pool, Sort, Term, TermMap};
use entail_systems::{Application, HornSystem};
use indexmap::IndexSet;
use num_rational::BigRational;

use crate::guess::{Vocabulary, is_comparison, is_number, monomials, thresholds};

const MOST_ATOMS: usize = 150;
const MOST_PREFERRED: usize = 12;
const MOST_FLAGS: usize = 10;
const MOST_SENTINELS: usize = 4;
/// A number that is tested for so many values is taken for a program counter.
const COUNTER_VALUES: usize = 4;

/// The kinds of guess, the cheapest and likeliest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Round {
    Plain,
    /// Equations up to this degree.
    Polynomial(usize),
    /// Apart for each value of the Booleans and program counters.
    Locations,
    /// Apart for each guard, and for its negation.
    Guards,
    /// Apart for each combination of a few guards.
    Phases,
    /// Apart for odd and even.
    Parities,
    Wide,
}

/// What the clauses say of one predicate, in terms of its parameters.
#[derive(Clone, Default)]
pub struct Words {
    parameters: Vec<Term>,
    /// What would rule out a query.
    goals: Vec<Term>,
    atoms: IndexSet<Term>,
    thresholds: Vec<BigRational>,
}

/// Those of the terms that speak of the application's arguments alone, over its parameters.
fn expressed(
    pool: &mut Pool,
    system: &HornSystem,
    application: &Application,
    terms: &[Term],
) -> Vec<Term> {
    let parameters = system.predicates[application.predicate].parameters.iter().copied();
    let mut images: TermMap<Term> = application.arguments.iter().copied().zip(parameters).collect();
    images.retain(|&argument, _| pool.value(argument).is_none());
    for term in pool.postorder_where(terms, |term| !images.contains_key(&term)) {
        let args: Option<Vec<Term>> =
            pool.args(term).iter().map(|a| images.get(a).copied()).collect();
        if let Some(args) = args.filter(|_| !matches!(pool.op(term), Op::Apply(_))) {
            images.insert(term, pool.app(pool.op(term), &args));
        }
    }
    terms.iter().filter_map(|term| images.get(term).copied()).collect()
}

pub fn words(pool: &mut Pool, system: &HornSystem) -> Vec<Words> {
    let blank =
        |parameters: &Vec<Term>| Words { parameters: parameters.clone(), ..Words::default() };
    let mut all: Vec<Words> = system.predicates.iter().map(|p| blank(&p.parameters)).collect();
    let mut nearby = vec![Vec::new(); all.len()];
    // The guards of the clauses that lead on are the likeliest to tell phases apart.
    let mut clauses: Vec<_> = system.clauses.iter().collect();
    clauses.sort_by_key(|clause| (clause.body.is_empty(), clause.head.is_none()));
    for clause in &clauses {
        let terms = pool.postorder(&clause.terms());
        let atoms: Vec<Term> = terms.iter().copied().filter(|&t| is_comparison(pool, t)).collect();
        for application in clause.applications() {
            let words = &mut all[application.predicate];
            words.atoms.extend(expressed(pool, system, application, &atoms));
            nearby[application.predicate]
                .extend(terms.iter().filter(|&&t| pool.value(t).is_some()));
            if clause.head.is_none() {
                let parts =
                    expressed(pool, system, application, &pool.conjuncts(clause.constraint));
                let bad = pool.and(parts);
                words.goals.push(pool.not(bad));
            }
        }
    }
    for words in &mut all {
        let sentinels = words.sentinels(pool);
        words.atoms.extend(sentinels);
    }
    // What matters at one place mostly matters before and after it too.
    for clause in clauses.iter().rev().chain(&clauses) {
        let Some(head) = &clause.head else { continue };
        for premise in clause.body.iter().filter(|premise| premise.predicate != head.predicate) {
            for (from, to) in [(head, premise), (premise, head)] {
                let atoms = all[from.predicate].atoms.iter().take(MOST_ATOMS);
                let atoms: Vec<Term> = atoms.map(|&a| system.instance(pool, from, a)).collect();
                all[to.predicate].atoms.extend(expressed(pool, system, to, &atoms));
            }
        }
    }
    for (words, nearby) in all.iter_mut().zip(nearby) {
        words
            .atoms
            .retain(|&atom| is_comparison(pool, atom) && !pool.constants(&[atom]).is_empty());
        words.atoms.truncate(MOST_ATOMS);
        let inherited = pool.postorder(&Vec::from_iter(words.atoms.iter().copied()));
        let terms: IndexSet<Term> = inherited.into_iter().chain(nearby).collect();
        words.thresholds = thresholds(pool, &Vec::from_iter(terms));
    }
    all
}

/// Whether some term multiplies two variables.
pub fn multiplies(pool: &Pool, terms: &[Term]) -> bool {
    pool.postorder(terms).into_iter().any(|term| {
        let varying = pool.args(term).iter().filter(|&&arg| !pool.constants(&[arg]).is_empty());
        matches!(pool.op(term), Op::Mul | Op::BvMul) && varying.count() > 1
    })
}

impl Words {
    /// Puts these goals and their comparisons before those of the clauses.
    pub fn prefer(&mut self, pool: &Pool, goals: &[Term]) {
        self.goals = goals.iter().chain(&self.goals).copied().collect();
        let each = goals.iter().flat_map(|&goal| pool.postorder(&[goal]));
        let atoms = each.filter(|&term| is_comparison(pool, term)).take(MOST_PREFERRED);
        self.atoms = atoms.chain(self.atoms.iter().copied()).collect();
    }

    pub(in crate::horn) fn vocabulary(&self, pool: &mut Pool, round: Round) -> Vocabulary {
        let (booleans, numbers, paired) = match round {
            Round::Plain => (24, 24, 8),
            Round::Polynomial(_) => (8, 10, 4),
            Round::Wide => (160, 60, 16),
            _ => (8, 12, 8),
        };
        let parameters = || self.parameters.iter().copied();
        let truths = || parameters().filter(|&parameter| pool.is_bool(parameter));
        let conditions = truths().chain(self.atoms.iter().copied()).take(booleans);
        let mut words = Vocabulary {
            booleans: self.goals.iter().copied().chain(conditions).collect(),
            numbers: parameters().filter(|&p| is_number(pool, p)).take(numbers).collect(),
            paired,
            thresholds: self.thresholds.clone(),
            ..Vocabulary::default()
        };
        let counters = parameters().filter(|&parameter| self.is_counter(pool, parameter));
        let flags: Vec<Term> = counters.chain(truths()).take(MOST_FLAGS).collect();
        let mut guards: Vec<Term> = self.atoms.iter().copied().collect();
        guards.retain(|&atom| !pool.args(atom).iter().any(|side| flags.contains(side)));
        match round {
            Round::Plain => {}
            Round::Wide => words.measures = sums(pool, &words.numbers),
            Round::Polynomial(degree) => words.products = monomials(pool, &words.numbers, degree),
            Round::Locations => words.modes = flags,
            Round::Guards => {
                let cases = guards.iter().take(8).chain(flags.iter().take(4));
                let cases: Vec<Term> = cases.copied().filter(|&c| pool.is_bool(c)).collect();
                words.cases = cases.into_iter().flat_map(|case| sides(pool, case)).collect();
                words.measures = sums(pool, &words.numbers);
            }
            Round::Phases => {
                let phases = guards.into_iter().take(if flags.is_empty() { 6 } else { 3 });
                words.modes = flags.into_iter().chain(phases).collect();
            }
            Round::Parities => {
                let integers = words.numbers.iter().filter(|&&n| *pool.sort(n) == Sort::Int);
                let (integers, two): (Vec<Term>, _) = (integers.copied().collect(), pool.int(2));
                let parities = integers.iter().take(4).map(|&n| pool.app(Op::Mod, &[n, two]));
                words.modes = parities.chain(guards.into_iter().take(2)).collect();
            }
        }
        // Each threshold may cost a counterexample for each bound in each mode.
        if !words.modes.is_empty() {
            words.thresholds.clear();
        }
        words.numbers.retain(|number| !words.modes.contains(number));
        words
    }

    /// A loop that looks for a value in an array, such as the end of a string, stops because the
    /// value stands at some other index, or just before it.
    fn sentinels(&self, pool: &mut Pool) -> Vec<Term> {
        let sought = |&atom: &Term| match (pool.op(atom), pool.args(atom)) {
            (Op::Eq, &[a, b]) => [(a, b), (b, a)].into_iter().find_map(|(element, value)| {
                let is_sought = pool.op(element) == Op::Select && pool.value(value).is_some();
                is_sought.then(|| (pool.args(element)[0], pool.args(element)[1], value))
            }),
            _ => None,
        };
        let (searches, mut atoms): (Vec<_>, _) =
            (self.atoms.iter().filter_map(sought).take(2).collect(), Vec::new());
        for (array, index, value) in searches {
            let is_other = |&it: &Term| {
                it != index && *pool.sort(it) == Sort::Int && *pool.sort(index) == Sort::Int
            };
            for other in Vec::from_iter(
                self.parameters.iter().copied().filter(is_other).take(MOST_SENTINELS),
            ) {
                let one = pool.int(1);
                for at in [other, pool.app(Op::Sub, &[other, one])] {
                    let element = pool.app(Op::Select, &[array, at]);
                    atoms.push(pool.eq(element, value));
                }
            }
        }
        atoms
    }

    fn is_counter(&self, pool: &Pool, parameter: Term) -> bool {
        let is_test = |&&atom: &&Term| {
            pool.op(atom) == Op::Eq
                && pool.args(atom).iter().any(|&side| pool.value(side).is_some())
        };
        let uses = || self.atoms.iter().filter(|&&atom| pool.args(atom).contains(&parameter));
        uses().count() >= COUNTER_VALUES && uses().all(|atom| is_test(&atom))
    }
}

/// The cases that a condition makes. An equation of numbers makes three.
fn sides(pool: &mut Pool, condition: Term) -> Vec<Term> {
    match (pool.op(condition), pool.args(condition)) {
        (Op::Eq, &[a, b]) if pool.sort(a).is_numeric() => {
            vec![condition, pool.app(Op::Lt, &[a, b]), pool.app(Op::Gt, &[a, b])]
        }
        _ => vec![condition, pool.not(condition)],
    }
}

fn sums(pool: &mut Pool, numbers: &[Term]) -> Vec<Term> {
    let mut sums = Vec::new();
    for (position, &b) in numbers.iter().enumerate().take(5) {
        for &a in &numbers[..position] {
            if pool.sort(a).is_numeric() && pool.sort(a) == pool.sort(b) {
                sums.push(pool.app(Op::Add, &[a, b]));
            }
        }
    }
    sums
}
