//! Backtracking that keeps arcs consistent, and starts again in other orders.

use entail_solver::Budget;
use fastrand::Rng;

use super::network::{Constraint, Domain, Network};

const FIRST_CONFLICTS: usize = 50;
/// A constraint without a table is looked at once it has at most so many combinations left.
const FEW_ROWS: usize = 256;
/// Each choice keeps a copy of all domains.
const MOST_VARIABLES: usize = 2_000;

/// Which variable is given a value next. A program often names them in a telling order.
#[derive(Clone, Copy)]
enum Order {
    /// The fewest values for the conflicts that it has been in (Boussemart and others, ECAI 2004).
    Weighted,
    First,
    Last,
}

const ORDERS: [Order; 4] = [Order::Weighted, Order::First, Order::Weighted, Order::Last];

struct Search<'a> {
    network: &'a Network,
    /// For each variable, its constraints.
    watchers: Vec<Vec<usize>>,
    weights: Vec<u64>,
    is_queued: Vec<bool>,
    /// Room for the work on one constraint.
    positions: Vec<usize>,
    supported: Vec<Domain>,
    values: Vec<i64>,
}

/// For each variable, the position of its value.
pub(super) fn solve(network: &Network, seed: u64, budget: &Budget) -> Option<Vec<usize>> {
    let count = Some(network.variables.len()).filter(|&it| it <= MOST_VARIABLES)?;
    let mut watchers = vec![Vec::new(); count];
    for (at, constraint) in network.constraints.iter().enumerate() {
        constraint.scope.iter().for_each(|&variable| watchers[variable].push(at));
    }
    let (positions, supported, values) = Default::default();
    let (weights, is_queued) = (vec![1; count], vec![false; count]);
    let mut search = Search { network, watchers, weights, is_queued, positions, supported, values };
    let whole = |size: usize| Domain::MAX >> (Domain::BITS as usize - size);
    let mut start: Vec<Domain> = network.variables.iter().map(|it| whole(it.size)).collect();
    search.propagate(&mut start, (0..count).collect()).then_some(())?;
    let (mut rng, mut patience) = (Rng::with_seed(seed), FIRST_CONFLICTS);
    for order in ORDERS.into_iter().cycle() {
        let (takes_greatest, mut conflicts) = (rng.bool(), 0);
        let (mut domains, mut choices) = (start.clone(), Vec::new());
        while conflicts < patience {
            if budget.is_spent() {
                return None;
            }
            let Some(variable) = search.next_variable(order, &domains, &mut rng) else {
                return Some(domains.iter().map(|it| it.trailing_zeros() as usize).collect());
            };
            let domain = domains[variable];
            let value: Domain =
                1 << if takes_greatest { domain.ilog2() } else { domain.trailing_zeros() };
            choices.push((domains.clone(), variable, value));
            domains[variable] = value;
            let mut changed = variable;
            while !search.propagate(&mut domains, vec![changed]) {
                let value;
                (domains, changed, value) = choices.pop()?;
                domains[changed] &= !value;
                conflicts += 1;
            }
        }
        patience += patience / 20;
    }
    None
}

impl Search<'_> {
    fn next_variable(&self, order: Order, domains: &[Domain], rng: &mut Rng) -> Option<usize> {
        let mut open = (0..domains.len()).filter(|&it| domains[it].count_ones() > 1);
        let urgency = |it: usize| (self.weights[it] << 16) / u64::from(domains[it].count_ones());
        match order {
            Order::Weighted => open.max_by_key(|&it| (urgency(it), rng.u32(..))),
            Order::First => open.next(),
            Order::Last => open.next_back(),
        }
    }

    /// False if a variable has no value left.
    fn propagate(&mut self, domains: &mut [Domain], mut changed: Vec<usize>) -> bool {
        self.is_queued.fill(false);
        while let Some(variable) = changed.pop() {
            self.is_queued[variable] = false;
            for at in 0..self.watchers[variable].len() {
                let constraint = &self.network.constraints[self.watchers[variable][at]];
                let rows = constraint.scope.iter().map(|&it| domains[it].count_ones() as usize);
                if constraint.table.is_none() && rows.fold(1, usize::saturating_mul) > FEW_ROWS {
                    continue;
                }
                self.positions.resize(constraint.scope.len(), 0);
                self.supported.clear();
                self.supported.resize(constraint.scope.len(), 0);
                if !self.support(constraint, domains, 0, 0) {
                    constraint.scope.iter().for_each(|&it| self.weights[it] += 1);
                    return false;
                }
                for (&other, &supported) in constraint.scope.iter().zip(&self.supported) {
                    let has_shrunk = std::mem::replace(&mut domains[other], supported) != supported;
                    if has_shrunk && !std::mem::replace(&mut self.is_queued[other], true) {
                        changed.push(other);
                    }
                }
            }
        }
        true
    }

    /// Notes the values from this place of the scope on that are part of a solution, given those
    /// before it, which make up `row`. Says whether there is one.
    fn support(
        &mut self,
        constraint: &Constraint,
        domains: &[Domain],
        at: usize,
        row: usize,
    ) -> bool {
        let (variable, is_last) = (constraint.scope[at], at + 1 == constraint.scope.len());
        let (mut rest, mut found) = (domains[variable], 0);
        if let Some(table) = constraint.table.as_ref().filter(|_| is_last) {
            (found, rest) = (rest & table[row], 0);
        }
        while rest != 0 {
            let position = rest.trailing_zeros() as usize;
            (self.positions[at], rest) = (position, rest & (rest - 1));
            let row =
                row.wrapping_mul(self.network.variables[variable].size).wrapping_add(position);
            let holds = match is_last {
                true => constraint.holds(&self.positions, &mut self.values),
                false => self.support(constraint, domains, at + 1, row),
            };
            found |= Domain::from(holds) << position;
        }
        self.supported[at] |= found;
        found != 0
    }
}
