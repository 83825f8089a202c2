//! Explicit values, for programs that are state machines: lists the combinations of constants that
//! variables can hold, and leaves all else open. If no combination fails, the list is an invariant.

use std::collections::VecDeque;

use entail_engines::guess::is_number;
use entail_logic::{Evaluator, Op, Pool, Term, TermMap, TermSet};
use entail_solver::{Answer, Budget, Context, Solver, SolverModel};
use entail_systems::{Application, Clause, HornSystem, Solution};

use super::plans::share;

pub(super) const ENGINE: &str = "values";
const MOST_STATES: usize = 2_000;
/// A parameter that is set to so many constants is taken for a program counter.
const COUNTER_VALUES: usize = 3;
/// A computed value with more bits is left open, so that counting comes to an end.
const COMPUTED_BITS: u64 = 5;

/// Positions of a predicate's parameters, each with a literal and whether it equals that.
type Cube = Vec<(usize, Term, bool)>;

/// Not yet checked. The program counters are tried alone first, then with one flag, then all.
pub(super) fn solve(
    context: &Context,
    pool: &mut Pool,
    system: &HornSystem,
    budget: &Budget,
) -> Option<Solution> {
    system.is_linear().then_some(())?;
    let mut literals: TermMap<TermSet> = TermMap::default();
    for head in system.clauses.iter().filter_map(|clause| clause.head.as_ref()) {
        for (&parameter, &argument) in
            system.predicates[head.predicate].parameters.iter().zip(&head.arguments)
        {
            literals.entry(parameter).or_default().extend(possible_literals(pool, argument));
        }
    }
    let counters =
        |parameter: Term| literals.get(&parameter).is_some_and(|it| it.len() >= COUNTER_VALUES);
    if let Some(solution) =
        explore(context, pool, system, &counters, None, &budget.share(share::COUNTERS))
    {
        return Some(solution);
    }
    let has_counters = literals.keys().any(|&parameter| counters(parameter));
    let (flags, splitting) = (flags(pool, system), budget.share(share::FLAGS));
    let mut flags = flags.into_iter().take_while(|_| has_counters && !splitting.is_spent());
    flags
        .find_map(|flag| explore(context, pool, system, &counters, Some(flag), &splitting))
        .or_else(|| explore(context, pool, system, &|_| true, None, budget))
}

/// The parameters that a loop never changes and compares with zero. The most tested come first.
fn flags(pool: &mut Pool, system: &HornSystem) -> Vec<Term> {
    let mut flags = Vec::new();
    for clause in &system.clauses {
        let (Some(premise), Some(head)) = (clause.body.first(), &clause.head) else { continue };
        if premise.predicate != head.predicate {
            continue;
        }
        let terms = pool.postorder(&clause.terms());
        for (at, &argument) in premise.arguments.iter().enumerate() {
            if argument == head.arguments[at] && is_number(pool, argument) {
                let test = is_zero(pool, argument).1;
                let uses = terms.iter().filter(|&&term| pool.args(term).contains(&test)).count();
                let parameter = system.predicates[head.predicate].parameters[at];
                flags.extend((uses > 0).then_some((std::cmp::Reverse(uses), parameter)));
            }
        }
    }
    flags.sort();
    flags.into_iter().map(|(_, parameter)| parameter).collect()
}

/// Zero, and the test for it.
fn is_zero(pool: &mut Pool, term: Term) -> (Term, Term) {
    let zero = pool.number(&pool.sort(term).clone(), 0);
    (zero, pool.eq(term, zero))
}

fn possible_literals(pool: &Pool, term: Term) -> Vec<Term> {
    let (mut pending, mut seen) = (vec![term], TermSet::default());
    while let Some(term) = pending.pop() {
        if seen.insert(term) && pool.op(term) == Op::Ite {
            pending.extend(&pool.args(term)[1..]);
        }
    }
    seen.into_iter().filter(|&term| pool.value(term).is_some()).collect()
}

fn explore(
    context: &Context,
    pool: &mut Pool,
    system: &HornSystem,
    is_tracked: &dyn Fn(Term) -> bool,
    flag: Option<Term>,
    budget: &Budget,
) -> Option<Solution> {
    let mut reached: Vec<Vec<Cube>> = vec![Vec::new(); system.predicates.len()];
    // For each clause: its solver, and how many of its head's cubes that has been told to avoid.
    let mut solvers: Vec<Option<(Solver, usize)>> = system.clauses.iter().map(|_| None).collect();
    let (mut pending, mut states) = (VecDeque::from([(None, Cube::new())]), 0);
    while let Some((predicate, cube)) = pending.pop_front() {
        for (clause, slot) in system.clauses.iter().zip(&mut solvers) {
            let premise = clause.body.first();
            if premise.map(|it| it.predicate) != predicate {
                continue;
            }
            let (solver, avoided) = slot.get_or_insert_with(|| {
                let mut solver = context.incremental_solver();
                solver.assert(pool, clause.constraint);
                (solver, 0)
            });
            let assumed =
                premise.map(|it| equations(pool, &it.arguments, &cube)).unwrap_or_default();
            loop {
                if let Some(head) = &clause.head {
                    for known in &reached[head.predicate][*avoided..] {
                        let all = equations(pool, &head.arguments, known);
                        let covered = pool.and(all);
                        let new = pool.not(covered);
                        solver.assert(pool, new);
                    }
                    *avoided = reached[head.predicate].len();
                }
                let head = match solver.check_assuming(pool, &assumed, budget) {
                    Answer::Unsat => break,
                    Answer::Sat => clause.head.as_ref().filter(|_| states < MOST_STATES)?,
                    Answer::Unknown(_) => return None,
                };
                let mut model = Evaluator::new(solver.model()?);
                let parameters = &system.predicates[head.predicate].parameters;
                let mut next = successor(pool, clause, head, &cube, &mut model);
                next.retain(|it| is_tracked(parameters[it.0]));
                if let Some(at) = parameters.iter().position(|&it| Some(it) == flag) {
                    let (zero, test) = is_zero(pool, head.arguments[at]);
                    next.push((at, zero, model.truth(pool, test)?));
                }
                reached[head.predicate].push(next.clone());
                pending.push_back((Some(head.predicate), next));
                states += 1;
            }
        }
    }
    let mut definitions = Vec::new();
    for (predicate, cubes) in system.predicates.iter().zip(&reached) {
        let cases = cubes.iter().map(|cube| {
            let all = equations(pool, &predicate.parameters, cube);
            pool.and(all)
        });
        let cases: Vec<Term> = cases.collect();
        definitions.push(pool.or(cases));
    }
    Some(Solution(definitions))
}

fn equations(pool: &mut Pool, terms: &[Term], cube: &Cube) -> Vec<Term> {
    let equation = |&(position, literal, holds): &(usize, Term, bool)| {
        let equation = pool.eq(terms[position], literal);
        if holds { equation } else { pool.not(equation) }
    };
    cube.iter().map(equation).collect()
}

/// The head's arguments that the cube fixes on the path that the model takes.
fn successor(
    pool: &mut Pool,
    clause: &Clause,
    head: &Application,
    cube: &Cube,
    model: &mut Evaluator<SolverModel>,
) -> Cube {
    let positions = || cube.iter().filter(|it| it.2).map(|it| it.0);
    let known: TermSet =
        clause.body.iter().flat_map(|it| positions().map(|at| it.arguments[at])).collect();
    let mut fixed = |mut term: Term| {
        while let (Op::Ite, &[condition, then, otherwise]) = (pool.op(term), pool.args(term)) {
            term = if model.truth(pool, condition)? { then } else { otherwise };
        }
        pool.constants(&[term]).iter().all(|it| known.contains(it)).then_some(())?;
        let value = model.value(pool, term)?.clone();
        let is_small = value.as_int().is_some_and(|it| it.bits() <= COMPUTED_BITS);
        (is_small || pool.args(term).is_empty()).then(|| pool.literal(value))
    };
    head.arguments
        .iter()
        .enumerate()
        .filter_map(|(at, &term)| Some((at, fixed(term)?, true)))
        .collect()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use entail_c::horn::{Clauses, Encoding, Graph};
    use entail_check::Checker;

    use super::*;

    /// Whether a solution is found. It must then pass its check.
    fn is_proved(assertion: &str) -> bool {
        let text = format!(
            "int state = 100, stage = 0, fast = __VERIFIER_nondet_int();
             while (1) {{
                 if (state == 100) state = fast ? 250 : 170;
                 else if (state == 170) {{ state = 310; stage = 1; }}
                 else if (state == 250) {{ assert({assertion}); state = 310; stage = 2; }}
                 else state = 100;
             }}"
        );
        let graph = Graph::new(entail_c::read(&text, &Default::default()).unwrap());
        let (context, pool) = (Context::new(), &mut Pool::new());
        let budget = Budget::new(Duration::from_secs(60));
        let system = Clauses::new(pool, &graph, Encoding::Integers).system(pool, &[0]).0;
        let found = solve(&context, pool, &system, &budget);
        found
            .map(|it| Checker::new(&context, &budget).solution(pool, &system, it).unwrap())
            .is_some()
    }

    #[test]
    fn a_flag_tells_two_cycles_apart() {
        assert!(is_proved("stage != 1"));
        assert!(!is_proved("stage != 2"));
    }
}
