//! The steps of a simplification's proof: each with its formula, a sentence, and what it changed.

use std::time::Duration;

use entail_api::{Change, PassRecording, PassStep};
use entail_check::{Chain, Relation, Step};
use entail_logic::{Op, Pool, Term, TermSet, smtlib};

use super::removals;
use crate::{Work, display};

const MOST_STEPS: usize = 200;
/// Of the steps' formulas.
const MOST_BYTES: usize = 512 << 10;
const MOST_CHANGES: usize = 20;
const WITNESSES_LISTED: usize = 3;
/// For the reasons of all the steps' removals.
const EXPLAINING: Duration = Duration::from_millis(600);

pub(super) fn of(
    work: &Work,
    pool: &mut Pool,
    input: Term,
    proof: &Chain,
    dropped: &TermSet,
) -> PassRecording {
    let (mut recording, mut bytes, mut before) = (PassRecording::default(), 0, input);
    let explaining = work.budget.within(EXPLAINING);
    for step in proof.steps() {
        let before = std::mem::replace(&mut before, step.formula);
        if before == step.formula {
            continue;
        }
        let has_room = recording.left_out == 0 && recording.steps.len() < MOST_STEPS;
        let output = has_room.then(|| smtlib::script(pool, step.formula));
        bytes += output.as_ref().map_or(0, String::len);
        let Some(output) = output.filter(|_| bytes <= MOST_BYTES) else {
            recording.left_out += 1;
            continue;
        };
        let removed = match step.relation {
            Relation::Weaker => Vec::new(),
            Relation::Exact { .. } => {
                let budget = explaining.share(0.5);
                removals::of(&work.context, pool, before, step.formula, dropped, &budget)
            }
        };
        recording.steps.push(PassStep {
            pass: step.pass.into(),
            sentence: sentence(pool, step),
            chars: smtlib::stated_length(&output),
            output,
            changes: changes(pool, before, step.formula),
            removed,
        });
    }
    recording
}

fn sentence(pool: &Pool, step: &Step) -> String {
    if let Relation::Exact { witnesses } = &step.relation
        && !witnesses.is_empty()
    {
        let quoted = |term| format!("`{}`", display::line(pool, term).replace('`', ""));
        let case = |&(symbol, value): &(Term, Term)| {
            format!("{} can be {}", quoted(symbol), quoted(value))
        };
        let mut cases: Vec<String> = witnesses.iter().take(WITNESSES_LISTED).map(case).collect();
        if witnesses.len() > WITNESSES_LISTED {
            cases.push(format!("and likewise {} more", witnesses.len() - WITNESSES_LISTED));
        }
        return format!("Projection eliminates what is not kept: {}.", cases.join(", "));
    }
    match step.pass {
        "rewrite" => "Local rules rewrite each operator, from the leaves up: they fold constants, merge bounds and factor out what branches share.".into(),
        "propagate" => "Known facts are propagated: each part is simplified under what the parts around it say.".into(),
        "substitute" => "Equalities that the formula states are substituted, where that is shorter.".into(),
        "implied values" => "The solver finds equalities that the formula implies, and these are substituted.".into(),
        "contextual" => "The solver is asked which parts are already decided where they stand, and those go.".into(),
        "quantifiers" => "Quantified variables are replaced by the few values that matter, where that is shorter.".into(),
        "terms" => "Sums, products and comparisons are written anew: factored, multiplied out, or as a shorter term with the same values.".into(),
        "resynthesis" => "A shorter formula is found that agrees on sampled values. Countermodels correct it until there is none.".into(),
        "normal form" => "The formula is put in the normal form that was asked for.".into(),
        "weaken" => "Parts are given up until the formula is short enough. It may now allow more than before.".into(),
        pass => match pass.strip_prefix("z3-") {
            Some(tactic) => format!("Z3's tactic `{tactic}` proposes this formula."),
            None => "What the projection left is rewritten and tidied.".into(),
        },
    }
}

/// Descends for as long as the two formulas are built alike.
fn changes(pool: &Pool, before: Term, after: Term) -> Vec<Change> {
    let (mut found, mut pending, mut seen) =
        (Vec::new(), vec![(before, after)], TermSet::default());
    while let Some((old, new)) = pending.pop().filter(|_| found.len() < MOST_CHANGES) {
        if old == new || !seen.insert(old) {
            continue;
        }
        let (op, olds, news) = (pool.op(old), pool.args(old), pool.args(new));
        if matches!(op, Op::And | Op::Or) {
            let (olds, news) = (pool.flatten(op, old), pool.flatten(op, new));
            let (gone, added) = (without(&olds, &news), without(&news, &olds));
            let (pairs, gone, added) = paired(pool, gone, added);
            if gone.len() < olds.len() {
                pending.extend(pairs.into_iter().rev());
                found.extend(gone.into_iter().map(|part| (Some(part), None)));
                found.extend(added.into_iter().map(|part| (None, Some(part))));
                continue;
            }
        } else if matches!(op, Op::Not | Op::Implies | Op::Ite)
            && (op, olds.len()) == (pool.op(new), news.len())
        {
            pending.extend(olds.iter().copied().zip(news.iter().copied()).rev());
            continue;
        }
        found.push((Some(old), Some(new)));
    }
    let line = |part: Option<Term>| part.map(|part| display::line(pool, part));
    let change = |(old, new)| Change { before: line(old), after: line(new) };
    found.into_iter().take(MOST_CHANGES).map(change).collect()
}

fn without(parts: &[Term], others: &[Term]) -> Vec<Term> {
    let others: TermSet = others.iter().copied().collect();
    parts.iter().copied().filter(|part| !others.contains(part)).collect()
}

type Pairing = (Vec<(Term, Term)>, Vec<Term>, Vec<Term>);

/// Pairs a new operand with an old one if no other has its symbols, and gives the rest of each.
fn paired(pool: &Pool, mut gone: Vec<Term>, mut added: Vec<Term>) -> Pairing {
    let mut pairs = Vec::new();
    if gone.len().max(added.len()) <= MOST_CHANGES {
        added.retain(|&new| {
            let symbols = pool.symbols(&[new]);
            let has_them = |old: &Term| pool.symbols(&[*old, new]) == pool.symbols(&[*old]);
            let sources: Vec<Term> = gone.iter().copied().filter(has_them).collect();
            let (&[old], false) = (&sources[..], symbols.is_empty()) else { return true };
            gone.retain(|&part| part != old);
            pairs.push((old, new));
            false
        });
    }
    (pairs, gone, added)
}
