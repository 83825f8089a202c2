//! How closely each variable is related to the property.

use std::collections::VecDeque;

use entail_logic::{Pool, TermMap};

use crate::clauses::{Clauses, index};

/// Those of the property's clauses are at 0. Sharing a clause, or a symbol of their constraints,
/// puts two variables one apart.
pub(crate) fn distances(pool: &Pool, clauses: &Clauses) -> Vec<Option<usize>> {
    let mut groups: Vec<Vec<usize>> =
        clauses.clauses.iter().map(|clause| clause.iter().copied().map(index).collect()).collect();
    let mut distances = vec![None; clauses.variables.len()];
    let mut queue: VecDeque<usize> = groups[clauses.property_start..].concat().into();
    queue.iter().for_each(|&variable| distances[variable] = Some(0));

    let mut users: TermMap<Vec<usize>> = TermMap::default();
    for literal in clauses.literals() {
        for symbol in pool.constants(clauses.constraint(literal).as_slice()) {
            users.entry(symbol).or_default().push(index(literal));
        }
    }
    groups.extend(users.into_values());
    let mut memberships = vec![Vec::new(); distances.len()];
    for (group, members) in groups.iter().enumerate() {
        members.iter().for_each(|&member| memberships[member].push(group));
    }

    while let Some(variable) = queue.pop_front() {
        for &group in &memberships[variable] {
            for neighbour in std::mem::take(&mut groups[group]) {
                if distances[neighbour].is_none() {
                    distances[neighbour] = distances[variable].map(|distance| distance + 1);
                    queue.push_back(neighbour);
                }
            }
        }
    }
    distances
}
