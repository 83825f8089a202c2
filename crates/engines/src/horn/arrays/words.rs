//! What facts about each predicate's arrays may speak of, and how that passes from one predicate
//! to the next.

use entail_logic::{Linear, Op, Pool, Sort, Term, TermMap};
use entail_simplify::{Rewriter, Style};
use entail_solver::Budget;
use entail_systems::{Application, Clause, HornSystem};
use indexmap::IndexSet;
use num_traits::One;

use super::abstraction::Knowledge;
use super::is_array;
use super::mining::Miner;
use super::paths::accesses;

/// Of each kind, for one predicate.
const MOST_WORDS: usize = 150;
/// In one word.
const MOST_TERMS: usize = 60;

/// Terms over one predicate's parameters and the index, the likeliest first.
#[derive(Clone, Default)]
pub(super) struct Words {
    /// What the queries ask of the element at the index.
    pub goals: IndexSet<Term>,
    /// What else may hold of it.
    pub properties: IndexSet<Term>,
    /// Less likely ones.
    pub variants: IndexSet<Term>,
    /// Where a range of indices may start or end.
    pub cuts: IndexSet<Term>,
    /// Elements that do not move with a loop.
    pub elements: IndexSet<Term>,
    /// A loop's writes: an element at the index, and its new value.
    pub writes: IndexSet<(Term, Term)>,
}

type Kind = fn(&mut Words) -> &mut IndexSet<Term>;
const GOALS: Kind = |it| &mut it.goals;
const CUTS: Kind = |it| &mut it.cuts;
const KINDS: [Kind; 5] =
    [GOALS, |it| &mut it.properties, |it| &mut it.variants, CUTS, |it| &mut it.elements];

/// The array that a term changes, or chooses from.
pub(super) fn base(pool: &Pool, mut array: Term) -> Term {
    loop {
        array = match pool.op(array) {
            Op::Store => pool.args(array)[0],
            Op::Ite => pool.args(array)[1],
            _ => return array,
        };
    }
}

/// From a clause's terms to the parameters of one of its applications. It takes an array before
/// and after a write for the same.
pub(super) struct Scope {
    names: TermMap<Term>,
    /// Arguments that are no variables, for a term that has no other name.
    wholes: TermMap<Term>,
    /// That the parameters have the arguments which are literals. A path's `found == 0` ends up there.
    pub pinned: Term,
}

impl Scope {
    pub fn new(pool: &mut Pool, knowledge: &Knowledge, application: &Application) -> Scope {
        let parameters = &knowledge.system.predicates[application.predicate].parameters;
        let mut names = TermMap::from_iter([(knowledge.index, knowledge.index)]);
        let mut wholes = TermMap::default();
        let pairs = || application.arguments.iter().copied().zip(parameters.iter().copied());
        for (argument, parameter) in pairs() {
            let argument = if is_array(pool, argument) { base(pool, argument) } else { argument };
            if pool.as_variable(argument).is_some() {
                names.entry(argument).or_insert(parameter);
            } else if pool.value(argument).is_none() {
                wholes.insert(argument, parameter);
            }
        }
        for (argument, parameter) in pairs() {
            let Some(sum) = (*pool.sort(argument) == Sort::Int).then(|| Linear::of(pool, argument))
            else {
                continue;
            };
            if let [(&variable, factor)] = sum.multiples.iter().collect::<Vec<_>>()[..]
                && factor.is_one()
                && pool.as_variable(variable).is_some()
            {
                let earlier =
                    Linear { constant: -sum.constant, ..Linear::atom(Sort::Int, parameter) };
                names.entry(variable).or_insert(earlier.build(pool));
            }
        }
        let pinned: Vec<_> = pairs().filter(|it| pool.value(it.0).is_some()).collect();
        let pinned: Vec<Term> = pinned.into_iter().map(|(value, it)| pool.eq(it, value)).collect();
        Scope { names, wholes, pinned: pool.and(pinned) }
    }

    /// `None` if the term has a variable that the application lacks.
    pub fn express(&self, pool: &mut Pool, root: Term) -> Option<Term> {
        let terms = pool.postorder(&[root]);
        (terms.len() <= MOST_TERMS && pool.binder_depth(root) == 0).then_some(())?;
        let mut images = TermMap::default();
        for term in terms {
            let args: Option<Vec<Term>> =
                pool.args(term).iter().map(|arg| images.get(arg).copied()).collect();
            let image = match (pool.op(term), args) {
                (Op::Apply(_), _) => self.names.get(&term).copied(),
                (Op::Store, Some(args)) => Some(args[0]),
                (Op::Store, None) => images.get(&pool.args(term)[0]).copied(),
                (op, Some(args)) => Some(pool.app(op, &args)),
                (_, None) => None,
            };
            let whole = self.wholes.get(&term).copied();
            let image = if is_array(pool, term) { whole.or(image) } else { image.or(whole) };
            images.extend(image.map(|image| (term, image)));
        }
        Some(Rewriter::new(pool, Style::default()).rewrite(*images.get(&root)?))
    }
}

pub(super) fn of_paths(
    pool: &mut Pool,
    knowledge: &Knowledge,
    paths: &[Clause],
    budget: &Budget,
) -> Vec<Words> {
    let system = knowledge.system;
    let mut all = vec![Words::default(); system.predicates.len()];
    let miner = Miner::new(pool, knowledge, paths);
    let in_time = |_: &&Clause| !budget.is_spent();
    paths.iter().take_while(in_time).for_each(|path| miner.mine(pool, path, &mut all));

    // Each with the conditions under which a path goes that way.
    let mut links: Vec<(Option<&Application>, &Application, Term)> = Vec::new();
    for path in paths {
        let Some(head) = &path.head else { continue };
        let flags = miner.flags(pool, path);
        for premise in path.body.iter().map(Some).chain(path.body.is_empty().then_some(None)) {
            let link = (premise, head, flags);
            if premise.is_none_or(|it| it.predicate != head.predicate) && !links.contains(&link) {
                links.push(link);
            }
        }
    }
    let distances = distances(system);
    links.sort_by_key(|(_, head, _)| distances[head.predicate]);
    // Where a loop starts is a bound of what it has done.
    for &(_, head, _) in &links {
        pass(pool, knowledge, &mut all, CUTS, [head, head], None);
    }
    all.iter_mut().for_each(|words| _ = words.cuts.insert(pool.int(0)));
    let mut is_undone = vec![false; all.len()];
    for &(premise, head, flags) in links.iter().rev().take_while(|_| !budget.is_spent()) {
        if !std::mem::replace(&mut is_undone[head.predicate], true) {
            before_writes(pool, &mut all[head.predicate]);
        }
        for (premise, kind) in premise.into_iter().flat_map(|it| KINDS.map(|kind| (it, kind))) {
            pass(pool, knowledge, &mut all, kind, [head, premise], None);
        }
        if let Some(premise) = premise {
            pass(pool, knowledge, &mut all, GOALS, [head, premise], Some(flags));
        }
    }
    for &(premise, head, _) in links.iter().take_while(|_| !budget.is_spent()) {
        for (premise, kind) in premise.into_iter().flat_map(|it| KINDS.map(|kind| (it, kind))) {
            pass(pool, knowledge, &mut all, kind, [premise, head], None);
        }
    }
    for words in &mut all {
        for properties in [&mut words.goals, &mut words.properties, &mut words.variants] {
            properties
                .retain(|&it| knowledge.has_index(pool, it) && !accesses(pool, &[it]).is_empty());
        }
        words.elements.retain(|&it| pool.op(it) == Op::Select);
    }
    all
}

/// For each predicate, the fewest clauses that derive it.
fn distances(system: &HornSystem) -> Vec<usize> {
    let mut distances = vec![usize::MAX; system.predicates.len()];
    let mut frontier = vec![None];
    for distance in 0.. {
        let follows = |it: &&Clause| frontier.contains(&it.body.first().map(|it| it.predicate));
        let next = system.clauses.iter().filter(follows).filter_map(Clause::derives);
        let next: Vec<usize> = next.filter(|&it| distances[it] == usize::MAX).collect();
        if next.is_empty() {
            break;
        }
        next.iter().for_each(|&it| distances[it] = distance);
        frontier = next.into_iter().map(Some).collect();
    }
    distances
}

/// What matters at one end of a clause mostly matters at the other.
fn pass(
    pool: &mut Pool,
    knowledge: &Knowledge,
    all: &mut [Words],
    kind: Kind,
    [from, to]: [&Application; 2],
    condition: Option<Term>,
) {
    let (scope, mut from) = (Scope::new(pool, knowledge, to), from.clone());
    from.arguments
        .iter_mut()
        .for_each(|it| *it = if is_array(pool, *it) { base(pool, *it) } else { *it });
    for word in kind(&mut all[from.predicate]).clone() {
        let word = knowledge.system.instance(pool, &from, word);
        let word = pool.implies(condition.unwrap_or(Term::TRUE), word);
        let pinned = condition.map_or(Term::TRUE, |_| scope.pinned);
        let word = scope.express(pool, word).map(|word| pool.implies(pinned, word));
        let own = kind(&mut all[to.predicate]);
        own.extend(word.filter(|_| own.len() < MOST_WORDS));
    }
}

/// A goal holds after a loop's write if it held of the written value.
fn before_writes(pool: &mut Pool, words: &mut Words) {
    for goal in words.goals.clone() {
        for &(element, value) in &words.writes {
            let earlier = pool.substitute(goal, &mut TermMap::from_iter([(element, value)]));
            words.goals.insert(Rewriter::new(pool, Style::default()).rewrite(earlier));
        }
    }
    words.goals.truncate(MOST_WORDS);
}
