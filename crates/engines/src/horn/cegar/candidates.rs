//! Formulas that tend to make good predicates.

use entail_logic::{Evaluator, Op, Pool, Sort, Term, TermMap, TermSet};
use entail_solver::SolverModel;
use entail_systems::Predicate;
use indexmap::IndexSet;

use super::rule::Rule;

/// Of more variables, no pairs are formed.
const MOST_PAIRED: usize = 10;
/// For one relation.
const MOST_GUARDS: usize = 300;
const DEEPEST_GUARD: usize = 6;

/// For each relation, the clauses' comparisons of its arguments, over its parameters.
pub(super) fn guards(
    pool: &mut Pool,
    rules: &[Rule],
    relations: &[Predicate],
) -> Vec<IndexSet<Term>> {
    let mut guards = vec![IndexSet::new(); relations.len()];
    for rule in rules {
        let is_guard = |&term: &Term| {
            pool.is_bool(term)
                && pool.depth(term) <= DEEPEST_GUARD
                && pool.binder_depth(term) == 0
                && pool.loose_variables(term).is_empty()
                && pool.args(term).first().is_some_and(|&it| !pool.is_bool(it))
        };
        let atoms = pool.postorder(&[rule.formula]).into_iter().filter(is_guard);
        let atoms: Vec<_> = atoms.map(|atom| (atom, pool.constants(&[atom]))).collect();
        for slot in rule.body.iter().chain(&rule.head) {
            let parameters = relations[slot.relation].parameters.iter().copied();
            let mut names: TermMap<Term> = slot.arguments.iter().copied().zip(parameters).collect();
            names.retain(|&argument, _| pool.as_variable(argument).is_some());
            for (atom, variables) in &atoms {
                let own = &mut guards[slot.relation];
                let fits =
                    !variables.is_empty() && variables.iter().all(|it| names.contains_key(it));
                if fits && own.len() < MOST_GUARDS {
                    let guard = pool.substitute(*atom, &mut names);
                    own.insert(value_last(pool, guard));
                }
            }
        }
    }
    guards
}

/// So that an equation has one spelling.
fn value_last(pool: &mut Pool, atom: Term) -> Term {
    match (pool.op(atom), pool.args(atom)) {
        (Op::Eq, &[a, b]) if pool.value(a).is_some() => pool.eq(b, a),
        _ => atom,
    }
}

/// A variable that is found to need a second value is likely a program counter. All the values that
/// the clauses compare it with are then tracked, which saves a refinement for each.
pub(super) fn other_cases(
    pool: &Pool,
    new: Term,
    predicates: &IndexSet<Term>,
    guards: &IndexSet<Term>,
) -> Vec<Term> {
    let compared = |atom: Term| match (pool.op(atom), pool.args(atom)) {
        (Op::Eq, &[variable, value]) => pool.value(value).and(pool.as_variable(variable)),
        _ => None,
    };
    let Some(variable) = compared(new) else { return Vec::new() };
    let is_case = |atom: &Term| compared(*atom) == Some(variable);
    let is_counter = predicates.iter().any(|it| *it != new && is_case(it));
    guards.iter().copied().filter(|it| is_counter && is_case(it)).collect()
}

/// The truth values, how the variables compare, and that they have one of the `constants`.
pub(super) fn plain(
    pool: &mut Pool,
    model: &mut Evaluator<SolverModel>,
    variables: &[Term],
    constants: &TermSet,
) -> Vec<Term> {
    let (mut found, others): (Vec<Term>, Vec<Term>) =
        variables.iter().partition(|&&it| pool.is_bool(it));
    for [a, b] in pairs(pool, &others) {
        found.push(pool.eq(a, b));
        let orders: &[Op] = match pool.sort(a) {
            Sort::Int | Sort::Real => &[Op::Le],
            sort if sort.width().is_some() => &[Op::BvSle, Op::BvUle],
            _ => &[],
        };
        for &order in orders {
            found.extend([pool.app(order, &[a, b]), pool.app(order, &[b, a])]);
        }
    }
    for variable in others {
        let value = value(pool, model, variable).filter(|it| constants.contains(it));
        found.extend(value.map(|value| pool.eq(variable, value)));
    }
    found
}

/// That the differences and sums of the variables are as in the model, or on one side of that.
pub(super) fn differences(
    pool: &mut Pool,
    model: &mut Evaluator<SolverModel>,
    variables: &[Term],
) -> Vec<Term> {
    let mut found = Vec::new();
    for [a, b] in pairs(pool, variables) {
        let (operations, comparisons): (&[Op], &[Op]) = match pool.sort(a) {
            Sort::Int | Sort::Real => (&[Op::Sub, Op::Add], &[Op::Le, Op::Ge]),
            sort if sort.width().is_some() => (&[Op::BvSub, Op::BvAdd], &[Op::Eq]),
            _ => continue,
        };
        for &operation in operations {
            let term = pool.app(operation, &[a, b]);
            if let Some(value) = value(pool, model, term) {
                found.extend(comparisons.iter().map(|&it| pool.app(it, &[term, value])));
            }
        }
    }
    found
}

fn value(pool: &mut Pool, model: &mut Evaluator<SolverModel>, term: Term) -> Option<Term> {
    let sort = pool.sort(term);
    let is_number = sort.is_numeric() || sort.width().is_some();
    let value = model.value(pool, term).filter(|_| is_number)?.clone();
    Some(pool.literal(value))
}

fn pairs(pool: &Pool, variables: &[Term]) -> Vec<[Term; 2]> {
    let variables = if variables.len() > MOST_PAIRED { &[] } else { variables };
    let all = (0..variables.len()).flat_map(|b| (0..b).map(move |a| [variables[a], variables[b]]));
    all.filter(|&[a, b]| pool.sort(a) == pool.sort(b)).collect()
}
