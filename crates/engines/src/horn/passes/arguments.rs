//! Drops the arguments that a predicate can do without.

use std::mem::take;

use entail_logic::{Pool, Term, TermMap, TermSet};
use entail_systems::Clause;
use rustc_hash::FxHashMap;

use super::{Draft, Fate};

/// What an argument is in every fact that can be derived.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Known {
    Literal(Term),
    /// The first argument that it always equals, which may be itself.
    Argument(usize),
}

/// Drops arguments that always have one value, or always equal an earlier one. The equation moves
/// into the bodies that use the predicate, and into its definition.
pub(super) fn drop_determined(pool: &mut Pool, draft: &mut Draft) {
    let known = determined(pool, draft);
    let equations = |pool: &mut Pool, predicate: usize, arguments: &[Term]| -> Vec<Term> {
        let equation = |(&known, &argument): (&Known, &Term)| match known {
            Known::Literal(value) => pool.eq(argument, value),
            Known::Argument(first) => pool.eq(argument, arguments[first]),
        };
        known[predicate].iter().flatten().zip(arguments).map(equation).collect()
    };
    for rule in &mut draft.rules {
        let mut parts = vec![rule.clause.constraint];
        for application in &rule.clause.body {
            parts.extend(equations(pool, application.predicate, &application.arguments));
        }
        rule.clause.constraint = pool.and(parts);
    }
    for predicate in 0..known.len() {
        let found = equations(pool, predicate, &draft.records[predicate].views);
        draft.records[predicate].equations.extend(found.into_iter().filter(|&it| it != Term::TRUE));
    }
    retain(pool, draft, |predicate, position| {
        known[predicate].as_ref().is_none_or(|known| known[position] == Known::Argument(position))
    });
}

/// Starts from nothing being derivable, and forgets what a clause contradicts until none does.
fn determined(pool: &Pool, draft: &Draft) -> Vec<Option<Vec<Known>>> {
    let mut users = vec![Vec::new(); draft.records.len()];
    for rule in &draft.rules {
        rule.body().for_each(|predicate| users[predicate].push(&rule.clause));
    }
    let mut known: Vec<Option<Vec<Known>>> = vec![None; draft.records.len()];
    let mut pending: Vec<&Clause> = draft.rules.iter().map(|rule| &rule.clause).collect();
    while let Some(clause) = pending.pop() {
        let (Some(head), Some(same)) = (&clause.head, equal_terms(clause, &known)) else {
            continue;
        };
        let earlier = &known[head.predicate];
        let mut firsts = FxHashMap::default();
        let meet = |(position, argument): (usize, &Term)| {
            let value = *same.get(argument).unwrap_or(argument);
            let before = earlier.as_ref().map(|earlier| earlier[position]);
            if pool.value(value).is_some() && before.is_none_or(|it| it == Known::Literal(value)) {
                return Known::Literal(value);
            }
            Known::Argument(*firsts.entry((before, value)).or_insert(position))
        };
        let met = Some(head.arguments.iter().enumerate().map(meet).collect());
        if met != *earlier {
            known[head.predicate] = met;
            pending.extend(&users[head.predicate]);
        }
    }
    known
}

/// For arguments in the body, a term that they equal. `None` if a premise is not derivable yet.
fn equal_terms(clause: &Clause, known: &[Option<Vec<Known>>]) -> Option<TermMap<Term>> {
    let mut same = TermMap::default();
    for application in &clause.body {
        for (&known, &argument) in
            known[application.predicate].as_ref()?.iter().zip(&application.arguments)
        {
            let value = match known {
                Known::Literal(value) => value,
                Known::Argument(first) => application.arguments[first],
            };
            if value != argument {
                same.insert(argument, value);
            }
        }
    }
    Some(same)
}

/// Drops arguments on which no constraint depends. In each body, such an argument is a variable
/// that occurs nowhere else but in dropped arguments of the head, so any value will do for it.
pub(super) fn drop_unused(pool: &mut Pool, draft: &mut Draft) {
    let mut is_used: Vec<Vec<bool>> =
        draft.records.iter().map(|record| vec![false; record.views.len()]).collect();
    let mut deriving = vec![Vec::new(); draft.records.len()];
    for (index, rule) in draft.rules.iter().enumerate() {
        rule.head().into_iter().for_each(|head| deriving[head].push(index));
    }
    let mut pending: std::collections::BTreeSet<usize> = (0..draft.rules.len()).collect();
    while let Some(index) = pending.pop_last() {
        let clause = &draft.rules[index].clause;
        let mut relevant = vec![clause.constraint];
        if let Some(head) = &clause.head {
            let arguments = head.arguments.iter().zip(&is_used[head.predicate]);
            relevant.extend(arguments.filter(|(_, used)| **used).map(|(&argument, _)| argument));
        }
        let mut seen = TermSet::default();
        let arguments = clause.body.iter().flat_map(|application| &application.arguments);
        relevant
            .extend(arguments.filter(|&&it| pool.as_variable(it).is_none() || !seen.insert(it)));
        let relevant: TermSet = pool.postorder(&relevant).into_iter().collect();
        for application in &clause.body {
            for (argument, used) in
                application.arguments.iter().zip(&mut is_used[application.predicate])
            {
                if !*used && relevant.contains(argument) {
                    *used = true;
                    pending.extend(&deriving[application.predicate]);
                }
            }
        }
    }
    retain(pool, draft, |predicate, position| is_used[predicate][position]);
}

fn retain(pool: &mut Pool, draft: &mut Draft, stays: impl Fn(usize, usize) -> bool) {
    fn filter<T>(items: &mut Vec<T>, stays: impl Fn(usize) -> bool) -> bool {
        let (count, mut positions) = (items.len(), 0..);
        items.retain(|_| positions.next().is_some_and(&stays));
        items.len() < count
    }
    for (predicate, record) in draft.records.iter_mut().enumerate() {
        // The way back needs the arguments that a predicate had when it was inlined.
        filter(&mut record.views, |position| {
            record.fate != Fate::Kept || stays(predicate, position)
        });
    }
    for mut rule in take(&mut draft.rules) {
        let mut changed = false;
        for it in rule.clause.body.iter_mut().chain(&mut rule.clause.head) {
            changed |= filter(&mut it.arguments, |position| stays(it.predicate, position));
        }
        draft.rules.extend(if changed { rule.tidied(pool) } else { Some(rule) });
    }
}
