//! Drops what cannot take part in a derivation of `false`.
//!
//! A predicate that nothing derives is defined as `false`, which satisfies each clause that has it
//! in its body. One that no query needs is defined as `true`, which satisfies those that derive it.

use rustc_hash::FxHashSet;

use super::{Draft, Fate};

pub(super) fn prune(draft: &mut Draft) {
    let derivable = derivable(draft);
    draft.rules.retain(|rule| rule.body().all(|predicate| derivable[predicate]));
    let needed = needed(draft);
    draft.rules.retain(|rule| rule.head().is_none_or(|predicate| needed[predicate]));
    let mut seen = FxHashSet::default();
    draft.rules.retain(|rule| {
        seen.insert((rule.body().collect::<Vec<_>>(), rule.head(), rule.clause.terms()))
    });
    for (predicate, record) in draft.records.iter_mut().enumerate() {
        match record.fate {
            Fate::Kept if !derivable[predicate] => record.fate = Fate::Underivable,
            Fate::Kept if !needed[predicate] => record.fate = Fate::Unneeded,
            _ => {}
        }
    }
}

fn derivable(draft: &Draft) -> Vec<bool> {
    let mut users = vec![Vec::new(); draft.records.len()];
    for (index, rule) in draft.rules.iter().enumerate() {
        rule.body().for_each(|predicate| users[predicate].push(index));
    }
    let mut missing: Vec<usize> = draft.rules.iter().map(|rule| rule.clause.body.len()).collect();
    let mut ready: Vec<usize> = (0..missing.len()).filter(|&rule| missing[rule] == 0).collect();
    let mut derivable = vec![false; draft.records.len()];
    while let Some(rule) = ready.pop() {
        let Some(head) = draft.rules[rule].head().filter(|&head| !derivable[head]) else {
            continue;
        };
        derivable[head] = true;
        for &user in &users[head] {
            missing[user] -= 1;
            ready.extend((missing[user] == 0).then_some(user));
        }
    }
    derivable
}

fn needed(draft: &Draft) -> Vec<bool> {
    let (mut premises, mut pending) = (vec![Vec::new(); draft.records.len()], Vec::new());
    for rule in &draft.rules {
        rule.head().map_or(&mut pending, |head| &mut premises[head]).extend(rule.body());
    }
    let mut needed = vec![false; draft.records.len()];
    while let Some(predicate) = pending.pop() {
        needed[predicate] = true;
        pending.append(&mut premises[predicate]);
    }
    needed
}
