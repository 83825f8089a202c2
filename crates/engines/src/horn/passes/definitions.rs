//! The way back for a solution.
//!
//! An inlined predicate is defined as what its given clauses derive. That is the least
//! definition that satisfies those, so it satisfies the clauses that use it if any definition does.
//! A clause's own variables are eliminated where that is cheap, and otherwise bound by `exists`
//! under their own names, which tells the certificate the witnesses.

use entail_logic::{Op, Pool, Term, TermMap, TermSet};
use entail_simplify::{Shrinker, Style};
use entail_solver::{Answer, Budget, Context, Solver};
use entail_systems::{Clause, Solution};

use super::tidy::{equations, without_defined};
use super::{Fate, Reduced};
use crate::cube;
use crate::plans::share;

/// A projection that needs more cubes is no easier to read than its `exists`.
const MOST_CUBES: usize = 12;
/// Terms in a formula that is worth projecting.
const LARGEST_PROJECTED: usize = 1_000;
/// Terms that are simplified in all. People read the definitions of small systems only.
const MOST_SIMPLIFIED: usize = 400;

/// A solution of the given system, from one of the reduced system.
pub fn given_solution(
    reduced: &Reduced,
    context: &Context,
    pool: &mut Pool,
    solution: &Solution,
    budget: &Budget,
) -> Option<Solution> {
    let mut allowance = MOST_SIMPLIFIED;
    let mut simplified = |pool: &mut Pool, formula: Term| {
        // The certificate finds its witnesses only in an `exists` as it was built.
        if pool.binder_depth(formula) > 0 {
            return formula;
        }
        let shrinker = Shrinker::new(pool, &[]);
        let Some(left) = allowance.checked_sub(pool.size(formula)) else {
            return shrinker.polish(pool, formula);
        };
        allowance = left;
        let shrunk = shrinker.shrink(pool, formula, Style::default(), budget);
        shrinker.polish(pool, shrunk)
    };
    let mut definitions: Vec<Option<Term>> = vec![None; reduced.records.len()];
    for (predicate, record) in reduced.records.iter().enumerate() {
        let own = match record.fate {
            Fate::Kept => {
                let at = reduced.kept.binary_search(&predicate).ok()?;
                let parameters = reduced.system.predicates[at].parameters.iter().copied();
                let views = parameters.zip(record.views.iter().copied());
                pool.substitute(*solution.0.get(at)?, &mut views.filter(|(a, b)| a != b).collect())
            }
            Fate::Underivable => Term::FALSE,
            Fate::Unneeded => Term::TRUE,
            Fate::Inlined => continue,
        };
        let whole = pool.and(record.equations.iter().copied().chain([own]));
        definitions[predicate] = Some(simplified(pool, whole));
    }
    let mut deriving: Vec<Vec<&Clause>> = vec![Vec::new(); definitions.len()];
    for (clause, &is_productive) in reduced.given.clauses.iter().zip(&reduced.is_productive) {
        if let Some(head) = clause.head.as_ref().filter(|_| is_productive) {
            deriving[head.predicate].push(clause);
        }
    }
    let mut projector =
        Projector { context, solver: None, budget: budget.share(share::PROJECTING) };
    let mut pending: Vec<usize> = (0..definitions.len()).collect();
    while let Some(predicate) = pending.pop() {
        if definitions[predicate].is_some() {
            continue;
        }
        let premises = deriving[predicate].iter().flat_map(|clause| &clause.body);
        if let Some(open) = premises.map(|it| it.predicate).find(|&it| definitions[it].is_none()) {
            pending.extend([predicate, open]);
            continue;
        }
        let (record, all) = (&reduced.records[predicate], &reduced.given.predicates[predicate]);
        // The definition leaves open the arguments that the passes found to be of no use.
        let used = pool.constants(&[&record.views[..], &record.equations].concat());
        let is_used = |at: &usize| used.contains(&all.parameters[*at]);
        let positions: Vec<usize> = (0..all.parameters.len()).filter(is_used).collect();
        let of_use = |terms: &[Term]| Vec::from_iter(positions.iter().map(|&at| terms[at]));
        let parameters = &of_use(&all.parameters);
        let mut cases = Vec::new();
        for clause in &deriving[predicate] {
            let mut parts = Vec::new();
            for premise in &clause.body {
                parts.push(reduced.given.instance(pool, premise, definitions[premise.predicate]?));
            }
            parts.push(clause.constraint);
            parts.extend(equations(pool, parameters, &of_use(&clause.head.as_ref()?.arguments)));
            let derived = pool.and(parts);
            cases.push(projector.onto(pool, derived, parameters));
        }
        let whole = pool.or(cases);
        definitions[predicate] = Some(simplified(pool, whole));
        (!budget.is_spent()).then_some(())?;
    }
    definitions.into_iter().collect::<Option<_>>().map(Solution)
}

struct Projector<'c> {
    context: &'c Context,
    /// Made when first needed, since equations are often enough.
    solver: Option<Solver>,
    budget: Budget,
}

impl Projector<'_> {
    fn onto(&mut self, pool: &mut Pool, formula: Term, parameters: &[Term]) -> Term {
        let kept: TermSet = parameters.iter().copied().collect();
        self.without_quantifier(pool, formula, &kept).unwrap_or_else(|| {
            let locals = locals(pool, formula, &kept);
            pool.quantify(Op::Exists, &locals, formula)
        })
    }

    fn without_quantifier(
        &mut self,
        pool: &mut Pool,
        formula: Term,
        kept: &TermSet,
    ) -> Option<Term> {
        (pool.binder_depth(formula) == 0).then_some(())?;
        let formula = without_defined(pool, formula, kept);
        let (mut parts, mut closed) = (Vec::new(), Vec::new());
        let mut groups = independent_parts(pool, formula, kept);
        // One question settles all those that speak of no parameter.
        groups.retain(|group| {
            let is_open = pool.constants(group).iter().any(|it| kept.contains(it));
            closed.extend(group.iter().filter(|_| !is_open));
            is_open
        });
        for conjuncts in groups.into_iter().chain([closed]) {
            let part = pool.and(conjuncts);
            let is_done = locals(pool, part, kept).is_empty();
            parts.push(if is_done { part } else { self.enumerate(pool, part, kept)? });
        }
        Some(pool.and(parts))
    }

    fn enumerate(&mut self, pool: &mut Pool, formula: Term, kept: &TermSet) -> Option<Term> {
        (pool.size(formula) <= LARGEST_PROJECTED).then_some(())?;
        let mut onto = pool.constants(&[formula]);
        onto.retain(|constant| kept.contains(constant));
        let solver = self.solver.get_or_insert_with(|| self.context.incremental_solver());
        if onto.is_empty() {
            solver.push();
            solver.assert(pool, formula);
            let answer = solver.check(&self.budget);
            solver.pop();
            return (!matches!(answer, Answer::Unknown(_)))
                .then(|| Term::from_bool(answer == Answer::Sat));
        }
        let cubes = cube::enumerate(solver, pool, formula, &onto, MOST_CUBES, &self.budget)?;
        Some(pool.or(cubes))
    }
}

fn locals(pool: &Pool, formula: Term, kept: &TermSet) -> Vec<Term> {
    pool.constants(&[formula]).into_iter().filter(|constant| !kept.contains(constant)).collect()
}

/// The conjuncts, in groups that share only kept constants, and so can be projected one by one.
fn independent_parts(pool: &Pool, formula: Term, kept: &TermSet) -> Vec<Vec<Term>> {
    let conjuncts = pool.conjuncts(formula);
    let mut locals: Vec<Vec<Term>> = conjuncts.iter().map(|&it| locals(pool, it, kept)).collect();
    let mut users: TermMap<Vec<usize>> = TermMap::default();
    for (index, own) in locals.iter().enumerate() {
        own.iter().for_each(|&local| users.entry(local).or_default().push(index));
    }
    let (mut parts, mut is_placed) = (Vec::new(), vec![false; conjuncts.len()]);
    for first in 0..conjuncts.len() {
        let (mut part, mut pending) = (Vec::new(), vec![first]);
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut is_placed[index], true) {
                part.push(conjuncts[index]);
                pending
                    .extend(locals[index].drain(..).filter_map(|it| users.remove(&it)).flatten());
            }
        }
        parts.extend((!part.is_empty()).then_some(part));
    }
    parts
}
