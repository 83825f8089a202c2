//! Finds clauses that are safe for a reason that their author can hardly have meant.

use entail_logic::{Fault, Span};

use crate::HornSystem;

/// A warning if there is no query, or if no query could be reached whatever the constraints say.
pub(super) fn warning(system: &HornSystem, places: &[Span]) -> Option<Fault> {
    let mut queries = system.clauses.iter().zip(places).filter(|it| it.0.head.is_none()).peekable();
    let Some(&(first, &place)) = queries.peek() else {
        let message = "no clause is a query, with `false` as its head, so nothing could fail";
        let fault = Fault::new(places.last().copied().unwrap_or_default(), message);
        return Some(
            fault.with_hint("say what must not happen, as in (=> (and (inv x) (< x 0)) false)"),
        );
    };
    let derivable = derivable(system);
    if queries.any(|(query, _)| query.body.iter().all(|it| derivable[it.predicate])) {
        return None;
    }
    let empty = first.body.iter().find(|it| !derivable[it.predicate])?;
    let name = &system.predicates[empty.predicate].name;
    let message =
        format!("no chain of clauses leads from a fact to `{name}`, so nothing could fail");
    Some(
        Fault::new(place, message)
            .with_hint("a clause such as (=> (= x 0) (inv x)) may be missing"),
    )
}

/// For each predicate, whether the clauses would derive it if they had no constraints.
fn derivable(system: &HornSystem) -> Vec<bool> {
    let mut users = vec![Vec::new(); system.predicates.len()];
    for (index, clause) in system.clauses.iter().enumerate() {
        clause.body.iter().for_each(|premise| users[premise.predicate].push(index));
    }
    let mut missing: Vec<usize> = system.clauses.iter().map(|clause| clause.body.len()).collect();
    let mut ready: Vec<usize> = (0..missing.len()).filter(|&index| missing[index] == 0).collect();
    let mut derivable = vec![false; users.len()];
    while let Some(index) = ready.pop() {
        let Some(head) = &system.clauses[index].head else { continue };
        derivable[head.predicate] = true;
        for user in std::mem::take(&mut users[head.predicate]) {
            missing[user] -= 1;
            ready.extend((missing[user] == 0).then_some(user));
        }
    }
    derivable
}
