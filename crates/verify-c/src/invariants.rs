//! A solution of a program's clauses, simplified and written as C for each loop and function.

use entail_c::automaton::{Program, VariableId};
use entail_c::horn::{Clauses, Graph, Meaning, Role, as_c};
use entail_engines::guess::is_comparison;
use entail_logic::{Bits, Op, Pool, Sort, Span, Term, TermMap};
use entail_simplify::{Rewriter, Shrinker, Style};
use entail_solver::{Answer, Budget, Context};
use entail_systems::{HornSystem, Solution};
use indexmap::{IndexMap, IndexSet};

use super::Invariant;
use super::plans::share;

/// A larger formula would stay too long to show.
const MOST_NODES: usize = 600;

/// Leaves out what C cannot say shortly. The certificate has all.
pub(super) fn invariants(
    context: &Context,
    pool: &mut Pool,
    (graph, clauses, system): (&Graph, &Clauses, &HornSystem),
    solution: &Solution,
    budget: &Budget,
) -> Vec<Invariant> {
    let program = &graph.program;
    // A function that is inlined twice has each of its loops twice.
    let mut copies: IndexMap<_, Vec<Option<String>>> = IndexMap::new();
    for (index, meaning) in clauses.meanings.iter().enumerate() {
        let Some((kind, span)) = place(program, meaning) else { continue };
        let named = meaning.variables.iter().map(|&(variable, is_old)| {
            (
                name(program, meaning, variable, is_old),
                program.variables[variable].scalar.is_signed(),
            )
        });
        let names: TermMap<_> =
            system.predicates[index].parameters.iter().copied().zip(named).collect();
        let formula = Some(solution.0[index]).filter(|&it| pool.size(it) <= MOST_NODES);
        let ranges = ranges(pool, program, meaning, &system.predicates[index].parameters);
        let part = budget.share(1.0 / (clauses.meanings.len() - index).min(3) as f64);
        let formula = formula.map(|formula| simplified(context, pool, formula, ranges, &part));
        let text = formula.and_then(|formula| as_c(pool, formula, &names));
        copies.entry((span.start, span.end, kind, meaning.function)).or_default().push(text);
    }
    copies.sort_keys();
    let invariant = |((start, end, kind, function), texts): (_, Vec<Option<String>>)| {
        let mut texts: IndexSet<String> = texts.into_iter().collect::<Option<_>>()?;
        if texts.len() > 1 {
            texts.shift_remove("0");
        }
        let text = match texts.len() {
            _ if texts.contains("1") => return None,
            1 => texts.pop()?,
            _ => texts.iter().map(|text| format!("({text})")).collect::<Vec<_>>().join(" || "),
        };
        Some(Invariant { kind, function, span: Span { start, end }, text })
    };
    copies.into_iter().filter_map(invariant).collect()
}

fn place(program: &Program, meaning: &Meaning) -> Option<(&'static str, Span)> {
    let function = &program.functions[meaning.function];
    match meaning.role {
        Role::Loop(head) => {
            Some(("invariant", function.loops.iter().find(|it| it.head == head)?.span))
        }
        Role::Precondition => Some(("precondition", function.span)),
        Role::Summary => Some(("summary", function.span)),
        Role::Return(_) => None,
    }
}

pub(super) fn name(program: &Program, meaning: &Meaning, id: VariableId, is_old: bool) -> String {
    let (variable, function) = (&program.variables[id], &program.functions[meaning.function]);
    let name = match variable.owner {
        _ if meaning.role == Role::Summary && function.results == [id] => "\\result".into(),
        Some(owner) if owner != meaning.function => {
            format!("{}::{}", program.functions[owner].name, variable.name)
        }
        _ => variable.name.clone(),
    };
    // As in a contract, a parameter in a summary stands for the argument.
    let is_ambiguous = match meaning.role {
        Role::Precondition => false,
        Role::Summary => meaning.variables.contains(&(id, false)),
        _ => true,
    };
    if is_old && is_ambiguous { format!("\\old({name})") } else { name }
}

/// What the types say of a predicate's integers.
fn ranges(pool: &mut Pool, program: &Program, meaning: &Meaning, parameters: &[Term]) -> Term {
    let mut bounds = Vec::new();
    for (&(variable, _), &parameter) in meaning.variables.iter().zip(parameters) {
        if *pool.sort(parameter) == Sort::Int {
            let scalar = program.variables[variable].scalar;
            let (low, high) = Bits::range(scalar.bits(), scalar.is_signed());
            let (low, high) = (pool.int(low), pool.int(high));
            bounds.extend([[low, parameter], [parameter, high]].map(|it| pool.app(Op::Le, &it)));
        }
    }
    pool.and(bounds)
}

/// Each step is proved to keep the formula's meaning within the ranges.
fn simplified(
    context: &Context,
    pool: &mut Pool,
    mut formula: Term,
    ranges: Term,
    budget: &Budget,
) -> Term {
    if formula.as_bool().is_some() {
        return formula;
    }
    if pool.binder_depth(formula) > 0 {
        // A fact about all elements is shown as it was guessed.
        let (plain, quantified): (Vec<Term>, Vec<Term>) =
            pool.conjuncts(formula).into_iter().partition(|&it| pool.binder_depth(it) == 0);
        let plain = pool.and(plain);
        let plain = simplified(context, pool, plain, ranges, budget);
        return pool.and([plain].into_iter().chain(quantified));
    }
    let (shrinker, mut solver) = (Shrinker::new(pool, &[]), context.incremental_solver());
    solver.assert(pool, ranges);
    let (tidying, budget) = (budget, &budget.share(share::SIMPLIFYING));
    let mut replace = |pool: &mut Pool, formula: &mut Term, candidate: Term| {
        let same = pool.eq(*formula, candidate);
        let differs = pool.not(same);
        if same != Term::TRUE
            && !budget.is_spent()
            && solver.check_assuming(pool, &[differs], budget) == Answer::Unsat
        {
            *formula = candidate;
        }
    };
    let mut atoms = pool.postorder(&[formula]);
    atoms.retain(|&atom| is_comparison(pool, atom));
    // Those with the largest numbers go first, since they speak of wrapping.
    atoms.sort_by_key(|&atom| {
        let numbers = pool.postorder(&[atom]).into_iter().filter_map(|it| pool.value(it)?.as_int());
        std::cmp::Reverse(numbers.map(|number| number.bits()).max())
    });
    for (atom, truth) in atoms.into_iter().flat_map(|it| [(it, Term::TRUE), (it, Term::FALSE)]) {
        let candidate = pool.substitute(formula, &mut TermMap::from_iter([(atom, truth)]));
        replace(pool, &mut formula, candidate);
    }
    let rewritten = Rewriter::new(pool, Style::default()).rewrite(formula);
    let shorter = shrinker.shrink(pool, rewritten, Style::default(), budget);
    let shorter = shrinker.polish(pool, shorter);
    // The last step has time of its own, since it clears away what the others leave.
    let same = pool.eq(formula, shorter);
    let differs = pool.not(same);
    let is_same = solver.check_assuming(pool, &[differs], tidying) == Answer::Unsat;
    if is_same { shorter } else { formula }
}
