//! Removes a predicate that is not recursive, by putting its clauses where it is used.
//!
//! That may not add clauses. Where it would, parallel clauses are merged first if that is enough.

use std::mem::take;

use entail_logic::Pool;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::combine::{merge, resolve};
use super::{Draft, Fate, Rule};

/// Terms that removing one predicate may add.
const MOST_GROWTH: usize = 4_000;
/// Terms that one round may add, besides doubling the system.
const MOST_TOTAL_GROWTH: usize = 20_000;
/// A body may grow to this many premises.
const LONGEST_BODY: usize = 4;
/// Given clauses that one rule may stand for, which bounds the work on the way back.
const HEAVIEST_ORIGIN: usize = 500;

struct Inliner<'d, 's> {
    draft: &'d mut Draft<'s>,
    /// With their sizes. Removed rules leave a gap.
    rules: Vec<Option<(Rule, usize)>>,
    /// For each predicate, the rules that have or had it.
    mentions: Vec<Vec<usize>>,
    /// For each predicate, those in the bodies of its given clauses.
    given_premises: Vec<Vec<usize>>,
    allowance: usize,
}

/// Positions of rules that are to become one.
type Group = Vec<usize>;

pub(super) fn inline(pool: &mut Pool, draft: &mut Draft) {
    let mut given_premises = vec![Vec::new(); draft.records.len()];
    for (clause, &is_productive) in draft.given.clauses.iter().zip(&draft.is_productive) {
        if let Some(head) = clause.head.as_ref().filter(|_| is_productive) {
            given_premises[head.predicate].extend(clause.body.iter().map(|it| it.predicate));
        }
    }
    let is_head = loop_heads(draft);
    let (rules, mentions) = (take(&mut draft.rules), vec![Vec::new(); draft.records.len()]);
    let mut inliner = Inliner { draft, rules: Vec::new(), mentions, given_premises, allowance: 0 };
    rules.into_iter().for_each(|rule| inliner.add(pool, rule));
    let size: usize = inliner.rules.iter().flatten().map(|(_, size)| size).sum();
    inliner.allowance = size + MOST_TOTAL_GROWTH;
    // Inlining the head of a loop turns the loop around, and copies its exits. So heads go last.
    for spares_heads in [true, false] {
        let mut stage = 0;
        while stage < 3 {
            let mut candidates: Vec<usize> = inliner.draft.kept().collect();
            candidates.retain(|&it| !(spares_heads && is_head[it]));
            let removed =
                candidates.into_iter().filter(|&it| inliner.try_removing(pool, it, stage));
            stage = if removed.count() > 0 { 0 } else { stage + 1 };
        }
    }
    draft.rules = inliner.rules.into_iter().flatten().map(|(rule, _)| rule).collect();
}

/// The predicates that a depth-first search from the facts comes back to.
fn loop_heads(draft: &Draft) -> Vec<bool> {
    let count = draft.records.len();
    let (mut successors, mut pending) = (vec![Vec::new(); count], Vec::new());
    for rule in draft.rules.iter().rev() {
        let Some(head) = rule.head() else { continue };
        rule.body().for_each(|premise| successors[premise].push((head, false)));
        pending.extend(rule.clause.body.is_empty().then_some((head, false)));
    }
    let [mut seen, mut is_open, mut is_head] = [(); 3].map(|()| vec![false; count]);
    while let Some((predicate, is_done)) = pending.pop() {
        if is_done {
            is_open[predicate] = false;
        } else if seen[predicate] {
            is_head[predicate] |= is_open[predicate];
        } else {
            (seen[predicate], is_open[predicate]) = (true, true);
            pending.push((predicate, true));
            pending.append(&mut successors[predicate]);
        }
    }
    is_head
}

impl Inliner<'_, '_> {
    fn add(&mut self, pool: &Pool, rule: Rule) {
        for predicate in rule.body().chain(rule.head()) {
            if self.mentions[predicate].last() != Some(&self.rules.len()) {
                self.mentions[predicate].push(self.rules.len());
            }
        }
        let size = pool.postorder(&rule.clause.terms()).len();
        self.rules.push(Some((rule, size)));
    }

    fn rule(&self, index: usize) -> &Rule {
        &self.rules[index].as_ref().expect("removed rules are not mentioned").0
    }

    /// Stage 0 takes a predicate with one clause and one use, stage 1 merges nothing.
    fn try_removing(&mut self, pool: &mut Pool, predicate: usize, stage: usize) -> bool {
        self.mentions[predicate].retain(|&index| self.rules[index].is_some());
        let (deriving, using): (Vec<usize>, Vec<usize>) = self.mentions[predicate]
            .iter()
            .partition(|&&it| self.rule(it).head() == Some(predicate));
        if stage == 0 && (deriving.len() > 1 || using.len() > 1)
            || deriving.iter().any(|&it| self.rule(it).body().any(|used| used == predicate))
        {
            return false;
        }
        let merging = [(false, false), (true, false), (true, true)];
        let plans = merging[..if stage < 2 { 1 } else { 3 }]
            .iter()
            .map(|&(inner, outer)| (self.groups(&deriving, inner), self.groups(&using, outer)));
        let mut plans = plans.filter_map(|(inner, outer)| {
            Some((self.growth(predicate, &inner, &outer)?, inner, outer))
        });
        let Some((growth, inner, outer)) = plans.next() else { return false };
        if self.closes_given_cycle(predicate) {
            return false;
        }
        self.allowance -= growth;
        self.draft.records[predicate].fate = Fate::Inlined;
        let (inner, mut pending) = (self.take_merged(pool, inner), self.take_merged(pool, outer));
        pending.reverse();
        while let Some(rule) = pending.pop() {
            let position = rule.body().position(|used| used == predicate);
            let Some(position) = position else {
                rule.tidied(pool).into_iter().for_each(|rule| self.add(pool, rule));
                continue;
            };
            pending.extend(inner.iter().rev().map(|inner| resolve(pool, &rule, position, inner)));
        }
        true
    }

    fn groups(&self, rules: &[usize], merges: bool) -> Vec<Group> {
        let mut groups = IndexMap::<_, Group>::new();
        for &index in rules {
            let rule = self.rule(index);
            let key = (rule.body().collect::<Vec<_>>(), rule.head(), (!merges).then_some(index));
            groups.entry(key).or_default().push(index);
        }
        groups.into_values().collect()
    }

    /// About how many terms resolving the groups would add. `None` if that is past a limit.
    fn growth(&self, predicate: usize, inner: &[Group], outer: &[Group]) -> Option<usize> {
        let members = |group: &Group| -> Vec<&(Rule, usize)> {
            group.iter().filter_map(|&index| self.rules[index].as_ref()).collect()
        };
        let size = |group: &Group| members(group).iter().map(|(_, size)| size).sum::<usize>();
        let weight =
            |group: &Group| members(group).iter().map(|(it, _)| it.origin.weight).sum::<usize>();
        let length = |group: &Group| self.rule(group[0]).clause.body.len();
        let most = |of: &dyn Fn(&Group) -> usize| inner.iter().map(of).max().unwrap_or(0);
        let inner_size: usize = inner.iter().map(size).sum();
        let (mut clauses, mut new_size) = (0, 0);
        for group in outer {
            let uses = self.rule(group[0]).body().filter(|&used| used == predicate).count();
            let copies = inner.len().checked_pow(uses.try_into().ok()?)?;
            clauses = copies.checked_add(clauses).filter(|&it| it <= inner.len() + outer.len())?;
            new_size += copies * (size(group) + uses * inner_size / inner.len().max(1));
            let body = length(group) - uses + uses * most(&length);
            if body > LONGEST_BODY.max(length(group)).max(most(&length))
                || weight(group) + uses * most(&weight) > HEAVIEST_ORIGIN
            {
                return None;
            }
        }
        let growth = new_size.saturating_sub(inner_size + outer.iter().map(size).sum::<usize>());
        (growth <= MOST_GROWTH.min(self.allowance)).then_some(growth)
    }

    /// Inlined predicates get their definitions from the given clauses, one after the other. So
    /// they may form no cycle there, not even one that has since proved infeasible.
    fn closes_given_cycle(&self, predicate: usize) -> bool {
        let (mut pending, mut seen) =
            (self.given_premises[predicate].clone(), FxHashSet::default());
        while let Some(premise) = pending.pop() {
            if premise == predicate {
                return true;
            }
            if self.draft.records[premise].fate == Fate::Inlined && seen.insert(premise) {
                pending.extend(&self.given_premises[premise]);
            }
        }
        false
    }

    fn take_merged(&mut self, pool: &mut Pool, groups: Vec<Group>) -> Vec<Rule> {
        let one = |group: Group| {
            let taken = group.into_iter().filter_map(|index| self.rules[index].take());
            let mut rules: Vec<Rule> = taken.map(|(rule, _)| rule).collect();
            if rules.len() == 1 { rules.remove(0) } else { merge(pool, &rules) }
        };
        groups.into_iter().map(one).collect()
    }
}
